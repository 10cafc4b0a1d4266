"""Opens each context, once, with the person's own rules and with where their templates and worktrees are."""

from __future__ import annotations

import os
import time

from lorimer.core.errors import LorimerError
from lorimer.guards.call import Call
from lorimer.personal.places import personal_state_folder, plans_folder, rules_folder, templates_folder, worktree_home
from lorimer.session.context import ModelContext
from lorimer.session.event import EventKind
from lorimer.session.notes import Note
from lorimer.session.store import Session, forget_old_sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lorimer.personal.rule import PersonalRule

RULE = "personal_rules"
PREFACE = (
    "These are the standing personal rules of the person you work with. "
    "Where the person's own instructions say otherwise, those instructions win."
)
_OPENINGS = (
    EventKind.SESSION_START,
    EventKind.SUBAGENT_START,
    EventKind.PROMPT,
    EventKind.COMPACTED,
    EventKind.AFTER_TOOL,
)
_POINTER_ROOM = 700
_LOSSES = Note("losses", str)
"""The kind of each event at which the context lost what hooks had added."""


def own_session(call: Call) -> Session:
    """Kept apart from the repository's state, because an agent can move from one repository to another."""
    return Session(personal_state_folder(), call.event.session, record=call.session.record)


def section(rule: PersonalRule) -> str:
    if rule.load == "demand":
        return f"[{rule.name}] Read {rule.file} when this applies: {rule.description}"
    paths = ", ".join(f"`{path}`" for path in rule.paths)
    scope = f" Only for files that match {paths}:" if rule.scoped else ""
    return f"[{rule.name}]{scope}\n{rule.body}"


def rules_text(rules: list[PersonalRule], room: int, size: Callable[[str], int]) -> tuple[str, list[str]]:
    """The rules that fit whole, and the names of the rest. Past its limit, a host would cut all of the text."""
    whole = "\n\n".join([PREFACE, *map(section, rules)])
    if size(whole) <= room:
        return whole, []
    pointer = f"More of these rules did not fit here. Before you start, read them in {rules_folder()}"
    text, left = PREFACE, []
    for rule in rules:
        if size(longer := f"{text}\n\n{section(rule)}") <= room - _POINTER_ROOM:
            text = longer
        else:
            left.append(rule.name)
    listed = f"{text}\n\n{pointer}: {', '.join(left)}"
    return listed if size(listed) <= room else f"{text}\n\n{pointer}: every file that is not above.", left


def _is_lost(call: Call) -> bool:
    """True at one event of each compaction, and on resuming in the hosts that keep no text of a hook."""
    event = call.event
    if event.kind == EventKind.SESSION_START and event.start_reason == "resume":
        return not call.host.keeps_context_on_resume
    if not call.host.reports_end_of_compaction:
        return event.kind == EventKind.BEFORE_COMPACT
    if not call.host.restarts_after_compaction or event.agent:
        return event.kind == EventKind.COMPACTED
    return event.kind == EventKind.SESSION_START and event.start_reason == "compact"


def _places(call: Call) -> list[tuple[str, str]]:
    found = []
    if call.flags.on("plans"):
        text = (
            f"The person's plan templates are in {templates_folder()}: "
            "requirements/{feature,bugfix,refactor,change}.md, design.md and tasks.md. "
            "Read them only when you write a plan; a small fix needs none. "
            f"`lorimer plan new NAME --type TYPE` starts one from them in {plans_folder(call.project)}, "
            "and `lorimer plan check` checks it."
        )
        found.append(("plans", text))
    if call.flags.on("worktree_location") and call.project.checkout:
        try:
            folder = os.path.join(worktree_home(call.project, call.flags), "NAME")
            found.append(("worktree_location", f"If you create a git worktree of this repository, put it at {folder}."))
        except LorimerError as error:
            call.notify(str(error))
    return found


def _rules(call: Call) -> list[PersonalRule]:
    if not call.flags.on(RULE):
        return []
    from lorimer.personal.rules import for_host, load_personal_rules

    stored = load_personal_rules()
    for file, line, message, remedy in stored.problems:
        call.notify(str(LorimerError(f"{message}, so this rule is left out", file=file, line=line, remedy=remedy)))
    rules = for_host(stored.rules, call.event.host)
    return [rule for rule in rules if not (rule.scoped and call.flags.on("rule_delivery"))]


def check(call: Call) -> None:
    event, session = call.event, own_session(call)
    context = ModelContext(session, event.agent)
    if _is_lost(call):
        context.add(_LOSSES, event.kind)
    is_start = event.kind == EventKind.SESSION_START
    if event.kind not in _OPENINGS or not call.host.takes_context(event) or not (event.session or is_start):
        return
    losses = context.read(_LOSSES)
    is_racing = call.host.prompt_races_start and event.kind == EventKind.PROMPT and not event.agent
    if is_racing and losses[-1:] != [EventKind.BEFORE_COMPACT]:
        return
    # Text that an agent adds to its system prompt lasts only as long as its process.
    key = f"opened {event.agent} {len(losses)} {event.process}"
    if not session.once(key) and not is_start:
        return
    places, rules = _places(call), _rules(call)
    # Any other resumed session still holds them, unless they have changed.
    if event.session and not session.once(f"{key} {places} {[rule.key for rule in rules]}"):
        return
    for flag, text in places:
        call.verdict.advise(flag, text)
    if rules:
        limit, size = call.host.context_limit, call.host.context_size
        text, left = rules_text(rules, limit - size(call.verdict.context + "\n\n"), size)
        call.verdict.advise(RULE, text)
        if left:
            call.notify(
                f"Your personal rules pass this agent's limit, so it was told to read {len(left)} of the files."
            )
    if is_start and session.record:
        try:
            forget_old_sessions(personal_state_folder(), time.time())
        except OSError:
            pass  # another session is clearing up too
