"""Gathers what applies to one event, and asks the guards."""

import os

from lorimer import hosts
from lorimer.core.deadline import Deadline, set_deadline
from lorimer.core.files import read_bytes
from lorimer.core.project import Project
from lorimer.core.record import Record
from lorimer.guards.call import Call
from lorimer.hook import memory
from lorimer.hook.flags import ALL, FLAGS, PERSONAL_FLAGS, Flags
from lorimer.hook.handlers import judge
from lorimer.hook.policy import compiled_policy
from lorimer.hook.rulebook import Rulebook
from lorimer.hosts import LAUNCHER, PERSONAL
from lorimer.session.event import Event, EventKind
from lorimer.session.notes import Note
from lorimer.session.remark import Remark
from lorimer.session.store import Session

PLUGIN = "LORIMER_PLUGIN"
"""Set by the hooks of a plugin from `plugin build`, to its folder."""
SETTLING_SECONDS = 10.0
"""The time to answer in, after a guard has used up the deadline."""
_GUARDED = "guarded"
"""A counter of the person's session: above zero once a hook that runs the guards has shown up."""


class _HeldAdvice(Record):
    rule: str
    text: str
    gist: str = ""


_HELD_ADVICE = Note("advice", _HeldAdvice)


def find_project(cwd: str) -> Project:
    """The project around the call's folder, or the one that the agent was started in if it has wandered off."""
    project = Project(cwd)
    if not project.has_source and (started := hosts.started_folder() or _own_folder()):
        home = Project(started)
        return home if home.has_source else project
    return project


def _own_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return ""


def is_trusted(project: Project, host: str) -> bool:
    """Whether the repository's own settings may loosen the guards.

    Without user-scope hooks or a plugin, this call came from the repository's settings, which could have left it out.
    """
    if os.environ.get(PLUGIN):
        return project.is_set_up
    settings = None if project.is_set_up else hosts.dialect(host).user_settings()
    return settings is None or LAUNCHER.encode() not in (read_bytes(settings) or b"")


def prepare(event: Event, project: Project, *, record: bool = True) -> Call:
    """With `record` false it is a rehearsal, which asks for no approval and remembers nothing."""
    if record:
        project.claim_state()
    trusted = is_trusted(project, event.host)
    flags = Flags(project, trusted=trusted)
    compiled = compiled_policy(project, trusted=trusted)
    session = Session(project.state, event.session, record=record)
    call = Call(event, project, compiled.policy, flags, session, hosts.dialect(event.host), Rulebook(project))
    if os.environ.get(PERSONAL):
        _keep_to_personal(call, flags)
        return call
    if not flags.all_off:
        for warning in filter(None, [compiled.notice, *flags.warnings]):
            call.notify(warning)
    if folder := os.environ.get(PLUGIN):
        from lorimer.hook.plugin import join

        if join(call, flags, os.path.abspath(folder)):
            call.verdict.details["beside_own_hooks"] = True
    if any(map(flags.on, PERSONAL_FLAGS)):
        _serve_personal(call)
    return call


def _serve_personal(call: Call) -> None:
    """A hook that runs the guards serves the personal features too, and tells the personal entries so."""
    from lorimer.personal.opening import own_session

    session = own_session(call)
    if not session.count(_GUARDED):
        session.tick(_GUARDED)
    if call.flags.on("personal_rules"):
        from lorimer.personal.rules import WithPersonalRules

        call.rules = WithPersonalRules(call.rules, call.event.host)


def _keep_to_personal(call: Call, flags: Flags) -> None:
    """A personal entry runs no guard, and does nothing once another hook has shown up in the session.

    A project's hook file proves nothing: hosts skip it in an untrusted folder, in a subdirectory, or unapproved.
    """
    from lorimer.personal.opening import own_session
    from lorimer.personal.rules import WithPersonalRules

    kept = list(PERSONAL_FLAGS)
    if flags.on("personal_rules"):
        kept.append("rule_delivery")
    if own_session(call).count(_GUARDED):
        flags.layers["entry"] = {ALL: False}
    else:
        flags.layers["entry"] = {name: False for name in FLAGS if name not in kept}
    call.rules = WithPersonalRules(None, call.event.host)
    call.verdict.details["beside_own_hooks"] = True


def decide(call: Call) -> None:
    if call.flags.all_off:
        return
    try:
        _recall(call)
    finally:  # whatever is wrong with state, the guards are asked
        _guard(call)
    if call.picture and call.verdict.denials:
        from lorimer.observers.checkpoint import forget

        forget(call)
    if not os.environ.get(PERSONAL):
        if call.event.kind == EventKind.BEFORE_TOOL and not call.verdict.denials:
            memory.before_call(call)
        for problem in call.rules.problems:
            call.notify(problem)
    _carry_advice(call)


def _recall(call: Call) -> None:
    kind = call.event.kind
    memory.follow_context(call)
    if os.environ.get(PERSONAL):
        return
    if kind in (EventKind.SESSION_START, EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL, EventKind.TOOL_FAILED):
        memory.note_worktree(call)
    try:
        if kind == EventKind.BEFORE_TOOL:
            memory.void_phrases(call)
        elif kind == EventKind.PROMPT:
            memory.hear_prompt(call)
        elif kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED):
            memory.after_call(call)
    except OSError as error:
        call.notify(f"Approvals do not work until {call.project.state} can be written ({error.strerror}).", "state")


def _guard(call: Call) -> None:
    try:
        judge(call)
    except (Exception, Deadline) as error:
        from lorimer.hook.ungraded import hold_ungraded

        set_deadline(SETTLING_SECONDS)
        hold_ungraded(call, "ran out of time" if isinstance(error, Deadline) else "failed")
        raise
    finally:  # what one guard has found still counts when a later one fails
        if call.risks:
            from lorimer.hook.settle import settle

            settle(call)


def _carry_advice(call: Call) -> None:
    """Where the agent takes no advice before a tool runs, it waits for the tool's result."""
    event, verdict = call.event, call.verdict
    if event.kind == EventKind.BEFORE_TOOL and not call.host.takes_context(event) and not verdict.denials:
        waiting = (_HeldAdvice(rule=rule, text=text, gist=verdict.gist_of(text)) for rule, text in verdict.advice)
        call.session.add(_HELD_ADVICE, *waiting)
    elif event.kind == EventKind.AFTER_TOOL:
        for held in call.session.pop(_HELD_ADVICE):
            verdict.advise(held.rule, Remark(held.text, held.gist or held.text))
