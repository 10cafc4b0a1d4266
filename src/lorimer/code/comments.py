"""Blanks the comments of a source file, keeping every line and column where it was."""

from __future__ import annotations

import re

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_SLASHES = r"(?<![:\\])//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"(?<![\w$\\{])#[^\n]*"
_TRIPLE = r"""\"{3}.*?\"{3}|'{3}.*?'{3}"""
# For each family: its extensions, its comments, and its strings, inside which a comment's sign means nothing.
_FAMILIES = (
    (
        "js jsx mjs cjs ts tsx mts cts go java kt kts scala groovy gradle swift dart cs c h cc cpp hpp m proto sol zig",
        _SLASHES,
        rf"{_TRIPLE}|`(?:[^`\\]|\\.)*+`|{_QUOTED}",
    ),
    ("rs", _SLASHES, r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)'"""),
    ("css scss less", _SLASHES, _QUOTED),
    ("php tf hcl", f"{_SLASHES}|{_HASH}", _QUOTED),
    ("py pyi", rf"#[^\n]*|^[ \t]*[rR]?(?:{_TRIPLE})", f"{_TRIPLE}|{_QUOTED}"),
    ("rb sh bash zsh pl r ex exs ps1 nix yml yaml toml", _HASH, _QUOTED),
    ("sql lua hs", r"--[^\n]*|/\*.*?(?:\*/|\Z)", _QUOTED),
    ("html xml vue svelte astro erb", rf"<!--.*?(?:-->|\Z)|{_SLASHES}", r'"[^"\n]*"'),
)
_BY_EXTENSION = {extension: family[1:] for family in _FAMILIES for extension in family[0].split()}
_WITH_HASH_COMMENTS = ("Dockerfile", "Makefile", "Gemfile", "Rakefile")
DOCUMENTS = ("md", "mdx", "mdc", "markdown", "rst", "txt", "adoc")


def extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name[1:] else ""


def is_code(path: str) -> bool:
    return extension(path) in _BY_EXTENSION and extension(path) not in ("yml", "yaml", "toml", "xml", "html")


def _is_operand(match: re.Match[str]) -> bool:
    """Whether what looks like a docstring continues an expression, as the text of a query often does."""
    before = match.string[max(0, match.start() - 200) : match.start()].rstrip()
    previous_line = before.rpartition("\n")[2]
    return match[0][0] != "#" and "#" not in previous_line and previous_line.endswith(tuple("([{,=+\\"))


def without_comments(path: str, text: str, *, strings_too: bool = False) -> str:
    """A docstring counts as a comment. A file of an unknown language is returned as it is."""
    kind = "sh" if path.rpartition("/")[2] in _WITH_HASH_COMMENTS else extension(path)
    if kind not in _BY_EXTENSION:
        return text
    comments, strings = _BY_EXTENSION[kind]

    def blank(match: re.Match[str]) -> str:
        is_comment = match[1] and not (kind in ("py", "pyi") and _is_operand(match))
        return re.sub(r"[^\n]", " ", match[0]) if is_comment or strings_too else match[0]

    return re.sub(f"({comments})|{strings}", blank, text, flags=re.DOTALL | re.MULTILINE)
