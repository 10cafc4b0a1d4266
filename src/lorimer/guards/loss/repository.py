"""Follows a command line's git commands, and hands each to what knows its losses."""

from __future__ import annotations

from lorimer.core.project import find_checkout
from lorimer.guards.loss import history, names, working_tree
from lorimer.guards.loss.losses import Losses
from lorimer.guards.risk import R1, R2, Risk, beyond_undo
from lorimer.shell.effects import REMOTE, Run
from lorimer.shell.gitcall import GitCall


def _discards_everything(git: GitCall) -> bool:
    return (git.name == "reset" and git.has("--hard")) or (git.name == "clean" and git.has("-f --force"))


def _skips_hooks(git: GitCall) -> bool:
    skips = git.has("--no-verify") or (git.name == "commit" and git.has("-n")) or "core.hookspath" in git.config
    return skips and git.name in ("commit", "push", "merge", "rebase", "am")


class Repository:
    def __init__(self, ledger: Losses) -> None:
        self.ledger = ledger
        self.tree = working_tree.WorkingTree(ledger)
        self.history = history.History(ledger)

    def follow(self, run: Run) -> None:
        git = GitCall.of(run)
        checkout = find_checkout(git.folder) if git.is_inspectable else None
        root = self.tree.root = self.history.root = checkout.root if checkout else ""
        if git.name == "push":
            self.history.push(git)
        elif root and not names.is_temporary(root, self.ledger.states.root):
            if git.name in working_tree.COMMANDS:
                working_tree.COMMANDS[git.name](self.tree, git)
            if git.name in history.COMMANDS:
                history.COMMANDS[git.name](self.history, git)
        elif run.place.kind == REMOTE and _discards_everything(git):
            what = f"`{run.display}` discards work on another machine, where it cannot be checked"
            self.ledger.found.append(beyond_undo(R2, "git", what, "git status"))
        if _skips_hooks(git):
            what = f"`git {git.name}` here skips the repository's hooks, so their checks have not run"
            self.ledger.found.append(Risk(R1, "git", what))
        self.history.branches.follow(git)
