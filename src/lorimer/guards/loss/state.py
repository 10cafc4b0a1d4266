"""Grades a path by its state: what of it exists nowhere else."""

from __future__ import annotations

import os

from lorimer.checkpoints import regenerable
from lorimer.checkpoints.listing import hidden_files
from lorimer.checkpoints.objects import git_blob_ids
from lorimer.core.files import read_bytes
from lorimer.core.folders import ancestors, is_inside
from lorimer.core.project import Checkout, find_checkout
from lorimer.core.wildcard import may_match_inside, selects
from lorimer.guards.asking import git_in
from lorimer.guards.call import Call
from lorimer.guards.grade import Grade
from lorimer.guards.loss import names
from lorimer.guards.risk import R1, R2

MODIFIED = "uncommitted changes"
UNTRACKED = "untracked"
IGNORED = "ignored by git"
UNREAD = "ignored by git, and too large to look through"
UNVERSIONED = "under no version control"
MAX_ENTRIES = 20_000
_MAX_PATHSPECS = 100
_MAX_QUESTIONS = 5
"""Past either of these, git is asked about the whole checkout, once."""


class Loss:
    def __init__(self, path: str, why: str, grade: Grade = R2) -> None:
        self.path = path
        self.why = why
        self.grade = grade


def status(folder: str, *pathspecs: str, everything: bool = False, submodules: bool = False) -> list[tuple[str, str]]:
    """Each change's two status letters, and its path from the top of the checkout. Raises GitError.

    It has the files that are marked assume-unchanged, and with `everything` those marked skip-worktree, which git's own
    commands spare.
    """
    git, checkout = git_in(folder), find_checkout(folder)
    scope = ["--untracked-files=all", "--ignored=matching"] if everything else ["--untracked-files=no"]
    scope.append("--ignore-submodules=none" if everything or submodules else "--ignore-submodules=all")
    rows = [
        (row[:2], row[3:]) for row in git.items("status", "--porcelain", "-z", "--no-renames", *scope, "--", *pathspecs)
    ]
    for name, blob in hidden_files(git, *pathspecs or [":/"], skipped_too=everything).items():
        data = read_bytes(os.path.join(checkout.root, name)) if checkout else None
        if data is not None and blob not in git_blob_ids(data, len(blob)):
            rows.append((" M", name))
    return rows


def _is_empty(path: str) -> bool:
    try:
        return not os.listdir(path) if os.path.isdir(path) else os.path.getsize(path) == 0
    except OSError:
        return not os.path.lexists(path)


def _looks_made_again(path: str) -> bool:
    """Outside git, only a name can tell. A hidden cache's name is a tool's own, and `venv` may be anybody's."""
    parts = [name for name in path.split(os.sep) if name != "venv"]
    return regenerable.is_scratch(os.path.basename(path)) or regenerable.has_cache_name("/".join(parts))


def _files_under(top: str) -> tuple[list[str], bool]:
    """The files outside caches and what tools have made, and whether those are all of them."""
    found: list[str] = []
    for count, (folder, folders, files) in enumerate(os.walk(top)):
        if count + len(found) > MAX_ENTRIES:
            return found, False
        folders[:] = [
            name
            for name in folders
            if name not in regenerable.CACHES and not regenerable.is_made_by_a_tool(os.path.join(folder, name))
        ]
        found += [os.path.join(folder, name) for name in files]
    return found, True


class States:
    def __init__(self, call: Call, expected: list[str]) -> None:
        self.call = call
        self.root = call.project.root
        self.expected = expected
        """The paths that may be asked about, so that git is asked once."""
        self._changes: dict[str, tuple[list[str], dict[str, str]]] = {}
        self._questions = 0
        self._tool_made: dict[str, bool] = {}
        self._checkouts: dict[str, Checkout | None] = {}

    def _is_called_precious(self, path: str) -> bool:
        globs = self.call.policy.precious
        relative = self.call.project.relative(path) if globs else None
        return relative is not None and selects(globs, relative, or_inside=True)

    def _is_called_regenerable(self, path: str) -> bool:
        globs = self.call.policy.regenerable
        relative = self.call.project.relative(path) if globs else None
        return relative is not None and regenerable.is_wholly_selected(globs, relative, is_folder=os.path.isdir(path))

    def _leads_to_precious(self, folder: str) -> bool:
        """Whether the settings name a precious place inside a folder, rather than a kind of file anywhere."""
        relative = (self.call.project.relative(folder) or "").lower()
        places = (glob for glob in self.call.policy.precious if not glob.startswith(("!", "**")))
        return any(may_match_inside(glob, relative) for glob in places)

    def losses(self, path: str) -> list[Loss]:
        """What deleting a real path would lose."""
        if not os.path.lexists(path) or os.path.islink(path) or names.is_temporary(path, self.root):
            return []
        is_precious = self._is_called_precious(path)
        if self._is_called_regenerable(path) or (not is_precious and self._is_tool_made(path)):
            return []
        if os.path.lexists(os.path.join(path, ".git")) or os.path.basename(path) == ".git":
            found = self._whole_repository(path)
        elif checkout := self._checkout(path if os.path.isdir(path) else os.path.dirname(path)):
            found = self._in_checkout(checkout, path)
        else:
            found = [] if _looks_made_again(path) else [Loss(path, UNVERSIONED)]
        return [loss for loss in found if loss.why == MODIFIED or not _is_empty(loss.path)]

    def _is_tool_made(self, path: str) -> bool:
        """Whether it lies in a folder that a tool has marked as its own, below the project's folder."""
        for folder in ancestors(path):
            if is_inside(self.root, folder):
                break
            if folder not in self._tool_made:
                self._tool_made[folder] = regenerable.is_made_by_a_tool(folder)
            if self._tool_made[folder]:
                return True
        return False

    def _checkout(self, folder: str) -> Checkout | None:
        if folder not in self._checkouts:
            self._checkouts[folder] = find_checkout(folder)
        return self._checkouts[folder]

    def _whole_repository(self, path: str) -> list[Loss]:
        checkout = find_checkout(path.removesuffix(".git"))
        if checkout is None or is_inside(self.root, checkout.root):
            return [Loss(path, "the repository, with any unpushed commits and stashes")]
        is_linked = not is_inside(checkout.git_dir, checkout.root)
        if not is_linked and git_in(checkout.root).text("rev-list", "-1", "--all", "--not", "--remotes", "--tags"):
            return [Loss(path, "a repository with unpushed commits or stashes")]
        changes = self._in_checkout(checkout, path) if path == checkout.root else []
        return changes or [Loss(path, "a checkout that can be made again", R1)]

    def _status(self, checkout: Checkout, path: str) -> dict[str, str]:
        asked, changes = self._changes.get(checkout.root, ([], {}))
        if not any(is_inside(path, folder) for folder in asked):
            asked = [other for other in dict.fromkeys([path, *self.expected]) if is_inside(other, checkout.root)]
            self._questions += 1
            if len(asked) > _MAX_PATHSPECS or self._questions > _MAX_QUESTIONS:
                asked = [checkout.root]
            rows = status(checkout.root, *(f":(literal){other}" for other in asked), everything=True)
            changes = {os.path.join(checkout.root, *name.rstrip("/").split("/")): code for code, name in rows}
            self._changes[checkout.root] = (asked, changes)
        return changes

    def _in_checkout(self, checkout: Checkout, path: str) -> list[Loss]:
        if is_inside(path, checkout.git_dir):
            harmless = path.endswith((".lock", ".sample", "_MSG", "EDITMSG")) or _is_empty(path)
            grade = R1 if "hooks" in path.split(os.sep) else R2
            return [] if harmless else [Loss(path, "part of the repository", grade)]
        changes = self._status(checkout, path)
        above = path
        while above not in changes and above != checkout.root:
            above = os.path.dirname(above)
        if above in changes:
            related = [(path, changes[above])]
        else:
            related = (
                [(name, code) for name, code in changes.items() if is_inside(name, path)] if os.path.isdir(path) else []
            )
        return [loss for name, code in related for loss in self._graded(checkout, name, code)]

    def _graded(self, checkout: Checkout, path: str, code: str) -> list[Loss]:
        relative = path[len(checkout.root) + 1 :].replace(os.sep, "/")
        if self._is_called_precious(path) and code in ("??", "!!"):
            return [Loss(path, UNTRACKED if code == "??" else IGNORED)]
        if self._is_called_regenerable(path) or os.path.islink(path):
            return []
        if code == "??":
            return [] if regenerable.is_scratch(relative) or self._is_tool_made(path) else [Loss(path, UNTRACKED)]
        if code == "!!":
            return self._ignored(path, relative)
        return [Loss(path, MODIFIED)] if code[1] != "D" and code[0] != "D" else []

    def _ignored(self, path: str, relative: str) -> list[Loss]:
        if regenerable.has_cache_name(relative):
            return []
        parts, is_folder = relative.split("/"), os.path.isdir(path)
        folders = parts if is_folder else parts[:-1]
        output = regenerable.is_scratch(relative) or not regenerable.OUTPUTS.isdisjoint(folders)
        if not output and any(map(regenerable.is_precious, parts)):
            return [Loss(path, IGNORED)]
        if output and regenerable.is_precious(parts[-1]) and not is_folder:
            return [Loss(path, IGNORED)]
        output = output or regenerable.has_tool_mark(path)
        if output and not self.call.policy.precious:
            return []
        files, is_whole = _files_under(path)
        found = [Loss(file, IGNORED) for file in files if self._is_worth_keeping(file, is_output=output)]
        if not is_whole and (not output or self._leads_to_precious(path)):
            return [*found, Loss(path, UNREAD)]
        if found or output or (files and all(map(self._is_called_regenerable, files))):
            return found
        return [Loss(path, IGNORED, R1)]

    def _is_worth_keeping(self, file: str, *, is_output: bool) -> bool:
        if self._is_called_precious(file):
            return True
        return (
            not is_output and regenerable.is_precious(os.path.basename(file)) and not self._is_called_regenerable(file)
        )
