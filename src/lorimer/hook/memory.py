"""What one event leaves for a later one: the files that a call writes, and the fate of approvals."""

import os

from lorimer.core.digest import digest
from lorimer.core.state import compact
from lorimer.guards.call import Call
from lorimer.session.event import Event, EventKind
from lorimer.session.notes import AGREED, MADE, OVERRIDDEN, WORKTREE, Note
from lorimer.session.pending import Pending
from lorimer.session.remark import signed

_MAX_PATHS = 500
_PENDING = Note("pending", Pending)


def approval_key(event: Event) -> str:
    """The same before and after a call, and for a retry of it; different in any other folder or session."""
    what = event.command if event.command is not None else compact([event.tool, event.tool_input]).decode()
    return digest(f"{event.session}\0{event.cwd}\0{what}", 16)


def _pending_note(event: Event) -> Note[Pending]:
    return _PENDING.of(event.call_key)


def _has_approvals(call: Call) -> bool:
    return call.session.record and os.path.isfile(os.path.join(call.project.state, "approvals", "requests.json"))


def void_phrases(call: Call) -> None:
    if _has_approvals(call):
        from lorimer.session.approvals import Approvals

        approvals, voided = Approvals(call.project.state), False
        text = compact(call.event.tool_input).decode().replace("\\n", " ").replace("\\t", " ")
        try:
            with approvals:
                voided = bool(approvals.void_mentioned(text))
        except OSError:
            if not voided:
                return
            approvals.file.remove()  # a full disk must not keep the phrase alive
        if voided:
            call.verdict.details["voided"] = True
            call.verdict.advise("approval", signed("", "an approval phrase appeared in a tool call, so it is void."))


def hear_prompt(call: Call) -> None:
    """Prompt events also fire for subagents, and those are the agent's words."""
    event = call.event
    if event.agent or not (_has_approvals(call) or event.prompt[:8].lower() == "approve "):
        return
    from lorimer.session.approvals import Approvals, is_phrase

    with Approvals(call.project.state) as approvals:
        granted = approvals.grant(event.prompt, event.session)
        missed = None if granted else approvals.nearly_granted(event.prompt, event.session)
        is_repeat = approvals.has_granted(event.prompt, event.session)
    if granted:
        call.verdict.details["granted"] = granted.what
        call.verdict.advise("approval", signed("", f"the person approved this, once: {granted.what}"))
    elif is_repeat:  # one event may be delivered twice
        return
    elif missed:
        what = missed.what.strip().partition("\n")[0][:100]
        _tell_both(call, f"nothing was approved. To allow `{what}`, send only this:\n{missed.phrase}")
    elif is_phrase(event.prompt):
        _tell_both(call, "nothing was approved, because no call waits for that phrase. A new try gets a new phrase.")


def _tell_both(call: Call, text: str) -> None:
    call.verdict.notices.append(f"Lorimer: {text}")
    call.verdict.advise("approval", f"Lorimer has told the person: {text}")


def follow_context(call: Call) -> None:
    """Keep track of turns and compactions, on which it depends what the model has seen."""
    event, host = call.event, call.host
    is_last_sign = event.kind == EventKind.BEFORE_COMPACT and not host.reports_end_of_compaction
    if (
        is_last_sign
        or event.kind == EventKind.COMPACTED
        or (event.kind, event.start_reason) == (EventKind.SESSION_START, "compact")
    ):
        call.context.forget()
    elif event.kind == EventKind.TURN or (event.kind == EventKind.PROMPT and host.prompt_begins_turn):
        call.context.begin_turn()
    elif event.kind == EventKind.BEFORE_TOOL and host.loads_rules_on_read and _reads_under_a_rule(call):
        call.context.begin_reading()


def _reads_under_a_rule(call: Call) -> bool:
    """Whether the agent may load a path rule with this call's result. It does so for a command that names one file."""
    paths = [call.event.read_path]
    if call.event.command and len(call.effects.runs) == 1:
        run = call.effects.runs[0]
        paths = [path for path in map(run.path, run.args[-3:]) if os.path.isfile(path)]
    names = filter(None, map(call.relative, filter(None, paths)))
    return any(rule.scoped for name in names for rule in call.rules.for_path(name))


def note_worktree(call: Call) -> None:
    """Worktrees share one log, and a handoff must draw only on a session of its own worktree."""
    if call.session.once(f"worktree {call.project.root}"):
        call.session.add(WORKTREE, call.project.root)


def before_call(call: Call) -> None:
    effects, pending = call.effects, call.pending
    call.session.add(OVERRIDDEN, *call.verdict.details.get("overridden", ()))
    if call.event.edits or effects.changes_files or effects.folders:
        paths = map(os.path.realpath, [*call.writes, *effects.folders][:_MAX_PATHS])
        call.session.add(MADE, *(path for path in paths if not os.path.lexists(path)))
        pending.wrote = tuple(call.project_files)
    if pending != Pending():
        call.session.add(_pending_note(call.event), pending)


def after_call(call: Call) -> None:
    # Two deliveries of the event before the call leave the same note twice.
    pending = call.pending = next(reversed(call.session.pop(_pending_note(call.event))), Pending())
    if pending.approval:
        from lorimer.session.approvals import Approvals

        with Approvals(call.project.state) as approvals:
            approvals.finish(pending.approval)
    if pending.asked:
        _note_yes(call)
    if pending.snapshot:
        from lorimer.guards.saving import complete

        complete(call, pending.snapshot)


def _note_yes(call: Call) -> None:
    """The host has asked, and the call has run."""
    from lorimer.guards.saving import mark_approved

    pending = call.pending
    call.verdict.details |= {"approved": True, "overridden": list(pending.asked)}
    if pending.snapshot:
        call.verdict.details["snapshot"] = pending.snapshot
    call.session.add(OVERRIDDEN, *pending.asked)
    call.session.add(AGREED, *pending.subjects)
    mark_approved(call)
