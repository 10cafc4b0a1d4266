"""lock.json: what sync owns. Sorted, an entry a line, so that git merges it well."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import load

LOCK = f"{SOURCE}/lock.json"
SCHEMA = 1
_SECTIONS = ("files", "entries", "imported", "packs")
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7}).*\n?", re.MULTILINE)


@dataclass
class Lock:
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Generated files: `hash`, and `blocks` with a hash for each source."""
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Settings entries: `file`, `key`, `kind` and `hash`; `wanted` where the team's spelling of a server stayed."""
    imported: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Files and servers whose content is in the source: `hash`, and the `hosts` whose targeting replaces them."""
    packs: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Pins: `source`, `hash`, a git pack's `commit`, and the requests that a person has `accepted`."""
    others: dict[str, Any] = field(default_factory=dict)

    def text(self) -> str:
        parts = [f'  "schema": {SCHEMA}']
        for name, section in ({name: getattr(self, name) for name in _SECTIONS} | self.others).items():
            if isinstance(section, dict) and section:
                lines = (f"    {_line(key)}: {_line(value)}" for key, value in sorted(section.items()))
                parts.append(f"  {_line(name)}: {{\n" + ",\n".join(lines) + "\n  }")
        return "{\n" + ",\n".join(parts) + "\n}\n"


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def read_lock(plan: Plan) -> Lock:
    blob = plan.read(LOCK)
    if blob is None:
        return Lock()
    remedy = "Restore it from git, or delete it: sync takes back every file that still matches the source."
    text = load(blob.data, LOCK).text
    if _CONFLICT.search(text):
        raise LorimerError("has merge conflicts", file=LOCK, remedy="Take either side, then run `lorimer sync`.")
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        try:
            stored = jsonc.Document(text, LOCK).value
        except LorimerError as error:
            raise LorimerError(error.message, file=LOCK, line=error.line, remedy=remedy) from None
    if not isinstance(stored, dict) or not isinstance(schema := stored.pop("schema", None), int):
        raise LorimerError("is not a lock file", file=LOCK, remedy=remedy)
    if schema > SCHEMA:
        raise LorimerError(f"has schema {schema}, which this version cannot read", file=LOCK, remedy="Upgrade Lorimer.")
    sections = [stored.pop(name, {}) for name in _SECTIONS]
    if not all(isinstance(section, dict) and all(map(_is_record, section.values())) for section in sections):
        raise LorimerError("has an entry without a hash", file=LOCK, remedy=remedy)
    if not all({"file", "key", "kind"} <= set(record) and record["key"] for record in sections[1].values()):
        raise LorimerError("has a settings entry without its file, key or kind", file=LOCK, remedy=remedy)
    return Lock(sections[0], sections[1], sections[2], sections[3], stored)


def _is_record(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("hash"), str)


def write_lock(plan: Plan, lock: Lock) -> None:
    current = plan.read(LOCK)
    saved = load(current.data if current else b"", LOCK)
    if saved.text != lock.text():
        plan.write(LOCK, saved.encode(lock.text()))
