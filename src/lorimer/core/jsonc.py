"""Reads JSON with comments and trailing commas, and edits it in place, leaving every other character alone."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lorimer.core.errors import LorimerError
from lorimer.core.text import stray_character

Path = Sequence[str | int]

_BLANK = re.compile(r"(?:[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*|true|false|null', re.DOTALL)
_LINE_REST = re.compile(r"(?:[ \t]*+(?://[^\r\n]*+|/\*[^\r\n]*?\*/))*+")
_MAX_DEPTH = 200
_DECODER = json.JSONDecoder(strict=False)


@dataclass
class Node:
    start: int
    end: int
    value: Any
    children: list["Node"] = field(default_factory=list)
    key: str = ""
    lead: int = 0
    """Where the member starts: at its key in an object, else at its value."""
    comma: int = -1


def _ending_by(node: Node | None, at: int) -> Iterator[Node]:
    """The largest values that end by a position."""
    while node:
        yield from (child for child in node.children if child.end <= at)
        node = next((child for child in node.children if child.start < at < child.end), None)


def _scalar_value(text: str) -> Any:
    """Raises ValueError. Most scalars are strings without an escape, which need no decoder."""
    return text[1:-1] if text[0] == '"' and "\\" not in text else _DECODER.decode(text)


class OneLine(dict[str, object]):
    """An object that is written on one line."""


class JsonText:
    def __init__(self, text: str, file: str = "") -> None:
        self.file = file
        self.root: Node | None = None
        self._reset(text)

    def _reset(self, text: str, unchanged: int = 0) -> None:
        """Objects and lists that lie within the first `unchanged` characters are not read again."""
        self._known = {node.start: node for node in _ending_by(self.root, unchanged)} if unchanged else {}
        self.text = text
        self.root = None
        start = self._skip(0)
        if start < len(text):
            self.root = self._value(start, 0)
            if self._skip(self.root.end) < len(text):
                raise self._error(self._skip(self.root.end), "the end of the file")

    @property
    def value(self) -> Any:
        return self.root.value if self.root else {}

    def _skip(self, at: int) -> int:
        blank = _BLANK.match(self.text, at)
        return blank.end() if blank else at

    def line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def _error(self, at: int, wanted: str) -> LorimerError:
        message = f"is not valid JSON: expected {wanted}{stray_character(self.text[at : at + 1])}"
        return LorimerError(message, file=self.file, line=self.line(at), remedy="Correct it; it was left as it is.")

    def _scalar(self, at: int) -> Node:
        found = _SCALAR.match(self.text, at)
        try:
            if found:
                return Node(at, found.end(), _scalar_value(found[0]), lead=at)
        except ValueError:
            pass
        raise self._error(at, "a value")

    def _value(self, at: int, depth: int) -> Node:
        closer = {"{": "}", "[": "]"}.get(self.text[at : at + 1])
        if not closer:
            return self._scalar(at)
        if known := self._known.get(at):
            known.comma = -1
            return known
        if depth > _MAX_DEPTH:
            raise self._error(at, f"at most {_MAX_DEPTH} levels of nesting")
        node = Node(at, at, None, lead=at)
        at = self._skip(at + 1)
        while not self.text.startswith(closer, at):
            if node.children and node.children[-1].comma < 0:
                raise self._error(at, f"a comma or {closer}")
            child = self._member(at, depth) if closer == "}" else self._value(at, depth + 1)
            node.children.append(child)
            at = self._skip(child.end)
            if self.text.startswith(",", at):
                child.comma, at = at, self._skip(at + 1)
        node.end = at + 1
        node.value = {c.key: c.value for c in node.children} if closer == "}" else [c.value for c in node.children]
        return node

    def _member(self, at: int, depth: int) -> Node:
        if not self.text.startswith('"', at):
            raise self._error(at, "a quoted key or }")
        key = self._scalar(at)
        colon = self._skip(key.end)
        if not self.text.startswith(":", colon):
            raise self._error(colon, "a colon")
        child = self._value(self._skip(colon + 1), depth + 1)
        child.key, child.lead = key.value, at
        return child

    def find(self, path: Path) -> Node | None:
        node = self.root
        for step in path:
            if node is None:
                break
            if isinstance(step, int):
                node = node.children[step] if isinstance(node.value, list) and step < len(node.children) else None
            else:
                members = reversed(node.children) if isinstance(node.value, dict) else []
                node = next((child for child in members if child.key == step), None)
        return node

    def get(self, path: Path) -> Any:
        node = self.find(path)
        return node.value if node else None

    def set(self, path: Path, value: Any) -> None:
        """Replace a value, or add it last to its object, making the objects above it as needed."""
        if self.root is None:
            newline = self._newline
            self._reset((self.text.rstrip() + newline if self.text.strip() else "") + "{}" + newline)
        if node := self.find(path):
            self._splice(node.start, node.end, self._format(value, self._indent_at(node.lead)))
        elif (parent := self.find(path[:-1])) is None or parent.value is None:
            self.set(path[:-1], {path[-1]: value})
        else:
            self._insert(self._expect(parent, dict, path[:-1]), json.dumps(path[-1], ensure_ascii=False) + ": ", value)

    def append(self, path: Path, value: Any) -> None:
        if (parent := self.find(path)) is None or parent.value is None:
            self.set(path, [value])
        else:
            self._insert(self._expect(parent, list, path), "", value)

    def remove(self, path: Path) -> None:
        """Take a member out. Comments beside it stay. A key that is given twice goes both times."""
        while (node := self.find(path)) and (parent := self.find(path[:-1])):
            self._remove(node, parent)
            if isinstance(path[-1], int):
                break

    def _remove(self, node: Node, parent: Node) -> None:
        text = self.text
        start = len(text[: node.lead].rstrip(" \t\r\n"))
        end = node.comma + 1 if node.comma >= 0 else node.end
        kept = text[node.end : node.comma] if node.comma >= 0 and text[node.end : node.comma].strip() else ""
        index = next(number for number, child in enumerate(parent.children) if child is node)
        before = parent.children[index - 1] if index else None
        gap_start = (before.comma + 1) if before else parent.start + 1
        if "//" in text[gap_start:start] and not (kept + text[end:]).lstrip(" \t").startswith(("\r", "\n")):
            start = node.lead  # joining the lines would pull what follows into the comment
        text = text[:start] + kept + text[end:]
        if before and node.comma < 0:
            text = text[: before.comma] + text[before.comma + 1 :]
        closer = parent.end - 1 - (len(self.text) - len(text))
        if not text[parent.start + 1 : closer].strip():
            text = text[: parent.start + 1] + text[closer:]
        self._reset(text)

    @property
    def has_comments(self) -> bool:
        return "/" in _SCALAR.sub("", self.text)

    def _expect(self, node: Node, kind: type, path: Path) -> Node:
        if not isinstance(node.value, kind):
            name = ".".join(map(str, path)) or "the top level"
            message = f"`{name}` should be {'an object' if kind is dict else 'a list'}"
            raise LorimerError(message, file=self.file, line=self.line(node.start), remedy="Correct it.")
        return node

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    @property
    def _unit(self) -> str:
        first = self.root.children[0] if self.root and self.root.children else None
        return (self._indent_at(first.lead) if first else "") or "  "

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _format(self, value: Any, indent: str) -> str:
        if isinstance(value, OneLine) or not isinstance(value, dict | list | tuple) or not value:
            return json.dumps(value, ensure_ascii=False)
        inner = indent + self._unit
        if isinstance(value, dict):
            members = [f"{self._format(str(key), '')}: {self._format(each, inner)}" for key, each in value.items()]
        else:
            members = [self._format(each, inner) for each in value]
        opener, closer = ("{", "}") if isinstance(value, dict) else ("[", "]")
        lines = ",".join(self._newline + inner + member for member in members)
        return opener + lines + self._newline + indent + closer

    def _insert(self, parent: Node, prefix: str, value: Any) -> None:
        text, outer, closer = self.text, self._indent_at(parent.lead), parent.end - 1
        if not parent.children:
            indent = outer + self._unit
            member = self._newline + indent + prefix + self._format(value, indent)
            self._splice(len(text[:closer].rstrip(" \t\r\n")), closer, member + self._newline + outer)
            return
        last = parent.children[-1]
        at = last.comma + 1 if last.comma >= 0 else last.end
        if "\n" in text[parent.start : last.lead]:
            indent = self._indent_at(last.lead)
            member = self._newline + indent + prefix + self._format(value, indent)
            rest = _LINE_REST.match(text, at)
            comment = rest[0] if rest else ""
        else:
            member, comment = " " + prefix + json.dumps(value, ensure_ascii=False), ""
        self._splice(at, at + len(comment), comment + member + "," if last.comma >= 0 else "," + comment + member)

    def _splice(self, start: int, end: int, new: str) -> None:
        self._reset(self.text[:start] + new + self.text[end:], start)
