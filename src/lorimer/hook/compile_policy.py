"""Builds the policy from the source. This is the slow path, and may import what it likes."""

from typing import Any

from lorimer.core.errors import LorimerError
from lorimer.source.config import SETTINGS, parse_config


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
    return {"settings": settings, "good": good, "notice": notice}


def _tightening(defaults: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Of the settings of a repository that this user never set up, only those that add protection count."""
    adding = (key for key in values if key in SETTINGS and SETTINGS[key].tightens)
    return {key: defaults[key] + values[key] if isinstance(values[key], list) else values[key] for key in adding}
