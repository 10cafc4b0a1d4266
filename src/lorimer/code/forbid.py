"""Finds forbidden patterns in source text."""

from __future__ import annotations

import re
from collections import Counter

from lorimer.code.spans import Region
from lorimer.core.deadline import within

PATTERN_SECONDS = 1.0
_BLOCK_SIGNS = ("/*", "*/", '"""', "'''", "<!--", "-->", "<#", "#>", "[[", "]]", "{-", "-}", "=begin", "=end", "=cut")
"""What starts or ends a comment of several lines, and so can turn an unchanged line into code."""


class TooSlow(Exception):
    """A pattern backtracked for longer than its limit."""


def _candidates(pattern: str, lines: list[str]) -> list[int]:
    """The indexes of the lines that match, whether they are comments or not."""
    search = re.compile(pattern).search
    found = within(PATTERN_SECONDS, lambda: [index for index, line in enumerate(lines) if search(line)])
    if found is None:
        raise TooSlow(pattern)
    return found


def _in_region(path: str, text: str, region: Region, end: int) -> str:
    """The text, with spaces in place of all that lies outside the region."""
    if region == Region.ANYWHERE:
        return text
    from lorimer.code.comments import without_comments

    code = without_comments(path, text, strings_too=region == Region.CODE, up_to=end)
    if region != Region.COMMENTS:
        return code
    return "".join(char if char != kept or char == "\n" else " " for char, kept in zip(text[:end], code, strict=False))


def matching_lines(
    pattern: str, path: str, text: str, region: Region = Region.CODE_AND_STRINGS
) -> list[tuple[int, str]]:
    """The number and the matched text of each match in a region. A pattern sees one line at a time."""
    lines = text.split("\n")
    candidates = _candidates(pattern, lines)
    if not candidates:
        return []
    end = sum(len(line) + 1 for line in lines[: candidates[-1] + 1])
    blanked = _in_region(path, text, region, end).split("\n")

    def search() -> list[tuple[int, str]]:
        found = []
        for index in candidates:
            line, code = lines[index], blanked[index]
            # The spaces that stand in for a comment must not match a pattern about white space or length.
            if code.strip():
                subject = line if code == line else code.rstrip()
                found += [(index + 1, match[0]) for match in re.finditer(pattern, subject)]
        return found

    if (found := within(PATTERN_SECONDS, search)) is None:
        raise TooSlow(pattern)
    return found


def _surroundings(pattern: str, text: str) -> Counter[tuple[str, int]]:
    """Each candidate line, with a hash of the lines above it that may start or end a comment."""
    lines = text.split("\n")
    candidates = set(_candidates(pattern, lines))
    found: Counter[tuple[str, int]] = Counter()
    above = 0
    for index, line in enumerate(lines[: max(candidates, default=-1) + 1]):
        if index in candidates:
            found[line, above] += 1
        if any(sign in line for sign in _BLOCK_SIGNS):
            above = hash((above, line))
    return found


def added_matches(
    pattern: str, path: str, before: str, after: str, region: Region = Region.CODE_AND_STRINGS
) -> list[tuple[int, str]]:
    """The matches that a write would add. Comments are read only if it adds a candidate, or may uncover one."""
    if _surroundings(pattern, after) <= _surroundings(pattern, before):
        return []
    from lorimer.code.matches import added, fingerprint

    old = fingerprint(before, matching_lines(pattern, path, before, region))
    return added(old, after, matching_lines(pattern, path, after, region))
