"""Small private files: whole reads, atomic writes and locks. Repository files go through a Plan."""

from __future__ import annotations

import os

from lorimer.core import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BINARY = getattr(os, "O_BINARY", 0)


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    """A regular file's bytes, or None when there is no such file or it cannot be read."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            return file.read(limit)
    except (OSError, ValueError):
        return None


def read_json(path: str) -> dict[str, Any]:
    """A state file's object. State can be rebuilt, so a missing or corrupt file reads as empty."""
    try:
        value = fastjson.loads(read_bytes(path) or b"{}")
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def stamp(path: str) -> tuple[int, int] | None:
    """Changes when a file does."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def make_private_folder(path: str) -> None:
    if not os.path.isdir(path):
        if os.path.dirname(path) != path:
            make_private_folder(os.path.dirname(path))
        try:
            os.mkdir(path, 0o700)
        except FileExistsError:
            pass


def write_atomic(path: str, data: bytes, mode: int = 0o600, *, durable: bool = False) -> None:
    make_private_folder(os.path.dirname(path))
    temporary = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode), "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException:
        remove(temporary)
        raise


def write_json(path: str, value: object, *, durable: bool = False) -> None:
    write_atomic(path, fastjson.dumps(value).encode() + b"\n", durable=durable)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass


class FolderLock:
    """An exclusive lock on a folder, which the system releases when its holder dies."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.fd = -1

    def __enter__(self) -> None:
        import sys

        if sys.platform == "win32":
            import msvcrt

            from lorimer.core.digest import digest

            name = os.path.join(os.environ.get("TEMP", "."), f"lorimer-{digest(os.path.normcase(self.folder))}.lock")
            self.fd = os.open(name, os.O_RDWR | os.O_CREAT)
            msvcrt.locking(self.fd, msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            self.fd = os.open(self.folder, os.O_RDONLY)
            fcntl.flock(self.fd, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)
