"""Codex's hook dialect."""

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
    "PermissionRequest": kind.WAITING,
    "SubagentStart": kind.SUBAGENT_START,
    "SubagentStop": kind.SUBAGENT_STOP,
    "PreCompact": kind.BEFORE_COMPACT,
    "PostCompact": kind.COMPACTED,
    "Stop": kind.STOP,
    "SessionEnd": kind.SESSION_END,
}
CONTEXT_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")


def read(name: str, payload: dict[str, Any]) -> Event:
    return common.read_payload("codex", EVENTS, name, payload)


def answer(event: Event, verdict: Verdict) -> dict[str, Any] | None:
    return common.nested_answer(event, verdict, CONTEXT_EVENTS) or None
