"""Whether the changes in a branch or a stash also exist somewhere else, under other commits or none."""

from __future__ import annotations

import os

from lorimer.core.git import git, git_list


def _differing(root: str, *revisions: str) -> set[str] | None:
    """The files that differ between two revisions, or between one and the working tree."""
    names = git_list(root, "diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", *revisions, "--")
    return None if names is None else set(names)


def branch_is_in(root: str, branch: str, keeper: str) -> bool:
    """Its commits were rebased, picked or squashed onto the other branch."""
    branch, keeper = f"refs/heads/{branch}", f"refs/heads/{keeper}"
    if git(root, "rev-list", "-1", "--cherry-pick", "--right-only", f"{keeper}...{branch}", "--") == "":
        return True
    changed, differing = _differing(root, f"{keeper}...{branch}"), _differing(root, keeper, branch)
    return bool(changed and differing is not None and changed.isdisjoint(differing))


def _untracked_in(root: str, stash: str) -> dict[str, str]:
    rows = (row.partition("\t") for row in git_list(root, "ls-tree", "-r", "-z", f"{stash}^3") or [])
    return {name: about.split()[-1] for about, _, name in rows}


def stashed_files(root: str, stash: str) -> list[str]:
    changed = (name for part in (stash, f"{stash}^2") for name in _differing(root, f"{stash}^", part) or ())
    return [os.path.normpath(os.path.join(root, name)) for name in (*changed, *_untracked_in(root, stash))]


def committed_files(root: str, *revisions: str) -> list[str]:
    options = ("--format=", "--name-only", "-z", "--no-renames", "--no-show-signature", "--ignore-missing")
    names = git_list(root, "log", *options, *revisions, "--")
    return [os.path.normpath(os.path.join(root, name)) for name in names or () if name]


def stash_is_applied(root: str, stash: str) -> bool:
    """Every version that it holds is in the working tree."""
    pairs = ((f"{stash}^", stash), (stash,), (f"{stash}^", f"{stash}^2"), (f"{stash}^2", stash))
    changed, differing, staged, unstaged = (_differing(root, *pair) for pair in pairs)
    if changed is None or differing is None or staged is None or unstaged is None:
        return False
    new = _untracked_in(root, stash)
    present = git(root, "hash-object", "--no-filters", "--", *new) if new else ""
    return changed.isdisjoint(differing) and staged.isdisjoint(unstaged) and present == "\n".join(new.values())
