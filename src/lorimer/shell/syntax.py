"""The shape of a shell program. Words are kept as they were written."""

from __future__ import annotations

SIMPLE = "simple"
SEQUENCE = "sequence"
AND = "&&"
OR = "||"
PIPELINE = "pipeline"
SUBSHELL = "subshell"
IF = "if"
"""Its children are the condition, the body, and perhaps what runs otherwise."""
FOR = "for"
WHILE = "while"
FUNCTION = "function"
WORDS = "words"
"""Text that is expanded but not run, as in a test or after `case`."""


class Node:
    __slots__ = ("children", "kind", "name", "redirects", "words")

    def __init__(self, kind: str, children: list[Node] | None = None, words: list[str] | None = None) -> None:
        self.kind = kind
        self.children = children or []
        self.words = words or []
        self.name = ""
        self.redirects: list[tuple[str, str]] = []
        """Each operator, with its descriptor if it has one, and its word."""
