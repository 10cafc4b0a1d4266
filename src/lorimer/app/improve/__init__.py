"""`lorimer improve`: gathers the failures, decides whether a run is due, and starts the rounds from the last commit."""

from collections.abc import Callable
from dataclasses import dataclass

from lorimer.app.report.days import parse_day
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import plural
from lorimer.evals.improve import schedule, trees
from lorimer.evals.improve.result import ImprovementResult, briefly
from lorimer.evals.improve.rounds import MAX_FAILURES, Improvement, judges
from lorimer.evals.lessons.sources import gather
from lorimer.evals.live import LiveAgent
from lorimer.evals.runner import COMPARED_RUNS
from lorimer.evals.scenario import load_scenarios
from lorimer.source.load import load_harness
from lorimer.source.model import Harness
from lorimer.work.worktree_survey import uncommitted


@dataclass(frozen=True, kw_only=True)
class ImproveOrder:
    patterns: tuple[str, ...]
    """The scenarios that judge."""
    rounds: int
    threshold: int | None
    """For a schedule: how many new failures make a run due."""
    since: str
    reports: str
    dry_run: bool
    model: str
    runs: int | None
    jobs: int
    max_cost: float


def run_improve(
    project: Project,
    order: ImproveOrder,
    confirm: Callable[[str, Harness], LiveAgent],
    progress: Callable[[str], None],
) -> ImprovementResult:
    """`confirm` is told what would be paid for. It returns the agent, or raises if the person declines."""
    failures = gather(project, parse_day(order.since), order.reports)
    if order.threshold and (not_due := schedule.why_not_due(project, failures, order.threshold)):
        return ImprovementResult("skipped", not_due)
    with trees.worktree(project, trees.starting_commit(project)) as start:
        if any(f"{SOURCE}/" in path for path in uncommitted(project.root)):
            progress(f"Uncommitted changes in {SOURCE}/ are left out: this starts from the last commit.")
        harness = load_harness(Plan(start.root))
        known = load_scenarios(harness)
        if not (chosen := judges(known, order.patterns)):
            remedy = "Draft one with `lorimer lesson scenario` or `lorimer eval new`, finish it and commit it."
            raise LorimerError("the last commit has no live scenario that could judge a change", remedy=remedy)
        runs = order.runs or COMPARED_RUNS
        what = f"Up to {plural(order.rounds, 'round')} of {plural(runs * len(chosen), 'live trial')}"
        if order.dry_run:
            reason = f"{what} would run, judged by {', '.join(scenario.id for scenario in chosen)}."
            return ImprovementResult("skipped", reason, failures=briefly(failures[:MAX_FAILURES]))
        agent = confirm(f"{what}, after a baseline,", harness)
        work = Improvement(
            project, start, known, chosen, agent, order.model, runs, order.jobs, order.max_cost, progress
        )
        result = work.execute(failures, order.rounds)
    if result.status != "error":
        schedule.note_tried(project, failures)
    return result
