"""A commit that many files depend on needs a person's word."""

from lorimer.code.impact import MEDIUM, changed_files, measure_impact
from lorimer.core.folders import is_inside
from lorimer.guards.asking import git_in
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Consent, Risk
from lorimer.shell.gitcall import GitCall


def check(call: Call) -> None:
    root = call.project.root
    calls = [
        git for run in call.effects.runs if run.program == "git" and is_inside((git := GitCall.of(run)).folder, root)
    ]
    commit = next((git for git in calls if git.name == "commit" and not git.has("--dry-run")), None)
    if commit is None or call.project.checkout is None:
        return
    adding: set[str] = set()
    for git in calls:
        if git is commit and git.has("-a --all"):
            adding.update(git_in(root).items("ls-files", "-z", "--modified"))
        elif git.is_inspectable and (git.name == "add" or (git is commit and git.operands)):
            paths = git.operands or [":/"]  # `git add -A` takes the whole tree, from any folder
            named = git_in(git.folder).items(
                "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", *paths
            )
            adding.update(filter(None, (call.relative(f"{git.folder}/{name}") for name in named)))
    changed = sorted({*changed_files(root, staged=True), *adding})
    count = len(measure_impact(root, changed, staged=True, adding=adding).dependents) if changed else 0
    if count > MEDIUM:
        what = f"{count} files depend on this commit, which is a high impact. It may be better split"
        call.risks.append(Risk(R2, "impact_block", what, "lorimer impact", consent=Consent.YES))
