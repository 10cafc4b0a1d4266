"""Reads a command line that tree-sitter rejects. It may be valid Bash all the same, so it cannot just pass.

It keeps what matters to a guard (commands, their order, pipes, redirections, loops over words and subshells) and treats
every other keyword as a separator. It fails only on hundreds of nested substitutions, which `analyse` calls unreadable.
"""

from __future__ import annotations

from lorimer.shell import syntax
from lorimer.shell.quoting import word_end
from lorimer.shell.syntax import Node

_OPERATORS = ("&>>", "<<<", "&&", "||", "|&", ";;", "&>", ">>", ">|", ">&", "<&", "<>", "<<", *"<>|&;()\n")
_SEPARATORS = ("if", "then", "elif", "else", "fi", "do", "!", "esac", "coproc")
_CLOSERS = {"(": ")", "{": "}", "for": "done", "select": "done", "while": "done", "until": "done"}
_MAX_DEPTH = 40


def _tokens(text: str) -> list[tuple[str, bool]]:
    """Each token, and whether it is an operator."""
    tokens = []
    at = 0
    while at < len(text):
        if text[at] in " \t" or text.startswith("\\\n", at):
            at += 1 + (text[at] == "\\")
        elif text[at] == "#":
            at = (text.find("\n", at) + 1 or len(text) + 1) - 1
        elif (end := word_end(text, at)) > at and not (text[at:end].isdigit() and text[end : end + 1] in ("<", ">")):
            tokens.append((text[at:end], False))
            at = end
        else:
            end += len(next(operator for operator in _OPERATORS if text.startswith(operator, end)))
            tokens.append((text[at:end], True))
            at = end
    return tokens


def parse_loosely(text: str) -> Node:
    return _Parser(_tokens(text.replace("\r\n", "\n"))).block("", 0)


class _Parser:
    def __init__(self, tokens: list[tuple[str, bool]]) -> None:
        self.tokens = tokens[::-1]

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[-ahead][0] if len(self.tokens) >= ahead else ""

    def block(self, closer: str, depth: int) -> Node:
        block = Node(syntax.SEQUENCE)
        joint, negated = "", False
        while self.tokens:
            token, is_operator = self.tokens[-1]
            if token == closer:
                self.tokens.pop()
                break
            if token in _SEPARATORS or (is_operator and token != "(" and "<" not in token and ">" not in token):
                negated = self.tokens.pop()[0] == "!"
                joint = token if token in ("&&", "||", "|", "|&") else joint if token in ("\n", "!") else ""
                continue
            node = self.command(depth)
            # A test that follows `!` means the opposite, so it is left undecided.
            _join(block, joint, Node(syntax.SEQUENCE, [node, Node(syntax.SIMPLE, words=[":"])]) if negated else node)
            negated = False
            joint = ""
        return block

    def command(self, depth: int) -> Node:
        first = self.peek()
        if first == "function" and self.peek(2):
            self.tokens.pop()
            return self.function(depth)
        if (self.peek(2), self.peek(3)) == ("(", ")"):
            return self.function(depth)
        if first not in _CLOSERS:
            return self.rest(Node(syntax.SIMPLE))
        self.tokens.pop()
        if depth > _MAX_DEPTH:
            return Node(syntax.SEQUENCE)
        head = self.rest(Node(syntax.SIMPLE)).words if first in ("for", "select") else []
        node = self.block(_CLOSERS[first], depth + 1)
        if first == "(":
            node.kind = syntax.SUBSHELL
        elif first in ("while", "until") and node.children:
            node = Node(syntax.WHILE, [node.children[0], Node(syntax.SEQUENCE, node.children[1:])])
        elif head:
            node = Node(syntax.FOR, [node], head[2:] or ['"$@"'])
            node.name = head[0]
        return self.rest(node)

    def function(self, depth: int) -> Node:
        function = Node(syntax.FUNCTION)
        function.name = self.tokens.pop()[0]
        if (self.peek(), self.peek(2)) == ("(", ")"):
            del self.tokens[-2:]
        while self.peek() == "\n":
            self.tokens.pop()
        function.children = [self.command(depth + 1) if self.peek() in ("{", "(") else Node(syntax.SEQUENCE)]
        return function

    def rest(self, node: Node) -> Node:
        """Take redirections and, for a simple command, words."""
        while self.tokens:
            token, is_operator = self.tokens[-1]
            if is_operator and ("<" in token or ">" in token):
                self.tokens.pop()
                node.redirects.append((token, self.tokens.pop()[0] if self.tokens and not self.tokens[-1][1] else ""))
            elif is_operator or node.kind != syntax.SIMPLE:
                break
            else:
                node.words.append(self.tokens.pop()[0])
        return node


def _join(block: Node, joint: str, node: Node) -> None:
    """Add a command after the block's last one. Lists stay flat, so that their length cannot exhaust the stack."""
    if not joint or not block.children:
        block.children.append(node)
        return
    kind = syntax.PIPELINE if joint in ("|", "|&") else joint
    holder = block
    while kind == syntax.PIPELINE and holder.children[-1].kind in (syntax.AND, syntax.OR):
        holder = holder.children[-1]
    last = holder.children[-1]
    if last.kind == kind:
        last.children.append(node)
    else:
        holder.children[-1] = Node(kind, [last, node])
