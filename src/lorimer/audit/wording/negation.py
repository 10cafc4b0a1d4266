"""Whether the text denies a thing, forbids it, or puts it in the past, by its own clause or by what introduces it."""

import re
from collections.abc import Iterator

from lorimer.audit.claims.model import Signal
from lorimer.audit.outline import Line
from lorimer.audit.wording.samples import is_the_example
from lorimer.audit.wording.surroundings import Surroundings
from lorimer.prose.polarity import Polarity, polarity_of, words_only

_POLARITIES = {
    Polarity.NEGATIVE: Signal.NEGATED,
    Polarity.UNWANTED: Signal.DISCOURAGED,
    Polarity.ABSENT: Signal.DENIED,
    Polarity.PAST: Signal.PAST,
}
_TAKEN_FOR_GRANTED = re.compile(
    r"\b(?:edit|modif|chang|touch|delet|remov|renam|skip|bypass|forget|without (?:first )?\w+ing)"
    r"\w*\W+(?:\w+\W+){0,3}$",
    re.IGNORECASE,
)
"""What one is told not to edit or skip has to be there."""
_ONLY_IN_SOME_WAY = re.compile(r"\W*(?:directly|outside|without|unless|except|before|twice|by hand|manually|still)\b")
"""What may be used in other ways, or is "still" at work, has to be there."""
_BECAME = re.compile(
    r"`?\**\s*(?:→|->)\s*\**`[^`]*`.*\b(?:renamed|moved|now)\b|`?\s(?:is now|became) `"
    r"|(?i:(?:[^|]*\||[`*\s]*[:–—-])[*\s]*"
    r"(?:(?:moved to|renamed to|merged into|replaced by) `|removed\s*(?:$|[|.–—])))"
)
"""Also where the next cell, or the item's description, opens with what became of it."""
_LOG = re.compile(r"change ?log|release notes", re.IGNORECASE)
_LOG_ENTRY = re.compile(r"^\W*\w+ed\b|\b20\d\d\b|\bv?\d+\.\d+")


def _headings(line: Line) -> list[str]:
    """Nearest first. Under "Changelog" stand rules for keeping one as often as its entries."""
    is_entry = _LOG_ENTRY.search(" ".join([line.text[max(line.item, 0) :], *line.sections[-1:], line.parent]))
    return [words_only(title) for title in reversed(line.sections) if is_entry or not _LOG.search(title)]


def signals(around: Surroundings) -> Iterator[Signal]:
    line, clause = around.line, around.clause
    polarity = polarity_of(clause, [line.header_at(around.start), around.introduction, *_headings(line)])
    is_granted = bool(_ONLY_IN_SOME_WAY.match(clause.after) or re.search(r"\bwithout (?:first )?\w+ing", clause.before))
    if polarity is Polarity.UNWANTED and is_granted:
        polarity = Polarity.NEGATIVE
    if _BECAME.match(line.text, around.end):
        polarity = Polarity.PAST
    if polarity in _POLARITIES:
        yield _POLARITIES[polarity]
    is_granted |= bool(_TAKEN_FOR_GRANTED.search(f"{around.introduction} {clause.before} "))
    if polarity is Polarity.NEGATIVE and not is_granted:
        yield Signal.HEDGED
        if is_the_example(around):  # of what not to do
            yield Signal.DISCOURAGED
