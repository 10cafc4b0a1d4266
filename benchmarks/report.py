"""How the first report's time grows with the log."""

from benchmarks.measure import LORIMER, measure, report, sandbox
from tests.support.busy_log import write_traffic


def first_report(events):
    with sandbox() as box:
        measure(box, [LORIMER, "init", "--yes", "--targets", "claude-code"])
        write_traffic(box.state, events)
        return measure(box, [LORIMER, "report", "--daily", "--format", "json"])


def main():
    small, large = first_report(100_000), first_report(1_000_000)
    detail = f"{large.cpu:.1f} s and {small.cpu:.1f} s, {large.mebibytes:.0f} MiB"
    return report("report CPU, 1,000,000 events / 100,000", large.cpu / small.cpu, 12, detail)
