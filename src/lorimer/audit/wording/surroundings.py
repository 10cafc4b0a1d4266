"""The clause, the sentence and the introduction that a claim stands in."""

import re

from lorimer.audit.outline import Line
from lorimer.prose.polarity import Clause, clause_at, introducing_clause, words_only

_WRAPS = 4
_SENTENCE_END = re.compile(r"[.!?][*)]*\s+(?![a-z])|。")


def _sentence(line: Line, start: int) -> str:
    """Across its line ends, and without its code."""
    above, below = line.passage[: line.index][-_WRAPS:], line.passage[line.index + 1 :][:_WRAPS]
    words = words_only(line.text)
    before = _SENTENCE_END.split(" ".join([*map(words_only, above), words[:start]]))[-1]
    return before + _SENTENCE_END.split(" ".join([words[start:], *map(words_only, below)]))[0]


class Surroundings:
    def __init__(self, line: Line, start: int, end: int) -> None:
        self.line, self.start, self.end = line, start, end
        self.name = line.text[start:end]
        self.introduction = introducing_clause(line.parent or line.lead) if line.item >= 0 else ""
        """Of its list."""
        if line.fence is None:
            self.clause = clause_at(line.text, start, end, line.lead if line.wraps else "")
            self.sentence = _sentence(line, start)
        else:
            self.clause = Clause("", line.text[end:].partition("#")[2])
            self.sentence = ""

    @property
    def comment(self) -> str:
        """At the end of a line of code."""
        return "".join(re.findall(r"(?:^|\s)(?:#|//)(.*)", self.line.text))
