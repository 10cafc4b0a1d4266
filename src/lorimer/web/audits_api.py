"""The shapes of the audit routes' JSON. A result is what `lorimer audit --format json` prints, with the journal."""

from dataclasses import dataclass
from typing import Any, Literal

from lorimer.app.audit.background import Job, State
from lorimer.audit import render, score
from lorimer.audit.run import SUMMARIES
from lorimer.core.finding import Severity
from lorimer.core.redact import redact, redact_all
from lorimer.core.text import printable


@dataclass
class AuditPath:
    path: str = ""


@dataclass
class ChosenFix:
    run: int
    finding: int | Literal["safe"]


@dataclass
class Fix:
    description: str
    safe: bool
    diff: str


@dataclass
class Place:
    file: str
    line: int


@dataclass
class Finding(Place):
    check: str
    severity: Severity
    message: str
    remedy: str
    host: str
    quote: str
    journal: list[int]
    cause: str
    related: Place | None
    fix: Fix | None


@dataclass
class JournalRow:
    row: int
    tool: str
    arguments: dict[str, Any]
    bytes: int
    duration_ms: float


@dataclass
class Category:
    check: str
    errors: int
    unknown: int
    weight: int
    points: int
    capped: bool


@dataclass
class AuditResult:
    run: int
    score: int
    arithmetic: str
    categories: list[Category]
    documents: list[str]
    suppressed: int
    findings: list[Finding]
    journal: list[JournalRow]


@dataclass
class AuditStatus:
    schema: int
    id: str
    name: str
    state: State
    step: str
    steps: list[str]
    error: str
    fixed: int


@dataclass
class AuditReport(AuditStatus):
    result: AuditResult | None


@dataclass
class AuditList:
    schema: int
    audits: list[AuditStatus]


@dataclass
class ScoredCheck:
    check: str
    summary: str
    weight: int
    cap: int


@dataclass
class Scoring:
    schema: int
    start: int
    per_error: int
    per_violation: int
    per_unknown: int
    saturation: int
    checks: list[ScoredCheck]


def scoring() -> Scoring:
    weights = {check: score.Category(check, 0, 0).weight for check in SUMMARIES}
    checks = [ScoredCheck(check, SUMMARIES[check], each, each * score.SATURATION) for check, each in weights.items()]
    return Scoring(1, score.START, score.PER_ERROR, score.PER_VIOLATION, score.PER_UNKNOWN, score.SATURATION, checks)


def _clean(value: Any) -> Any:
    return redact_all(value, lambda text: printable(redact(text)))


def status(job: Job) -> AuditStatus:
    return AuditStatus(1, job.id, _clean(job.name), job.state, job.step, job.steps, _clean(job.error), len(job.fixed))


def report(job: Job) -> dict[str, Any]:
    now = status(job)
    if now.state != "done" or not (last := job.outcome):
        return vars(now) | {"result": None}
    return vars(now) | {"result": _clean(render.as_json(last.audit) | {"run": last.run, "journal": last.audit.journal})}
