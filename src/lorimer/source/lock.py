"""lock.json: what sync owns, laid out so that git can merge it.

Each record is one line that depends on one source, with blank lines around it, so changes to different rules never
touch. Where two branches add records at the same place, `.gitattributes` has git keep both.
"""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from lorimer.core import jsonc
from lorimer.core.decode import to_plain
from lorimer.core.digest import content_digest
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.state import check_version
from lorimer.core.text import load
from lorimer.core.validation import expecting, validated
from lorimer.source.merging import MergeHistory, sides
from lorimer.source.settings import PackSource

LOCK = f"{SOURCE}/lock.json"
ATTRIBUTES = f"{SOURCE}/.gitattributes"
SCHEMA = 1
_UNION = b"# Where two branches add lines to the lock, git keeps both.\n/lock.json merge=union\n"
_SECTIONS = ("files", "parts", "entries", "imported", "packs")
_OF = " // "
_END = "(end)"
_NO_COMMA = re.compile(r'([}"])(?=\s*\n {4}")')
_UNCLOSED = re.compile(r'^( {6}".*")(?=\s*\n {4}")', re.MULTILINE)
_REMEDY = "Restore it from git, or delete it: sync takes back every file that still matches the source."

EntryKind = Literal["member", "hook", "item", "judged", "shared"]
"""A key of a table, Lorimer's handler of an event, a string in a list, or a hook that a model judges."""


class LockedFile(Struct, frozen=True, omit_defaults=True):
    hash: str
    """Empty for a file that is recorded part by part, since every branch would change it."""
    words: str = ""
    """The hash of what a formatter leaves as it is."""
    source: str = ""
    """Where neither the file nor its skill's SKILL.md names it."""
    excerpts: dict[str, str] = field(default_factory=dict, name="blocks")
    """From earlier versions: for a file that has several sources, the hash of each one's text."""


class LockedEntry(Struct, frozen=True, omit_defaults=True):
    file: str
    key: Annotated[tuple[str, ...], Meta(min_length=1), expecting("a list of at least one key")]
    kind: EntryKind
    hash: str
    wanted: str = ""
    """The hash of what sync would have written, where the team's spelling of a server stayed."""
    value: str | None = None
    """The string of an `item`, by which it is found again."""


class ImportedContent(Struct, frozen=True, omit_defaults=True):
    """A file or a server whose content is in the source."""

    hash: str
    hosts: list[str] | None = None
    """For a file, the hosts whose targeting replaces it; `*` is any. None for another tool's source."""
    server: bool = False


class Pin(Struct, frozen=True, omit_defaults=True, kw_only=True):
    source: str = ""
    ref: str | None = None
    path: str | None = None
    hash: str
    commit: str = ""
    accepted: list[str] = []
    """The ids of the requests that a person has consented to."""

    @property
    def origin(self) -> PackSource:
        return PackSource(self.source, self.ref or "", self.path or "")


class Lock(Struct):
    files: dict[str, LockedFile] = {}
    parts: dict[str, dict[str, str]] = {}
    """For a file that can have several sources, each part's two hashes: of its text, and of its words."""
    entries: dict[str, LockedEntry] = {}
    imported: dict[str, ImportedContent] = {}
    packs: dict[str, Pin] = {}
    others: dict[str, Any] = {}
    """Sections that a later version added. They are written back as they are."""
    rivals: list["Lock"] = []
    """What the other side of a merge recorded. It is never written."""

    @property
    def versions(self) -> list["Lock"]:
        return [self, *self.rivals]

    def hashes(self, name: str) -> set[str]:
        """What a file or an entry may hold and still be replaced: what sync last wrote, and what was imported."""
        records = (section.get(name) for v in self.versions for section in (v.files, v.entries, v.imported))
        return {record.hash for record in records if record}

    def was_imported(self, name: str, digest: str) -> bool:
        return name in self.imported and self.imported[name].hash == digest

    def sections(self) -> dict[str, dict[str, object]]:
        """As they are stored."""
        parts = {path + _OF + name: seal for path, seals in self.parts.items() for name, seal in seals.items()}
        stored = {name: to_plain(getattr(self, name)) for name in _SECTIONS} | self.others
        stored["parts"] = parts
        return {name: section for name, section in stored.items() if isinstance(section, dict) and section}

    def text(self) -> str:
        """A section's last line has no comma, so it is one that no new rule or server displaces."""
        sections = self.sections()
        if self.parts:
            sections["parts"][_END] = ""
        if self.files and all("/" in path for path in self.files):
            sections["files"][ATTRIBUTES] = {"hash": content_digest(_UNION)}
        last = {_END, ATTRIBUTES, *(path for path in self.files if "/" not in path)}
        last |= {name for name, entry in self.entries.items() if entry.kind == "hook"}
        parts = [f'  "schema": {SCHEMA}']
        for name, section in sections.items():
            keys = sorted(section, key=lambda key: (key in last, key))
            lines = (f"    {_line(key)}: {_line(section[key])}" for key in keys)
            parts.append(f"  {_line(name)}: {{\n" + ",\n\n".join(lines) + "\n  }")
        return "{\n" + ",\n".join(parts) + "\n}\n"

    def covers(self, other: "Lock") -> bool:
        """Whether it has the records of another lock and, apart from their rivals, no more."""
        own, wanted = [version.sections() for version in self.versions], other.sections()
        same_names = {name: set(own[0][name]) for name in own[0]} == {name: set(wanted[name]) for name in wanted}
        return same_names and all(
            any(version.get(name, {}).get(key) == record for version in own)
            for name, section in wanted.items()
            for key, record in section.items()
        )


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


class _Table(dict[str, object]):
    """A JSON object that remembers a key's every value. A merge can leave two."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _pairs(table: dict[str, object]) -> list[tuple[str, object]]:
    return table.pairs if isinstance(table, _Table) else list(table.items())


def _parse(text: str) -> object:
    """Plain JSON is tried first, as it is much faster to read.

    Keeping both sides' lines can lose the comma or the brace between them, and a formatter may have left comments.
    """
    with suppress(ValueError, RecursionError):
        return json.loads(text, object_pairs_hook=_Table)
    with suppress(ValueError, RecursionError):
        return json.loads(_NO_COMMA.sub(r"\1,", _UNCLOSED.sub(r"\1}", text)), object_pairs_hook=_Table)
    try:
        return jsonc.JsonText(text, LOCK).value
    except LorimerError as error:
        raise LorimerError(error.message, file=LOCK, line=error.line, remedy=_REMEDY) from None


def _from_texts(texts: list[str]) -> Lock:
    """All that some versions of a lock record. Where they disagree, the first counts and the others are its rivals."""
    return _copy(_read_once(tuple(texts)))


def _copy(lock: Lock) -> Lock:
    return Lock(
        files=dict(lock.files),
        parts={path: dict(seals) for path, seals in lock.parts.items()},
        entries=dict(lock.entries),
        imported=dict(lock.imported),
        packs=dict(lock.packs),
        others=dict(lock.others),
        rivals=list(map(_copy, lock.rivals)),
    )


@lru_cache(maxsize=2)
def _read_once(texts: tuple[str, ...]) -> Lock:
    """One sync asks for the same lock four times."""
    layers: list[dict[str, Any]] = [{}]
    for stored in map(_parse, texts):
        if not isinstance(stored, dict) or stored.get("schema") is None:
            raise LorimerError("is not a lock file", file=LOCK, remedy=_REMEDY)
        check_version(stored["schema"], SCHEMA, LOCK)
        for name, section in _pairs(stored):
            if not isinstance(section, dict):
                layers[0].setdefault(name, section)
                continue
            for key, record in _pairs(section):
                if key not in (_END, ATTRIBUTES):
                    _place(layers, name, key, record)
    lock, *rivals = map(_validated, layers)
    lock.rivals = rivals
    return lock


def _place(layers: list[dict[str, Any]], name: str, key: str, record: object) -> None:
    for layer in layers:
        section = layer.setdefault(name, {})
        if not isinstance(section, dict) or section.setdefault(key, record) == record:
            return
    layers.append({name: {key: record}})


def _validated(stored: dict[str, Any]) -> Lock:
    stored.pop("schema", None)
    sections = {name: stored.pop(name, {}) for name in _SECTIONS}
    if isinstance(flat := sections["parts"], dict):
        sections["parts"] = {}
        for key, seal in flat.items():
            path, _, name = key.partition(_OF)
            sections["parts"].setdefault(path, {})[name] = seal
    return validated(sections | {"others": stored}, Lock, file=LOCK, remedy=_REMEDY)


def locks_at(history: MergeHistory, commits: list[str]) -> list[Lock]:
    """The readable ones, each once."""
    found = []
    for data in dict.fromkeys(history.versions(LOCK, commits)):
        with suppress(LorimerError):
            found += _from_texts([load(data, LOCK).text]).versions
    return found


def read_lock(plan: Plan, file: str = LOCK) -> Lock:
    blob = plan.read(file)
    if blob is None:
        return Lock()
    text = load(blob.data, LOCK).text
    try:
        return _from_texts(sides(text) or [text])
    except LorimerError:
        # A merge can interleave records that a formatter spread over several lines. Its two sides are still whole.
        history = MergeHistory(plan.root)
        from_merge = history.is_under_way or blob.data in history.versions(LOCK, ["HEAD"])
        if not from_merge or not (versions := history.versions(LOCK, history.commits)):
            raise
        return _from_texts([load(data, LOCK).text for data in versions])


def write_lock(plan: Plan, lock: Lock, file: str = LOCK) -> None:
    """A lock that says the same in another layout, as after a merge or a formatter, is left as it is."""
    current = plan.read(file)
    saved = load(current.data if current else b"", LOCK)
    with suppress(LorimerError):
        before = _from_texts([saved.text])
        is_whole = not _NO_COMMA.search(saved.text)
        if is_whole and before.covers(lock) and not (before.rivals and plan.changes):
            return
    plan.write(file, saved.encode(lock.text()))
    follows_source = lock.files or any(entry.kind != "hook" and len(entry.key) > 1 for entry in lock.entries.values())
    if follows_source and file == LOCK and plan.read(ATTRIBUTES) is None:
        plan.write(ATTRIBUTES, _UNION)
