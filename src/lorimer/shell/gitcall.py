"""Reads a git command line: where it runs, which subcommand it is, and with what."""

from __future__ import annotations

import os
from functools import lru_cache

from lorimer.core.folders import is_inside
from lorimer.core.git import Git, GitError
from lorimer.shell.effects import LOCAL, UNKNOWN, Run, is_known
from lorimer.shell.git_commands import BUILT_IN
from lorimer.shell.options import Options

GIT_SECONDS = 4.0
"""The limit of each question. It leaves the hook time to answer after one that hangs."""
_GLOBAL = "-C -c --git-dir --work-tree --namespace --config-env"
_MESSAGE = "-m --message -F --file"
_VALUED = {
    "commit": f"{_MESSAGE} -C -c -t --author --date --fixup --squash --reuse-message --trailer --cleanup",
    "merge": f"{_MESSAGE} -s -X --strategy --strategy-option",
    "tag": f"{_MESSAGE} -u",
    "stash": "-m --message",
    "push": "-o --push-option --repo --receive-pack",
    **dict.fromkeys(("fetch", "pull"), "--depth --deepen --shallow-since --filter --refmap --upload-pack -o -s -X"),
    "checkout": "-b -B --orphan --conflict",
    "switch": "-c -C --create --force-create --orphan --conflict",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "branch": "-u --set-upstream-to --format --sort --contains --points-at",
    "worktree": "-b -B --reason",
    "config": "-f --file --type",
    "update-ref": "-m",
    "ls-files": "-x --exclude",
    "clone": "-b --branch --depth -o --origin -c --config --filter --reference",
    "archive": "-o --output --format --prefix",
    "apply": "-p --directory --exclude --include",
    "rebase": "--onto -x --exec -s -X",
}
_LONG = {
    "reset": "--hard --soft --mixed --merge --keep --patch",
    "checkout": "--force --patch --detach --orphan --ours --theirs --recurse-submodules",
    "switch": "--force --force-create --create --discard-changes --detach --orphan",
    "restore": "--staged --worktree --source --patch",
    "clean": "--force --dry-run --interactive --exclude",
    "rm": "--force --cached --dry-run",
    "branch": "--delete --force --format --move --merged --copy --remotes",
    "push": "--force --force-with-lease --force-if-includes --delete --dry-run --mirror --prune --all --no-verify",
    "stash": "--include-untracked --all --keep-index --patch --staged --message",
    "commit": "--all --amend --allow-empty --dry-run --no-verify --message --file --include",
    "read-tree": "--reset",
    "tag": "--delete --force",
    **dict.fromkeys(("fetch", "pull"), "--force --prune --dry-run --update-head-ok"),
    **dict.fromkeys(("checkout-index", "worktree", "submodule", "add", "mv"), "--force --all --dry-run"),
}
"""git takes any start of a long option that fits no other."""


class GitCall:
    @staticmethod
    @lru_cache(maxsize=256)
    def of(run: Run) -> GitCall:
        """Read once, however many guards ask. None may change it."""
        return GitCall(run)

    def __init__(self, run: Run) -> None:
        self.run = run
        top = Options(run.args, _GLOBAL, stop=True)
        folder = run.cwd
        for step in top.values("-C"):
            folder = run.child(run.words, cwd=folder).path(step)
        git_dir = top.value("--git-dir") or run.env.get("GIT_DIR")
        work_tree = top.value("--work-tree") or run.env.get("GIT_WORK_TREE") or (git_dir and git_dir + "/..")
        self.folder = run.child(run.words, cwd=folder).path(work_tree) if work_tree else folder
        self._is_here = run.place.kind == LOCAL
        for inner, outer in run.place.mounts:  # a checkout that is mounted into a container
            if os.path.isabs(outer) and is_inside(self.folder, inner) and not self._is_here:
                self.folder, self._is_here = outer + self.folder[len(inner) :], True
        self.config = {key.lower(): value for key, _, value in (pair.partition("=") for pair in top.values("-c"))}
        self.name, *self.args = top.operands or [""]
        self.shell_alias = ""
        if self.name and self.name not in BUILT_IN and is_known(self.name):
            alias = self._alias()
            if alias.startswith("!"):
                self.shell_alias = alias[1:]
            elif alias.split():
                self.name, *self.args = [*alias.split(), *self.args]
        self.options = Options(self.args, _VALUED.get(self.name, ""), long=_LONG.get(self.name, ""))
        self.operands = self.options.operands
        if top.has("--help --version") or self.options.has("--help") or self.args == ["-h"]:
            self.name = "help"

    @property
    def is_inspectable(self) -> bool:
        return self._is_here and is_known(self.folder) and os.path.isdir(self.folder)

    @property
    def git(self) -> Git:
        """For questions of our own to the repository that the command would act on."""
        if not self.is_inspectable:
            raise GitError((self.name,), "its folder is unknown, missing or on another machine")
        return Git(self.folder, GIT_SECONDS)

    def _alias(self) -> str:
        """What the subcommand stands for: empty if it is no alias, and UNKNOWN if git cannot say."""
        key = f"alias.{self.name}"
        if self.config.get(key) or not self.is_inspectable:
            return self.config.get(key, "")
        try:
            return self.git.find("config", "--get", key) or ""
        except GitError:
            return UNKNOWN

    def has(self, names: str) -> bool:
        return self.options.has(names)
