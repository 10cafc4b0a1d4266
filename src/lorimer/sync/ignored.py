"""Finds the source and generated files that git will not commit."""

from lorimer.core.finding import Finding
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import plural, some
from lorimer.source.checkout import ignored_paths
from lorimer.source.files import walk
from lorimer.source.lock import LOCK
from lorimer.source.marked import file_of
from lorimer.sync.run import Sync

UNIGNORE = f"{SOURCE}/.gitignore"


def forgive_absent(sync: Sync) -> None:
    """For `--check`: a fresh clone lacks the outputs that git ignores, and where that is meant, it is no fault."""
    settings = sync.harness.config.settings
    if not (settings.source.is_in_place or settings.sync.outputs == "ignored"):
        return
    plan = sync.plan
    absent = sorted(ignored_paths(plan.root, [change.path for change in plan.changes if change.before is None]))
    for path in absent:
        plan.remove(path)
    if absent:
        sync.absent = absent
        message = f"this clone lacks {plural(len(absent), 'generated file')} that git ignores ({some(absent, 2)})"
        sync.findings.append(
            Finding("absent", "advice", message, remedy="`lorimer sync --apply` writes them.", runs_sync=True)
        )
    if [change.path for change in plan.changes] == [LOCK] and _differs_only_in_ignored(sync):
        plan.put(LOCK, plan.on_disk(LOCK))


def _differs_only_in_ignored(sync: Sync) -> bool:
    """One clone may have files of its own where outputs are ignored. It records none of those, and another does."""
    old, new, plan = sync.lock, sync.new_lock, sync.plan
    paths = [
        file_of(path) for path in old.files.keys() | new.files.keys() if old.files.get(path) != new.files.get(path)
    ]
    direct = {path for path in paths if plan.locate(path) == path}
    return bool(paths) and old.entries == new.entries and ignored_paths(plan.root, sorted(direct)) == direct


def ignored_outputs(project: Project, sync: Sync) -> list[Finding]:
    """What git will not commit. A pattern such as `mcp.json` catches the source as well."""
    source = {*walk(sync.plan, SOURCE), *sync.plan.pending_under(SOURCE)}
    outputs = () if sync.harness.config.settings.sync.outputs == "ignored" else sync.compiled.outputs
    generated = {*map(file_of, outputs), *(entry.file for entry in sync.compiled.entries)}
    ignored = ignored_paths(project.root, sorted(source | generated))
    if unwritten := sync.plan.pending_under(SOURCE).get(UNIGNORE):  # git cannot see it yet
        ignored -= {SOURCE + line[1:] for line in unwritten.data.decode().splitlines() if line.startswith("!")}
    found = []
    if hidden := sorted(ignored & source):
        message = f"git ignores {plural(len(hidden), 'source file')} ({some(hidden, 2)})"
        message += ", so a sync in a clone will give a different result"
        found.append(
            Finding("ignored", "advice", message, remedy=f"Stop ignoring them, as with `!/{hidden[0]}` in .gitignore.")
        )
    if hidden := sorted(ignored & generated):
        message = f"git ignores {plural(len(hidden), 'generated file')} ({some(hidden, 2)}), so a clone will lack them"
        remedy = "Stop ignoring them, or run `lorimer sync --apply` in each clone."
        found.append(Finding("ignored", "advice", message, remedy=remedy, runs_sync=True))
    return found
