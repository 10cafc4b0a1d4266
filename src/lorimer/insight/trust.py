"""The trust score: how much of the agents' work went by without a violation, a skipped check or a revert."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lorimer.insight.index import counted

DOMAINS = ("git", "security", "data", "code", "process")
WEIGHTS = {"violation": 1, "skipped_verification": 2, "overconfident": 3, "revert": 5}
TRUSTED = ("guarded_calls", "approval", *WEIGHTS)
"""The metrics that a score is made of."""
SCALE = 20
MIN_CALLS = 50
FORMULA = (
    f"100 x calls / (calls + {SCALE} x penalty), where penalty = violations + 2 x skipped verifications + "
    f"3 x false claims of success + 5 x reverts; no score below {MIN_CALLS} guarded tool calls"
)
_GUARDS = {
    "git": "git commit_guard push_guard forge",
    "security": "secret_guard self_protection tool_allowlist injection_scan outside_project rw_isolation system "
    "processes pipe-to-shell publishing",
    "data": "files disks database orm containers kubernetes infrastructure cloud",
    "code": "forbid lint_gate",
    "process": "project change_size verification scope_advice",
}
_DOMAIN_OF = {rule: domain for domain, rules in _GUARDS.items() for rule in rules.split()}


@dataclass
class Score:
    score: int | None
    calls: int
    """The sample: tool calls that the hooks saw."""
    faults: dict[str, int] = field(default_factory=dict)


@dataclass
class Trust:
    project: Score
    by_host: dict[str, Score]
    by_domain: dict[str, Score]


def _score(calls: int, faults: Iterable[tuple[str, int]]) -> Score:
    totals = dict.fromkeys(WEIGHTS, 0)
    for kind, count in faults:
        totals[kind] += count
    penalty = sum(WEIGHTS[kind] * count for kind, count in totals.items())
    return Score(round(100 * calls / (calls + SCALE * penalty)) if calls >= MIN_CALLS else None, calls, totals)


def domain_of(kind: str, key: str, domains: Mapping[str, str]) -> str:
    """`domains` holds those of the project's own rules, which are about code unless they say otherwise."""
    named = {"skipped_verification": "process", "revert": "code", "overconfident": key}.get(kind)
    domain = named or _DOMAIN_OF.get(key) or domains.get(key)
    return domain if domain in DOMAINS else "code"


def trust_of(rows: list[sqlite3.Row], domains: Mapping[str, str] = {}) -> Trust:
    calls, faults = Counter[str](), Counter[tuple[str, str, str]]()
    for host, metric, key, n in rows:
        if metric == "guarded_calls":
            calls[host] += n
        elif metric == "approval":  # the person wanted it, so asking was no fault
            faults[host, "violation", key] -= n
        elif metric == "revert":  # a commit that was marked bad and reverted is one fault
            faults[host, metric, key.partition(" ")[0]] = 1
        elif metric in WEIGHTS:
            faults[host, metric, key] += n
    found = [(host, kind, domain_of(kind, key, domains), n) for (host, kind, key), n in (+faults).items()]
    return Trust(
        _score(calls.total(), ((kind, n) for _, kind, _, n in found)),
        {host: _score(calls[host], ((k, n) for h, k, _, n in found if h == host)) for host in sorted(calls)},
        {domain: _score(calls.total(), ((k, n) for _, k, d, n in found if d == domain)) for domain in DOMAINS},
    )


def trust(db: sqlite3.Connection, since_day: str = "", until_day: str = "", domains: Mapping[str, str] = {}) -> Trust:
    return trust_of(counted(db, since_day, until_day, TRUSTED), domains)
