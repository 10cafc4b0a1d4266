"""Finds forbidden patterns in source text."""

from __future__ import annotations

import re

from lorimer.code.comments import without_comments
from lorimer.core.deadline import TimeLimit

PATTERN_SECONDS = 1.0


class TooSlow(Exception):
    """A pattern backtracked for longer than its limit."""


def matching_lines(pattern: str, path: str, text: str, *, strings_too: bool = False) -> list[tuple[int, str]]:
    """The number and the matched text of each match outside comments. A pattern sees one line at a time."""
    found: list[tuple[int, str]] = []
    compiled = re.compile(pattern)
    with TimeLimit(PATTERN_SECONDS) as limit:
        if any(map(compiled.search, text.split("\n"))):
            code = without_comments(path, text, strings_too=strings_too).split("\n")
            found = [(number, match[0]) for number, line in enumerate(code, 1) for match in compiled.finditer(line)]
            found = [(number, match) for number, match in found if code[number - 1].strip()]
    if limit.expired:
        raise TooSlow(pattern)
    return found
