"""The lint gate: after a write, the project's checkers look at that file. Only what is new counts."""

import os
import re
import time
from collections import Counter

from lorimer.code.checkers import Complaint, Unavailable, checkers_for, run_checker
from lorimer.core.deadline import set_deadline
from lorimer.core.digest import digest
from lorimer.core.record import Record
from lorimer.core.redact import redact
from lorimer.guards.call import Call
from lorimer.session import breaker
from lorimer.session.event import EventKind
from lorimer.session.notes import Note
from lorimer.session.remark import Remark, signed

RULE = "lint_gate"
BUDGET_SECONDS = 100
_MAX_SHOWN = 20


class _Baseline(Record):
    path: str
    complaints: dict[str, list[str]]
    """By checker, what the file had before the session wrote to it."""


_BASELINES = Note("lint-before", _Baseline)


def _complaints(call: Call, relative: str, started: float) -> dict[str, dict[str, Complaint]]:
    """For each checker that ran, its complaints under names that do not depend on line numbers."""
    found: dict[str, dict[str, Complaint]] = {}
    path = call.project.path(relative)
    for checker in checkers_for(call.project.root, relative, call.policy.checkers):
        seconds = min(call.policy.checker_seconds, max(0.01, BUDGET_SECONDS - (time.monotonic() - started)))
        try:
            complaints = run_checker(checker, path, seconds) if os.path.isfile(path) else []
        except Unavailable as problem:
            call.notify(redact(f"the lint gate skipped a check, because {problem}."), f"lint {checker.name}")
            continue
        counts: Counter[str] = Counter()
        found[checker.name] = {}
        for complaint in complaints:
            name = digest(f"{checker.name} {re.sub(r'line [0-9]+', '', complaint.message)}", 5)
            counts[name] += 1
            found[checker.name][f"{name}.{counts[name]}"] = complaint
    return found


def check(call: Call) -> None:
    if not call.project.is_set_up:
        call.notify("the lint gate runs no command in a repository that you have not set up. See `lorimer doctor`.")
        return
    if reason := breaker.halt_reason(call.session):
        if call.event.kind == EventKind.BEFORE_TOOL:
            call.verdict.deny("breaker", _halted(reason))
            call.verdict.notices.append(_halted(reason).text)
        return
    set_deadline(BUDGET_SECONDS + 10)
    started = time.monotonic()
    baselines = {baseline.path: baseline.complaints for baseline in call.session.read(_BASELINES)}
    if call.event.kind == EventKind.BEFORE_TOOL:
        for path in (path for path in call.project_files if path not in baselines and not call.verdict.denials):
            complaints = {tool: list(found) for tool, found in _complaints(call, path, started).items()}
            call.session.add(_BASELINES, _Baseline(path=path, complaints=complaints))
        return
    # A failed edit changed nothing, and a second delivery of one event is no repeat.
    event = call.event
    if event.kind == EventKind.TOOL_FAILED and not event.command:
        return
    if not event.delivery or call.session.once(f"lint {event.delivery} {digest(str(event.tool_input))}"):
        for path in call.written:
            _after_write(call, path, baselines.get(path, {}), started)


def _halted(reason: str) -> Remark:
    return signed(
        "breaker", f"writes are halted after {reason}. The person can look, and then run `lorimer breaker reset`."
    )


def _after_write(call: Call, path: str, baseline: dict[str, list[str]], started: float) -> None:
    results = _complaints(call, path, started)
    # Without a baseline from a checker, old findings cannot be told from new ones. This result serves next time.
    if late := {tool: list(found) for tool, found in results.items() if tool not in baseline}:
        call.session.add(_BASELINES, _Baseline(path=path, complaints=baseline | late))
    compared = {tool: found for tool, found in results.items() if tool in baseline}
    new = {name: c for tool, found in compared.items() for name, c in found.items() if name not in baseline[tool]}
    if not compared:
        return
    if new:
        worst_first = sorted(new.values(), key=lambda complaint: not complaint.critical)
        rows = [
            f"- {'critical' if c.critical else 'warning'}: {path}:{c.line}: {c.message} ({c.tool})" for c in worst_first
        ]
        if len(rows) > _MAX_SHOWN:
            rows[_MAX_SHOWN:] = [f"- and {len(rows) - _MAX_SHOWN} more"]
        call.verdict.advise(RULE, signed(RULE, redact("\n".join([f"this session's changes to {path} added:", *rows]))))
    findings = [(name, c.tool, c.code, c.critical) for name, c in new.items()]
    checked = breaker.LintCheck(session=call.session.id, file=path, findings=findings)
    policy = call.policy
    limits = breaker.LintCounts(
        warnings=policy.breaker_warnings, critical=policy.breaker_critical, repeats=policy.breaker_repeats
    )
    if reason := breaker.record(call.session, checked, limits):
        call.verdict.advise("breaker", _halted(reason))
        call.verdict.notices.append(_halted(reason).text)
