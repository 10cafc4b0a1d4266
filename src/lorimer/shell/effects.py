"""What a command line would do: the programs that it runs and the files that it touches, in order."""

from __future__ import annotations

import os
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final, Literal

    PlaceKind = Literal["", "remote", "throwaway"]
    FileEffectKind = Literal["read", "append", "edit", "replace", "delete", "move", "copy", "permissions"]
    HazardKind = Literal["downloaded code", "fork bomb", "replaced crontab", "unreadable", "unparsed"]
    Text = str | Callable[[], str]
    """A stream's content. Listing files is slow, so it may be a function, called only when the text is needed."""

# Text that cannot be known without running something stands in words and streams as one private-use character.
UNKNOWN = "\ue000"
UNSET = "\ue001"
"""A variable that nothing has set, and that may well be empty."""
DOWNLOAD = "\ue002"
"""Text from the network."""
UNCOMMITTED_DIFF = UNKNOWN + "diff\n"
"""Starts the outline of a patch that holds the working tree's changes."""
NEW_CONTAINER = UNKNOWN + "container"
"""The id of a container that the command line has just made."""
ARCHIVE = UNKNOWN + "archive\n"
"""Starts the outline of an archive: its files' names, with a NUL after each."""
EVERYTHING = UNKNOWN + "*"
"""A complete listing, such as of every process, that no filter has narrowed."""
CUT = UNKNOWN + "\ue004"
"""In a word, what differs among the items of a list that was too long to follow to its end."""
UNLISTED = "/…/"
"""In a path, any depth of a tree that is too large to list."""

LOCAL: Final = ""
REMOTE: Final = "remote"
"""Another machine or a running container, whose files cannot be inspected."""
REMOTE_HOME = "/home/remote"
THROWAWAY: Final = "throwaway"
"""A container that is made for this command. Only its mounts outlive it."""

READ: Final = "read"
APPEND: Final = "append"
EDIT: Final = "edit"
"""The new content is made from the old."""
REPLACE: Final = "replace"
DELETE: Final = "delete"
MOVE: Final = "move"
COPY: Final = "copy"
PERMISSIONS: Final = "permissions"
WRITES: Final = (APPEND, EDIT, REPLACE)


def is_known(text: str) -> bool:
    return UNKNOWN not in text and UNSET not in text and DOWNLOAD not in text


def shown(text: str) -> str:
    return text.replace(CUT, "…").replace(UNKNOWN, "…").replace(UNSET, "$…").replace(DOWNLOAD, "…")


def _shared_start(items: list[str]) -> str:
    first, last = min(items), max(items)
    return first[: next((at for at, char in enumerate(first) if char != last[at]), len(first))]


def stand_in(items: list[str]) -> str:
    """One word for many. It starts and ends as they all do, so that a list of caches still reads as one."""
    start = _shared_start(items)
    if all(item == start for item in items):
        return start
    return start + CUT + _shared_start([item[len(start) :][::-1] for item in items])[::-1]


def capped(items: list[str], most: int) -> list[str]:
    """The first items, and a stand-in for any others."""
    return [*items[:most], stand_in(items[most:])] if len(items) > most else items


def text_of(stream: Text | None) -> str:
    if stream is None:
        return UNKNOWN
    return stream if isinstance(stream, str) else stream()


def write_kind(*, appends: bool, edits: bool) -> FileEffectKind:
    if appends:
        return APPEND
    return EDIT if edits else REPLACE


class Place:
    """Where a command runs."""

    def __init__(self, kind: PlaceKind = LOCAL, mounts: list[tuple[str, str]] | None = None) -> None:
        self.kind = kind
        self.mounts = mounts or []
        """Each mount's path in the container, with its path on this machine or the name of its volume."""


HERE = Place()


@lru_cache(maxsize=256)
def _program(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2]
    return name.lower().removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")


class Run:
    """One program with its arguments expanded, and without the wrappers that started it."""

    def __init__(
        self, words: list[str], cwd: str, place: Place, stdin: Text | None, env: dict[str, str] | None = None
    ) -> None:
        self.words = words
        self.program = _program(words[0])
        self.args = words[1:]
        self.cwd = cwd
        self.place = place
        self.stdin = stdin
        self.env = env or {}
        """Variables that the command line sets for it."""
        self.parent: Run | None = None
        """The program that started it, such as a wrapper, a shell or a script."""
        self.via: Run | None = None
        """The project's task or script in whose text it was read. None for what the agent wrote itself."""
        self.code = ""
        """The program that an interpreter is given, where that is known."""

    def child(self, words: list[str], *, cwd: str | None = None, place: Place | None = None) -> Run:
        return Run(words, self.cwd if cwd is None else cwd, place or self.place, self.stdin, dict(self.env))

    def path(self, word: str) -> str:
        """An argument as an absolute path."""
        if word[:1] in (UNKNOWN, UNSET, DOWNLOAD) or (word[1:3] in (":\\", ":/") and word[0].isalpha()):
            return word.replace("\\", "/") if os.sep == "/" else os.path.normpath(word)
        if os.sep != "/":
            from lorimer.core.windows import native_path

            folder, unlisted, pattern = word.partition(UNLISTED)
            return native_path(folder, self.cwd) + unlisted + pattern
        joined = os.path.normpath(os.path.join(self.cwd, word))
        return joined[1:] if joined.startswith("//") else joined

    @property
    def display(self) -> str:
        return shown(" ".join([self.program, *self.args]))[:200]


class FileEffect:
    def __init__(self, kind: FileEffectKind, path: str, run: Run, *, recursive: bool = False, other: str = "") -> None:
        self.kind = kind
        self.path = path
        self.run = run
        self.recursive = recursive
        self.other = other
        """Where a move or a copy goes."""
        self.remote = run.place.kind == REMOTE
        self.without: list[str] = []
        """Patterns of the names that a copy leaves out."""
        self.volume = ""
        """The container volume that `path` lies in."""


class Hazard:
    """A danger in the shape of the command line itself, such as running downloaded text."""

    def __init__(self, kind: HazardKind, run: Run) -> None:
        self.kind = kind
        self.run = run


class Effects:
    def __init__(self) -> None:
        self.steps: list[Run | FileEffect | Hazard] = []
        self.contents: dict[str, Text] = {}
        """The text of the files that the command line writes, as far as it is known."""
        self.folders: set[str] = set()
        """The folders that it makes."""
        self.temporary: tuple[str, ...] = ()
        """The made-up paths of the temporary files and folders that it asks for."""
        self.is_partial = False
        """Whether following tasks, scripts and failures might find more."""
        self.is_approximate = False
        """Whether a step rests on a guess at what a program prints or finds, so that it may touch other files."""
        self.has_unread_code = False
        """Whether it may run commands that are not among the steps."""
        self._dropped: list[tuple[int, int, int]] = []

    def is_temporary(self, path: str) -> bool:
        return os.path.normpath(path).startswith(self.temporary)

    def note_skip(self) -> None:
        """Record that some commands are taken not to run. After a guess, they may."""
        self.has_unread_code |= self.is_approximate

    def guessed(self, output: Callable[[], str]) -> Text:
        """The same output, which counts as a guess once something depends on it."""

        def read() -> str:
            self.is_approximate = True
            return output()

        return read

    def drop_status(self, start: int, end: int | None = None) -> None:
        """Record that a failure of the steps from `start` to `end` would not stop any later step."""
        now = len(self.steps)
        if start < now:
            self._dropped.append((start, now if end is None else end, now))

    def must_succeed(self, run: Run, before: Run | None = None) -> bool:
        """Whether a program's failure would keep a later one from running, or else fail the whole command line."""
        index, limit = self.steps.index(run), self.steps.index(before) if before else len(self.steps)
        return self.stops(index, limit)

    def stops(self, failing: int, later: int) -> bool:
        """The same, by the steps' positions."""
        from bisect import bisect_right

        first, last = (bisect_right(self._dropped, at, key=lambda drop: drop[2]) for at in (failing, later))
        return not any(start <= failing < end for start, end, _ in self._dropped[first:last])

    @property
    def changes_files(self) -> bool:
        return any(isinstance(step, FileEffect) and step.kind != READ for step in self.steps)

    @property
    def moves(self) -> list[tuple[str, str]]:
        files = (step for step in self.steps if isinstance(step, FileEffect) and step.kind == MOVE)
        return [(file.path, file.other) for file in files if not file.remote]

    @property
    def copies(self) -> list[str]:
        """The known places on this machine that something is copied to."""
        files = (step for step in self.steps if isinstance(step, FileEffect) and step.kind == COPY)
        return [file.other for file in files if not file.remote and file.other and is_known(file.other)]

    @property
    def runs(self) -> list[Run]:
        return [step for step in self.steps if isinstance(step, Run)]

    def paths(self, *kinds: FileEffectKind) -> list[str]:
        """The files on this machine that are known to be touched in these ways."""
        files = (step for step in self.steps if isinstance(step, FileEffect) and step.kind in kinds)
        return list(dict.fromkeys(file.path for file in files if not file.remote and is_known(file.path)))
