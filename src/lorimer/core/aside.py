"""Keeps plain copies, in a folder of state, of what is about to be replaced or removed."""

import glob
import os
import shutil

from lorimer.core import files
from lorimer.core.clock import timestamp

_FOLDER = "set-aside"
_UNLABELLED = "[0-9]*Z-" + "[0-9a-f]" * 6


class Aside:
    """The copies of one occasion, which lie together in a new folder. A `name` is a path inside that folder."""

    def __init__(self, state: str, label: str = "") -> None:
        moment = f"{timestamp().replace(':', '')}-{os.urandom(3).hex()}"
        self._folder = os.path.join(state, _FOLDER, f"{label}-{moment}" if label else moment)

    @property
    def folder(self) -> str:
        """Empty while nothing has been set aside."""
        return self._folder if os.path.isdir(self._folder) else ""

    def _place(self, name: str) -> str:
        path = os.path.join(self._folder, *name.rstrip("/").split("/"))
        files.make_private_folder(os.path.dirname(path))
        return path

    def keep(self, name: str, data: bytes) -> str:
        """Returns where the copy is. It is on the disk by then."""
        path = self._place(name)
        files.write_atomic(path, data, durable=True)
        return path

    def keep_folder(self, name: str, source: str) -> None:
        shutil.copytree(source, self._place(name), symlinks=True, dirs_exist_ok=True)

    def take(self, name: str, source: str) -> None:
        """Move a file or a folder here."""
        shutil.move(source, self._place(name))


def unlabelled_copies(state: str) -> dict[str, str]:
    """The name of each file that was set aside without a label, by where it is."""
    found: dict[str, str] = {}
    for top in glob.glob(os.path.join(glob.escape(state), _FOLDER, _UNLABELLED)):
        paths = (os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
        found |= {path: os.path.relpath(path, top).replace(os.sep, "/") for path in paths}
    return found
