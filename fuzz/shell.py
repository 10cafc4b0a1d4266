"""The whole shell analysis never fails and starts no program but git. The run shows it only an empty folder."""

import os
import sys

from fuzz import fallback
from lorimer.shell.effects import DELETE, READ, WRITES
from lorimer.shell.interpreter import analyse
from lorimer.shell.programs import HANDLERS

seeds = fallback.seeds
WORDS = [*fallback.WORDS, "printf ", "%s", "awk '", "sed -i ", "xargs ", "find . ", "-exec ", "python -c '", "eval "]
WORDS += [
    "{1..9}",
    "$((",
    "[@]}",
    "seq ",
    "cut -f",
    "tr ",
    "head -n",
    "read ",
    "shift ",
    "pwsh -c ",
    "\\x00",
    "²",
    "99999999",
]
_PROGRAMS = sorted(HANDLERS)
_PIECES = [f"-{letter}" for letter in "acdefinoprstvCEFILPR0"] + ["''", "'\\'", "'['", "'('", "'{'", "$'\\0'", "'\\;'"]
_PIECES += """- -- . .. * ~ = a=b --a= {} + 0 1 -1 2-1 1,3 ² 1e999 99999999999 $x "$@" ${x:1:y} $((1/0)) ${#x[@]} a/b
a:b %d %*s %9999999999s s/a/b/ s/a/\\\\9/ /a/d 1p a-z z-a | ; && <<<a >a <a -name -regex -maxdepth -size
-mtime -exec -printf run exec apply diff $(echo) {1..3} echo printf seq cut tr sed awk grep
head tail sort xargs read""".split()
_STARTS = ("subprocess.Popen", "os.posix_spawn", "os.exec", "os.system", "os.fork", "socket.connect", "os.remove")


def confine():
    """From now on this process starts nothing, and reads only Python's modules and its own folder."""
    own = os.getcwd()

    def watch(event, arguments):
        if event in ("os.posix_spawn", "subprocess.Popen") and arguments[0] == "git":
            raise FileNotFoundError("the analysis asks git for aliases and lists of files, and can do without")
        assert event not in _STARTS, event
        if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str):
            path = os.path.abspath(arguments[0])
            if not path.startswith((own, *filter(None, sys.path))):
                raise PermissionError(13, "outside the scratch folder", path)

    sys.addaudithook(watch)


def _assembled(data):
    """A known program, and an odd word for each further byte. Changing text seldom gives a program's name."""
    words = (_PIECES[byte % len(_PIECES)] for byte in data[3:14])
    return " ".join([_PROGRAMS[int.from_bytes(data[1:3]) % len(_PROGRAMS)], *words])


def check(data):
    folder = os.getcwd()
    language = "powershell" if data.startswith(b"#") else "bash"
    text = _assembled(data) if data[:1] >= b"\x80" else data.decode("utf-8", "replace")
    effects = analyse(text, folder, language, {"HOME": folder})
    assert all(isinstance(path, str) for path in effects.paths(READ, DELETE, *WRITES))
    for run in effects.runs[:50]:
        assert all(isinstance(word, str) for word in run.words) and len(run.display) <= 200
        effects.must_succeed(run)
