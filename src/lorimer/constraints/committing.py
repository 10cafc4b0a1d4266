"""Which files a command line would put into a commit."""

from __future__ import annotations

from lorimer.constraints.acts import Act
from lorimer.core.wildcard import match_path
from lorimer.shell.effects import is_known
from lorimer.shell.gitcall import GitCall


def _specs(act: Act, git: GitCall) -> list[str]:
    there = git.run.child(git.run.words, cwd=git.folder)
    words = (word for word in git.operands if is_known(word) and not word.startswith(":"))
    return list(filter(None, (act.ground.name(there.path(word)) for word in words)))


def _under(specs: list[str], names: list[str]) -> list[str]:
    return [name for name in names if any(spec == "." or match_path(f"{spec}/**", name) for spec in specs)]


def committed_names(act: Act) -> list[str]:
    """What is committed, and what is added to be. A name may be a folder's."""
    ground = act.ground
    calls = [GitCall.of(run) for run in act.runs if run.program == "git"]
    calls = [git for git in calls if ground.name(git.folder) and not git.has("--dry-run")]
    written = [touch.name for touch in act.touches if touch.name and touch.may_create]
    staged = ground.staged() if any(git.name == "commit" for git in calls) else []
    committed: list[str] = []
    earlier = set(staged)
    for git in calls:
        specs = _specs(act, git)
        if git.name == "add" and not git.has("-n"):
            unignored = set(written) - ground.ignored(written)
            changed = [*ground.uncommitted(), *sorted(unignored)]
            if git.has("-u --update"):
                changed = [name for name in changed if ground.is_tracked(name)]
            everything = ["."] if git.has("-A --all -u --update") and not git.operands else []
            left_out = [word.lstrip(":!^").removeprefix("(exclude)") for word in git.operands if word.startswith(":")]
            added = [*_under(specs or everything, changed), *(spec for spec in specs if git.has("-f --force"))]
            added += ground.named(specs)
            staged += [name for name in added if not _under(left_out, [name])]
        elif git.name == "commit":
            if specs:
                committed += _under(specs, [*staged, *ground.uncommitted()])
                continue
            tracked = [name for name in ground.uncommitted() if ground.is_tracked(name)] if git.has("-a --all") else []
            committed, staged = [*committed, *staged, *tracked], []
        elif git.name in ("reset", "rm") or (git.name == "restore" and git.has("-S --staged")):
            taken_back = _under([spec for spec in specs if not spec.endswith("HEAD")] or ["."], staged)
            staged = [name for name in staged if name not in taken_back]
    return list(dict.fromkeys([*committed, *(name for name in staged if name not in earlier)]))
