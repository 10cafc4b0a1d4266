"""Provenance for the commits in a headless task's worktree that no hook saw, such as the one that `dispatch` makes."""

from datetime import datetime

from lorimer.core.commits import read_commit, read_reflog
from lorimer.core.project import Project
from lorimer.session import provenance

_COPYING = ("--squash", "cherry-pick", "rebase")
"""After one of these, a plain `git commit` may hold a person's change."""


def record_task(place: Project, task: str, host: str, model: str, started: str) -> None:
    moves = read_reflog(place.checkout.git_dir) if place.checkout else []
    start = int(datetime.fromisoformat(started).timestamp())
    if moves and moves[0][2] < start:
        start += 1  # the worktree was there before, and a person may have committed in it this very second
    rows = [row for row in provenance.logged(place, "task", task) if str(row.get("time")) >= started]
    shas = [new for _, new, when, action in moves if action in provenance.NEW and when >= start]
    commits = [commit for sha in shas if (commit := read_commit(place.root, sha)) and commit.authored >= start]
    if any(word in str(row.get("command")) for row in rows for word in _COPYING):
        commits = [commit for commit in commits if commit.subject.startswith(f"{task}: ")]
    session = next((str(row["session"]) for row in reversed(rows) if row.get("session")), "")
    maker = {"host": host, "session": session, "agent": "", "task": task} | provenance.maker_of(rows)
    maker["model"] = maker["model"] or model
    provenance.record_commits(place, [(commit, "") for commit in commits], maker)
