"""Follows agents' reports of success through the log, with what checks, reviews and reverts later showed.

The index and the log call a success report a `claim`.
"""

import sqlite3
from typing import Literal

import msgspec

from lorimer.code.languages import DOCUMENT_ENDS
from lorimer.core.project import Project
from lorimer.insight.calibration import EXTRA_CHECKS
from lorimer.insight.domains import Domain, domain_of_path
from lorimer.session import log
from lorimer.session.event import EventKind
from lorimer.session.log_fields import LogFields
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord

TABLES = """
CREATE TABLE unclaimed (host, session, work, PRIMARY KEY (host, session)) WITHOUT ROWID;
CREATE TABLE claims (id PRIMARY KEY, time, day, host, session, domain, failed_check, review, revert, noted);
CREATE INDEX claims_to_note ON claims (id) WHERE max(failed_check, review, revert) != noted;
CREATE TABLE claimed_commits (sha PRIMARY KEY, claim, review DEFAULT 0, revert DEFAULT 0);
CREATE INDEX commits_by_claim ON claimed_commits (claim);
"""


class _Work(msgspec.Struct):
    """What a session has done since it last reported success."""

    domains: list[Domain] = []
    commits: list[str] = []
    has_failed: bool = False
    """Whether its last check failed, and it has changed no code since."""
    uncommitted: list[Domain] = []
    """The domains of what it has written since its last commit."""


class SuccessReports:
    """The part of the tally that follows success reports."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.works: dict[tuple[str, str], _Work] = {}

    def flush(self) -> None:
        rows = [(*key, msgspec.json.encode(work).decode()) for key, work in self.works.items()]
        self.db.executemany("REPLACE INTO unclaimed VALUES (?, ?, ?)", rows)
        self.works = {}

    def _work(self, key: tuple[str, str]) -> _Work:
        if key not in self.works:
            row = self.db.execute("SELECT work FROM unclaimed WHERE host = ? AND session = ?", key).fetchone()
            self.works[key] = msgspec.json.decode(row[0], type=_Work) if row else _Work()
        return self.works[key]

    def follow(self, day: str, record: LogRecord, has_failed: bool | None) -> None:
        """`has_failed` is None unless the record's command ran a check."""
        is_report = record.reports_success and record.event == EventKind.STOP
        if not (is_report or record.wrote or record.commits or has_failed is not None):
            return
        work = self._work(key := (record.host, record.session))
        if written := set(map(domain_of_path, record.wrote)):
            work.domains, work.uncommitted = sorted({*work.domains, *written}), sorted({*work.uncommitted, *written})
            if not all(path.endswith(DOCUMENT_ENDS) for path in record.wrote):
                work.has_failed = False
        if record.commits:
            work.domains, work.uncommitted = sorted({*work.domains, *work.uncommitted, "git"}), []
            work.commits += record.commits
        if has_failed is not None:
            work.has_failed = has_failed
            work.domains = work.domains or ["code"]
        if is_report and work.domains:  # "Done." after a mere answer reports nothing that could be checked
            domain = next(name for name in EXTRA_CHECKS if name in work.domains)
            row = (record.id, record.time, day, *key, domain, work.has_failed)
            self.db.execute("INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0, 0)", row)
            for sha in work.commits:
                self._set(sha, "claim", record.id)
            self.works[key] = _Work(uncommitted=work.uncommitted)

    def hear(self, record: LogRecord) -> None:
        """Take in a record that is not of a hook call."""
        if record.event in (LogKind.REVERT, LogKind.REVERT_WITHDRAWN):
            self._set(record.commit, "revert", record.event == LogKind.REVERT)
        elif record.event == LogKind.MARK:
            self._set(record.commit, "review", not record.cleared)
        elif record.event == LogKind.OVERCONFIDENT:
            self.db.execute("UPDATE claims SET noted = ? WHERE id = ?", [not record.withdrawn, record.report_id])

    def _set(self, sha: str, column: Literal["claim", "review", "revert"], value: str | bool) -> None:
        self.db.execute(
            f"INSERT INTO claimed_commits (sha, {column}) VALUES (?, ?) "
            f"ON CONFLICT DO UPDATE SET {column} = excluded.{column}",
            [sha, value],
        )
        self.db.execute(
            "UPDATE claims SET (review, revert) = (SELECT max(c.review), max(c.revert) FROM claimed_commits c "
            "WHERE c.claim = claims.id) WHERE id = (SELECT claim FROM claimed_commits WHERE sha = ?)",
            [sha],
        )


def note_false_reports(project: Project, db: sqlite3.Connection) -> bool:
    """Log each report that has turned out false, and withdraw one whose marks were cleared. Returns whether any did."""
    rows = db.execute("SELECT * FROM claims WHERE max(failed_check, review, revert) != noted").fetchall()
    for row in rows:
        fields = LogFields(
            event=LogKind.OVERCONFIDENT,
            host=row["host"],
            session=row["session"],
            domain=row["domain"],
            claim=row["id"],
            claimed_at=row["time"],
            withdrawn=True if row["noted"] else None,
        )
        log.write(project.state, fields)
    return bool(rows)
