"""Any file reads as a transcript, into values that can be stored. Reading it in two goes gives the same."""

import copy
import json
import os

from fuzz import DATA, keys_of
from lorimer.hosts.claude_code import transcripts as claude
from lorimer.hosts.codex import transcripts as codex
from lorimer.hosts.copilot import transcripts as copilot
from lorimer.hosts.gemini import transcripts as gemini
from lorimer.hosts.transcripts import lines
from lorimer.hosts.transcripts.model import Cursor

PARSERS = {
    "claude-code": claude.FORMAT,
    "codex": codex.FORMAT,
    "copilot": copilot.FORMAT,
    "gemini": gemini.format_of("/repo", {}),
}
WORDS = ["null", "[]", "{}", "true", "-1", "1e999", "NaN", '"\\ud800"', "\\u0000", "\n", "99999999999999999999999"]
_ODD = [None, [], {}, True, -1, 1.5, float("inf"), float("nan"), 10**30, "", "\ud800", "\0", [[]], [{}], {"a": []}, "x"]
_STEERING = 7


def seeds():
    for number, host in enumerate(PARSERS):
        records = (DATA / "transcripts" / f"{host}.jsonl").read_bytes().splitlines(keepends=True)
        for start in range(len(records)):
            yield bytes([number, 0, start, 0, 0, 0, 0]) + b"".join(records[:1] + records[start : start + 3])[:4000]


def _slots(value):
    for key in keys_of(value):
        yield value, key
        yield from _slots(value[key])


def _misshapen(content, steering):
    """Valid JSON with values of other kinds, which changing bytes rarely gives."""
    try:
        records = [json.loads(line) for line in content.splitlines()]
        slots = list(_slots(records))
    except (ValueError, RecursionError):
        return content
    if not slots:
        return content
    for high, low, odd in (steering[:3], steering[3:]):
        holder, key = slots[(high * 256 + low) % len(slots)]
        holder[key] = _ODD[odd % len(_ODD)] if odd else holder[key]
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _read(content, parse, cursor):
    path = os.path.abspath("session.jsonl")
    with open(path, "wb") as file:
        file.write(content)
    [transcript] = lines.transcripts([path], parse)
    return [copy.copy(item) for item in transcript.read(cursor, lambda _: True)]


def _check_storable(item):
    for name, kind in type(item).__annotations__.items():
        value = getattr(item, name)
        values = value if isinstance(value, list) else [value]
        for one in values:
            if "str" in kind:
                assert isinstance(one, str) and one.encode() is not None, item
            else:
                assert isinstance(one, int | float) and 0 <= one < 2**63, item


def check(data):
    if len(data) <= _STEERING:
        return
    parse = list(PARSERS.values())[data[0] % len(PARSERS)]
    content = _misshapen(data[_STEERING:], data[1:_STEERING]) + b"\n"
    whole = _read(content, parse, Cursor())
    for item in whole:
        _check_storable(item)
    cursor = Cursor()
    first = _read(content[: content.rfind(b"\n", 0, len(content) // 2) + 1], parse, cursor)
    stored = Cursor(**json.loads(json.dumps(vars(cursor))))
    assert first + _read(content, parse, stored) == whole
