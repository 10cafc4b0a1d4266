"""Agent files that are outside the source: generated ones that the lock has lost, and those written for one agent."""

import os

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import some
from lorimer.hosts.discover import AgentFile, classify, repository_paths, why_not
from lorimer.source.lock import Lock
from lorimer.source.marked import file_of
from lorimer.sync.output import MARKER, MARKER_BYTES, Compiled, SettingsEntry, is_kept
from lorimer.sync.seals import blob_digest
from lorimer.sync.settings import open_settings

PARTIAL = "partial"
_IMPORT = "`lorimer init` imports it for every target; `sync.keep` leaves it as it is."
_ADOPT = "`lorimer sync --adopt` moves it into the source."


def find_strays(plan: Plan, compiled: Compiled, lock: Lock) -> list[Finding]:
    """A lost file is never removed: without a hash, nothing shows that it was not edited."""
    known = {*compiled.outputs, *compiled.links, *compiled.places, *lock.files}
    found, own = [], []
    for file in _listed_files(plan, {*known, *map(file_of, known)}):
        if is_kept(file.path, compiled.kept) or why_not(plan, file) or not (blob := _read(plan, file.path)):
            continue
        marker = MARKER.search(blob.data.decode(errors="replace")) if MARKER_BYTES in blob.data else None
        if marker and marker[1].startswith(f"{SOURCE}/") and file.path not in lock.imported:
            message = f"was generated from {marker[1]}, which no longer leads here, and agents still load it"
            remedy = "Delete it, or list it under `sync.keep`. If its folder has moved, change `folder:` in the source."
            found.append(Finding("stray", "error", message, file.path, remedy=remedy))
        elif file.channel.kind not in ("mcp", "hooks") and not lock.was_imported(file.path, blob_digest(blob)):
            own.append(file)
    if compiled.places:
        return found  # every agent file is a source, and the compiler says which of them are not shared
    return found + _partial_files(own, compiled) + _partial_servers(plan, compiled, lock)


def _listed_files(plan: Plan, known: set[str]) -> list[AgentFile]:
    """The agent files that git would commit, other than the known ones."""
    paths = sorted(path for path in repository_paths(plan) - known if not path.startswith(SOURCE + "/"))
    return [file for path in paths if (file := classify(path))]


def _read(plan: Plan, path: str) -> Blob | None:
    try:
        return plan.read(path) if os.path.isfile(plan.absolute(path)) else None
    except LorimerError:
        return None


def _partial(what: list[str], file: str, readers: list[str], compiled: Compiled, remedy: str) -> list[Finding]:
    others = [host.name for host in compiled.hosts if host.name not in readers]
    if not readers or not others:
        return []
    subject = f"{some(what)} is not in the source, and " if what else "is not in the source, and "
    if len(what) > 1:
        subject = f"{some(what)} are not in the source, and each "
    message = f"{subject}reaches only {some(readers)}, not {some(others)}"
    return [Finding(PARTIAL, "advice", message, file, remedy=remedy, runs_sync=remedy == _ADOPT)]


def _partial_files(files: list[AgentFile], compiled: Compiled) -> list[Finding]:
    """One finding for each folder. A skill counts once, however many files it has."""
    groups: dict[tuple[str, str], list[AgentFile]] = {}
    for file in files:
        remedy = _IMPORT
        if file.channel.kind == "skills":
            folder = file.path.removesuffix(file.inner) + file.inner.partition("/")[0]
            if f"{folder}/SKILL.md" in compiled.outputs:
                remedy = _ADOPT
            elif not file.path.lower().endswith("/skill.md"):
                continue
        groups.setdefault((file.path.removesuffix(file.inner).rstrip("/"), remedy), []).append(file)
    found = []
    for (place, remedy), group in groups.items():
        readers = [host.name for host in compiled.hosts if group[0].channel in host.reads]
        if len(group) == 1:
            found += _partial([], group[0].path, readers, compiled, remedy)
        else:
            found += _partial([file.inner for file in group], place, readers, compiled, remedy)
    return found


def _partial_servers(plan: Plan, compiled: Compiled, lock: Lock) -> list[Finding]:
    """Servers that were added by hand beside the generated ones."""
    entries = [entry for entry in compiled.entries if entry.source and len(entry.key) == 2]
    known, found = {entry.key[1] for entry in entries}, []
    for file, key in dict.fromkeys((entry.file, entry.key[0]) for entry in entries):
        try:
            table = open_settings(plan, file).get(SettingsEntry(file, (key,), None))
        except LorimerError:
            continue
        names = [name for name in table or {} if name not in known and f"{file}#{name}" not in compiled.kept]
        if names := [f"server `{name}`" for name in names if f"{file}#{key}.{name}" not in lock.imported]:
            readers = [h.name for h in compiled.hosts if any(file in (c.path, c.other_spelling) for c in h.reads)]
            found += _partial(names, file, readers, compiled, _IMPORT)
    return found
