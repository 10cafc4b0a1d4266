"""Reads the log as typed records. This module imports msgspec, so the hook path imports it only when it needs it."""

import json
import os
from collections.abc import Iterator
from typing import Literal

import msgspec

from lorimer.core.text import printable
from lorimer.session import jsonl, log
from lorimer.session.event import Decision

_MAX_LATEST_BYTES = 32 << 20


class LogRecord(msgspec.Struct, kw_only=True, gc=False):
    """One line of the log. `log_fields` says which kind of record has which fields."""

    schema: int = 0
    time: str = ""
    id: str = ""
    event: str = ""
    """An EventKind or a LogKind, or a kind that a later version has added."""
    host: str = ""
    session: str = ""
    agent: str = ""
    task: str = ""
    model: str = ""

    decision: Decision | None = None
    """None unless this is the record of a hook call."""
    call: str = ""
    rules: tuple[str, ...] = ()
    ms: float | None = None
    tool: str = ""
    cwd: str = ""
    command: str = ""
    paths: tuple[str, ...] = ()
    reason: str = ""
    gists: tuple[str, ...] = ()
    """This, `forbidden` and `uncommitted` are not in the records of version 0.1. `log_released` adds them."""
    wrote: tuple[str, ...] = ()
    skill: str = ""
    failed: bool = False
    grade: str = ""
    approved: bool = False
    overridden: tuple[str, ...] = ()
    snapshot: str = ""
    granted: str = ""
    violated: str = ""
    forbidden: str = ""
    uncommitted: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    told: tuple[str, ...] = ()
    delivered: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()
    commits_or_count: tuple[str, ...] | int = msgspec.field(default=(), name="commits")
    reports_success: bool = msgspec.field(default=False, name="claims_success")
    error: str = ""

    status: str = ""
    worktree: str = ""
    started: str = ""
    seconds: float | None = None
    prompt_tokens: int | None = None
    check_passed: bool | None = None

    commit: str = ""
    bad: bool = False
    finding: str = ""
    cleared: bool = False
    reverted_at: str = ""

    domain: str = ""
    report_id: str = msgspec.field(default="", name="claim")
    reported_at: str = msgspec.field(default="", name="claimed_at")
    withdrawn: bool = False

    always_on: int | None = None
    audit_score: int | None = None

    hour: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    responses: int = 0
    tool_calls: int = 0
    first: str | None = None
    last: str | None = None
    counted: str = ""
    cost_usd: float | None = None
    priced_by: str | None = None

    is_damaged: bool = False
    """Whether a field held a value of the wrong type. Such a field has its default here."""

    @property
    def speakers(self) -> list[str]:
        """The rules that denied or advised, with the project's own in place of the guards that enforce them."""
        own = {"forbid": [self.violated] if self.violated else [], "constraint": list(self.told)}
        return [name for rule in self.rules for name in own.get(rule) or [rule]]

    @property
    def approved_rules(self) -> list[str]:
        """The same, of the rules that an approval set aside."""
        own = {"constraint": self.told}
        return [name for rule in self.overridden for name in own.get(rule) or [rule]]

    @property
    def constraint_outcomes(self) -> dict[Literal["held", "broken"], tuple[str, ...]]:
        """A denied call did not happen, so it kept nothing. Older records name only the `forbid` rule that matched."""
        held = () if self.decision == Decision.DENY else self.held
        return {"held": held, "broken": self.broken or tuple(filter(None, [self.violated]))}

    @property
    def commits(self) -> tuple[str, ...]:
        """The commits that a call or a dispatch made."""
        return () if isinstance(self.commits_or_count, int) else self.commits_or_count

    @property
    def commit_count(self) -> int:
        """A usage summary has only the number of its commits."""
        return self.commits_or_count if isinstance(self.commits_or_count, int) else len(self.commits_or_count)


_DECODER = msgspec.json.Decoder(LogRecord)
_FIELDS = {field.encode_name: field for field in msgspec.structs.fields(LogRecord)}


def decode(line: bytes) -> LogRecord | None:
    """None if the line is torn."""
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        fields = jsonl.parse(line)
        return None if fields is None else _salvage(fields)


def _salvage(fields: dict[str, object]) -> LogRecord:
    """Read field by field, so that one odd value, such as half a surrogate pair, does not lose the others."""
    record = LogRecord()
    for key, value in fields.items():
        if key in _FIELDS and value is not None:
            try:
                setattr(record, _FIELDS[key].name, msgspec.convert(_encodable(value), _FIELDS[key].type))
            except ValueError:
                record.is_damaged = True
    return record


def _encodable(value: object) -> object:
    if isinstance(value, list):
        return [printable(item) if isinstance(item, str) else item for item in value]
    return printable(value) if isinstance(value, str) else value


def read(state: str, *, containing: bytes = b"") -> Iterator[LogRecord]:
    """Every whole record, oldest first. A line that lacks the bytes `containing` is passed over unparsed."""
    for _, _, line in log.lines(state, {}):
        if containing in line and (record := decode(line)) is not None:
            yield record


def latest(state: str, *, session: str = "", task: str = "") -> list[LogRecord]:
    """The recent records of one session, or else of one task, oldest first. Only the lines that name it are parsed."""
    key, value = ("session", session) if session else ("task", task)
    if not value:
        return []
    needle, room = f'"{key}":{json.dumps(value)}'.encode(), _MAX_LATEST_BYTES
    lines: list[bytes] = []
    for name in reversed(log.months(state)[-2:]):
        with open(log.month_path(state, name), "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - room))
            data = file.read(room)
        room -= len(data)
        lines[:0] = _lines_with(data, needle)
    return [record for record in map(decode, lines) if record and getattr(record, key) == printable(value)]


def _lines_with(data: bytes, needle: bytes) -> Iterator[bytes]:
    end = 0
    while (found := data.find(needle, end)) >= 0 and (end := data.find(b"\n", found)) >= 0:
        yield data[data.rfind(b"\n", 0, found) + 1 : end]
