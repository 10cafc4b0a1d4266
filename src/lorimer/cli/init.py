"""`lorimer init`."""

from collections.abc import Callable
from dataclasses import asdict

import click

from lorimer.app.init import Setup, apply_init, first_audit, open_project, plan_init
from lorimer.app.init.ways import WAYS, Way
from lorimer.audit.run import Audit
from lorimer.cli import completers, show
from lorimer.cli.init_plan import show_plan, titles
from lorimer.cli.sync import changes_json
from lorimer.constraints.file import stated_fields
from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.text import plural
from lorimer.hosts.table import HOSTS
from lorimer.personal import user_hooks as user_scope


@click.command()
@click.argument("path", default=".", shell_complete=completers.folders)
@click.option("--guards-only", is_flag=True, help=WAYS["guards-only"])
@click.option("--in-place", is_flag=True, help=WAYS["in-place"])
@click.option("--central", is_flag=True, help=WAYS["central"] + " This is what --yes alone does.")
@click.option(
    "--targets",
    metavar="A,B",
    shell_complete=completers.host_names,
    help=f"The agents to write for, if not those found: {', '.join(HOSTS)}.",
)
@click.option("--profile", default="", metavar="P", help="Add a profile's rules, such as `standard`.")
@click.option(
    "--pack",
    "packs",
    multiple=True,
    metavar="SOURCE",
    shell_complete=completers.folders,
    help="Add a pack, from a git URL or a folder.",
)
@click.option("--yes", "-y", is_flag=True, help="Go ahead without asking. This does not accept user-scope hooks.")
@click.option("--dry-run", is_flag=True, help="Show the plan and write nothing.")
@click.option("--user-hooks", is_flag=True, help="Also add the hooks to your own Claude Code and Gemini settings.")
@click.option(
    "--commit-guard/--no-commit-guard", default=None, help="Whether to deny agents' commits on main and master."
)
@click.option("--include-ignored", is_flag=True, help="Also import agent files that git ignores.")
@click.option(
    "--share-allowed", is_flag=True, help="Copy the commands that one agent may run unasked to the others' settings."
)
@click.option("--share-hooks", is_flag=True, help="Run the team's own Claude Code hooks on the other targets too.")
@show.format_option()
def init(
    path: str,
    guards_only: bool,
    in_place: bool,
    central: bool,
    targets: str | None,
    profile: str,
    packs: tuple[str, ...],
    yes: bool,
    dry_run: bool,
    user_hooks: bool,
    commit_guard: bool | None,
    include_ignored: bool,
    share_allowed: bool,
    share_hooks: bool,
    output: str,
) -> int:
    """Install the hooks, and give every target the repository's rules, in one of three ways.

    It asks which way, and shows the plan first. Run it again to move to another way.
    `lorimer uninstall --restore` puts everything back.
    """
    ways = [way for way, is_given in zip(WAYS, (guards_only, in_place, central), strict=True) if is_given]
    if len(ways) > 1:
        raise click.UsageError("Give one of --guards-only, --in-place and --central.")
    project = open_project(path)
    names = None if targets is None else [name for name in targets.replace(" ", ",").split(",") if name]
    asking = not (yes or dry_run) and output == "text" and show.is_interactive()
    if asking and commit_guard is None and not project.has_source:
        commit_guard = click.confirm("Stop agents from committing on main and master?", default=True)

    def planned(plan: Plan, way: Way | None) -> Setup:
        with show.working("Reading the repository"):
            return plan_init(
                project,
                plan,
                targets=names,
                include_ignored=include_ignored,
                commit_guard=commit_guard,
                profile=profile,
                packs=packs,
                way=way,
                shares_allowed=share_allowed,
                shares_hooks=share_hooks,
            )

    with transaction.exclusive(project.root, undo=not dry_run) as plan:
        if asking and not ways and not project.has_source:
            setup = _choose(lambda way: planned(plan.copy(), way))
        else:
            setup = planned(plan, next(iter(ways), None))
        changes = setup.sync.plan.changes
        if output == "text":
            show_plan(setup, mentions_user_hooks=not (asking or user_hooks))
        go = not dry_run and not setup.sync.conflicts
        if go and changes and not yes and not asking:
            remedy = "Add --yes." if ways else "Add --yes. With --in-place too, your files stay where they are."
            raise LorimerError("there is no terminal to ask on, so nothing was written", remedy=remedy)
        if go := go and (not changes or yes or click.confirm("\nGo ahead?", default=True)):
            apply_init(setup)
    accepted = go and setup.offers and (user_hooks or (asking and _offer(setup)))
    written = [user_scope.set_user_hooks(host, on=True) for host in setup.offers] if accepted else []
    with show.working("Auditing"):
        audited = first_audit(setup) if go else None
    if output == "json":
        show.as_json(
            score=audited and audited.score,
            applied=go,
            way=setup.way,
            targets=list(setup.targets),
            imported=setup.imported.created,
            servers=setup.imported.servers,
            left_alone=setup.imported.left,
            permissions={
                "carried": [stated_fields(constraint) for constraint in setup.permissions.constraints],
                "not_carried": [asdict(left) for left in setup.permissions.left],
                "shared": setup.shared and asdict(setup.shared),
            },
            changes=changes_json(setup.sync, diffs=False),
            user_hooks=written,
            suggestion=setup.suggestion and asdict(setup.suggestion),
            findings=[finding.to_json() for finding in setup.findings],
        )
    elif audited:
        _show_outcome(setup, audited, written)
    else:
        show.line("\nNothing was written.")
    return int(bool(setup.sync.conflicts))


def _choose(planned: Callable[[Way], Setup]) -> Setup:
    """A way that cannot be planned is still offered: choosing it shows why."""
    rows, setups = [], dict[Way, Setup]()
    for number, way in enumerate(WAYS, 1):
        try:
            setups[way] = planned(way)
        except LorimerError:
            rows.append((str(number), way, "not possible", WAYS[way]))
            continue
        changes = setups[way].sync.plan.changes
        removed = sum(change.after is None for change in changes)
        count = f"{plural(len(changes), 'file')} changed" + (f", {removed} removed" if removed else "")
        rows.append((str(number), way, count, WAYS[way]))
    show.heading("Ways in")
    show.table(rows)
    answers = {answer: way for number, way in enumerate(WAYS, 1) for answer in (str(number), way)}
    choice = click.Choice(list(answers), case_sensitive=False)
    answer = click.prompt("Which way?", type=choice, default="in-place", show_choices=False, prompt_suffix=" ")
    show.line()
    return setups.get(answers[answer]) or planned(answers[answer])


def _offer(setup: Setup) -> bool:
    show.line(f"\nStarted in a subdirectory, {titles(setup.offers)} would skip this project's hooks.")
    return click.confirm("Add the same hooks to your own settings? They then guard all your projects", default=False)


def _show_outcome(setup: Setup, audited: Audit, written: list[str | None]) -> None:
    changes = setup.sync.plan.changes
    show.line(f"\nChanged {plural(len(changes), 'file')}." if changes else "\nNothing to change.", "green")
    for path in written:
        show.line(f"Added user-scope hooks to {path}")
    if not audited.is_empty:
        errors = audited.count("error")
        show.line(f"Audit score: {audited.score}/100" + (f", with {plural(errors, 'error')}." if errors else "."))
    if changes:
        show.next_step("Commit what git shows. `lorimer status` then says whether the guards are live.")
