"""For the quick tier: a step of set-up that has run before, on the very same files, is not run again.

What it changed then is written instead. State holds absolute paths, so the sandboxes that share a memory take turns at
one path.
"""

import os
import stat
from typing import NamedTuple


class Entry(NamedTuple):
    mode: int
    content: bytes | str | None
    """A file's bytes, or a link's target."""


def entries_under(folder):
    """Parents come before their children."""
    found = {}
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        mode = item.stat(follow_symlinks=False).st_mode
        if stat.S_ISREG(mode):
            with open(item.path, "rb", buffering=0) as file:
                found[item.path] = Entry(mode, file.readall())
        else:
            found[item.path] = Entry(mode, os.readlink(item.path) if stat.S_ISLNK(mode) else None)
        if stat.S_ISDIR(mode):
            found |= entries_under(item.path)
    return found


class Changes:
    def __init__(self, before, after):
        self.written = {path: entry for path, entry in after.items() if before.get(path) != entry}
        self.removed = {path: entry for path, entry in before.items() if after.get(path) != entry}
        self.times = {path: os.lstat(path).st_mtime_ns for path in self.written}

    def repeat(self):
        for path, entry in reversed(self.removed.items()):
            if stat.S_ISDIR(entry.mode):
                os.rmdir(path)
            else:
                os.unlink(path)
        for path, (mode, content) in self.written.items():
            if stat.S_ISLNK(mode):
                os.symlink(content, path)
            elif stat.S_ISDIR(mode):
                os.mkdir(path, stat.S_IMODE(mode))
            else:
                with open(os.open(path, os.O_WRONLY | os.O_CREAT, stat.S_IMODE(mode)), "wb") as file:
                    file.write(content)
                os.utime(path, ns=(self.times[path], self.times[path]))


def _surroundings():
    umask = os.umask(0o022)
    os.umask(umask)
    variables = frozenset(item for item in os.environ.items() if item[0] != "PYTEST_CURRENT_TEST")
    return os.getcwd(), umask, variables


class Replays:
    def __init__(self, top):
        self.top = top
        self.is_patched = lambda: False
        """Whether the test has changed some code, so that a step may do something else than before."""
        self._known = {}

    def run(self, name, step):
        """`name` stands for the step and all its arguments. Returns the step's result, and whether it was repeated."""
        if self.is_patched():
            return step(), False
        try:
            before = entries_under(self.top)
        except OSError:  # the test has made something unreadable
            return step(), False
        key = (name, _surroundings(), tuple(before.items()))
        if key in self._known:
            result, changes = self._known[key]
            changes.repeat()
            return result, True
        result = step()
        self._known[key] = result, Changes(before, entries_under(self.top))
        return result, False
