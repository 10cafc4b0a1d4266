"""One commit's provenance, and what review says of it."""

from dataclasses import dataclass

from lorimer.core.clock import timestamp
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.core.redact import redact
from lorimer.insight.provenance.ledger import Origin
from lorimer.insight.provenance.reverts import log_fields
from lorimer.insight.provenance.summaries import CommitSummary, summaries
from lorimer.insight.provenance.trace import shared_ledger
from lorimer.session import log, provenance_rows
from lorimer.session.commits import Commit, resolve
from lorimer.session.log_kind import LogKind
from lorimer.session.provenance_rows import MarkRow


@dataclass(frozen=True)
class ExplainedCommit:
    commit: Commit
    summary: CommitSummary | None
    """None for a person's commit, and for an agent's that no hook saw."""


def explain_commit(project: Project, revision: str) -> ExplainedCommit:
    commit = resolve(project.root, revision)
    ledger = shared_ledger(project)
    origin = ledger.find(commit)
    return ExplainedCommit(commit, summaries(ledger, [(origin, commit.sha)])[0] if origin else None)


def mark_commit(project: Project, revision: str, *, bad: bool, findings: list[str], clear: bool) -> ExplainedCommit:
    """Record a review's result, and return the commit's provenance with it. Saying a thing twice records it once."""
    commit = resolve(project.root, revision)
    if any(len(text) > log.MAX_TEXT or not text.strip() for text in findings):
        raise LorimerError(f"a finding takes from 1 to {log.MAX_TEXT:,} characters")
    if (origin := shared_ledger(project).find(commit)) is None:
        remedy = "Marks are for agents' commits, which `lorimer explain --commit REV` shows."
        raise LorimerError(f"no agent is on record for commit {commit.sha[:10]}", remedy=remedy)
    if clear:
        _add_mark(project, origin, cleared=True)
    is_new_bad = bad and (clear or not origin.is_bad)
    texts = dict.fromkeys(redact(text.strip()) for text in findings)
    new = [text for text in texts if clear or text not in origin.findings]
    for number, text in enumerate(new):
        _add_mark(project, origin, bad=is_new_bad and number == 0, finding=text)
    if is_new_bad and not new:
        _add_mark(project, origin, bad=True)
    return explain_commit(project, commit.sha)


def _add_mark(project: Project, origin: Origin, *, bad: bool = False, finding: str = "", cleared: bool = False) -> None:
    row = MarkRow(time=timestamp(), bad=bad, finding=finding, cleared=cleared, origin=origin.sha)
    provenance_rows.append(project, "mark", row)
    fields = log_fields(LogKind.MARK, origin)
    fields["bad"], fields["finding"] = bad, finding
    if cleared:
        fields["cleared"] = True
    log.write(project.state, fields)
