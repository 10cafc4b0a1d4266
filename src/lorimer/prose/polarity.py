"""Whether a text affirms, forbids or denies a name in it, in English, Korean, Japanese and Chinese.

A name that its own clause says nothing of takes its polarity from what introduces it: a column's header, the item that
it is nested in, the line before its list, a heading.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from lorimer.prose.inline import masked, read_inline


class Polarity(Enum):
    POSITIVE = auto()
    NEGATIVE = auto()
    """In a negative clause that takes it for granted, as in "never edit X"."""
    UNWANTED = auto()
    """It is not to be used, as in "use A instead of X"."""
    ABSENT = auto()
    """It does not exist or must not, as in "there is no X"."""
    PAST = auto()


class Clause(NamedTuple):
    """The words on each side of a name. Other names stand as `§`."""

    before: str
    after: str


_REACH = 400
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|[。；！？|]|\s[-–—]{1,2}\s|\bbut\b")
_ABBREVIATION = re.compile(r"\b(e\.g|i\.e|etc|vs)\.")
_BARE_PATH = re.compile(r"(?<![^\s(])[^\s/(]*+/[!-~]*[\w/]", re.ASCII)

_NOT = r"(?:\b(?:not|never|no longer|avoid|stop|dont)|n['’]t)"
_WORD = r"(?:(?!(?:to|in|into|inside|under|at|with|by|of|from|for|on|use|see|run|read|now)\b)[\w'’-]++\W++)"
"""A word that cannot turn the sentence to another object."""
_LIST = r"(?:\W|\b(?:or|and|nor|the|an?|any)\b)*+$"
"""What may stand between a word and the last of the names that it governs."""
_BEFORE = {
    Polarity.ABSENT: (
        rf"\b(?:no|neither)\s++{_WORD}?{_LIST}"
        rf"|{_NOT}\W++(?:\w+\s+)?(?:(?:re-?)?(?:creat|add|introduc)\w*|restor\w+|reviv\w+|resurrect\w*|hav\w+|contain|"
        rf"bring\w* back|look for|exists?)\W++{_WORD}{{0,3}}{_LIST}"
        rf"|\b(?:forbidden|banned|prohibited|not allowed)\b[^§,]*+{_LIST}"
        r"|^\W*(?:forbidden|banned|prohibited|not allowed)\W*:[^:(]*$"
        rf"|(?:[没沒]有|不存在|不再有)\w{{0,6}}{_LIST}"
    ),
    Polarity.PAST: (
        rf"\b(?:formerly|previously|originally|used to|was|were)\W++{_WORD}{{0,2}}(?:(?:in|at|under)\b)?{_LIST}"
        rf"|\b(?:removed|deleted|dropped|retired|replace[sd]|supersede[sd]|renamed|former)\W++{_WORD}{{0,3}}{_LIST}"
        rf"|\b(?:renamed|moved|migrat\w+|extracted|split|ported|switched|converted) (?:\w+ ){{0,2}}(?:from|out of)\W++"
        rf"{_WORD}{{0,2}}{_LIST}"
        rf"|\b(?:verified|measured|observed|reproduced) (?:against|on|with|in)\W++{_WORD}?{_LIST}"
        rf"|\b(?:tried|experimented with|once (?:had|used))\W++{_WORD}{{0,3}}{_LIST}"
        rf"|(?:이전|기존|예전)(?:에는|의)?{_LIST}|(?:以前[はの]|旧|原先|原来的?){_LIST}"
    ),
    Polarity.UNWANTED: (
        rf"{_NOT}\W++(?:\w+\s+)?(?:us(?:e|ing)|call\w*|run\w*|import\w*|commit\w*|invok\w+|referenc\w+|rely on)\W++"
        rf"{_WORD}{{0,3}}{_LIST}"
        rf"|(?:{_NOT}|\b(?:instead of|rather than|unlike|in place of|old|legacy|deprecated|obsolete"
        r"|wrong|bad|incorrect))\b"
        rf"\W*+(?:(?:the|old|legacy|deprecated|bare|raw|plain|names?|paths?)\W++)*{_LIST}|\bprefer\b.*\bover{_LIST}"
        rf"|❌[^✅]*$|(?:不要|禁止|不得|请勿)使用{_LIST}"
    ),
    Polarity.NEGATIVE: (
        rf"(?:{_NOT}|\b(?:no|without|nor|forbid\w*))\b(?! (?:forget|fail|neglect) to\b)"
        r"(?!.*(?:\b(?:use|see|read|through|edit|run|prefer|check|update|in sync)\b.*[,:(]"
        r"|[,:(—].*\b(?:use|see|read|through|edit|run|prefer|is|are|lives?)\b))|不要|不得|请勿"
    ),
}
_THEN = rf"^(?:\W|\b(?:and|or)\b)*+{_WORD}{{0,3}}"
_AFTER = {
    Polarity.ABSENT: (
        rf"{_THEN}(?:(?:{_NOT}|\w+n['’]t) exists?|(?:is|are) (?:gone|forbidden|banned|not allowed))\b"
        r"|^[^§]{0,12}(?:없[다음습]|존재하지|ありません|存在し(?:ない|ません)|不存在|(?:만들|생성하)지\s*[않마말]|作(?:らない|成しない))"
    ),
    Polarity.PAST: (
        rf"{_THEN}(?:no longer|(?:was|were|been|is|are|got) (?:\w+ly |now )?"
        r"(?:removed|deleted|dropped|renamed|replaced|moved|merged|retired|superseded|obsolete))\b"
        r"|^\W*(?:was|were|used to)\b(?! (?:added|created|introduced))"
        r"|^\W*(?:removed|deleted|retired)\s*(?:\W|in\b|$)|^\W*~~"
        r"|(?:삭제|제거|폐기)(?:됨|되었|됐|했|된)|이름이 (?:바뀌|변경되)|(?:削除|リネーム|改名)(?:され|済)|廃止"
        r"|已被?(?:[删刪]除|移除|[废廢][弃棄]|[弃棄]用|重命名|更名|改名)"
    ),
    Polarity.UNWANTED: (
        rf"{_THEN}deprecated\b|^\W*(?:breaks|would)\b|^\W*❌"
        r"|^[^§]{0,10}(?:대신|사용\s*금지|(?:사용하|쓰)지\s*[않마말]|ではなく|の代わりに|使用禁止|使わない|使用しない)"
    ),
    Polarity.NEGATIVE: r"금지|하지\s*[않마말]|禁止|しない",
}
_TITLES = {
    Polarity.PAST: (
        r"change ?log|^\W*(?:(?:version|revision|change|release|update) )?history\W*$|recent (?:changes|updates)"
        r"|release notes|^\W*(?:removed|deleted|retired|before|old|previous|former(?:ly)?)\b[^§]{0,25}$"
        r"|\((?:removed|deleted)\b"
        r"|^\W*\d{4}-\d\d-\d\d|변경\s*(?:이력|내역|기록)|履歴|变更记录|更新日志"
        r"|^\W*(?:已被?(?:[删刪]除|移除|[废廢][弃棄])|(?:削除|廃止)(?:され|済)|(?:삭제|제거|폐기)(?:됨|된))"
    ),
    Polarity.ABSENT: r"forbidden|banned|prohibited|금지|禁止",
    Polarity.UNWANTED: (
        r"deprecated|obsolete|do not use\W*$|anti-?pattern|don['’]?ts\b|what not to|instead of"
        r"|^\W*(?:wrong|bad|avoid)\b|❌"
    ),
}
"""Headings and headers, which have no verb."""
_PATTERNS = [
    {polarity: re.compile(pattern, re.IGNORECASE) for polarity, pattern in table.items()}
    for table in (_BEFORE, _AFTER, _TITLES)
]
_LEADING, _TRAILING, _TITLED = _PATTERNS
_POINTER = re.compile(r"\b(?:the following|any of|these|those|this)\b[\w\s]*", re.IGNORECASE)


@lru_cache(maxsize=256)
def words_only(text: str) -> str:
    """With `§` over code and paths, which say nothing, and whose full stops end no sentence. Columns stay."""
    text = _BARE_PATH.sub(lambda found: "§" * len(found[0]), masked(text, read_inline(text).spans, "§"))
    return _ABBREVIATION.sub(lambda found: found[0].replace(".", " "), text)


def clause_at(line: str, start: int, end: int, above: str = "") -> Clause:
    """`above` is the line whose sentence this one continues."""
    text = words_only(line)
    before = _CLAUSE_END.split(f"{words_only(above)} {text[:start]}")[-1].rstrip("§")
    after = re.split(r"[.;](?:\s|$)|。", text[end:].lstrip("§"))[0]
    # What follows a colon or a dash describes the thing, and may well say "removed" of something else.
    if re.match(r"[\s*]*[:：|–—-]", after) and not re.match(r"\W*(?:\w+\W+)?(?:no longer|removed|deleted)\b", after):
        after = ""
    return Clause(re.sub("§+", "§", before[-_REACH:]), re.sub("§+", "§", after[:_REACH]))


def introducing_clause(text: str) -> str:
    """The end of a line that leads into a list with a colon; otherwise nothing."""
    words = words_only(text).rstrip("*_ ")
    return _CLAUSE_END.split(words)[-1][-_REACH:] if words.endswith((":", "：")) else ""


def _own(clause: Clause) -> Polarity:
    for polarity, leading in _LEADING.items():
        if leading.search(clause.before) or _TRAILING[polarity].search(clause.after):
            return polarity
    return Polarity.POSITIVE


def _handed_down(title: str) -> Polarity:
    named = (polarity for polarity, pattern in _TITLED.items() if pattern.search(title))
    before, *rest = _POINTER.split(title, maxsplit=1)
    is_subject = rest and not before.strip("*_- ")  # "These were removed:"
    return next(named, None) or _own(Clause(f"{before} ", title if is_subject else ""))


def polarity_of(clause: Clause, introductions: Iterable[str] = ()) -> Polarity:
    """`introductions` come nearest first. A ban reaches the names that open an item, and not its explanation."""
    own = _own(clause)
    if own not in (Polarity.POSITIVE, Polarity.NEGATIVE):
        return own
    opens_item = own is Polarity.NEGATIVE or len(re.findall(r"[^\W\d]+", clause.before)) <= 2
    for inherited in map(_handed_down, filter(None, introductions)):
        if inherited is Polarity.PAST or (opens_item and inherited is not Polarity.POSITIVE):
            return inherited
    return own
