"""`lorimer status`: the state of one repository on one screen. It changes nothing in the repository."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from lorimer.app.audit.repeat import repeated
from lorimer.app.doctor import Diagnosis, diagnose
from lorimer.app.doctor.liveness import AgentGuards
from lorimer.app.status.week import Week, this_week
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.project import Project
from lorimer.core.text import plural
from lorimer.personal import user_hooks
from lorimer.session.approvals import Approvals


@dataclass
class AuditSummary:
    score: int | None
    """None where there is no instruction file."""
    errors: int


@dataclass
class WaitingApproval:
    host: str
    what: str


@dataclass
class Status:
    """A part is None when it is unknown, and `problems` then says why."""

    root: str
    is_set_up: bool
    guards: list[AgentGuards] | None = None
    user_hooks: list[str] = field(default_factory=list)
    """The agents that have the guards in the person's own settings."""
    stale_outputs: list[str] | None = None
    audit: AuditSummary | None = None
    week: Week | None = None
    approvals: list[WaitingApproval] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    next_step: str | None = None


def status(project: Project, progress: Callable[[str], None] = lambda _: None) -> Status:
    """One part's failure does not hide the others."""
    result = Status(project.root, is_set_up=project.has_source)
    result.user_hooks = list(filter(user_hooks.has_user_hooks, user_hooks.HOSTS))
    diagnosis = Diagnosis()
    if project.has_source:
        progress("Firing the hooks")
        diagnosis = diagnose(project)
        result.guards, result.stale_outputs = diagnosis.guards or None, diagnosis.stale
    try:
        progress("Auditing")
        audited = repeated(project.root)
        result.audit = AuditSummary(None if audited.is_empty else audited.score, audited.count("error"))
    except LorimerError as error:
        result.problems.append(str(error))
    try:
        progress("Reading this week's sessions")
        result.week = this_week(project, result.problems)
    except LorimerError as error:
        result.problems.append(str(error))
    if os.path.isdir(project.state):
        with Approvals(project.state) as approvals:
            result.approvals = [WaitingApproval(request.host, request.what) for request in approvals.waiting()]
    result.next_step = _next_step(result, diagnosis)
    return result


def _next_step(found: Status, diagnosis: Diagnosis) -> str | None:
    """An agent that waits comes first, then what keeps the guards or the rules from the agents."""
    if found.approvals:
        return "`lorimer approve` shows what is waiting for you."
    if fault := next((finding for finding in diagnosis.findings if finding.severity == "error"), None):
        return _remedy_of(fault, diagnosis)
    if found.stale_outputs:
        return "Run `lorimer sync --apply`."
    if found.audit and found.audit.errors:
        return f"`lorimer audit` shows the {plural(found.audit.errors, 'error')}."
    if not found.is_set_up:
        return "`lorimer init` shows what it would add, and asks."
    if found.week and any(not rule.is_enforced for rule in found.week.broken):
        return "`lorimer enforce` offers to make the hooks hold the broken rules."
    return None


def _remedy_of(fault: Finding, diagnosis: Diagnosis) -> str:
    """After the fault itself, unless the screen has it already."""
    remedy = fault.remedy or "`lorimer doctor` has the details."
    if fault.check == "stale" or fault in diagnosis.stopping:
        return remedy
    subject = fault.place or fault.host
    return f"{subject}: {fault.message}. {remedy}" if subject else f"{fault.message}. {remedy}"
