"""One sync: what it would do, and doing it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from msgspec import Struct

from lorimer.core import transaction
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import MAX_NAME_BYTES, Change, Plan, is_too_long
from lorimer.core.project import Project
from lorimer.core.text import plural, some
from lorimer.hosts.discover import is_other_tools
from lorimer.hosts.places import load_source
from lorimer.hosts.table import CHANNELS
from lorimer.source.files import files_under
from lorimer.source.lock import Lock, Pin, read_lock, write_lock
from lorimer.source.marked import BLOCK, LINK
from lorimer.source.model import Harness
from lorimer.source.packs import PACKS, pack_hash, write_copy
from lorimer.source.settings import PACK_NAME
from lorimer.sync.backup import Backup
from lorimer.sync.compile import compile_harness
from lorimer.sync.hooks import new_approvals
from lorimer.sync.output import Compiled
from lorimer.sync.overlay import Overlay
from lorimer.sync.reconcile import Conflict, Reconciler
from lorimer.sync.secrets import without_secrets
from lorimer.sync.set_aside import set_aside

_HOOK_FILES = {channel.path for channel in CHANNELS if channel.kind == "hooks"}


class Sync(Struct):
    plan: Plan
    harness: Harness
    compiled: Compiled
    lock: Lock
    """As it was before this sync."""
    new_lock: Lock
    conflicts: list[Conflict]
    findings: list[Finding]
    overridden: list[str]
    adopted: list[str] = []
    set_aside: str = ""
    absent: list[str] = []
    """The outputs that git ignores and this clone lacks, which `--check` forgives."""
    reformatted: list[str] = []
    """Overwritten files that seemed to differ only in their formatting."""

    def sources(self, change: Change) -> list[str]:
        """Where a changed file's text comes from."""
        outputs = (self.compiled.outputs.get(change.path + part) for part in ("", BLOCK, LINK))
        if output := next(filter(None, outputs), None):
            return list(dict.fromkeys(output.sources))
        entries = (entry for entry in self.compiled.entries if entry.file == change.path)
        return list(dict.fromkeys(entry.source or "hooks" for entry in entries if entry.source or entry.kind == "hook"))

    def diff(self, change: Change) -> str:
        """A change's diff, without the secrets that a settings file holds beside the changed lines."""
        if change.path in self.compiled.outputs:
            return change.diff()
        before, after = (
            blob and replace(blob, data=without_secrets(change.path, blob.data))
            for blob in (change.before, change.after)
        )
        return Change(change.path, before, after).diff()

    def state(self, change: Change) -> str:
        """Why `--check` fails on a change."""
        if change.after is None:
            return "orphaned"
        return "missing" if change.before is None else "stale"


def plan_sync(plan: Plan, lock: Lock | None = None, *, force: bool = False, absorbed: set[str] | None = None) -> Sync:
    """Add to the plan everything that a sync would write."""
    plan = Overlay.of(plan)
    harness = load_source(plan)
    compiled = compile_harness(plan, harness)
    return plan_outputs(plan, harness, compiled, read_lock(plan) if lock is None else lock, force, absorbed)


def plan_outputs(
    plan: Plan, harness: Harness, compiled: Compiled, lock: Lock, force: bool = False, absorbed: set[str] | None = None
) -> Sync:
    """The part of `plan_sync` that follows compiling."""
    _leave_out_long_names(compiled)
    _leave_other_tools(compiled, lock)
    is_for_guards = harness.config.settings.sync.outputs == "none"
    done = Reconciler(plan, compiled, _of_hooks(lock) if is_for_guards else lock, force, absorbed or set()).run()
    if is_for_guards:
        _carry_over(lock, done.new)
    done.new.packs = _keep_packs(plan, harness, lock)
    if not done.conflicts:
        write_lock(plan, done.new, harness.lock_file)
    findings = [conflict.finding(harness.scope) for conflict in done.conflicts] + compiled.findings + done.findings
    findings += new_approvals(compiled, lock, done.new)
    return Sync(
        plan, harness, compiled, lock, done.new, done.conflicts, findings, done.overridden, reformatted=done.reformatted
    )


def _of_hooks(lock: Lock) -> Lock:
    """With no outputs asked for, those of an earlier way are neither written nor removed."""
    files = {path: record for path, record in lock.files.items() if path in _HOOK_FILES}
    entries = {name: entry for name, entry in lock.entries.items() if entry.kind in ("hook", "judged", "shared")}
    return Lock(files=files, entries=entries, others=lock.others)


def _carry_over(old: Lock, new: Lock) -> None:
    hooks = _of_hooks(old)
    new.files |= {path: record for path, record in old.files.items() if path not in hooks.files}
    new.entries = {name: entry for name, entry in old.entries.items() if name not in hooks.entries} | new.entries
    new.parts, new.imported = old.parts, old.imported


def _leave_out_long_names(compiled: Compiled) -> None:
    """An agent's own ending can take a long name past the limit. The other agents still get theirs."""
    for path in [path for path in compiled.outputs if is_too_long(path)]:
        source = next(iter(compiled.outputs[path].sources), path)
        hosts = compiled.withdraw({path})
        message = f"does not reach {some(hosts) or 'every agent'}: its name there would be over {MAX_NAME_BYTES} bytes"
        compiled.findings.append(Finding("long-name", "advice", message, source, remedy="Give it a shorter name."))


def _leave_other_tools(compiled: Compiled, lock: Lock) -> None:
    """A link can lead an output into the source of another tool."""
    if paths := sorted(path for path in compiled.outputs.keys() - lock.files.keys() if is_other_tools(path)):
        compiled.withdraw(set(paths))
        message = f"a link leads {plural(len(paths), 'generated file')} into another tool's source, so none is written"
        remedy = "Remove the link, and its agent gets all of the source."
        compiled.findings.append(Finding("other-tool", "advice", message, paths[0].partition("#")[0], remedy=remedy))


def _keep_packs(plan: Plan, harness: Harness, lock: Lock) -> dict[str, Pin]:
    """Copy in a built-in pack on its first use, and remove the untouched copy of one that is no longer used."""
    pins = {pack.name: pack.pin for pack in harness.packs}
    for pack in (pack for pack in harness.packs if pack.fresh):
        write_copy(plan, pack.name, pack.files)
    for name, pin in lock.packs.items():
        is_unused = name not in pins and PACK_NAME.fullmatch(name)
        if is_unused and pack_hash(files_under(plan, f"{PACKS}/{name}")) == pin.hash:
            write_copy(plan, name, {})
    return pins


class Planner(Protocol):
    def __call__(self, plan: Plan, *, absorbed: set[str] | None = None) -> Sync: ...


def plan_adoption(plan: Plan, planner: Planner = plan_sync) -> Sync:
    """Move edits into the source, then sync from it."""
    from lorimer.sync.adopt import Adopter

    plan, survey = Overlay.of(plan), planner(Plan(plan.root))
    # The new plan takes its view of the edited files now, so that a further edit stops the apply.
    absorbed = Adopter(plan, survey.harness, survey.compiled, survey.lock).adopt(survey.conflicts)
    adopted = [change.path for change in plan.changes]
    sync = planner(plan, absorbed=absorbed)
    sync.adopted = adopted
    return sync


def _taken_over(sync: Sync) -> list[Change]:
    """The team's files that become generated ones without a byte changing. Restoring must not take them for ours."""
    blobs = {path: sync.plan.on_disk(path) for path in sync.new_lock.files.keys() - sync.lock.files.keys()}
    return [Change(path, blob, blob) for path, blob in blobs.items() if blob and blob == sync.plan.read(path)]


def apply_sync(project: Project, sync: Sync, *, first: bool = False, imported: Mapping[str, list[str]] = {}) -> None:
    """Write a planned sync. With `first`, start the record that `uninstall --restore` works from.

    `imported` names each new source file's origins.
    """
    if sync.conflicts:
        raise ConflictError(f"{plural(len(sync.conflicts), 'conflict')}, so nothing was written")
    if not (changes := sync.plan.changes):
        return
    backup = Backup(project)
    if first:
        backup.keep_untouched(sync.plan)
    if first or backup.exists:
        # Restoring takes a recorded file back to its first state, so what was written in it since lives only here.
        later = {file for file, origins in imported.items() if any(backup.has_grown(sync.plan, o) for o in origins)}
        backup.record(changes + _taken_over(sync), authored={*sync.adopted, *later})
    if sync.overridden:
        sync.set_aside = set_aside(project, sync.plan, sync.overridden)
    if sync.reformatted:
        with suppress(LorimerError):  # a CI job with a read-only HOME can still sync
            set_aside(project, sync.plan, sync.reformatted)
    transaction.apply(sync.plan)
