"""Counts each response and tool call once, and keeps the log's usage summaries up with them.

A summary names the items that it is the first to count, by fingerprint. So the log alone says what has been counted,
and a rebuilt index neither loses what a pruned transcript held nor counts a surviving copy of it again.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sqlite3
from collections.abc import Iterator
from itertools import chain

import msgspec

from lorimer.hosts.transcripts.model import seconds
from lorimer.insight.prices import HOST, OWN, Prices
from lorimer.insight.usage import bills
from lorimer.insight.usage.batches import COLUMNS, DIGITS, Batch, HostBill, hour_name
from lorimer.insight.usage.bills import Bills
from lorimer.insight.usage.summary import (
    FIGURES,
    HourCost,
    HourKey,
    HourSummary,
    ReadItems,
    UsageFigures,
    for_log,
    from_log,
    grown,
    sums,
)
from lorimer.session import log, log_reader
from lorimer.session.log_fields import UsageFields
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord

TABLES = {
    "transcript_logs": "(name TEXT PRIMARY KEY, offset INTEGER)",
    "transcript_hours": "(id INTEGER PRIMARY KEY, host, session, model, hour, summary, "
    "UNIQUE (hour, session, host, model))",
    "transcript_bills": bills.TABLE,
    "transcript_originals": "(alias INTEGER PRIMARY KEY, hour INTEGER)",
    # An item that only the log knows has a size of 0. One is `changed` when a larger copy has replaced it.
    # The key is random and so not the rowid: an hour's items are read together, and should lie together.
    "transcript_items": "(key INTEGER UNIQUE, hour INTEGER, size DEFAULT 0, logged DEFAULT 0, changed DEFAULT 0, "
    f"{', '.join(COLUMNS)})",
}
INDEXES = (
    "transcript_hours_session ON transcript_hours (session)",
    "transcript_items_hour ON transcript_items (hour)",
    "transcript_items_changed ON transcript_items (hour) WHERE changed",
)
_ADD = f"""
INSERT INTO transcript_items (hour, key, size, {", ".join(COLUMNS)})
VALUES {{}}
ON CONFLICT (key) DO UPDATE SET size = excluded.size, changed = 1,
  {", ".join(f"{name} = excluded.{name}" for name in COLUMNS if name != "time")}, time = coalesce(time, excluded.time)
WHERE excluded.size > size"""
_ROW = f"(?1, ?, ?{', ?' * len(COLUMNS)})"
_ROWS_AT_ONCE = 32
"""Running a statement costs SQLite as much as a row does."""
_READ = f"""
SELECT json_object(
  {", ".join(f"'{name}', sum({name})" for name in FIGURES)},
  'fast', fast, 'opening', opening, 'logged', logged, 'first', min(time), 'last', max(time),
  'keys', group_concat(printf('%0{DIGITS}x', key), ''), 'wrote', json_group_array(wrote) FILTER (WHERE wrote != '')
) FROM transcript_items WHERE hour = ? AND size GROUP BY logged, fast, opening * key{{}}"""
_IS_ABOVE = ", input_tokens + cache_read_tokens + cache_write_tokens > ? * responses"
_LOST = "SELECT 1 FROM transcript_items WHERE hour = ? AND NOT size"
_LOGGED = "UPDATE transcript_items SET logged = 1 WHERE hour = ? AND NOT logged"
_ADD_ORIGINALS = "INSERT OR IGNORE INTO transcript_originals SELECT value, ? FROM json_each(?)"
_IS_ORIGINAL = "SELECT 1 FROM transcript_originals WHERE alias = ?"


@functools.cache
def _adding(rows: int) -> str:
    return _ADD.format(", ".join([_ROW] * rows))


class UsageLedger:
    def __init__(self, db: sqlite3.Connection, state: str, since: float) -> None:
        self._db, self._state, self._since = db, state, since
        self._oldest = hour_name(int(since // 3600))
        self._hour = functools.lru_cache(maxsize=256)(self._find_hour)
        self.prices, self._bills, self._billed = Prices(), Bills(db), set[str]()
        self._added_to = set[int]()

    def _find_hour(self, *key: str) -> int:
        query = "SELECT id FROM transcript_hours WHERE host = ? AND session = ? AND model = ? AND hour = ?"
        if row := self._db.execute(query, key).fetchone():
            return int(row[0])
        return self._db.execute("INSERT INTO transcript_hours VALUES (NULL, ?, ?, ?, ?, NULL)", key).lastrowid or 0

    def _offsets(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT name, offset FROM transcript_logs").fetchall())

    def log_has_lost_records(self) -> bool:
        paths = ((name, log.month_path(self._state, name), end) for name, end in self._offsets().items())
        return any(
            name[:7] >= self._oldest[:7] and (not os.path.isfile(path) or os.path.getsize(path) < end)
            for name, path, end in paths
        )

    def read_log(self, *, is_own: bool = False) -> None:
        """The items of what this ledger has just written are marked already."""
        offsets = self._offsets()
        for name, end, line in log.lines(self._state, dict(offsets)):
            offsets[name] = end
            record = log_reader.decode(line) if b'"usage"' in line else None
            if record and record.event == LogKind.USAGE and not record.is_damaged:
                with contextlib.suppress(ValueError, OverflowError):  # an hour or a fingerprint that is none
                    self._remember(record, "" if is_own else record.counted)
        self._db.executemany("INSERT OR REPLACE INTO transcript_logs VALUES (?, ?)", offsets.items())

    def _remember(self, record: LogRecord, counted: str) -> None:
        if record.hour < self._oldest or not seconds(f"{record.hour}:00"):
            return
        summary = msgspec.json.encode(from_log(record)).decode()
        hour = self._hour(record.host, record.session, record.model, record.hour)
        keys = [(int(counted[at : at + DIGITS], 16), hour) for at in range(0, len(counted), DIGITS)]
        self._db.execute("UPDATE transcript_hours SET summary = ? WHERE id = ?", (summary, hour))
        self._db.executemany(
            "INSERT INTO transcript_items (key, hour, logged) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET logged = 1",
            keys,
        )

    def add_bill(self, found: HostBill) -> None:
        self._bills.add(found.host, found.model, found.bill)
        self._billed.add(found.bill.session)

    def add(self, batch: Batch) -> None:
        hour = self._hour(*msgspec.structs.astuple(batch.hour))
        self._added_to.add(hour)
        self._db.execute(_ADD_ORIGINALS, (hour, json.dumps(batch.originals)))
        own = [row for alias, row in batch.unless_replays if not self._db.execute(_IS_ORIGINAL, (alias,)).fetchone()]
        rows = batch.rows + own
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            self._db.execute(_adding(len(some)), [hour, *chain.from_iterable(some)])

    def write_log(self, *, reprice: bool) -> None:
        log.write_usage(self._state, self._summaries(reprice))
        self._db.execute("UPDATE transcript_items SET changed = 0 WHERE changed")
        self.read_log(is_own=True)

    def _summaries(self, reprice: bool) -> Iterator[UsageFields]:
        """Those that have grown or whose cost has changed. With `reprice`, any hour's cost may have."""
        changed = "id IN (SELECT hour FROM transcript_items WHERE changed UNION SELECT value FROM json_each(?))"
        billed = "session IN (SELECT value FROM json_each(?))"
        every = "1 OR " if reprice else ""
        query = f"SELECT * FROM transcript_hours WHERE {every}{changed} OR {billed} ORDER BY hour, id"
        listed = [json.dumps(list(each)) for each in (self._added_to, self._billed)]
        for number, *names, stored in self._db.execute(query, listed):
            key, before = HourKey(*names), msgspec.json.decode(stored or "{}", type=HourSummary)
            read = self._read(number, key)
            if not (stored or read):
                continue
            has_lost_items = bool(stored and self._db.execute(_LOST, (number,)).fetchone())
            if summary := grown(before, read, key.model, has_lost_items=has_lost_items):
                counted = "".join(items.keys for items in read if not items.logged)
                self._db.execute(_LOGGED, (number,))
                yield for_log(key, summary, counted, self._cost(key, before, summary, read))
            elif (cost := self._cost(key, before, before, read)) != before.cost:
                yield for_log(key, before, "", cost)

    def _read(self, number: int, key: HourKey) -> list[ReadItems]:
        sizes = self.prices.sizes(key.model, seconds(f"{key.hour}:00"))
        rows = self._db.execute(_READ.format(_IS_ABOVE * len(sizes)), (number, *sizes))
        return [msgspec.json.decode(text, type=ReadItems, strict=False) for (text,) in rows]

    def _cost(self, key: HourKey, before: HourSummary, summary: HourSummary, read: list[ReadItems]) -> HourCost | None:
        """At the person's prices, else the list's, else as the host has it. A cost stays until one of those changes."""
        source, earlier = self.prices.source(key.model), before.cost
        at_same_prices = earlier if earlier and earlier.source == source else None
        if at_same_prices and summary is before:
            return earlier
        dollars = self._priced(key, summary, [item for item in read if item.responses], at_same_prices)
        if dollars is None:
            source, dollars = HOST, self._bills.share(key.host, key.session, key.model, summary.tokens)
        if dollars is not None:
            return HourCost(round(dollars, 8), source)
        if earlier and summary.tokens == before.tokens and not earlier.source.startswith(OWN):
            return earlier
        return None

    def _priced(
        self, key: HourKey, summary: HourSummary, read: list[ReadItems], earlier: HourCost | None
    ) -> float | None:
        """`earlier` is the hour's last cost, if that was at the same prices."""
        responses = [item.response(key.model) for item in read]
        # What can no longer be read is priced as one lump. Even an empty lump has no price if the model has none.
        rest = UsageFigures(*(max(0, whole - part) for whole, part in zip(summary.numbers, sums(read), strict=True)))
        dollars = self.prices.total([*responses, rest.as_response(seconds(f"{key.hour}:00"), key.model)])
        if dollars is None or earlier is None or not rest.responses:
            return dollars
        added = self.prices.total(item.response(key.model) for item in read if not item.logged)
        return max(self.prices.total(responses) or 0, earlier.dollars + (added or 0))

    def forget_old(self) -> None:
        old = "SELECT id FROM transcript_hours WHERE hour < ?"
        if self._db.execute(old, (self._oldest,)).fetchone():
            for table in ("transcript_items", "transcript_originals"):
                self._db.execute(f"DELETE FROM {table} WHERE hour IN ({old})", (self._oldest,))
            self._db.execute("DELETE FROM transcript_hours WHERE hour < ?", (self._oldest,))
            self._db.execute("DELETE FROM transcript_bills WHERE session NOT IN (SELECT session FROM transcript_hours)")
