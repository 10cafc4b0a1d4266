"""Whether a scheduled `improve` is due."""

import os

from lorimer.core import files
from lorimer.core.project import Project
from lorimer.core.text import plural, some
from lorimer.evals.improve.trees import waiting_branches
from lorimer.evals.lessons.store import Lesson

SCHEMA = 1


def _path(project: Project) -> str:
    return os.path.join(project.state, "improvements", "tried.json")


def _counts(failures: list[Lesson]) -> dict[str, int]:
    return {failure.origin or failure.id: failure.count for failure in failures}


def note_tried(project: Project, failures: list[Lesson]) -> None:
    files.write_json(_path(project), {"schema": SCHEMA, "failures": _counts(failures)})


def why_not_due(project: Project, failures: list[Lesson], threshold: int) -> str:
    """Failures that the last run already had do not count again, or every night would pay for the same attempt."""
    if waiting := waiting_branches(project):
        return f"{some(waiting)} has not been merged or deleted."
    stored = files.read_json(_path(project)).get("failures")
    tried = {key: n for key, n in stored.items() if isinstance(n, int)} if isinstance(stored, dict) else {}
    new = sum(max(0, count - tried.get(key, 0)) for key, count in _counts(failures).items())
    return f"{plural(new, 'new failure')}, and the threshold is {threshold}." * (new < threshold)
