"""Programs that list files, perhaps with columns that a later filter picks from."""

from __future__ import annotations

import os
import stat
import time

from lorimer.shell.effects import LOCAL, UNKNOWN, Run, is_known
from lorimer.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell


def ls(shell: Shell, run: Run) -> Text:
    return lambda: _listed(run, Options(run.args, "-I --ignore"))


def _listed(run: Run, options: Options) -> str:
    if run.place.kind != LOCAL or options.has("-R -g -o -i -s --time-style --full-time"):
        return UNKNOWN
    entries: list[tuple[str, os.stat_result]] = []
    has_total = False
    try:
        for word in options.operands or ["."]:
            path = run.path(word)
            if not is_known(path):
                return UNKNOWN
            if os.path.isdir(path) and not options.has("-d"):
                names = sorted(name for name in os.listdir(path) if name[0] != "." or options.has("-a -A"))
                entries += [(name, os.lstat(os.path.join(path, name))) for name in names]
                has_total = True
            elif os.path.lexists(path):
                entries.append((word, os.lstat(path)))
    except OSError:
        return UNKNOWN
    if options.has("-t -S"):
        entries.sort(key=lambda entry: -entry[1].st_size if options.has("-S") else -entry[1].st_mtime_ns)
    if options.has("-r --reverse"):
        entries.reverse()
    if not options.has("-l"):
        return "".join(name + "\n" for name, _ in entries)
    rows = [f"{_details(status)} {name}\n" for name, status in entries]
    return (f"total {UNKNOWN}\n" if has_total else "") + "".join(rows)


def _details(status: os.stat_result) -> str:
    date = time.strftime("%b %d %H:%M", time.localtime(status.st_mtime))
    return f"{stat.filemode(status.st_mode)} {status.st_nlink} {UNKNOWN} {UNKNOWN} {status.st_size} {date}"
