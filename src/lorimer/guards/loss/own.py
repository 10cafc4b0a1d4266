"""Lets a session take back its own work: a formatter's stray change, a program's output, a stash, a trial branch.

Work is told to be the session's by when it was written. That can be wrong, so a snapshot is taken first.
"""

from __future__ import annotations

import os
import time

from lorimer.core.deadline import TimeLimit
from lorimer.core.project import ancestors
from lorimer.core.redact import redact
from lorimer.guards.activity import ENDED, NOTHING, RESTORES, REWRITES, STARTED, modified
from lorimer.guards.call import Call
from lorimer.guards.loss.names import CACHES, is_kept_by_tools
from lorimer.guards.loss.state import status
from lorimer.guards.risk import R2, Risk
from lorimer.session.shapes import NUMBER, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_THEIRS = "theirs"
_MAX_FILES = 2000
_MAX_SNAPSHOT_BYTES = 20 << 20
_LISTING_SECONDS = 1.0
_SNAPSHOT_SECONDS = 3.0
_CLOCK_TICK = 0.01
"""A file's time comes from a coarser clock, which can be this far behind."""


class OwnWork:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.top = call.project.checkout.root if call.project.checkout else ""
        listings = [row for row in self._rows(_THEIRS, (str, NUMBER, [str])) if row[0] == self.top]
        self.since = min((row[1] for row in listings), default=0)
        """When the checkout was first listed. Without a listing, nothing is the session's."""
        self.theirs = {path for row in listings for path in row[2]}
        self.theirs |= {path for path, is_ours in call.session.lines("made") if not is_ours}
        self.spans: list[tuple[float, float, str, dict[str, float]]] = []
        ends: dict[str, list[float]] = {}
        for key, end in self._rows(ENDED, (str, NUMBER)):
            ends.setdefault(key, []).append(end)
        following: dict[str, float] = {}
        for key, start, reach, written in reversed(self._rows(STARTED, (str, NUMBER, str, {str: NUMBER}))):
            # A denied call has no end, and must not borrow that of its retry.
            if found := [end for end in ends.get(key, ()) if start <= end <= following.get(key, end)]:
                self.spans.append((start - _CLOCK_TICK, min(found), reach, written))
            following[key] = start

    def _rows(self, name: str, shape: object) -> list[list[Any]]:
        return [row for row in self.call.session.lines(name) if fits(row, shape)]

    def note_what_is_theirs(self) -> None:
        """Whatever is uncommitted when the person speaks is theirs for good, unless the session wrote it."""
        if not self.top or self.top in self.theirs:
            return
        paths = [self.top]
        with TimeLimit(_LISTING_SECONDS):
            rows = status(self.top, everything=True)
            if rows is not None and len(rows) <= _MAX_FILES:
                named = ((code, os.path.normpath(os.path.join(self.top, name))) for code, name in rows)
                paths = [
                    path
                    for code, path in named
                    if path not in self.theirs and not self._wrote(path, tracked=code not in ("??", "!!"))
                ]
        self.call.session.append(_THEIRS, [self.top, time.time(), paths])

    def may_be_own(self, path: str) -> bool:
        above = ancestors(path)
        return bool(self.since) and self.top in above and self.theirs.isdisjoint(above)

    def has_named(self, path: str) -> bool:
        """Whether a call has written this very file, rather than a program choosing to."""
        return any(path in written for *_, written in self.spans)

    def _wrote_at(self, moment: float, path: str, *, tracked: bool) -> bool:
        is_named = self.has_named(path)
        is_source = tracked and not is_kept_by_tools(path[len(self.top) :])
        return any(
            path in written
            or reach == REWRITES
            or (is_named if reach == RESTORES else reach != NOTHING and not is_source)
            for start, end, reach, written in self.spans
            if start <= moment <= end
        )

    def _wrote(self, path: str, *, tracked: bool) -> bool:
        """Whether the session made the last change, and nobody else had got in before any of its writes."""
        if not self.may_be_own(path):
            return False
        earlier = (written[path] for *_, written in self.spans if written.get(path, 0) > self.since)
        return all(self._wrote_at(moment, path, tracked=tracked) for moment in (modified(path), *earlier))

    def owns(self, path: str, *, tracked: bool) -> bool:
        if os.path.islink(path) or not os.path.isdir(path):
            return self._wrote(path, tracked=tracked)
        count = 0
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if name not in CACHES]
            count += len(names) + 1
            if count > _MAX_FILES or not all(self._wrote(os.path.join(folder, n), tracked=tracked) for n in names):
                return False
        return self.may_be_own(path)

    def authored(self, times: str | None) -> bool:
        """Whether commits with these times, one to a line, were all made while one of the session's calls ran."""
        seconds = [int(line) for line in (times or "").split() if line.isdecimal()]
        spans = [(int(start), end) for start, end, *_ in self.spans if start > self.since - _CLOCK_TICK]
        return bool(self.since and seconds) and all(any(a <= second <= b for a, b in spans) for second in seconds)


def spare(call: Call, risks: list[Risk]) -> list[Risk]:
    """Drop the denials when all of them are about the session's own work, and that has been saved."""
    own = [risk for risk in risks if risk.grade == R2]
    if not (call.session.record and all(risk.is_own for risk in own)):
        return risks
    name = ""
    with TimeLimit(_SNAPSHOT_SECONDS):
        name = _snapshot(call, own)
    if not name:
        return risks
    call.verdict.details["snapshot"] = name
    call.notes.append({"snapshot": name})
    call.notify("the agent took back work of its own. It was saved first, and `lorimer undo` lists such snapshots.")
    return [risk for risk in risks if risk.grade != R2]


def _snapshot(call: Call, risks: list[Risk]) -> str:
    from lorimer.session.snapshots import Inventory, Snapshots

    inventory = Inventory(min(_MAX_SNAPSHOT_BYTES, call.policy["undo.snapshot_megabytes"] << 20), CACHES)
    for path in (path for risk in risks for path in risk.paths if os.path.lexists(path)):
        inventory.add(path, needed=True)
    if inventory.left_out:
        return ""
    refs, staged = ([item for risk in risks for item in getattr(risk, name)] for name in ("refs", "staged"))
    about = {"command": redact(call.event.command or "")[:2000], "cwd": call.event.cwd, "session": call.event.session}
    snapshots = Snapshots(call.project.state)
    try:
        name = snapshots.take(about, list(inventory.sizes), refs, staged)
        snapshots.prune(call.policy["undo.keep_days"], call.policy["undo.total_megabytes"] << 20)
    except OSError:
        return ""
    return name
