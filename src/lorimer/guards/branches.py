"""Protected branches: no commit on one, and no force-push to or deletion of one."""

from __future__ import annotations

from lorimer.core.project import Project, find_checkout
from lorimer.core.wildcard import match_name
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Risk, beyond_undo
from lorimer.shell.effects import is_known
from lorimer.shell.gitcall import GitCall

_COMMITTING = ("commit", "cherry-pick", "revert", "am")
_NOT_COMMITTING = "--dry-run --abort --quit --skip --no-commit --show-current-patch"


class Branches:
    """Which branch each checkout is on, as the command line moves between them."""

    def __init__(self) -> None:
        self._current: dict[str, str] = {}

    def _key(self, git: GitCall) -> str:
        checkout = find_checkout(git.folder) if git.is_inspectable else None
        return checkout.root if checkout else git.folder

    def current(self, git: GitCall) -> str:
        """Empty when it is detached or cannot be known."""
        key = self._key(git)
        if key not in self._current:
            self._current[key] = (git.ask("symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/")
        return self._current[key]

    def follow(self, git: GitCall) -> None:
        operands, branch = git.operands, None
        if git.name in ("checkout", "switch"):
            branch = git.options.value("-b -B -c -C --create --force-create --orphan")
            if branch is None and git.has("--detach -d"):
                branch = ""
            elif branch is None and len(operands) == 1 and git.options.dashes != 0 and not git.has("-p --patch"):
                branch = self._named(git, "@{-1}" if operands[0] == "-" else operands[0])
        elif git.name == "branch" and git.has("-m -M --move") and operands[:-1] in ([], [self.current(git)]):
            branch = "".join(operands[-1:])
        elif git.name == "stash" and operands[:1] == ["branch"]:
            branch = "".join(operands[1:2])
        if branch is not None:
            self._current[self._key(git)] = branch

    def _named(self, git: GitCall, word: str) -> str | None:
        """The branch that checking out a word leads to; None when the word is a path."""
        full = git.ask("rev-parse", "--verify", "-q", "--symbolic-full-name", word) if is_known(word) else ""
        if full is None:
            return None if git.ask("ls-files", "--", word) else word
        if word == "HEAD":
            return self.current(git)
        return full.removeprefix("refs/heads/") if full.startswith("refs/heads/") else ""


def is_protected(call: Call, branch: str) -> bool:
    return any(match_name(pattern, branch) for pattern in call.policy["guards.protected_branches"])


def pushed_refs(git: GitCall, branches: Branches) -> list[tuple[str, str]]:
    """Each remote branch (a name or a pattern) that a push would change, and how: push, lease, force or delete."""
    if git.has("-n --dry-run"):
        return []
    how = "force" if git.has("-f --force --mirror") else "lease" if git.has("--force-with-lease") else "push"
    how = "delete" if git.has("-d --delete") else how
    specs = git.operands if git.has("--repo") else git.operands[1:]
    if git.has("--mirror") or (git.has("--all --branches") and not git.is_inspectable):
        specs = ["*"]
    elif git.has("--all --branches"):
        specs = (git.ask("for-each-ref", "--format=%(refname)", "refs/heads") or "").split()
    elif not specs and not git.has("--tags"):
        specs = _default_specs(git, branches.current(git))
    refs = []
    for spec in specs:
        source, colon, target = spec.removeprefix("+").partition(":")
        name = target if colon else branches.current(git) if source in ("HEAD", "@") else source
        kind = "delete" if colon and not source and target else "force" if spec[:1] == "+" and how != "delete" else how
        refs.append((name.removeprefix("refs/").removeprefix("heads/") or ("*" if spec in (":", "+:") else ""), kind))
    return refs


def _default_specs(git: GitCall, branch: str) -> list[str]:
    remote = "".join(git.operands[:1]) or "origin"
    if configured := git.ask("config", "--get-all", f"remote.{remote}.push"):
        return configured.split()
    mode = git.config.get("push.default") or git.ask("config", "--get", "push.default")
    if mode in ("upstream", "tracking"):
        return [git.ask("config", "--get", f"branch.{branch}.merge") or branch]
    return ["*"] if mode == "matching" else [branch]


def check(call: Call) -> None:
    branches = Branches()
    calls = [GitCall(run) for run in call.effects.runs if run.program == "git"]
    if not any(git.name == "push" or git.name in _COMMITTING for git in calls):
        return
    for git in calls:
        if git.name == "push" and call.flags.on("push_guard"):
            _check_push(call, git, branches)
        elif git.name in _COMMITTING and call.flags.on("commit_guard"):
            _check_commit(call, git, branches)
        branches.follow(git)


def _check_push(call: Call, git: GitCall, branches: Branches) -> None:
    for name, how in pushed_refs(git, branches):
        hit = [p for p in call.policy["guards.protected_branches"] if match_name(p, name) or match_name(name, p)]
        if how == "push" or not name or not hit:
            continue
        branch = hit[0] if "*" in name else name
        act = "delete" if how == "delete" else "force-push to"
        what = f"This would {act} the protected branch `{branch}`, and lose commits that others rely on"
        call.risks.append(beyond_undo(R2, "push_guard", what, "git push -u origin HEAD:refs/heads/my-change"))


def _check_commit(call: Call, git: GitCall, branches: Branches) -> None:
    if git.has(_NOT_COMMITTING) or (git.name != "commit" and git.has("-n")) or not git.is_inspectable:
        return
    branch = branches.current(git)
    # Committing on main is a team's convention, so it is only enforced where a team has set Lorimer up.
    if not branch or not is_protected(call, branch) or not Project(git.folder).has_source:
        return
    if git.ask("remote") and git.ask("rev-parse", "--verify", "-q", "HEAD"):
        what = f"This would commit on the protected branch `{branch}`, where changes skip review. Start a branch first"
        call.risks.append(Risk(R2, "commit_guard", what, "git switch -c my-change", approvable=False))
