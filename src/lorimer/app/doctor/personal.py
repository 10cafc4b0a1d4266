"""A person's own rules that are broken or too long, and a worktree location that cannot be read."""

from lorimer.app.personal import rule_findings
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
        found.append(Finding("personal", "error", error.message, error.file, error.line, error.remedy))
    return found
