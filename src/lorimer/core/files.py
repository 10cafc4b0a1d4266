"""Small private files: whole reads, atomic writes and locks. Repository files go through a Plan."""

from __future__ import annotations

import os
import stat
import time

from lorimer.core.digest import digest
from lorimer.core.folders import state_home

BINARY = getattr(os, "O_BINARY", 0)


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    """A regular file's bytes, or None when there is no such file or it cannot be read."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        if limit < 0 or status.st_size < limit:  # one call reads it, unless its size is changing or is not its own
            descriptor = os.open(path, os.O_RDONLY | BINARY)
            try:
                data = os.read(descriptor, status.st_size + 1)
            finally:
                os.close(descriptor)
            if len(data) == status.st_size:
                return data
        with open(path, "rb") as file:
            return file.read(limit)
    except (OSError, ValueError):
        return None


def stamp(path: str) -> tuple[int, int] | None:
    """Changes when a file does."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def move_aside(path: str) -> bool:
    """Rename something that is in the way, if it is in Lorimer's own state."""
    if not path.startswith(state_home() + os.sep):
        return False
    try:
        os.rename(path, f"{path}.damaged-{os.urandom(3).hex()}")
    except FileNotFoundError:
        pass  # a parallel hook was first
    return True


def make_private_folder(path: str) -> None:
    if path and not os.path.isdir(path):
        if os.path.dirname(path) != path:
            make_private_folder(os.path.dirname(path))
        if os.path.isfile(path):
            move_aside(path)
        try:
            os.mkdir(path, 0o700)
        except FileExistsError:
            pass


def make_way(path: str) -> None:
    """Before a private file is written: its folder is there, and no folder is in its place."""
    make_private_folder(os.path.dirname(path))
    if os.path.isdir(path):
        move_aside(path)


def _replace(source: str, target: str) -> None:
    """Windows refuses while another hook, or a virus scanner, has the file open."""
    if os.name == "nt":
        for _ in range(20):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.05)
    return os.replace(source, target)


def write_atomic(path: str, data: bytes, mode: int = 0o600, *, durable: bool = False) -> None:
    make_way(path)
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode), "wb") as file:
            file.write(data)
            if durable or mode & 0o100:  # a launcher that a power cut emptied would pass every call
                file.flush()
                os.fsync(file.fileno())
        _replace(temporary, path)
    except BaseException as error:
        if os.path.lexists(temporary):
            remove(temporary)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, path) from None
        raise


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError:
        if not (os.path.isdir(path) and move_aside(path)):
            raise


class FolderLock:
    """An exclusive lock on a folder, which the system releases when its holder dies."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.fd = -1

    def __enter__(self) -> None:
        import sys

        if sys.platform == "win32":
            import msvcrt

            name = os.path.join(os.environ.get("TEMP", "."), f"lorimer-{digest(os.path.normcase(self.folder))}.lock")
            self.fd = os.open(name, os.O_RDWR | os.O_CREAT)
            while True:
                try:
                    msvcrt.locking(self.fd, msvcrt.LK_NBLCK, 1)  # the blocking form gives up after ten seconds
                    return
                except PermissionError:
                    time.sleep(0.02)
        else:
            import fcntl

            self.fd = os.open(self.folder, os.O_RDONLY)
            fcntl.flock(self.fd, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)
