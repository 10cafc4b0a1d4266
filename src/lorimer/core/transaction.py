"""Applies a Plan whole or not at all.

New files are staged in a folder under the root, beside hard links to the files that they replace. A journal is written
before the first rename and removed after the last, so a run that finds one knows to put everything back.
"""

import json
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lorimer.core import files
from lorimer.core.digest import digest
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.plan import Blob, Change, Plan, read_blob

STAGING = ".lorimer-staging"


@contextmanager
def exclusive(root: str, *, undo: bool = True) -> Iterator[Plan]:
    """A plan for a folder that no other Lorimer is changing, after undoing any run that was cut short."""
    with files.FolderLock(root):
        if undo:
            recover(root)
        yield Plan(root)


def was_interrupted(root: str) -> bool:
    return os.path.lexists(os.path.join(root, STAGING))


def apply(plan: Plan) -> None:
    """Write the plan's changes. The caller holds `exclusive`."""
    changes = sorted(plan.changes, key=lambda change: change.after is not None)
    if not changes:
        return
    staging = plan.absolute(STAGING)
    try:
        os.mkdir(staging, 0o700)
        _stage(plan, changes, staging)
        with _signals_held():
            _commit(plan, changes, staging)
            os.unlink(os.path.join(staging, "journal"))
            shutil.rmtree(staging)
            _prune(plan, [change.path for change in changes if change.after is None])
    except BaseException as error:
        with _signals_held():
            recover(plan.root)
        if isinstance(error, OSError):
            name = os.path.relpath(error.filename2 or error.filename or plan.root, plan.root)
            raise LorimerError(f"cannot be written ({error.strerror})", file=name, remedy="Nothing changed.") from None
        raise


def _fingerprint(blob: Blob | None) -> str | None:
    return None if blob is None else digest(blob.link or blob.data)


def _stage(plan: Plan, changes: list[Change], staging: str) -> None:
    files.write_atomic(os.path.join(staging, ".gitignore"), b"*\n")
    for number, change in enumerate(changes):
        staged = os.path.join(staging, f"new{number}")
        if change.after is None:
            continue
        if change.after.link:
            os.symlink(change.after.link, staged)
            continue
        mode = change.after.mode
        with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL | files.BINARY, mode), "wb") as file:
            file.write(change.after.data)
            if change.before:  # a power cut must not swap a person's file for an empty one
                os.chmod(staged, mode)
                file.flush()
                os.fsync(file.fileno())
    journal = [[change.path, _fingerprint(change.after), change.before is not None] for change in changes]
    files.write_json(os.path.join(staging, "journal"), {"schema": 1, "changes": journal}, durable=True)


def _commit(plan: Plan, changes: list[Change], staging: str) -> None:
    fresh = Plan(plan.root)
    made: set[str] = set()
    for number, change in enumerate(changes):
        target = plan.absolute(change.path)
        new, old = (os.path.join(staging, f"{kind}{number}") for kind in ("new", "old"))
        raced = ConflictError("changed while Lorimer was writing", file=change.path, remedy="Nothing changed; retry.")
        if fresh.locate(change.path) != change.path:
            raise raced
        if change.before is None:
            if os.path.isdir(target) and not os.path.islink(target):
                for emptied, _, _ in os.walk(target, topdown=False):
                    os.rmdir(emptied)
            if (folder := os.path.dirname(target)) not in made:
                os.makedirs(folder, exist_ok=True)
                made.add(folder)
            if not _create(new, target):
                raise raced
            continue
        if read_blob(target, change.path) != change.before:
            raise raced
        if change.after is None:
            os.rename(target, old)
        else:
            if not _create(target, old):
                raise raced
            os.replace(new, target)
        if read_blob(old, change.path) != change.before:
            raise raced


def _create(source: str, target: str) -> bool:
    """Give a file a second name, unless that name is taken."""
    try:
        os.link(source, target, follow_symlinks=False)
    except FileExistsError:
        return False
    except (OSError, NotImplementedError):  # a file system without hard links
        if os.path.lexists(target):
            return False
        shutil.copy2(source, source_copy := f"{target}.lorimer-tmp", follow_symlinks=False)
        os.replace(source_copy, target)
    return True


def recover(root: str) -> bool:
    """Undo a run that was cut short. A file that someone has changed since then is left as it is."""
    plan = Plan(root)
    staging = plan.absolute(STAGING)
    if not os.path.lexists(staging):
        return False
    if os.path.islink(staging) or not os.path.isdir(staging):
        raise LorimerError("is in the way", file=STAGING, remedy="Remove or rename it.")
    journal = files.read_bytes(os.path.join(staging, "journal"))
    try:
        changes = [(str(p), after, old) for p, after, old in json.loads(journal)["changes"]] if journal else []
    except (ValueError, KeyError, TypeError):
        remedy = f"The files that were replaced are {STAGING}/old*. Take what you need, then remove the folder."
        raise LorimerError("an interrupted run left an unreadable journal", file=STAGING, remedy=remedy) from None
    for number, (path, after, existed) in reversed(list(enumerate(changes))):
        target, old = plan.absolute(path), os.path.join(staging, f"old{number}")
        if plan.locate(path) != path or os.path.isdir(target) > os.path.islink(target):
            continue
        if _fingerprint(read_blob(target, path)) not in (after, None):
            continue
        if not existed:
            files.remove(target)
            _prune(plan, [path])
        elif os.path.lexists(old):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.replace(old, target)
    files.remove(os.path.join(staging, "journal"))
    shutil.rmtree(staging)
    return bool(changes)


def _prune(plan: Plan, removed: list[str]) -> None:
    """Remove the folders that these removals emptied."""
    for folder in sorted({path.rpartition("/")[0] for path in removed}, reverse=True):
        with suppress(OSError):
            while folder:
                os.rmdir(plan.absolute(folder))
                folder = folder.rpartition("/")[0]


@contextmanager
def _signals_held() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
