"""What the words around a claim say about it, as signals. None of them decides anything here."""

import re

from lorimer.audit.claims.model import Signal
from lorimer.audit.outline import Line
from lorimer.code.languages import is_code
from lorimer.prose.polarity import Clause, Polarity, clause_at, introducing_clause, polarity_of, words_only

_POLARITIES = {
    Polarity.NEGATIVE: Signal.NEGATED,
    Polarity.UNWANTED: Signal.DISCOURAGED,
    Polarity.ABSENT: Signal.DENIED,
    Polarity.PAST: Signal.PAST,
}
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
_OPTIONAL = r"\b(?:if|whether)\b(?! (?:you|we) (?:change|edit|touch|modify|update)\b)[^,]*$|\b(?:optional\w*|when present|(?:look|check|search|glob|scan) for|fall\w* back)\b|\bany\W+(?:\w+\W+)?$(?<!to )"
_OTHER_THING = re.compile(
    r"\b(?:route|endpoint|url|import|package|module|namespace|tag|label|model|image|topic|method)s?\W+$|\bbranch"
    r"|\bpush(?:es)? to\W+$",
    re.IGNORECASE,
)
"""Things that are spelled like a path. A source file is none of them."""
_NAMING_BRANCHES = re.compile(r"(?i)(?=.*\bbranch)(?=.*\b(?:prefix|nam(?:e[sd]?|ing)\b|start\w* with))")
_SAMPLES_TABLE = re.compile(r"(?i)\|\W*(?:bad|wrong|incorrect)\W*\|")
_EXAMPLES_COLUMN = re.compile(r"(?i)\W*(?:examples?|예시?|例|示例)\W*")
_LOOSELY_PAST = r"\b(?:formerly|previously|still (?:contains|has)|used to|was|were|remov(?:ed|ing)|delet(?:ed|ing)|replace[sd]|renamed)\b"
_BEFORE = re.compile("|".join([_EXAMPLE, _TO_BE_MADE, _OPTIONAL, _LOOSELY_PAST]), re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"^.*,\s*(?=(?:\w+ )?(?:run|read|see|use|follow|edit|update|consult)\b)", re.IGNORECASE)
"""In "to generate types, run X", what comes before the comma says nothing of X."""
_TAKEN_FOR_GRANTED = re.compile(
    r"\b(?:edit|modif|chang|touch|delet|remov|renam|skip|bypass|forget|without (?:first )?\w+ing)\w*\W+(?:\w+\W+){0,3}$",
    re.IGNORECASE,
)
"""What one is told not to edit or skip has to be there."""
_ONLY_IN_SOME_WAY = re.compile(r"\W*(?:directly|outside|without|unless|except|before|twice|by hand|manually|still)\b")
"""What may be used in other ways, or is "still" at work, has to be there."""
_FOR_INSTANCE = re.compile(r"\b(?:e\W?g|such as|for example)\W*$")
_AS_AN_EXAMPLE = re.compile(r"(?i)\b(?:e\.g\.|for example\b)(?:(?!\. )[^)])*$")
_EXAMPLE_REACH = 80
_BEFORE_LINK = re.compile(f"{_EXAMPLE}|{_OPTIONAL}", re.IGNORECASE)
_INTRODUCTION = re.compile(
    rf"{_EXAMPLE}|{_TO_BE_MADE}|{_LOOSELY_PAST}|\b(?:(?:look|check|search|scan)\w* for|recommended|suggested|typical"
    r"|not (?:\w+ )?yet|planned)\b",
    re.IGNORECASE,
)
_UNCOMMITTED = r"git-?ignored|not (?:committed|tracked|checked in)|untracked"
_KEPT_OUT_OF_GIT = re.compile(rf"\W*(?:(?:is|are|which|also)\W+)*(?:{_UNCOMMITTED})\b", re.IGNORECASE)
_AFTER = re.compile(
    r"^\W*+(?:\w++\W++){0,3}(?:if (?:it |one |they )?(?:exists?|is present|present|needed|available|missing|any)|optional"
    rf"|when (?:present|needed)|{_UNCOMMITTED}|ignored|not checked|local only"
    r"|(?:auto-?)?generated|created|written|produced|new file|to be|planned|future|todo)\b"
    r"|^\W*(?:\w+\W+)?etc\b|^\W*(?:branch|->|→)"
    r"|[(（](?:optional|planned|可选|可選|待创建|任意|予定|선택|예정)[)）]",
    re.IGNORECASE,
)
_ANYWHERE = re.compile(
    r"예(?:를 들|시|:|\))|例[:：えば如]|比如|示例|範例|たとえば|있으면|있다면|없으면|あれば|存在する場合|如果|可选|可選|若(?:有|存在)"
    r"|생성|만[든들]|저장|출력|作成|生成|出力|保存|创建|新建|输出|建立|產生|產出|輸出|寫入|写入"
    r"|금지|하지\s*[않마말]|없[다음습]|禁止|しない|ありません|不要|不得|不存在|❌|이전에는|~~|(?:git-?ignored|generated)\W*$"
)
_DESCRIPTION = re.compile(r"[`*\])\s]*(?:[:：|(（–—→-]|$)")
_LOG = re.compile(r"change ?log|release notes", re.IGNORECASE)
_LOG_ENTRY = re.compile(r"^\W*\w+ed\b|\b20\d\d\b|\bv?\d+\.\d+")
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
_BECAME = re.compile(r"`?\**\s*(?:→|->)\s*\**`[^`]*`.*\b(?:renamed|moved|now)\b|`?\s(?:is now|became) `")
_WRAPS = 4
_SENTENCE_END = re.compile(r"[.!?][*)]*\s+(?![a-z])|。")
_RECOUNTS = re.compile(
    r"\b(?:(?:was|were|been|got|now) \W*(?:removed|deleted|dropped|renamed|replaced|retired)|retired|no longer|any ?more"
    r"|used to (?:be|live|have|cite)|formerly|previously|historical|superseded|earlier versions?|no such|not (?:exist )?yet|matches nothing)\b"
    r"|\w (?:moved|removed|deleted|renamed|replaced|dropped|extracted) (?:the |its )?§"
    r"|(?<![\w-])20\d\d-\d\d-\d\d(?![\d-])",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:was|were|had|until|old(?:er)?|legacy|former|originally|earlier|gone|obsolete|fallback"
    r"|(?:replac|retir|remov|delet|renam|supersed|deprecat|absorb)(?:ed|ing|es)|dropped|out of)\b|#\d{2,}"
    r"|移除|[删刪削]除|廃止|삭제|제거|이관"
    r"|\b(?:retir[óoa]|elimina|eliminó|removid|supprim|entfernt|rimoss)",
    re.IGNORECASE,
)
_INCIDENT = re.compile(
    r"(?:\bPR|\b[Ii]ssue|\bin) #\d+\W+(?:§+\W+)+\w+ed\b|\b(?:shipped|broke|happened|regressed|slipped)\b.*#\d+"
)
_WORK_DONE = re.compile(r"(?:Added|Fixed|Implemented|Introduced) `")
"""An item of a log."""
_VERDICT = re.compile(
    r"[^\w❌✅]*(?:(?P<bad>❌|(?:bad|wrong|incorrect|old|don'?t|avoid|never|instead of|not this)\b|before\W*$)"
    r"|✅|(?:good|right|correct|new|do|after|prefer|use)\b)",
    re.IGNORECASE,
)
_GRADE = re.compile(r"(?i)✅|good|right|correct")
_REPOSITORY_IN_TITLE = re.compile(r"/ \([\w-]+/[\w-]+\)")
_HEADING = re.compile(
    r"example|roadmap|planned|not yet|\bideas\b|future|propos(?:al|ed)|(?:recommended|suggested) (?:\w+ )?(?:layout|structure)"
    r"|^\W*outputs?(?: files)?\W*$|migrat\w+ (?:guide|from|notes|plan|path)|history"
    r"|예시|示例|변경|变更",
    re.IGNORECASE,
)
_OTHER_PROJECT = re.compile(
    r"\b(?:their|user'?s'?|consumer'?s?|target|downstream|upstream|other|another|sibling|separate|external|generated|new"
    r"|client'?s) (?:own )?(?:project|repo\w*|app\w*|workspace|machine|checkout|codebase)s?\b"
    r"|`[\w.]+[/-][\w./-]+` (?:\w+ )?repo|\bthe (?:docs|examples|website|infra) repo"
    r"|\bin the (?!(?:main|same|current|whole|entire|full|git|root|local|source|project|public)\b)\w+ repo(?:sitory)?\b(?! root)"
    r"|\bthe [\w.-]+/[\w.-]+ repo|\b(?!this|the|our)\w+ repo(?:sitory)?'s",
    re.IGNORECASE,
)
_IN_THEIRS = re.compile(
    rf"\b(?:in|inside|within) (?:the |an? |each |that )?(?:{_OTHER_PROJECT.pattern})", re.IGNORECASE
)
_STYLE = re.compile(
    r"\b(?:(?:Pascal|[cC]amel)Case|(?i:snake_case|kebab-case|casing|example naming|naming examples?))\b"
)
_FORM = re.compile(rf"{_STYLE.pattern}|\b(?:format|notation|prefix|suffix|spelling)\b")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.:-])(?:foo|bar|baz|qux|xxx+|yyy+|xyz|abc|your\w*|my\w*|some\w*|example|sample|new|[a-z]*name|placeholder|"
    r"something|whatever|specific|path[/_]to|snake_case|kebab-case|camelcase|pascalcase|n{2,}|yyyy\w*|v?x|feature|file\d?|thing|widget)(?:$|[/_.:-])",
    re.IGNORECASE,
)


def is_placeholder(token: str) -> bool:
    return bool(
        _PLACEHOLDER.search(token)
        or re.search(r"(?:^|/)(?:My|Your|New|Some|Foo)[A-Z]|[A-Z]\w*Name\b|Xxx|[a-z]_[A-Z]{4,}\b", token)
    )


def is_an_example(line: Line, start: int) -> bool:
    """Whether the text at a column follows "e.g." or "for example" in its brackets or its sentence."""
    return bool(_AS_AN_EXAMPLE.search(line.text, max(0, start - _EXAMPLE_REACH), start))


def _clause(line: Line, start: int, end: int) -> Clause:
    if line.fence is None:
        return clause_at(line.text, start, end, line.lead if line.wraps else "")
    return Clause("", line.text[end:].partition("#")[2])


def _is_hedged(line: Line, start: int, end: int, clause: Clause, introduction: str) -> bool:
    if line.text[:start].endswith(("](", "](<", "](mdc:", "@")):  # what is said of a link's target does not excuse it
        before = clause.before if line.text[:start].endswith("@") else clause.before.rpartition("[")[0]
        return bool(_BEFORE_LINK.search(before) or _BEFORE_LINK.search(introduction))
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
        or (_OTHER_THING.search(before) and not is_code(line.text[start:end]))
        or _AFTER.search(clause.after)
        or _ANYWHERE.search(sentence)
        or _INTRODUCTION.search(introduction)
        or any(map(_HEADING.search, line.sections))
    )


def _is_kept_out_of_git(line: Line, start: int, end: int) -> bool:
    """After a source file, more words tell what it does, as in "untracked file scanner"."""
    found = _KEPT_OUT_OF_GIT.match(line.text, end)
    return bool(found and not (is_code(line.text[start:end]) and re.match(r" \w", line.text[found.end() :])))


def _trailing_comment(line: Line) -> str:
    return "".join(re.findall(r"(?:^|\s)(?:#|//)(.*)", line.text))


def _verdict(line: Line) -> re.Match[str] | None:
    """Of code: a comment or a label such as "Good" or "Before"."""
    return next(filter(None, map(_VERDICT.match, [_trailing_comment(line), line.remark, line.lead])), None)


def _is_graded(line: Line) -> bool:
    """Code that shows a style, as the better half of a pair does."""
    return bool((verdict := _verdict(line)) and _GRADE.search(verdict[0]))


def _is_counterexample(line: Line) -> bool:
    """Also what a diff takes out."""
    verdict = _verdict(line)
    return bool(verdict and verdict["bad"]) or (line.fence == "diff" and line.text.startswith("-"))


def _sentence(line: Line, start: int) -> str:
    """Across its line ends, and without its code."""
    above, below = line.passage[: line.index][-_WRAPS:], line.passage[line.index + 1 :][:_WRAPS]
    words = words_only(line.text)
    before = _SENTENCE_END.split(" ".join([*map(words_only, above), words[:start]]))[-1]
    return before + _SENTENCE_END.split(" ".join([words[start:], *map(words_only, below)]))[0]


def wording(line: Line, start: int, end: int) -> set[Signal]:
    """Of the text at these columns."""
    clause = _clause(line, start, end)
    introduction = introducing_clause(line.parent or line.lead) if line.item >= 0 else ""
    # Under "Changelog" stand rules for keeping one as often as its entries.
    is_entry = _LOG_ENTRY.search(" ".join([line.text[max(line.item, 0) :], *line.sections[-1:], line.parent]))
    headings = [words_only(title) for title in reversed(line.sections) if is_entry or not _LOG.search(title)]
    polarity = polarity_of(clause, [line.header_at(start), introduction, *headings])
    is_granted = bool(_ONLY_IN_SOME_WAY.match(clause.after) or re.search(r"\bwithout (?:first )?\w+ing", clause.before))
    if polarity is Polarity.UNWANTED and is_granted:
        polarity = Polarity.NEGATIVE
    if _BECAME.match(line.text, end):
        polarity = Polarity.PAST
    signals = {_POLARITIES[polarity]} if polarity in _POLARITIES else set()
    is_granted |= bool(_TAKEN_FOR_GRANTED.search(f"{introduction} {clause.before} "))
    is_unsure = polarity is Polarity.NEGATIVE and not is_granted
    if is_unsure and _FOR_INSTANCE.search(clause.before):  # an example of what not to do
        signals.add(Signal.DISCOURAGED)
    if is_unsure or _is_hedged(line, start, end, clause, introduction):
        signals.add(Signal.HEDGED)
    is_a_condition = _EXISTS.match(clause.after) and re.search(r"(?i)\b(?:if|whether)\b", introduction + clause.before)
    is_asked = _IN_BRACKETS_IF_PRESENT.search(line.text, end) or line.header_at(start).lower().startswith("if ")
    is_optional = line.fence is not None and _IF_NEEDED.search(line.text, end)
    is_probed = _PROBE.search(clause.before) or _TESTED.search(line.text, 0, start)
    if is_probed or _IF_PRESENT.match(clause.after) or is_a_condition or is_asked or is_optional:
        signals.add(Signal.PROBED)
    sentence = _sentence(line, start) if line.fence is None else ""
    if _RECOUNTS.search(sentence):
        signals.add(Signal.RECOUNTED)
    if _LOOKS_BACK.search(sentence or _trailing_comment(line)):
        signals.add(Signal.LOOKS_BACK)
    is_a_sample_name = "/" not in line.text[start:end] and _EXAMPLES_COLUMN.fullmatch(line.header_at(start))
    shows_a_form = (_FORM if _FOR_INSTANCE.search(clause.before) else _STYLE).search(line.text, 0, start)
    if is_a_sample_name or shows_a_form or (line.fence is not None and _is_graded(line)):
        signals.add(Signal.ILLUSTRATES)
    is_a_branch = re.fullmatch(r"[\w-]+/", line.text[start:end]) and _NAMING_BRANCHES.match(sentence)
    if is_a_branch or _IN_THEIRS.search(clause.before) or _STYLE.search(sentence):
        signals.add(Signal.NOT_ABOUT_HERE)
    if _is_kept_out_of_git(line, start, end):
        signals.add(Signal.COMES_AND_GOES)
    if _INCIDENT.search(sentence) or (line.item >= 0 and _WORK_DONE.match(line.text, line.item)):
        signals.add(Signal.PAST)
    if line.fence is not None and _is_counterexample(line):
        signals.add(Signal.DENIED)
    is_under_another = any(map(_REPOSITORY_IN_TITLE.search, line.sections[-1:]))
    if is_under_another or _OTHER_PROJECT.search(line.text if line.fence is None else line.lead):
        signals |= {Signal.FOREIGN, Signal.RECOUNTED}
    return signals
