"""Runs past calls through the constraints, and counts what applied and what was broken."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from lorimer import hosts
from lorimer.app.replay.denials import PastGuards
from lorimer.app.replay.past import PastGround, PastRepository
from lorimer.app.replay.rules import TeamRule
from lorimer.constraints.acts import act_of
from lorimer.constraints.facts import Fact, Result
from lorimer.constraints.model import Judgement, RequireConstraint
from lorimer.constraints.prepare import book_of
from lorimer.constraints.record import judge_recorded
from lorimer.constraints.requirements import END, Debt
from lorimer.core.folders import home
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd
from lorimer.session.event import Event, EventKind
from lorimer.shell.effects import Effects
from lorimer.shell.interpreter import analyse

MAX_CALL = 4000
"""The characters of a call that are kept. They are redacted and cut again when they are shown."""
_MAX_COMMAND = 100_000
_AT_ONCE = 64
_NO_EFFECTS = Effects()


@dataclass(slots=True)
class Occasion:
    """One past call, or the end of a session."""

    host: str
    session: str
    time: float
    call: str
    is_copy: bool = False
    """Whether it has been counted in the session that this one was forked from."""


@dataclass
class _PastSession:
    ground: PastGround
    facts: list[tuple[Occasion, list[Fact]]] = field(default_factory=list)
    last_call: float = 0
    last_answer: float = 0
    moved: tuple[str, str] = ("", "")
    """The recorded folder in which a `cd` was a whole command, and where it led. Not every transcript follows it."""


@dataclass(slots=True)
class _Step:
    session: _PastSession
    call: PastCall
    event: Event
    occasion: Occasion
    effects: Effects


@dataclass
class Counted:
    applied: int = 0
    broken: int = 0


def event_of(host: str, call: PastCall) -> Event:
    event = Event(host, EventKind.BEFORE_TOOL, "", call.cwd)
    event.session = call.session
    hosts.dialect(host).read_tool(event, call.tool, call.given)
    event.edits = call.edits or event.edits
    return event


def _effects(session: _PastSession, event: Event, *, succeeded: bool) -> Effects:
    recorded, (start, end) = event.cwd, session.moved
    event.cwd = end if recorded == start else recorded
    effects = analyse((event.command or "")[:_MAX_COMMAND], event.cwd, event.shell, {"HOME": home()}, is_past=True)
    moves = [run for run in effects.runs if run.program == "cd" and run.args]
    if succeeded and moves and len(moves) == len(effects.runs):
        session.moved = recorded, moves[-1].path(moves[-1].args[-1])
    elif moves or recorded != start:
        session.moved = ("", "")
    return effects


class Replayer:
    def __init__(self, repository: PastRepository, ages: dict[TeamRule, float], guards: PastGuards | None) -> None:
        self.repository, self.ages, self.guards = repository, ages, guards
        self._rule_of = {constraint.id: rule for rule in ages for constraint in rule.constraints}
        self.book = book_of(constraint for rule in ages for constraint in rule.constraints)
        self.sessions: dict[tuple[str, str], _PastSession] = {}
        self.calls = Counter[str]()
        """By host."""
        self.first = self.last = 0.0
        self.by_rule = {rule: Counted() for rule in ages}
        self.by_constraint = {name: Counted() for name in self._rule_of}
        self.breaches: list[tuple[TeamRule, Judgement, Occasion]] = []
        self.denials: list[tuple[Occasion, str, str]] = []
        """With the guard's rule and its reason."""
        self.slow: set[str] = set()
        self._seen: set[int] = set()
        self._facts: dict[tuple[str, ...], Fact] = {}

    def take(self, host: str, happenings: Iterable[Happening]) -> None:
        """Each step is taken for some calls before the next, which keeps its code in the processor's cache."""
        remaining = iter(happenings)
        while some := list(islice(remaining, _AT_ONCE)):
            noted = [self._note(host, happening) for happening in some]
            steps = [step for step in noted if step and (step.call.succeeded or step.event.command)]
            for step in steps:
                if step.event.command:
                    step.effects = _effects(step.session, step.event, succeeded=step.call.succeeded)
            for step in steps:
                if self.guards and not step.occasion.is_copy:
                    self.denials += [(step.occasion, *found) for found in self.guards.denials(step.event, step.effects)]
            if self.book:
                for step in steps:
                    self._judge(step)

    def _note(self, host: str, happening: Happening) -> _Step | None:
        session = self.sessions.get((host, happening.session))
        if isinstance(happening, TurnEnd):
            if session:
                session.last_answer = max(session.last_answer, happening.time)
            return None
        call, event, key = happening, event_of(host, happening), hash((host, happening.key))
        if session is None:
            session = self.sessions[host, call.session] = _PastSession(PastGround(self.repository))
        session.last_call = max(session.last_call, call.time)
        occasion = Occasion(host, call.session, call.time, self._display(event), key in self._seen)
        self._seen.add(key)
        if not occasion.is_copy:
            self.calls[host] += 1
            self.first, self.last = min(self.first or call.time, call.time), max(self.last, call.time)
        return _Step(session, call, event, occasion, _NO_EFFECTS)

    def _display(self, event: Event) -> str:
        if event.command:
            return event.command[:MAX_CALL]
        paths = filter(None, [*(edit.path for edit in event.edits), event.read_path])
        names = [self.repository.name(path) or path for path in paths]
        return " ".join([event.tool or "edit", *names])[:MAX_CALL]

    def _judge(self, step: _Step) -> None:
        call, event, ground = step.call, step.event, step.session.ground
        ground.time, ground.created = call.time, call.created
        for edit in event.edits:
            name = ground.name(edit.moved_from or edit.path)
            if call.original is not None and len(event.edits) == 1:
                ground.texts[name] = call.original.replace("\r\n", "\n")
            elif edit.content is None:  # all that is known of the file is the text that was replaced
                ground.texts[name] = "\n".join(old for old, _, _ in edit.replacements)
        act = act_of(event, step.effects, ground)
        judgements, facts = judge_recorded(
            self.book, act, Result(succeeded=call.succeeded, output=call.output), self.slow
        )
        self._count(step.occasion, judgements)
        if facts:
            shared = [self._facts.setdefault((fact.kind, fact.subject), fact) for fact in facts]
            step.session.facts.append((step.occasion, shared))
        ground.follow(act)
        ground.texts.clear()

    def _count(self, occasion: Occasion, judgements: list[Judgement]) -> None:
        """A call counts once for a rule, however many of its parts the rule applies to."""
        if occasion.is_copy or not judgements:
            return
        decisive = {each.constraint.id: each for each in judgements}
        decisive |= {each.constraint.id: each for each in reversed(judgements) if each.is_broken}
        by_rule: dict[TeamRule, Judgement] = {}
        for name, judgement in decisive.items():
            rule = self._rule_of[name]
            if occasion.time >= self.ages[rule]:
                self.by_constraint[name].applied += 1
                self.by_constraint[name].broken += int(judgement.is_broken)
                if rule not in by_rule or judgement.is_broken:
                    by_rule[rule] = judgement
        for rule, judgement in by_rule.items():
            self.by_rule[rule].applied += 1
            if judgement.is_broken:
                self.by_rule[rule].broken += 1
                self.breaches.append((rule, judgement, occasion))

    def settle(self) -> None:
        """Judge what had to follow each change. A subagent's calls are in another file, so all are read first."""
        constraints = self.book.cued(RequireConstraint, ["require"])
        for (host, name), session in self.sessions.items():
            steps = sorted(session.facts, key=lambda step: step[0].time)
            if steps and session.last_answer >= session.last_call:
                steps.append((Occasion(host, name, session.last_answer, "(the end of the session)"), [END]))
            began = steps[0][0].time if steps else 0
            # A session that began before a rule was written may have done what it asks where no fact shows it.
            due = [each for each in constraints if each.paths or self.ages[self._rule_of[each.id]] <= began]
            debts = [(Debt(each, session.ground), self.ages[self._rule_of[each.id]]) for each in due]
            for occasion, facts in steps:
                taken = (debt.take(fact) for debt, since in debts if occasion.time >= since for fact in facts)
                self._count(occasion, list(filter(None, taken)))
