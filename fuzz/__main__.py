"""Runs one target under atheris: `python -m fuzz NAME SECONDS`. The corpus and failing inputs stay in fuzz/out/."""

import importlib
import os
import pkgutil
import sys
import tempfile

import atheris

from fuzz import NAMES, ROOT

SECONDS_PER_INPUT = 5


def main(name, seconds):
    with atheris.instrument_imports(include=["lorimer"]):
        target = importlib.import_module(f"fuzz.{name}")
        if name == "shell":  # it imports on demand
            for module in pkgutil.iter_modules([ROOT / "src" / "lorimer" / "shell"]):
                importlib.import_module(f"lorimer.shell.{module.name}")
    out = ROOT / "fuzz" / "out" / name
    (out / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (out / "corpus" / f"seed-{number}").write_bytes(seed)
    words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.WORDS)
    (out / "words").write_text("".join(f'"{word}"\n' for word in words))
    os.chdir(tempfile.mkdtemp())
    getattr(target, "confine", lambda: None)()
    options = [f"-max_total_time={seconds}", f"-timeout={SECONDS_PER_INPUT}", "-max_len=4096", "-print_final_stats=1"]
    options += [f"-dict={out / 'words'}", f"-artifact_prefix={out}/", "-verbosity=0", str(out / "corpus")]
    atheris.Setup([sys.argv[0], *options], target.check)
    atheris.Fuzz()


if len(sys.argv) != 3 or sys.argv[1] not in NAMES or not sys.argv[2].isdecimal():
    print(f"usage: scripts/fuzz [{'|'.join(NAMES)}|all] [SECONDS]", file=sys.stderr)
    sys.exit(2)
main(*sys.argv[1:])
