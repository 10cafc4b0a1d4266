"""The hook dialect of Copilot CLI and VS Code, in its PascalCase spelling."""

from __future__ import annotations

from lorimer.core import event as kind
from lorimer.core.event import Event, Verdict
from lorimer.hosts.dialects import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EVENTS = {
    "SessionStart": kind.SESSION_START,
    "UserPromptSubmit": kind.PROMPT,
    "PreToolUse": kind.BEFORE_TOOL,
    "PostToolUse": kind.AFTER_TOOL,
    "PostToolUseFailure": kind.TOOL_FAILED,
    "Notification": kind.WAITING,
    "SubagentStart": kind.SUBAGENT_START,
    "SubagentStop": kind.SUBAGENT_STOP,
    "PreCompact": kind.BEFORE_COMPACT,
    "Stop": kind.STOP,
    "SessionEnd": kind.SESSION_END,
}
CONTEXT_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")


def read(name: str, payload: dict[str, Any]) -> Event:
    return common.read_payload("copilot", EVENTS, name, payload)


def answer(event: Event, verdict: Verdict) -> dict[str, Any] | None:
    reply = common.nested_answer(event, verdict, CONTEXT_EVENTS)
    nested = reply.get("hookSpecificOutput", {})
    if "additionalContext" in nested:  # the CLI reads it at the top level, VS Code inside
        reply["additionalContext"] = nested["additionalContext"]
    if verdict.notices and len(reply) == 1:
        reply |= {"type": "progress", "message": reply["systemMessage"]}
    return reply or None
