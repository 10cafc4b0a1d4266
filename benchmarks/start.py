"""How long the command line takes to start."""

import sys
from statistics import median

from benchmarks.measure import LORIMER, measure, report, sandbox

ROUNDS = 40


def main():
    with sandbox() as box:
        commands = ([sys.executable, "-I", "-S", "-c", "pass"], [LORIMER, "--help"])
        rounds = [[measure(box, command).wall * 1000 for command in commands] for _ in range(ROUNDS)]
    bare, ours = map(median, zip(*rounds, strict=True))
    return report("lorimer --help / bare interpreter", ours / bare, 20, f"{ours:.0f} ms and {bare:.1f} ms")
