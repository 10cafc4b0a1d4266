"""A commit that many files depend on needs a person's word."""

from lorimer.code.impact import MEDIUM, changed_files, measure_impact
from lorimer.core.project import is_inside
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Risk
from lorimer.shell.gitcall import GitCall


def check(call: Call) -> None:
    root = call.project.root
    calls = [git for run in call.effects.runs if run.program == "git" and is_inside((git := GitCall(run)).folder, root)]
    commit = next((git for git in calls if git.name == "commit" and not git.has("--dry-run")), None)
    if commit is None:
        return
    changed = set(changed_files(root, staged=True))
    for git in calls:
        if git is commit and git.has("-a --all"):
            changed.update((git.ask("-C", root, "ls-files", "--modified") or "").splitlines())
        elif git.name == "add" or (git is commit and git.operands):
            named = git.ask("ls-files", "--modified", "--others", "--exclude-standard", "--", *git.operands) or ""
            changed.update(filter(None, (call.relative(f"{git.folder}/{name}") for name in named.splitlines())))
    count = len(measure_impact(root, sorted(changed)).dependents) if changed else 0
    if count > MEDIUM:
        what = f"{count} files depend on this commit, which is a high impact. It may be better split"
        call.risks.append(Risk(R2, "impact_block", what, "lorimer impact"))
