"""Codex: a record for each response and a running total that repeats it. Older versions have only the total."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping

from lorimer.hosts.codex.calls import CodexCalls
from lorimer.hosts.codex.records import (
    CodexChange,
    CodexPayload,
    CodexRecord,
    CodexTokens,
    CompletedItem,
    RunningTotal,
    decode,
)
from lorimer.hosts.transcripts import lines, tools
from lorimer.hosts.transcripts.model import (
    UNKNOWN_MODEL,
    Action,
    Cursor,
    Item,
    Memory,
    Response,
    Transcript,
    label,
    seconds,
)
from lorimer.hosts.transcripts.records import optional_part, part, required, whole

_OTHER_KINDS = ("compacted", "world_state")
_EXIT_ZERO = re.compile(r'(?:Exit code:|exited with code|"exit_code":) ?0\b|^Success\.', re.MULTILINE)


def folders(home: str, env: Mapping[str, str]) -> list[str]:
    top = os.path.expanduser(env.get("CODEX_HOME") or os.path.join(home, ".codex"))
    return [os.path.join(top, name) for name in ("sessions", "archived_sessions")]


def find(home: str, env: Mapping[str, str], roots: list[str]) -> list[Transcript]:
    found = lines.transcripts(
        (path for folder in folders(home, env) for path in lines.files_under(folder, ".jsonl")), FORMAT
    )
    # A file's name starts with the time when it was made, so a parent comes before its forks.
    return sorted(found, key=lambda transcript: os.path.basename(transcript.name))


def parse(record: CodexRecord, cursor: Cursor, path: str) -> Iterator[Item]:
    kind, memory = record.type, cursor.memory
    if kind in _OTHER_KINDS:
        return
    payload = required(record.payload)
    if kind == "session_meta":
        _begin(payload, cursor)
    elif kind == "turn_context":
        memory.update({"model": label(payload.model), "turn": label(payload.turn_id)})
    elif kind == "token_usage_record":
        memory.update({"itemised": True, "model": label(payload.model) or memory.get("model", "")})
        key = f"{payload.turn_id} {payload.response_id or record.timestamp}"
        yield _response(key, record, cursor, part(payload.usage, CodexTokens).figures)
    elif kind == "response_item":
        yield from _call(record, payload, cursor)
    elif kind != "event_msg":
        raise LookupError(kind)
    elif required(payload.type) == "item_completed":
        yield from _completed(record, part(payload.item, CompletedItem), cursor)
    elif payload.type == "token_count" and not memory.get("itemised"):
        yield from _from_total(record, optional_part(payload.info, RunningTotal), cursor)


FORMAT = lines.RecordFormat(decode, parse, CodexCalls)


def _begin(meta: CodexPayload, cursor: Cursor) -> None:
    """A fork that copies its parent's lines copies that header too, after its own."""
    cursor.memory["family"] = label(meta.forked_from_id or meta.id)
    if not cursor.folder:
        cursor.memory.update({"session": meta.root_session, "subagent": meta.is_subagent})
        cursor.folder = label(meta.cwd)
        if meta.forked_from_id:
            cursor.memory["forked"] = True


def _response(key: str, record: CodexRecord, cursor: Cursor, figures: list[int]) -> Response:
    memory, (prompt, output, read, written) = cursor.memory, figures
    named = required(record.payload).session_id
    own = named in (None, memory["session"])
    return Response(
        key,
        memory["session"] if own or memory["subagent"] else label(named),
        seconds(record.timestamp),
        memory.get("model") or UNKNOWN_MODEL,
        max(0, prompt - read - written),
        output,
        read,
        written,
        opening=own and not memory["subagent"] and tools.is_first(cursor, key),
        subagent=memory["subagent"],
    )


def _from_total(record: CodexRecord, info: RunningTotal | None, cursor: Cursor) -> Iterator[Response]:
    if info is None:
        return
    memory, total = cursor.memory, info.total_token_usage.figures
    before, memory["total"] = memory.get("total", [0] * len(total)), total
    if total != before:
        last = optional_part(info.last_token_usage, CodexTokens)
        figures = last.figures if last else [max(0, now - then) for now, then in zip(total, before, strict=True)]
        response = _response(f"{memory.get('turn') or memory['family']} {total}", record, cursor, figures)
        # A fork can start with its parent's totals, and without the turns that would name them.
        response.alias, response.may_be_a_replay = str(total), "forked" in memory and "turn" not in memory
        yield response


def _action(record: CodexRecord, call_id: str, memory: Memory) -> Action:
    key = f"{memory.get('turn') or memory['family']} call {call_id}"
    return Action(key, memory["session"], seconds(record.timestamp), memory.get("model") or UNKNOWN_MODEL)


def _call(record: CodexRecord, item: CodexPayload, cursor: Cursor) -> Iterator[Action]:
    call_id = item.call_id or item.id or record.timestamp
    if item.type.endswith("_call"):
        call = _action(record, call_id, cursor.memory)
        call.tool_calls = 1
        if tools.may_achieve(item.name or ""):
            with contextlib.suppress(ValueError):  # a call with broken arguments achieves nothing
                tools.wait_for(cursor, call_id, call, tools.intent(item.name, item.given, cursor.folder))
        yield call
    elif item.type.endswith("_call_output") and tools.is_waiting(cursor, call_id):
        succeeded = bool(_EXIT_ZERO.search(str(whole(item.output))))
        yield from tools.finish(cursor, call_id, item.output, succeeded=succeeded)


def _completed(record: CodexRecord, item: CompletedItem, cursor: Cursor) -> Iterator[Action]:
    planned: tools.Intent
    if item.type == "CommandExecution":
        planned, succeeded = (tools.commits_in(required(item.command)), []), item.exit_code == 0
    elif item.type == "FileChange":
        changes = part(item.changes, dict[str, CodexChange])
        paths = [*changes, *(change.move_path for change in changes.values())]
        planned, succeeded = (0, tools.absolute(paths, cursor.folder)), item.status == "completed"
    else:
        return
    call = _action(record, required(item.id), cursor.memory)
    yield from tools.outcome(call, planned, item.aggregated_output, succeeded=succeeded)
