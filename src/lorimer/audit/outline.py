"""A document's passages as the checks read them: line by line, without comments and frontmatter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lorimer.core import frontmatter
from lorimer.prose.comments import split_comments
from lorimer.prose.inline import CodeSpan, Link, masked
from lorimer.prose.structure import Passage, PassageKind, read_passages

_MAX_LINE = 2000
_MARK = re.compile(r"\s*+(?:(?:[-*]|\d+\.) +)?(`{3,}+|~{3,}+) *+([^\s`]*+)[^`]*")
_SAMPLES = ("", "markdown", "md", "text")


@dataclass
class Line:
    number: int
    text: str
    headings: tuple[str, ...]
    group: int
    """The same for the lines of one fence, and for those of a paragraph and the list or table that follows it."""
    lead: str = ""
    """The prose line that introduces this list, table or fence, or that this line continues."""
    fence: str | None = None
    """Inside a fence, its language."""
    item: int = -1
    """In a list item or table row, the column at which its content starts."""
    parent: str = ""
    """The list item that this one is nested in."""
    wraps: bool = False
    """Whether it continues the sentence of the line before."""
    spans: list[CodeSpan] = field(default_factory=list)
    """Those that start and end on this line."""
    links: list[Link] = field(default_factory=list)
    sections: tuple[str, ...] = ()
    """Its headings without the document's title, which is about all of it."""
    remark: str = ""
    """In a fence, the first line of the last comment above it."""
    passage: list[str] = field(default_factory=list)
    """The lines of its paragraph, item or fence, its own among them."""
    index: int = 0
    """Which of those it is."""
    header: str = ""
    """In a table, its first row."""

    @property
    def without_code(self) -> str:
        return masked(self.text, self.spans)

    def header_at(self, column: int) -> str:
        cells = self.header.strip().strip("|").split("|")
        index = self.without_code[max(self.item, 0) : column].count("|")
        return cells[index].strip() if index < len(cells) else ""

    def starts_item(self, column: int) -> bool:
        """Whether the text at a column is the first thing that its list item or table row says."""
        return self.item >= 0 and not self.text[self.item : column].strip("*`_[ ")

    def is_in_passing(self, column: int) -> bool:
        """Whether the text at a column is a plain word of a sentence: it is no code, and heads no item."""
        return self.without_code[column] != " " and not self.starts_item(column)


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces in place of each match, so that columns stay."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _inner_marks(lines: list[str]) -> Iterator[int]:
    """The marks of fences inside a sample of text. CommonMark ends the sample there, but its writer did not."""
    inner: list[int] = []
    outer, depth = None, 0
    for index, line in enumerate(lines):
        if not (mark := _MARK.fullmatch(line)):
            continue
        if outer is None:
            outer, inner, depth = mark, [], 0
        elif mark[1] == outer[1] and outer[2] in _SAMPLES and (mark[2] or depth):
            inner.append(index)
            depth += 1 if mark[2] else -1
        elif mark[1].startswith(outer[1]) and not mark[2]:
            yield from inner
            outer = None


def _body(text: str) -> str:
    """Lines keep their numbers. A very long one is data, and is left out."""
    skipped = frontmatter.parse(text).body_line - 1
    visible, _ = split_comments(text)
    lines = [line if len(line) <= _MAX_LINE else "" for line in visible.split("\n")[skipped:]]
    for index in list(_inner_marks(lines)):
        lines[index] = ""
    return "\n" * skipped + "\n".join(lines)


def _lines_of(passage: Passage, group: int, continued: Line | None) -> list[Line]:
    """`continued` is the line above the passage, if the passage goes on with its sentence."""
    headings = tuple(heading.title for heading in passage.headings)
    sections = tuple(heading.title for index, heading in enumerate(passage.headings) if index or heading.level > 1)
    numbered = enumerate(passage.lines, passage.first)
    lines = [Line(number, text, headings, group, sections=sections) for number, text in numbered]
    lead = passage.introduction.lines[-1] if passage.introduction else ""
    if passage.kind is PassageKind.FENCE:
        remark, is_comment = "", False
        for line in lines:
            line.lead, line.fence, line.remark = lead, passage.language, remark
            line.passage, line.index = passage.lines, line.number - passage.first
            was_comment, is_comment = is_comment, line.text.lstrip().startswith(("#", "//", "/*", "--", "<!--"))
            if is_comment and not was_comment:
                remark = line.text
        return lines
    for line, above in zip(lines, [continued, *lines], strict=False):
        line.passage, line.index = passage.lines, line.number - passage.first
        if above:
            line.lead, line.wraps = above.text, True
    if (column := passage.content_column) is not None:
        lines[0].lead, lines[0].item = lead, column
        lines[0].parent = passage.parent.lines[0] if passage.parent else ""
    for span in passage.inline.spans:
        if "\n" not in span.code:
            lines[span.line - passage.first].spans.append(span)
    for link in passage.inline.links:
        lines[link.line - passage.first].links.append(link)
    return lines


def outline(text: str) -> list[Line]:
    lines: list[Line] = []
    group = 0
    before: Passage | None = None
    for passage in read_passages(_body(text)):
        is_paragraph = passage.kind is PassageKind.PARAGRAPH
        continued = None
        if before is None or not (_is_text(before) and _is_text(passage)):
            group += 1
        elif is_paragraph and before.last + 1 == passage.first:
            continued = lines[-1]
        elif is_paragraph and passage.parent is None:
            group += 1
        added = _lines_of(passage, group, continued)
        if passage.kind is PassageKind.ROW and len(added) == 1 and before and before.kind is PassageKind.ROW:
            added[0].header = lines[-1].header or before.lines[0]
        lines += added
        before = passage
    return lines


def _is_text(passage: Passage) -> bool:
    return passage.kind not in (PassageKind.HEADING, PassageKind.FENCE)
