"""Claude Code: a line for each content block, a file for each subagent, and forks that copy their parent."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from lorimer.hosts.claude_code.calls import ClaudeCodeCalls
from lorimer.hosts.claude_code.records import BilledModel, ClaudeRecord, RecordedMessage, TokenUsage, decode
from lorimer.hosts.transcripts import lines, tools
from lorimer.hosts.transcripts.model import (
    UNKNOWN_MODEL,
    Action,
    Bill,
    Cursor,
    Item,
    Response,
    Transcript,
    dollars,
    label,
    seconds,
)
from lorimer.hosts.transcripts.records import counts, optional_part

_OTHER_KINDS = frozenset(
    "agent-name ai-title api-request api-request-blob api-request-route api-request-shape atis-latch attachment "
    "call-started custom-title file-history-snapshot last-prompt mode permission-mode pr-link progress "
    "queue-operation summary system tag tools-used".split()
)


def folders(home: str, env: Mapping[str, str]) -> list[str]:
    chosen = env.get("CLAUDE_CONFIG_DIR", "")
    config = env.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    tops = [chosen, *chosen.split(",")] if chosen else [os.path.join(home, ".claude"), os.path.join(config, "claude")]
    paths = (os.path.realpath(os.path.join(os.path.expanduser(top.strip()), "projects")) for top in tops)
    return list(dict.fromkeys(paths))


def find(home: str, env: Mapping[str, str], roots: list[str]) -> list[Transcript]:
    found = lines.transcripts(
        (path for folder in folders(home, env) for path in lines.files_under(folder, ".jsonl")), FORMAT
    )
    return sorted(found, key=lambda transcript: os.path.basename(transcript.name).startswith("agent-"))


def parse(record: ClaudeRecord, cursor: Cursor, path: str) -> Iterable[Item]:
    cursor.folder = cursor.folder or label(record.cwd)
    kind, message = record.type, record.message
    if kind == "assistant" and message:
        return _answer(record, message, cursor, path)
    if kind == "user" and message:
        return _results(message, cursor) if cursor.memory.get("waiting") else ()
    if kind == "cost-state":
        return _bills(record)
    if kind not in _OTHER_KINDS:
        raise LookupError(kind)
    return ()


FORMAT = lines.RecordFormat(decode, parse, ClaudeCodeCalls)


def _results(message: RecordedMessage, cursor: Cursor) -> Iterator[Action]:
    for block in message.blocks("tool_result"):
        if block.tool_use_id:
            yield from tools.finish(cursor, block.tool_use_id, block.content, succeeded=not block.is_error)


def _bills(record: ClaudeRecord) -> Iterator[Bill]:
    """Running totals for each model. For a model that it does not know, Claude Code guesses, and says so."""
    if record.has_unknown_model_cost is False:
        for name, used in (optional_part(record.model_usage, dict[str, BilledModel]) or {}).items():
            cached = used.cache_read_input_tokens, used.cache_creation_input_tokens
            tokens, model = counts(used.input_tokens, used.output_tokens, *cached), label(name).partition("[")[0]
            yield Bill(label(name), label(record.session_id), model, dollars(used.cost), tokens)


def _response(key: str, session: str, time: float, model: str, usage: TokenUsage) -> Response:
    written, hour = usage.cache_creation_input_tokens or 0, 0.0
    if kept := usage.cache_creation:
        hour = kept.ephemeral_1h_input_tokens or 0
        written = max(written, hour + (kept.ephemeral_5m_input_tokens or 0))
    given, output, read = usage.input_tokens or 0, usage.output_tokens or 0, usage.cache_read_input_tokens or 0
    tokens = int(given), int(output), int(read), int(written), int(hour)
    return Response(key, session, time, model, *tokens, fast=usage.speed == "fast")


def _advice(answer: Response, iterations: list[TokenUsage]) -> Iterator[Response]:
    """An advisor's tokens are not in the response's own, and are another model's."""
    for number, usage in enumerate(part for part in iterations if part.type == "advisor_message"):
        ending = f" advisor {number}"
        model = label(usage.model) or UNKNOWN_MODEL
        response = _response(answer.key + ending, answer.session, answer.time, model, usage)
        response.subagent = response.may_be_a_replay = answer.subagent
        response.alias = answer.alias + ending
        yield response


def _answer(record: ClaudeRecord, message: RecordedMessage, cursor: Cursor, path: str) -> Iterator[Item]:
    model = label(message.model) or UNKNOWN_MODEL
    if model == "<synthetic>":
        return
    session = own = label(record.session_id) or label(os.path.basename(path).removesuffix(".jsonl"))
    if origin := record.request_session_id or (record.forked_from and record.forked_from.session_id):
        session = label(origin) or own
    time, name = seconds(record.timestamp), message.id or record.uuid
    if name is None:
        raise LookupError("uuid")
    if usage := optional_part(message.usage, TokenUsage):
        key = f"{name} {record.request_id or record.request_ref or ''}"
        response = _response(key, session, time, model, usage)
        response.subagent = response.may_be_a_replay = bool(record.is_sidechain)
        response.opening = not response.subagent and session == own and tools.is_first(cursor, key)
        response.alias = f"{session} {name}"
        yield response
        if usage.iterations:
            yield from _advice(response, usage.iterations)
    for block in message.blocks("tool_use"):
        if block.id is None or block.name is None:
            raise LookupError("tool_use")
        call = Action(f"{name} call {block.id}", session, time, model, tool_calls=1)
        if tools.may_achieve(block.name):
            folder = label(record.cwd) or cursor.folder
            tools.wait_for(cursor, block.id, call, tools.intent(block.name, block.input, folder))
        yield call
