"""Time limits that interrupt running code, a regular expression included. They need the main thread."""

from __future__ import annotations

import signal
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

DEADLINE_SECONDS = 10.0
"""The hook's own limit, which is shorter than any host's."""


class Deadline(BaseException):
    """Not an Exception, so that no handler for bad input can swallow it."""


def _expire(*_: object) -> None:
    raise Deadline


class _ThreadAlarm:
    """Windows has no alarm. A thread can interrupt Python code, but not a regular expression or a system call."""

    def __init__(self) -> None:
        self.due = 0.0

    def set(self, seconds: float) -> float:
        import threading

        now = time.monotonic()
        left = max(0, self.due - now)
        self.due = now + seconds if seconds else 0
        if seconds:
            timer = threading.Timer(seconds, self._ring, [self.due])
            timer.daemon = True
            timer.start()
        return left

    def _ring(self, due: float) -> None:
        if self.due == due:
            signal.raise_signal(signal.SIGTERM)


_thread_alarm = _ThreadAlarm()


def set_deadline(seconds: float) -> float:
    """Zero lifts it. Returns what was left of the one before."""
    try:
        if sys.platform == "win32":
            signal.signal(signal.SIGTERM, _expire)
            return _thread_alarm.set(seconds)
        signal.signal(signal.SIGALRM, _expire)
    except ValueError:  # not the main thread
        return 0
    return signal.setitimer(signal.ITIMER_REAL, seconds)[0]


def within(seconds: float, work: Callable[[], T]) -> T | None:
    """The result of `work`, or None if it was abandoned after `seconds`. The deadline outside is put back afterwards.

    This is no context manager, because nothing could catch an alarm that rang on the way into its `__exit__`.
    """
    started, outer = time.monotonic(), set_deadline(0)
    try:
        try:
            set_deadline(seconds)
            return work()
        finally:
            set_deadline(0)
    except Deadline:
        return None
    finally:
        if outer:
            set_deadline(max(0.001, outer - (time.monotonic() - started)))
