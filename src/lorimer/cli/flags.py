"""`lorimer flags`."""

from dataclasses import asdict

import click

from lorimer.app.flags import list_flags, set_flags
from lorimer.cli import show
from lorimer.core.project import Project


@click.command()
@click.argument("action", required=False, type=click.Choice(["on", "off", "reset"]))
@click.argument("names", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every flag. `off --all` is the kill switch.")
@click.option("--project", "team", is_flag=True, help="Change the team's .lorimer/flags.json.")
@click.option("--user", is_flag=True, help="Change your own setting for every repository.")
@show.format_option()
def flags(action: str | None, names: tuple[str, ...], every: bool, team: bool, user: bool, output: str) -> None:
    """List the switches, or change them. A change is your own, for this repository, unless you say otherwise.

    \b
    lorimer flags off commit_guard --project
    lorimer flags off --all
    lorimer flags reset
    """
    if team and user:
        raise click.UsageError("Give --project or --user, not both.")
    if (names and every) or (action in ("on", "off") and not (names or every)):
        raise click.UsageError("Give the names of flags, or --all.")
    project = Project(".")
    scope = "project" if team else "user" if user else "personal"
    value = {"on": True, "off": False}.get(action or "")
    if action:
        set_flags(project, scope, [name.replace("-", "_") for name in names], value)
    states, warnings = list_flags(project)
    for state in states:
        if value is not None and state.on != value and (every or state.name in names):
            warnings.append(
                f"`{state.name}` is still {'on' if state.on else 'off'} for you: your {state.set_by} setting wins."
            )
    for warning in warnings:
        show.line(warning, "yellow", label="warning: ", err=True)
    if output == "json":
        show.as_json(flags=[asdict(state) for state in states], warnings=warnings)
        return
    rows = [(s.name, "on" if s.on else "off", s.set_by, s.summary, ", ".join(s.events)) for s in states]
    show.table([("FLAG", "", "SET BY", "WHAT IT DOES", "EVENTS"), *rows])
