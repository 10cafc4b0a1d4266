"""The hook's own time limit, which is shorter than any host's."""

import sys

DEADLINE_SECONDS = 10.0


class Deadline(BaseException):
    """Not an Exception, so that no handler for bad input can swallow it."""


def _expire(*_: object) -> None:
    raise Deadline


def set_deadline(seconds: float) -> None:
    """Zero lifts it."""
    if sys.platform != "win32":
        import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`

        _signal.signal(_signal.SIGALRM, _expire)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
