"""Which rules reach which host, at what cost, and how a command is graded."""

import os
from dataclasses import dataclass, field
from typing import Literal

from lorimer import hosts
from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.guards.constraints.telling import RULE as CONSTRAINT
from lorimer.guards.grade import Grade
from lorimer.guards.risk import R0, R1, R2
from lorimer.hook.decide import prepare
from lorimer.hook.flags import Flags
from lorimer.hook.handlers import judge
from lorimer.hosts.places import load_source
from lorimer.hosts.table import find_hosts
from lorimer.prose.tokens import estimate_tokens
from lorimer.session.event import Event, EventKind
from lorimer.shell.effects import DELETE
from lorimer.source.model import Rule
from lorimer.sync.compile import compile_harness
from lorimer.sync.forms import plan_check
from lorimer.sync.output import Delivery
from lorimer.sync.view import HostView, host_view

Strength = Literal["blocked", "advised", "text only"]


@dataclass
class Way:
    file: str
    when: str


@dataclass
class Applies:
    rule: str
    source: str
    load: str
    paths: list[str]
    channels: dict[str, list[Way]]
    """For each target, the files that carry the rule and when they arrive."""
    enforcement: dict[str, Strength] = field(default_factory=dict)
    """For each target: `blocked` (a pattern denies writes), `advised` (a hook delivers it) or `text only`."""
    tokens: int = 0


def project_path(project: Project, path: str) -> str:
    relative = project.relative(os.path.realpath(path))
    if relative is None:
        raise LorimerError(f"is outside {project.root}", file=path)
    return relative


def _strength(rule: Rule, flags: Flags) -> Strength:
    if rule.forbid and flags.on("forbid_patterns"):
        return "blocked"
    return "advised" if rule.load == "paths" and flags.on("rule_delivery") else "text only"


def _gap(host: str) -> str:
    return hosts.dialect(host).gap if host in hosts.FOLDERS else ""


def explain_path(project: Project, path: str | None, phase: str = "") -> list[Applies]:
    """`path` is relative to the project, and need not exist. Without one, every rule."""
    plan = Plan(project.root)
    harness = load_source(plan)
    compiled = compile_harness(plan, harness)
    by_source: dict[str, list[Delivery]] = {}
    for delivery in compiled.deliveries:
        by_source.setdefault(delivery.source, []).append(delivery)
    probes = [path] if path else []
    if path and os.path.isdir(project.path(path)):
        probes.append(f"{path}/_")
    found, flags = [], Flags(project)
    for rule in (rule for rule in harness.rules if rule.applies_in(phase)):
        is_matched = rule.load == "paths" and any(globs.matches(rule.paths, probe) for probe in probes)
        if path is None or rule.load == "always" or is_matched:
            channels: dict[str, list[Way]] = {host.name: [] for host in compiled.hosts}
            for delivery in by_source.get(rule.file, []):
                channels[delivery.host].append(Way(delivery.path, delivery.when))
            strength = _strength(rule, flags)
            passed_over = rule.home.not_for if rule.home and strength == "advised" else frozenset()
            enforcement: dict[str, Strength] = {
                host.name: strength if host.hooks and host.name not in passed_over else "text only"
                for host in compiled.hosts
            }
            found.append(Applies(rule.slug, rule.file, rule.load, list(rule.paths), channels, enforcement))
            found[-1].tokens = estimate_tokens(rule.body)
    return found


def gaps(rules: list[Applies]) -> dict[str, str]:
    """What the targets do not tell the hook."""
    return {host: _gap(host) for rule in rules if rule.load == "paths" for host in rule.channels if _gap(host)}


def explain_host(project: Project, name: str) -> HostView:
    """Everything that a host loads from the repository once it is in sync."""
    [host] = find_hosts([name])
    sync = plan_check(Plan(project.root))
    compiled = sync.compiled
    if host not in compiled.hosts:
        raise LorimerError(f"`{host.name}` is not a target", remedy="Add it to `targets` in .lorimer/config.toml.")
    view = host_view(sync.plan, compiled, host)
    view.notes = [finding.message for finding in sync.findings if finding.host == host.name]
    if gap := _gap(host.name):
        view.notes.append(gap)
    return view


@dataclass
class Explained:
    grade: Grade
    reasons: list[str]
    writes: list[str]
    deletes: list[str]
    rules: list[str]
    safer: list[str]
    notices: list[str]
    """What kept the guards from using all of the project's settings."""


def explain_command(project: Project, command: str, cwd: str, shell: str = "bash") -> Explained:
    """How the guards would grade a command. Nothing runs it, and nothing is recorded."""
    host, kind = hosts.dialect(hosts.REFERENCE), EventKind.BEFORE_TOOL
    event = Event(host.name, kind, host.event_name(kind), os.path.realpath(cwd))
    event.tool, event.command, event.shell = "Bash", command, shell
    call = prepare(event, project, record=False)
    judge(call)
    risks = sorted({risk.what: risk for risk in call.risks}.values(), key=lambda risk: risk.grade, reverse=True)

    breaches = [reason for rule, reason in call.verdict.denials if rule == CONSTRAINT]
    warnings = [text for rule, text in call.verdict.advice if rule == CONSTRAINT]
    grades = [R0, *(risk.grade for risk in risks), *(R2 for _ in breaches), *(R1 for _ in warnings)]

    def named(paths: list[str]) -> list[str]:
        return sorted(project.relative(path) or path for path in paths)

    return Explained(
        grade=max(grades),
        reasons=[*breaches, *(risk.what for risk in risks), *warnings],
        writes=named(call.writes),
        deletes=named(call.effects.paths(DELETE)),
        rules=list(dict.fromkeys([*call.verdict.details.get("told", ()), *(risk.rule for risk in risks)])),
        safer=[risk.safer for risk in risks if risk.safer],
        notices=list(call.verdict.notices),
    )
