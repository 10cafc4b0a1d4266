"""Protected branches: no commit on one or push onto one from another, and no force-push to or deletion of one."""

from __future__ import annotations

from enum import Enum

from lorimer.core.git import Git, GitError
from lorimer.core.project import Project, find_checkout
from lorimer.core.wildcard import match_name
from lorimer.guards.asking import repository_of
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Risk, beyond_undo, quote
from lorimer.shell.effects import is_known
from lorimer.shell.gitcall import GitCall


class Push(Enum):
    """How a push changes a branch."""

    PLAIN = "plain"
    WITH_LEASE = "with lease"
    FORCE = "force"
    DELETE = "delete"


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
            repository = repository_of(git)
            head = repository.find("symbolic-ref", "-q", "HEAD") if repository else None
            self._current[key] = head.removeprefix("refs/heads/") if head else ""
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
        if not is_known(word):
            return ""
        if (repository := repository_of(git)) is None:
            return word
        try:
            full = repository.find("rev-parse", "--verify", "-q", "--symbolic-full-name", word)
            if full is None:
                return None if repository.text("ls-files", "--", word) else word
        except GitError as error:
            if error.status is None:
                raise
            return None  # git refuses the word, so the command changes no branch
        if word == "HEAD":
            return self.current(git)
        return full.removeprefix("refs/heads/") if full.startswith("refs/heads/") else ""


def is_protected(call: Call, branch: str) -> bool:
    return any(match_name(pattern, branch) for pattern in call.policy.protected_branches)


def _push_mode(git: GitCall) -> Push:
    if git.has("-d --delete"):
        return Push.DELETE
    if git.has("-f --force --mirror"):
        return Push.FORCE
    return Push.WITH_LEASE if git.has("--force-with-lease") else Push.PLAIN


def _refspecs(git: GitCall, branches: Branches) -> list[str]:
    repository = repository_of(git)
    if git.has("--mirror"):
        return ["*"]
    if git.has("--all --branches"):
        return repository.lines("for-each-ref", "--format=%(refname)", "refs/heads") if repository else ["*"]
    specs = git.operands if git.has("--repo") else git.operands[1:]
    if specs or git.has("--tags"):
        return specs
    if repository is None:
        return ["*"] if git.config.get("push.default") == "matching" else [branches.current(git)]
    return _default_specs(git, repository, branches.current(git))


def _default_specs(git: GitCall, repository: Git, branch: str) -> list[str]:
    remote = "".join(git.operands[:1]) or "origin"
    if configured := repository.find("config", "--get-all", f"remote.{remote}.push"):
        return configured.split()
    mode = git.config.get("push.default") or repository.find("config", "--get", "push.default")
    if mode in ("upstream", "tracking"):
        return [f"{branch}:{repository.find('config', '--get', f'branch.{branch}.merge') or branch}"]
    return ["*"] if mode == "matching" else [branch]


def _is_scratch_remote(git: GitCall) -> bool:
    """A temporary folder that is named in the command. A configured remote is taken to be shared, wherever it is."""
    remote = "".join(git.operands[:1]).removeprefix("file://")
    if not remote.startswith("/"):
        return False
    from lorimer.guards.loss.names import is_temporary

    return is_temporary(remote, git.folder)


def pushed_refs(git: GitCall, branches: Branches) -> list[tuple[str, Push, str]]:
    """Each remote branch (a name or a pattern) that a push would change, how, and from what."""
    if git.has("-n --dry-run") or _is_scratch_remote(git):
        return []
    specs = _refspecs(git, branches)
    names_head = any(spec.removeprefix("+") in ("HEAD", "@") for spec in specs)
    return named_refs(git, specs, branches.current(git) if names_head else "")


def named_refs(git: GitCall, specs: list[str], current: str) -> list[tuple[str, Push, str]]:
    refs = []
    for spec in specs:
        source, colon, target = spec.removeprefix("+").partition(":")
        if spec in (":", "+:"):
            name = "*"
        elif colon:
            name = target
        else:
            name = current if source in ("HEAD", "@") else source
        how = _push_mode(git)
        if colon and target and not source:
            how = Push.DELETE
        elif spec.startswith("+") and how != Push.DELETE:
            how = Push.FORCE
        refs.append((name.removeprefix("refs/").removeprefix("heads/"), how, source))
    return refs


def check(call: Call) -> None:
    branches = Branches()
    calls = [GitCall.of(run) for run in call.followed.runs if run.program == "git"]
    if not any(git.name == "push" or git.name in _COMMITTING for git in calls):
        return
    has_committed = False
    for git in calls:
        if git.name == "push" and call.flags.on("push_guard"):
            _check_push(call, git, branches)
        # A project's own release script may commit on any branch.
        if call.flags.on("commit_guard") and not git.run.via:
            if git.name == "push":
                _check_landing(call, git, branches, has_committed=has_committed)
            elif git.name in _COMMITTING:
                _check_commit(call, git, branches)
        has_committed |= git.name in _COMMITTING
        branches.follow(git)


def _check_push(call: Call, git: GitCall, branches: Branches) -> None:
    for name, how, _ in pushed_refs(git, branches):
        hit = [p for p in call.policy.protected_branches if match_name(p, name) or match_name(name, p)]
        if how == Push.PLAIN or not name or not hit:
            continue
        branch = hit[0] if "*" in name else name
        act = "delete" if how == Push.DELETE else "force-push to"
        what = f"This would {act} the protected branch `{branch}`, and lose commits that others rely on"
        call.risks.append(beyond_undo(R2, "push_guard", what, "git push -u origin HEAD:refs/heads/my-change"))


def _check_landing(call: Call, git: GitCall, branches: Branches, *, has_committed: bool) -> None:
    """`git push origin HEAD:main` puts commits on main as surely as committing there does."""
    repository, remote = repository_of(git), "".join(git.operands[:1]) or "origin"
    for name, how, source in pushed_refs(git, branches):
        if how != Push.PLAIN or repository is None or not is_protected(call, name) or not is_known(source):
            continue
        own = branches.current(git) if source in ("HEAD", "@") else source.removeprefix("refs/heads/")
        tracked = f"refs/remotes/{remote}/{name}"
        if is_protected(call, own) or is_protected(call, own.partition("/")[2]) or not Project(git.folder).has_source:
            continue
        # A push to another remote is a deployment, and the first push of all makes the branch.
        is_home = remote in ("origin", "upstream", repository.find("config", "--get", f"branch.{name}.remote"))
        if not (is_home and repository.find("rev-parse", "--verify", "-q", tracked)):
            continue
        if has_committed or repository.text("rev-list", "-1", "--ignore-missing", source, "--not", tracked, "--"):
            what = (
                f"This would put the commits of `{own or source}` on the protected branch `{name}`, where changes "
                "skip review. Push a branch instead"
            )
            safer = f"git push -u {quote(remote)} HEAD:refs/heads/my-change"
            call.risks.append(Risk(R2, "commit_guard", what, safer, approvable=False))


def _check_commit(call: Call, git: GitCall, branches: Branches) -> None:
    repository = repository_of(git)
    if git.has(_NOT_COMMITTING) or (git.name != "commit" and git.has("-n")) or repository is None:
        return
    branch = branches.current(git)
    # Committing on main is a team's convention, so it is only enforced where a team has set Lorimer up.
    if not branch or not is_protected(call, branch) or not Project(git.folder).has_source:
        return
    if repository.text("remote") and repository.find("rev-parse", "--verify", "-q", "HEAD"):
        what = f"This would commit on the protected branch `{branch}`, where changes skip review. Start a branch first"
        call.risks.append(Risk(R2, "commit_guard", what, "git switch -c my-change", approvable=False))
