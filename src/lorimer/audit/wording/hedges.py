"""Words that leave open whether a thing is there: an example, an option, a question, or something yet to be made."""

import re
from collections.abc import Iterator

from lorimer.audit.claims.model import Signal
from lorimer.audit.wording.past import EARLIER
from lorimer.audit.wording.surroundings import Surroundings
from lorimer.code.languages import is_code

_EXAMPLE = r"\be\W?g\b|\bex:|\b(?:examples?|for instance|such as|like|say|might|could|imagine|named?|naming|called)\b"
_TO_BE_MADE = (
    r"\b(?:(?:creat|generat|produc)(?:e[sd]?|ing)|scaffold\w*|emit\w*|outputs?|mkdir|download\w*|will|would)\b"
    r"|\bnew\W+(?:\w+\W+){0,2}$"
    r"|\b(?:add|adds|write|writes|make|save|saves|put|start)\W+(?:(?:an?|one|your|the|scratch|empty)\W+){0,2}$"
    r"|^\W*(?:\d+\W+)?(?:write|implement)\b[^,]*\(\W*$"
    r"|\b(?:keep|maintain)\W+(?:(?:an?|one|your|scratch|empty)\W+){1,2}$"
    r"|\b(?:writ\w+|sav\w+|stor\w+|export\w*|dump\w*|record\w*|log\w*|append\w*|install\w*|mov\w+|copy|persist\w*|cache\w*|split|extract)\b"
    r".*\b(?:to|into|as|at|under)\W+$"
)
_OPTIONAL = (
    r"\b(?:if|whether)\b(?! (?:you|we) (?:change|edit|touch|modify|update)\b)[^,]*$"
    r"|\b(?:optional\w*|when present|(?:look|check|search|glob|scan) for|fall\w* back)\b|\bany\W+(?:\w+\W+)?$(?<!to )"
)
_READERS_OWN = re.compile(r"(?i)\byour\W+$")
_OTHER_THING = re.compile(
    r"\b(?:route|endpoint|url|import|package|module|namespace|tag|label|model|image|topic|method)s?\W+$|\bbranch"
    r"|\bpush(?:es)? to\W+$",
    re.IGNORECASE,
)
"""Things that are spelled like a path. A source file is none of them."""
_SAMPLES_TABLE = re.compile(r"(?i)\|\W*(?:bad|wrong|incorrect)\W*\|")
_RECALLED = rf"{EARLIER}|\b(?:used to|still (?:contains|has))\b"
_BEFORE = re.compile("|".join([_EXAMPLE, _TO_BE_MADE, _OPTIONAL, _RECALLED]), re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"^.*,\s*(?=(?:\w+ )?(?:run|read|see|use|follow|edit|update|consult)\b)", re.IGNORECASE)
"""In "to generate types, run X", what comes before the comma says nothing of X."""
_BEFORE_LINK = re.compile(f"{_EXAMPLE}|{_OPTIONAL}", re.IGNORECASE)
_INTRODUCTION = re.compile(
    rf"{_EXAMPLE}|{_TO_BE_MADE}|{_RECALLED}|\b(?:(?:look|check|search|scan)\w* for|recommended|suggested|typical"
    r"|not (?:\w+ )?yet|planned)\b",
    re.IGNORECASE,
)
_UNCOMMITTED = r"git-?ignored|not (?:committed|tracked|checked in)|untracked"
_KEPT_OUT_OF_GIT = re.compile(rf"\W*(?:(?:is|are|which|also)\W+)*(?:{_UNCOMMITTED})\b", re.IGNORECASE)
_AFTER = re.compile(
    r"^\W*+(?:\w++\W++){0,3}(?:if (?:it |one |they )?(?:exists?|is present|present|needed|available|missing|any)"
    rf"|optional|when (?:present|needed)|{_UNCOMMITTED}|ignored|not checked|local only"
    r"|(?:auto-?)?generated|created|written|produced|new file|to be|planned|future|todo)\b"
    r"|^\W*(?:\w+\W+)?etc\b|^\W*(?:branch|->|→)"
    r"|[(（](?:optional|planned|可选|可選|待创建|任意|予定|선택|예정)[)）]",
    re.IGNORECASE,
)
_ANYWHERE = re.compile(
    r"예(?:를 들|시|:|\))|例[:：えば如]|比如|示例|範例|たとえば"
    r"|있으면|있다면|없으면|あれば|存在する場合|如果|可选|可選|若(?:有|存在)"
    r"|생성|만[든들]|저장|출력|作成|生成|出力|保存|创建|新建|输出|建立|產生|產出|輸出|寫入|写入"
    r"|금지|하지\s*[않마말]|없[다음습]|禁止|しない|ありません|不要|不得|不存在|❌|이전에는|~~|(?:git-?ignored|generated)\W*$"
)
_DESCRIPTION = re.compile(r"[`*\])\s]*(?:[:：|(（–—→-]|$)")
_PROBE = re.compile(
    r"\b(?:look|check|search|glob|scan)\w* for(?:\W|\b(?:or|and|an?|any|one|of|either)\b)*$", re.IGNORECASE
)
_TESTED = re.compile(r"(?:\[|(?:^|[;&|`]|\bif) {0,20}test) (?:! )?-[defrsx] [\"']?$")
"""By the shell."""
_IF_PRESENT = re.compile(
    r"\W*(?:\w+\W+)?(?:if|when) (?:it |one |they )?(?:exists?|is present|present)\b", re.IGNORECASE
)
_IN_BRACKETS_IF_PRESENT = re.compile(r"(?i)\((?:if|when) (?:it )?(?:exists|present)\)\W*$")
_IF_NEEDED = re.compile(r"(?i)\(if needed\)\W*$|(?:#|←|<-) optional:")
"""Beside an entry of a layout that is drawn for others to follow."""
_EXISTS = re.compile(r"(?:\W|\b(?:and|or)\b)*(?:(?:already|both|all) )?exists?\s*(?:$|[,(:—]|and\b|or\b)")
_HEADING = re.compile(
    r"example|roadmap|planned|not yet|\bideas\b|future|propos(?:al|ed)"
    r"|(?:recommended|suggested) (?:\w+ )?(?:layout|structure)"
    r"|^\W*outputs?(?: files)?\W*$|migrat\w+ (?:guide|from|notes|plan|path)|history"
    r"|예시|示例|변경|变更",
    re.IGNORECASE,
)


def _is_hedged(around: Surroundings) -> bool:
    line, start, end, clause = around.line, around.start, around.end, around.clause
    if line.text[:start].endswith(("](", "](<", "](mdc:", "@")):  # what is said of a link's target does not excuse it
        before = clause.before if line.text[:start].endswith("@") else clause.before.rpartition("[")[0]
        return bool(_BEFORE_LINK.search(before) or _BEFORE_LINK.search(around.introduction))
    sentence = line.text if line.fence is None else line.lead
    # What follows an item's name describes the file, and may well say "generates" or "example".
    if line.starts_item(start) and _DESCRIPTION.match(sentence, end) and not sentence.isascii():
        sentence = sentence[:end]
    is_sample = line.fence is not None and re.search(r"example|e\.g\.|like this|such as", line.lead, re.IGNORECASE)
    before = _NEW_CLAUSE.sub("", f"{clause.before} ", count=1)
    return bool(
        is_sample
        or _SAMPLES_TABLE.search(line.header)
        or _BEFORE.search(before)
        or (_OTHER_THING.search(before) and not is_code(around.name))
        or (_READERS_OWN.search(before) and "." in around.name)
        or _AFTER.search(clause.after)
        or _ANYWHERE.search(sentence)
        or _INTRODUCTION.search(around.introduction)
        or any(map(_HEADING.search, line.sections))
    )


def _is_probed(around: Surroundings) -> bool:
    line, clause = around.line, around.clause
    return bool(
        _PROBE.search(clause.before)
        or _TESTED.search(line.text, 0, around.start)
        or _IF_PRESENT.match(clause.after)
        or (_EXISTS.match(clause.after) and re.search(r"(?i)\b(?:if|whether)\b", around.introduction + clause.before))
        or _IN_BRACKETS_IF_PRESENT.search(line.text, around.end)
        or line.header_at(around.start).lower().startswith("if ")
        or (line.fence is not None and _IF_NEEDED.search(line.text, around.end))
    )


def _is_kept_out_of_git(around: Surroundings) -> bool:
    """After a source file, more words tell what it does, as in "untracked file scanner"."""
    found = _KEPT_OUT_OF_GIT.match(around.line.text, around.end)
    return bool(found and not (is_code(around.name) and re.match(r" \w", around.line.text[found.end() :])))


def signals(around: Surroundings) -> Iterator[Signal]:
    if _is_hedged(around):
        yield Signal.HEDGED
    if _is_probed(around):
        yield Signal.PROBED
    if _is_kept_out_of_git(around):
        yield Signal.COMES_AND_GOES
