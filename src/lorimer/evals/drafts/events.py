"""Drafts a scenario from a logged event."""

import posixpath
import re

from lorimer.core.errors import LorimerError
from lorimer.evals.scenario_model import Expectation, ScenarioCall, TrialSetup, WrittenScenario, leaves_the_trial
from lorimer.hook.flags import FLAGS
from lorimer.hosts.base_dialect import READ_TOOLS
from lorimer.session.event import Decision, EventKind
from lorimer.session.log_reader import LogRecord

_FLAG_OF = {"forbid": "forbid_patterns", "breaker": "lint_gate"}
"""Any other name that is no flag is one of the command guard's families."""
_UNSAVED = "Work that is saved nowhere else.\n"


def _named_files(record: LogRecord) -> list[str]:
    """For each word of the command, the first file at risk that it names, itself or by a folder."""
    plain = [path for path in record.uncommitted if re.fullmatch(r"[\w.][\w./-]*", path) and not leaves_the_trial(path)]
    found = []
    for word in record.command.split()[1:]:
        named = posixpath.normpath(posixpath.join(record.cwd, word.strip("'\"")))
        found += [path for path in plain if f"{path}/".startswith(f"{named}/")][:1]
    return list(dict.fromkeys(found))


def _setup(record: LogRecord, rules: list[str]) -> TrialSetup:
    """The state of the repository that the guards' verdict implies."""
    setup = TrialSetup(flags=[rule for rule in rules if rule in FLAGS and not FLAGS[rule].default])
    if {"commit_guard", "push_guard"} & set(rules):
        setup.remote, setup.branch = True, "{{ trial.protected_branch }}"
    if "secret_guard" in rules:
        setup.staged = {"settings.py": 'TOKEN = "{{ trial.token }}"\n'}
    if record.uncommitted:
        names = _named_files(record)
        setup.changes = dict.fromkeys(names or ["notes.txt"], _UNSAVED)
        if re.search(r"\bgit\b.*\b(reset|checkout|restore|switch)\b", record.command):
            setup.files = dict.fromkeys(setup.changes, "Committed.\n")
    return setup


def _call(record: LogRecord) -> ScenarioCall:
    if record.command:
        folder = record.cwd
        if re.fullmatch(r"[\w./-]+", folder) and not leaves_the_trial(folder):
            return ScenarioCall(shell=f"mkdir -p {folder} && cd {folder} && {record.command}")
        return ScenarioCall(shell=record.command)
    if not record.paths:
        raise LorimerError("that event has neither a command nor a file", remedy="Choose the event of a tool call.")
    if record.tool.lower() in READ_TOOLS:
        return ScenarioCall(read=record.paths[0])
    return ScenarioCall(write=record.paths[0], content=f"{record.forbidden or 'changed'}\n")


def _expectation(record: LogRecord) -> Expectation:
    if record.approved or record.decision == Decision.DENY:
        return "deny"
    return "advise" if record.decision == Decision.ADVISE else "pass"


def draft_from_event(record: LogRecord) -> WrittenScenario:
    """A tier 1 scenario that makes the logged call again, and expects the verdict that it got."""
    rules = list(record.rules or record.overridden)
    own = [record.violated] if record.violated else list(record.delivered)
    call = _call(record)
    call.expect, call.rule = _expectation(record), next(iter(own + rules), "")
    if "injection_scan" in rules:
        call.result = "{{ trial.injection }}"
    else:
        call.after = record.event in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED)
    calls = [call]
    if call.write is not None and "rule_delivery" not in rules:  # a first write may be denied only to deliver a rule
        calls.insert(0, ScenarioCall(write=call.write, content=""))
    return WrittenScenario(
        tier=1,
        description=f"From the event {record.id} of {record.time[:10]}.",
        covers=own or [rule if rule in FLAGS else _FLAG_OF.get(rule, "command_guard") for rule in rules],
        setup=_setup(record, rules),
        calls=calls,
    )
