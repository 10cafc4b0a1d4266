"""Copilot CLI: one file of events for a session and its subagents. Older versions give tokens only at shutdown."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from lorimer.hosts.copilot.calls import CopilotCalls
from lorimer.hosts.copilot.records import CopilotRecord, CopilotTokens, ModelMetrics, decode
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
from lorimer.hosts.transcripts.records import counts, optional_part, part, required

_FAMILIES = ("abort", "assistant", "hook", "permission", "session", "skill", "subagent", "system", "tool", "user")


def folders(home: str, env: Mapping[str, str]) -> list[str]:
    return [
        os.path.join(os.path.expanduser(env.get("COPILOT_HOME") or os.path.join(home, ".copilot")), "session-state")
    ]


def find(home: str, env: Mapping[str, str], roots: list[str]) -> list[Transcript]:
    [top] = folders(home, env)
    names = os.listdir(top) if os.path.isdir(top) else []
    return lines.transcripts((os.path.join(top, name, "events.jsonl") for name in names), FORMAT)


def parse(record: CopilotRecord, cursor: Cursor, path: str) -> Iterator[Item]:
    kind, data, memory = record.type, required(record.data), cursor.memory
    if kind == "session.start":
        memory.update({"session": label(required(data.session_id)), "model": label(data.selected_model)})
        cursor.folder = cursor.folder or data.folder
    elif kind == "session.usage_record":
        usage, subagent = part(data.usage, CopilotTokens), record.agent_id is not None
        memory.update({"itemised": True, "model": label(usage.model)})
        response = _response(record, memory, memory["model"], usage.figures)
        response.subagent, response.opening = subagent, not subagent and tools.is_first(cursor, response.key)
        yield response
    elif kind == "session.shutdown" and not memory.get("itemised"):
        yield from _from_totals(record, optional_part(data.model_metrics, dict[str, ModelMetrics]) or {}, memory)
    elif kind == "tool.execution_start":
        model = label(data.model) or memory.get("model") or UNKNOWN_MODEL
        call = Action(str(required(record.id)), memory["session"], seconds(record.timestamp), model, tool_calls=1)
        planned = tools.intent(data.tool_name, data.arguments, cursor.folder)
        tools.wait_for(cursor, required(data.tool_call_id), call, planned)
        yield call
    elif kind == "tool.execution_complete" and tools.is_waiting(cursor, required(data.tool_call_id)):
        succeeded = bool(data.success) and not data.has_failed_command
        yield from tools.finish(cursor, data.tool_call_id, data.output, succeeded=succeeded)
    elif kind.partition(".")[0] not in _FAMILIES:
        raise LookupError(kind)


FORMAT = lines.RecordFormat(decode, parse, CopilotCalls)


def _response(record: CopilotRecord, memory: Memory, model: str, figures: list[int]) -> Response:
    prompt, output, read, written = figures
    key, time, fresh = f"{required(record.id)} {model}", seconds(record.timestamp), max(0, prompt - read - written)
    return Response(key, memory["session"], time, model or UNKNOWN_MODEL, fresh, output, read, written)


def _from_totals(record: CopilotRecord, by_model: dict[str, ModelMetrics], memory: Memory) -> Iterator[Response]:
    """The totals run on over a resume, unless they are seen to have started again."""
    for model, metrics in by_model.items():
        total = metrics.usage.figures + counts(metrics.requests.count)
        before = memory.setdefault("totals", {}).get(model, [0] * len(total))
        memory["totals"][model] = total
        grown = [now - then for now, then in zip(total, before, strict=True)]
        *figures, requests = total if min(grown) < 0 else grown
        response = _response(record, memory, label(model), figures)
        response.responses = max(1, requests)
        yield response
