"""The SQLite index of the log. It holds nothing of its own, so it can be deleted and is rebuilt when it is damaged."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from lorimer import __version__
from lorimer.core import files
from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.git import GitError
from lorimer.core.project import Project
from lorimer.core.transaction import unwritable
from lorimer.hook.policy import compiled_policy
from lorimer.insight import success_reports, violations
from lorimer.insight.checks import Verification, verification_of
from lorimer.insight.provenance.reverts import note_reverts
from lorimer.insight.tally import Tally
from lorimer.insight.usage.collect import collect
from lorimer.session import log, log_reader

SCHEMA = 4
_SUFFIXES = ("", "-wal", "-shm", "-journal")
_TABLES = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
CREATE TABLE cursors (name TEXT PRIMARY KEY, end INTEGER, head TEXT);
CREATE TABLE events (
    n INTEGER PRIMARY KEY, id, time, host, session, kind, decision, rules, tool, subject, reason, gists
);
CREATE INDEX events_by_host ON events (host, n);
CREATE INDEX events_by_decision ON events (decision, n);
CREATE TABLE event_rules (rule, n, PRIMARY KEY (rule, n)) WITHOUT ROWID;
CREATE TABLE counts (day, host, metric, key, n, PRIMARY KEY (metric, day, host, key)) WITHOUT ROWID;
CREATE TABLE measures (day, metric, value, PRIMARY KEY (metric, day)) WITHOUT ROWID;
CREATE TABLE files (day, path, PRIMARY KEY (day, path)) WITHOUT ROWID;
CREATE TABLE sessions (
    host, session, task, model, first, last, calls, writes, checks_passed, checks_failed, last_check, unverified,
    recent, PRIMARY KEY (host, session)
);
CREATE INDEX sessions_by_last ON sessions (last);
CREATE TABLE subagents (host, agent, session, PRIMARY KEY (host, agent));
CREATE TABLE activity (
    day, host, session, hook_calls, transcript_calls, hook_commits, transcript_commits, has_usage,
    PRIMARY KEY (day, host, session)
) WITHOUT ROWID;
CREATE TABLE usage (
    host, session, hour, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, responses,
    tool_calls, commits, prompt_tokens, PRIMARY KEY (host, session, hour, model)
) WITHOUT ROWID;
{success_reports.TABLES}
{violations.TABLES}
"""


def index_path(project: Project) -> str:
    return os.path.join(project.state, "index.sqlite")


@contextmanager
def open_index(project: Project, *, transcripts: bool = True) -> Iterator[sqlite3.Connection]:
    """The index, brought up to date. Rows can be read by column name. Without `transcripts`, only the log is read."""
    try:
        with closing(_opened(project, transcripts)) as db:
            yield db
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        file = index_path(project)
        if _cannot_write(error):
            remedy = "Make its folder writable or free some space, then run this again."
            raise LorimerError(f"the index cannot be written ({error})", file=file, remedy=remedy) from None
        _delete(project)  # damage in a page that only a query reads
        raise LorimerError(f"was damaged ({error})", file=file, remedy="Run this again, which rebuilds it.") from None


def _cannot_write(error: sqlite3.DatabaseError) -> bool:
    kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    return kind in ("FULL", "READONLY", "CANTOPEN", "BUSY", "IOERR")


def _opened(project: Project, transcripts: bool) -> sqlite3.Connection:
    try:
        files.make_private_folder(folder := os.path.join(project.state, "log"))
        with files.FolderLock(folder):
            policy = compiled_policy(project).policy
            since = time.time() - policy.retention_days * 86400 if policy.retention_days else 0
            checks = verification_of(project, policy.check_commands)
            try:
                return _refreshed(project, since, checks, transcripts)
            except (sqlite3.DatabaseError, ValueError, TypeError, LookupError) as error:  # or rows of the wrong shape
                if isinstance(error, sqlite3.DatabaseError) and _cannot_write(error):
                    raise
            _delete(project)
            return _refreshed(project, since, checks, transcripts)
    except OSError as error:
        raise unwritable(error, outcome="Reports need it.") from None


@contextmanager
def passing_index(state: str, checks: list[str]) -> Iterator[sqlite3.Connection]:
    """An index of one log, in memory."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        db.executescript(_TABLES)
        tally = Tally(db, Verification(tuple(checks), is_asked_for=True))
        for record in log_reader.read(state):
            tally.add(record)
        tally.flush()
        yield db


def _delete(project: Project) -> None:
    for suffix in _SUFFIXES:
        files.remove(index_path(project) + suffix)


def _head(project: Project, name: str, end: int) -> str:
    """Tells a file that has grown from one that was cut or replaced."""
    path = log.month_path(project.state, name)
    is_whole = os.path.isfile(path) and os.path.getsize(path) >= end
    return digest(files.read_bytes(path, min(end, 256)) or b"") if is_whole else ""


def _connect(project: Project, signature: str) -> sqlite3.Connection:
    for suffix in _SUFFIXES:
        files.make_way(index_path(project) + suffix)
    is_new = not os.path.exists(index_path(project))
    if is_new:
        files.write_atomic(index_path(project), b"")  # private from the start
    db = sqlite3.connect(index_path(project), timeout=30)
    try:
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000")
        db.execute("PRAGMA cache_size = -48000")  # responses are looked up at random; in KiB
        if is_new:
            db.executescript(f"BEGIN; {_TABLES} INSERT INTO meta VALUES ('signature', '{signature}'); COMMIT")
        cursors = db.execute("SELECT * FROM cursors").fetchall()
        if meta(db, "signature") != signature or any(_head(project, name, end) != head for name, end, head in cursors):
            raise _StaleError
    except BaseException:
        db.close()
        raise
    return db


class _StaleError(sqlite3.DatabaseError):
    """The index was built from another log, or by other rules."""

    sqlite_errorname = ""


def _refreshed(project: Project, since: float, checks: Verification, transcripts: bool) -> sqlite3.Connection:
    # Days are local ones, so a new time zone means counting again.
    db = _connect(project, digest(f"{SCHEMA} {__version__} {time.tzname} {time.timezone} {checks}"))
    try:
        with db:
            if transcripts:
                read = collect(project, db, since=since)
                db.executemany("REPLACE INTO meta VALUES (?, ?)", [(f"transcript_{k}", n) for k, n in read.items()])
            with suppress(GitError):  # The reverts in the log stand, and the next refresh searches again.
                note_reverts(project)
            _read_log(project, db, checks)
            if success_reports.note_false_reports(project, db):
                _read_log(project, db, checks)
    except BaseException:
        db.close()
        raise
    return db


def _read_log(project: Project, db: sqlite3.Connection, checks: Verification) -> None:
    offsets = {name: end for name, end, _ in db.execute("SELECT * FROM cursors")}
    tally, moved = Tally(db, checks), {}
    for name, end, line in log.lines(project.state, offsets):
        moved[name] = end
        tally.add(log_reader.decode(line))
    if moved:
        tally.flush()
        db.executemany(
            "REPLACE INTO cursors VALUES (?, ?, ?)", [(n, e, _head(project, n, e)) for n, e in moved.items()]
        )
        db.execute("REPLACE INTO meta VALUES ('log_skipped', ?)", [int(meta(db, "log_skipped") or 0) + tally.skipped])


def meta(db: sqlite3.Connection, key: str) -> str | int | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return row[0] if row else None
