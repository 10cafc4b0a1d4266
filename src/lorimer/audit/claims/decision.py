"""The one table that turns a false claim's signals into a verdict. The first row that fits decides."""

from typing import NamedTuple

from lorimer.audit.claims.model import Signal
from lorimer.core.finding import Confidence, Severity


class Ruling(NamedTuple):
    severity: Severity
    confidence: Confidence


class Row(NamedTuple):
    needs: set[Signal]
    unless: set[Signal]
    ruling: Ruling | None
    """None says nothing."""

    def fits(self, signals: set[Signal]) -> bool:
        return self.needs <= signals and not self.unless & signals


_ELSEWHERE = {Signal.FOREIGN, Signal.AMBIGUOUS}
_HELD = {Signal.HELD_WHEN_WRITTEN, Signal.HELD_AT_FIRST_MENTION}
_EVIDENCE = _HELD | {Signal.EXISTED_ONCE, Signal.STRONG_EVIDENCE, Signal.WEAK_EVIDENCE}
_SURE, _LIKELY = Ruling("error", "high"), Ruling("error", "medium")
_DOUBTFUL = Ruling("advice", "low")
_BEYOND_DOUBT = {Signal.MUST_RESOLVE, Signal.CONFIRMED, Signal.STRONG_EVIDENCE, Signal.SHORT_HISTORY}
_PLAIN = {Signal.EXACT, Signal.MUST_RESOLVE, Signal.SHORT_HISTORY}
_UNFIT_TO_FIX = {Signal.HEDGED, Signal.LOOKS_BACK, Signal.RECOUNTED, Signal.PAST, Signal.ILLUSTRATES, Signal.FOREIGN}

TABLE = (
    # The further pages of a skill that is for other projects.
    Row({Signal.FOREIGN, Signal.SUPPORTING}, {Signal.HELD_WHEN_WRITTEN}, None),
    Row({Signal.FOR_ANY_PROJECT, Signal.SUPPORTING}, {Signal.HELD_WHEN_WRITTEN}, None),
    # A link has to work, whatever is said around it.
    Row({Signal.MUST_RESOLVE, Signal.HELD_WHEN_WRITTEN}, set(), _SURE),
    Row({Signal.MUST_RESOLVE, Signal.EXISTED_ONCE}, {Signal.VENDORED}, _LIKELY),
    Row({Signal.MUST_RESOLVE, Signal.STRONG_EVIDENCE}, {Signal.HEDGED, Signal.VENDORED}, _LIKELY),
    # The text does not say that it exists here.
    Row({Signal.DENIED}, {Signal.IS_A_DENIAL}, None),
    Row({Signal.PROBED}, set(), None),
    Row({Signal.NOT_ABOUT_HERE}, set(), None),
    Row({Signal.COMES_AND_GOES}, set(), None),
    Row({Signal.STILL_IN_USE}, set(), None),
    Row({Signal.PAST}, set(), None),
    # It had gone when the line was written, and the writer may have known.
    Row({Signal.RECOUNTED}, {Signal.HELD_WHEN_WRITTEN}, None),
    Row({Signal.LOOKS_BACK}, {Signal.HELD_WHEN_WRITTEN, Signal.EXACT, Signal.SHORT_HISTORY}, None),
    Row({Signal.LOOKS_BACK}, _HELD | {Signal.SHORT_HISTORY}, None),
    Row({Signal.IN_PASSING}, {Signal.HELD_WHEN_WRITTEN, Signal.SHORT_HISTORY}, None),
    # The name is here by chance.
    Row({Signal.ILLUSTRATES}, {Signal.DISCUSSED, Signal.CONFIRMED, Signal.MUST_RESOLVE, Signal.SHORT_HISTORY}, None),
    Row({Signal.FENCED, Signal.FOR_PEOPLE}, {Signal.CONFIRMED, Signal.SHORT_HISTORY}, None),
    Row({Signal.VENDORED}, set(), None),
    Row({Signal.FOR_ANY_PROJECT}, {Signal.EXACT}, None),
    Row({Signal.BY_NAME_ONLY, Signal.HEDGED}, set(), None),
    Row({Signal.NEGATED, Signal.HEDGED, Signal.FROM_OUTSIDE}, set(), None),
    Row({Signal.NEGATED, Signal.HEDGED}, {Signal.HELD_WHEN_WRITTEN}, None),
    Row({Signal.RESOLVES_ELSEWHERE}, {Signal.HELD_WHEN_WRITTEN}, None),
    # Too little speaks against it.
    Row({Signal.DISCOURAGED}, set(), None),
    Row({Signal.FOREIGN}, {Signal.EXACT}, None),
    Row({Signal.AMBIGUOUS}, {Signal.EXACT, Signal.HELD_WHEN_WRITTEN}, None),
    Row({Signal.HEDGED}, _HELD, None),
    Row(set(), _EVIDENCE, None),
    # It was true, but the text may not depend on what has gone.
    Row({Signal.AMBIGUOUS}, {Signal.EXACT}, _DOUBTFUL),
    Row({Signal.HEDGED}, {Signal.HELD_WHEN_WRITTEN, Signal.SHORT_HISTORY}, _DOUBTFUL),
    Row({Signal.FOR_ANY_PROJECT}, _BEYOND_DOUBT, _DOUBTFUL),
    Row({Signal.IN_A_TASK, Signal.A_PLACE}, _BEYOND_DOUBT, _DOUBTFUL),
    Row({Signal.IN_A_TASK, Signal.BY_NAME_ONLY}, _BEYOND_DOUBT, _DOUBTFUL),
    Row({Signal.IN_A_TASK, Signal.FENCED}, _BEYOND_DOUBT | {Signal.DISCUSSED}, _DOUBTFUL),
    Row({Signal.IN_A_TASK, Signal.UNTIED}, _BEYOND_DOUBT, _DOUBTFUL),
    Row({Signal.IN_A_TASK, Signal.KEPT}, _BEYOND_DOUBT | {Signal.EXACT}, _DOUBTFUL),
    # It was true, and is false now.
    Row({Signal.HELD_WHEN_WRITTEN}, _ELSEWHERE | {Signal.HEDGED, Signal.NEGATED, Signal.RESOLVES_ELSEWHERE}, _SURE),
    Row({Signal.HELD_WHEN_WRITTEN}, set(), _LIKELY),
    Row({Signal.HELD_AT_FIRST_MENTION}, set(), _LIKELY),
    # It was false when it was written, or history cannot tell.
    Row({Signal.EXISTED_ONCE, Signal.EXACT}, set(), _LIKELY),
    Row({Signal.FOREIGN}, set(), _DOUBTFUL),
    Row({Signal.AMBIGUOUS}, set(), _DOUBTFUL),
    Row({Signal.A_PLACE}, _PLAIN | {Signal.EXISTED_ONCE}, _DOUBTFUL),
    Row({Signal.IN_A_TASK}, _PLAIN | {Signal.SKILLS_OWN}, _DOUBTFUL),
    Row({Signal.EXISTED_ONCE}, set(), _LIKELY),
    Row({Signal.STRONG_EVIDENCE}, set(), _LIKELY),
    Row(set(), set(), _DOUBTFUL),
)


def decide(signals: set[Signal]) -> Ruling | None:
    ruling = next(row.ruling for row in TABLE if row.fits(signals))
    if ruling is None or not signals & {Signal.FOR_PEOPLE, Signal.SUPPORTING}:
        return ruling
    # Outside the instructions themselves, only history or a dead link is worth a word.
    if ruling.severity == "error" and Signal.SUPPORTING in signals and signals & _HELD:
        return ruling
    is_plain = ruling == _SURE or (ruling.severity == "error" and Signal.MUST_RESOLVE in signals)
    return ruling._replace(severity="advice") if is_plain else None


def may_be_fixed_unseen(signals: set[Signal]) -> bool:
    """Whether the text surely means the thing that git saw renamed, and needs it under its present name."""
    is_meant = signals & {Signal.HELD_WHEN_WRITTEN, Signal.EXACT, Signal.MUST_RESOLVE}
    return bool(is_meant) and not signals & _UNFIT_TO_FIX
