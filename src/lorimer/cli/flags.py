"""`lorimer flags`."""

import time

import click

from lorimer.app.flags import is_all_off, list_flags, set_flags, switch_back_on
from lorimer.app.flags.personal_state import PersonalState, personal_state
from lorimer.cli import completers, show
from lorimer.core.decode import to_plain
from lorimer.core.project import Project
from lorimer.hook.flags import PERSONAL_FLAGS
from lorimer.personal.user_file import SettingsChange


@click.command()
@click.argument("action", required=False, type=click.Choice(["on", "off", "reset"]))
@click.argument("names", nargs=-1, shell_complete=completers.flag_names)
@click.option("--all", "every", is_flag=True, help="Every flag. `off --all` is the kill switch.")
@click.option("--project", "team", is_flag=True, help="Change the team's .lorimer/flags.json.")
@click.option("--user", is_flag=True, help="For you, in every repository. With no names: the four personal features.")
@click.option(
    "--targets",
    default="",
    metavar="A,B",
    shell_complete=completers.host_names,
    help="With `on --user`: the agents to reach, if not those that you have.",
)
@click.option(
    "--location",
    metavar="FOLDER",
    shell_complete=completers.folders,
    help="With `on worktree_location`: where your worktrees go.",
)
@show.format_option()
def flags(
    action: str | None,
    names: tuple[str, ...],
    every: bool,
    team: bool,
    user: bool,
    targets: str,
    location: str | None,
    output: str,
) -> None:
    """List the switches, or change them. A change is your own, for this repository, unless you say otherwise."""
    if team and user:
        raise click.UsageError("Give --project or --user, not both.")
    if (names and every) or (action in ("on", "off") and not (names or every or user)):
        raise click.UsageError("Give the names of flags, or --all.")
    value = {"on": True, "off": False}.get(action or "")
    wanted = [name.replace("-", "_") for name in names]
    if user and value is False and not (names or every):
        wanted = list(PERSONAL_FLAGS)
    if targets and not (user and value):
        raise click.UsageError("--targets goes with `on --user`.")
    if location is not None and (team or not value or (wanted and "worktree_location" not in wanted)):
        raise click.UsageError("--location goes with `on worktree_location`.")
    project = Project(".")
    changes: list[SettingsChange] | None = None
    notes: list[str] = []
    if action == "reset" and user and not names and is_all_off(project, "user"):
        from lorimer.app.flags.user_scope import switch_back_on_for_user

        switched = switch_back_on_for_user(project)
        changes, notes = switched.changes, switched.warnings
    elif action and user:
        from lorimer.app.flags.user_scope import switch_for_user

        switched = switch_for_user(project, wanted, value, tuple(targets.replace(",", " ").split()))
        changes, notes = switched.changes, switched.warnings
        if every and value is False:
            notes.append("Every guard is now off in all your repositories, until `lorimer flags reset --user`.")
    elif action == "reset" and team and not names and is_all_off(project, "project"):
        switch_back_on(project, "project")  # the team's choices are not lost by its kill switch
    elif action:
        set_flags(project, "project" if team else "personal", wanted, value)
        if value and not project.has_source and set(wanted) & set(PERSONAL_FLAGS):
            notes.append("This repository has no hooks of its own. With --user, your agents' settings get them.")
    if location is not None:
        from lorimer.app.flags.user_scope import set_location

        set_location(location)
    states, warnings = list_flags(project)
    only_personal = user and set(wanted) <= set(PERSONAL_FLAGS) and bool(wanted or value or not action)
    for state in states:
        is_meant = state.name in wanted or (not wanted and (state.personal if only_personal else not state.personal))
        if value is not None and state.on != value and is_meant:
            warnings.append(
                f"`{state.name}` is still {'on' if state.on else 'off'} for you: your {state.set_by} setting wins."
            )
    personal = personal_state(project) if only_personal else PersonalState()
    warnings += personal.warnings + notes
    show.warnings(warnings, err=True)
    if output == "json":
        folders = personal.folders if only_personal else None
        more = {"changes": changes, "folders": folders, "rules": personal.rules, "sessions": personal.sessions}
        stated = {key: to_plain(part) for key, part in more.items() if part is not None}
        show.as_json(flags=to_plain(states), warnings=warnings, **stated)
        return
    shown = [state for state in states if state.personal or not only_personal]
    if action and names:
        shown = [state for state in states if state.name in wanted]
    rows = [(s.name, "on" if s.on else "off", s.set_by, s.summary, ", ".join(s.events)) for s in shown]
    show.table([("FLAG", "", "SET BY", "WHAT IT DOES", "EVENTS"), *rows])
    _present(changes or [], personal)


def _present(changes: list[SettingsChange], personal: PersonalState) -> None:
    def minutes(since: float) -> str:
        return f"{max(0, time.time() - since) // 60:.0f} min"

    tables: dict[str, list[tuple[str, ...]]] = {
        "Your agents' settings": [(change.action, change.path) for change in changes],
        "Your folders": list(personal.folders.items()),
        "Your rules": [
            (rule.name, f"{rule.characters:,} characters", ", ".join(rule.paths) or rule.load)
            for rule in personal.rules or ()
        ],
        "Your agent sessions": [
            (row.status, minutes(row.since), row.host, row.root, row.task) for row in personal.sessions or ()
        ],
    }
    for title, rows in tables.items():
        if rows:
            show.heading(title)
            show.table(rows)
