"""Builds the policy from the source. This is the slow path, and may import what it likes."""

import os
from collections.abc import Callable
from typing import Any

from lorimer.core import globs
from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE, Project
from lorimer.source.blocks import Block
from lorimer.source.compose import Composition, open_packs
from lorimer.source.config import CONFIG, SETTINGS, parse_config
from lorimer.source.files import read_text, read_through, walk
from lorimer.source.load import parse_agent
from lorimer.source.model import Rule
from lorimer.source.packs import PACKS
from lorimer.source.parts import split_rule
from lorimer.source.rules import parse_rule, tidy_pattern

_RULES = f"{SOURCE}/rules"
_KINDS = ("rules", "agents")


def compile_policy(
    project: Project, config: bytes | None, previous: dict[str, Any], *, trusted: bool
) -> dict[str, Any]:
    defaults = {key: setting.default for key, setting in SETTINGS.items()}
    try:
        parsed, plan = parse_config(config or b""), Plan(project.root)
        parsed = Composition(plan, parsed, open_packs(plan, parsed)).config if parsed["packs"] else parsed
        values = good = parsed.values
        notice = ""
    except LorimerError as error:
        stored = previous.get("good")
        values = good = stored if isinstance(stored, dict) else {}
        notice = f"{error} Until then, {'the last good settings' if good else 'the built-in guards'} are in force."
    settings = defaults | (values if trusted else _tightening(defaults, values))
    return {"settings": hook_settings(settings, trusted=trusted), "good": good, "notice": notice}


def hook_settings(values: dict[str, Any], *, trusted: bool) -> dict[str, Any]:
    """Settings as the hook reads them."""
    settings = dict(values)
    for key in (key for key, setting in SETTINGS.items() if setting.globs and key in values):
        settings[key] = [glob.lower() for glob in globs.rooted_all(map(tidy_pattern, values[key]))]
    if not trusted:  # an earlier rule decides, so a mild one from elsewhere could hide a built-in grave one
        settings["guards.rules"] = [rule for rule in values["guards.rules"] if rule["grade"] == "R2"]
    return settings


def _tightening(defaults: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Of the settings of a repository that this user never set up, only those that add protection count."""
    adding = (key for key in values if key in SETTINGS and SETTINGS[key].tightens)
    return {key: defaults[key] + values[key] if isinstance(values[key], list) else values[key] for key in adding}


def _texts(plan: Plan) -> tuple[list[Block], Callable[[Block], str], str]:
    """The rules and subagents in force. When the packs cannot be composed, the project's own, and the reason."""
    try:
        composition = Composition.of(plan)
        return composition.blocks(_KINDS), composition.text, ""
    except LorimerError as error:
        problem = str(error) if os.path.exists(plan.absolute(CONFIG)) else ""
    blocks = []
    for file in (file for file in walk(plan, _RULES) if file.lower().endswith((".md", ".mdc", ".markdown"))):
        name = file[len(_RULES) + 1 :]
        blocks.append(Block("rules", name.rpartition(".")[0], _RULES, name, {}))
    return blocks, lambda block: read_text(read_through(plan, block.file) or Blob(), block.file), problem


def rule_entry(rule: Rule, file: str, text: str) -> tuple[tuple[tuple[str, str], ...], dict[str, Any]]:
    """A rule as the hook reads it: each glob with a word that a matching path must hold, and the rest."""
    entry = {
        "slug": rule.slug,
        "file": file,
        "key": digest(f"{rule.slug}\0{text}", 6),
        "scoped": rule.load == "paths" and bool(text),
        "forbid": [[forbid.pattern, forbid.message] for forbid in rule.forbid],
        "phases": [] if rule.critical else list(rule.phases),
    }
    rooted = (glob.lower() for glob in globs.rooted_all(rule.paths or ["**"]))
    return tuple((glob, globs.required_text(glob)) for glob in rooted), entry


def compile_rules(
    project: Project, previous: dict[str, Any], old_texts: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The index, with rules grouped by their globs, and the texts. A broken rule file keeps its last good form."""
    blocks, text_of, problem = _texts(Plan(project.root))
    last_good = {rule["file"]: (pairs, rule) for pairs, rules in previous.get("groups") or [] for rule in rules}
    groups: dict[tuple[tuple[str, str], ...], list[dict[str, Any]]] = {}
    texts, agents = {}, previous.get("agents", {}) if problem else {}
    broken = [file for file in last_good if problem and file.startswith(f"{PACKS}/")]
    problems = [f"{problem} Until then, the packs' last good rules are in force."] * bool(broken)
    for block in blocks:
        try:
            if block.kind == "agents":
                agent = parse_agent(block, text_of(block))
                agents |= {} if agent.required_rules is None else {agent.name: list(agent.required_rules)}
                continue
            rule = split_rule(parse_rule(block.slug, block.file, text_of(block), []))[0]
        except LorimerError as error:
            problems.append(f"{error} Until then, its last good form is in force.")
            broken += [block.file] * (block.file in last_good)
            continue
        if rule.load == "paths" or rule.forbid:
            pairs, entry = rule_entry(rule, rule.file, rule.body)
            groups.setdefault(pairs, []).append(entry)
            texts[entry["key"]] = rule.body
    for pairs, entry in map(last_good.__getitem__, broken):
        groups.setdefault(tuple((glob, word) for glob, word in pairs), []).append(entry)
        texts[entry["key"]] = old_texts.get(entry["key"], "")
    return {"groups": list(groups.items()), "agents": agents, "problems": problems}, texts
