"""Words that tell of a change. The more plainly they do, the more history it takes to overrule them."""

import re
from collections.abc import Iterator

from lorimer.audit.claims.model import Signal
from lorimer.audit.wording.surroundings import Surroundings

_CHANGE = "(?:remov|delet|renam|replac|retir|supersed|dropp)"
EARLIER = rf"\b(?:formerly|previously|was|were|{_CHANGE}(?:ed|ing|es))\b"
"""Before a name, it hedges it. Anywhere in its sentence, it looks back."""
_LOOKS_BACK = re.compile(
    rf"{EARLIER}|\b(?:had|until|old(?:er)?|legacy|former|originally|earlier|gone|obsolete|fallback"
    r"|(?:deprecat|absorb)(?:ed|ing|es)|out of)\b|#\d{2,}"
    r"|移除|[删刪削]除|廃止|삭제|제거|이관"
    r"|\b(?:retir[óoa]|elimina|eliminó|removid|supprim|entfernt|rimoss)",
    re.IGNORECASE,
)
_RECOUNTS = re.compile(
    rf"\b(?:(?:was|were|been|got|now) \W*{_CHANGE}ed|retired|no longer|any ?more|used to (?:be|live|have|cite)"
    r"|formerly|previously|historical|superseded|earlier versions?|no such|not (?:exist )?yet|matches nothing)\b"
    rf"|\w (?:{_CHANGE}|mov|extract)ed (?:the |its )?§"
    r"|(?<![\w-])20\d\d-\d\d-\d\d(?![\d-])",
    re.IGNORECASE,
)
_INCIDENT = re.compile(
    r"(?:\bPR|\b[Ii]ssue|\bin) #\d+\W+(?:§+\W+)+\w+ed\b|\b(?:shipped|broke|happened|regressed|slipped)\b.*#\d+"
)
_WORK_DONE = re.compile(r"(?:Added|Fixed|Implemented|Introduced) `")
"""An item of a log."""


def signals(around: Surroundings) -> Iterator[Signal]:
    line = around.line
    if _LOOKS_BACK.search(around.sentence or around.comment):
        yield Signal.LOOKS_BACK
    if _RECOUNTS.search(around.sentence):
        yield Signal.RECOUNTED
    if _INCIDENT.search(around.sentence) or (line.item >= 0 and _WORK_DONE.match(line.text, line.item)):
        yield Signal.PAST
