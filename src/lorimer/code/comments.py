"""Blanks the comments of a source file, keeping every line and column where it was."""

import re
from collections.abc import Iterator

from lorimer.code.languages import LEXERS, TEMPLATES, WITH_GRAMMAR, language
from lorimer.code.spans import TextSpan
from lorimer.core.deadline import within

READING_SECONDS = 2.0


def _spans(kind: str, text: str) -> Iterator[TextSpan]:
    if kind in WITH_GRAMMAR:
        from lorimer.code.trees import parsed_spans

        yield from parsed_spans(kind, text)
    elif kind in LEXERS:
        from lorimer.code.lexing import lexed_spans

        yield from lexed_spans(kind, text)
    elif kind in TEMPLATES:
        from lorimer.code.templates import template_spans

        yield from template_spans(kind, text, _spans)


def without_comments(path: str, text: str, *, strings_too: bool = False, up_to: int | None = None) -> str:
    """A docstring counts as a comment. Reading stops at the index `up_to`, or after `READING_SECONDS`.

    What has not been read, and a file of an unknown language, is returned as it is: in doubt, text is code.
    """
    spans = []

    def read() -> None:
        for span in _spans(language(path), text):
            if up_to is not None and span.start >= up_to:
                break
            if span.is_comment or strings_too:
                spans.append((span.start, span.end))

    within(READING_SECONDS, read)
    parts, at = [], 0
    for start, end in sorted(spans):
        if end > at:
            start = max(start, at)
            parts += [text[at:start], re.sub(r"[^\n]", " ", text[start:end])]
            at = end
    return "".join(parts) + text[at:]
