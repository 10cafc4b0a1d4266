"""Runs the named benchmarks, or all of them. Exits 1 when one misses its target."""

import importlib
import sys

NAMES = ("start", "sync", "hook", "audit", "writes", "relevance", "report", "index", "alerts", "pages")

if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or [""]
    if name and name not in NAMES:
        sys.exit(f"usage: scripts/bench [{'|'.join(NAMES)}] [ARGUMENTS]")
    results = [importlib.import_module(f"benchmarks.{n}").main(*arguments) for n in ([name] if name else NAMES)]
    sys.exit(not all(results))
