"""The audit's only way to the repository. It journals every access, and reads nothing outside the root."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Literal, TypeVar

from lorimer.audit.journal import Access, Arguments, JournalRow
from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.git import Git, GitError
from lorimer.core.plan import Plan
from lorimer.core.project import find_checkout
from lorimer.core.redact import redact
from lorimer.core.text import load

T = TypeVar("T")
PathState = Literal["file", "executable", "folder", "outside", "missing"]
MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_FILES = 500_000
_KEPT_TEXTS = 2000
_MAX_DEPTH = 50
_NOT_WALKED = {".git", "node_modules", ".venv", "__pycache__", ".tox", ".mypy_cache"}
# Checking signatures would start a program that the repository names.
_GIT_OPTIONS = ("-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "core.quotePath=false")


def decoded(data: bytes) -> str | None:
    """In a legacy encoding, paths and commands are still ASCII and can be checked. None for a binary file."""
    try:
        return load(data).text
    except LorimerError:
        return None if b"\0" in data else data.decode("utf-8", "replace").replace("\r\n", "\n")


class Reader:
    def __init__(self, root: str) -> None:
        self._plan = Plan(root)
        self.root = self._plan.root
        self.journal: list[JournalRow] = []
        self.row_of: dict[str, int] = {}
        """The journal row in which each file was read."""
        self.unreadable: dict[str, str] = {}
        checkout = find_checkout(self.root)
        self._top = checkout.root if checkout else self.root
        self.has_git = checkout is not None and not os.path.islink(os.path.join(self._top, ".git"))
        self.is_shallow = checkout is not None and os.path.exists(os.path.join(checkout.common_dir, "shallow"))
        self.git_failure: GitError | None = None
        """The first question that git could not answer. The audit reports it."""
        self._texts: dict[str, str | None] = {}
        self._past_texts: dict[str, str | None] = {}
        self._is_plain = cache(self._is_plain_folder)

    def _journalled(self, tool: Access, arguments: Arguments, access: Callable[[], tuple[T, int]]) -> T:
        started = time.perf_counter()
        result, size = access()
        milliseconds = round((time.perf_counter() - started) * 1000, 3)
        self.journal.append(JournalRow(len(self.journal) + 1, tool, arguments, size, milliseconds))
        return result

    @property
    def last_row(self) -> int:
        return len(self.journal)

    def note(self, tool: Access, arguments: Arguments, answer: str) -> str:
        """Journal an answer that is given from what has been read already."""
        return self._journalled(tool, arguments, lambda: (answer, len(answer)))

    def git(self, *args: str, stdin: str | None = None) -> str | None:
        """A fixed, read-only question. None is unknown: there is no repository, or `git_failure` says why."""
        options = (*_GIT_OPTIONS, f"--work-tree={self._top}")
        given = None if stdin is None else stdin.encode()
        output = self._ask_git(args, lambda git: [git.output(*options, *args, stdin=given)])
        return None if output is None else os.fsdecode(output[0])

    def _ask_git(self, args: tuple[str, ...], question: Callable[[Git], list[bytes]]) -> list[bytes] | None:
        def ask() -> tuple[list[bytes] | None, int]:
            try:
                answers = question(Git(self.root))
            except GitError as error:
                self.git_failure = self.git_failure or error
                return None, 0
            return answers, sum(map(len, answers))

        return self._journalled("git", {"args": [redact(arg) for arg in args]}, ask) if self.has_git else None

    def blobs(self, names: list[str]) -> list[bytes] | None:
        """The content of each of git's objects, in one process. One that git lacks is empty. None is unknown."""
        return self._ask_git(("cat-file", "--batch"), lambda git: [data or b"" for data in git.blobs(names)])

    def past_texts(self, names: list[str]) -> list[str | None]:
        """The text of each of git's objects; None for one that is binary or too large. The latest ones are kept."""
        if len(self._past_texts) > _KEPT_TEXTS:
            self._past_texts = {name: self._past_texts[name] for name in names if name in self._past_texts}
        if wanted := [name for name in dict.fromkeys(names) if name not in self._past_texts]:
            if (contents := self.blobs(wanted)) is None:  # the audit reports `git_failure`
                self._past_texts |= dict.fromkeys(wanted)
            else:
                for name, data in zip(wanted, contents, strict=True):
                    self._past_texts[name] = decoded(data) if len(data) <= MAX_FILE_BYTES else None
        return [self._past_texts[name] for name in names]

    def files_at(self, commit: str) -> dict[str, str] | None:
        """Each path with its object's id. None is unknown."""
        if (listing := self.git("ls-tree", "-r", "-z", commit)) is None:
            return None
        entries = (entry.partition("\t") for entry in listing.split("\0")[:-1])
        return {path: facts.rpartition(" ")[2] for facts, _, path in entries}

    @cached_property
    def files(self) -> list[str]:
        listed = self.git("ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard")
        is_left_out = not listed and self._top != self.root  # a folder that the repository around it ignores
        if listed is not None and not is_left_out:
            entries = listed.split("\0")[:-1]
            gone = {entry[2:] for entry in entries if entry[0] == "R"}
            return [path.rstrip("/") for path in dict.fromkeys(entry[2:] for entry in entries) if path not in gone]
        self.has_git = False
        return self._journalled("list", {"path": "."}, lambda: (found := self._walk(""), sum(map(len, found))))

    def list_folder(self, folder: str) -> list[str]:
        """Files that git does not list, because it ignores them."""
        inside = self._plan.resolve(folder) == folder
        return self._journalled("list", {"path": folder}, lambda: (self._walk(folder) if inside else [], 0))

    def _walk(self, top: str) -> list[str]:
        found: list[str] = []
        for folder, folders, names in os.walk(os.path.join(self.root, top)):
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            folders[:] = [name for name in folders if name not in _NOT_WALKED]
            prefix = folder[len(self.root) + 1 :].replace(os.sep, "/").rstrip("/")
            found += [f"{prefix}/{name}" if prefix else name for name in names + links]
            if len(found) > MAX_FILES:
                break
        return sorted(found)

    def _is_plain_folder(self, folder: str) -> bool:
        return not folder or self._is_unlinked(folder)

    def _is_unlinked(self, path: str) -> bool:
        """Whether it is spelled plainly and no link lies on the way to it. Each folder is looked at only once."""
        folder, slash, name = path.rpartition("/")
        if name.lower() in ("", ".", "..", ".git") or "\0" in name or (slash and not folder):
            return False
        if os.name == "nt" or path.count("/") > _MAX_DEPTH:  # Windows has junctions, drives and other separators
            return self._plan.resolve(path) == path
        return self._is_plain(folder) and not os.path.islink(f"{self.root}/{path}")

    def real(self, path: str) -> str | None:
        return path if self._is_unlinked(path) else self._plan.resolve(path)

    def stat(self, path: str) -> PathState:
        def look() -> tuple[PathState, int]:
            real = self.real(path)
            if real is None:
                return "outside", 0
            full = self._plan.absolute(real)
            if os.path.isfile(full):
                return "executable" if os.access(full, os.X_OK) else "file", 0
            return "folder" if os.path.isdir(full) else "missing", 0

        return self._journalled("stat", {"path": redact(path)}, look)

    def read(self, path: str, *, keep: bool = True) -> str | None:
        """A text file with `\\n` line ends; None when it is missing, binary, too large or behind a link to outside."""
        if path in self._texts:
            return self._texts[path]
        text = self._journalled("read", {"path": redact(path)}, lambda: self._read(path))
        self.row_of[path] = self.last_row
        if keep:
            self._texts[path] = text
        return text

    def _read(self, path: str) -> tuple[str | None, int]:
        real = self.real(path)
        data = read_bytes(self._plan.absolute(real), MAX_FILE_BYTES + 1) if real else None
        if data is None:
            self.unreadable[path] = "cannot be read" if real else "leads outside the repository"
            return None, 0
        if len(data) > MAX_FILE_BYTES:
            self.unreadable[path] = f"is larger than {MAX_FILE_BYTES >> 20} MiB"
            return None, len(data)
        try:
            return load(data).text, len(data)
        except LorimerError:
            self.unreadable[path] = "is not Unicode text"
            return decoded(data), len(data)

    def contents(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """The files of a search, without links and large files. One journal row covers them all."""
        self.note("search", {}, "")
        return self._contents(paths)

    def _contents(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            if self._is_unlinked(path):
                data = read_bytes(f"{self.root}/{path}", MAX_FILE_BYTES + 1)
                if data is not None and len(data) <= MAX_FILE_BYTES:
                    yield path, data

    def containing(self, needles: list[str], paths: Iterable[str]) -> dict[str, list[str]]:
        """For each string, the files that hold it. One journal row covers the whole search."""

        def search() -> tuple[dict[str, list[str]], int]:
            found: dict[str, list[str]] = {}
            size, encoded = 0, [(needle, needle.encode()) for needle in needles]
            for path, data in self._contents(paths):
                for needle, raw in encoded:
                    if raw in data:
                        found.setdefault(needle, []).append(path)
                size += len(data)
            return found, size

        return self._journalled("search", {"strings": [redact(n) for n in needles]}, search) if needles else {}

    def which(self, program: str) -> bool:
        """The one question about this machine. Nothing is opened or started."""
        return self._journalled("which", {"program": redact(program)}, lambda: (bool(shutil.which(program)), 0))
