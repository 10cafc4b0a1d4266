"""Writes one event and its verdict to the log."""

from __future__ import annotations

import os

from lorimer.guards.call import Call
from lorimer.session import log
from lorimer.session.event import Decision, EventKind
from lorimer.session.task import TASK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.session.log_fields import LogFields


def record_call(call: Call, seconds: float) -> None:
    """A plugin's or a personal entry's call beside the project's own hooks is logged only if it says something."""
    event, project, verdict = call.event, call.project, call.verdict
    if verdict.decision == Decision.NONE and verdict.details == {"beside_own_hooks": True}:
        return
    paths = filter(None, [*(edit.path for edit in event.edits), event.read_path])
    fields: LogFields = {
        "host": event.host,
        "event": event.kind,
        "decision": verdict.decision,
        "session": event.session[:200],
        "agent": event.agent[:200],
        "call": event.call_id[:200],
        "task": os.environ.get(TASK, "")[:200],
        "rules": verdict.rules,
        "ms": round(seconds * 1000, 1),
        "tool": event.tool,
        "cwd": project.relative(event.cwd) or event.cwd,
        "command": event.command,
        "paths": [project.relative(path) or path for path in paths],
        # The first line of each part says why, and holds neither an approval phrase nor a rule's whole text.
        "reason": "\n".join(text.partition("\n")[0] for _, text in verdict.grounds),
        "gists": [verdict.gist_of(text).partition("\n")[0] for _, text in verdict.grounds],
        "model": event.model,
    }
    if event.kind == EventKind.AFTER_TOOL:
        fields["wrote"], fields["skill"] = call.written, event.skill
        if event.command and not call.host.succeeded(event):
            fields["failed"] = True
    elif event.kind == EventKind.TOOL_FAILED:
        fields["skill"], fields["failed"] = event.skill, True
    try:
        log.write(project.state, {**fields, **verdict.details})
        if event.kind in (EventKind.SESSION_START, EventKind.PROMPT) and not call.flags.all_off:
            from lorimer.hook.housekeeping import keep_house

            keep_house(call)
        elif call.has_added_copies and event.kind != EventKind.BEFORE_TOOL:
            from lorimer.hook.housekeeping import keep_room

            keep_room(call)
    except OSError:
        pass  # a full disk must not change the answer
