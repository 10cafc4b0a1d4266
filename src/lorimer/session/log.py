"""The log: append-only JSONL, one file a month, redacted before it is written. `log_reader` reads it as records."""

from __future__ import annotations

import json
import os

from lorimer.core.clock import timestamp
from lorimer.core.redact import redact
from lorimer.session import jsonl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from lorimer.session.log_fields import LogFields, UsageFields

SCHEMA = 1
MAX_TEXT = 2000
BATCH_BYTES = 1 << 18
_IDENTIFIERS = frozenset(
    ("event", "host", "decision", "session", "agent", "call", "task", "rules", "held", "commit", "claim")
)
"""These tie records together, so they are not redacted, even when one looks like a secret."""


def _clean(value: object) -> object:
    if isinstance(value, str):
        # Redact a margin too, so that the cut cannot leave half a secret unrecognised.
        text = redact(value[: MAX_TEXT * 2])
        return text[:MAX_TEXT] + "…" if len(value) > MAX_TEXT else text
    if isinstance(value, list):
        return [_clean(item) for item in value[:100]]
    return value


def write(state: str, fields: LogFields) -> None:
    """Add one record, with its texts redacted and cut."""
    now = timestamp()
    cleaned = {key: value if key in _IDENTIFIERS else _clean(value) for key, value in fields.items()}
    _append(state, now, _line(now, cleaned))


def write_usage(state: str, summaries: Iterable[UsageFields]) -> None:
    """Add many records, a batch of whole lines to a write. They are not cut, and the caller has redacted them."""
    now, batch = timestamp(), bytearray()
    for summary in summaries:
        batch += _line(now, summary)
        if len(batch) > BATCH_BYTES:
            _append(state, now, bytes(batch))
            batch.clear()
    if batch:
        _append(state, now, bytes(batch))


def _line(now: str, record: Mapping[str, object]) -> bytes:
    fields = {"schema": SCHEMA, "time": now, "id": os.urandom(8).hex(), **record}
    given = {key: value for key, value in fields.items() if value not in ("", None, [])}
    return json.dumps(given, separators=(",", ":")).encode() + b"\n"


def _append(state: str, now: str, data: bytes) -> None:
    jsonl.append(month_path(state, f"{now[:7]}.jsonl"), data)


def month_path(state: str, name: str) -> str:
    return os.path.join(state, "log", name)


def months(state: str) -> list[str]:
    """The names of the log's files, oldest first."""
    folder = os.path.join(state, "log")
    if not os.path.isdir(folder):
        return []
    return sorted(entry.name for entry in os.scandir(folder) if entry.name.endswith(".jsonl") and entry.is_file())


def lines(state: str, offsets: Mapping[str, int]) -> Iterator[tuple[str, int, bytes]]:
    """Each whole line after the given place in each file: the file's name, where the line ends, and the line."""
    for name in months(state):
        for end, line in jsonl.follow(month_path(state, name), offsets.get(name, 0)):
            yield name, end, line


def read_raw(state: str) -> Iterator[dict[str, object]]:
    """Every whole record as it is stored, oldest first, for whoever passes records on without reading them."""
    for _, _, line in lines(state, {}):
        if (fields := jsonl.parse(line)) is not None:
            yield fields
