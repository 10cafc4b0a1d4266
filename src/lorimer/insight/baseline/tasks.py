"""The latest tasks: dispatches, or else agent sessions. What is not known of one is None."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from lorimer.core.project import Project
from lorimer.hook.flags import Flags
from lorimer.insight.index import open_index
from lorimer.insight.provenance.outcomes import CommitFate, failed_commits
from lorimer.insight.tally import SessionRow, UsageRow
from lorimer.session import log_reader
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord

TaskSource = Literal["dispatches", "sessions"]
DISPATCHES: TaskSource = "dispatches"
SESSIONS: TaskSource = "sessions"
_SESSIONS = """SELECT * FROM sessions s WHERE session != '' AND first > ?
AND (calls OR EXISTS (SELECT 1 FROM usage u WHERE u.host = s.host AND u.session = s.session))
ORDER BY last DESC, host, session LIMIT ?"""


@dataclass(frozen=True)
class Measured:
    started: str
    prompt_tokens: int | None
    passed: bool | None
    failed_later: bool | None
    seconds: float | None
    writes: int | None
    cost: float | None
    worktree_succeeded: bool | None = None


def last_tasks(
    project: Project, count: int, source: TaskSource | None = None, after: str = ""
) -> tuple[TaskSource, list[Measured]]:
    """Which kind of task was measured, and the latest of that kind that started after a time."""
    dispatches = [] if source == SESSIONS else _dispatches(project)
    source = source or (DISPATCHES if dispatches else SESSIONS)
    failed = failed_commits(project) if Flags(project).on("provenance") else None
    with open_index(project) as db:
        if source == DISPATCHES:
            latest = [record for record in dispatches if (record.started or record.time) > after][-count:]
            return source, [_dispatch(db, record, failed) for record in latest]
        sessions = [SessionRow(*row) for row in db.execute(_SESSIONS, [after, count])]
        return source, [_session(db, session, failed) for session in sessions]


def _dispatches(project: Project) -> list[LogRecord]:
    """They are read from the log, because the index keeps too little of them."""
    records = log_reader.read(project.state, containing=b'"dispatch"')
    return sorted(filter(_is_whole_dispatch, records), key=lambda record: record.time)


def _is_whole_dispatch(record: LogRecord) -> bool:
    if record.event != LogKind.DISPATCH or record.is_damaged:
        return False
    are_amounts = all(0 <= (amount or 0) < 1 << 62 for amount in (record.seconds, record.prompt_tokens))
    return are_amounts and bool(record.task and record.time and record.status)


def _usage(db: sqlite3.Connection, session: SessionRow) -> list[UsageRow]:
    query = "SELECT * FROM usage WHERE host = ? AND session = ? ORDER BY hour, output_tokens DESC"
    return [UsageRow(*row) for row in db.execute(query, [session.host, session.session])]


def _cost(usage: list[UsageRow]) -> float | None:
    costs = [row.cost_usd for row in usage if row.cost_usd is not None]
    return sum(costs) if costs and len(costs) == len(usage) else None


def _dispatch(db: sqlite3.Connection, record: LogRecord, failed: list[CommitFate] | None) -> Measured:
    """A task's id can be used again, so only what happened while it ran is its own."""
    task, started, ended = record.task, record.started or record.time, record.time
    query = "SELECT * FROM sessions WHERE task = ? AND last >= ? AND first <= ? ORDER BY last"
    sessions = [SessionRow(*row) for row in db.execute(query, [task, started, ended])]
    checks = [*(session.last_check for session in sessions), record.check_passed]
    own = [fate for fate in failed or () if fate.task == task and started <= fate.time <= ended]
    return Measured(
        started=started,
        prompt_tokens=record.prompt_tokens or None,
        passed=next((bool(check) for check in reversed(checks) if check is not None), None),
        failed_later=None if failed is None else bool(own),
        seconds=record.seconds,
        writes=sum(session.writes for session in sessions) if sessions else None,
        cost=_cost([row for session in sessions for row in _usage(db, session)]),
        worktree_succeeded=record.status == "done" if record.worktree else None,
    )


def _session(db: sqlite3.Connection, session: SessionRow, failed: list[CommitFate] | None) -> Measured:
    usage = _usage(db, session)
    own = [fate for fate in failed or () if (fate.host, fate.session) == (session.host, session.session)]
    try:
        seconds = (datetime.fromisoformat(session.last) - datetime.fromisoformat(session.first)).total_seconds()
    except (ValueError, TypeError):
        seconds = None
    return Measured(
        started=session.first,
        prompt_tokens=next((row.prompt_tokens for row in usage if row.prompt_tokens), None),
        passed=None if session.last_check is None else bool(session.last_check),
        failed_later=None if failed is None else bool(own),
        seconds=seconds,
        writes=session.writes if session.calls else None,
        cost=_cost(usage),
    )
