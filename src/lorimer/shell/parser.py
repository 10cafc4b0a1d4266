"""Parses Bash with tree-sitter, and hands what it rejects to the fallback."""

from __future__ import annotations

import sys

from lorimer.shell import syntax
from lorimer.shell.syntax import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_TREE_BYTES = 64 * 1024
"""tree-sitter cannot be interrupted, so longer text goes to the fallback, whose time is linear."""
_SIMPLE = ("command", "declaration_command", "unset_command", "variable_assignment", "variable_assignments")
_BLOCKS = ("program", "compound_statement", "do_group", "case_statement", "case_item", "c_style_for_statement")
_parsers: list[Any] = []


def _load(spec: Any) -> Any:
    """tree-sitter imports `re` for its queries and `enum` for its logger, which is a quarter of a hook's time.

    Neither is used here, so where they are not loaded yet, it gets stand-ins.
    """
    stand_in: Any = type(sys)("stand_in")
    stand_in.compile = stand_in.IntEnum = lambda *_, **__: None
    absent = [name for name in ("re", "enum") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent, stand_in))
    try:
        module = spec.loader.create_module(spec)
        spec.loader.exec_module(module)
        return module
    except Exception:  # another version may want more of them; the ordinary import follows
        return None
    finally:
        for name in absent:
            del sys.modules[name]


def _binding(package: str) -> Any:
    """A package's compiled module alone. Its `__init__` would import `typing` and `importlib.resources`."""
    name = f"{package}._binding"
    finder: Any = sys.meta_path[-1]
    if name not in sys.modules and getattr(finder, "__name__", "") == "PathFinder":
        outer = finder.find_spec(package)
        spec = outer and finder.find_spec(name, outer.submodule_search_locations)
        if module := spec and _load(spec):
            return module
    __import__(name)
    return sys.modules[name]


def parse(text: str) -> Node:
    """`text` has had its heredocs lifted."""
    source = text.encode("utf-8", "replace")
    # tree-sitter-bash drops a carriage return, and joins words across a backslash at the end of a line.
    if len(source) <= MAX_TREE_BYTES and "\r" not in text:
        if not _parsers:
            core = _binding("tree_sitter")
            _parsers.append(core.Parser(core.Language(_binding("tree_sitter_bash").language())))
        root = _parsers[0].parse(source).root_node
        if not root.has_error:
            try:
                return _convert(root)
            except (RecursionError, _Misread):
                pass
    from lorimer.shell.fallback import parse_loosely

    return parse_loosely(text)


class _Misread(Exception):
    """The grammar accepted the text, but not as Bash would."""


def _text(node: Any) -> str:
    text: str = node.text.decode("utf-8", "replace")
    return text


def _convert(node: Any) -> Node:
    kind = node.type
    if kind in _SIMPLE:
        return _simple(node)
    if kind == "redirected_statement":
        return _redirected(node)
    if kind == "list":
        return _list(node)
    if kind == "if_statement":
        return _conditional(node, [child for child in node.children if child.type in ("elif_clause", "else_clause")])
    if kind == "test_command" and not {"&", "|", "(", "<", ">"} & set(_text(node)):
        from lorimer.shell.fallback import parse_loosely

        return parse_loosely(_text(node))
    if kind == "negated_command":
        return Node(syntax.SEQUENCE, [_convert(node.named_children[-1]), Node(syntax.SIMPLE, words=[":"])])
    if kind == "for_statement":
        values = node.children_by_field_name("value")
        loop = Node(syntax.FOR, [_convert(node.child_by_field_name("body"))], _words(values) or ['"$@"'])
        loop.name = _text(node.child_by_field_name("variable"))
        return loop
    if kind == "while_statement":
        conditions = [_convert(child) for child in node.children_by_field_name("condition") if child.is_named]
        return Node(syntax.WHILE, [Node(syntax.SEQUENCE, conditions), _convert(node.child_by_field_name("body"))])
    if kind == "function_definition":
        function = Node(syntax.FUNCTION, [_convert(node.child_by_field_name("body"))])
        function.name = _text(node.child_by_field_name("name"))
        return function
    if kind in _BLOCKS or kind in ("pipeline", "subshell"):
        children = [_convert(child) for child in node.named_children if child.type != "comment"]
        return Node({"pipeline": syntax.PIPELINE, "subshell": syntax.SUBSHELL}.get(kind, syntax.SEQUENCE), children)
    return Node(syntax.WORDS, words=[_text(node)])


def _conditional(node: Any, later: list[Any]) -> Node:
    parts: list[list[Node]] = [[], []]
    side = node.type == "else_clause"
    for child in node.children:
        side = side or child.type == "then"
        if child.is_named and child.type not in ("comment", "elif_clause", "else_clause"):
            parts[side].append(_convert(child))
    condition, body = (Node(syntax.SEQUENCE, part) for part in parts)
    otherwise = [_conditional(later[0], later[1:])] if later else []
    return body if node.type == "else_clause" else Node(syntax.IF, [condition, body, *otherwise])


def _list(node: Any) -> Node:
    left, operator, right = (child for child in node.children if child.type != "comment")
    return Node(operator.type, [_convert(left), _convert(right)])


def _words(nodes: list[Any]) -> list[str]:
    """The grammar splits some single words (`$a/b`, `{a,b}c`) into nodes that touch."""
    words: list[str] = []
    end = -1
    for node in nodes:
        if node.start_byte == end:
            words[-1] += _text(node)
        else:
            words.append(_text(node))
        end = node.end_byte
    if any(word[:1] in "\n" or word.startswith("\\\n") for word in words):
        raise _Misread
    return words


def _simple(node: Any) -> Node:
    if node.type == "variable_assignment":
        return Node(syntax.SIMPLE, words=[_text(node)])
    simple = Node(syntax.SIMPLE)
    parts = [child for child in node.children if child.type != "comment"]
    gaps = (
        node.text[a.end_byte - node.start_byte : b.start_byte - node.start_byte]
        for a, b in zip(parts, parts[1:], strict=False)
    )
    if any(gap == b"\\\n" or b"\n" in gap.replace(b"\\\n", b"") for gap in gaps):
        raise _Misread
    simple.words = _words([child for child in parts if not child.type.endswith("_redirect")])
    for child in parts:
        if child.type.endswith("_redirect"):
            _attach(simple, child)
    return simple


def _redirected(node: Any) -> Node:
    body = node.child_by_field_name("body")
    whole = target = _convert(body) if body else Node(syntax.SIMPLE)
    # The grammar hangs the redirection in `a && b > f` on the whole list; Bash gives it to `b`.
    while target.kind in (syntax.AND, syntax.OR, syntax.PIPELINE):
        target = target.children[-1]
    for child in node.named_children:
        if child.type.endswith("_redirect"):
            _attach(target, child)
    return whole


def _attach(target: Node, redirect: Any) -> None:
    if redirect.type == "heredoc_redirect":
        raise _Misread
    operator = "".join(_text(c) for c in redirect.children if not c.is_named or c.type == "file_descriptor")
    word, *more = _words([c for c in redirect.named_children if c.type != "file_descriptor"]) or [""]
    if operator.endswith("-"):
        word, more = "", [word, *more] if word else []
    target.redirects.append((operator, word))
    target.words += more
