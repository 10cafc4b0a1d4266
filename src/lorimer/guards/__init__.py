"""One file for each guard. A new guard is a module with `check(call)`, and an entry in GUARDS."""

from __future__ import annotations

import os

from lorimer.constraints import constraint_files
from lorimer.guards.declaration import Flag, Guard, Switcher, runs
from lorimer.session.event import EventKind
from lorimer.session.task import AGENT_TYPE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.call import Call

BEFORE = (EventKind.BEFORE_TOOL,)
AFTER = (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED)
AROUND = (*BEFORE, *AFTER)

COMMAND_GUARD = Flag("command_guard", "Irreversible commands need a person's approval", default=True)
RULE_DELIVERY = Flag("rule_delivery", "Path rules arrive before the first write", default=True)
CONSTRAINTS = Flag("constraints", "The team's accepted constraints are enforced", default=True)


def _changes_something(call: Call) -> bool:
    names_us = "lorimer" in (call.event.command or "")
    return bool(call.event.edits) or call.effects.changes_files or names_us or runs("git", "rm")(call)


def _may_commit_or_push(call: Call) -> bool:
    pushes = any(run.program == "git" and "push" in run.args for run in call.followed.runs)
    return pushes or runs("git", "commit", "push")(call)


def _may_make(call: Call) -> bool:
    words = (call.event.command or call.event.tool).lower()
    is_common = "pr create" in words or "issue create" in words
    return ("create" in words and not is_common) or any(mark in words for mark in (" mb ", "--name", "helm install"))


def _writes(call: Call) -> list[str]:
    return call.project_writes if call.event.kind == EventKind.BEFORE_TOOL else call.written


def _has_constraints(call: Call) -> bool:
    return bool(constraint_files(call.project))


def _may_meet_constraint(call: Call) -> bool:
    if not _has_constraints(call):
        return False
    from lorimer.guards.constraints.in_force import may_concern_read

    event = call.event
    return not event.read_path or bool(event.command or event.edits) or may_concern_read(call)


def _may_add_content(call: Call) -> bool:
    if call.event.kind != EventKind.BEFORE_TOOL:
        return bool(call.pending.watched)
    return bool(call.project_writes) and (_has_constraints(call) or any(rule.forbid for rule in call.rules.all()))


GUARDS = (
    Guard(
        "guards.read_only",
        BEFORE,
        Flag("rw_isolation", "A dispatched `read` task cannot write", default=True, domain="security"),
        when=lambda call: os.environ.get(AGENT_TYPE) == "read",
    ),
    Guard(
        "guards.branches",
        BEFORE,
        Flag("commit_guard", "No commit on a protected branch", default=True, domain="git"),
        Flag("push_guard", "No force-push to, or deletion of, a protected branch", default=True, domain="git"),
        when=_may_commit_or_push,
    ),
    Guard("guards.loss", BEFORE, COMMAND_GUARD, when=lambda call: call.event.command or call.is_other_tool),
    Guard("guards.loss.made", [EventKind.AFTER_TOOL], COMMAND_GUARD, when=_may_make),
    Guard("guards.processes", BEFORE, COMMAND_GUARD, when=runs("kill pkill killall")),
    Guard(
        "guards.allowlist",
        BEFORE,
        Flag("tool_allowlist", "Listed programs keep to their listed subcommands", default=True, domain="security"),
        when=lambda call: call.policy.allow,
    ),
    Guard(
        "guards.self_protection",
        BEFORE,
        Flag(
            "self_protection",
            "Changes to hooks, guard settings and critical rules need approval",
            default=True,
            domain="security",
        ),
        when=_changes_something,
    ),
    Guard(
        "guards.secrets",
        BEFORE,
        Flag("secret_guard", "No commit of a secret or a credentials file", default=True, domain="security"),
        when=runs("git", "commit"),
    ),
    Guard(
        "guards.outside",
        BEFORE,
        Flag("outside_project", "Advice on writes outside the project", default=True, domain="security"),
        when=lambda call: call.writes,
    ),
    Guard(
        "guards.injection",
        [EventKind.AFTER_TOOL],
        Flag("injection_scan", "Advice on text that tries to give the agent orders", default=True, domain="security"),
        when=lambda call: call.event.result and not call.event.edits,
    ),
    Guard(
        "guards.generated",
        BEFORE,
        Flag("generated_files", "The first edit of a generated file is sent to its source", default=True),
        when=lambda call: call.project_files,
    ),
    Guard("guards.delivery", BEFORE, RULE_DELIVERY, when=lambda call: call.project_writes),
    Guard(
        "guards.constraints.content",
        AROUND,
        Flag("forbid_patterns", "No write may add what a rule forbids", default=True),
        CONSTRAINTS,
        when=_may_add_content,
    ),
    Guard("guards.constraints.before", BEFORE, CONSTRAINTS, when=_may_meet_constraint),
    Guard("guards.constraints.after", AFTER, CONSTRAINTS, when=lambda call: call.pending.facts),
    Guard("guards.constraints.debts", [EventKind.STOP], CONSTRAINTS, when=_has_constraints),
    Guard(
        "guards.change_size",
        AROUND,
        Flag("change_size", "Advice on a large change, or a changed signature", default=True, domain="process"),
        Flag("change_size_block", "A large change needs a person's approval", default=False),
        when=_writes,
    ),
    Guard(
        "guards.lint",
        AROUND,
        Flag(
            "lint_gate",
            "Checkers run after each write, with a circuit breaker",
            default=False,
            switcher=Switcher.SET_UP,
        ),
        when=_writes,
    ),
    Guard(
        "guards.impact",
        BEFORE,
        Flag("impact_block", "A commit that over 20 files depend on needs approval", default=False),
        when=runs("git", "commit"),
    ),
    Guard(
        "guards.verification",
        [EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL, EventKind.STOP],
        Flag("verification", "A reminder on committing or stopping unchecked", default=False, domain="process"),
    ),
    Guard(
        "guards.holds",
        [EventKind.PROMPT, *AROUND, EventKind.STOP, EventKind.SESSION_END],
        Flag("branch_claims", "One agent at a time writes on a branch", default=False, switcher=Switcher.SET_UP),
    ),
    Guard(
        "guards.scope",
        [EventKind.PROMPT, EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL],
        Flag(
            "scope_advice",
            "Advice on a write outside the task's paths",
            default=False,
            domain="process",
            switcher=Switcher.SET_UP,
        ),
    ),
)
