"""Tells a day with unusually many events from a busy day, and from the ups and downs that a project always has."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import sqrt

BASELINE_DAYS = 28
MIN_ACTIVE_DAYS = 5
MIN_BASELINE_CALLS = 100
MIN_COUNT = 10
MIN_RATIO = 3
MIN_DEVIATIONS = 4
MIN_SPREAD = 2


@dataclass(frozen=True)
class Spike:
    count: int
    calls: int
    expected: float


def _spike(count: int, calls: int, baseline: list[tuple[int, int]]) -> Spike | None:
    """`baseline` holds the count and the calls of each earlier day."""
    earlier_calls = sum(n for _, n in baseline)
    if len(baseline) < MIN_ACTIVE_DAYS or earlier_calls < MIN_BASELINE_CALLS:
        return None
    rate = sum(k for k, _ in baseline) / earlier_calls
    expected = rate * calls
    # Events come in bursts, as when an agent retries, so days differ by more than chance alone would make them.
    spread = sum((k - rate * n) ** 2 / (rate * n) for k, n in baseline) / (len(baseline) - 1) if rate else 0
    # The square root of a count has a standard deviation of a half, whatever its mean.
    deviations = 2 * (sqrt(count) - sqrt(expected)) / sqrt(max(MIN_SPREAD, spread) * (1 + calls / earlier_calls))
    return Spike(count, calls, expected) if count >= MIN_RATIO * expected and deviations >= MIN_DEVIATIONS else None


def find_spikes(counts: dict[date, int], calls: dict[date, int]) -> dict[date, Spike]:
    """Each day is set against the four weeks before it, less their own spikes."""
    spikes: dict[date, Spike] = {}
    for day in sorted(day for day, count in counts.items() if count >= MIN_COUNT):
        before = (day - timedelta(back) for back in range(1, BASELINE_DAYS + 1))
        baseline = [(counts.get(past, 0), calls[past]) for past in before if calls.get(past) and past not in spikes]
        if spike := _spike(counts[day], max(calls.get(day, 0), 1), baseline):
            spikes[day] = spike
    return spikes
