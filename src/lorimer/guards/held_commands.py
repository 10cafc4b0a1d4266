"""Which branches a command line writes on, and which it disturbs without working on them."""

from __future__ import annotations

import time

from lorimer.core.project import find_checkout
from lorimer.guards.branches import Branches, pushed_refs
from lorimer.guards.call import Call
from lorimer.session.holds import branch_of
from lorimer.session.notes import Note
from lorimer.shell.effects import Run
from lorimer.shell.gitcall import GitCall
from lorimer.shell.options import Options, asks_for_help

CLAIMING = Note("claiming", float)
"""When the agent ran `lorimer handoff claim`."""
_WRITING = "commit merge rebase cherry-pick revert am apply reset restore rm mv".split()
_DISTURBING = "add pull checkout switch stash clean".split()
_LOOKING = "--dry-run --check --stat --numstat --show-current-patch"

Places = list[tuple[str, str]]
"""Branches, each with the worktree that the command runs in."""


def _only_looks(git: GitCall) -> bool:
    if git.name == "stash":
        return git.operands[:1] in (["list"], ["show"])
    return git.has(_LOOKING) or (git.name in ("clean", "add", "rm", "mv") and git.has("-n"))


def _named(git: GitCall, branches: Branches) -> list[str]:
    if git.name == "push":
        return [branch for branch, _, _ in pushed_refs(git, branches)]
    if git.name == "branch" and git.has("-d -D --delete -m -M --move") and not git.has("-r --remotes"):
        renames_current = git.has("-m -M --move") and len(git.operands) == 1
        return [*git.operands, branches.current(git)] if renames_current else git.operands
    if git.name == "update-ref" or (git.name == "branch" and git.has("-f --force")):
        return [name.removeprefix("refs/heads/") for name in git.operands[:1]]
    return []


def _by_hand(call: Call, run: Run, current: str) -> list[str]:
    """An agent may end another's hold only with the person's word."""
    options = Options(run.args, "--as --session --format")
    if options.operands[:2] not in (["handoff", "claim"], ["handoff", "release"]) or asks_for_help(run.args):
        return []
    if options.operands[1] == "claim":
        call.session.add(CLAIMING, time.time())
    return options.operands[2:3] or [current] if options.operands[1] == "release" or options.has("--force") else []


def branches_of(call: Call) -> tuple[Places, Places]:
    branches, own = Branches(), call.project.checkout
    written: Places = []
    disturbed: Places = []
    for run in call.effects.runs:
        if own and run.program == "lorimer":
            disturbed += [(branch, own.root) for branch in _by_hand(call, run, branch_of(own))]
        git = GitCall.of(run) if run.program == "git" else None
        checkout = find_checkout(git.folder) if git and git.is_inspectable else None
        if not (git and checkout and own) or checkout.common_dir != own.common_dir or _only_looks(git):
            continue
        if git.name in _WRITING or git.name in _DISTURBING:
            (written if git.name in _WRITING else disturbed).append((branches.current(git), checkout.root))
        disturbed += [(branch, checkout.root) for branch in _named(git, branches)]
        branches.follow(git)
    return written, disturbed
