"""Judges an agent session's facts at a commit, a push or the end."""

from __future__ import annotations

from lorimer.constraints.facts import Fact, FactKind
from lorimer.constraints.model import Judgement, RequireConstraint
from lorimer.constraints.requirements import END, Debt
from lorimer.guards.call import Call
from lorimer.guards.constraints.after import earlier_facts
from lorimer.guards.constraints.in_force import live_book
from lorimer.guards.constraints.live import LiveGround
from lorimer.guards.constraints.telling import tell


def judge_gates(call: Call, constraints: list[RequireConstraint], facts: list[Fact]) -> None:
    ground, earlier = LiveGround(call), earlier_facts(call)
    judgements: list[Judgement] = []
    for constraint in constraints:
        debt = Debt(constraint, ground)
        debt.recall(earlier)
        judgements += filter(None, map(debt.take, facts))
    tell(call, judgements)


def check(call: Call) -> None:
    """At a stop. An agent stops after each answer, so it is told once for each state of its work."""
    if call.event.is_repeated_stop or call.event.agent:
        return
    if constraints := live_book(call).cued(RequireConstraint, [f"before {END.subject}"]):
        changes = sum(fact.kind in (FactKind.CHANGED, FactKind.CREATED) for fact in earlier_facts(call))
        if call.session.once(f"debts {changes}"):
            judge_gates(call, constraints, [END])
