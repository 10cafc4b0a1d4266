"""The shell commands that a document shows, in fences and in code spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lorimer.audit.outline import Line
from lorimer.shell import syntax
from lorimer.shell.fallback import parse_loosely

SHELL_FENCES = ("", "bash", "sh", "shell", "zsh", "console", "terminal", "fish", "powershell", "pwsh", "shell-session")
_ARROW = re.compile(r"\s[→←⇒]")
"""What follows an arrow explains the command."""
_MAX_CDS = 8
_SPACES = str.maketrans("\u00a0\u3000", "  ")
"""Editors and input methods put these where the writer meant a space."""
_PREFIXES = ("sudo", "time", "env", "exec", "command", "cross-env", "$")


@dataclass
class Snippet:
    line: Line
    words: list[str]
    folders: tuple[str, ...]
    """The `cd`s that came before it, in the same span or fence."""
    start: int
    end: int
    comment: str = ""
    """The comments above it in its fence."""

    def column(self, word: str) -> int:
        found = re.search(rf"(?<![\w./:-]){re.escape(word)}(?![\w:-])", self.line.text[self.start :])
        return self.start + found.start() if found else -1


def _commands(node: syntax.ShellNode, folders: list[str]) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    if node.kind == syntax.SIMPLE:
        words = [word.strip("\"'") for word in node.words]
        while words and (words[0] in _PREFIXES or re.match(r"\w+=", words[0])):
            del words[0]
        if words:
            yield words, tuple(folders[-_MAX_CDS:])
        if words[:1] == ["cd"] and len(words) > 1:
            folders.append(words[1])
    inner = list(folders) if node.kind == syntax.SUBSHELL else folders
    for child in node.children:
        yield from _commands(child, inner)


def _parsed(text: str, folders: list[str]) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    text = text.translate(_SPACES)
    if program := text.strip().partition(" ")[0]:  # `make test / make lint` is a choice
        text = text.replace(f" / {program} ", f" ; {program} ")
    # `<name>` is a placeholder here, not a redirection.
    return _commands(
        parse_loosely(re.sub(r"<([\w -]+)>", lambda found: "{" + found[1].replace(" ", "_") + "}", text)), folders
    )


def snippets(lines: list[Line]) -> Iterator[Snippet]:
    folders: list[str] = []
    group, comment, heredoc, continued = -1, "", "", False
    prompted = {line.group for line in lines if line.fence in SHELL_FENCES and line.text.lstrip().startswith("$ ")}
    for line in lines:
        if line.group != group:
            group, folders, comment, heredoc, continued = line.group, [], "", "", False
        if line.fence is None:
            for span in line.spans:
                if " " in span.code.translate(_SPACES).strip():
                    yield from (Snippet(line, *found, span.start, span.end) for found in _parsed(span.code, []))
        elif line.fence in SHELL_FENCES:
            text = line.text.strip()
            if heredoc or continued:
                heredoc = "" if text == heredoc else heredoc
            elif text.startswith("#"):
                comment += " " + text
            elif line.group in prompted and not text.startswith("$ "):
                pass  # what a command printed
            elif not re.search(r"[│├└─]", text):
                found = _parsed(_ARROW.split(text)[0].removesuffix("\\"), folders)
                yield from (Snippet(line, *command, 0, len(line.text.partition(" #")[0]), comment) for command in found)
                heredoc = opened[1] if (opened := re.search(r"<<-?\s*['\"]?(\w+)", text)) else ""
            continued = text.endswith("\\")


def program_paths(command: str) -> list[str]:
    """The repository's scripts that a hook's command starts."""
    found = []
    rooted = re.sub(r"""["']?(?:\$\{?\w*PROJECT_DIR\}?|\$\(git rev-parse --show-toplevel\))["']?/""", "./", command)
    for words, folders in _parsed(rooted, []):
        for word in _scripts(words):
            is_plain = re.fullmatch(r"[\w.][\w./ -]*", word) and "node_modules" not in word
            if is_plain and not folders and "-f " not in command:
                found.append(word)
    return found


def _scripts(words: list[str]) -> list[str]:
    """The program itself if it is a path, or else the script that it is given."""
    if "/" in words[0]:
        return words[:1]
    if words[0] in ("test", "[", "[[", "!", "echo", "printf", "grep", "rg"):
        return []
    return [word for word in words[1:3] if re.search(r"\.(?:sh|py|js|mjs|cjs|ts|rb|ps1)$", word)][:1]
