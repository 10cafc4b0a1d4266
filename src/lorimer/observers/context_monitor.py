"""Suggests a handoff as the context fills."""

from __future__ import annotations

from lorimer.guards.call import Call
from lorimer.session.context import CALLS, COMPACTIONS
from lorimer.session.remark import signed

RULE = "context_monitor"
_ADVICE = (
    "It may be a good moment to write down what is done and what is next, as a handoff for a fresh session "
    "(`lorimer handoff write`)."
)


def check(call: Call) -> None:
    context, policy = call.context, call.policy
    context.tick(CALLS)
    reached = []
    if context.count(COMPACTIONS):
        reached.append("the conversation has been compacted, and details may be lost")
    if (used := call.host.context_used(call.event)) is None:
        reached += [f"{n} tool calls have been made" for n in policy.handoff_calls if context.count(CALLS) >= n]
    else:
        reached += [f"over {n}% of the context is in use" for n in policy.handoff_percents if used * 100 >= n]
    fresh = [text for text in reached if call.session.once(f"context {context.suffix} {text}")]
    if fresh and call.session.can_remember():  # or it would be said after every call
        call.verdict.advise(RULE, signed(RULE, f"{fresh[-1]}. {_ADVICE}"))
