"""Finds the ends of quotes and substitutions, and lifts heredocs out of a command line."""

from __future__ import annotations

HEREDOC = "/dev/heredoc/"
_BREAKS = " \t\n;&|<>()"
_SPECIAL = frozenset(_BREAKS + "\\'\"`$")
_USUAL_WORD = 100
"""So many plain characters are passed over in the quick way."""


def skip(text: str, at: int) -> int:
    """The index after the escape, quote or substitution that starts at `at`; after the character for anything else."""
    char = text[at]
    if char == "\\":
        return min(at + 2, len(text))
    if char == "'":
        return text.find("'", at + 1) + 1 or len(text)
    if char == '"':
        return _until(text, at + 1, '"', "\\$`")
    if char == "`":
        return _until(text, at + 1, "`", "\\")
    pair = text[at : at + 2]
    if pair == "$'":
        return _until(text, at + 2, "'", "\\")
    if pair == "${":
        return _until(text, at + 2, "}", "\\$`\"'")
    if pair in ("$(", "<(", ">("):
        return _until(text, at + 2, ")", "\\$`\"'(#")
    if char == "(":
        return _until(text, at + 1, ")", "\\$`\"'(#")
    return at + 1


def _until(text: str, at: int, closer: str, nested: str) -> int:
    while at < len(text):
        char = text[at]
        if char == closer:
            return at + 1
        if char not in nested or (closer == '"' and text.startswith("$'", at)):
            at += 1
        elif char == "#":
            at = (text.find("\n", at) + 1 or len(text)) if text[at - 1] in " \t\n" else at + 1
        else:
            at = skip(text, at)
    return len(text)


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end == -1 else end


def word_end(text: str, at: int) -> int:
    start = at
    for char in text[at : at + _USUAL_WORD]:
        if char in _SPECIAL:
            break
        at += 1
    if text[at : at + 1] == " ":
        return at
    while at < len(text):
        is_array = text[at] == "(" and at > start and text[at - 1] in "=!@+"
        if text[at] in _BREAKS and not is_array and not (at == start and text[at : at + 2] in ("<(", ">(")):
            break
        at = skip(text, at)
    return at


def lift_heredocs(text: str, bodies: list[tuple[str, bool]]) -> str:
    """Turn each heredoc into a redirection from `HEREDOC` + its number, adding its body and whether it expands.

    tree-sitter-bash rejects several valid heredocs (two on a line, one before a pipe), and does not look for
    backquotes in their bodies.
    """
    if "<<" not in text:
        return text
    parts: list[str] = []
    waiting: list[tuple[int, str, bool]] = []
    quoted = [False]  # one entry for each open `$(` or `(`: whether it is now inside double quotes
    at = copied = 0
    while at < len(text):
        char = text[at]
        if (
            char == "\\"
            or text.startswith("$((", at)
            or (not quoted[-1] and (char == "'" or text[at : at + 2] in ("$'", "((")))
        ):
            at = skip(text, at)
        elif char == '"':
            quoted[-1], at = not quoted[-1], at + 1
        elif text.startswith("$(", at) or (char == "(" and not quoted[-1]):
            quoted.append(False)
            at += 2 if char == "$" else 1
        elif quoted[-1]:
            at += 1
        elif char == "#" and (at == 0 or text[at - 1] in _BREAKS):
            at = line_end(text, at)
        elif text.startswith("<<<", at):
            at += 3
        elif text.startswith("<<", at):
            tabs = text.startswith("-", at + 2)
            start = at + 3 if tabs else at + 2
            while text[start : start + 1] in (" ", "\t"):
                start += 1
            end = word_end(text, start)
            name = text[start:end].replace("\\", "").replace("'", "").replace('"', "")
            waiting.append((len(bodies), name, tabs))
            parts += [text[copied:at], f"< {HEREDOC}{len(bodies)} "]
            bodies.append(("", name == text[start:end]))
            at = copied = end
        elif char == "\n" and waiting:
            parts.append(text[copied : at + 1])
            at += 1
            for number, name, tabs in waiting:
                body, at = _body(text, at, name, tabs)
                bodies[number] = (body, bodies[number][1])
            waiting, copied = [], at
        else:
            if char == ")" and len(quoted) > 1:
                quoted.pop()
            at += 1
    return "".join(parts) + text[copied:]


def _body(text: str, at: int, name: str, tabs: bool) -> tuple[str, int]:
    lines: list[str] = []
    while at < len(text):
        end = text.find("\n", at) + 1 or len(text)
        line = text[at:end].lstrip("\t") if tabs else text[at:end]
        if line.rstrip("\r\n") == name.rstrip("\r"):
            return "".join(lines), end
        if name and line.startswith(name + ")"):  # bash also ends a body at `EOF)`
            return "".join(lines), end - len(line) + len(name)
        lines.append(line)
        at = end
    return "".join(lines), len(text)
