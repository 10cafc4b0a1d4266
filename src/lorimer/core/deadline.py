"""Time limits that interrupt running code, a regular expression included. They need the main thread."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`
import sys
import time

DEADLINE_SECONDS = 10.0
"""The hook's own limit, which is shorter than any host's."""


class Deadline(BaseException):
    """Not an Exception, so that no handler for bad input can swallow it."""


def _expire(*_: object) -> None:
    raise Deadline


_due = [0.0]


def _set_by_thread(seconds: float) -> float:
    """Windows has no alarm. A thread can interrupt Python code, but not a regular expression or a system call."""
    import _thread

    def wait(due: float) -> None:
        time.sleep(seconds)
        if _due[0] == due:
            _thread.interrupt_main(_signal.SIGTERM)

    try:
        _signal.signal(_signal.SIGTERM, _expire)
    except ValueError:  # not the main thread
        return 0
    now = time.monotonic()
    left, _due[0] = max(0, _due[0] - now), seconds and now + seconds
    if seconds:
        _thread.start_new_thread(wait, (_due[0],))
    return left


def set_deadline(seconds: float) -> float:
    """Zero lifts it. Returns what was left of the one before."""
    if sys.platform == "win32":
        return _set_by_thread(seconds)

    try:
        _signal.signal(_signal.SIGALRM, _expire)
    except ValueError:  # not the main thread
        return 0
    return float(_signal.setitimer(_signal.ITIMER_REAL, seconds)[0])


class TimeLimit:
    """A shorter limit inside the deadline. The block is abandoned when it runs out, and `expired` says so."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.expired = False

    def __enter__(self) -> TimeLimit:
        self.started = time.monotonic()
        self.outer = set_deadline(self.seconds)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        set_deadline(self.outer and max(0.001, self.outer - (time.monotonic() - self.started)))
        self.expired = kind is Deadline
        return self.expired
