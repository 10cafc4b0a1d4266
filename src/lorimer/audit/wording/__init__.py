"""What the words around a claim say about it, as signals. None of them decides anything here."""

from lorimer.audit.claims.model import Signal
from lorimer.audit.outline import Line
from lorimer.audit.wording import elsewhere, hedges, negation, past, samples
from lorimer.audit.wording.surroundings import Surroundings

_READERS = (negation.signals, hedges.signals, past.signals, samples.signals, elsewhere.signals)


def wording(line: Line, start: int, end: int) -> set[Signal]:
    """Of the text at these columns."""
    around = Surroundings(line, start, end)
    return {signal for read in _READERS for signal in read(around)}
