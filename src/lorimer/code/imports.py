"""The import graph of Python, JavaScript and TypeScript, Java and Go files."""

import posixpath
import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice, product

from lorimer.code import references
from lorimer.code.languages import WITH_SIGNATURES, extension
from lorimer.code.python_source import python_imports
from lorimer.code.trees import ParsedFile
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError

_JS_ENDS = (
    "",
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".mts",
    "/index.ts",
    "/index.tsx",
    "/index.js",
    "/src/index.ts",
)

_COMPILED_END = re.compile(r"\.[cm]?jsx?$")
_DECLARING = re.compile(r"go\.mod|package\.json|[tj]sconfig(\.\w+)?\.json")


def is_read(path: str) -> bool:
    """Whether a graph may ask for a file's text."""
    return extension(path) in WITH_SIGNATURES or bool(_DECLARING.fullmatch(posixpath.basename(path)))


class Graph:
    def __init__(self, paths: list[str], read: Callable[[str], str]) -> None:
        self.read = read
        self.files = {path for path in paths if extension(path) in WITH_SIGNATURES and "node_modules/" not in path}
        self._folders: dict[str, list[str]] = {}
        self._by_tail: dict[str, list[str]] = {}
        self._go_declared: dict[str, set[str]] = {}
        self._script_file = lru_cache(maxsize=4096)(self._find_script_file)
        self._parsed_script = cache(self._script)
        for path in self.files:
            self._folders.setdefault(path.rpartition("/")[0], []).append(path)
        for folder, files in self._folders.items():
            self._add_tails(folder, files)
        for same_tail in self._by_tail.values():
            same_tail.sort()
        self._prefixes: dict[tuple[str, str], list[str]] = {}
        for path in (path for path in paths if path.endswith((".json", "go.mod")) and "node_modules/" not in path):
            for scope, prefix, folder in self._declared(path):
                self._prefixes.setdefault((scope, prefix), []).append(folder)

    def _add_tails(self, folder: str, files: list[str]) -> None:
        """A Python module is named from the top of its package, and never from the middle."""
        for start in [0, *(slash.end() for slash in re.finditer("/", f"{folder}/") if folder)]:
            is_in_package = start and files[0][:start] + "__init__.py" in self.files
            ends = (".java",) if is_in_package else (".java", ".py")
            for path in files:
                if path.endswith(ends):
                    self._by_tail.setdefault(path[start:], []).append(path)

    def _declared(self, path: str) -> Iterator[tuple[str, str, str]]:
        """Names that stand for folders: the scope in which each holds, the name, and the folder."""
        folder, name = posixpath.split(path)
        if name == "go.mod" and (module := re.search(r"^module\s+(\S+)", self.read(path), re.MULTILINE)):
            yield "", module[1], folder
        elif name != "go.mod" and _DECLARING.fullmatch(name):
            try:
                settings = jsonc.JsonText(self.read(path))
            except LorimerError:
                return
            if name == "package.json" and isinstance(title := settings.get(["name"]), str):
                yield "", title, folder
                yield "", title, posixpath.join(folder, "src")
            aliases, base = (settings.get(["compilerOptions", key]) for key in ("paths", "baseUrl"))
            scope = posixpath.join(folder, "")
            if isinstance(base, str):
                yield scope, "", posixpath.join(folder, base)
            if not isinstance(aliases, dict):
                return
            for alias, targets in aliases.items():
                if not isinstance(targets, list):
                    continue
                for target in targets:
                    yield (
                        scope,
                        alias.removesuffix("*").removesuffix("/"),
                        posixpath.join(folder, str(base or ""), str(target).rstrip("*")),
                    )

    def _places(self, folder: str, name: str) -> Iterator[str]:
        """Where a name may lead from a file in a folder."""
        if name.startswith("."):
            yield posixpath.normpath(posixpath.join(folder, name))
            return
        scopes = ["", *(f"{folder}/"[: slash.end()] for slash in re.finditer("/", f"{folder}/") if folder)]
        prefixes = ["", *(name[: slash.start()] for slash in re.finditer("/", f"{name}/"))]
        for scope, prefix in product(scopes, prefixes):
            for target in self._prefixes.get((scope, prefix), ()):
                yield posixpath.normpath(posixpath.join(target, name[len(prefix) :].lstrip("/")))

    def importers(self, changed: Iterable[str]) -> Callable[[str], set[str]]:
        """What imports a file of the changed ones' languages. A script is parsed only if it seems to."""
        languages = set(map(_language, self.files.intersection(changed)))
        readers = {"py": self._python, "java": self._java, "go": self._go, "script": self._possible_script}
        seeming: dict[str, list[str]] = {}
        for files in self._folders.values():
            for path in files:
                if (language := _language(path)) in languages:
                    for target in readers[language](path, self.read(path)):
                        seeming.setdefault(target, []).append(path)

        def of(target: str) -> set[str]:
            found = set(seeming.get(target, ())) - {target}
            if found and _language(target) == "script":
                return {path for path in found if target in self._parsed_script(path)}
            return found

        return of

    def _possible_script(self, path: str, code: str) -> list[str]:
        return self._script_files(path, references.possible_script_imports(extension(path), code))

    def _script(self, path: str) -> list[str]:
        return self._script_files(path, references.script_imports(extension(path), self.read(path)))

    def _script_files(self, path: str, names: Iterable[str]) -> list[str]:
        folder = path.rpartition("/")[0]
        return [file for name in names for file in self._script_file(folder, name)]

    def _find_script_file(self, folder: str, name: str) -> list[str]:
        found: list[str] = []
        for place in self._places(folder, name):
            stems = (place, _COMPILED_END.sub("", place))
            files = ((stem + end).removeprefix("./") for stem in stems for end in _JS_ENDS)
            found += islice(filter(self.files.__contains__, files), 1)
        return found

    def _python(self, path: str, code: str) -> Iterator[str]:
        for dots, module, name in python_imports(code):
            parts = list(filter(None, f"{module}.{name}".split(".")))
            found = self._module(path, dots, parts)
            if not found and (module or dots):  # the name is not a module, but something in one
                found = self._module(path, dots, parts[:-1])
            yield from found

    def _module(self, path: str, dots: int, parts: list[str]) -> list[str]:
        tails = ["/".join(parts) + ".py", "/".join([*parts, "__init__.py"])]
        if dots:
            folder = _above(path.rpartition("/")[0], dots - 1)
            return [file for tail in tails if (file := folder + tail) in self.files]
        tails = list(filter(self._by_tail.__contains__, tails))
        if not tails:
            return []
        if parts and parts[0] in sys.stdlib_module_names:  # only a neighbour or a top-level module can hide those
            places = [
                (tail, posixpath.join(folder, tail)) for folder in (posixpath.dirname(path), "") for tail in tails
            ]
            found = [file for tail, file in places if file in _neighbours(self._by_tail[tail], file)]
        else:
            found = [file for tail in tails for file in _neighbours(self._by_tail[tail], path)]
        return [max(found, key=lambda file: _shared_length(file, path))] if found[1:] else found

    def _java(self, path: str, code: str) -> Iterator[str]:
        """A class of the same package, or of one imported whole, is used without an import of its own."""
        file = ParsedFile("java", code)
        words = {word for word in references.used_words(file) if word[0].isupper()}
        for name, is_whole in references.java_imports(file):
            folder = name.replace(".", "/")
            tails = [f"{folder}/{word}" for word in words] if is_whole else []
            for tail in [*tails, folder, posixpath.dirname(folder)]:
                yield from self._by_tail.get(f"{tail}.java", [])

    def _go(self, path: str, code: str) -> Iterator[str]:
        """An import names a package. Of its files, those count that declare a name which this one uses."""
        parsed = ParsedFile("go", code)
        self._go_declared[path] = references.go_declared(parsed)
        own = posixpath.dirname(path)
        folders = [place for name in references.go_imports(parsed) for place in self._places(own, name)]
        words = references.used_words(parsed)
        for folder in [*folders, own]:
            for file in self._folders.get("" if folder == "." else folder, []):
                if file.endswith(".go") and not file.endswith("_test.go") and words & self._go_names(file):
                    yield file

    def _go_names(self, file: str) -> set[str]:
        if file not in self._go_declared:
            self._go_declared[file] = references.go_declared(ParsedFile("go", self.read(file)))
        return self._go_declared[file]


def _language(path: str) -> str:
    return kind if (kind := extension(path)) in ("py", "java", "go") else "script"


@lru_cache(maxsize=64)
def _above(folder: str, levels: int) -> str:
    """With a slash at its end, unless it is the root."""
    return f"{posixpath.normpath(posixpath.join(folder, *['..'] * levels))}/".removeprefix("./")


def _neighbours(ordered: list[str], path: str) -> list[str]:
    """Of sorted paths, those beside a path begin the most like it."""
    at = bisect_left(ordered, path)
    return ordered[max(0, at - 1) : at + 1]


def _shared_length(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one, other]))
