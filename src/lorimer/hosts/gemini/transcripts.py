"""Gemini CLI: a message is written again, under the same id, whenever it changes."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Iterator, Mapping

from lorimer.core.files import read_bytes
from lorimer.hosts.gemini.calls import GeminiCalls
from lorimer.hosts.gemini.records import GeminiRecord, GeminiTokens, decode, shows_failure
from lorimer.hosts.transcripts import lines, tools
from lorimer.hosts.transcripts.model import (
    UNKNOWN_MODEL,
    Action,
    Cursor,
    Item,
    Response,
    Transcript,
    label,
    seconds,
)
from lorimer.hosts.transcripts.records import counts, optional_part, required

_KINDS = ("gemini", "user", "info", "warning", "error")


def folders(home: str, env: Mapping[str, str]) -> list[str]:
    return [os.path.join(os.path.expanduser(env.get("GEMINI_CLI_HOME") or home), ".gemini", "tmp")]


def find(home: str, env: Mapping[str, str], roots: list[str]) -> list[Transcript]:
    [top] = folders(home, env)
    # Older versions say where a session ran only by a hash.
    hashed = {hashlib.sha256(os.fsencode(root)).hexdigest(): root for root in roots}
    if not os.path.isdir(top):
        return []
    found = []
    for name in sorted(os.listdir(top)):
        marker = (read_bytes(os.path.join(top, name, ".project_root"), 4096) or b"").decode("utf-8", "replace")
        paths = lines.files_under(os.path.join(top, name, "chats"), ".jsonl", ".json")
        found += lines.transcripts(paths, format_of(label(marker.strip()), hashed))
    return found


def format_of(folder: str, hashed: dict[str, str]) -> lines.RecordFormat[GeminiRecord]:
    usage, calls = functools.partial(parse, folder, hashed), functools.partial(GeminiCalls, folder, hashed)
    return lines.RecordFormat(decode, usage, calls)


def parse(folder: str, hashed: dict[str, str], record: GeminiRecord, cursor: Cursor, path: str) -> Iterator[Item]:
    if record.is_header:
        cursor.memory.update({"session": record.root_session(path), "subagent": record.kind == "subagent"})
        cursor.folder = folder or hashed.get(record.project_hash, os.devnull)
    elif record.type not in _KINDS and not record.is_change:
        raise LookupError(record.type)
    for message in record.answers():
        yield from _answer(message, cursor)


def _answer(message: GeminiRecord, cursor: Cursor) -> Iterator[Item]:
    key, session, subagent = str(required(message.id)), cursor.memory["session"], cursor.memory["subagent"]
    time, model = seconds(message.timestamp), label(message.model) or UNKNOWN_MODEL
    if tokens := optional_part(message.tokens, GeminiTokens):
        prompt, cached, for_tools = counts(tokens.input, tokens.cached, tokens.tool)
        fresh, output = max(0, prompt - cached) + for_tools, sum(counts(tokens.output, tokens.thoughts))
        opening = not subagent and tools.is_first(cursor, key)
        yield Response(key, session, time, model, fresh, output, cached, opening=opening, subagent=subagent)
    for tool in message.calls:
        call = Action(f"{key} call {required(tool.id)}", session, time, model, tool_calls=1)
        yield call
        if tool.status == "success":
            commits, _ = planned = tools.intent(tool.name, tool.args, cursor.folder)
            printed = tool.printed if commits else ""
            yield from tools.outcome(call, planned, printed, succeeded=not shows_failure(printed))
