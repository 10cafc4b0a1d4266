"""Literal secrets in MCP settings, which are never copied into another file."""

import re
from typing import Any

from lorimer.core.credentials import is_placeholder, looks_random
from lorimer.core.redact import find_secrets
from lorimer.hosts.formats.variables import VARIABLE, variable_name

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:TOKEN|SECRET|PASSWORD|PASSWD|PASS|PWD|PAT|APIKEY|KEY|CREDENTIALS?|AUTH|AUTHORIZATION|COOKIE)$"
)
_SCHEME = re.compile(r"(?:Bearer|Basic|Token|ApiKey) +", re.IGNORECASE)
_URL_PARTS = re.compile(r"(?<=[/=])[\w.~%-]{20,}(?=$|[/&?])")


def _spans(label: str, value: str) -> list[tuple[int, int]]:
    """Where a value holds a secret, judged by its form or by what it is called."""
    start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
    rest = value[start:]
    literal = not (VARIABLE.search(rest) or is_placeholder(rest) or rest.startswith(("/", "./", "~", "http", "-")))
    if literal and (
        (len(rest) >= 4 and _SECRET_NAME.search(label)) or looks_random(rest, 24) > ("/" in rest or "@" in rest)
    ):
        return [(start, len(value))]
    spans = [(secret.start, secret.end) for secret in find_secrets(value)]
    if not spans and "://" in value:
        spans = [part.span() for part in _URL_PARTS.finditer(value) if looks_random(part[0], 20)]
    return spans


def lift_secrets(name: str, server: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The server with a variable in place of each secret, and the secrets by variable name."""
    lifted: dict[str, str] = {}

    def lift(value: Any, label: str, in_env: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: lift(item, variable_name(key), label == "ENV") for key, item in value.items()}
        if isinstance(value, list):
            flags = [
                variable_name(w) if isinstance(w, str) and w.startswith("-") and "=" not in w else "" for w in value
            ]
            return [lift(item, flag) for item, flag in zip(value, ["", *flags], strict=False)]
        if not isinstance(value, str):
            return value
        for start, end in reversed(_spans(label, value)):
            whole = in_env and (start, end) == (0, len(value))
            stem = label if whole else f"{variable_name(name)}_{label if _SECRET_NAME.search(label) else 'SECRET'}"
            names = (stem, *(f"{stem}_{number}" for number in range(2, len(lifted) + 3)))
            variable = next(n for n in names if lifted.get(n, value[start:end]) == value[start:end])
            lifted[variable] = value[start:end]
            value = f"{value[:start]}${{{variable}}}{value[end:]}"
        return value

    return lift(server, ""), lifted
