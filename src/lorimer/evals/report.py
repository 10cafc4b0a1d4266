"""An eval's report: building it, reading it back, and merging shards."""

import contextlib
import json
import numbers
import os
from dataclasses import asdict
from datetime import datetime
from statistics import median
from types import NoneType
from typing import Any, get_args

from lorimer.core import files
from lorimer.core.clock import timestamp
from lorimer.core.errors import LorimerError
from lorimer.core.text import decode
from lorimer.evals import stats
from lorimer.evals.compare import compare
from lorimer.evals.runner import Run
from lorimer.evals.trial import Trial
from lorimer.evals.verdict import SHARES, Status, status_of
from lorimer.session.shapes import NUMBER, fits

SCHEMA = 1
Report = dict[str, Any]


def _rows(run: Run) -> list[dict[str, Any]]:
    rows = []
    for scenario in run.scenarios:
        own = run.of(scenario, run.variants[0])
        ran = [trial for trial in own if trial.status != "error"]
        passed = sum(trial.status == "pass" for trial in ran)
        trials = [trial for variant in run.variants for trial in run.of(scenario, variant)]
        rows.append(
            {
                "scenario_id": scenario.id,
                "scenario_version": scenario.version,
                "rules_sha": run.variants[0].rules_sha,
                "prompt_hash": scenario.prompt_hash,
                "run_mode": "hooks" if scenario.tier == 1 else "live",
                "tier": scenario.tier,
                "file": scenario.file,
                "covers": scenario.covers,
                "status": status_of(scenario.tier, own, run.runs_of(scenario)),
                "passed": passed,
                "ran": len(ran),
                "passed_every_run": passed == len(own),
                "interval": stats.wilson(passed, len(ran)) if scenario.tier > 1 else None,
                "confidence": median(trial.confidence or 0 for trial in ran) if ran else None,
                "trials": [asdict(trial) | {"confidence": trial.confidence} for trial in trials],
            }
        )
    return rows


def _completed(head: Report, rows: list[dict[str, Any]]) -> Report:
    trials = [Trial.from_json(trial) for row in rows for trial in row["trials"]]
    names = [variant["name"] for variant in head["variants"]]
    sides = [[trial for trial in trials if trial.variant == name] for name in names]
    statuses = [row["status"] for row in rows]
    gating = [row["status"] for row in rows if row["tier"] < 3] or ["error"] * (set(statuses) == {"error"})
    live = [trial for trial in trials if trial.tokens is not None]
    is_priced = bool(live) and all(trial.cost_usd is not None for trial in live)
    confidences = [row["confidence"] for row in rows if row["confidence"] is not None]
    now = timestamp()
    return head | {
        "schema": SCHEMA,
        "id": f"{now[:23].replace(':', '').replace('.', '')}-{os.urandom(2).hex()}",
        "time": now,
        "run_mode": "live" if any(row["tier"] > 1 for row in rows) else "hooks",
        "status": next((status for status in ("fail", "error") if status in gating), "pass"),
        "counts": {status: statuses.count(status) for status in ("pass", "fail", "warn", "error")},
        "confidence": median(confidences) if confidences else None,
        "tokens": sum(trial.tokens or 0 for trial in live) if live else None,
        "cost_usd": round(sum(trial.cost_usd or 0 for trial in live), 6) if is_priced else None,
        "comparison": compare(sides[0], sides[1], names[1]) if len(names) > 1 else None,
        "warnings": [],
        "scenarios": sorted(rows, key=lambda row: (row["tier"], row["scenario_id"])),
    }


def build_report(run: Run, shard: tuple[int, int] | None = None) -> Report:
    variants = [{"name": v.name, "rules_sha": v.rules_sha, "model": v.model or None} for v in run.variants]
    head = {"rules_sha": run.variants[0].rules_sha, "host": run.agent and run.agent.host, "variants": variants}
    return _completed(head | {"shard": shard and list(shard)}, _rows(run))


_TEXT, _AMOUNT = (frozenset({shape, NoneType}) for shape in (str, NUMBER))
_SIGNED = frozenset({numbers.Real, NoneType})
_INTERVAL = frozenset({(numbers.Real, numbers.Real), NoneType})
_SIDE = {"n": int, "median": _AMOUNT, "interval": _INTERVAL}
_TRIAL = {"variant": str, "status": str, "error": str, "seconds": NUMBER, "tokens": _AMOUNT, "cost_usd": _AMOUNT}
_ROW = {"scenario_id": str, "scenario_version": int, "tier": int, "status": str, "passed": int, "ran": int}
_REPORT = {
    **dict.fromkeys(("id", "time", "rules_sha", "status", "run_mode"), str),
    "host": _TEXT,
    "confidence": _AMOUNT,
    "counts": {str: int},
    "warnings": [str],
    "variants": [{"name": str, "model": _TEXT}],
    "scenarios": [
        _ROW
        | {"confidence": _AMOUNT, "interval": _INTERVAL, "covers": [str]}
        | {"trials": [_TRIAL | {"assertions": [{"what": str, "passed": bool, "detail": str}]}]}
    ],
}
_COMPARISON = {
    "baseline": str,
    "conclusion": str,
    "metrics": [
        {"metric": str, "with": _SIDE, "baseline": _SIDE, "difference": _SIGNED, "interval": _INTERVAL, "finding": str}
    ],
    "targets": [{"name": str, "target": str, "value": _SIGNED, "met": frozenset({bool, NoneType})}],
}


def _is_whole(report: Report) -> bool:
    """Whether it has the parts that merging, the history and the pages use. May raise on what is no report at all."""
    rows = report["scenarios"]
    return (
        report["schema"] == SCHEMA
        and fits(report, _REPORT)
        and (report["comparison"] is None or fits(report["comparison"], _COMPARISON))
        and bool(report["variants"] and datetime.fromisoformat(report["time"]))
        and (report["shard"] is None or 1 <= report["shard"][0] <= report["shard"][1] <= 9999)
        and all(row["tier"] in SHARES and row["status"] in get_args(Status) for row in rows)
        and all(Trial.from_json(trial) for row in rows for trial in row["trials"])
    )


def read_report(path: str) -> Report:
    with contextlib.suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        if _is_whole(report := json.loads(decode(files.read_bytes(path) or b"", path))):
            return dict(report)
    raise LorimerError("is not an eval report that this version can read", file=path)


def merge_reports(paths: list[str]) -> Report:
    reports = [read_report(path) for path in paths]
    heads = [{key: report[key] for key in ("rules_sha", "variants")} for report in reports]
    if odd := next((path for path, head in zip(paths, heads, strict=True) if head != heads[0]), None):
        raise LorimerError(f"tested another harness or model than {paths[0]} did", file=odd)
    shards = {tuple(report["shard"]) for report in reports if report["shard"]}
    if missing := sorted(
        {f"{n}/{count}" for _, count in shards for n in range(1, count + 1) if (n, count) not in shards}
    ):
        raise LorimerError(f"shard {', '.join(missing)} is missing, so the result would be incomplete")
    rows = [row for report in reports for row in report["scenarios"]]
    if len({row["scenario_id"] for row in rows}) < len(rows):
        raise LorimerError("a scenario is in more than one of the reports", remedy="Give each shard once.")
    if len({report["host"] for report in reports} - {None}) > 1:
        raise LorimerError("the reports are of different agents", remedy="Merge each agent's shards apart.")
    host = next((report["host"] for report in reports if report["host"]), None)
    return _completed(heads[0] | {"host": host, "shard": None}, rows)


def problems(row: dict[str, Any]) -> list[str]:
    """What went wrong in a scenario's own trials, each thing once."""
    own = [trial for trial in row["trials"] if trial["variant"] == row["trials"][0]["variant"]]
    failed = (a for trial in own for a in trial["assertions"] if not a["passed"])
    errors = [trial["error"] for trial in row["trials"] if trial["error"]]
    return list(dict.fromkeys([*(f"expected: {a['what']}; but {a['detail']}" for a in failed), *errors]))
