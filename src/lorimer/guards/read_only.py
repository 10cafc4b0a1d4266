"""A task that was dispatched to read cannot write. A program that is not known to only read counts as a write."""

from __future__ import annotations

import re

from lorimer.guards.call import Call
from lorimer.session.remark import signed
from lorimer.shell.effects import READ, FileEffect, shown
from lorimer.shell.readers import only_reads

RULE = "rw_isolation"
_CHANGES = re.compile(
    r"(?:^|_|-)(?:add|append|apply|commit|create|delete|deploy|drop|edit|execute|insert|merge|move|patch|post|push|put"
    r"|remove|rename|replace|run|save|send|set|update|upload|write)(?:$|_|-)"
)


def _objection(call: Call) -> str:
    event = call.event
    if event.edits:
        return f"this writes {call.relative(event.edits[0].path) or event.edits[0].path}"
    for step in call.effects.steps:
        if isinstance(step, FileEffect) and step.kind != READ:
            return f"this changes {shown(call.project.relative(step.path) or step.path)}"
    for run in call.effects.runs:
        if not only_reads(run):
            return f"`{run.display}` may write"
    tool = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event.tool).lower()
    if tool in call.host.mode_leaving_tools:
        return "this would leave the read-only mode"
    is_own = event.command is not None or tool in call.host.planning_tools or tool.startswith("task_")
    return f"`{event.tool}` may change something" if not is_own and _CHANGES.search(tool) else ""


def check(call: Call) -> None:
    if objection := _objection(call):
        reason = signed(RULE, f"this task may only read, and {objection}. Describe the change in your answer.")
        call.verdict.deny(RULE, reason)
