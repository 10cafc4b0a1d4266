"""The user-scope features: switching them, and what a person should know about their own rules."""

import json
import os
from dataclasses import dataclass, field

from lorimer.app import personal_hooks
from lorimer.app.flags import set_flags
from lorimer.app.personal_hooks import SettingsChange
from lorimer.core import files, jsonc, transaction
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.flags import PERSONAL_FLAGS, Flags
from lorimer.core.personal import LOCATION, SCHEMA, rules_folder, settings_file
from lorimer.core.project import Project
from lorimer.core.text import load
from lorimer.guards import personal_rules
from lorimer.guards.personal import rules_text, section
from lorimer.hook import launcher
from lorimer.hosts.dialects.turns import context_limit
from lorimer.hosts.personal_hooks import HOSTS
from lorimer.work.templates import ensure_templates

_BRIEF_ROOM = 3000
_PLACES_ROOM = 700
_WARN_SHARE = 0.8


@dataclass
class Switched:
    changes: list[SettingsChange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PersonalRule:
    name: str
    path: str
    load: str
    paths: list[str]
    characters: int


def switch_for_user(project: Project, names: list[str], value: bool | None, hosts: tuple[str, ...] = ()) -> Switched:
    """Change flags for every repository, and bring the agents' settings into line with the personal features."""
    if unknown := [host for host in hosts if host not in HOSTS]:
        raise LorimerError(f"`{unknown[0]}` has no user-scope hooks", remedy=f"Use {', '.join(HOSTS)}.")
    is_adding = bool(value) and (not names or any(name in PERSONAL_FLAGS for name in names))
    added = list(hosts or personal_hooks.hosts_in_use()) if is_adding else []
    for host in added:
        personal_hooks.rehearse(host, plans=not names or "plans" in names)
    set_flags(project, "user", names, value)
    result = Switched()
    if names and not any(name in PERSONAL_FLAGS for name in names):
        return result
    on = [name for name in PERSONAL_FLAGS if Flags(project).layers["user"].get(name)]
    if is_adding:
        launcher.install()
    if is_adding and "plans" in on:
        ensure_templates()
    for host in HOSTS:
        is_wanted = bool(on) and (host in added or personal_hooks.is_installed(host))
        try:
            change = personal_hooks.set_personal_hooks(host, on=is_wanted, plans="plans" in on)
        except LorimerError as error:  # the switch has worked, whatever one agent's file is like
            result.warnings.append(f"{error} Then run this again.")
        else:
            result.changes += [change] if change else []
    if any(change.host == "codex" for change in result.changes) and on:
        result.warnings.append("Codex skips new hooks until you approve them: start `codex` and open /hooks.")
    return result


def set_location(location: str) -> None:
    """Choose where worktrees go; an empty location goes back to the default."""
    folder, name = os.path.split(os.path.realpath(settings_file()))
    files.make_private_folder(folder)
    with transaction.exclusive(folder) as plan:
        blob = plan.read(name)
        saved = load(blob.data if blob else json.dumps({"schema": SCHEMA}, indent=2).encode() + b"\n", settings_file())
        document = jsonc.Document(saved.raw, settings_file())
        document.set([LOCATION], location)
        plan.write(name, saved.encode_raw(document.text))
        transaction.apply(plan)


def list_rules() -> list[PersonalRule]:
    rules = personal_rules.load()["rules"]
    return [PersonalRule(r["name"], r["file"], r["load"], r["paths"], len(section(r))) for r in rules]


def rule_findings(project: Project) -> list[Finding]:
    """Rule files that are left out, and a warning from 80% of the room that the tightest agent leaves for the rest."""
    flags, stored = Flags(project), personal_rules.load()
    found = [
        Finding("personal", "error", f"{message}, so this rule is left out", file, line, remedy)
        for file, line, message, remedy in stored["problems"]
    ]
    opening = [rule for rule in stored["rules"] if not (rule["scoped"] and flags.on("rule_delivery"))]
    shared = _BRIEF_ROOM * flags.on("continuity") + _PLACES_ROOM * (flags.on("plans") or flags.on(LOCATION))
    shares = []
    for host in personal_hooks.hosts_in_use():
        limit, size = context_limit(host)
        used = size(rules_text(personal_rules.for_host(opening, host), 1 << 62, size)[0])
        shares.append((used / (limit - shared), host, used, limit - shared, "characters" if size is len else "bytes"))
    share, host, used, room, unit = max(shares, key=lambda row: row[0])
    if share >= _WARN_SHARE:
        message = f"your personal rules take {used:,} of the {room:,} {unit} that the limit of {host} leaves them"
        message += ", so it is only told to read some of them" * (share > 1)
        remedy = "Shorten them, or give some `paths:`, so that they arrive only before a write."
        found.append(Finding("personal", "advice", message, rules_folder(), remedy=remedy, host=host))
    return found
