"""Saves and shows an eval's report."""

import os
from typing import Any

import click

from lorimer.cli import completers, show
from lorimer.core import files
from lorimer.evals.history import save_report
from lorimer.evals.junit import as_junit
from lorimer.evals.report import Report, problems

_COLOURS = {"pass": "green", "fail": "red", "warn": "yellow", "error": "magenta"}


def output_options(command: show.F) -> show.F:
    folder = click.option(
        "--output",
        "folder",
        default="",
        metavar="FOLDER",
        shell_complete=completers.folders,
        help="Where to keep reports, if not in your state.",
    )
    junit = click.option(
        "--junit", default="", metavar="FILE", shell_complete=completers.files, help="Also write JUnit XML."
    )
    return folder(junit(show.format_option()(command)))


def finish(report: Report, folder: str, options: dict[str, Any]) -> int:
    path = save_report(report, os.path.abspath(folder))
    if options["junit"]:
        files.write_atomic(os.path.abspath(options["junit"]), as_junit(report), 0o644)
    if options["output"] == "json":
        show.as_json(**report)
    else:
        _show(report, path)
    return {"pass": 0, "fail": 1, "error": 2}[report["status"]]


def _show(report: Report, path: str) -> None:
    show.line()
    for row in report["scenarios"]:
        runs = f"  {row['passed']} of {row['ran']} runs" * (row["tier"] > 1)
        show.line(f"{row['scenario_id']}{runs}", _COLOURS[row["status"]], label=f"  {row['status']:6}")
        for problem in problems(row)[:6] if row["status"] != "pass" else ():
            show.line(f"        {problem}")
    if report["comparison"]:
        _comparison(report["comparison"])
    show.warnings(report["warnings"])
    counts = ", ".join(f"{count} {status}" for status, count in report["counts"].items() if count) or "No scenario"
    cost = "an unknown cost" if report["cost_usd"] is None else f"${report['cost_usd']:.2f}"
    spent = f" {report['tokens']:,} tokens, {cost}." if report["tokens"] else ""
    show.line(f"\n{counts}.{spent}", _COLOURS[report["status"]], bold=True)
    show.line(f"Report: {path}")


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _within(value: float | None, interval: list[float] | None) -> str:
    return _number(value) + (f" [{_number(interval[0])}, {_number(interval[1])}]" if interval else "")


def _comparison(comparison: dict[str, Any]) -> None:
    show.heading(f"Against the harness {comparison['baseline']}: {comparison['conclusion']}")
    rows = [("", "MEDIAN", "BASELINE", "MEAN DIFFERENCE", "")]
    for row in (row for row in comparison["metrics"] if row["with"]["n"]):
        ours, theirs = (_within(row[side]["median"], row[side]["interval"]) for side in ("with", "baseline"))
        rows.append(
            (row["metric"].replace("_", " "), ours, theirs, _within(row["difference"], row["interval"]), row["finding"])
        )
    show.table(rows)
    show.line()
    for target in comparison["targets"]:
        value, met = target["value"], {True: "met", False: "missed", None: "-"}[target["met"]]
        shown = "not measured" if value is None else _number(value) if target["target"] == "none" else f"{value:.0%}"
        show.line(f"  {met:7}{target['name'].replace('_', ' ')}: {shown} (target: {target['target']})")
