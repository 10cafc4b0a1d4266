"""Reads Bash without a grammar: exactly for an ordinary command line, and loosely for one that tree-sitter rejects.

A rejected line may be valid Bash all the same, so it cannot just pass.
The loose reading keeps what matters to a guard (commands, their order, pipes, redirections, loops over words and
subshells) and treats every other keyword as a separator. It fails only on hundreds of nested substitutions, which
`analyse` calls unreadable.
"""

from __future__ import annotations

from lorimer.shell import syntax
from lorimer.shell.quoting import line_end, word_end
from lorimer.shell.syntax import ShellNode

_OPERATORS = {"&>>", "<<<", "&&", "||", "|&", ";;", "&>", ">>", ">|", ">&", "<&", "<>", "<<", *"<>|&;()\n"}
_SEPARATORS = ("if", "then", "elif", "else", "fi", "do", "!", "esac", "coproc")
_CLOSERS = {"(": ")", "{": "}", "for": "done", "select": "done", "while": "done", "until": "done"}
_KEYWORDS = frozenset((*_SEPARATORS, *_CLOSERS, "case", "function", "done", "}", "[", "[["))
_JOINTS = ("&&", "||", "|", "|&")
_MAX_DEPTH = 40


def _tokens(text: str) -> list[tuple[str, bool]]:
    """Each token, and whether it is an operator."""
    tokens = []
    at = 0
    while at < len(text):
        if text[at] in " \t":
            at += 1
        elif text.startswith("\\\n", at):
            at += 2
        elif text[at] == "#":
            at = line_end(text, at)
        elif (end := word_end(text, at)) > at and not (text[at:end].isdigit() and text[end : end + 1] in ("<", ">")):
            tokens.append((text[at:end], False))
            at = end
        else:
            end += len(_operator_at(text, end))
            tokens.append((text[at:end], True))
            at = end
    return tokens


def _operator_at(text: str, at: int) -> str:
    operator = text[at : at + 3]
    while operator[1:] and operator not in _OPERATORS:
        operator = operator[:-1]
    return operator


def parse_loosely(text: str) -> ShellNode:
    return _Parser(_tokens(text.replace("\r\n", "\n"))).block("", 0)


def parse_ordinary(text: str) -> ShellNode | None:
    """Simple commands with their redirections, pipes and lists. None when the text holds anything else."""
    tokens = _tokens(text)
    starts_command = True
    for token, is_operator in tokens:
        if is_operator and token in ("(", ")", ";;"):
            return None
        if starts_command and token in _KEYWORDS:
            return None
        if "(" in token and "case" in token.replace("(", " ").replace(";", " ").split():
            return None  # the `)` after a pattern would be taken for the end of a substitution
        starts_command = is_operator and "<" not in token and ">" not in token
    return _Parser(tokens).block("", 0)


class _Parser:
    def __init__(self, tokens: list[tuple[str, bool]]) -> None:
        self.tokens = tokens[::-1]

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[-ahead][0] if len(self.tokens) >= ahead else ""

    def block(self, closer: str, depth: int) -> ShellNode:
        block = ShellNode(syntax.SEQUENCE)
        joint, negated = "", False
        while self.tokens:
            token, is_operator = self.tokens[-1]
            if token == closer:
                self.tokens.pop()
                break
            if token in _SEPARATORS or (is_operator and token != "(" and "<" not in token and ">" not in token):
                negated = self.tokens.pop()[0] == "!"
                if token in _JOINTS:
                    joint = token
                elif token not in ("\n", "!"):
                    joint = ""
                continue
            node = self.command(depth)
            # A test that follows `!` means the opposite, so it is left undecided.
            syntax.join(
                block,
                joint,
                ShellNode(syntax.SEQUENCE, [node, ShellNode(syntax.SIMPLE, words=[":"])]) if negated else node,
            )
            negated = False
            joint = ""
        return block

    def command(self, depth: int) -> ShellNode:
        first = self.peek()
        if first == "function" and self.peek(2):
            self.tokens.pop()
            return self.function(depth)
        if (self.peek(2), self.peek(3)) == ("(", ")"):
            return self.function(depth)
        if first not in _CLOSERS:
            return self.rest(ShellNode(syntax.SIMPLE))
        self.tokens.pop()
        if depth > _MAX_DEPTH:
            return ShellNode(syntax.SEQUENCE)
        head = self.rest(ShellNode(syntax.SIMPLE)).words if first in ("for", "select") else []
        node = self.block(_CLOSERS[first], depth + 1)
        if first == "(":
            node.kind = syntax.SUBSHELL
        elif first in ("while", "until") and node.children:
            node = ShellNode(syntax.WHILE, [node.children[0], ShellNode(syntax.SEQUENCE, node.children[1:])])
        elif head:
            node = ShellNode(syntax.FOR, [node], head[2:] or ['"$@"'])
            node.name = head[0]
        return self.rest(node)

    def function(self, depth: int) -> ShellNode:
        function = ShellNode(syntax.FUNCTION)
        function.name = self.tokens.pop()[0]
        if (self.peek(), self.peek(2)) == ("(", ")"):
            del self.tokens[-2:]
        while self.peek() == "\n":
            self.tokens.pop()
        function.children = [self.command(depth + 1) if self.peek() in ("{", "(") else ShellNode(syntax.SEQUENCE)]
        return function

    def rest(self, node: ShellNode) -> ShellNode:
        """Take redirections and, for a simple command, words."""
        while self.tokens:
            token, is_operator = self.tokens[-1]
            if is_operator and ("<" in token or ">" in token):
                self.tokens.pop()
                has_word = self.tokens and not self.tokens[-1][1]
                node.redirects.append((token, self.tokens.pop()[0] if has_word else ""))
            elif is_operator or node.kind != syntax.SIMPLE:
                break
            else:
                node.words.append(self.tokens.pop()[0])
        return node
