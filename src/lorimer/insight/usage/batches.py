"""Turns what a transcript holds into the ledger's rows. It needs no database, so it can run on any core."""

import functools
import hashlib
import time
from collections.abc import Iterable, Iterator

from msgspec import Struct

from lorimer.core.clock import timestamp
from lorimer.core.redact import redact
from lorimer.hosts.transcripts.model import Action, Bill, Item, Response
from lorimer.insight.usage.summary import FIGURES, HourKey

DIGITS = 15
"""Of a fingerprint, in hexadecimal."""
COLUMNS = (*FIGURES, "fast", "opening", "wrote", "time")
Row = tuple[int | float | str, ...]
"""An item's fingerprint, its size, and its COLUMNS."""
_QUARTER = 900
_MOST_ROWS = 2000
_redact = functools.lru_cache(maxsize=256)(redact)


class Batch(Struct):
    """Items that follow each other in one hour of a session."""

    hour: HourKey
    rows: list[Row] = []
    originals: list[int] = []
    """The aliases of responses that are no replays."""
    unless_replays: list[tuple[int, Row]] = []
    """Rows that count only if no original has their alias."""


class HostBill(Struct):
    host: str
    model: str
    bill: Bill


def _fingerprint(host: str, key: str) -> int:
    return int.from_bytes(hashlib.blake2s(f"{host} {key}".encode("utf-8", "replace")).digest()[:8]) >> 4


def hour_name(hour: int) -> str:
    return timestamp(hour * 3600)[:13]


@functools.lru_cache(maxsize=256)
def _period_name(quarter: float) -> str:
    """An hour in UTC. Where a local day begins within it, as in India, the rest of it is named by that minute."""
    start = int(quarter) * _QUARTER
    local, into_hour = time.localtime(start), start % 3600
    into_day = local.tm_hour * 3600 + local.tm_min * 60
    return timestamp(start - into_day)[:16] if into_day < into_hour else hour_name(start // 3600)


def _add_response(batch: Batch, item: Response, size: int) -> None:
    host = batch.hour.host
    row = (
        _fingerprint(host, item.key),
        size,
        item.input_tokens,
        item.output_tokens,
        item.cache_read_tokens,
        item.cache_write_tokens,
        item.cache_write_1h_tokens,
        item.responses,
        0,
        0,
        int(item.fast),
        int(item.opening),
        "",
        item.time,
    )
    if item.alias and item.may_be_a_replay:
        batch.unless_replays.append((_fingerprint(host, item.alias), row))
        return
    batch.rows.append(row)
    if item.alias:
        batch.originals.append(_fingerprint(host, item.alias))


def _add_action(batch: Batch, item: Action, size: int) -> None:
    key, wrote = _fingerprint(batch.hour.host, item.key), "\0".join(item.wrote)
    batch.rows.append((key, size, 0, 0, 0, 0, 0, 0, item.tool_calls, item.commits, 0, 0, wrote, item.time))


def batches(host: str, items: Iterable[Item], since: float) -> Iterator[Batch | HostBill]:
    """An action's paths are to be relative to the project."""
    batch, place, room, last = None, ("", "", ""), 0, ("", "", False, 0)
    for item in items:
        if isinstance(item, Response):
            size = item.total_tokens
            if (this := (item.key, item.alias, item.may_be_a_replay, size)) == last:  # each of its blocks repeats it
                continue
        elif isinstance(item, Action):
            size = item.tool_calls + item.commits + len(item.wrote)
        else:
            yield HostBill(host, _redact(item.model), item)
            continue
        if item.time < since or not size:
            continue
        here = (item.session, item.model, _period_name(item.time // _QUARTER))
        if batch is None or not room or here != place:
            if batch:
                yield batch
            batch, place, room = Batch(HourKey(host, item.session, _redact(item.model), here[2])), here, _MOST_ROWS
        room -= 1
        if isinstance(item, Response):
            last = this
            _add_response(batch, item, size)
        else:
            _add_action(batch, item, size)
    if batch:
        yield batch
