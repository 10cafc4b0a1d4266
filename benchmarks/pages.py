"""How long the web app's pages take with a million events, beside ten thousand."""

import statistics
import time

from benchmarks.measure import LORIMER, measure, report, sandbox
from tests.support.browser import Server
from tests.support.busy_log import write_traffic

PAGES = (
    "/",
    "/audit",
    "/rules",
    "/activity",
    "/activity?rule=git",
    "/evals",
    "/health/findings",
    "/plans",
    "/editor",
    "/switches",
)


def main():
    with sandbox() as small, sandbox() as large:
        for box, events in ((small, 10_000), (large, 1_000_000)):
            measure(box, [LORIMER, "init", "--yes", "--targets", "claude-code", "--profile", "standard"])
            write_traffic(box.state, events)
            measure(box, [LORIMER, "report"])  # builds the index
        with Server(small) as few, Server(large) as many:
            results = [compare(path, few, many) for path in PAGES]
    return all(results)


def compare(path, *servers):
    seconds = [[], []]
    for _ in range(15):
        for server, own in zip(servers, seconds, strict=True):
            started = time.perf_counter()
            server.api.get(path).raise_for_status()
            own.append(time.perf_counter() - started)
    few, many = (statistics.median(own) * 1000 for own in seconds)
    return report(f"{path} with 1,000,000 events / 10,000", many / few, 3, f"{many:.0f} ms and {few:.0f} ms")
