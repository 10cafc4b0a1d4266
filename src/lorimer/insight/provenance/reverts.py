"""Finds the reverts of agents' commits, and logs them."""

import re

import msgspec

from lorimer.core import files
from lorimer.core.clock import timestamp
from lorimer.core.digest import digest
from lorimer.core.git import Git
from lorimer.core.project import Project
from lorimer.core.state import StateFile
from lorimer.insight.provenance.ledger import Ledger, Origin
from lorimer.session import log, provenance_rows
from lorimer.session.commits import Commit, read_commit
from lorimer.session.log_fields import LogFields
from lorimer.session.log_kind import LogKind
from lorimer.session.provenance_rows import RevertRow, record_path

REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})\b")
_UNDOES = re.compile(r"\b(?:revert|undo|roll(?:ed|s)? ?back|back(?:ed|s)? ?out)|되돌|롤백", re.IGNORECASE)


class _Searched(msgspec.Struct):
    state: str
    """The `history_stamp` of the last search for reverts."""


def _undone_by(ledger: Ledger, commit: Commit, known: dict[str, Commit]) -> list[str]:
    """The commits that one undoes: those that its message names, or else one whose exact inverse it is."""
    undone = []
    for name in REVERTS.findall(commit.message):
        target = known.get(name) or read_commit(ledger.root, name)
        undone.append(target.sha if target else name)
        if target and len(target.parents) > 1:
            undone += Git(ledger.root).lines("rev-list", f"{target.parents[0]}..{target.sha}")
    if undone or not _UNDOES.search(commit.subject) or not (change := ledger.change(commit.sha)).sides:
        return undone
    forms = (form for origin in ledger.origins for form in origin.forms if form.authored <= commit.committed)
    return [form.commit for form in forms if form.sides == change.sides[::-1] and form.files == change.files]


def reverts(ledger: Ledger) -> dict[Origin, Commit]:
    """Each reverted commit with its revert. A revert that was itself reverted does not count."""
    known = {commit.sha: commit for commit in ledger.history}
    undoing: dict[str, list[str]] = {}
    cancelled: set[str] = set()
    for commit in ledger.history:
        if commit.sha not in cancelled and len(commit.parents) == 1:
            undoing[commit.sha] = _undone_by(ledger, commit, known)
            cancelled.update(undoing[commit.sha])
    found = {}
    for sha, undone in undoing.items():
        for target in undone:
            origin = ledger.owners.get(target) if target in known else ledger.find_sha(target)
            if origin:
                found[origin] = known[sha]
    return found


def history_stamp(project: Project) -> str:
    """Changes when any ref does, or the record."""
    # git finds nothing to show in a repository without commits.
    refs = Git(project.root).find("show-ref", "--head") if project.checkout else None
    return digest(f"{refs or ''} {files.stamp(record_path(project))}")


def note_reverts(project: Project) -> None:
    """Log each revert of an agent's commit that is new since the last call, and each that no longer stands."""
    if not files.stamp(record_path(project)):
        return
    memo = StateFile(project.worktree_state("reverts.json"), _Searched)
    if memo.read() == (searched := _Searched(history_stamp(project))):
        return
    lock = f"{project.state}/provenance-lock"
    files.make_private_folder(lock)
    with files.FolderLock(lock):
        ledger = Ledger(project)
        standing = reverts(ledger)
        for origin in ledger.origins:
            revert, is_noted = standing.get(origin), origin.sha in ledger.rows.reverted
            if is_noted and not revert:
                log.write(project.state, log_fields(LogKind.REVERT_WITHDRAWN, origin))
                provenance_rows.append(project, "revert_withdrawn", RevertRow(origin.sha))
            elif revert and not is_noted:
                when = timestamp(revert.committed)
                log.write(project.state, {**log_fields(LogKind.REVERT, origin), "reverted_at": when})
                provenance_rows.append(project, "revert", RevertRow(origin.sha, revert.sha, when))
        ledger.cache.save()
        memo.write(searched)


def log_fields(kind: LogKind, origin: Origin) -> LogFields:
    """What ties a log record to the session that made a commit. The commit is named as it was first made."""
    made = origin.record
    return {"event": kind, "host": made.host, "session": made.session, "task": made.task, "commit": made.commit}
