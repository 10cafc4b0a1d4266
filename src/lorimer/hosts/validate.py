"""Faults for which a host drops a whole settings file, without a word."""

import json
from collections.abc import Iterator

from lorimer.core import jsonc

_TITLES = {"claude-code": "Claude Code and Copilot ignore", "codex": "Codex ignores", "copilot": "Copilot ignores"}


def settings_faults(host: str, document: jsonc.Document) -> Iterator[tuple[int, str, str]]:
    """The line, the fault and the remedy of each."""
    if host not in _TITLES:
        return
    try:
        json.loads(document.text or "{}")
    except json.JSONDecodeError as error:
        what = "a comment" if document.has_comments else "a trailing comma or a raw line break"
        yield error.lineno, f"has {what}, so {_TITLES[host]} the whole file and no hook in it runs", "Remove it."
    node = document.find(["hooks", "PreToolUse"]) if host == "claude-code" else None
    if node is None:
        return
    for group in node.children if isinstance(node.value, list) else [node]:
        if fault := _group_fault(group.value) if group is not node else "is not a list":
            message = f"a PreToolUse entry {fault}, so Claude Code drops the whole file, with its hooks and deny rules"
            yield document.line(group.start), message, "Correct that entry."


def _group_fault(group: object) -> str:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        return "has no `hooks` list"
    if not isinstance(group.get("matcher", ""), str):
        return "has a `matcher` that is not a string"
    for handler in group["hooks"]:
        if not isinstance(handler, dict) or "type" not in handler:
            return "has a hook without a `type`"
        if handler["type"] == "command" and not isinstance(handler.get("command"), str):
            return "has a hook without a `command`"
        if type(handler.get("timeout", 1)) not in (int, float):
            return "has a `timeout` that is not a number"
    return ""


def copilot_rejects(data: bytes) -> bool:
    """Whether Copilot would drop Claude Code's settings for the team's own comments or model-judged hooks."""
    try:
        hooks = json.loads(data.decode("utf-8-sig", "replace") or "{}").get("hooks", {})
        handlers = [handler for groups in hooks.values() for group in groups for handler in group.get("hooks", [])]
        theirs = [handler for handler in handlers if not str(handler.get("statusMessage")).startswith("Lorimer: ")]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return True
    return any(handler.get("type") in ("prompt", "agent") for handler in theirs)
