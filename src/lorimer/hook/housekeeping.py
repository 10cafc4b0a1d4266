"""Keeps the state within its bounds. It runs in the hook, so that no command which only reads deletes anything."""

import time

from lorimer.checkpoints.days import SETTLING_DAYS, Day, Days, days_of_use, note_use
from lorimer.checkpoints.history import SnapshotLog
from lorimer.checkpoints.worktree import store_lock
from lorimer.core.clock import timestamp
from lorimer.core.deadline import within
from lorimer.core.files import remove
from lorimer.guards.call import Call
from lorimer.session import log
from lorimer.session.event import EventKind
from lorimer.session.store import forget_old_sessions
from lorimer.session.turns import forget_old_waits

_SECONDS = 5.0


def keep_house(call: Call) -> None:
    """At a start or a prompt. It cleans once a day, and when the store is filling. Raises OSError."""
    state, policy = call.project.state, call.policy
    if call.event.kind == EventKind.SESSION_START:
        forget_old_sessions(state, time.time())
        forget_old_waits(time.time())
    today = Day(date=timestamp()[:10], undo_days=policy.undo_days, log_days=policy.retention_days)
    within(_SECONDS, lambda: _note_day(call, today))


def _note_day(call: Call, today: Day) -> None:
    state = call.project.state
    with store_lock(state):
        days, is_new = note_use(state, today)
        if is_new:
            _expire_log(state, days)
        if (is_new and days.count > 1) or _is_filling(call):
            _clean(call, days)


def keep_room(call: Call) -> None:
    """After a call that changed files, so that one long turn stays within the bounds too. Raises OSError."""
    if _is_filling(call):
        within(_SECONDS, lambda: _make_room(call))


def _make_room(call: Call) -> None:
    with store_lock(call.project.state):
        _clean(call, days_of_use(call.project.state))


def _is_filling(call: Call) -> bool:
    """Whether a tenth of the room has been used since the last clean-up."""
    return 0 < (call.policy.undo_megabytes << 20) // 10 < SnapshotLog(call.project.state).bytes_added


def _clean(call: Call, days: Days) -> None:
    from lorimer.checkpoints.cleaning import clean

    clean(call.project.state, days, call.policy.undo_megabytes)


def _expire_log(state: str, days: Days) -> None:
    """Age counts from the earliest of the last days of use, so a clock that is set ahead once changes nothing."""
    if not days.log_days or len(days.recent) < SETTLING_DAYS:
        return
    from datetime import date, timedelta

    now = date.fromisoformat(min(day.date for day in days.recent))
    oldest = now - timedelta(min(days.log_days, now.toordinal() - 1))
    for name in log.months(state):
        if name[:7] < oldest.isoformat()[:7]:
            remove(log.month_path(state, name))
