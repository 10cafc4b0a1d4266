"""The repository's paths, now and in its history, indexed for the questions that the checks ask."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorimer.audit.reader import Reader
from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.core.path_index import PathIndex
from lorimer.core.wildcard import escape, has_wildcard, match_name, match_path


def join(base: str, path: str) -> str:
    """A path from the root; the root itself is the empty string."""
    joined = posixpath.normpath(posixpath.join(base, path))
    return "" if joined == "." else joined


def ancestors(folder: str) -> list[str]:
    """A folder and each one above it, ending with the root."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]


def within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def stem(name: str) -> str:
    return name[: name.find(".", 1)] if "." in name[1:] else name


class Paths:
    """A set of files, and of the folders that hold them."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = dict.fromkeys(files)
        self.children: dict[str, list[str]] = {"": []}
        self.by_name: dict[str, list[str]] = {}
        self._named = cache(self._find_named)
        for path in self.files:
            while True:
                folder, _, name = path.rpartition("/")
                is_new = folder not in self.children
                self.children.setdefault(folder, []).append(name)
                self.by_name.setdefault(name, []).append(path)
                if not is_new:
                    break
                path = folder

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.children

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.by_name:
            found.setdefault(stem(name), []).append(name)
        return found

    def _below(self, folder: str) -> Iterator[str]:
        for name in self.children.get(folder, []):
            path = f"{folder}/{name}" if folder else name
            yield path
            if path in self.children:
                yield from self._below(path)

    def home_of(self, path: str) -> str:
        """The nearest folder above a missing path that exists."""
        return next(above for above in ancestors(posixpath.dirname(path)) if above in self)

    def files_under(self, folder: str) -> list[str]:
        return [path for path in self._below(folder) if path in self.files]

    @cached_property
    def index(self) -> PathIndex:
        return PathIndex(list(self.files))

    def selected(self, rooted: list[str]) -> Iterator[str]:
        """The files that a rule's globs select."""
        return self.index.selected(rooted)

    def matching(self, pattern: str) -> list[str]:
        """What a path or a glob from the root names."""
        if pattern in self:
            return [pattern]
        if not has_wildcard(pattern):
            return []
        return list(self._expand("", pattern.split("/")))

    def _expand(self, folder: str, parts: list[str]) -> Iterator[str]:
        if "**" in parts[:1]:
            glob = "/".join([escape(folder), *parts]).lstrip("/")
            paths = self._below(folder) if folder else self._named(parts[-1])
            yield from (path for path in paths if match_path(glob, path))
            return
        if has_wildcard(parts[0]) or "\\" in parts[0]:
            names = self.children.get(folder, [])
        else:
            names = parts[:1] if join(folder, parts[0]) in self else []
        for name in (name for name in names if name == parts[0] or match_name(parts[0], name)):
            path = f"{folder}/{name}" if folder else name
            yield from self._expand(path, parts[1:]) if parts[1:] else [path]

    def _find_named(self, pattern: str) -> list[str]:
        if not has_wildcard(pattern) or pattern in self.by_name:
            return self.by_name.get(pattern, [])
        end = pattern.rpartition("*")[2]
        end = "" if has_wildcard(end) or "\\" in end else end
        return [
            p for name, paths in self.by_name.items() if name.endswith(end) and match_name(pattern, name) for p in paths
        ]

    def ending(self, tail: str) -> list[str]:
        """What ends with a relative path or glob, at any depth."""
        found = self._named(tail.rpartition("/")[2])
        exact = [path for path in found if f"/{path}".endswith(f"/{tail}")]
        if exact or not has_wildcard(tail):
            return exact
        word = globs.required_text(tail)
        return [path for path in found if word in path and match_path(f"**/{tail}", path)]

    def with_any_extension(self, tail: str) -> list[str]:
        """What ends with a path that has the same name up to an extension."""
        folder, slash, name = tail.rpartition("/")
        base = name.rpartition(".")[0] if "." in name[1:] else name
        names = [n for n in self.by_stem.get(stem(name), []) if base in (n.rpartition(".")[0], stem(n)) and n != name]
        return [path for other in names for path in self.ending(folder + slash + other) if path in self.files]


def _submodules(reader: Reader, files: list[str]) -> list[str]:
    text = reader.read(".gitmodules") if ".gitmodules" in files else ""
    return re.findall(r"^\s*path\s*=\s*(\.?\w.*?)/?\s*$", text or "", re.MULTILINE)


class Tree(Paths):
    def __init__(self, reader: Reader) -> None:
        files = reader.files
        self.submodules = _submodules(reader, files)
        # Git lists a submodule as a file. A zip holds an empty folder for it, or nothing.
        unlisted = [] if reader.has_git else self.submodules
        empty = (path for path in unlisted if reader.stat(path) == "missing" or not reader.list_folder(path))
        super().__init__([*files, *empty])
        self.reader = reader
        self.row = 1 if reader.has_git else reader.last_row
        """The journal row that listed the files: git's first answer, or else the walk."""
        self._ignores: dict[str, list[tuple[str, str]]] = {}

    def is_in_a_submodule(self, path: str) -> bool:
        return any(within(path, module) for module in self.submodules)

    def is_ignored(self, path: str) -> bool:
        ignored = False
        for folder in reversed(ancestors(posixpath.dirname(path))):
            inner = path[len(folder) :].lstrip("/").replace("*", "x").lower()
            for glob, word in self._ignore_globs(folder):
                if word in inner and any(match_path(glob.removeprefix("!"), probe) for probe in (inner, inner + "/x")):
                    ignored = not glob.startswith("!")
        return ignored

    def _ignore_globs(self, folder: str) -> list[tuple[str, str]]:
        """Each glob, with a piece of text that a path must hold to match it."""
        if folder not in self._ignores:
            name = join(folder, ".gitignore")
            lines = (self.reader.read(name) or "" if name in self.files else "").lower().split("\n")
            try:
                rooted = globs.rooted_all(x.strip() for x in lines if x.strip() and x[0] != "#")
            except LorimerError:
                rooted = []
            self._ignores[folder] = [(g, globs.required_text(g)) for g in rooted]
        return self._ignores[folder]
