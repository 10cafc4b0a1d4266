"""Path rules arrive before the write: the first write to their paths is denied, and the denial carries their text."""

from __future__ import annotations

import time

from lorimer.core.digest import digest
from lorimer.guards.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULE = "rule_delivery"
_SAME_CALL = {"inline": 3, "read": 5}
_ANY_CALL = 30
"""How often a call may be denied for rules that never count as seen, before it is let through."""
_MARGIN_BYTES = 600


def _unseen(call: Call) -> list[dict[str, Any]]:
    rules = {rule["key"]: rule for path in call.project_writes for rule in call.rules.for_path(path) if rule["scoped"]}
    agent_type = str(call.event.payload.get("agent_type") or "")
    rules = {key: rule for key, rule in rules.items() if call.rules.is_for(rule, agent_type)}
    for key in call.context.rows("seen") if rules else ():
        rules.pop(key, None)
    for sent in call.context.rows("sent") if rules else ():
        if sent["key"] in rules and call.host.has_arrived(call.event, sent):
            call.context.add("seen", rules.pop(sent["key"])["key"])
    return list(rules.values())


def _is_trapped(call: Call, rules: list[dict[str, Any]], mode: str) -> bool:
    """A second delivery of one event is no retry. Where the host gives no way to tell, every call counts."""
    event = call.event
    attempt = [rules[0]["key"], digest(str(event.command or event.tool_input)), event.delivery or time.time()]
    earlier = {tuple(row) for row in call.context.rows("tries") if row[0] == attempt[0] and row != attempt}
    call.context.add("tries", attempt)
    return len(earlier) >= _ANY_CALL or sum(row[1] == attempt[1] for row in earlier) >= _SAME_CALL[mode]


def _proof(rule: dict[str, Any]) -> list[str]:
    return [f"[rule {rule['key']}]", f"[end of rule {rule['key']}]"]


def check(call: Call) -> None:
    rules = _unseen(call)
    if not rules:
        return
    event = call.event
    # Codex repeats the command after the reason, within the same limit.
    room = call.host.denial_bytes(event) - _MARGIN_BYTES - sum(len(rule["file"].encode()) + 3 for rule in rules)
    room -= len(str(event.tool_input).encode("utf-8", "replace")) if event.host == "codex" else 0
    blocks, carried, listed = [], [], []
    for rule in rules:
        start, end = _proof(rule)
        block = f"{start} {rule['slug']}\n{call.rules.text(rule)}\n{end}"
        if call.policy["rules.deliver"] == "inline" and len(block.encode()) + 2 <= room:
            room -= len(block.encode()) + 2
            blocks.append(block)
            carried.append(rule)
        else:
            listed.append(rule)
    files = "\n".join(f"- {rule['file']}" for rule in listed or rules)
    if not call.session.can_remember() or _is_trapped(call, rules, "read" if listed else "inline"):
        call.context.add("seen", *(rule["key"] for rule in rules))
        call.advise(
            RULE, f"Lorimer ({RULE}): it cannot tell whether these rules reached you, so the write goes ahead.\n{files}"
        )
        return
    mark = call.host.mark(event)
    call.context.add("sent", *(mark | {"key": rule["key"], "proof": _proof(rule)} for rule in carried))
    call.verdict.details["delivered"] = [rule["slug"] for rule in carried]
    paths = ", ".join(path[-80:] for path in call.project_writes[:2])
    parts = [f"Lorimer ({RULE}): nothing was written, because {paths} has rules that you have not seen yet.", *blocks]
    parts += [f"Read {'each of these files' if len(listed) > 1 else 'this file'}, whole:\n{files}"] if listed else []
    call.verdict.deny(RULE, "\n\n".join([*parts, "Then make the change again, following the rules."]))
