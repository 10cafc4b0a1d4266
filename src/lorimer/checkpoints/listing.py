"""Asks git which files of a worktree hold content that no commit has, also those that plain `git status` hides."""

import os

from lorimer.checkpoints.regenerable import (
    CACHES,
    OUTPUTS,
    has_tool_mark,
    is_ignored_output,
    is_litter,
    is_made_by_a_tool,
    is_wholly_selected,
    may_be_output,
)
from lorimer.core.files import stamp
from lorimer.core.git import Git, GitError
from lorimer.core.project import Checkout, find_checkout
from lorimer.core.record import Record
from lorimer.core.wildcard import selects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.checkpoints.omission import Omission

GIT_SECONDS = 3.0
MAX_FOLDER_FILES = 2000
"""An ignored folder with more is left out: looking through it would slow every call."""
MAX_NESTED = 20
_STATUS = (
    "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignored=matching "
    "--ignore-submodules=none"
).split()
_SAFE_BRANCH = frozenset(("# branch.oid (initial)", "# branch.head (detached)", "# branch.ab +0 -0"))
_NAMED_LIKE_OUTPUT = CACHES | OUTPUTS


class SavingRules(Record):
    """The project's own word on what is worth saving."""

    prefix: str
    """The project's folder inside the worktree, with its slash, or nothing."""
    precious: list[str]
    regenerable: list[str]

    def is_precious(self, name: str) -> bool:
        return (
            bool(self.precious)
            and name.startswith(self.prefix)
            and selects(self.precious, name[len(self.prefix) :], or_inside=True)
        )

    def is_regenerable(self, name: str, *, is_folder: bool = False) -> bool:
        if not (self.regenerable and name.startswith(self.prefix)):
            return False
        return is_wholly_selected(self.regenerable, name[len(self.prefix) :], is_folder=is_folder)


class Hints(Record):
    """What one listing leaves for the next, so that it need not be asked again."""

    hidden: dict[str, tuple[str, dict[str, str]]]
    """For each repository, its index's stamp and then the blob of each file that `git status` does not look at."""
    crowded: dict[str, str]
    """Each folder that had too many files, with its stamp."""
    watched: list[str]
    """What a call has made where git does not look: outside the worktree, or as a repository of its own."""


def hidden_files(git: Git, *pathspecs: str, skipped_too: bool = True) -> dict[str, str]:
    """The blob of each file that is marked assume-unchanged or skip-worktree, by its path from the checkout's top."""
    found = {}
    for row in git.items("ls-files", "-z", "-v", "--stage", "--full-name", "--", *pathspecs):
        is_skipped = row[0] in "Ss"
        if skipped_too if is_skipped else row[0].islower():
            about, _, name = row.partition("\t")
            found[name] = about.split(" ")[2]
    return found


def walk(folder: str) -> list[str] | None:
    """The files and links under a folder, without what tools have made. None when there are too many."""
    found, todo = [], [folder]
    while todo:
        current = todo.pop()
        try:
            entries = list(os.scandir(current))
        except OSError:
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                found.append(entry.path)
            elif not is_made_by_a_tool(entry.path):
                todo.append(entry.path)
        if len(found) + len(todo) > MAX_FOLDER_FILES:
            return None
    return sorted(found)


class DirtyFiles:
    """Names are relative to the worktree's top with forward slashes, or absolute when they lie outside it."""

    def __init__(self, top: str, scope: SavingRules, hints: Hints) -> None:
        self.top = top
        self.scope = scope
        self.hints = hints
        self.names: list[str] = []
        self.ignored: set[str] = set()
        self.committed: dict[str, str] = {}
        """The mode and blob that HEAD has for each file which is modified or deleted."""
        self.staged: dict[str, str] = {}
        """The blob of each staged version that differs from both HEAD and the file."""
        self.hidden: dict[str, str] = {}
        """The blob of each file that is uncommitted only if it differs from that."""
        self.nested: list[str] = []
        """The untracked repositories inside this one."""
        self.worktrees: list[str] = []
        """The repository's other worktrees inside this one."""
        self.likely_output: list[str] = []
        """The ignored files and folders that a program may have made."""
        self.left_out: dict[str, Omission] = {}
        self.head = ""
        self._tool_made: dict[str, bool] = {"": False}
        self._repositories = 0

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, name))

    def add_checkout(self, checkout: Checkout, prefix: str = "") -> None:
        """Raises GitError."""
        git = Git(checkout.root, GIT_SECONDS)
        rows = git.items(*_STATUS)
        for row in rows:
            if row[0] in "1u":
                self._add_tracked(checkout, prefix, row)
            elif row[0] == "?":
                self._add_untracked(checkout, prefix + row[2:])
            elif row[0] == "!":
                self._add_ignored(checkout, prefix + row[2:])
            elif row.startswith("# branch.oid ") and not prefix:
                self.head = row.rpartition(" ")[2]
        self._add_hidden(checkout, git, prefix)
        is_whole_repository = bool(prefix) and checkout.git_dir == os.path.join(checkout.root, ".git")
        if is_whole_repository and _SAFE_BRANCH.isdisjoint(rows[:4]) and prefix[:-1] not in self.hints.watched:
            from lorimer.checkpoints.omission import Omission

            self.left_out[f"{prefix}.git"] = Omission.UNPUSHED

    def add_watched(self) -> None:
        self.hints.watched = [name for name in self.hints.watched if os.path.lexists(self.path(name))]
        for name in self.hints.watched:
            is_folder = os.path.isdir(self.path(name)) and not os.path.islink(self.path(name))
            self.names += self._files_in(name) if is_folder else [name]

    def _add_tracked(self, checkout: Checkout, prefix: str, row: str) -> None:
        if row[0] == "u":
            self.names.append(prefix + row.split(" ", 10)[10])
            return
        _, code, submodule, head_mode, _, _, head_blob, staged_blob, name = row.split(" ", 8)
        name = prefix + name
        if submodule[0] == "S":
            if submodule[2:] != "..":
                self._add_repository(checkout, name)
            return
        self.names.append(name)
        if head_mode != "000000":
            self.committed[name] = f"{head_mode} {head_blob}"
        if code[0] in "MAT" and code[1] != ".":
            self.staged[name] = staged_blob

    def _add_untracked(self, checkout: Checkout, name: str) -> None:
        if name.endswith("/"):  # git does not look into another repository
            self.nested.append(name[:-1])
            self._add_repository(checkout, name[:-1])
        elif self.scope.is_precious(name) or (
            not self._is_tool_made(name.rpartition("/")[0]) and not self.scope.is_regenerable(name)
        ):
            self.names.append(name)

    def _is_tool_made(self, folder: str) -> bool:
        if folder not in self._tool_made:
            parent, _, name = folder.rpartition("/")
            is_made = name in _NAMED_LIKE_OUTPUT and is_made_by_a_tool(self.path(folder))
            self._tool_made[folder] = is_made or self._is_tool_made(parent)
        return self._tool_made[folder]

    def _add_repository(self, outer: Checkout, name: str) -> None:
        """One that git cannot read is a folder like any other, and must not cost the rest its checkpoint."""
        inner = find_checkout(self.path(name))
        self._repositories += 1
        if self._repositories > MAX_NESTED:
            from lorimer.checkpoints.omission import Omission

            self.left_out[name] = Omission.NESTED
            return
        if inner and inner.root != outer.root:
            try:
                self.add_checkout(inner, f"{name}/")
            except GitError:
                pass
            else:
                if inner.common_dir == outer.common_dir:
                    self.worktrees.append(name)
                return
        self.names += [file for file in self._files_in(name) if not self._is_litter(file)]

    def _add_ignored(self, checkout: Checkout, listed: str) -> None:
        name, is_folder = listed.removesuffix("/"), listed.endswith("/")
        is_output = self.scope.is_regenerable(name, is_folder=is_folder) or is_ignored_output(name, is_folder=is_folder)
        if is_folder and not is_output:  # a virtual environment may ignore itself from within, under any name
            is_output = any(has_tool_mark(self.path(folder)) for folder in (name, name.rpartition("/")[0]) if folder)
        if self.scope.is_precious(name):
            is_output = False
        if not is_folder:
            found = [] if is_output else [name]
        elif is_output:
            may_hold_precious = self.scope.precious and name.rpartition("/")[2] not in CACHES
            found = list(filter(self.scope.is_precious, self._files_in(name))) if may_hold_precious else []
        elif os.path.lexists(self.path(f"{name}/.git")):
            self._add_repository(checkout, name)
            return
        else:
            found = [inner for inner in self._files_in(name) if not self._is_litter(inner)]
        self.names += found
        self.ignored.update(found)
        if found and may_be_output(name, is_folder=is_folder) and not self.scope.is_precious(name):
            self.likely_output.append(name)

    def _is_litter(self, name: str) -> bool:
        is_made_again = self.scope.is_regenerable(name) or is_litter(name)
        return is_made_again and not self.scope.is_precious(name)

    def _files_in(self, name: str) -> list[str]:
        folder = self.path(name)
        current = str(stamp(folder))
        paths = None if self.hints.crowded.get(name) == current else walk(folder)
        if paths is None:
            from lorimer.checkpoints.omission import Omission

            self.hints.crowded[name] = current
            self.left_out[name] = Omission.CROWDED
            return []
        return [name + path[len(folder) :].replace(os.sep, "/") for path in paths]

    def _add_hidden(self, checkout: Checkout, git: Git, prefix: str) -> None:
        current = str(stamp(os.path.join(checkout.git_dir, "index")))
        known, blobs = self.hints.hidden.get(prefix, ("", {}))
        if known != current:
            # A sparse checkout marks every file that it leaves out.
            blobs = {name: blob for name, blob in hidden_files(git).items() if os.path.isfile(self.path(prefix + name))}
            self.hints.hidden[prefix] = (current, blobs)
        for name, blob in blobs.items():
            self.names.append(prefix + name)
            self.hidden[prefix + name] = blob
