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
        lines = text.split("\n")
        if any(map(compiled.search, lines)):
            blanked = without_comments(path, text, strings_too=strings_too).split("\n")
            for number, (line, code) in enumerate(zip(lines, blanked, strict=True), 1):
                # The spaces that stand in for a comment must not match a pattern about white space or length.
                if code.strip() and compiled.search(line):
                    found += [
                        (number, match[0]) for match in compiled.finditer(line if code == line else code.rstrip())
                    ]
    if limit.expired:
        raise TooSlow(pattern)
    return found
