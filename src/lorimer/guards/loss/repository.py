"""What a git command would lose: work in the tree, stashes, commits that only one branch holds, history on a remote."""

from __future__ import annotations

import os

from lorimer.core.git import git_list
from lorimer.core.project import find_checkout, is_inside
from lorimer.guards.branches import Branches, is_protected, pushed_refs
from lorimer.guards.loss import kept, names
from lorimer.guards.loss.fetching import replaced_branches
from lorimer.guards.loss.state import IGNORED, MODIFIED, UNTRACKED, Loss, status
from lorimer.guards.risk import R1, R2, Risk, beyond_undo, listed, quote
from lorimer.shell.effects import REMOTE, Run, is_known
from lorimer.shell.gitcall import GitCall
from lorimer.shell.gitfiles import uncommitted_in_diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.loss.tracker import Tracker


class Repository:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.branches = Branches()
        self.staged: list[str] = []
        self.added: list[str] = []
        """Where `git add` has taken untracked files into the index."""
        self.stashed_new: list[str] = []
        """Where the latest stash has taken untracked files from."""
        self.stashed = self.applied = self.committed = False
        self.backed_up: list[str] = []
        """Revisions that the command has given another name, merged or pushed."""

    def follow(self, run: Run) -> None:
        git = GitCall(run)
        checkout = find_checkout(git.folder) if git.is_inspectable else None
        self.root = checkout.root if checkout else ""
        if git.name == "push":
            self._push(git)
        elif self.root and not names.is_temporary(self.root, self.tracker.states.root):
            if git.name in _GRADED:
                getattr(self, "_stage" if git.name == "add" else "_" + git.name.replace("-", "_"))(git)
        elif run.place.kind == REMOTE and (
            (git.name, git.has("--hard")) == ("reset", True) or (git.name == "clean" and git.has("-f --force"))
        ):
            self._add(
                beyond_undo(
                    R2,
                    "git",
                    f"`{run.display}` discards work on another machine, where it cannot be checked",
                    "git status",
                )
            )
        skips = git.has("--no-verify") or (git.name == "commit" and git.has("-n")) or "core.hookspath" in git.config
        if skips and git.name in ("commit", "push", "merge", "rebase", "am"):
            self._add(
                Risk(R1, "git", f"`git {git.name}` here skips the repository's hooks, so their checks have not run")
            )
        self.branches.follow(git)

    def _add(self, risk: Risk) -> None:
        self.tracker.found.append(risk)

    def _discard(self, git: GitCall, pathspecs: list[str], *, staged_too: bool) -> None:
        """Uncommitted changes that the command would overwrite."""
        if not is_known("".join(pathspecs)):
            self._add(Risk(R1, "git", f"which changes `{git.run.display}` discards cannot be told without running it"))
            return
        index_is_lost = staged_too and not self.committed
        changed = [
            (code, name)
            for code, name in status(git.folder, *pathspecs) or []
            if code[1] in "MT" or (index_is_lost and code[0] in "MATU" and code[1] != "D")
        ]
        losses = [Loss(os.path.join(self.root, name), MODIFIED) for _, name in changed]
        if staged_too and git.name not in ("checkout", "switch"):
            losses += self._untracked(git, pathspecs, self.added)
        made = self.tracker.call.session.made
        if losses := [loss for loss in losses if not self.tracker.is_safe(loss) and not made(loss.path)]:
            risk = self.tracker.risk_of(git.run, "discards", losses, [])
            risk.staged = [(self.root, name) for code, name in changed if staged_too and code in ("MM", "AM")]
            self._add(risk)

    def _untracked(self, git: GitCall, pathspecs: list[str], folders: list[str]) -> list[Loss]:
        """The untracked work in these folders that the pathspecs select."""
        if not folders:
            return []
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--")
        selected = {
            os.path.join(self.root, name) for name in git_list(git.folder, *listing, *pathspecs or [":/"]) or []
        }
        return [
            Loss(path, UNTRACKED)
            for path in sorted(selected)
            if any(is_inside(path, folder) for folder in folders) and not names.is_scratch(path[len(self.root) + 1 :])
        ]

    def _abandon(self, git: GitCall, branches: list[str], keeping: list[str], *, deleting: bool = False) -> None:
        """Commits that only these branches hold."""
        current = self.branches.current(git) if deleting else ""
        excluded = [f"--exclude={branch}" for branch in branches]
        others = ["--not", *excluded, "--branches", "--remotes", "--tags", *keeping, *self.backed_up]
        for branch in branches:
            count = (
                git.ask("rev-list", "--count", "--ignore-missing", f"refs/heads/{branch}", *others)
                if is_known(branch)
                else None
            )
            if count and count != "0":
                if current and current not in branches and kept.branch_is_in(self.root, branch, current):
                    continue
                what = (
                    f"`{git.run.display}` abandons {count} commit{'s' * (count != '1')} of `{branch}` that no other "
                    "branch or remote has"
                )
                risk = Risk(R2, "git", what, f"git branch {quote(f'backup/{branch}')} {quote(branch)}")
                risk.refs = [(self.root, f"refs/heads/{branch}", git.ask("rev-parse", f"refs/heads/{branch}") or "")]
                if deleting:
                    times = git.ask("rev-list", "--format=%at", "--ignore-missing", f"refs/heads/{branch}", *others)
                    risk.is_own = self.tracker.own.authored(times and "\n".join(times.split("\n")[1::2]))
                self._add(risk)

    def _reset(self, git: GitCall) -> None:
        if git.has("--hard"):
            self._discard(git, [], staged_too=True)
            if (branch := self.branches.current(git)) and git.operands and is_known(git.operands[0]):
                self._abandon(git, [branch], [git.operands[0]])
        if not git.has("--soft"):
            self.added = []

    def _checkout(self, git: GitCall) -> None:
        operands, dashes = git.operands, git.options.dashes
        if branch := git.options.value("-B -C --force-create"):
            self._abandon(git, [branch], operands[:1] or ["HEAD"])
        if git.has("-b -c --create"):
            self.backed_up += operands[:1] or ["HEAD"]
        if git.has("-p --patch"):
            return
        if dashes < 0:
            names_commit = git.name == "switch" or git.has("-b -B --orphan") or operands[:1] in ([], ["-"])
            names_commit = (
                names_commit or git.ask("rev-parse", "--verify", "-q", f"{operands[0]}^{{commit}}") is not None
            )
            dashes = min(len(operands), int(bool(names_commit)))
        if operands[dashes:]:
            self._discard(git, operands[dashes:], staged_too=dashes > 0)
        elif git.has("-f --force --discard-changes"):
            self._discard(git, [], staged_too=True)

    _switch = _checkout

    def _restore(self, git: GitCall) -> None:
        writes_files = git.has("-W --worktree") or not git.has("-S --staged")
        if git.operands and writes_files and not git.has("-p --patch"):
            self._discard(git, git.operands, staged_too=git.has("-S --staged"))

    def _rm(self, git: GitCall) -> None:
        if git.operands and git.has("-f --force") and not git.has("--cached -n --dry-run"):
            self._discard(git, git.operands, staged_too=True)

    def _checkout_index(self, git: GitCall) -> None:
        if git.has("-f --force") and not git.has("--prefix"):
            self._discard(git, git.operands, staged_too=False)

    def _read_tree(self, git: GitCall) -> None:
        if git.has("--reset") and git.has("-u"):
            self._discard(git, [], staged_too=True)

    def _submodule(self, git: GitCall) -> None:
        if git.operands[:1] in (["deinit"], ["update"]) and git.has("-f --force"):
            for row in git_list(git.folder, "ls-files", "-z", "--stage", "--", *git.operands[1:]) or []:
                if row.startswith("160000"):
                    self._discard(git, [row.partition("\t")[2]], staged_too=False)

    def _clean(self, git: GitCall) -> None:
        forced = git.has("-f --force") or git.config.get("clean.requireforce") == "false"
        if not forced or git.has("-n --dry-run -i --interactive") or not is_known("".join(git.args)):
            return
        excluded = [f"--exclude={pattern}" for pattern in git.options.values("-e --exclude")]
        scope = (
            ["--ignored", "--exclude-standard"] if git.has("-X") else [] if git.has("-x") else ["--exclude-standard"]
        )
        rows = (
            git_list(git.folder, "ls-files", "-z", "--others", "--directory", *scope, *excluded, "--", *git.operands)
            or []
        )
        paths = [
            os.path.realpath(os.path.join(git.folder, row))
            if row[-1] == "/"
            else os.path.join(os.path.realpath(git.folder), row)
            for row in rows
            if row[-1] != "/" or git.has("-d") or git.operands
        ]
        self.tracker.states.expected += paths
        before = list(self.tracker.saved)
        if not git.has("-x -X"):
            self.tracker.saved.append((self.root, IGNORED))
        for path in paths:
            self.tracker.destroy(git.run, path, "deletes")
        self.tracker.saved = before

    def _stash(self, git: GitCall) -> None:
        action = "".join(git.operands[:1]) if git.options.dashes != 0 else "push"
        if action in ("", "push", "save") and not git.has("-k --keep-index -p --patch -S --staged"):
            folders = self._folders(git, git.operands[git.options.dashes != 0 :] if action == "push" else [])
            self.stashed_new = folders if git.has("-u --include-untracked -a --all") else list(self.added)
            self.tracker.saved += [(folder, MODIFIED) for folder in folders]
            self.tracker.saved += [(folder, UNTRACKED) for folder in self.stashed_new]
            if git.has("-a --all"):
                self.tracker.saved += [(folder, IGNORED) for folder in folders]
            self.stashed = True
        elif action in ("pop", "apply"):
            self.tracker.saved.clear()
            self.applied, self.stashed = action == "apply", False
        elif action in ("drop", "clear"):
            self._drop_stashes(git, action)

    def _drop_stashes(self, git: GitCall, action: str) -> None:
        rows = [
            row.split(" ", 1)
            for row in (git.ask("log", "-g", "--format=%H %gs", "refs/stash", "--") or "").splitlines()
        ]
        if self.stashed:  # what it stashed a moment ago goes too
            self.tracker.saved.clear()
            self.added = self.stashed_new
            self._discard(git, [], staged_too=True)
        if action == "drop":
            number = "".join(git.operands[1:2]).removeprefix("stash@{").removesuffix("}") or "0"
            index = int(number) - self.stashed if number.isdecimal() else 0
            rows = rows[index : index + 1] if index >= 0 and not self.applied else []
        if rows and (self.tracker.call.effects.changes_files or len(rows) > 1 or not self._is_applied(rows[0][0])):
            what = f"`{git.run.display}` deletes stashed work ({listed([row[-1] for row in rows], 3)})"
            risk = Risk(R2, "git", what, "git stash show --patch")
            risk.refs = [(self.root, "refs/stash", row[0]) for row in reversed(rows)]
            own = self.tracker.own
            risk.is_own = own.authored(git.ask("log", "--no-walk", "--format=%at", *(row[0] for row in rows))) and all(
                own.may_be_own(path) for row in rows for path in kept.stashed_files(self.root, row[0])
            )
            self._add(risk)

    def _is_applied(self, stash: str) -> bool:
        """Another git command on the line may be about to take the applied changes away."""
        others = [run for run in self.tracker.call.effects.runs if run.program == "git" and "stash" not in run.args[:1]]
        return all(run.args[:1] in (["status"], ["log"]) for run in others) and kept.stash_is_applied(self.root, stash)

    def _folders(self, git: GitCall, pathspecs: list[str]) -> list[str]:
        return [os.path.realpath(os.path.join(git.folder, spec)) for spec in pathspecs] or [self.root]

    def _stage(self, git: GitCall) -> None:
        if git.has("-n --dry-run -p --patch -N --intent-to-add"):
            return
        if git.operands or git.has("-A --all -u --update"):
            folders = self._folders(git, git.operands)
            self.staged += folders
            if not git.has("-u --update"):
                self.added += folders

    def _commit(self, git: GitCall) -> None:
        if git.has("--dry-run"):
            return
        if git.operands:  # only these paths are committed
            self.tracker.saved += [(folder, MODIFIED) for folder in self._folders(git, git.operands)]
            self.tracker.saved += [(f, UNTRACKED) for f in self._folders(git, git.operands) if f in self.added]
            return
        self.committed = True
        self.tracker.saved += [(folder, UNTRACKED) for folder in self.added]
        self.tracker.saved += [(folder, MODIFIED) for folder in ([self.root] if git.has("-a --all") else self.staged)]

    def _diff(self, git: GitCall) -> None:
        """A patch that is written to a file is a copy of the changes in it."""
        patch = self.tracker.outputs.get(git.run)
        for name in uncommitted_in_diff(git) if patch else []:
            self.tracker.note_copy(os.path.join(self.root, name), f"{patch}/{name}")

    def _fetch(self, git: GitCall) -> None:
        self._abandon(git, *replaced_branches(git, self.branches.current(git)))

    _pull = _fetch

    def _merge(self, git: GitCall) -> None:
        self.backed_up += [word for word in git.operands if is_known(word)]

    def _branch(self, git: GitCall) -> None:
        operands = git.operands
        if git.has("-r --remotes"):
            return
        if git.has("-D") or (git.has("-d --delete") and git.has("-f --force")):
            self._abandon(git, operands, [], deleting=True)
        elif git.has("-M -C") and operands and operands[-1] != self.branches.current(git):
            self._abandon(git, operands[-1:], [])
        elif git.has("-f --force") and operands:
            self._abandon(git, operands[:1], operands[1:2] or ["HEAD"])
        elif operands and not git.options.given:
            self.backed_up += operands[1:2] or ["HEAD"]

    def _tag(self, git: GitCall) -> None:
        if git.has("-d --delete"):
            self._add(Risk(R1, "git", f"`{git.run.display}` deletes a tag"))
        elif git.operands:
            self.backed_up += git.operands[1:2] or ["HEAD"]

    def _update_ref(self, git: GitCall) -> None:
        name = "".join(git.operands[:1])
        if name == "refs/stash":
            self._drop_stashes(git, "clear")
        elif name.startswith("refs/heads/") or name == "HEAD":
            branch = self.branches.current(git) if name == "HEAD" else name.removeprefix("refs/heads/")
            self._abandon(git, [branch], [] if git.has("-d") else git.operands[1:2])

    def _worktree(self, git: GitCall) -> None:
        if git.operands[:1] == ["remove"] and git.has("-f --force") and is_known(git.operands[-1]):
            self.tracker.destroy(git.run, os.path.realpath(os.path.join(git.folder, git.operands[-1])), "deletes")

    def _history(self, git: GitCall) -> None:
        at_once = any(word.partition("=")[2] in ("now", "all", "0") for word in git.args)
        erases = {"reflog": git.operands[:1] == ["expire"] and at_once, "gc": at_once, "prune": True}.get(git.name)
        if git.has("-n --dry-run --analyze") or erases is False:
            return
        what = (
            "erases the commits that git keeps for recovering from mistakes" if erases else "rewrites the whole history"
        )
        self._add(
            beyond_undo(
                R2, "git", f"`{git.run.display}` {what}", "git gc" if erases else "git clone --mirror . ../backup.git"
            )
        )

    _reflog = _gc = _prune = _filter_branch = _filter_repo = _history

    def _push(self, git: GitCall) -> None:
        call, remote = self.tracker.call, "".join(git.operands[:1]) or "origin"
        display = git.run.display
        if git.has("--prune") and not git.has("-n --dry-run"):
            self._add(
                beyond_undo(
                    R2, "git", f"`{display}` deletes the remote's branches that are not here", "git push --dry-run"
                )
            )
        for name, how in pushed_refs(git, self.branches):
            if how == "push":
                if name and is_known(name) and "*" not in name:
                    self.backed_up.append(name)
            elif is_protected(call, name) or "*" in name:
                continue  # the push guard's business
            elif how == "force":
                what = f"`{display}` overwrites `{name}` on the remote, with any commits that others have pushed to it"
                self._add(
                    beyond_undo(R2, "git", what, f"git push --force-with-lease {quote(remote)} {quote(name or 'HEAD')}")
                )
            elif how == "delete" and git.ask(
                "rev-list",
                "-1",
                f"refs/remotes/{remote}/{name}",
                "--not",
                "--branches",
                f"--exclude={remote}/{name}",
                "--remotes",
            ):
                risk = Risk(
                    R2,
                    "git",
                    f"`{display}` deletes `{name}`, whose commits are on no other branch",
                    f"git branch {quote(name)} {quote(f'{remote}/{name}')}",
                )
                risk.refs = [
                    (self.root, f"refs/heads/{name}", git.ask("rev-parse", f"refs/remotes/{remote}/{name}") or "")
                ]
                self._add(risk)
            else:
                self._add(
                    Risk(
                        R1,
                        "git",
                        f"`{display}` {'deletes' if how == 'delete' else 'rewrites'} `{name}` for everyone who uses it",
                    )
                )


_GRADED = (
    "reset checkout switch restore rm checkout-index read-tree submodule clean stash add commit merge branch tag "
    "diff fetch pull update-ref worktree reflog gc prune filter-branch filter-repo"
).split()
