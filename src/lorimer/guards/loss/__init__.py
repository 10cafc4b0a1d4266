"""The command guard: grades each effect of a command by what it would lose for good."""

from __future__ import annotations

import os
import time

from lorimer.core.errors import LorimerError
from lorimer.guards.call import Call
from lorimer.guards.loss.families import may_destroy_data
from lorimer.shell.effects import APPEND, DELETE, EDIT, READ, REPLACE, FileEffect, Hazard, Run
from lorimer.shell.git_commands import READING, may_discard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.loss.tracker import Tracker

GRADING_SECONDS = 5.0
"""Grading stops in time to answer before the hook's own deadline."""


def check(call: Call) -> None:
    steps = call.followed.steps
    if not any(
        _may_lose(call, step) for step in steps
    ):  # most commands touch nothing, and must not pay for the graders
        return
    from lorimer.guards.loss.tracker import Tracker

    tracker = Tracker(call)
    try:
        _grade(call, tracker)
    finally:  # what was found stands, whatever happens to a later step
        call.risks += tracker.risks()


def _grade(call: Call, tracker: Tracker) -> None:
    from lorimer.guards.risk import R1, beyond_undo, unchecked

    steps = call.followed.steps
    limit = time.monotonic() + GRADING_SECONDS
    for index, step in enumerate(steps):
        if time.monotonic() > limit:
            what = "This does too much to be checked. Split it"
            is_grave = any(map(_removes, steps[index:]))
            call.risks.append(unchecked(what) if is_grave else beyond_undo(R1, "unreadable", what, "git status"))
            break
        run = step if isinstance(step, Run) else step.run
        if call.policy.exceptions and _is_excepted(call, run):
            continue
        try:
            tracker.follow(index, step)
        except LorimerError as error:  # git failed, and it is asked only about what may be lost
            call.risks.append(unchecked(f"What `{run.display}` would lose cannot be checked, because {error.message}"))


def _may_lose(call: Call, step: Run | FileEffect | Hazard) -> bool:
    if isinstance(step, Hazard) or (isinstance(step, Run) and call.policy.rules):
        return True
    if isinstance(step, FileEffect):
        return step.kind != READ and (
            step.kind not in (APPEND, EDIT) or step.path.startswith(("/etc", "/dev", "/boot", "/proc", "/sys"))
        )
    if step.program == "git":
        if step.args[:1] == ["fetch"]:
            return any(":" in word for word in step.args)
        return not READING.issuperset(step.args[:1])
    return may_destroy_data(step)


def _removes(step: Run | FileEffect | Hazard) -> bool:
    if isinstance(step, FileEffect):
        return step.kind == DELETE or (step.kind == REPLACE and os.path.lexists(step.path))
    return isinstance(step, Run) and step.program == "git" and may_discard(step.args)


def _is_excepted(call: Call, run: Run) -> bool:
    """An exception for a task or a script covers all that it does."""
    from lorimer.shell.patterns import matches

    is_named = any(matches(pattern, run, whole=True) for pattern in call.policy.exceptions)
    return is_named or (run.via is not None and _is_excepted(call, run.via))
