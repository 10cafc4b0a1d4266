"""`lorimer improve`."""

from functools import partial
from typing import Unpack

import click

from lorimer.app.improve import ImproveOrder, run_improve
from lorimer.cli import show
from lorimer.cli.eval_agent import AgentOptions, agent_options, confirmed_agent
from lorimer.cli.lesson import source_options
from lorimer.core.decode import to_plain
from lorimer.core.project import Project
from lorimer.evals.improve.result import ImprovementResult
from lorimer.evals.improve.rounds import (
    MAX_ROUNDS,
)

_COLOURS = {"kept": "green", "dropped": "yellow", "rejected": "red", "error": "red"}


class _ImproveOptions(AgentOptions):
    patterns: tuple[str, ...]
    rounds: int
    threshold: int | None
    since: str
    reports: str | None
    dry_run: bool


def _show(result: ImprovementResult) -> None:
    if result.failures:
        show.line("Failures", bold=True)
        show.table([(f"{row.count}x", row.source, row.title) for row in result.failures], right=[0])
    for attempt in result.rounds:
        label = f"Round {attempt.number}: {attempt.outcome}"
        show.line(f" ({', '.join(attempt.files) or 'no file'})", _COLOURS[attempt.outcome], label=label)
        for reason in attempt.reasons:
            show.line(f"  {reason}")
        if attempt.tester:
            for row in attempt.tester.scenarios:
                show.line(f"  {row}")
            show.line(f"  comparison: {attempt.tester.comparison.conclusion}")
    if result.branch:
        show.line(f"The change is on {result.branch}. Read it with `git show {result.branch}`, then merge it.")
    elif result.rounds:
        show.line("No change was kept.")
    if result.reason:
        show.line(f"{result.reason} No agent was started." if result.status == "skipped" else result.reason)
    if result.evidence:
        cost = "unknown" if result.cost_usd is None else f"${result.cost_usd:.2f}"
        show.line(f"Cost: {cost}. Evidence: {result.evidence}")


@click.command()
@click.option(
    "--scenario", "patterns", multiple=True, metavar="ID", help="The live scenarios that judge. Default: tier 2."
)
@click.option("--rounds", type=click.IntRange(1, MAX_ROUNDS), default=MAX_ROUNDS, help="Attempts at most. Default: 3.")
@click.option("--threshold", type=click.IntRange(1), metavar="N", help="For a schedule: run only on N new failures.")
@source_options
@click.option("--dry-run", is_flag=True, help="Show the failures and the scenarios, and start no agent.")
@agent_options
@show.format_option()
def improve(output: str, **options: Unpack[_ImproveOptions]) -> int:
    """Let agents propose and test a change to the skills. Your checkout stays as it is."""
    order = ImproveOrder(
        patterns=options["patterns"],
        rounds=options["rounds"],
        threshold=options["threshold"],
        since=options["since"],
        reports=options["reports"] or "",
        dry_run=options["dry_run"],
        model=options["model"],
        runs=options["runs"],
        jobs=options["jobs"],
        max_cost=options["max_cost"],
    )
    result = run_improve(Project("."), order, partial(confirmed_agent, options=options), partial(show.line, err=True))
    if output == "json":
        show.as_json(**to_plain(result))
    else:
        _show(result)
    return {"dropped": 1, "rejected": 1, "error": 2}.get(result.status, 0)
