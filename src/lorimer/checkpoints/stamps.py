"""The state of a listing's files on the disk, by which an unchanged worktree is known without reading any of them."""

import marshal
import os
import stat
import time

from lorimer.checkpoints.listing import DirtyFiles
from lorimer.core.digest import digest
from lorimer.core.files import stamp
from lorimer.core.project import Checkout

_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000
_PLAIN_MARSHAL = 2
"""In this version equal values give equal bytes, several times sooner than `repr` does."""


def refs_stamp(checkout: Checkout | None) -> str:
    """Changes when a branch or a stash does: git replaces a ref's file by a rename, which changes its folder."""
    if checkout is None:
        return ""
    paths = [os.path.join(checkout.common_dir, name) for name in ("packed-refs", "logs/refs/stash", "reftable")]
    paths += [folder for folder, _, _ in os.walk(os.path.join(checkout.common_dir, "refs", "heads"))]
    stamps = list(map(stamp, paths))
    newest = max((found[0] for found in stamps if found), default=0)
    return os.urandom(4).hex() if _is_too_new(newest, time.time_ns()) else digest(str(stamps))


def _is_too_new(changed: int, now: int) -> bool:
    """A second write within one tick of the file system's clock would leave the same time."""
    return abs(now - changed) < (_FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS)


class Stamps:
    def __init__(self, listing: DirtyFiles, refs: str) -> None:
        self.refs = refs
        self.files: dict[str, os.stat_result] = {}
        self.folders: dict[str, int] = {}
        self._now = time.time_ns()
        top, rows = os.path.join(listing.top, ""), []
        for name in listing.names:
            try:
                status = os.lstat(name if os.path.isabs(name) else top + name)
            except OSError:
                continue
            if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFLNK):
                self.files[name] = status
                rows.append((name, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        for folder in dict.fromkeys([name.rpartition("/")[0] for name in self.files]):
            self._add_folders(top, folder)
        recent = self._now - _COARSE_TICK_NS
        is_racy = not all(self.is_reliable(row[0]) for row in rows if row[1] > recent or row[2] > recent)
        facts = (rows, self.folders, listing.committed, listing.staged, listing.nested, listing.head, refs)
        self.signature = "" if is_racy else digest(marshal.dumps((facts, repr(listing.left_out)), _PLAIN_MARSHAL), 16)
        """The same for as long as nothing changes. It is empty when that cannot be relied on."""

    def _add_folders(self, top: str, folder: str) -> None:
        while folder and folder not in self.folders:
            try:
                self.folders[folder] = stat.S_IMODE(os.lstat(os.path.join(top, folder)).st_mode)
            except OSError:
                return
            folder = folder.rpartition("/")[0]

    def of(self, name: str) -> str:
        status = self.files[name]
        return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"

    def is_reliable(self, name: str) -> bool:
        status = self.files[name]
        return not _is_too_new(max(status.st_mtime_ns, status.st_ctime_ns), self._now)
