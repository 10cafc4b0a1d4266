"""The figures of a stretch of days, from the index. What cannot be known is None."""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from lorimer.insight.index import counted
from lorimer.insight.trust import trust_of
from lorimer.insight.usage import TOKENS

Step = Literal["daily", "weekly"]
MIN_OVERRIDES = 3
OVERRIDE_SHARE = 0.5


@dataclass
class Stretch:
    db: sqlite3.Connection
    since: str = ""
    until: str = ""

    def __post_init__(self) -> None:
        self.rows = counted(self.db, self.since, self.until)
        self.days = [self.since, self.until or "9999"]
        self._by_metric: dict[str, list[sqlite3.Row]] = {}
        for row in self.rows:
            self._by_metric.setdefault(row["metric"], []).append(row)

    def by_key(self, metric: str, host: str = "") -> Counter[str]:
        found = Counter[str]()
        for row in self._by_metric.get(metric, []):
            found[row["key"]] += row["n"] if host in ("", row["host"]) else 0
        return +found

    def _sessions(self, host: str) -> tuple[int, int]:
        """How many there were, and how many of them have a transcript."""
        inner = "SELECT max(has_usage) > 0 AS u FROM activity WHERE day BETWEEN ? AND ? AND ? IN ('', host)"
        query = f"SELECT count(*), coalesce(sum(u), 0) FROM ({inner} AND session != '' GROUP BY host, session)"
        sessions, with_usage = self.db.execute(query, [*self.days, host]).fetchone()
        return sessions, with_usage

    def cost(self, host: str = "", model: str | None = None) -> dict[str, float | None]:
        known, unpriced = (
            sum(n for key, n in self.by_key(metric, host).items() if model in (None, key))
            for metric in ("nanodollars", "unpriced")
        )
        dollars = round(known / 1e9, 6)
        return {"cost_usd": None if unpriced else dollars, "cost_usd_at_least": dollars}

    def totals(self, host: str = "", *, files: bool = True) -> dict[str, Any]:
        sessions, with_usage = self._sessions(host)
        totals: dict[str, Any] = {"sessions": sessions, "sessions_without_usage": sessions - with_usage}
        totals |= {metric: self.by_key(metric, host).total() for metric in ("tool_calls", "commits")}
        if files and not host:
            query = "SELECT count(DISTINCT path) FROM files WHERE day BETWEEN ? AND ?"
            totals["files"] = self.db.execute(query, self.days).fetchone()[0]
        spent = {metric: self.by_key(metric, host).total() for metric in TOKENS} | self.cost(host)
        names = {"denials": "denials", "advice": "advised", "approvals": "approvals"}
        names |= {"violations": "violation", "skipped_verification": "skipped_verification"}
        verdicts = {name: self.by_key(metric, host).total() for name, metric in names.items()}
        has_hooks = bool(self.by_key("ms", host)) or not sessions
        totals |= spent if with_usage or not sessions else dict.fromkeys(spent)
        return totals | (verdicts if has_hooks else dict.fromkeys(verdicts))

    def hosts(self) -> list[dict[str, Any]]:
        query = "SELECT DISTINCT host FROM activity WHERE day BETWEEN ? AND ? ORDER BY 1"
        return [{"host": host} | self.totals(host) for (host,) in self.db.execute(query, self.days).fetchall()]

    def models(self) -> list[dict[str, Any]]:
        tokens = {metric: self.by_key(metric) for metric in TOKENS}
        models = sorted({model for by_model in tokens.values() for model in by_model})
        return [{"model": m} | {metric: tokens[metric][m] for metric in TOKENS} | self.cost(model=m) for m in models]

    def rules(self) -> list[dict[str, Any]]:
        metrics = {"denials": "denial", "advice": "advice", "approvals": "approval", "violations": "violation"}
        counts = {name: self.by_key(metric) for name, metric in (metrics | {"delivered": "delivered"}).items()}
        names = sorted({rule for by_rule in counts.values() for rule in by_rule})
        rows: list[dict[str, Any]] = [{"rule": rule} | {name: counts[name][rule] for name in counts} for rule in names]
        return sorted(rows, key=lambda row: (-row["violations"], -row["denials"], -row["advice"]))

    def overridden(self) -> list[dict[str, Any]]:
        """Rules whose denials people approve so often that the rule is probably wrong."""
        rows = self.rules()
        return [r for r in rows if r["approvals"] >= max(MIN_OVERRIDES, r["denials"] * OVERRIDE_SHARE)]

    def latency(self) -> dict[str, Any]:
        buckets = sorted((float(ms), n) for ms, n in self.by_key("ms").items())
        total = sum(n for _, n in buckets)

        def percentile(share: float) -> float | None:
            seen = 0
            return next((ms for ms, n in buckets if (seen := seen + n) >= total * share), None)

        errors = self.by_key("hook_error").total()
        return {"events": total, "p50_ms": percentile(0.5), "p95_ms": percentile(0.95), "errors": errors}

    def history(self) -> list[dict[str, Any]]:
        """Always-on tokens and the audit's score, on each day that measured them."""
        days: dict[str, dict[str, Any]] = {}
        query = "SELECT * FROM measures WHERE day BETWEEN ? AND ? ORDER BY day"
        for day, metric, value in self.db.execute(query, self.days):
            days.setdefault(day, {"day": day, "always_on": None, "audit_score": None})[metric] = value
        return list(days.values())

    def parts(self, step: Step) -> list["Stretch"]:
        """Each day, or each week from Monday, in which something happened."""
        query = "SELECT DISTINCT day FROM counts WHERE day BETWEEN ? AND ? ORDER BY 1"
        days = [date.fromisoformat(day) for (day,) in self.db.execute(query, self.days)]
        length = timedelta(6 if step == "weekly" else 0)
        starts = dict.fromkeys(day - timedelta(day.weekday() if length else 0) for day in days)
        return [Stretch(self.db, max(str(day), self.days[0]), min(str(day + length), self.days[1])) for day in starts]

    def periods(self, step: Step) -> list[dict[str, Any]]:
        return [
            {"period": part.since} | part.totals() | {"trust": trust_of(part.rows).project.score}
            for part in self.parts(step)
        ]
