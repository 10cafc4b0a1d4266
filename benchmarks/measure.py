"""What the benchmarks share."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support import npm
from tests.support.sandbox import BIN, Sandbox

LORIMER = f"{BIN}/lorimer"


@dataclass
class Cost:
    wall: float
    cpu: float
    mebibytes: float
    output: bytes


@contextlib.contextmanager
def sandbox():
    with tempfile.TemporaryDirectory(prefix="lorimer-bench-") as top:
        box = Sandbox(Path(top).resolve())
        box.env["PATH"] += f":{Path(npm.NODE).parent}" if npm.NODE else ""
        yield box


def rival(name, package):
    programs = npm.install(name, package)
    if programs is None:
        sys.exit(f"needs npm to install {package}")
    return str(programs / name)


def measure(box, command, *, stdin=b"", cwd=None, ok=(0,)):
    """One run's time and peak memory, its children included."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd or box.repo, env=box.env, stdin=given, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode not in ok:
        sys.exit(f"{command} failed:\n{text.decode(errors='replace')[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text)


def report(what, value, target, detail=""):
    met = value <= target
    print(f"{'ok  ' if met else 'MISS'} {what}: {value:.2f} (at most {round(target, 2)}){detail and '; ' + detail}")
    return met
