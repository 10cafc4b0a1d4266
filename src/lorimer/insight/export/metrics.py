"""Running totals over the log, kept between exports so that a repeated request counts nothing twice."""

import json
from bisect import bisect_left
from dataclasses import dataclass

import msgspec

from lorimer.core.digest import digest
from lorimer.insight.export.events import is_number, safe
from lorimer.insight.usage import TOKENS
from lorimer.session.event import Decision, EventKind
from lorimer.session.log_kind import LogKind
from lorimer.session.log_reader import LogRecord

RECENT = 64
COST = "lorimer.cost"
DURATION = "lorimer.hook.duration"
BOUNDS_MS = (5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10000)
METRICS = {
    "lorimer.session.starts": ("{start}", "Agent sessions started or resumed."),
    "lorimer.tool.calls": ("{call}", "Tool calls that a hook judged."),
    "lorimer.rule.outcomes": (
        "{outcome}",
        "Times that a rule applied, held, was broken, was delivered, denied, advised or was overridden.",
    ),
    "lorimer.tokens": ("{token}", "Tokens used, from the agents' transcripts."),
    COST: ("{USD}", "What those tokens cost at list prices, where the model's price is known."),
    "lorimer.dispatches": ("{task}", "Dispatched tasks that ended."),
    "lorimer.reverts": ("{commit}", "Agent commits that were reverted."),
    "lorimer.marks": ("{mark}", "Marks that reviews left on commits."),
    "lorimer.hook.errors": ("{error}", "Hook calls that failed or ran out of time."),
    DURATION: ("ms", "Time spent inside a hook."),
}


@dataclass(frozen=True)
class Point:
    metric: str
    labels: dict[str, str]
    value: float
    """For the histogram, the sum."""
    buckets: list[int]


def _key(*names: str) -> str:
    return digest(repr([name or None for name in names]))


class RunningTotals(msgspec.Struct):
    series: dict[str, list[int | float]] = {}
    """By metric and labels: the total, then a histogram's buckets."""
    usage: dict[str, dict[str, int | float]] = {}
    """The latest summary of each host, session, model and hour."""
    sent: dict[str, list[int | float]] = {}
    recent: list[str] = []
    """The last tool events, by which a second delivery of one is known."""

    def _add(self, metric: str, *amounts: float, **labels: str | None) -> None:
        key = json.dumps([metric, {name: safe(label) for name, label in labels.items() if label}])
        amounts = amounts or (1,)
        before = self.series.get(key, [0] * len(amounts))
        self.series[key] = [old + amount for old, amount in zip(before, amounts, strict=True)]

    def count(self, record: LogRecord) -> None:
        event, host = record.event, record.host
        if record.call:
            mark = _key(host, record.session, event, record.call, record.tool)
            if mark in self.recent:
                return
            self.recent = [*self.recent[1 - RECENT :], mark]
        if event == LogKind.USAGE:
            self._count_usage(record)
        elif event == EventKind.SESSION_START:
            self._add("lorimer.session.starts", host=host)
        elif event == EventKind.BEFORE_TOOL:
            self._add("lorimer.tool.calls", host=host, decision=record.decision)
        elif event == LogKind.DISPATCH:
            self._add("lorimer.dispatches", host=host, status=record.status)
        elif event in (LogKind.REVERT, LogKind.MARK) and not record.cleared:
            self._add(f"lorimer.{event}s", host=host)
        self._count_rules(record)
        if record.decision and record.error:
            self._add("lorimer.hook.errors", host=host)
        if record.decision and is_number(record.ms):
            buckets = [0] * (len(BOUNDS_MS) + 1)
            buckets[bisect_left(BOUNDS_MS, record.ms)] = 1
            self._add(DURATION, record.ms, *buckets, host=host)

    def _count_rules(self, record: LogRecord) -> None:
        outcomes = {"delivered": list(record.delivered), "overridden": list(record.overridden)}
        for outcome, constraints in record.constraint_outcomes.items():
            outcomes[outcome] = list(constraints)
            outcomes.setdefault("applied", []).extend(constraints)
        if record.decision == Decision.DENY:
            outcomes["denied"] = record.speakers
        elif record.decision == Decision.ADVISE:
            outcomes["advised"] = record.speakers
        for name, rules in outcomes.items():
            for rule in rules:
                self._add("lorimer.rule.outcomes", host=record.host, rule=rule, outcome=name)

    def _count_usage(self, record: LogRecord) -> None:
        key = _key(record.host, record.session, record.model, record.hour)
        now = {name: value for name in (*TOKENS, "cost_usd") if is_number(value := getattr(record, name))}
        before, self.usage[key] = self.usage.get(key, {}), now
        for name in sorted(now | before):
            if change := now.get(name, 0) - before.get(name, 0):
                metric, kind = (COST, "") if name == "cost_usd" else ("lorimer.tokens", name.removesuffix("_tokens"))
                self._add(metric, change, host=record.host, model=record.model, type=kind)

    def take_points(self, *, delta: bool) -> list[Point]:
        """What to send now. A total that was corrected downwards waits where it was: a fall would read as a restart."""
        points = []
        for key, amounts in self.series.items():
            before = self.sent.get(key, [0] * len(amounts))
            now = self.sent[key] = [max(pair) for pair in zip(before, amounts, strict=True)]
            if delta and now == before:
                continue
            value, *buckets = [new - old for old, new in zip(before, now, strict=True)] if delta else now
            metric, labels = json.loads(key)
            points.append(Point(metric, labels, value, [int(n) for n in buckets]))
        return points
