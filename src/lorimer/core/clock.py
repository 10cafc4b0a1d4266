"""Timestamps as they are stored."""

import time


def timestamp(seconds: float | None = None) -> str:
    """ISO 8601 in UTC, to the millisecond."""
    now = time.time() if seconds is None else seconds
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03d}Z"
