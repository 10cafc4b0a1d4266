"""Time limits that interrupt running code, a regular expression included. They need POSIX and the main thread."""

from __future__ import annotations

import sys
import time

DEADLINE_SECONDS = 10.0
"""The hook's own limit, which is shorter than any host's."""


class Deadline(BaseException):
    """Not an Exception, so that no handler for bad input can swallow it."""


def _expire(*_: object) -> None:
    raise Deadline


def set_deadline(seconds: float) -> float:
    """Zero lifts it. Returns what was left of the one before."""
    if sys.platform == "win32":
        return 0
    import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`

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
