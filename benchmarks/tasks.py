"""Whether a task's prompt holds the rule that it most needs, on real commits. Give it a folder of clones.

Each clone is read as it is checked out. The tasks are the subjects of the commits that `origin/HEAD` has beyond that.
The rule most needed is the narrowest one that covers most of the files which the commit changed.
"""

import re
from collections import Counter
from pathlib import Path

from benchmarks.measure import report
from lorimer.core import globs, wildcard
from lorimer.core.git import Git
from lorimer.core.plan import Plan
from lorimer.hosts.places import load_source
from lorimer.prose.tokens import estimate_tokens
from lorimer.source.config import CONFIG
from lorimer.work.leads import leads_of
from lorimer.work.prompt import BUDGETS, build_prompt

NO_TASK = re.compile(r"(?i)^\W*(chore|docs?|ci|build|release|revert|bump|merge|update dep)")
MOST_FILES = 12
WIDEST = 0.4
"""A rule that covers a larger share of the repository is no choice to make."""


def tasks_of(git, rules, count):
    files = git.items("ls-files", "-z")
    rooted = {rule.slug: globs.rooted_all(rule.paths) for rule in rules if rule.load == "paths" and rule.body}
    sample = files[:: 1 + len(files) // 1500]
    width = {slug: sum(wildcard.selects(own, name) for name in sample) for slug, own in rooted.items()}
    narrow = sorted((slug for slug in rooted if width[slug] <= WIDEST * len(sample)), key=width.get)
    log = git.text(
        "log", "--no-merges", "--no-renames", "--reverse", "--name-only", "--format=%x00%s", "HEAD..origin/HEAD"
    )
    taken = Counter()
    for entry in log.split("\0")[1:]:
        subject, *changed = filter(None, entry.split("\n"))
        if NO_TASK.match(subject) or len(subject.split()) < 5 or not 0 < len(changed) <= MOST_FILES:
            continue
        covering = (s for s in narrow if 2 * sum(wildcard.selects(rooted[s], n) for n in changed) > len(changed))
        needed = next(covering, None)
        if needed and taken[needed] < max(2, count // 3) and taken.total() < count:
            taken[needed] += 1
            yield re.sub(r" \(#\d+\)$", "", subject), {slug for slug in rooted if rooted[slug] == rooted[needed]}


def main(clones="", count="5"):
    if not clones:
        print("     `tasks` needs a folder of clones")
        return True
    results, too_long = Counter(), 0
    for clone in sorted(path for path in Path(clones).iterdir() if path.is_dir()):
        plan = Plan(str(clone))
        plan.write(CONFIG, b'[source]\nplaces = ["*"]\n')
        harness = load_source(plan)
        for task, needed in tasks_of(Git(str(clone)), harness.rules, int(count)):
            prompt = build_prompt(harness, task, leads=leads_of(str(clone), task))
            outcome = "whole" if needed & {*prompt.included} - {*prompt.excerpted} else "missed"
            outcome = "in part" if outcome == "missed" and needed & {*prompt.excerpted} else outcome
            results[outcome] += 1
            if min(estimate_tokens(rule.body) for rule in harness.rules if rule.slug in needed) > BUDGETS["standard"]:
                too_long += 1
            if outcome == "missed":
                print(f"     {clone.name}: `{task}` needs {min(needed)}, and got {', '.join(prompt.included)}")
    detail = f"of {results.total()}, {results['whole']} hold it whole and {results['in part']} in part"
    detail += f"; for {too_long} it is longer than the whole budget"
    return report("share of prompts without the rule most needed", results["missed"] / results.total(), 0.1, detail)
