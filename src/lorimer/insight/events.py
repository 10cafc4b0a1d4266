"""The newest events and sessions in the index. No query here reads more than a bounded stretch of it."""

import sqlite3
import time
from dataclasses import dataclass
from itertools import takewhile
from typing import NotRequired, TypedDict

import msgspec

from lorimer.core.clock import timestamp
from lorimer.core.text import folded
from lorimer.session.event import EventKind

SEARCHED = 50_000
"""How many events one request looks through for a text."""
PER_PAGE = 50
LIVE_SECONDS = 15 * 60
_AS_SHOWN = (
    "replace(replace(subject || ' ' || reason, '`', ''), char(10), ' ') || ' ' || tool || ' ' || session || ' ' || host"
    " || ' ' || iif(tool = '', replace(kind, '_', ' '), '') || ' ' || iif(rules = '', '', decision || ' ' || rules)"
)


@dataclass(frozen=True)
class EventFilter:
    host: str = ""
    decision: str = ""
    rule: str = ""
    text: str = ""
    before: int = 0
    """Only events older than the one with this number."""


class ListedEvent(TypedDict):
    n: int
    id: str
    time: str
    host: str
    session: str
    kind: str
    decision: str
    rules: str
    tool: str
    subject: str
    reason: str
    gists: str
    """The reasons as a person reads them, one a line."""
    rule: NotRequired[str]
    """The one that was asked for."""


class LiveSession(TypedDict):
    host: str
    session: str
    task: str
    model: str
    last: str
    calls: int


def _rule_named(db: sqlite3.Connection, typed: str) -> str:
    known = db.execute("SELECT DISTINCT rule FROM event_rules") if typed else ()
    return next((rule for (rule,) in known if folded(rule) == folded(typed.strip())), typed)


def recent_events(db: sqlite3.Connection, wanted: EventFilter, limit: int = PER_PAGE) -> tuple[list[ListedEvent], int]:
    """Newest first, and the `before` that gives the next ones; 0 when there are no more."""
    before = wanted.before or db.execute("SELECT coalesce(max(n), 0) + 1 FROM events").fetchone()[0]
    must_scan = wanted.text or sum(map(bool, (wanted.host, wanted.decision, wanted.rule))) > 1
    floor = max(0, before - SEARCHED) if must_scan else 0
    db.create_function("unicode_lower", 1, folded, deterministic=True)
    lower = "lower" if wanted.text.isascii() else "unicode_lower"  # SQLite's own is faster, and knows only ASCII
    tests = {"host = ?": wanted.host, "decision = ?": wanted.decision, "rule = ?": _rule_named(db, wanted.rule)}
    tests[f"instr({lower}({_AS_SHOWN}), ?)"] = folded(wanted.text.replace("`", "").strip())
    given = {test: value for test, value in tests.items() if value}
    source = "event_rules CROSS JOIN events USING (n)" if wanted.rule else "events"
    query = f"SELECT * FROM {source} WHERE {' AND '.join(['n < ?', 'n >= ?', *given])} ORDER BY n DESC LIMIT ?"
    found = db.execute(query, [before, floor, *given.values(), limit + 1])
    rows = [msgspec.convert(dict(row), ListedEvent) for row in found]
    if len(rows) > limit:
        return rows[:limit], rows[limit - 1]["n"]
    return rows, floor if floor > 1 else 0


def live_sessions(db: sqlite3.Connection) -> list[LiveSession]:
    """Those heard from in the last quarter of an hour, whose last hook call was not their end."""
    query = "SELECT host, session, task, model, last, calls FROM sessions WHERE last > ? ORDER BY last DESC"
    found = db.execute(query, [timestamp(time.time() - LIVE_SECONDS)])
    sessions = [msgspec.convert(dict(row), LiveSession) for row in found]
    calls = db.execute("SELECT * FROM events WHERE decision != '' ORDER BY n DESC") if sessions else ()
    earliest = timestamp(time.time() - 2 * LIVE_SECONDS)
    last_kind: dict[tuple[str, str], str] = {}
    for call in takewhile(lambda call: call["time"] > earliest, calls):
        last_kind.setdefault((call["host"], call["session"]), call["kind"])
    return [one for one in sessions if last_kind.get((one["host"], one["session"])) != EventKind.SESSION_END]


def violations_by_day(db: sqlite3.Connection, since: str) -> dict[str, dict[str, int]]:
    """Each day's count for each rule, the most often broken first."""
    found: dict[str, dict[str, int]] = {}
    for rule, day, count in db.execute(
        "SELECT key, day, sum(n) FROM counts WHERE metric = 'violation' AND day >= ? GROUP BY 1, 2", [since]
    ):
        found.setdefault(rule, {})[day] = count
    return dict(sorted(found.items(), key=lambda pair: -sum(pair[1].values())))
