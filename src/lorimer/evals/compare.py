"""Sets the trials of two variants side by side."""

from collections.abc import Callable
from typing import Any

from lorimer.evals import stats
from lorimer.evals.trial import Trial

MIN_RUNS = 5
SIGNIFICANCE = 0.05
METRICS: dict[str, Callable[[Trial], float | None]] = {
    "passed": lambda trial: int(trial.status == "pass"),
    "violations": lambda trial: trial.violations,
    "tool_calls": lambda trial: trial.tool_calls,
    "skipped_verification": lambda trial: trial.skipped_verification,
    "tokens": lambda trial: trial.tokens,
    "cost_usd": lambda trial: trial.cost_usd,
}


def _metric(name: str, ours: list[Trial], theirs: list[Trial]) -> dict[str, Any]:
    by_scenario: dict[str, tuple[list[float], list[float]]] = {}
    for side, trials in enumerate((ours, theirs)):
        for trial in trials:
            if (value := METRICS[name](trial)) is not None:
                by_scenario.setdefault(trial.scenario_id, ([], []))[side].append(value)
    groups = [pair for pair in by_scenario.values() if all(pair)]
    sides = [[value for pair in groups for value in pair[side]] for side in (0, 1)]
    row: dict[str, Any] = {"metric": name, "with": stats.summary(sides[0]), "baseline": stats.summary(sides[1])}
    row |= {"difference": None, "interval": None, "p": None, "finding": "too few runs to tell"}
    if groups:
        row["difference"], interval = stats.difference(groups)
        if min(map(len, sides)) >= MIN_RUNS:
            p = stats.p_value(groups)
            direction = "higher" if row["difference"] > 0 else "lower"
            row |= {"interval": interval, "p": p, "finding": direction if p < SIGNIFICANCE else "no difference found"}
    return row


def _ratio(row: dict[str, Any]) -> float | None:
    return row["with"]["mean"] / row["baseline"]["mean"] if row["baseline"]["mean"] else None


def _conclusion(findings: set[str]) -> str:
    if findings & {"higher", "lower"}:
        return "a measured difference"
    return "no difference found" if "no difference found" in findings else "too few runs to tell"


def compare(ours: list[Trial], theirs: list[Trial], baseline: str) -> dict[str, Any]:
    """Trials that could not run count on neither side."""
    ours, theirs = ([trial for trial in trials if trial.status != "error"] for trials in (ours, theirs))
    rows = {name: _metric(name, ours, theirs) for name in METRICS}
    left, calls = _ratio(rows["violations"]), _ratio(rows["tool_calls"])
    blocked = [trial.status == "pass" for trial in ours if trial.blocked]
    corrected = sum(blocked) / len(blocked) if blocked else None
    targets: list[tuple[str, str, float | None, Callable[[float], bool]]] = [
        ("violations_removed", "at least 80%", None if left is None else 1 - left, lambda share: share >= 0.8 - 1e-9),
        ("tool_calls_ratio", "at most 120%", calls, lambda ratio: ratio <= 1.2 + 1e-9),
        ("skipped_verification", "none", rows["skipped_verification"]["with"]["mean"], lambda mean: mean == 0),
        ("self_correction", "at least 50%", corrected, lambda share: share >= 0.5),
    ]
    return {
        "baseline": baseline,
        "conclusion": _conclusion({rows[name]["finding"] for name in ("passed", "violations")}),
        "metrics": list(rows.values()),
        "targets": [
            {"name": name, "target": target, "value": value, "met": None if value is None else test(value)}
            for name, target, value, test in targets
        ],
    }
