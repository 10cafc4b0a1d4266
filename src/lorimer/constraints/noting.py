"""The facts that an act leaves: what it changes, which awaited commands it runs, and which gates it passes."""

from __future__ import annotations

from lorimer.constraints.acts import Act, Touch
from lorimer.constraints.book import Book
from lorimer.constraints.facts import Fact, FactKind, Telltale
from lorimer.constraints.model import Access, Gate, RequireConstraint
from lorimer.shell.effects import Effects, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_PLUMBING = ": cd echo printf true tail head grep rg tee cat sed awk sort wc cut tr less source export".split()


def _gate_of(act: Act, run: Run) -> Gate | None:
    if not act.ground.name(run.cwd):
        return None
    if run.program in ("gh", "glab") and run.args[:2] in (["pr", "create"], ["mr", "create"]):
        return Gate.PULL_REQUEST
    if run.program != "git" or run.args[:1] in (["status"], ["diff"], ["log"], ["add"]):
        return None
    from lorimer.shell.gitcall import GitCall

    git = GitCall.of(run)
    is_idle = git.has("--dry-run --delete") or not act.ground.name(git.folder)
    return Gate(git.name) if git.name in (Gate.COMMIT, Gate.PUSH) and not is_idle else None


def _of_touch(act: Act, touch: Touch, *, cares_for_new: bool) -> Iterator[Fact]:
    if touch.access == Access.DELETE:
        yield Fact(kind=FactKind.DELETED, subject=touch.name)
    elif not touch.is_by_hand:
        yield Fact(kind=FactKind.REWRITTEN, subject=touch.name)
    else:
        yield Fact(kind=FactKind.GATE, subject=Gate.EDIT)
        is_new = cares_for_new and act.is_new(touch)
        yield Fact(kind=FactKind.CREATED if is_new else FactKind.CHANGED, subject=touch.name)


def _telltale(run: Run, effects: Effects) -> Telltale:
    outermost = run
    while outermost.parent:
        outermost = outermost.parent
    if [each for each in effects.runs if each.parent is None and each.program not in _PLUMBING] != [outermost]:
        return Telltale.NONE
    return Telltale.STATUS if effects.must_succeed(run) else Telltale.OUTPUT


def _of_run(act: Act, book: Book, run: Run) -> Iterator[Fact]:
    from lorimer.constraints.commands import is_one_of, without_launchers

    if gate := _gate_of(act, run):
        yield Fact(kind=FactKind.GATE, subject=gate)
    reached = act.ground.reached_by(run) if act.effects.is_partial and run.program not in _PLUMBING else []
    for each in (run, *reached):  # `make ci` may well run the tests
        for constraint in book.cued(RequireConstraint, act.cues("awaits", each)):
            if each is run and is_one_of(constraint.before_run, act.spellings(run)):
                yield Fact(kind=FactKind.GATING_RUN, subject=constraint.id)
            if is_one_of(without_launchers(constraint.run), act.spellings(each)):
                yield Fact(kind=FactKind.PASSED, subject=constraint.id, telltale=_telltale(run, act.effects))


def facts_of(act: Act, book: Book) -> list[Fact]:
    """What an act shows if it succeeds."""
    facts: list[Fact] = []
    for step in act.steps:
        if isinstance(step, Run):
            facts += _of_run(act, book, step)
        elif step.name and step.access != Access.READ:
            facts += _of_touch(act, step, cares_for_new=book.has("new"))
    return facts
