"""A path that a rule's globs match, and a line that its pattern matches."""

import importlib
import re
import string
from typing import Any

from lorimer.core import globs
from lorimer.evals.scenario import leaves_the_trial

FILE = "example.py"
_CATEGORIES = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " ", "CATEGORY_NOT_WORD": " "}
_MAX_REPEATS = 500


def example_path(patterns: tuple[str, ...]) -> str | None:
    for glob in (glob for pattern in patterns if pattern[:1] != "!" for glob in globs.expand_braces(pattern)):
        path = re.sub(r"(?<!\\)\[(\w)[^\]]*\]", r"\1", glob.strip("/")).replace("**/", "").replace("?", "x")
        path = re.sub(r"(^|/)\*+$", rf"\1{FILE}", path).replace(".*", ".py")
        path = re.sub(r"\*+", "example", path).replace("\\", "")
        is_file = "." in path.rpartition("/")[2] or path.endswith("file")
        for candidate in (path, f"{path}/{FILE}")[:: 1 if is_file else -1]:
            if not leaves_the_trial(candidate) and globs.matches(patterns, candidate):
                return candidate
    return None if patterns else FILE


def _member(items: list[tuple[Any, Any]]) -> str:
    kind, value = str(items[0][0]), items[0][1]
    if kind == "NEGATE":
        taken = {chr(value) for kind, value in items if str(kind) == "LITERAL"}
        taken |= {chr(n) for kind, ends in items if str(kind) == "RANGE" for n in range(ends[0], min(ends[1], 127) + 1)}
        taken |= {*string.ascii_letters, *string.digits, "_"} if "CATEGORY_WORD" in str(items) else set()
        return next((char for char in "x1_ -" if char not in taken), "~")
    return _CATEGORIES.get(str(value), "x") if kind == "CATEGORY" else chr(value[0] if kind == "RANGE" else value)


def _spelled(parsed: Any) -> str:
    text = ""
    for code, value in parsed:
        kind = str(code)
        if kind == "LITERAL":
            text += chr(value)
        elif kind in ("ANY", "NOT_LITERAL"):
            text += "y" if value == ord("x") else "x"
        elif kind == "IN":
            text += _member(value)
        elif kind == "BRANCH":
            text += _spelled(value[1][0])
        elif kind == "SUBPATTERN":
            text += _spelled(value[-1])
        elif kind.endswith("_REPEAT"):
            text += (_spelled(value[2]) * min(value[0], _MAX_REPEATS))[: _MAX_REPEATS * 4]
    return text


def example_line(pattern: str) -> str | None:
    """The shortest text by the first choice at every turn. None where that fails, as it may with lookarounds."""
    line = _spelled(importlib.import_module("re._parser").parse(pattern))
    return line if line.strip() and re.search(pattern, line) else None
