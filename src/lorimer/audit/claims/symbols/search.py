"""Looks for all names at once. Today's files are read once, and of the past only the versions that differ."""

import hashlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols.names import Symbol
from lorimer.audit.context import AuditContext
from lorimer.audit.history import Revision
from lorimer.audit.reader import MAX_FILE_BYTES
from lorimer.audit.tree import within

_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))
_BATCH = 400
_FEW_WORDS = 25
"""Up to here, a search for each word is quicker than splitting a file into its words."""


class Leftover(NamedTuple):
    path: str
    is_declaration: bool


class _FileVersion(NamedTuple):
    path: str
    blob: str
    ages: range
    """Of the commits that hold it."""


class _Sieve:
    """The cost of a file does not grow with the number of names."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self._by_word: dict[bytes, dict[Symbol, list[frozenset[bytes]]]] = {}
        """Under the longest word of each trigger."""
        self._uses = Counter[bytes]()
        for symbol in symbols:
            for trigger in symbol.triggers:
                self._by_word.setdefault(max(trigger, key=len), {}).setdefault(symbol, []).append(trigger)
                self._uses.update(trigger)
        self._words = set(self._uses)

    def words_in(self, data: bytes) -> set[bytes]:
        if len(self._words) <= _FEW_WORDS:
            return {word for word in self._words if word in data}
        return self._words.intersection(data.translate(_ONLY_WORDS).split())

    def candidates(self, words: set[bytes]) -> set[Symbol]:
        """Those that a file with these words may hold."""
        entries = (entry for word in words for entry in self._by_word.get(word, {}).items())
        return {symbol for symbol, triggers in entries if any(map(words.issuperset, triggers))}

    def forget(self, symbol: Symbol) -> None:
        for trigger in symbol.triggers:
            self._by_word[max(trigger, key=len)].pop(symbol, None)
            self._uses.subtract(trigger)
            self._words.difference_update(word for word in trigger if not self._uses[word])


def _is_quoted(symbol: Symbol, data: bytes) -> bool:
    """A test that makes up a tool of that name declares nothing."""
    return type(symbol) is Symbol and not symbol.text.isupper() and f'"{symbol.text}"'.encode() in data


class SourceSearch:
    def __init__(self, context: AuditContext, symbols: set[Symbol]) -> None:
        self._context = context
        self._role = cache(role_of)
        self.alive: dict[Symbol, str] = {}
        """With a file that shows it."""
        self._blobs_today: dict[str, str] = {}
        self._declarations: dict[Symbol, list[_FileVersion]] = {}
        self._folders_read: dict[int, set[str]] = {}
        """By the age of a commit."""
        self._read_today(symbols)
        self._missing = _Sieve(symbols - self.alive.keys())

    def _read_today(self, symbols: set[Symbol]) -> None:
        sieve = _Sieve(symbols)
        for path, data in self._today(FileRole.SOURCE, FileRole.SETTINGS):
            for symbol in sieve.candidates(sieve.words_in(data)):
                if symbol.is_alive(path, data):
                    self.alive[symbol] = path
                    sieve.forget(symbol)
            if len(self.alive) == len(symbols):
                return
            if self._role(path) is FileRole.SOURCE:
                blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
                self._blobs_today[path] = blob

    def _today(self, *roles: FileRole) -> Iterator[tuple[str, bytes]]:
        return self._context.reader.contents(path for path in self._context.now.files if self._role(path) in roles)

    @cached_property
    def once_declared(self) -> set[Symbol]:
        """Of the missing names. Read it only once history has been asked."""
        return set(self._declarations)

    @cached_property
    def leftovers(self) -> dict[Symbol, Leftover]:
        """Of the names that history has shown, those in tests and examples. Most audits never need to read these."""
        sieve = _Sieve(self.once_declared)
        found: dict[Symbol, Leftover] = {}
        for path, data in self._today(FileRole.SUPPORT, FileRole.SAMPLE):
            for symbol in sieve.candidates(sieve.words_in(data)):
                if symbol.is_alive(path, data):
                    found[symbol] = Leftover(path, symbol.is_declared(path, data) and not _is_quoted(symbol, data))
                    if found[symbol].is_declaration:
                        sieve.forget(symbol)
        return found

    def _differing(self, commit: Revision, *roles: FileRole) -> list[tuple[str, str]]:
        """A commit's files that are not as they are today. If git cannot list them, the audit says so."""
        blobs = (self._context.reader.files_at(commit.id) or {}).items()
        return [
            (path, blob) for path, blob in blobs if self._blobs_today.get(path) != blob and self._role(path) in roles
        ]

    @cached_property
    def _unread(self) -> list[_FileVersion]:
        """Every version of a source file but today's, by path. No other can declare a name that is missing."""
        history, base, versions = self._context.history, self._context.base, []
        end = len(history.commits)
        for path, blob in self._differing(history.commits[0], FileRole.SOURCE):
            changes = history.changes.get(path)
            versions.append(_FileVersion(path, blob, range(changes[0].commit.age + 1 if changes else end)))
        if base and base.commit.age == end:  # it is not on the line of first parents
            differing = self._differing(base.commit, FileRole.SOURCE, FileRole.SUPPORT)
            versions += (_FileVersion(path, blob, range(end, end + 1)) for path, blob in differing)
        for path, changes in history.changes.items():
            if self._role(path) in (FileRole.SOURCE, FileRole.SUPPORT):
                starts = [change.commit.age + 1 for change in changes]
                spans = zip(changes, starts, [*starts[1:], end], strict=True)
                versions += (_FileVersion(path, c.replaced, range(*ages)) for c, *ages in spans if c.replaced)
        return sorted(versions, key=lambda version: version.path)

    def read_past(self, folders: dict[Revision, set[str]]) -> None:
        """Reads these folders of each commit. Git and the sieve both work less when they get many commits at once."""
        ages = sorted(c.age for c in folders if not folders[c] <= self._folders_read.get(c.age, set()))
        if not ages:
            return
        for commit, names in folders.items():
            self._folders_read.setdefault(commit.age, set()).update(names)
        wanted, unread = [], []
        for version in self._unread:
            held = ages[bisect_left(ages, version.ages.start) : bisect_left(ages, version.ages.stop)]
            if any(within(version.path, folder) for age in held for folder in self._folders_read[age]):
                wanted.append(version)
            else:
                unread.append(version)
        self._unread = unread
        for _, versions in groupby(self._contents(wanted), lambda pair: pair[0].path):
            self._note_declarations(versions)

    def _contents(self, versions: list[_FileVersion]) -> Iterator[tuple[_FileVersion, bytes]]:
        for start in range(0, len(versions), _BATCH):
            batch = versions[start : start + _BATCH]
            if (contents := self._context.reader.blobs([each.blob for each in batch])) is None:
                continue  # the audit reports that git's evidence is missing
            for version, data in zip(batch, contents, strict=True):
                if len(data) <= MAX_FILE_BYTES and b"\0" not in data:
                    yield version, data

    def _note_declarations(self, versions: Iterable[tuple[_FileVersion, bytes]]) -> None:
        """Of one file. After its first version, only the lines that are new go through the sieve."""
        words: set[bytes] = set()
        first = b""
        seen: set[bytes] = set()
        for version, data in versions:
            if first:
                seen = seen or set(first.split(b"\n"))
                new = set(data.split(b"\n")) - seen
                seen |= new
                words |= self._missing.words_in(b"\n".join(new))
            else:
                words, first = self._missing.words_in(data), data
            for symbol in self._missing.candidates(words):
                if symbol.is_declared(version.path, data):
                    self._declarations.setdefault(symbol, []).append(version)

    def declaring(self, symbol: Symbol, commit: Revision) -> list[str]:
        """The files that declared a name that is missing today, among those that were read."""
        return sorted(version.path for version in self._declarations.get(symbol, []) if commit.age in version.ages)
