"""Removes the worktrees of tasks. Nothing uncommitted or unmerged goes without being asked for."""

import contextlib
import os

from lorimer.core.aside import Aside
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.folders import is_inside
from lorimer.core.git import Git, GitError
from lorimer.core.project import Project
from lorimer.work.tasks import tasks_lock
from lorimer.work.worktree_survey import UNREADABLE, Worktree, list_worktrees, submodule_folders
from lorimer.work.worktrees import top_of


def discard(project: Project, path: str, branch: str) -> None:
    git = Git(top_of(project))
    git.change("worktree", "remove", "--force", path)
    if branch:
        with contextlib.suppress(GitError):  # it stays if another checkout is on it
            git.text("branch", "--quiet", "-D", branch)
    try:
        os.rmdir(os.path.dirname(path))
    except OSError:
        pass  # other tasks are still there


def remove_worktrees(project: Project, names: list[str], *, force: bool = False) -> list[tuple[Worktree, str]]:
    """All or none. With `force`, unmerged commits keep their branch and changed files are set aside; returns where."""
    with tasks_lock(project):
        trees = {tree.task_id: tree for tree in list_worktrees(project)}
        for name in names:
            if name not in trees:
                raise LorimerError(f"task `{name}` has no worktree", remedy="`lorimer worktree list` shows them.")
            if trees[name].status == "running":
                raise ConflictError(f"task `{name}` is still running")
            if trees[name].locked:
                raise ConflictError(f"task `{name}` is locked", remedy=f"Run `git worktree unlock {trees[name].path}`.")
            if (loss := trees[name].would_lose) and not force:
                remedy = "Merge it, or add --force, which keeps the branch and sets the files aside."
                raise ConflictError(f"task `{name}` has {loss}, so nothing was removed", remedy=remedy)
        return [(trees[name], _remove(project, trees[name])) for name in dict.fromkeys(names)]


def _remove(project: Project, tree: Worktree) -> str:
    aside = Aside(project.state, f"task-{tree.task_id}")
    own = [*tree.uncommitted, *tree.ignored]
    if UNREADABLE in own:  # any of its files may be the only copy
        own = [name for name in os.listdir(tree.path) if name != ".git"]
    for name in [name for name in own if os.path.lexists(os.path.join(tree.path, name))]:
        aside.take(name, os.path.join(tree.path, name))
    for name, git_dir in submodule_folders(Git(top_of(project)), tree.path).items():
        if name in tree.submodule_commits:
            aside.keep_folder(f"{name}.git", git_dir)
    if tree.unmerged and tree.exists and not Git(tree.path).text("branch", "--show-current"):
        tree.branch = f"{tree.branch}-detached-{os.urandom(3).hex()}"
        Git(tree.path).change("branch", tree.branch)
    try:
        discard(project, tree.path, "" if tree.unmerged else tree.branch)
    except LorimerError as error:
        remedy = f"The task's own files are in {aside.folder}" if aside.folder else ""
        raise LorimerError(error.message, remedy=remedy) from None
    return aside.folder


def prune_worktrees(project: Project, *, dry_run: bool = False) -> tuple[list[Worktree], list[Worktree]]:
    """Remove those that hold nothing of their own. Returns them, and the ones that stay."""
    with tasks_lock(project):
        trees = list_worktrees(project)
        idle = (t for t in trees if t.status != "running" and not t.locked and not is_inside(project.root, t.path))
        spent = [tree for tree in idle if not tree.would_lose]
        if not dry_run:
            for tree in spent:
                _remove(project, tree)
    return spent, [tree for tree in trees if tree not in spent]
