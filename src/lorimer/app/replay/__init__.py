"""`lorimer replay`: how often each rule applied in the agents' past sessions, and how often it was broken."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from lorimer import hosts
from lorimer.app.replay.dating import rule_ages
from lorimer.app.replay.denials import PastGuards
from lorimer.app.replay.past import PastRepository
from lorimer.app.replay.rules import TeamRule, TeamRules
from lorimer.app.replay.sessions import Counted, Occasion, Replayer
from lorimer.constraints.model import CommandConstraint, Judgement
from lorimer.core.clock import timestamp
from lorimer.core.folders import home
from lorimer.core.project import Project
from lorimer.core.redact import redact
from lorimer.core.text import plural
from lorimer.hosts.transcripts.model import Cursor, Transcript

MAX_SHOWN = 2000


@dataclass
class RuleRecord:
    file: str
    line: int
    sentence: str
    constraints: list[str]
    accepted: bool
    since: str | None
    applied: int
    held: int
    broken: int
    always_on: bool
    tokens: int


@dataclass
class UncheckedRule:
    file: str
    line: int
    sentence: str
    always_on: bool
    tokens: int


@dataclass
class PastOccasion:
    session: str
    """The agent's own id."""
    host: str
    time: str
    call: str
    what: str
    command: str
    """The one in the call that broke a rule on commands. Otherwise it is empty."""


@dataclass
class Violation(PastOccasion):
    file: str
    line: int
    """This and `file` are the rule's."""
    sentence: str
    constraint: str


@dataclass
class GuardFinding(PastOccasion):
    guard: str


@dataclass
class Replayed:
    sessions: dict[str, int]
    calls: dict[str, int]
    """Both are by host."""
    first: str | None
    last: str | None
    rules: list[RuleRecord]
    violations: list[Violation]
    guards: list[GuardFinding]
    unchecked: list[UncheckedRule]
    always_on_tokens: int
    """Of all the rules that every request carries."""
    unchecked_always_on_tokens: int
    by_constraint: dict[str, Counted]
    looked_in: dict[str, list[str]]
    problems: list[str]


def _occasion(occasion: Occasion, what: str, command: str = "") -> tuple[str, str, str, str, str, str]:
    call = redact(occasion.call)
    cut = call if len(call) <= MAX_SHOWN else f"{call[:MAX_SHOWN]}…"
    return occasion.session, occasion.host, timestamp(occasion.time), cut, redact(what), redact(command)


def _record(rule: TeamRule, since: float, counted: Counted) -> RuleRecord:
    return RuleRecord(
        file=rule.file,
        line=rule.line,
        sentence=rule.sentence,
        constraints=[constraint.id for constraint in rule.constraints],
        accepted=rule.is_accepted,
        since=timestamp(since) if since < float("inf") else None,
        applied=counted.applied,
        held=counted.applied - counted.broken,
        broken=counted.broken,
        always_on=rule.is_always_on,
        tokens=rule.tokens,
    )


def _transcripts(roots: list[str], since: float, problems: list[str]) -> list[tuple[str, Transcript]]:
    found: list[tuple[str, Transcript]] = []
    for adapter in hosts.adapters():
        try:
            own = adapter.find_transcripts(home(), os.environ, roots)
        except OSError as error:
            problems.append(f"{adapter.row.title}'s transcripts could not be read ({error}).")
        else:
            found += [(adapter.row.name, transcript) for transcript in own if transcript.modified >= since]
    return found


def replay(
    project: Project,
    rules: TeamRules,
    *,
    since: float = 0,
    with_guards: bool = True,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> Replayed:
    """It changes nothing. `progress` is told how many of the transcripts have been read."""
    repository = PastRepository(project)
    ages = rule_ages(project, rules)
    replayer = Replayer(repository, ages, PastGuards(project) if with_guards else None)
    problems: list[str] = []
    transcripts = _transcripts(repository.folders.roots, since, problems)
    unknown = 0
    for number, (host, transcript) in enumerate(transcripts):
        progress(number, len(transcripts))
        cursor = Cursor()
        try:
            happenings = transcript.read_calls(repository.folders.owns, cursor)
            replayer.take(host, (happening for happening in happenings if happening.time >= since))
        except OSError as error:
            problems.append(f"A transcript could not be read ({error}).")
        unknown += cursor.unknown
    if unknown:
        problems.append(f"{plural(unknown, 'record')} of an unknown shape could not be replayed.")
    replayer.settle()
    problems += [f"The pattern of `{name}` is too slow, so it was left out." for name in sorted(replayer.slow)]
    violations = [_violation(*breach) for breach in replayer.breaches]
    guards = [GuardFinding(*_occasion(occasion, what), guard) for occasion, guard, what in replayer.denials]
    unchecked = [rule for rule in rules.all if not rule.constraints]
    return Replayed(
        sessions=dict(Counter(host for host, _ in replayer.sessions)),
        calls=dict(replayer.calls),
        first=timestamp(replayer.first) if replayer.first else None,
        last=timestamp(replayer.last) if replayer.last else None,
        rules=[_record(rule, ages[rule], counted) for rule, counted in replayer.by_rule.items()],
        violations=sorted(violations, key=lambda violation: violation.time),
        guards=sorted(guards, key=lambda finding: finding.time),
        unchecked=[UncheckedRule(r.file, r.line, r.sentence, r.is_always_on, r.tokens) for r in unchecked],
        always_on_tokens=sum(rule.tokens for rule in rules.all if rule.is_always_on),
        unchecked_always_on_tokens=sum(rule.tokens for rule in unchecked if rule.is_always_on),
        by_constraint=replayer.by_constraint,
        looked_in={
            adapter.row.name: places
            for adapter in hosts.adapters()
            if (places := adapter.transcript_folders(home(), os.environ))
        },
        problems=problems,
    )


def _violation(rule: TeamRule, judgement: Judgement, occasion: Occasion) -> Violation:
    """The line is left out, since a transcript may hold only a part of the file."""
    what = f"{judgement.what} to {judgement.path}" if judgement.line else judgement.what
    command = judgement.match if isinstance(judgement.constraint, CommandConstraint) else ""
    return Violation(*_occasion(occasion, what, command), rule.file, rule.line, rule.sentence, judgement.constraint.id)
