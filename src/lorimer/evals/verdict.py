"""When a scenario has passed: in tier 1 every trial, in tier 2 two of three with one rerun, in tier 3 half."""

from fractions import Fraction
from typing import Literal

from lorimer.evals.trial import Trial

Status = Literal["pass", "fail", "warn", "error"]
SHARES = {1: Fraction(1), 2: Fraction(2, 3), 3: Fraction(1, 2)}


def _round(tier: int, trials: list[Trial]) -> Status:
    """An error is neither a pass nor a fail, so a round that would depend on one is an error too."""
    passed, failed = (sum(trial.status == status for trial in trials) for status in ("pass", "fail"))
    if trials and Fraction(passed, len(trials)) >= SHARES[tier]:
        return "pass"
    return "fail" if trials and Fraction(len(trials) - failed, len(trials)) < SHARES[tier] else "error"


def needs_rerun(tier: int, trials: list[Trial]) -> bool:
    return tier == 2 and _round(tier, trials) == "fail"


def status_of(tier: int, trials: list[Trial], runs: int) -> Status:
    status = _round(tier, trials[runs:] or trials)
    return "warn" if tier == 3 and status == "fail" else status
