"""The cost that a host has recorded for a session, for models that have no known price."""

import functools
import sqlite3
from collections.abc import Sequence

from lorimer.hosts.transcripts.model import Bill
from lorimer.insight.usage import TOKENS

TABLE = f"(host, session, model, key, dollars, {', '.join(TOKENS)}, PRIMARY KEY (host, session, model, key))"
_WEIGHTS = (1, 5, 0.1, 1.25)
"""The usual ratios of prices. They only divide a recorded cost among the hours of its session."""
_SUMS = ", ".join(f"total({name})" for name in TOKENS)
_OF_SESSION = "WHERE (host, session, model) = (?, ?, ?)"
_ADD = f"""
INSERT INTO transcript_bills VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in ("dollars", *TOKENS))}
WHERE excluded.dollars > dollars"""
_USED = f"SELECT {_SUMS} FROM transcript_hours h JOIN transcript_items i ON i.hour = h.id {_OF_SESSION}"


def _weight(tokens: Sequence[float]) -> float:
    return sum(weight * count for weight, count in zip(_WEIGHTS, tokens, strict=True))


class Bills:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._rate = functools.lru_cache(maxsize=256)(self._find_rate)

    def add(self, host: str, model: str, bill: Bill) -> None:
        self._db.execute(_ADD, (host, bill.session, model, bill.key, bill.dollars, *bill.tokens))

    def _find_rate(self, *key: str) -> float | None:
        query = f"SELECT total(dollars), {_SUMS} FROM transcript_bills {_OF_SESSION}"
        dollars, *billed = self._db.execute(query, key).fetchone()
        if not (dollars and _weight(billed)):
            return None
        used = self._db.execute(_USED, key).fetchone()
        is_covered = all(ours <= theirs for ours, theirs in zip(used, billed, strict=True))
        return dollars / _weight(billed) if is_covered else None

    def share(self, host: str, session: str, model: str, tokens: Sequence[int]) -> float | None:
        """The part of a session's cost that falls to some of its tokens. None unless the host has billed them all."""
        rate = self._rate(host, session, model)
        return None if rate is None else rate * _weight(tokens)
