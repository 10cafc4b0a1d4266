"""Names that only stand for others: placeholders, examples, and code that shows a style."""

import re
from collections.abc import Iterator

from lorimer.audit.claims.model import Signal
from lorimer.audit.outline import Line
from lorimer.audit.wording.surroundings import Surroundings

_FOR_EXAMPLE = r"(?i)\b(?:e\W?g\b\.?|(?:such as|for example)\b)"
_AS_AN_EXAMPLE = re.compile(rf"{_FOR_EXAMPLE}(?:(?!\. )[^)])*$")
_AS_THE_EXAMPLE = re.compile(rf"{_FOR_EXAMPLE}\W*$")
_EXAMPLE_REACH = 80
_EXAMPLES_COLUMN = re.compile(r"(?i)\W*(?:examples?|예시?|例|示例)\W*")
_STYLE = re.compile(
    r"\b(?:(?:Pascal|[cC]amel)Case|(?i:snake_case|kebab-case|casing|example naming|naming examples?))\b"
)
_FORM = re.compile(rf"{_STYLE.pattern}|\b(?:format|notation|prefix|suffix|spelling)\b|\w[_-]<\w+>|<\w+>[_-]")
_VERDICT = re.compile(
    r"[^\w❌✅]*(?:(?P<bad>❌|(?:bad|wrong|incorrect|old|don'?t|avoid|never|instead of|not this)\b|before\W*$)"
    r"|✅|(?:good|right|correct|new|do|after|prefer|use)\b)",
    re.IGNORECASE,
)
_GRADE = re.compile(r"(?i)✅|good|right|correct")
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
    """Whether the text at a column follows "e.g." or the like in its brackets or its sentence."""
    return bool(_AS_AN_EXAMPLE.search(line.text, max(0, start - _EXAMPLE_REACH), start))


def is_the_example(around: Surroundings) -> bool:
    """Only other names stand between "e.g." and it."""
    return bool(_AS_THE_EXAMPLE.search(around.clause.before))


def _of_code(around: Surroundings) -> Iterator[Signal]:
    """A comment or a label such as "Good" or "Before" grades it. A diff takes a line out."""
    line = around.line
    verdict = next(filter(None, map(_VERDICT.match, [around.comment, line.remark, line.lead])), None)
    if verdict and _GRADE.search(verdict[0]):
        yield Signal.ILLUSTRATES
    if (verdict and verdict["bad"]) or (line.fence == "diff" and line.text.startswith("-")):
        yield Signal.DENIED


def signals(around: Surroundings) -> Iterator[Signal]:
    line, start = around.line, around.start
    is_a_sample_name = "/" not in around.name and _EXAMPLES_COLUMN.fullmatch(line.header_at(start))
    shows_a_form = (_FORM if is_the_example(around) else _STYLE).search(line.text, 0, start)
    if is_a_sample_name or shows_a_form:
        yield Signal.ILLUSTRATES
    if _STYLE.search(around.sentence):
        yield Signal.NOT_ABOUT_HERE
    if line.fence is not None:
        yield from _of_code(around)
