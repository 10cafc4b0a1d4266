"""The throwaway trees of an improvement, and the branch that it may leave."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.git import git
from lorimer.core.plan import Blob, Change, read_blob
from lorimer.core.project import Project
from lorimer.source.config import CONFIG
from lorimer.source.files import LITTER
from lorimer.sync.run import plan_sync
from lorimer.work.worktrees import PREFIX, top_of

BRANCH = f"{PREFIX}improve-"
_FALLBACK = ("-c", "user.name=Lorimer", "-c", "user.email=lorimer@localhost")


def _git(folder: str, *args: str) -> str:
    """Without the repository's hooks."""
    if (output := git(folder, *args)) is None:
        raise LorimerError(f"`git {' '.join(args)[:80]}` failed in {folder}")
    return output


def starting_commit(project: Project) -> str:
    top_of(project)
    if git(project.root, "cat-file", "-e", f"HEAD:./{CONFIG}") is None:
        raise LorimerError(f"`improve` starts from the last commit, which has no {CONFIG}", remedy="Commit it first.")
    return _git(project.root, "rev-parse", "HEAD")


def waiting_branches(project: Project) -> list[str]:
    """Earlier improvements that are not merged."""
    patterns = (f"refs/heads/{BRANCH}*", f"refs/remotes/*/{BRANCH}*")
    return (git(project.root, "for-each-ref", "--no-merged=HEAD", "--format=%(refname:short)", *patterns) or "").split()


@contextlib.contextmanager
def worktree(project: Project, commit: str) -> Iterator[Project]:
    """The project at a commit, on no branch. No agent works in it, since it shares the person's repository."""
    top = top_of(project)
    with tempfile.TemporaryDirectory(prefix="lorimer-improve-", ignore_cleanup_errors=True) as folder:
        path = os.path.join(os.path.realpath(folder), os.path.basename(folder))
        try:
            _git(top, "worktree", "add", "--quiet", "--detach", path, commit)
            yield Project(os.path.join(path, os.path.relpath(project.root, top)), exact=True)
        finally:
            git(top, "worktree", "remove", "--force", path)


def snapshot(root: str) -> dict[str, Blob]:
    """Read from the disk, so that neither the tree's git settings nor its ignore files can hide a change."""
    found = {}
    for folder, folders, names in os.walk(root):
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        folders[:] = [name for name in folders if name not in LITTER and name != ".opencode"]
        for path in (os.path.join(folder, name) for name in names + links):
            name = os.path.relpath(path, root).replace(os.sep, "/")
            try:
                found[name] = read_blob(path) or Blob()
            except LorimerError as error:
                found[name] = Blob(link=error.message)  # no plain file either, and refused like a link
    return found


def changes_between(before: dict[str, Blob], after: dict[str, Blob]) -> list[Change]:
    paths = sorted(before.keys() | after.keys())
    return [Change(path, before.get(path), after.get(path)) for path in paths if before.get(path) != after.get(path)]


def commit_to_branch(tree: Project, branch: str, paths: list[str], evidence: dict[str, bytes], message: str) -> bool:
    """Commit a worktree's change with its evidence. Returns whether the agents' own files could be synced too."""
    with transaction.exclusive(tree.root) as plan:
        for path, data in evidence.items():
            plan.write(path, data)
        synced = plan.copy()
        is_synced = not plan_sync(synced).conflicts
        transaction.apply(synced if is_synced else plan)
    _git(tree.root, "add", "--all", ".")
    _git(tree.root, "--literal-pathspecs", "add", "--force", "--", *paths, *evidence)
    identity = () if git(tree.root, "var", "GIT_COMMITTER_IDENT") else _FALLBACK
    commit = _git(tree.root, *identity, "commit-tree", "-p", "HEAD", "-m", message, _git(tree.root, "write-tree"))
    _git(tree.root, "branch", "--no-track", branch, commit)
    return is_synced
