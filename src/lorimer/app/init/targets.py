"""Which agents a repository is set up for, and why."""

import os
import shutil

from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.plan import Plan
from lorimer.hosts.table import CHANNELS, DEFAULT_TARGETS, HOSTS, find_hosts, implied_targets, shown_by
from lorimer.source.compose import Composition
from lorimer.source.config import CONFIG
from lorimer.sync.importer.scan import Scan


def agents_in_use(plan: Plan, found: Scan) -> dict[str, str]:
    """The agents that the repository has files for, each with the evidence."""
    evidence = [(file.path, file.channel) for file in found.files]
    evidence += [(c.path, c) for c in CHANNELS if c.kind == "hooks" and os.path.exists(plan.absolute(c.path))]
    targets = {name: f"a target of {tool.name}" for tool in found.tools for name in tool.targets}
    for path, channel in evidence:
        if not channel.sign or channel.sign.encode() in (read_bytes(plan.absolute(path)) or b""):
            targets = dict.fromkeys(shown_by(channel), f"found {path}") | targets
    for host in HOSTS.values():
        for sign in host.signs:
            if os.path.exists(plan.absolute(sign)):
                targets.setdefault(host.name, f"found {sign}")
    return targets


def _detect(plan: Plan, found: Scan) -> dict[str, str]:
    if in_use := agents_in_use(plan, found):
        return in_use
    installed = {host.name: "installed here" for host in HOSTS.values() if host.program and shutil.which(host.program)}
    return installed or dict.fromkeys(DEFAULT_TARGETS, "the default")


def choose_targets(plan: Plan, found: Scan, asked: list[str] | None) -> dict[str, str]:
    if asked is not None:
        targets = {host.name: "you asked" for host in find_hosts(asked)}
    elif names := Composition.of(plan).config.settings.targets:
        return {host.name: "configured" for host in find_hosts(names, CONFIG)}
    else:
        targets = _detect(plan, found)
    for name, channel in implied_targets(targets, {file.channel for file in found.files}).items():
        targets.setdefault(name, f"found {channel.path}")
    if not targets:
        raise LorimerError("--targets names no agent", remedy=f"The agents are {', '.join(HOSTS)}.")
    return {name: targets[name] for name in HOSTS if name in targets}
