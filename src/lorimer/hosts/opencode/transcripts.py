"""opencode: one SQLite database. Each session in it is a transcript, and each message a line."""

from __future__ import annotations

import contextlib
import functools
import glob
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec import UNSET

from lorimer.hosts.opencode.records import MessagePart, OpencodeMessage, decode_message, decode_part
from lorimer.hosts.transcripts import tools
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd, output_text
from lorimer.hosts.transcripts.model import (
    MISSHAPEN,
    UNKNOWN_MODEL,
    Action,
    Bill,
    Cursor,
    Item,
    Response,
    Transcript,
    Wanted,
    dollars,
    label,
    seconds,
)
from lorimer.hosts.transcripts.records import counts, required, whole

_SESSIONS = """
SELECT id, parent_id, directory, time_created, time_updated,
  (SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1)
FROM session ORDER BY time_created, id"""
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"


@dataclass
class _Session:
    database: str
    own: str
    root: str
    folder: str
    created: int


def folders(home: str, env: Mapping[str, str]) -> list[str]:
    return [os.path.join(env.get("XDG_DATA_HOME") or os.path.join(home, ".local", "share"), "opencode")]


def find(home: str, env: Mapping[str, str], roots: list[str]) -> list[Transcript]:
    [top] = folders(home, env)
    chosen = env.get("OPENCODE_DB")
    names = [chosen] if chosen else sorted(glob.glob("opencode*.db", root_dir=top))
    paths = (os.path.realpath(os.path.join(top, name)) for name in names)
    return [transcript for path in paths if os.path.isfile(path) for transcript in _sessions(path)]


@contextlib.contextmanager
def _open(path: str) -> Iterator[sqlite3.Connection]:
    """A plain read-only connection would still create and write the -wal and -shm files."""
    in_use = any(os.path.exists(path + ending) for ending in ("-shm", "-journal"))
    uri = f"{Path(path).as_uri()}?mode=ro&{'readonly_shm' if in_use else 'immutable'}=1"
    try:
        with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=2)) as db:
            db.text_factory = lambda data: data.decode("utf-8", "replace")
            yield db
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error


def _sessions(path: str) -> Iterator[Transcript]:
    with _open(path) as db:
        rows = db.execute(_SESSIONS).fetchall()
    known: dict[str, _Session] = {}
    for own, parent, folder, created, updated, written in rows:
        above = known.get(parent)
        root, folder = (above.root, above.folder) if above else (label(parent or own), label(folder))
        known[own] = _Session(path, own, root, folder, created)
        modified = max(updated, written or 0) / 1000
        usage, calls = functools.partial(_read, known[own]), functools.partial(_read_calls, known[own])
        yield Transcript(f"{path} {own}", f"{updated} {written}", modified, usage, calls)


def _read(session: _Session, cursor: Cursor, wanted: Wanted) -> Iterator[Item]:
    cursor.rewind()
    cursor.folder = session.folder
    if not wanted(session.folder):
        return
    with _open(session.database) as db:
        for name, data in db.execute(_MESSAGES, (session.own,)):
            cursor.lines += 1
            if (message := decode_message(data or "")) is None:
                cursor.torn += 1
                continue
            parts = db.execute("SELECT data FROM part WHERE message_id = ?", (name,))
            try:
                yield from _answer(session, message, _tool_parts(parts), cursor)
            except MISSHAPEN:
                cursor.unknown += 1


def _read_calls(session: _Session, wanted: Wanted, cursor: Cursor) -> Iterator[Happening]:
    if not wanted(session.folder):
        return
    with _open(session.database) as db:
        for name, data in db.execute(_MESSAGES, (session.own,)):
            parts = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (name,))
            try:
                yield from _calls(session, required(decode_message(data)), _tool_parts(parts))
            except MISSHAPEN:
                cursor.unknown += 1


def _tool_parts(rows: Iterable[tuple[str]]) -> Iterator[MessagePart]:
    parts = (required(decode_part(data)) for (data,) in rows)
    return (part for part in parts if required(part.type) == "tool")


def _calls(session: _Session, message: OpencodeMessage, parts: Iterator[MessagePart]) -> Iterator[Happening]:
    time = seconds(required(message.time).created)
    for part in parts:
        state = required(part.state)
        if state.status == "completed":
            key, about = f"{time} {required(part.call_id)}", state.metadata
            call = PastCall(key, session.root, time, session.folder, required(part.tool), whole(state.input))
            call.succeeded, call.output = not about.exit, output_text(state.output)
            call.created = None if about.exists is UNSET else not about.exists
            yield call
    if message.finish == "stop" and session.own == session.root:
        yield TurnEnd(session.root, time)


def _answer(
    session: _Session, message: OpencodeMessage, parts: Iterator[MessagePart], cursor: Cursor
) -> Iterator[Item]:
    if required(message.role) != "assistant" or (times := required(message.time)).completed is None:
        return
    tokens, model, time = required(message.tokens), label(message.model) or UNKNOWN_MODEL, seconds(times.created)
    fresh, read, written = counts(tokens.input, tokens.cache.read, tokens.cache.write)
    output = sum(counts(tokens.output, tokens.reasoning))
    # A fork gives its copies new ids, and keeps their times.
    key = f"{times.created} {times.completed} {model} {fresh} {output}"
    response = Response(key, session.root, time, model, fresh, output, read, written)
    response.subagent = session.own != session.root
    response.opening = not response.subagent and times.created >= session.created and tools.is_first(cursor, key)
    yield response
    if cost := dollars(message.cost):  # it writes 0 for a model whose price it does not know
        yield Bill(key, session.root, model, cost, [fresh, output, read, written])
    for part in parts:
        state = required(part.state)
        call = Action(f"{key} call {required(part.call_id)}", session.root, time, model, tool_calls=1)
        yield call
        succeeded = state.status == "completed" and not state.metadata.exit
        planned = tools.intent(part.tool, state.input, session.folder)
        yield from tools.outcome(call, planned, state.output, succeeded=succeeded)
