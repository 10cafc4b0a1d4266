"""Turns judgements into a denial, a question or advice, each of which quotes the team's sentence."""

from __future__ import annotations

from lorimer.constraints.model import CommandConstraint, Constraint, Judgement, Mode, quoted
from lorimer.core.redact import redact
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Consent, Risk
from lorimer.session.event import EventKind
from lorimer.session.remark import signed

RULE = "constraint"


def count(call: Call, judgements: list[Judgement]) -> list[Judgement]:
    """Notes for the log what held and what was broken. Returns the first breach of each constraint."""
    details = call.verdict.details
    breaches = {each.constraint.id: each for each in reversed(judgements) if each.is_broken}
    broken = list(dict.fromkeys([*details.get("broken", ()), *reversed(breaches)]))
    applied = dict.fromkeys([*details.get("held", ()), *(each.constraint.id for each in judgements)])
    if applied:
        details["broken"], details["held"] = broken, [name for name in applied if name not in broken]
    return list(reversed(breaches.values()))


def tell(call: Call, judgements: list[Judgement]) -> None:
    """Only a call that has yet to run can be denied."""
    told = [each for each in count(call, judgements) if each.constraint.mode != Mode.WATCH]
    if call.event.kind == EventKind.BEFORE_TOOL:  # a denial carries no advice, which the next try will get
        told = [each for each in told if each.constraint.mode == Mode.DENY] or told
    for judgement in told:
        constraint = judgement.constraint
        call.verdict.details.setdefault("told", []).append(constraint.id)
        place = f" at {judgement.path}:{judgement.line}" if judgement.line else ""
        what = redact(f"This {judgement.what}{place}. {quoted(constraint)}")
        if constraint.mode == Mode.ADVISE or call.event.kind != EventKind.BEFORE_TOOL:
            call.advise(RULE, signed(constraint.id, what))
        elif judgement.needs_a_person:
            from lorimer.guards.constraints.native import is_asked_by_the_agent

            if not is_asked_by_the_agent(call, constraint):
                call.risks.append(Risk(R2, RULE, what, consent=Consent.YES))
        else:
            call.verdict.deny(RULE, signed(constraint.id, f"{what}{_instead(constraint)}"))


def _instead(constraint: Constraint) -> str:
    ways = constraint.instead if isinstance(constraint, CommandConstraint) else ()
    return f" Use `{ways[0]}`." if ways and ways[0] not in constraint.sentence else ""
