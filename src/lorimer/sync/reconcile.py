"""Brings the repository to what the compiler wants, touching only what Lorimer owns.

Three states decide each file and entry: what is wanted, what the lock says was last written, and what is there.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct, field

from lorimer.core.digest import content_digest
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Blob, Plan
from lorimer.core.text import load
from lorimer.hosts.formats import mcp
from lorimer.hosts.sparse import hidden_paths
from lorimer.hosts.table import HOSTS
from lorimer.source.checkout import ignored_paths
from lorimer.source.lock import Lock, LockedEntry
from lorimer.source.marked import file_of
from lorimer.source.merging import sides
from lorimer.source.model import SourceScope
from lorimer.sync.merges import Merge, settings_content, settings_sides
from lorimer.sync.output import MARKER_BYTES, Compiled, Output, SettingsEntry, is_kept
from lorimer.sync.seals import Written, as_text, same_words
from lorimer.sync.seals import blob_digest as blob_digest
from lorimer.sync.settings import SettingsFile, open_settings, value_digest

_REMEDIES = {
    "edited": "`{sync} --adopt` moves the edit into the source; `--apply --force` sets it aside.",
    "unmerged": "Move what you need into the source, then run `{sync} --apply --force`.",
    "foreign": "{init}`sync.keep` in {configuration} leaves it alone.",
    "orphan": "Move what you need into the source and delete it, or set it aside with `--apply --force`.",
    "hidden": "Add its folder with `git sparse-checkout add`.",
    "blocked": "Remove it, or list it under `sync.keep` in {configuration}.",
}


class Conflict(Struct, frozen=True):
    kind: Literal["edited", "unmerged", "foreign", "orphan", "blocked", "hidden"]
    path: str
    message: str
    entry: SettingsEntry | None = None

    def finding(self, scope: SourceScope) -> Finding:
        init = "`lorimer init` imports it; " if scope.has_init else ""
        remedy = _REMEDIES[self.kind].format(sync=scope.sync_command, configuration=scope.configuration, init=init)
        runs_sync = self.kind in ("edited", "unmerged")
        return Finding(self.kind, "error", self.message, self.path, remedy=remedy, runs_sync=runs_sync)


class Reconciler(Struct, dict=True):
    plan: Plan
    compiled: Compiled
    old: Lock
    force: bool = False
    absorbed: set[str] = set()
    """Files and entries whose edits are now in the source."""
    new: Lock = field(default_factory=Lock)
    conflicts: list[Conflict] = []
    overridden: list[str] = []
    reformatted: list[str] = []
    findings: list[Finding] = []
    _as_recorded: list[Output] = []

    def run(self) -> "Reconciler":
        self.new.others = self.old.others
        self._retire()
        for path in self.old.files.keys() - self.compiled.outputs.keys() - self.compiled.links:
            self._orphan(path)
        for output in self.compiled.outputs.values():
            self._file(output)
        self._settings()
        self._renew_records()
        self._hidden_sources()
        self.conflicts.sort(key=lambda conflict: conflict.path)
        return self

    @cached_property
    def _merge(self) -> Merge:
        return Merge(self.plan, self.old)

    @cached_property
    def _ignored(self) -> set[str]:
        files = {name: file_of(name) for name in self.old.files.keys() | self.compiled.outputs.keys()}
        ignored = ignored_paths(self.plan.root, sorted(set(files.values())))
        return {name for name, file in files.items() if file in ignored}

    def _is_generated(self, path: str, blob: Blob, wanted: bytes = b"") -> bool:
        if blob.link:
            return blob_digest(blob) in self.old.hashes(path)
        written = Written(self.old, path)
        if not written.is_whole(blob.data):
            if self._merge.is_generated(path, blob.data, wanted):
                return True
            return path in self._ignored and self._merge.is_from_another_commit(path, blob.data)
        if not written.holds(blob.data, exact=True):  # what looks like a formatter's work can be a person's
            self.reformatted.append(path)
        return True

    def _renew_records(self) -> None:
        """An earlier version's records stay until the lock changes anyway, so that an upgrade alone changes nothing."""
        if (self.new.files, self.new.parts, self.new.entries) != (self.old.files, self.old.parts, self.old.entries):
            for output in self._as_recorded:
                Written(self.old, output.path).record(self.new, output, exact=True)

    def _may_replace(self, conflict: Conflict, name: str) -> bool:
        if name in self.absorbed:
            return True
        if self.force:
            self.overridden.append(conflict.path)
            return True
        self.conflicts.append(conflict)
        return False

    def _retire(self) -> None:
        """Remove the imported files of targets, once their content is in the source and arrives another way."""
        targets = {host.name for host in self.compiled.hosts}
        doubled: dict[str, list[str]] = {}
        for path, record in self.old.imported.items():
            if record.hosts is None or self._is_kept(path):
                self.new.imported[path] = record
                continue
            if path in self.compiled.outputs or path in self.compiled.links or self.plan.locate(path) != path:
                continue
            if os.path.isdir(self.plan.absolute(path)) or (blob := self.plan.read(path)) is None:
                continue
            if blob_digest(blob) == record.hash and (targets | {"*"}) & set(record.hosts or []):
                self.plan.remove(path)
                continue
            self.new.imported[path] = record
            for name in targets & HOSTS.keys():
                if any(f"/{channel.path}/" in f"/{path}/" for channel in HOSTS[name].reads):
                    doubled.setdefault(name, []).append(path)
        for name, paths in sorted(doubled.items()):
            message = f"may get {len(paths)} imported file(s) twice, as it also reads what was left at {paths[0]}"
            self.findings.append(Finding("duplicate", "advice", message, host=name, remedy="Delete what nobody uses."))

    def _orphan(self, path: str) -> None:
        if self.plan.locate(path) != path or os.path.isdir(self.plan.absolute(path)) or self._is_kept(path):
            return
        blob = self.plan.read(path)
        if blob is None and path in self._hidden:
            self.conflicts.append(Conflict("hidden", path, "has lost its source, but this sparse checkout hides it"))
        conflict = Conflict("orphan", path, "was edited, and its source is gone")
        if blob and (self._is_generated(path, blob) or self._may_replace(conflict, path)):
            self.plan.remove(path)

    def _is_kept(self, name: str) -> bool:
        return is_kept(name, self.compiled.kept)

    def _obstacle(self, path: str) -> Conflict | None:
        if self.plan.locate(path) != path:
            return Conflict("blocked", path, "leads outside the repository")
        if self.plan.is_folder(path):
            return Conflict("blocked", path, "is a folder where a file is needed")
        folder = path.rpartition("/")[0]
        while folder and not self._is_folder(folder):
            if self.plan.read(folder):
                return Conflict("blocked", folder, "is a file where a folder is needed")
            folder = folder.rpartition("/")[0]
        return None

    @cached_property
    def _is_folder(self) -> Callable[[str], bool]:
        return cache(lambda folder: os.path.isdir(self.plan.absolute(folder)))

    def _file(self, output: Output) -> None:
        path = output.path
        if obstacle := self._obstacle(path):
            if obstacle not in self.conflicts:
                self.conflicts.append(obstacle)
            return
        blob, written = self.plan.read(path), Written(self.old, path)
        is_current = blob is not None and _is_current(output, blob, written)
        self._record(output, written, exact=not is_current)
        if blob is None:
            self._create(output, written)
        elif is_current or self._may_overwrite(output, blob):
            data = output.data
            if is_current:
                data = blob.data
            elif output.format.kind != "copy" and b"\r\n" in blob.data:
                data = data.replace(b"\n", b"\r\n")
            executable = output.executable if output.format.kind == "copy" and os.name != "nt" else None
            self.plan.write(path, data, executable=executable)

    @cached_property
    def _hidden(self) -> set[str]:
        return hidden_paths(self.plan.root)

    def _hidden_sources(self) -> None:
        """A source in place that is only hidden looks deleted, and what came from it would go too."""
        new = self.new
        lost = self.old.files.keys() - new.files.keys() or any(
            parts.keys() - new.parts.get(path, {}).keys() for path, parts in self.old.parts.items()
        )
        if self.compiled.places and lost:
            for path in sorted(self._hidden - self.old.files.keys())[:1]:
                self.conflicts.append(Conflict("hidden", path, "is a source, and this sparse checkout hides it"))

    def _create(self, output: Output, written: Written) -> None:
        """A file that a sparse checkout hides is not missing. It is written only when it is ours and out of date."""
        if output.path in self._hidden:
            if not written.records:
                self.conflicts.append(Conflict("hidden", output.path, "is hidden by this sparse checkout"))
            if not written.records or written.is_whole(output.data):
                return
        self.plan.write(output.path, output.data, executable=output.executable)

    def _record(self, output: Output, written: Written, *, exact: bool) -> None:
        record = self.old.files.get(output.path)
        if record and not record.words and record.hash == content_digest(output.data):
            self.new.files[output.path] = record
            self._as_recorded.append(output)
        else:
            written.record(self.new, output, exact=exact)

    def _may_overwrite(self, output: Output, blob: Blob) -> bool:
        path = output.path
        if blob_digest(blob) in self.old.hashes(path):
            return True
        if path not in self.old.files and MARKER_BYTES not in blob.data:
            if not ignored_paths(self.plan.root, [path]):
                return self._may_replace(Conflict("foreign", path, "is not Lorimer's"), path)
            # One person's private file is no reason for the whole team to go without this output.
            message = "is your own, as git ignores it, so it is left alone and its agent misses part of the source"
            self.findings.append(Finding("kept", "advice", message, path))
            del self.new.files[path]
            self.new.parts.pop(path, None)
            return False
        if self._is_generated(path, blob, output.data):
            return True
        if sides(as_text(blob.data)) and not sides(as_text(output.data)):
            message = "has merge conflicts, and lines that are not from the source"
            return self._may_replace(Conflict("unmerged", path, message), path)
        return self._may_replace(Conflict("edited", path, "was edited"), path)

    def _settings(self) -> None:
        wanted = {entry.id: entry for entry in self.compiled.entries}
        gone = [recorded_entry(record) for name, record in self._recorded_entries().items() if name not in wanted]
        gone = [e for e in gone if self.plan.locate(e.file) and not self._is_kept(e.file)]
        gone = [entry for entry in gone if f"{entry.file}#{entry.key[-1]}" not in self.compiled.kept]
        for file in dict.fromkeys(entry.file for entry in [*wanted.values(), *gone]):
            own = [entry for entry in wanted.values() if entry.file == file], [e for e in gone if e.file == file]
            if obstacle := self._obstacle(file):
                self.conflicts.append(obstacle)
            elif both := settings_sides(self.plan, file):
                self._mend_settings(both, file, *own)
            else:
                self._edit_settings(self.plan, file, *own)

    def _recorded_entries(self) -> dict[str, LockedEntry]:
        """With the servers that a merge dropped from the lock, in the tables where sync still writes servers."""
        tables = {(entry.file, entry.key[:-1]) for entry in self.compiled.entries if entry.source}
        tables |= {(e.file, e.key[:-1]) for e in self.old.entries.values() if e.kind == "member" and e.key[:-1]}
        lost = self._merge.lost_servers() if tables else {}
        return {name: e for name, e in lost.items() if (e.file, e.key[:-1]) in tables} | self.old.entries

    def _edit_settings(self, plan: Plan, file: str, wanted: list[SettingsEntry], gone: list[SettingsEntry]) -> None:
        settings = open_settings(plan, file)
        for entry in sorted(gone, key=lambda entry: entry.key == ("version",)):  # it goes once no hook needs it
            self._remove_entry(settings, entry)
        for entry in wanted:
            self._entry(settings, entry)
        settings.save()

    def _mend_settings(
        self, both: list[Plan], file: str, wanted: list[SettingsEntry], gone: list[SettingsEntry]
    ) -> None:
        """A conflict is only in sync's entries when syncing either side gives the same settings."""
        with suppress(LorimerError):
            for side in both:
                self._edit_settings(side, file, wanted, gone)
            if settings_content(both[0], file) == settings_content(both[1], file):
                self.plan.put(file, both[0].read(file))
                return
        raise LorimerError("has merge conflicts in settings that sync did not write", file=file, remedy="Resolve them.")

    def _was_written(self, entry: SettingsEntry, value: object) -> bool:
        found = value_digest(value)
        return found in self.old.hashes(entry.id) or found in self._merge.lock.hashes(entry.id)

    def _remove_entry(self, settings: SettingsFile, entry: SettingsEntry) -> None:
        current = settings.get(entry)
        conflict = Conflict("orphan", entry.file, f"`{'.'.join(entry.key)}` was edited, and its source is gone", entry)
        if current is None:
            return
        unchanged = entry.kind == "hook" or self._was_written(entry, current)
        if unchanged or (entry.id in self.old.entries and self._may_replace(conflict, entry.id)):
            settings.remove(entry)

    def _will_do(self, entry: SettingsEntry, current: object) -> bool:
        """The team's own spelling of a server stays. One that an earlier version chose does not."""
        record = self.old.entries.get(entry.id)
        if current != entry.value and record and not record.wanted and record.hash == value_digest(current):
            return False
        return _same(entry, current)

    def _entry(self, settings: SettingsFile, entry: SettingsEntry) -> None:
        current, name = settings.get(entry), ".".join(entry.key)
        recorded = entry.id in self.old.entries
        if current is not None and not self._will_do(entry, current):
            if not entry.source and not recorded and entry.kind == "member":
                return  # the team's own choice of a setting that Lorimer only needs to be there
            if not self._was_written(entry, current):
                if recorded or entry.kind == "hook":
                    conflict = Conflict("edited", entry.file, f"`{name}` was edited", entry)
                else:
                    conflict = Conflict("foreign", entry.file, f"`{name}` is not Lorimer's", entry)
                if not self._may_replace(conflict, entry.id):
                    return
            current = None
        if current is None:
            settings.put(entry)
        self.new.entries[entry.id] = _locked(entry, entry.value if current is None else current)
        self.new.imported.pop(entry.id, None)


def _is_current(output: Output, blob: Blob, written: Written) -> bool:
    """Whether a file is what is wanted, or that as a formatter left it."""
    if blob_digest(blob) == content_digest(output.data):
        return True
    if blob.link or not (written.records or MARKER_BYTES in blob.data) or written.holds(blob.data, exact=True):
        return False
    return same_words(output.path, blob.data, output.data)


def _locked(entry: SettingsEntry, written: object) -> LockedEntry:
    wanted = value_digest(entry.value) if entry.source and written != entry.value else ""
    value = entry.value if entry.kind == "item" else None
    return LockedEntry(entry.file, entry.key, entry.kind, value_digest(written), wanted, value)


def _same(entry: SettingsEntry, current: object) -> bool:
    """A server that the team spelled another way needs no rewriting."""
    if current == entry.value or not (entry.source and isinstance(current, dict)):
        return bool(current == entry.value)
    read = mcp.FORMATS[entry.format].read
    try:
        return read(current) == read(entry.value)
    except (TypeError, AttributeError):
        return False


def recorded_entry(record: LockedEntry) -> SettingsEntry:
    return SettingsEntry(record.file, record.key, record.value, record.kind)


def edited_text(plan: Plan, path: str) -> str:
    blob = plan.read(path)
    if blob is None or blob.link:
        raise LorimerError("was replaced by a link", file=path, remedy="Remove it.")
    return load(blob.data, path).text
