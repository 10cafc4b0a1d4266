"""Before a call: its commands, paths and messages, and what must have followed the session's changes."""

from __future__ import annotations

from lorimer.constraints.acts import Act
from lorimer.constraints.book import Book
from lorimer.constraints.engine import judge
from lorimer.constraints.model import Access, RequireConstraint
from lorimer.guards.call import Call
from lorimer.guards.constraints.in_force import live_book
from lorimer.guards.constraints.live import live_act
from lorimer.guards.constraints.telling import tell


def check(call: Call) -> None:
    book = live_book(call)
    if book:
        _judge(call, book)
    if book.has("require") and not call.event.read_path:
        _note_facts(call, book)


def _note_facts(call: Call, book: Book) -> None:
    from lorimer.constraints.facts import FactKind, Telltale
    from lorimer.constraints.noting import facts_of

    facts = facts_of(live_act(call), book)
    if not call.host.reports_exit_status:
        facts = [fact.replace(telltale=Telltale.OUTPUT) if fact.telltale == Telltale.STATUS else fact for fact in facts]
    call.pending.facts = tuple((fact.kind, fact.subject, fact.telltale) for fact in facts)
    gates = (fact for fact in facts if fact.kind in (FactKind.GATE, FactKind.GATING_RUN))
    if gated := book.cued(RequireConstraint, {f"before {fact.subject}" for fact in gates}):
        from lorimer.guards.constraints.debts import judge_gates

        judge_gates(call, gated, facts)


def _may_search(act: Act) -> bool:
    """A quick test that spares most calls the import."""
    if act.tool:
        return not act.touches
    return any(
        run.program.endswith(("grep", "rg", "ag", "ack", "xargs", "find")) or "grep" in run.args for run in act.runs
    )


def _judge(call: Call, book: Book) -> None:
    act = live_act(call)
    try:
        if book.has(Access.READ) and _may_search(act):
            from lorimer.guards.constraints.searches import add_unnamed_reads

            add_unnamed_reads(call, book, act)
    finally:  # a search that git cannot follow excuses nothing else
        slow: set[str] = set()
        tell(call, judge(book, act, slow))
        for name in sorted(slow):
            call.notify(f"the pattern of `{name}` is too slow, so this call was not checked against it.")
