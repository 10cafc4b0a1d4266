"""Which rules reach which host, at what cost, and how a command is graded."""

import os
from dataclasses import dataclass, field

from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.core.event import BEFORE_TOOL, Event
from lorimer.core.flags import Flags
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.text import decode
from lorimer.core.tokens import estimate_tokens
from lorimer.guards import judge
from lorimer.hook.decide import prepare
from lorimer.hosts.dialects.turns import GAPS
from lorimer.hosts.formats import BY_KIND
from lorimer.hosts.formats.base import read_markdown
from lorimer.hosts.model import Host
from lorimer.hosts.table import find_hosts
from lorimer.shell.effects import DELETE
from lorimer.source.load import load_harness, read_through, walk
from lorimer.sync.compile import compile_harness
from lorimer.sync.output import Compiled, Delivery
from lorimer.sync.run import plan_sync

WHEN = {
    "start": "at the start of every session",
    "path": "when it works on a matching file",
    "listed": "when the model picks it",
    "manual": "when a person asks for it",
    "index": "when the model follows the index",
}


@dataclass
class Applies:
    rule: str
    source: str
    load: str
    paths: list[str]
    channels: dict[str, list[dict[str, str]]]
    """For each target, the files that carry the rule and when they arrive."""
    enforcement: dict[str, str] = field(default_factory=dict)
    """For each target: `blocked` (a pattern denies writes), `advised` (a hook delivers it) or `text only`."""


@dataclass
class Loaded:
    path: str
    when: str
    bytes: int
    tokens: int
    generated: bool = True


@dataclass
class HostView:
    host: str
    measured: bool
    files: list[Loaded] = field(default_factory=list)
    listing: str = ""
    """The names and descriptions of skills and subagents, which are in every request."""
    servers: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def always_on(self) -> tuple[int, int]:
        start = [file for file in self.files if file.when == "start"]
        size = sum(file.bytes for file in start) + len(self.listing.encode())
        return size, sum(file.tokens for file in start) + estimate_tokens(self.listing)


def project_path(project: Project, path: str) -> str:
    relative = project.relative(os.path.realpath(path))
    if relative is None:
        raise LorimerError(f"is outside {project.root}", file=path)
    return relative


def explain_path(project: Project, path: str) -> list[Applies]:
    """`path` is relative to the project, and need not exist."""
    plan = Plan(project.root)
    harness = load_harness(plan)
    compiled = compile_harness(plan, harness)
    by_source: dict[str, list[Delivery]] = {}
    for delivery in compiled.deliveries:
        by_source.setdefault(delivery.source, []).append(delivery)
    probes = [path, f"{path}/_"] if os.path.isdir(project.path(path)) else [path]
    found, flags = [], Flags(project)
    for rule in harness.rules:
        if rule.load == "always" or (rule.load == "paths" and any(globs.matches(rule.paths, p) for p in probes)):
            channels: dict[str, list[dict[str, str]]] = {host.name: [] for host in compiled.hosts}
            for delivery in by_source.get(rule.file, []):
                channels[delivery.host].append({"file": delivery.path, "when": delivery.when})
            blocks, delivers = (
                rule.forbid and flags.on("forbid_patterns"),
                rule.load == "paths" and flags.on("rule_delivery"),
            )
            strength = "blocked" if blocks else "advised" if delivers else "text only"
            enforcement = {host.name: strength if host.hooks else "text only" for host in compiled.hosts}
            found.append(Applies(rule.slug, rule.file, rule.load, list(rule.paths), channels, enforcement))
    return found


def gaps(rules: list[Applies]) -> dict[str, str]:
    """What the targets do not tell the hook."""
    return {host: GAPS[host] for rule in rules if rule.load == "paths" for host in rule.channels if host in GAPS}


def _loaded(path: str, when: str, text: str, *, generated: bool = True) -> Loaded:
    return Loaded(path, when, len(text.encode()), estimate_tokens(text), generated)


def explain_host(project: Project, name: str) -> HostView:
    """Everything that a host loads from the repository once it is in sync."""
    [host] = find_hosts([name])
    sync = plan_sync(Plan(project.root))
    compiled = sync.compiled
    if host not in compiled.hosts:
        raise LorimerError(f"`{host.name}` is not a target", remedy="Add it to `targets` in .lorimer/config.toml.")
    view = HostView(host.name, host.measured)
    own = [delivery for delivery in compiled.deliveries if delivery.host == host.name]
    view.hooks = [delivery.path for delivery in own if delivery.source == "hooks"]
    view.listing = "\n".join(dict.fromkeys(delivery.listing for delivery in own if delivery.listing))
    whens: dict[str, str] = {delivery.path: delivery.when for delivery in own if delivery.source != "hooks"}
    if "start" not in whens.values() and host.always[0].path in compiled.outputs:
        whens[host.always[0].path] = "start"  # it holds only the index
    view.files = [_loaded(path, when, _text(sync.plan, compiled, path)) for path, when in whens.items()]
    view.files += _foreign(sync.plan, compiled, host)
    view.files.sort(key=lambda file: (list(WHEN).index(file.when), file.path))
    files = {channel.path for channel in host.mcp}
    view.servers = sorted({entry.key[-1] for entry in compiled.entries if entry.source and entry.file in files})
    view.notes = [finding.message for finding in sync.findings if finding.host == host.name]
    view.notes += [GAPS[host.name]] if host.name in GAPS else []
    return view


def _text(plan: Plan, compiled: Compiled, path: str) -> str:
    output = compiled.outputs.get(plan.locate(path) or path) or compiled.outputs.get(plan.resolve(path) or path)
    if output and output.format[0] == "pointer":
        return output.data.decode() + _text(plan, compiled, os.path.join(os.path.dirname(path), output.format[1]))
    blob = None if output else read_through(plan, path)
    return (output.data if output else blob.data if blob else b"").decode("utf-8", "replace")


def _foreign(plan: Plan, compiled: Compiled, host: Host) -> list[Loaded]:
    """Files that the host reads and Lorimer does not write."""
    found = {}
    for channel in (channel for channel in host.reads if channel.kind not in ("mcp", "hooks")):
        is_file = channel.kind == "root" and os.path.isfile(plan.absolute(channel.path))
        for path in [channel.path] if is_file else walk(plan, channel.path) if channel.kind != "root" else []:
            real = plan.resolve(path)
            wanted = path.endswith("/SKILL.md" if channel.kind == "skills" else channel.suffix) or is_file
            if not wanted or real is None or real in compiled.outputs or plan.locate(path) in compiled.outputs:
                continue
            try:
                if (blob := read_through(plan, path)) is None:
                    continue
                text = decode(blob.data)
                meta = (BY_KIND["rules"][channel.format].read if channel.kind == "rules" else read_markdown)(text).meta
            except LorimerError:
                continue
            load = meta.get("load") or ("paths" if meta.get("paths") else "always")
            when = {"always": "start", "paths": "path", "manual": "manual"}.get(load, "listed")
            found[real] = _loaded(path, when if channel.kind in ("root", "rules") else "listed", text, generated=False)
    return list(found.values())


@dataclass
class Judgement:
    grade: str
    reasons: list[str]
    writes: list[str]
    deletes: list[str]
    rules: list[str]
    safer: list[str]


def explain_command(project: Project, command: str, cwd: str, shell: str = "bash") -> Judgement:
    """How the guards would grade a command. Nothing runs it, and nothing is recorded."""
    event = Event("claude-code", BEFORE_TOOL, "PreToolUse", os.path.realpath(cwd), {})
    event.tool, event.command, event.shell = "Bash", command, shell
    call = prepare(event, project, record=False)
    judge(call)
    risks = sorted({risk.what: risk for risk in call.risks}.values(), key=lambda risk: -risk.grade)

    def named(paths: list[str]) -> list[str]:
        return sorted(project.relative(path) or path for path in paths)

    return Judgement(
        grade=f"R{risks[0].grade if risks else 0}",
        reasons=[risk.what for risk in risks],
        writes=named(call.writes),
        deletes=named(call.effects.paths(DELETE)),
        rules=list(dict.fromkeys(risk.rule for risk in risks)),
        safer=[risk.safer for risk in risks if risk.safer],
    )
