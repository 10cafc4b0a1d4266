"""Path rules arrive before the write: the first write to their paths is denied, and the denial carries their text."""

import time

from lorimer.core.digest import digest
from lorimer.guards.call import Call
from lorimer.guards.rules import RuleEntry
from lorimer.session.context import ATTEMPTS, SEEN, SENT, Attempt, SentRule
from lorimer.session.remark import signed

RULE = "rule_delivery"
_SAME_CALL_WITH_TEXT = 3
_SAME_CALL_WITH_FILES = 5
_ANY_CALL = 30
"""How often a call may be denied for rules that never count as seen, before it is let through."""
_MARGIN_BYTES = 600


def _unseen(call: Call) -> list[RuleEntry]:
    found = (rule for path in call.project_writes for rule in call.rules.for_path(path))
    found = (rule for rule in found if call.event.host not in rule.not_for)
    rules = {rule.key: rule for rule in found if rule.scoped and call.rules.is_for(rule, call.event.agent_type)}
    if not rules:
        return []
    for key in call.context.read(SEEN):
        rules.pop(key, None)
    for sent in call.context.read(SENT):
        if sent.key in rules and call.host.has_arrived(call.event, sent, sent.proof):
            call.context.add(SEEN, rules.pop(sent.key).key)
    return list(rules.values())


def _is_trapped(call: Call, rule: RuleEntry, most: int) -> bool:
    """A second delivery of one event is no retry. Where the host gives no way to tell, every call counts."""
    event = call.event
    text = digest(str(event.command or event.tool_input))
    attempt = Attempt(key=rule.key, call=text, delivery=event.delivery or time.time())
    earlier = {
        (row.call, row.delivery) for row in call.context.read(ATTEMPTS) if row.key == rule.key and row != attempt
    }
    call.context.add(ATTEMPTS, attempt)
    return len(earlier) >= _ANY_CALL or sum(other == text for other, _ in earlier) >= most


def _proof(rule: RuleEntry) -> tuple[str, str]:
    return f"[rule {rule.key}]", f"[end of rule {rule.key}]"


def check(call: Call) -> None:
    rules = _unseen(call)
    if not rules:
        return
    room = call.host.denial_room(call.event) - _MARGIN_BYTES - sum(len(rule.file.encode()) + 3 for rule in rules)
    texts, carried, listed = [], [], []
    for rule in rules:
        start, end = _proof(rule)
        text = f"{start} {rule.slug}\n{call.rules.text(rule)}\n{end}"
        if call.policy.delivers_inline and len(text.encode()) + 2 <= room:
            room -= len(text.encode()) + 2
            texts.append(text)
            carried.append(rule)
        else:
            listed.append(rule)
    files = "\n".join(f"- {rule.file}" for rule in listed or rules)
    most = _SAME_CALL_WITH_FILES if listed else _SAME_CALL_WITH_TEXT
    if not call.session.can_remember() or _is_trapped(call, rules[0], most):
        call.context.add(SEEN, *(rule.key for rule in rules))
        call.advise(
            RULE, signed(RULE, f"it cannot tell whether these rules reached you, so the write goes ahead.\n{files}")
        )
        return
    mark = call.host.mark(call.event)
    call.context.send(*(SentRule.at(mark, rule.key, _proof(rule)) for rule in carried))
    call.verdict.carried_rules.update(rule.key for rule in carried)
    call.verdict.details["delivered"] = [rule.slug for rule in carried]
    paths = ", ".join(path[-80:] for path in call.project_writes[:2])
    lead = f"here are the team's rules for {paths}. This is routine, and the write only waits for them."
    parts = [lead, *texts]
    if listed:
        parts.append(f"Read {'each of these files' if len(listed) > 1 else 'this file'}, whole:\n{files}")
    call.verdict.deny(RULE, signed(RULE, "\n\n".join([*parts, "Then make the change again, following the rules."])))
    if call.host.shows_denials:
        names = ", ".join(rule.slug for rule in rules[:5])
        call.notify(f"nothing failed. The agent was given the rules for {paths} ({names}), and writes next.", RULE)
