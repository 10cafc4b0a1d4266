"""Builds the policy from the source. This is the slow path, and may import what it likes."""

from typing import Any

from lorimer.core import globs
from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.source.config import SETTINGS, parse_config
from lorimer.source.load import read_text, read_through, walk
from lorimer.source.rules import parse_rule, tidy_pattern


def compile_policy(config: bytes | None, previous: dict[str, Any], *, trusted: bool) -> dict[str, Any]:
    defaults = {key: setting.default for key, setting in SETTINGS.items()}
    try:
        values, notice = parse_config(config or b"").values, ""
        good = values
    except LorimerError as error:
        stored = previous.get("good")
        values = good = stored if isinstance(stored, dict) else {}
        notice = f"{error} Until then, {'the last good settings' if good else 'the built-in guards'} are in force."
    settings = defaults | (values if trusted else _tightening(defaults, values))
    for key in (key for key, setting in SETTINGS.items() if setting.globs):
        settings[key] = [glob.lower() for glob in globs.rooted_all(map(tidy_pattern, settings[key]))]
    if not trusted:  # an earlier rule decides, so a mild one of the repository's could hide a built-in grave one
        settings["guards.rules"] = [rule for rule in settings["guards.rules"] if rule["grade"] == "R2"]
    return {"settings": settings, "good": good, "notice": notice}


def _tightening(defaults: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Of the settings of a repository that this user never set up, only those that add protection count."""
    adding = (key for key in values if key in SETTINGS and SETTINGS[key].tightens)
    return {key: defaults[key] + values[key] if isinstance(values[key], list) else values[key] for key in adding}


def compile_rules(
    project: Project, previous: dict[str, Any], old_texts: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The index, with rules grouped by their globs, and the texts. A broken rule file keeps its last good form."""
    plan, folder = Plan(project.root), f"{SOURCE}/rules"
    last_good = {rule["file"]: (pairs, rule) for pairs, rules in previous.get("groups") or [] for rule in rules}
    groups: dict[tuple[tuple[str, str], ...], list[dict[str, Any]]] = {}
    texts, problems = {}, []
    for file in (file for file in walk(plan, folder) if file.lower().endswith((".md", ".mdc", ".markdown"))):
        try:
            blob = read_through(plan, file)
            rule = parse_rule(
                file[len(folder) + 1 :].rpartition(".")[0], file, read_text(blob, file) if blob else "", []
            )
        except LorimerError as error:
            problems.append(f"{error} Until then, its last good form is in force.")
            if file in last_good:
                pairs, entry = last_good[file]
                groups.setdefault(tuple((glob, word) for glob, word in pairs), []).append(entry)
                texts[entry["key"]] = old_texts.get(entry["key"], "")
            continue
        if rule.load == "paths" or rule.forbid:
            rooted = [glob.lower() for glob in globs.rooted_all(rule.paths or ["**"])]
            key = digest(f"{rule.slug}\0{rule.body}", 6)
            entry = {"slug": rule.slug, "file": file, "key": key, "scoped": rule.load == "paths" and bool(rule.body)}
            entry["forbid"] = [[forbid.pattern, forbid.message] for forbid in rule.forbid]
            groups.setdefault(tuple((glob, globs.required_text(glob)) for glob in rooted), []).append(entry)
            texts[key] = rule.body
    return {"groups": list(groups.items()), "problems": problems}, texts
