"""`lorimer undo`."""

from typing import Any

import click

from lorimer.app.undo import contents, damaged_snapshots, list_snapshots, restore
from lorimer.cli import completers, show
from lorimer.core.project import Project
from lorimer.core.text import plural, some


@click.command()
@click.argument("snapshot", required=False)
@click.argument("paths", nargs=-1, shell_complete=completers.files)
@click.option("--force", is_flag=True, help="Overwrite newer work, after taking a snapshot of it.")
@show.format_option()
def undo(snapshot: str | None, paths: tuple[str, ...], force: bool, output: str) -> None:
    """List the snapshots taken before approved commands, or restore one (`last` is the newest)."""
    project = Project(".")
    if snapshot is None:
        _list(project, output)
        return
    result = restore(project, snapshot, list(paths), force=force)
    names = [project.relative(path) or path for path in result.files]
    if output == "json":
        show.as_json(snapshot=result.snapshot, files=names, refs=result.refs, set_aside=result.set_aside or None)
        return
    show.line(
        f"Restored {some(names + result.refs, 10)}." if names or result.refs else "Everything is already in place.",
        "green",
    )
    if result.set_aside:
        show.line(f"What was overwritten is in snapshot {result.set_aside}.")


def _list(project: Project, output: str) -> None:
    rows: list[dict[str, Any]] = [
        {key: manifest.get(key) for key in ("id", "time", "command", "bytes")} | contents(project, manifest)
        for manifest in list_snapshots(project)
    ]
    damaged = damaged_snapshots(project)
    if output == "json":
        show.as_json(snapshots=rows, damaged=damaged)
        return
    for folder in damaged:
        show.line(f"{folder} is a damaged snapshot. Its numbered files are plain copies.", "yellow", label="warning: ")
    if not rows and damaged:
        return
    if not rows:
        show.line("No snapshots. One is taken before each approved command that destroys local work.")
        show.line("If the project's own folder was deleted, make it again and run `lorimer undo` there.")
        return
    for row in rows:
        held: list[str] = [*row["files"], *row["refs"]]
        command = str(row["command"]).strip().partition("\n")[0]
        show.line(
            f"  {str(row['time'])[:19].replace('T', ' ')} UTC  {command[:80]}",
            bold=True,
            label=str(row["id"]),
        )
        show.line(f"        {plural(len(held), 'item')}: {some(held, 5)}")
    show.line("Restore one with `lorimer undo ID`, or the newest with `lorimer undo last`.")
