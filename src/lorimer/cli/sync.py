"""`lorimer sync`."""

import os
from typing import Any

import click

from lorimer.app.sync import Mode, run_sync
from lorimer.cli import show
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.core.text import plural, some
from lorimer.sync import watch as watching
from lorimer.sync.lock import LOCK
from lorimer.sync.run import Sync


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False))
@click.option("--apply", is_flag=True, help="Write the changes, all or none.")
@click.option("--check", is_flag=True, help="Exit 1 if any output is stale, edited or orphaned.")
@click.option("--adopt", is_flag=True, help="Move edits of generated files into the source, then apply.")
@click.option("--watch", is_flag=True, help="Apply whenever the source changes.")
@click.option("--force", is_flag=True, help="With --apply: overwrite edits, after setting copies aside.")
@show.format_option()
def sync(path: str, apply: bool, check: bool, adopt: bool, watch: bool, force: bool, output: str) -> int:
    """Compile .lorimer/ into every target's files. With no option, show what would change."""
    if check + (apply or adopt or watch) > 1 or (adopt and watch) or (force and (check or adopt or watch)):
        raise click.UsageError("Give one of --apply, --check, --adopt and --watch; --force goes with --apply.")
    project = Project(path)
    if watch:
        return _watch(project, output)
    mode: Mode = "adopt" if adopt else "apply" if apply else "check" if check else "preview"
    with show.working("Compiling"):
        result = run_sync(project, mode, force=force)
    return _report(result, mode, output)


def _watch(project: Project, output: str) -> int:
    if not project.has_source:
        raise LorimerError(f"{project.root} has no .lorimer/config.toml", remedy="Run `lorimer init` there first.")
    show.line(f"Watching {os.path.relpath(project.path('.lorimer'))}. Ctrl-C stops.", err=True)
    imports: set[str] = set()
    for _ in watching.changes(project.root, imports):
        try:
            result = run_sync(project, "apply")
        except LorimerError as error:
            show.failure(error)
            continue
        imports.update(source for made in result.compiled.outputs.values() for source in made.sources)
        if result.plan.changes or result.conflicts:
            _report(result, "apply", output)
    return 0


def changes_json(result: Sync, *, diffs: bool) -> list[dict[str, Any]]:
    rows = []
    for change in result.plan.changes:
        added, removed = change.line_delta()
        row = {"path": change.path, "action": change.action, "added": added, "removed": removed}
        rows.append(row | {"sources": result.sources(change)} | ({"diff": result.diff(change)} if diffs else {}))
    return rows


def _report(result: Sync, mode: Mode, output: str) -> int:
    changes = result.plan.changes
    errors = [finding for finding in result.findings if finding.severity == "error"]
    applied = mode in ("apply", "adopt") and not result.conflicts
    status = int(bool(errors) or (mode == "check" and bool(changes)))
    if output == "json":
        rows = changes_json(result, diffs=mode == "preview")
        found = [finding.to_json() for finding in result.findings]
        show.as_json(mode=mode, applied=applied, in_sync=not changes and not errors, changes=rows, findings=found)
        return status
    if mode == "preview":
        for change in changes:
            if change.path != LOCK:
                show.diff(result.diff(change))
        if changes:
            show.line()
    if mode == "check":
        show.table([(result.state(change), change.path) for change in changes])
    elif mode == "preview" or applied:
        _summary(result, most=None if mode == "preview" else 30)
    show.findings(errors if mode == "check" or (applied and not changes) else result.findings)
    count = plural(len(changes), "file")
    if errors:
        show.line(f"{plural(len(errors), 'conflict')}." + " Nothing was written." * (mode != "check"), "red")
    elif not changes:
        show.line("Everything is up to date.", "green")
    elif applied:
        show.line(f"Changed {count}." + f" Adopted edits into {some(result.adopted)}." * bool(result.adopted), "green")
    else:
        show.line(f"{count} would change. Run `lorimer sync --apply`.")
    if result.set_aside:
        show.line(f"The overwritten edits are in {result.set_aside}")
    return status


def _summary(result: Sync, most: int | None) -> None:
    changes = result.plan.changes
    rows = []
    for change in changes[:most]:
        added, removed = change.line_delta()
        sources = some(result.sources(change), 6)
        rows.append((change.action, change.path, f"+{added}", f"-{removed}", sources and f"from {sources}"))
    show.table(rows, right=(2, 3))
    if len(rows) < len(changes):
        show.line(f"  and {len(changes) - len(rows):,} more")
