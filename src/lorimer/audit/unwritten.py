"""Source files that the project's people did not write, and that their conventions therefore do not bind."""

import posixpath
import re
from functools import cache

from lorimer.audit.moment import Moment
from lorimer.audit.tree import ancestors, join
from lorimer.core import globs, wildcard
from lorimer.core.errors import LorimerError

_HEAD = 600
_MINIFIED = 300
"""The mean length of a line."""
_NAMED = re.compile(r"(?:^|/)_*(?:generated|gen)_*/|[._](?:gen|generated|g|pb|pb2)\.\w+$")
_MARKED = re.compile(
    r"@generated|\bDO NOT (?:EDIT|MODIFY)\b|(?i:\b(?:file|code) (?:is |was )?(?:auto\w*[ -]?)?generated\b)"
)
_EACH_LINE = r"(?m)^([^#!\s]\S*)\s*$"
_LISTS = {
    ".gitattributes": r"(?m)^([^#\s]\S*)\s.*\blinguist-(?:generated|vendored)(?:=true)?(?!\S)",
    ".eslintignore": _EACH_LINE,
    "biome.json": r'"!!?([^"]+)"',
}
"""Files that leave code out of the project's own reviews and linting, with the shape of a pattern in each."""


class Unwritten:
    """By a file's name, by its first lines, or because the project does not hold it to its linter either."""

    def __init__(self, now: Moment) -> None:
        self._now = now
        self._left_out = cache(self._patterns_in)

    def _patterns_in(self, folder: str) -> list[str]:
        texts = ((shape, self._now.read(join(folder, name)) or "") for name, shape in _LISTS.items())
        try:
            return globs.rooted_all(pattern for shape, text in texts for pattern in re.findall(shape, text))
        except LorimerError:
            return []

    def __contains__(self, path: str) -> bool:
        for folder in ancestors(posixpath.dirname(path)):
            patterns = self._left_out(folder)
            if patterns and wildcard.selects(patterns, path[len(folder) :].lstrip("/")):
                return True
        text = self._now.read(path) or ""
        is_minified = len(text) > _MINIFIED * (text.count("\n") + 1)
        return bool(is_minified or _NAMED.search(path) or _MARKED.search(text[:_HEAD]))
