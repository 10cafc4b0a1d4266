"""A person's own rules that are broken or too long, and a worktree location that cannot be read."""

from lorimer.app.doctor.context import as_finding
from lorimer.app.personal.rules import rule_findings
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.flags import Flags
from lorimer.core.personal import worktree_home
from lorimer.core.project import Project


def check(project: Project) -> list[Finding]:
    found = rule_findings(project) if Flags(project).on("personal_rules") else []
    try:
        worktree_home(project)
    except LorimerError as error:
        found.append(as_finding("personal", error))
    return found
