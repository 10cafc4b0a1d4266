"""Takes one kind of claim through the rule: is it false now, did it hold when written, and what ended it?"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Generic

from lorimer.audit.base import Base
from lorimer.audit.claims.decision import decide, may_be_fixed_unseen
from lorimer.audit.claims.illustrations import illustration
from lorimer.audit.claims.model import C, ClaimKind, Signal, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import TASKS, AuditedDocument
from lorimer.audit.history import Revision
from lorimer.audit.wording import wording

_MAX_MOVES = 4
"""How often a declaration is followed from one file to another."""


@dataclass
class _Suspect(Generic[C]):
    claim: C
    signals: set[Signal] = field(default_factory=set)
    witness: Witness | None = None
    held_at: Revision | None = None


def examine(context: AuditContext, kind: ClaimKind[C]) -> None:
    claims = [claim for document in context.documents for claim in kind.claims(document)]
    answers = kind.test(claims, context.now) if claims else []
    suspects = [_Suspect(claim) for claim, answer in zip(claims, answers, strict=True) if answer is Truth.FALSE]
    if context.base:
        suspects = _since(context.base, kind, suspects)
    _ask_history(context, kind, suspects)
    for suspect in suspects:
        _report(context, kind, suspect)


def _since(base: Base, kind: ClaimKind[C], suspects: list[_Suspect[C]]) -> list[_Suspect[C]]:
    """Those that the change made false, or wrote."""
    kept = []
    answers = kind.test([suspect.claim for suspect in suspects], base) if suspects else []
    for suspect, answer in zip(suspects, answers, strict=True):
        was_said = suspect.claim.name in base.text_of(suspect.claim.document.path)
        if was_said and isinstance(answer, Witness):
            suspect.witness, suspect.held_at = answer, base.commit
            suspect.signals.add(Signal.HELD_WHEN_WRITTEN)
        if not was_said or answer is not Truth.FALSE:
            kept.append(suspect)
    return kept


def _ask_history(context: AuditContext, kind: ClaimKind[C], suspects: list[_Suspect[C]]) -> None:
    """Newest commits first, so that a claim is not asked about again once it is known to have held."""
    asked: dict[Revision, dict[int, Signal]] = {}
    for index, suspect in enumerate(suspects):
        path, text = suspect.claim.document.path, suspect.claim.line.text
        for commit in context.writing.first_mentions(path, text, suspect.claim.name):
            asked.setdefault(commit, {})[index] = Signal.HELD_AT_FIRST_MENTION
        if written := context.writing.last_changed(path, text):
            asked.setdefault(written, {})[index] = Signal.HELD_WHEN_WRITTEN
    for commit in sorted(asked, key=lambda commit: commit.age):
        waiting = [(suspects[i], signal) for i, signal in asked[commit].items() if suspects[i].witness is None]
        answers = kind.test([suspect.claim for suspect, _ in waiting], context.at(commit)) if waiting else []
        for (suspect, signal), answer in zip(waiting, answers, strict=True):
            if isinstance(answer, Witness):
                suspect.witness, suspect.held_at = answer, commit
                suspect.signals.add(signal)


def _ended_in(context: AuditContext, kind: ClaimKind[C], claim: C, witness: Witness, held: Revision) -> Revision | None:
    """The commit that made a claim false. None when the change is not committed, or cannot be told."""

    def is_false(commit: Revision) -> bool:
        return kind.test([claim], context.at(commit))[0] is Truth.FALSE

    for _ in range(_MAX_MOVES):
        if not witness.text and witness.path not in context.tree:
            return context.history.deleted_in(witness.path)
        commits = [commit for commit in reversed(context.history.changing(witness.path)) if commit.age < held.age]
        if witness.text and len(commits) > 1:
            commits = [commit for commit, _ in context.history.log(commits, [witness.path], "-s", f"-S{witness.text}")]
        if not commits:
            return None
        index = bisect_left(commits, True, key=is_false)
        if index < len(commits):
            return commits[index]
        held = commits[-1]
        answer = kind.test([claim], context.at(held))[0]
        if not isinstance(answer, Witness) or answer == witness:
            return held if answer is Truth.UNCLEAR else None
        witness = answer
    return None


def _of_document(context: AuditContext, document: AuditedDocument) -> Iterator[Signal]:
    if not context.history.is_long:
        yield Signal.SHORT_HISTORY
    if document.is_shared:
        yield Signal.FOREIGN
    if context.is_vendored(document):
        yield Signal.VENDORED
    if context.fits_any_project(document):
        yield Signal.FOR_ANY_PROJECT
    if document.kind in TASKS:
        yield Signal.IN_A_TASK
    elif document.kind == "prose" and context.is_read_by_its_skill(document):
        yield from (Signal.IN_A_TASK, Signal.SUPPORTING)
    elif document.kind == "prose":
        yield Signal.FOR_PEOPLE


def _report(context: AuditContext, kind: ClaimKind[C], suspect: _Suspect[C]) -> None:
    claim = suspect.claim
    account = kind.explain(claim, suspect.witness)
    if account is None or not (suspect.signals or account.signals):
        return
    signals = suspect.signals | account.signals | wording(claim.line, claim.start, claim.end)
    signals.update(_of_document(context, claim.document))
    signals |= illustration(claim, context.outlines[claim.document.path], signals)
    ended = None
    if suspect.witness and suspect.held_at and decide(signals):  # it takes several questions to git
        ended = _ended_in(context, kind, claim, suspect.witness, suspect.held_at)
    if ended and not context.base and ended in context.history.changing(claim.document.path):
        signals.add(Signal.KEPT)
    if (decision := decide(signals)) is None:
        return
    place = claim.document.path, claim.line.number, claim.name
    if decision.severity == "error" and context.wrong_names.setdefault(place, kind) is not kind:
        return
    fix = account.fix if decision.severity == "error" else None
    if fix and not may_be_fixed_unseen(signals):
        fix = replace(fix, safe=False)
    context.report(
        kind.check,
        decision.severity,
        claim.document.path,
        claim.line.number,
        account.message,
        context.tree.row,
        context.history.row if suspect.witness else 0,
        *account.rows,
        remedy=account.remedy,
        cause=account.cause,
        fix=fix,
        confidence=decision.confidence,
        commit=ended,
    )
