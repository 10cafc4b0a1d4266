"""Gemini CLI's hook dialect."""

from __future__ import annotations

from lorimer.core import event as kind
from lorimer.core.event import Event, Verdict
from lorimer.hosts.dialects import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EVENTS = {
    "SessionStart": kind.SESSION_START,
    "BeforeAgent": kind.PROMPT,
    "BeforeModel": kind.TURN,
    "BeforeTool": kind.BEFORE_TOOL,
    "AfterTool": kind.AFTER_TOOL,
    "Notification": kind.WAITING,
    "PreCompress": kind.OTHER,  # fires before every request, compacting or not
    "AfterAgent": kind.STOP,
    "SessionEnd": kind.SESSION_END,
}
CONTEXT_EVENTS = ("SessionStart", "BeforeAgent", "AfterTool")


def read(name: str, payload: dict[str, Any]) -> Event:
    event = common.read_payload("gemini", EVENTS, name, payload)
    if event.prompt.startswith("<hook_context>"):
        event.prompt = event.prompt.partition("</hook_context>")[2].lstrip()
    if event.kind == kind.STOP:
        payload["last_assistant_message"] = common.text(payload, "prompt_response")
    return event


def answer(event: Event, verdict: Verdict) -> dict[str, Any] | None:
    reply = common.nested_answer(event, verdict, CONTEXT_EVENTS)
    if verdict.denials:
        del reply["hookSpecificOutput"]
        reply |= {"decision": "deny", "reason": verdict.reason}
    return reply or None
