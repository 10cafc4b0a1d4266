"""The command guard: grades each effect of a command by what it would lose for good."""

from __future__ import annotations

from lorimer.guards.call import Call
from lorimer.guards.loss.families import DATABASE_CLIENTS, rules_for
from lorimer.guards.risk import R1, R2, Risk, beyond_undo
from lorimer.shell.effects import APPEND, EDIT, READ, FileEffect, Hazard, Run

_HAZARDS = {
    "downloaded code": (
        R2,
        "pipe-to-shell",
        "runs code from the network that nobody has read",
        "curl -fsSL -o /tmp/script URL",
    ),
    "fork bomb": (R2, "processes", "starts processes without end, until the machine stops", "ulimit -u"),
    "unreadable": (R1, "unreadable", "is nested too deeply to be checked", ""),
}
_READING_GIT = ("status", "diff", "log", "show", "fetch", "rev-parse", "ls-files", "blame", "grep")


def check(call: Call) -> None:
    steps = call.effects.steps
    # Most commands touch nothing, and must not pay for importing the graders.
    touching = any(_may_lose(step) for step in steps)
    if touching:
        from lorimer.guards.loss.tracker import Tracker

        tracker = Tracker(call)
    for step in steps:
        run = step if isinstance(step, Run) else step.run
        if call.policy["guards.exceptions"] and _is_excepted(call, run):
            continue
        if isinstance(step, Hazard):
            grade, rule, what, safer = _HAZARDS[step.kind]
            call.risks.append(beyond_undo(grade, rule, f"`{run.display}` {what}", safer))
        elif isinstance(step, Run) and (rules := rules_for(step.program, call.policy["guards.rules"])):
            from lorimer.guards.loss.patterns import grade_by_rules

            risk: Risk | None = grade_by_rules(step, rules)
            call.risks += [risk] if risk else []
        if touching and not isinstance(step, Hazard):
            tracker.follow(step)
    if touching:
        call.risks += tracker.risks()


def _may_lose(step: Run | FileEffect | Hazard) -> bool:
    if isinstance(step, FileEffect):
        return step.kind != READ and (
            step.kind not in (APPEND, EDIT) or step.path.startswith(("/etc", "/dev", "/boot", "/proc", "/sys"))
        )
    if isinstance(step, Run) and step.program == "git":
        return bool(step.args) and step.args[0] not in _READING_GIT
    return isinstance(step, Run) and step.program in DATABASE_CLIENTS


def _is_excepted(call: Call, run: Run) -> bool:
    from lorimer.guards.loss.patterns import matches

    return any(matches(pattern, run, whole=True) for pattern in call.policy["guards.exceptions"])
