"""The audit's recall and precision on labelled lines of public repositories.

usage: scripts/bench drift [FOLDER [fixes|corrected|heads|repos|tuned|unseen]]

FOLDER holds a full clone of each repository in the labels, named OWNER+NAME. The clones are only read.

All labels are model-labelled. `unseen` holds every error and piece of advice that the audit gave on repositories that
it had never been run on, by round. `corrected` says of each line whether the audit found it on first sight. Those
shares need no clones. The audit was tuned on each set afterwards, so today's figures say little of other repositories.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path

from benchmarks.measure import LORIMER, measure, report, sandbox

LABELS = Path(__file__).parent / "labels"
CORRECTIONS = ("fixes", "corrected")
PATHS_AND_COMMANDS = ("path_exists", "command_runs")


def labelled(name):
    rows = map(json.loads, (LABELS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    return sorted(rows, key=lambda row: (row["repo"], row["commit"]))


def errors_at(box, clones, repo, commit):
    """The check that reports each wrong line, by file and line."""
    clone = Path(clones).resolve() / repo.replace("/", "+")
    if not clone.is_dir():
        sys.exit(f"needs a clone of {repo} at {clone}")
    with tempfile.TemporaryDirectory(dir=box.top) as top:
        folder = Path(top) / repo.partition("/")[2]
        box.git("clone", "-q", "--shared", "--no-checkout", str(clone), str(folder))
        box.git("remote", "set-url", "origin", f"https://github.com/{repo}.git", cwd=folder)
        box.git("update-ref", "--no-deref", "HEAD", commit, cwd=folder)
        box.git("read-tree", "HEAD", cwd=folder)
        # A clone without its largest files is good enough: they only have to be there.
        subprocess.run(["git", "checkout-index", "-af"], cwd=folder, env=box.env, capture_output=True, check=False)
        for lacking in box.git("ls-files", "--deleted", cwd=folder).splitlines():
            box.write({lacking: ""}, folder)
        output = measure(box, [LORIMER, "audit", "--format", "json"], cwd=folder, ok=(0, 1)).output
    return {(f["file"], f["line"]): f["check"] for f in json.loads(output)["findings"] if f["severity"] == "error"}


def audited(box, clones, name):
    """Each commit's labels, with its errors."""
    for (repo, commit), rows in groupby(labelled(name), lambda row: (row["repo"], row["commit"])):
        yield list(rows), errors_at(box, clones, repo, commit)


def recall(box, clones, name):
    """Of lines that maintainers corrected, each audited at the commit before its fix."""
    found, total = Counter(), Counter()
    for rows, errors in audited(box, clones, name):
        total.update(row["kind"] for row in rows)
        found.update(row["kind"] for row in rows if (row["file"], row["line"]) in errors)
    detail = ", ".join(f"{kind} {found[kind]} of {count}" for kind, count in total.items())
    return report(f"share of lines that are missed, {name} today", 1 - found.total() / total.total(), 0.25, detail)


def by_line(rows):
    """A line is stale if any of its names is."""
    ordered = sorted(rows, key=lambda row: row["label"] == "drift")
    return {(row["repo"], row["file"], row["line"]): row["label"] for row in ordered}


def first_recall():
    rows = labelled("corrected")
    found = sum(row["found_unseen"] for row in rows)
    stale = Counter(row["found_unseen"] for row in rows if row.get("once_true"))
    detail = f"found {found} of {len(rows)}, and {stale[True]} of the {stale.total()} marked as once true"
    return report("share of lines that were missed, corrected as run", 1 - found / len(rows), 0.4, detail)


def as_labelled(name, rows):
    """The shares of the run that was labelled. Lines labelled `unsure` do not count."""
    results = []
    for severity, what, target in (
        ("error", "errors that were wrong", 0.1),
        ("advice", "advice that was noise", 1 / 3),
    ):
        verdicts = Counter(by_line([row for row in rows if row["severity"] == severity]).values())
        share = verdicts["fine"] / (verdicts["fine"] + verdicts["drift"])
        results.append(report(f"share of {what}, {name} as run", share, target, str(dict(verdicts))))
    fixes = Counter(row["safe_fix"] for row in rows if "safe_fix" in row)
    results.append(report(f"safe fixes that were wrong, {name} as run", fixes["wrong"], 0, f"of {fixes.total()}"))
    return all(results)


def precision(box, clones, name):
    """`heads` labels only a sample of the errors, and `repos` only paths and commands."""
    verdicts, drifts = Counter(), 0
    for rows, errors in audited(box, clones, name):
        labels = by_line([row for row in rows if row.get("severity") != "advice"])
        drifts += sum(label == "drift" for label in labels.values())
        places = [place for place, check in errors.items() if name != "repos" or check in PATHS_AND_COMMANDS]
        verdicts.update(labels.get((rows[0]["repo"], *place), "unlabelled") for place in places)
    wrong = verdicts["fine"] if name == "heads" else verdicts["fine"] + verdicts["unlabelled"]
    detail = f"{dict(verdicts)}, of {drifts} stale lines"
    return report(
        f"share of errors that are wrong, {name} today", wrong / max(1, wrong + verdicts["drift"]), 0.1, detail
    )


def main(clones=None, *names):
    chosen = names or sorted(path.stem for path in LABELS.glob("*.jsonl"))
    results = [first_recall()] if "corrected" in chosen else []
    if "unseen" in chosen:
        rows = labelled("unseen")
        for number in sorted({row["round"] for row in rows}):
            as_labelled(f"round {number}", [row for row in rows if row["round"] == number])
        results.append(as_labelled("all rounds", rows))
    if clones is None:
        print("     today's figures need repositories: scripts/bench drift FOLDER_OF_CLONES")
        return all(results)
    with sandbox() as box:
        results += [(recall if name in CORRECTIONS else precision)(box, clones, name) for name in chosen]
    return all(results)
