"""Builds the policy from the source. This is the slow path, and may import what it likes."""

from typing import Any

from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.source.config import SETTINGS, parse_config
from lorimer.source.rules import tidy_pattern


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
