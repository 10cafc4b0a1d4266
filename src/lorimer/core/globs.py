"""The glob matcher.

A rule's `paths` mean what they mean to Claude Code: gitignore plus braces, ignoring case, and a trailing `/**` anchors
nothing. `rooted` restates a pattern as plain globs from the repository root, the form that other agents read.
"""

import re
from collections.abc import Iterable

from lorimer.core.errors import LorimerError
from lorimer.core.wildcard import escape, selects

MAX_ALTERNATIVES = 1000


def split_patterns(value: object) -> list[str]:
    """The patterns in a list or a comma-separated string. A comma inside braces separates nothing."""
    if isinstance(value, (list, tuple)):
        return [pattern for item in value for pattern in split_patterns(item)]
    if value is None:
        return []
    text, parts, depth, start = str(value), [], 0, 0
    for index, char in enumerate(text):
        if char == "{":
            depth += 1
        elif char == "}":
            depth = max(0, depth - 1)
        elif char in ",\n" and not depth:
            parts.append(text[start:index])
            start = index + 1
    cleaned = (part.strip().strip("\"'").strip() for part in [*parts, text[start:]])
    return [part for part in cleaned if part]


def expand_braces(pattern: str) -> list[str]:
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        return list(bracex.expand(pattern, keep_escapes=True, limit=MAX_ALTERNATIVES))
    except (bracex.ExpansionLimitException, RecursionError):
        message = f"the braces in `{pattern[:60]}` give more than {MAX_ALTERNATIVES:,} patterns"
        raise LorimerError(message, remedy="Use a wildcard.") from None


def rooted(pattern: str) -> list[str]:
    """One source pattern as brace-free globs from the root. A negation keeps its `!`."""
    sign = "!" if pattern.startswith("!") else ""
    return [sign + glob for plain in expand_braces(pattern[len(sign) :]) for glob in _rooted(plain)]


def _rooted(pattern: str) -> list[str]:
    if pattern in ("*/", "**/*/"):
        return ["*/**/*"]
    folder = pattern.endswith(("/**", "/"))
    pattern = pattern.removesuffix("/**").rstrip("/")
    if pattern in ("", "**", "*", "**/*"):
        return ["**/*"]
    glob = pattern.lstrip("/") if "/" in pattern else "**/" + pattern
    last = glob.rpartition("/")[2]
    if folder or (last == "*" and not glob.endswith("**/*")):
        return [glob + "/**/*"] if folder else [glob[:-1] + "**/*"]
    return [glob] if "." in last[1:] or last == "*" else [glob, glob + "/**/*"]


def rooted_all(patterns: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(glob for pattern in patterns for glob in rooted(pattern)))


def from_rooted(glob: str, *, names_anywhere: bool = False) -> str:
    """The source pattern that means what a plain glob from the root means.

    To some agents (`names_anywhere`) a glob with no slash matches at any depth.
    """
    sign = "!" if glob.startswith("!") else ""
    glob = glob[len(sign) :]
    anchored = glob.startswith(("./", "/"))
    glob = glob.removeprefix("./").lstrip("/")
    if glob in ("", "**") or (glob == "*" and names_anywhere):
        return sign + "**/*"
    if glob.endswith(("/**", "/")):
        return sign + glob.removesuffix("/**").rstrip("/") + "/**/*"
    return sign + ("/" + glob if "/" not in glob and (anchored or not names_anywhere) else glob)


def under(folder: str, pattern: str) -> list[str]:
    """A pattern that was written for a subfolder, restated from the root."""
    return [("!" if glob[0] == "!" else "") + f"{escape(folder)}/{glob.lstrip('!')}" for glob in rooted(pattern)]


def matches(patterns: Iterable[str], path: str) -> bool:
    """Whether source patterns select a path. As in gitignore, the last pattern that matches decides."""
    return selects([glob for pattern in patterns for glob in rooted(pattern)], path)


def required_text(glob: str) -> str:
    """The longest piece of text that a path must hold to match a glob: a quick way to rule most paths out.

    It is ASCII, because other letters can be composed in two ways.
    """
    return max(re.split(r"\[.*\]|[*?!/\\]|.?[^\0-\x7f]", glob), key=len)
