"""Finds the files that a glob selects without trying them all, so that many rules do not cost rules times files."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain
from unicodedata import normalize

from lorimer.core import wildcard

_WILD = re.compile(r"\\.|\[.*\]|[*?\[\\]", re.DOTALL)
_Pieces = list[str]
"""What is known of a name: the text between its wildcards. One piece is the whole name."""
_AFTER_ALL = chr(0x10FFFF)
_FEW = 500
"""So many files are quicker to try than to narrow down by a search through all the names."""


def _folded(text: str) -> str:
    """With one sigma, since `lower` chooses between two by what follows."""
    return text.lower() if text.isascii() else normalize("NFC", text.lower()).replace("ς", "σ")


class _Ordered:
    """Names in order, so that those which begin alike are neighbours. Each has the files with it in their path."""

    def __init__(self, files: dict[str, list[str]]) -> None:
        self._names = sorted(files)
        self._files = [files[name] for name in self._names]
        self._before = [0, *accumulate(map(len, self._files))]

    def beginning(self, start: str) -> tuple[int, Iterator[list[str]]]:
        first, after = bisect_left(self._names, start), bisect_left(self._names, start + _AFTER_ALL)
        return self._before[after] - self._before[first], map(self._files.__getitem__, range(first, after))


class PathIndex:
    """Paths by the names in them. Each part of the index is built when a question first needs it."""

    def __init__(self, files: Sequence[str]) -> None:
        self.files = files
        self.count = cache(self._count)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            for name in _folded(path).split("/"):
                found.setdefault(name, []).append(path)
        return found

    @cached_property
    def _forwards(self) -> _Ordered:
        return _Ordered(self._by_name)

    @cached_property
    def _backwards(self) -> _Ordered:
        return _Ordered({name[::-1]: paths for name, paths in self._by_name.items()})

    @cached_property
    def _all_names(self) -> str:
        return "/" + "/".join(self._by_name) + "/"

    def _containing(self, text: str) -> Iterator[list[str]]:
        names, end = self._all_names, 0
        while (at := names.find(text, end)) >= 0:
            end = names.index("/", at)
            yield self._by_name[names[names.rindex("/", 0, at) + 1 : end]]

    def _choices(self, names: list[_Pieces]) -> Iterator[tuple[int, Iterator[list[str]]]]:
        """Ways to reach the files, each with how many it leads to."""
        for paths in (self._by_name.get(pieces[0], []) for pieces in names if len(pieces) == 1):
            yield len(paths), iter([paths])
        for first, *_, last in (pieces for pieces in names if len(pieces) > 1):
            if first:
                yield self._forwards.beginning(first)
            if last:
                yield self._backwards.beginning(last[::-1])

    def _near(self, names: list[_Pieces]) -> Iterator[str]:
        """Every file with all these names, and few others: those with the rarest name, or start or end of one."""
        fewest, groups = len(self.files), None
        for count, choice in self._choices(names):
            if count < fewest:
                fewest, groups = count, choice
            if fewest <= _FEW:
                break
        inner = max((piece for pieces in names for piece in pieces[1:-1]), key=len, default="")
        if fewest > _FEW and len(inner) > 1:
            groups = self._containing(inner)
        return iter(self.files) if groups is None else chain.from_iterable(groups)

    def candidates(self, glob: str) -> Iterator[str]:
        """The files that are worth trying for a glob, in any case. One may come twice."""
        return self._near([_WILD.split(name) for name in _folded(glob).split("/")])

    def selected(self, rooted: list[str]) -> Iterator[str]:
        """Each file that `wildcard.selects` accepts, once."""
        tried = set()
        for path in (path for glob in rooted if not glob.startswith("!") for path in self.candidates(glob)):
            if path not in tried:
                tried.add(path)
                if wildcard.selects(rooted, path):
                    yield path

    def _count(self, text: str) -> int:
        """In how many paths a text stands, where a path is written between `\\n/` and `\\n`."""
        names = re.split("[/\n]", f"\0{_folded(text)}\0")
        near = self._near([name.split("\0") for name in names if name])
        return len({path for path in near if text in f"\n/{path}\n"})


_last = [PathIndex(())]


def index_of(files: Sequence[str]) -> PathIndex:
    """A command asks about one list for rule after rule, so the last list's index is kept. The list must not change."""
    if not files:
        return PathIndex(files)
    if (index := _last[0]).files is not files:
        index = _last[0] = PathIndex(files)
    return index
