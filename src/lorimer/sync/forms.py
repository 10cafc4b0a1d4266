"""Tells an earlier version's output from drift, so that an upgrade of Lorimer does not fail `sync --check`.

Hook entries and the hook's plugin owe nothing to the source, unless it requires Lorimer or shares hooks. While they are
what the lock says was written, any difference from today's is an earlier form, so changing them needs nothing here.

Everything else is compiled again in each earlier form, and must match one exactly. So a change to generated text raises
`output.FORM`, and keeps the old text for a lower `Build.form`. The lock holds no form and no hash of the source, either
of which would be one more line for branches to disagree on.
"""

from msgspec.structs import replace

from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.hosts.hooks import SHAPED_BY_SOURCE
from lorimer.source.lock import Lock
from lorimer.sync.compile import compile_harness
from lorimer.sync.ignored import forgive_absent
from lorimer.sync.output import FORM, Compiled, SettingsEntry
from lorimer.sync.overlay import Overlay
from lorimer.sync.reconcile import blob_digest, recorded_entry
from lorimer.sync.run import Sync, plan_outputs, plan_sync
from lorimer.sync.settings import open_settings, value_digest

NEWER_FORM = Finding(
    "form",
    "advice",
    "the generated files match the source, and this version writes them in a newer form",
    remedy="`lorimer sync` shows it, and `lorimer sync --apply` brings it.",
    runs_sync=True,
)


def plan_check(plan: Plan) -> Sync:
    """The sync that `--check` judges: today's, unless an earlier form leaves nothing to change."""
    plan = Overlay.of(plan)
    today = plan_sync(plan.copy())
    forgive_absent(today)
    if _is_settled(today):
        return today
    for form in range(FORM, 0, -1):
        compiled = today.compiled if form == FORM else compile_harness(plan, today.harness, form)
        if not _hooks_follow_source(plan, today):
            compiled = _with_hooks_as_written(plan, compiled, today.lock)
        earlier = plan_outputs(plan.copy(), today.harness, compiled, today.lock)
        if _is_settled(earlier):
            earlier.findings.append(NEWER_FORM)
            return earlier
    return today


def _is_settled(sync: Sync) -> bool:
    return not sync.plan.changes and not sync.conflicts


def _hooks_follow_source(plan: Plan, sync: Sync) -> bool:
    """Whether a setting that shapes the hooks is on, or was when they were written."""
    settings = sync.harness.config.settings
    files = {entry.file for entry in sync.compiled.entries if entry.kind == "hook"}
    files |= {path for path, output in sync.compiled.outputs.items() if output.format.kind == "plugin"}
    blobs = (plan.read(file) for file in files if _is_plain_file(plan, file))
    were_shaped = any(blob and SHAPED_BY_SOURCE.search(blob.data) for blob in blobs)
    return settings.guards.required or settings.sync.share_hooks or were_shaped


def _with_hooks_as_written(plan: Plan, compiled: Compiled, lock: Lock) -> Compiled:
    """The source still decides which files have hooks. Only what those hooks say is taken from the disk."""
    entries = compiled.entries
    for file in {entry.file for entry in entries if entry.kind == "hook"}:
        if written := _written_hooks(plan, file, lock):
            entries = [entry for entry in entries if entry.kind != "hook" or entry.file != file] + written
    outputs = dict(compiled.outputs)
    for path, output in compiled.outputs.items():
        if output.format.kind == "plugin" and path in lock.files and _is_plain_file(plan, path):
            blob = plan.read(path)
            if blob and blob_digest(blob) == lock.files[path].hash:
                outputs[path] = replace(output, data=blob.data)
    return replace(compiled, entries=entries, outputs=outputs)


def _is_plain_file(plan: Plan, path: str) -> bool:
    return plan.resolve(path) == path and not plan.is_folder(path)


def _written_hooks(plan: Plan, file: str, lock: Lock) -> list[SettingsEntry] | None:
    """The hook entries that the lock records for a file. None when one of them was edited or removed."""
    if not _is_plain_file(plan, file):
        return None
    settings, written = open_settings(plan, file), []
    for record in lock.entries.values():
        if record.kind == "hook" and record.file == file:
            entry = recorded_entry(record)
            entry.value = settings.get(entry)
            if value_digest(entry.value) != record.hash:
                return None
            written.append(entry)
    return written
