"""Keeps eval reports beside earlier ones, and warns when a scenario does worse than it used to."""

import json
import os
from statistics import median

from lorimer.core import files
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.evals.report import Report, read_report

MAX_HISTORY = 200
CONFIDENCE_DROP = 0.15
_EARLIER_RUNS = 5


def reports_folder(project: Project) -> str:
    return os.path.join(project.state, "evals")


def history(folder: str, limit: int = MAX_HISTORY) -> list[Report]:
    """The readable reports in a folder, newest first."""
    found = []
    for name in _report_names(folder)[:limit]:
        try:
            found.append(read_report(os.path.join(folder, name)))
        except LorimerError:
            continue
    return found


def _report_names(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted((name for name in names if name.startswith("eval-2") and name.endswith(".json")), reverse=True)


def confidence_warnings(report: Report, earlier: list[Report]) -> list[str]:
    """Each scenario against its own last few runs, on the same host and model."""

    def confidences(of: Report) -> dict[tuple[object, ...], float]:
        agent = (of["host"], of["variants"][0]["model"])
        rows = (row for row in of["scenarios"] if row["confidence"] is not None)
        return {
            (row["scenario_id"], row["scenario_version"], row["tier"] > 1 and agent): row["confidence"] for row in rows
        }

    before, warnings = [confidences(other) for other in earlier], []
    for key, now in confidences(report).items():
        values = [other[key] for other in before if key in other][:_EARLIER_RUNS]
        if values and median(values) - now >= CONFIDENCE_DROP - 1e-9:
            warnings.append(f"{key[0]}: median confidence fell from {median(values):.0%} to {now:.0%}")
    return warnings


def save_report(report: Report, folder: str) -> str:
    """Add the warnings that the folder's history gives, and write the report there."""
    report["warnings"] = confidence_warnings(report, history(folder, 50))
    path = os.path.join(folder, f"eval-{report['id']}.json")
    files.write_atomic(path, (json.dumps(report, indent=1) + "\n").encode(), 0o644)
    for name in _report_names(folder)[MAX_HISTORY:]:
        files.remove(os.path.join(folder, name))
    return path
