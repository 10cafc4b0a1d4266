"""Turns the log's records into the index's rows. The result is the same however the log is cut into batches."""

import math
import sqlite3
from collections import Counter
from datetime import datetime
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from lorimer import hosts
from lorimer.code.languages import DOCUMENT_ENDS
from lorimer.insight import violations
from lorimer.insight.checks import Verification, ends_in_a_check, runs_a_check
from lorimer.insight.counts import ASKED, CountedMetric
from lorimer.insight.success_reports import SuccessReports
from lorimer.insight.usage import TOKENS
from lorimer.session import log
from lorimer.session.event import Decision, EventKind
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord
from lorimer.session.log_released import with_fields

_BRIEFINGS = ("approval", "continuity", "personal_rules", "plans", "worktree_location")
_LISTED = {EventKind.BEFORE_TOOL, EventKind.SESSION_START, EventKind.SESSION_END, EventKind.STOP, EventKind.COMPACTED}
_RESULTS = {EventKind.AFTER_TOOL, EventKind.TOOL_FAILED, EventKind.STOP}
_BATCH = 20_000
_RECENT = 8


def latency_bucket(ms: float) -> str:
    """The upper end of the bucket. Each bucket ends a tenth higher than the one before."""
    return f"{1.1 ** math.ceil(math.log(min(max(ms, 0.1), 1e7), 1.1)):.3g}"


@lru_cache(maxsize=4096)
def local_day(minute: str) -> str:
    return datetime.fromisoformat(f"{minute}+00:00").astimezone().date().isoformat()


@cache
def _gives_subagents_sessions(host: str) -> bool:
    return host in hosts.FOLDERS and hosts.dialect(host).subagent_has_own_session


class SessionRow(Struct):
    """A row of the `sessions` table."""

    host: str
    session: str
    task: str = ""
    model: str = ""
    first: str = "9"
    """The default sorts after every time."""
    last: str = ""
    calls: int = 0
    writes: int = 0
    checks_passed: int = 0
    checks_failed: int = 0
    last_check: bool | None = None
    """Whether its last check passed."""
    unverified: bool = False
    """Whether it has changed code since its last passed check."""
    recent: str = ""
    """Its last few tool events, by which a second delivery of one is known."""


class UsageRow(Struct):
    """A row of the `usage` table."""

    host: str
    session: str
    hour: str
    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = 0
    responses: int = 0
    tool_calls: int = 0
    commits: int = 0
    prompt_tokens: int | None = None


class _SessionDay(Struct):
    """A row of the `activity` table. The hook and the transcript both count calls and commits; the larger is right."""

    day: str
    host: str
    session: str
    hook_calls: int = 0
    transcript_calls: int = 0
    hook_commits: int = 0
    transcript_commits: int = 0
    has_usage: int = 0

    @property
    def calls(self) -> int:
        return max(self.hook_calls, self.transcript_calls)

    @property
    def commits(self) -> int:
        return max(self.hook_commits, self.transcript_commits)


class Tally:
    def __init__(self, db: sqlite3.Connection, verification: Verification) -> None:
        self.db = db
        self.checks = verification.commands
        self._skipping = ASKED if verification.is_asked_for else ""
        self.skipped = 0
        self.reports = SuccessReports(db)
        self.number: int = db.execute("SELECT coalesce(max(n), 0) FROM events").fetchone()[0]
        self._clear()

    def _clear(self) -> None:
        self.pending = 0
        self.counts: Counter[tuple[str, str, CountedMetric, str]] = Counter()
        self.sessions: dict[tuple[str, str], SessionRow] = {}
        self.activity: dict[tuple[str, str, str], _SessionDay] = {}
        self.events: list[tuple[object, ...]] = []
        self.event_rules: set[tuple[str, int]] = set()
        self.files: set[tuple[str, str]] = set()

    def flush(self) -> None:
        write = self.db.executemany
        upsert = "INSERT INTO counts VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n"
        write(upsert, [(*key, n) for key, n in self.counts.items()])
        write(f"REPLACE INTO sessions VALUES ({'?,' * 12}?)", map(astuple, self.sessions.values()))
        write(f"REPLACE INTO activity VALUES ({'?,' * 7}?)", map(astuple, self.activity.values()))
        write(f"INSERT INTO events VALUES ({'?,' * 11}?)", self.events)
        self.db.execute("DELETE FROM counts WHERE metric = 'violation' AND n = 0")
        write("INSERT INTO event_rules VALUES (?, ?)", self.event_rules)
        write("INSERT OR IGNORE INTO files VALUES (?, ?)", self.files)
        self.reports.flush()
        self._clear()

    def add(self, record: LogRecord | None) -> None:
        """None stands for a torn line. The record may be changed."""
        if record is None or record.schema != log.SCHEMA or record.is_damaged:
            self.skipped += 1
        else:
            try:
                self._add(record)
            except (ValueError, OverflowError):  # a time that is none, or a number that SQLite cannot hold
                self.skipped += 1
        self.pending += 1
        if self.pending >= _BATCH:
            self.flush()

    def _add(self, record: LogRecord) -> None:
        if record.event == LogKind.USAGE:
            self._usage(record)
            return
        day = local_day((record.reverted_at or record.reported_at or record.time)[:16])
        if record.event == LogKind.MEASURE:
            measures = {"always_on": record.always_on, "audit_score": record.audit_score}
            values = [(day, name, value) for name, value in measures.items() if value is not None]
            self.db.executemany("REPLACE INTO measures VALUES (?, ?, ?)", values)
        elif record.decision:
            if record.agent and _gives_subagents_sessions(record.host):
                self._to_main_session(record)
            self._hook(day, record)
        else:
            if record.event == LogKind.DISPATCH:
                self.counts[day, record.host, "dispatch", record.status] += 1
            elif record.event in (LogKind.REVERT, LogKind.MARK, LogKind.REVERT_WITHDRAWN):
                self._setback(day, record)
            elif record.event == LogKind.OVERCONFIDENT:
                self.counts[day, record.host, "overconfident", record.domain] += -1 if record.withdrawn else 1
            self.reports.hear(record)
            self._list(record, record.commit or record.task)

    def _setback(self, day: str, record: LogRecord) -> None:
        """A revert or a bad mark. Taking one back removes it from the day on which it was counted."""
        key = f"{record.commit} {'mark' if record.event == LogKind.MARK else 'revert'}"
        if record.event == LogKind.REVERT_WITHDRAWN or record.cleared:
            self.flush()
            self.db.execute("DELETE FROM counts WHERE metric = 'revert' AND key = ?", [key])
        elif record.event == LogKind.REVERT or record.bad:
            self.counts[day, record.host, "revert", key] += 1

    def _to_main_session(self, record: LogRecord) -> None:
        """Count a subagent's record under its parent's session, which only the event that starts it names."""
        query = "SELECT session FROM subagents WHERE host = ? AND agent = ?"
        if parent := self.db.execute(query, [record.host, record.session]).fetchone():
            record.session = parent[0]
            if record.event == EventKind.STOP:
                record.event = EventKind.SUBAGENT_STOP
        if record.event == EventKind.SUBAGENT_START:
            self.db.execute("REPLACE INTO subagents VALUES (?, ?, ?)", [record.host, record.agent, record.session])

    def _session(self, record: LogRecord, first: str, last: str) -> SessionRow:
        key = (record.host, record.session)
        if key not in self.sessions:
            row = self.db.execute("SELECT * FROM sessions WHERE host = ? AND session = ?", key).fetchone()
            self.sessions[key] = SessionRow(*row) if row else SessionRow(*key)
        session = self.sessions[key]
        session.first, session.last = min(session.first, first), max(session.last, last)
        session.task, session.model = record.task or session.task, record.model or session.model
        return session

    def _session_day(self, day: str, record: LogRecord) -> _SessionDay:
        key = (day, record.host, record.session)
        if key not in self.activity:
            row = self.db.execute("SELECT * FROM activity WHERE day = ? AND host = ? AND session = ?", key).fetchone()
            self.activity[key] = _SessionDay(*row) if row else _SessionDay(*key)
        return self.activity[key]

    def _count_growth(self, active: _SessionDay, calls_before: int, commits_before: int) -> None:
        self.counts[active.day, active.host, "tool_calls", ""] += active.calls - calls_before
        self.counts[active.day, active.host, "commits", ""] += active.commits - commits_before

    def _usage(self, record: LogRecord) -> None:
        """A summary replaces the earlier one of its hour."""
        day, key = local_day(f"{record.hour}:00"), (record.host, record.session, record.hour, record.model)
        row = self.db.execute("SELECT * FROM usage WHERE (host, session, hour, model) = (?, ?, ?, ?)", key).fetchone()
        old = UsageRow(*row) if row else UsageRow(*key)
        new = UsageRow(
            *key,
            input_tokens=record.input_tokens,
            output_tokens=record.output_tokens,
            cache_read_tokens=record.cache_read_tokens,
            cache_write_tokens=record.cache_write_tokens,
            cost_usd=record.cost_usd,
            responses=record.responses,
            tool_calls=record.tool_calls,
            commits=record.commit_count,
            prompt_tokens=record.prompt_tokens or old.prompt_tokens,
        )
        self.db.execute(f"REPLACE INTO usage VALUES ({'?,' * 12}?)", astuple(new))
        self._count_usage(day, new, 1)
        self._count_usage(day, old, -1)
        started = f"{record.hour}:00"[:16] + ":00.000Z"
        self._session(record, record.first or started, record.last or started)
        active = self._session_day(day, record)
        before = active.calls, active.commits
        active.transcript_calls += new.tool_calls - old.tool_calls
        active.transcript_commits += new.commits - old.commits
        active.has_usage += 1
        self._count_growth(active, *before)
        self.files.update((day, path) for path in record.wrote)

    def _count_usage(self, day: str, usage: UsageRow, sign: int) -> None:
        for kind in TOKENS:
            self.counts[day, usage.host, kind, usage.model] += sign * getattr(usage, kind)
        if usage.cost_usd is None:
            self.counts[day, usage.host, "unpriced", usage.model] += sign
        else:
            # In whole nanodollars, so that the sum does not depend on its order.
            self.counts[day, usage.host, "nanodollars", usage.model] += sign * round(usage.cost_usd * 1e9)

    def _hook(self, day: str, record: LogRecord) -> None:
        host, counts = record.host, self.counts
        counts[day, host, "ms", latency_bucket(record.ms or 0)] += 1
        session = self._session(record, record.time, record.time)
        if record.call:
            mark, recent = f"{record.event}:{record.call}:{record.tool}".replace(" ", ""), session.recent.split()
            if mark in recent:
                return
            session.recent = " ".join([*recent, mark][-_RECENT:])
        self._calls_and_commits(day, record, session)
        has_spoken = record.decision != Decision.NONE
        if has_spoken or record.overridden:
            self._verdict(day, record)
        for rule in filter(None, record.delivered + record.seen):
            counts[day, host, "delivered", rule] += 1
        for outcome, rules in record.constraint_outcomes.items():
            for rule in rules:
                counts[day, host, outcome, rule] += 1
        if record.skill:
            counts[day, host, "skill", record.skill] += 1
        if record.error:
            counts[day, host, "hook_error", ""] += 1
        if record.event in _RESULTS:
            self._verification(day, record, session)
        if has_spoken or record.event in _LISTED:
            self._list(record, record.command or ", ".join(record.paths))

    def _calls_and_commits(self, day: str, record: LogRecord, session: SessionRow) -> None:
        active, is_call = self._session_day(day, record), record.event == EventKind.BEFORE_TOOL
        if not (is_call or record.commits):
            return
        before = active.calls, active.commits
        if is_call:
            session.calls += 1
            active.hook_calls += 1
            self.counts[day, record.host, "guarded_calls", ""] += 1
        active.hook_commits += len(record.commits)
        self._count_growth(active, *before)

    def _verdict(self, day: str, record: LogRecord) -> None:
        record.rules = tuple(rule for rule in record.speakers if rule not in _BRIEFINGS)
        if record.decision == Decision.DENY:
            self._count_rules(day, record.host, record.rules, each="denial", together="denials")
        else:
            self._count_rules(day, record.host, record.rules, each="advice", together="advised")
        self._count_rules(day, record.host, (*record.approved_rules,), each="approval", together="approvals")
        for counted_on, rule, change in violations.changes_of(self.db, day, record):
            self.counts[counted_on, record.host, "violation", rule] += change

    def _count_rules(
        self, day: str, host: str, rules: tuple[str, ...], *, each: CountedMetric, together: CountedMetric
    ) -> None:
        for rule in rules:
            self.counts[day, host, each, rule] += 1
        if rules:
            self.counts[day, host, together, ""] += 1

    def _verification(self, day: str, record: LogRecord, session: SessionRow) -> None:
        session.writes += len(record.wrote)
        for path in record.wrote:
            self.files.add((day, path))
            if not path.endswith(DOCUMENT_ENDS):
                session.unverified = True
        has_failed = None
        if record.command and runs_a_check(record.command, self.checks):
            session.last_check = record.event == EventKind.AFTER_TOOL and not record.failed
            if session.last_check:
                session.checks_passed += 1
                session.unverified = has_failed = False
            else:
                session.checks_failed += 1
                has_failed = ends_in_a_check(record.command, self.checks)
        self.reports.follow(day, record, has_failed)
        if session.unverified and (record.event == EventKind.STOP or record.commits):
            self.counts[day, record.host, "skipped_verification", self._skipping] += 1
            session.unverified = False

    def _list(self, record: LogRecord, subject: str) -> None:
        self.number += 1
        decision = "approved" if record.overridden else str(record.decision or "")
        rules = record.approved_rules or record.rules
        about = (record.host, record.session, record.event, decision, ", ".join(rules), record.tool)
        gists = "\n".join(filter(None, with_fields(record).gists))
        self.events.append((self.number, record.id, record.time, *about, subject, record.reason, gists))
        for rule in rules:
            self.event_rules.add((rule, self.number))
