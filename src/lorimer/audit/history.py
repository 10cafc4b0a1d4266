"""The first-parent line of commits that leads to HEAD, and when each path came and went along it."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lorimer.audit.reader import Reader
from lorimer.audit.tree import Paths

MAX_COMMITS = 10_000
LONG = 20
"""With this many commits, "it was never here" means something."""
_SIMILAR = 75
"""The per cent of a file that a plain rename keeps."""
_MARK = "%x01%x02"
_LOG = ("log", "--first-parent", "-m", "--root", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv")


@dataclass(frozen=True, eq=False)
class Revision:
    id: str
    age: int
    """How many commits come after it. HEAD's is 0."""
    date: str
    subject: str


class FileChange(NamedTuple):
    commit: Revision
    replaced: str
    """The id of the content that the file had until then. Empty if it was no regular file."""


class _Walk(NamedTuple):
    commits: list[Revision]
    changes: dict[str, list[FileChange]]
    events: dict[str, list[tuple[Revision, bool]]]
    """For each file, the commits that added (True) or deleted it, newest first."""
    row: int


class Timeline:
    def __init__(self, reader: Reader, now: Paths) -> None:
        self._reader = reader
        self._now = now
        self._renames: dict[Revision, dict[str, str]] = {}
        self.rewritten: set[str] = set()
        """Of the renamed paths that were asked about, those that changed much as they moved, as in a split."""

    @cached_property
    def _walk(self) -> _Walk:
        """One pass over the commits answers for every path."""
        output = self._reader.git(
            *(*_LOG, "-z", "--raw", "--no-abbrev", f"--max-count={MAX_COMMITS}", f"--format={_MARK}%H %cs %s"),
            *("--ignore-missing", "HEAD", "--"),
        )
        walk = _Walk([], {}, {}, self._reader.last_row)
        for age, entry in enumerate(f"\0{output or ''}".split("\0\x01\x02")[1:]):
            heading, *fields = entry.split("\0")
            sha, date, subject = f"{heading} ".split(" ", 2)
            walk.commits.append(commit := Revision(sha, age, date, subject.strip()))
            for facts, path in zip(fields[::2], fields[1::2], strict=False):
                mode, _, replaced, _, status = facts.split()
                walk.changes.setdefault(path, []).append(FileChange(commit, replaced if mode[1:4] == "100" else ""))
                if status in ("A", "D"):
                    walk.events.setdefault(path, []).append((commit, status == "A"))
        return walk

    @property
    def commits(self) -> list[Revision]:
        """Newest first. Empty without git, and before the first commit."""
        return self._walk.commits

    @property
    def row(self) -> int:
        """The journal row in which the history was read."""
        return self._walk.row

    @cached_property
    def by_id(self) -> dict[str, Revision]:
        return {commit.id: commit for commit in self.commits}

    @property
    def is_long(self) -> bool:
        return len(self.commits) >= LONG

    def changing(self, path: str) -> list[Revision]:
        """The commits that changed a file, or anything in a folder, newest first."""
        files = [path, *self._now.files_under(path), *self.deleted.files_under(path)]
        commits = {change.commit for file in files for change in self.changes.get(file, [])}
        return sorted(commits, key=lambda commit: commit.age)

    @property
    def changes(self) -> dict[str, list[FileChange]]:
        """By file, newest first."""
        return self._walk.changes

    def name_at(self, path: str, commit: Revision) -> str:
        """A name for git of what a file held at a commit. It is the same for all commits that share that content."""
        changes = self.changes.get(path, [])
        later = bisect_left(changes, commit.age, key=lambda change: change.commit.age)
        if not later:
            return f"{self.commits[0].id}:./{path}"
        return changes[later - 1].replaced or f"{commit.id}:./{path}"

    def log(self, commits: list[Revision], paths: list[str], *options: str) -> list[tuple[Revision, str]]:
        """What `git log` prints of these paths for each of these commits. It leaves out those with nothing to show."""
        if not commits:
            return []
        specs = [f":(literal){path or '.'}" for path in paths]
        output = self._reader.git(
            *(*_LOG, "--no-walk=unsorted", "--stdin", f"--format={_MARK}%H", *options, "--", *specs),
            stdin="".join(f"{commit.id}\n" for commit in commits),
        )
        width = len(commits[0].id)
        entries = ((self.by_id.get(entry[:width]), entry[width:]) for entry in (output or "").split("\x01\x02"))
        return [(commit, body) for commit, body in entries if commit]

    @cached_property
    def _events(self) -> dict[str, list[tuple[Revision, bool]]]:
        return self._walk.events

    @cached_property
    def deleted(self) -> Paths:
        """Files that a commit held, and that are not there now."""
        return Paths(path for path in self._events if path not in self._now.files)

    def had_file(self, path: str, commit: Revision) -> bool:
        events = self._events.get(path)
        if events is None:  # untracked, or older than the commits that are read
            return len(self.commits) == MAX_COMMITS and path in self._now.files
        return next((added for when, added in events if when.age >= commit.age), not events[-1][1])

    def gone(self, pattern: str) -> list[str]:
        """The files and folders that a path or a glob used to name."""
        return [path for path in self.deleted.matching(pattern) if path not in self._now]

    def before_deletion(self, path: str) -> Revision | None:
        """The last commit that had a deleted file or folder. None if that is not known."""
        commit = self.deleted_in(path)
        return self.commits[commit.age + 1] if commit and commit.age + 1 < len(self.commits) else None

    def _files_under(self, path: str) -> list[str]:
        return [path] if path in self.deleted.files else self.deleted.files_under(path)

    def deleted_in(self, path: str) -> Revision | None:
        """The commit that took a file, or the last file of a folder. None if that is not committed yet."""
        last = [self._events[file][0] for file in self._files_under(path)]
        if not last or any(added for _, added in last):
            return None
        return min((commit for commit, _ in last), key=lambda commit: commit.age)

    def renamed_to(self, path: str) -> str | None:
        """Where git's own record says that a deleted file or folder went, if it is still there."""
        asked = path
        for _ in range(10):
            if (commit := self.deleted_in(path)) is None:
                return None
            renames = self._renames_in(commit)
            if path in self.rewritten:
                self.rewritten.add(asked)
            last = {file: file[len(path) :] for file in self._files_under(path) if self._events[file][0][0] == commit}
            homes = Counter(
                renames[file].removesuffix(rest)
                for file, rest in last.items()
                if file in renames and renames[file].endswith(rest)
            )
            if sum(file in renames for file in last) > max(homes.values(), default=0):
                self.rewritten.add(asked)  # its files went several ways
            # A folder went where most of its files went, and not where one of them was salvaged.
            path = next((home for home, count in homes.items() if count * 2 > len(last)), "")
            if not path or path in self._now:
                return path or None
        return None

    def _renames_in(self, commit: Revision) -> dict[str, str]:
        if commit not in self._renames:
            listing = self._reader.git(
                *("diff-tree", "-r", "-z", "-M", "--no-rename-empty", "--relative", "--diff-filter=R", "--name-status"),
                *(f"{commit.id}^", commit.id),
            )
            fields = (listing or "").split("\0")
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=False))
            scores = zip(fields[1::3], fields[0::3], strict=False)
            self.rewritten.update(path for path, status in scores if int(status[1:]) < _SIMILAR)
        return self._renames[commit]
