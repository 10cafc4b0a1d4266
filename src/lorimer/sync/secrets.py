"""Literal secrets in MCP settings, which are never copied into another file."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from lorimer.core import jsonc
from lorimer.core.credentials import is_placeholder, looks_random
from lorimer.core.errors import LorimerError
from lorimer.core.redact import MASK, find_secrets
from lorimer.core.text import load
from lorimer.core.toml import parse_toml
from lorimer.hosts.formats.variables import VARIABLE, variable_name

_END = r"(?:_(?:BASE|VALUE|PROD|DEV|V?\d+))?$"
_PASSWORD_NAME = re.compile(r"(?:PASSWORD|PASSWD|PASSPHRASE|(?:^|_)(?:PASS|PWD))" + _END)
_TOKEN_NAME = re.compile(
    r"(?:TOKEN|SECRET|AUTHORIZATION|COOKIE|(?:API|ACCESS|SECRET|PRIVATE|LICENSE)_?KEY|(?:^|_)PAT)" + _END
)
# These also name modes, files and projects: `--auth oauth`, `JIRA_PROJECT_KEY=SHOP`.
_VAGUE_NAME = re.compile(r"(?:^|_)(?:KEY|CREDENTIALS?|AUTH)" + _END)
_WORD = re.compile(r"[a-z_-]{1,15}2?|[A-Z_]{1,15}")
_PATH = re.compile(r"(?:\.{0,2}/|~|https?://|[A-Za-z]:[\\/]).*|\S+\.(?:json|pem|key|p12|txt|ya?ml)")
_SCHEME = re.compile(r"(?:Bearer|Basic|Token|ApiKey) +", re.IGNORECASE)
_PAIR = re.compile(
    rf"""(?:^|(?<=[\s"'?&;,=]))([\w-]{{1,80}}+)(?:=|["']?: *)["']?(?:{_SCHEME.pattern})?+(?=([^\s"'&;,]{{1,500}}))""",
    re.IGNORECASE,
)
_URL_PARTS = re.compile(r"(?<=[/=])[\w.~%-]{20,}(?=$|[/&?@])")
_URL_PASSWORD = re.compile(r"""://[^\s:/@"']{0,100}:([^\s/"']{3,200})@""")
_Entry = TypeVar("_Entry", bound=Mapping[str, object])


def _names_secret(label: str) -> bool:
    return any(pattern.search(label) for pattern in (_PASSWORD_NAME, _TOKEN_NAME, _VAGUE_NAME))


def _is_named_secret(label: str, value: str) -> bool:
    if len(value) < 4 or VARIABLE.search(value) or label.startswith("NO_"):
        return False
    if _PASSWORD_NAME.search(label):  # a password can start with anything
        return not is_placeholder(value if re.fullmatch(r"\$[A-Z0-9_]+|\$[({].*", value) else value.lstrip("$"))
    if is_placeholder(value) or _PATH.fullmatch(value):
        return False
    return bool(_TOKEN_NAME.search(label) or (_VAGUE_NAME.search(label) and not _WORD.fullmatch(value)))


def _is_random(value: str, least: int) -> bool:
    return looks_random(value, least) and not is_placeholder(value)


def _spans(label: str, value: str) -> list[tuple[int, int]]:
    """Where a value holds a secret, judged by its form or by what it is called."""
    start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
    rest = value[start:]
    unexplained = not (label.endswith("_ID") or rest.startswith("-") or "/" in rest or "@" in rest)
    if _is_named_secret(label, rest) or (unexplained and _is_random(rest, 24)):
        return [(start, len(value))]
    spans = [(secret.start, secret.end) for secret in find_secrets(value)]
    spans += [pair.span(2) for pair in _PAIR.finditer(value) if _is_named_secret(variable_name(pair[1]), pair[2])]
    if "://" in value:
        spans += [part.span() for part in _URL_PARTS.finditer(value) if _is_random(part[0], 20)]
        spans += [part.span(1) for part in _URL_PASSWORD.finditer(value) if not is_placeholder(part[1])]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        overlapped = merged.pop() if merged and start < merged[-1][1] else (start, end)
        merged.append((overlapped[0], max(end, overlapped[1])))
    return merged


def lift_secrets(name: str, server: _Entry, taken: Mapping[str, str] | None = None) -> tuple[_Entry, dict[str, str]]:
    """The server with a variable in place of each secret, and the secrets by variable name.

    `taken` holds the variables that other servers use; one is shared only for the same value.
    """
    lifted: dict[str, str] = {}

    def without_default(found: re.Match[str]) -> str:
        default = found[2] or ""
        if not (_is_random(default, 20) or any(secret.certain for secret in find_secrets(default))):
            return found[0]
        lifted[found[1]] = default
        return f"${{{found[1]}}}"

    def lift(value: Any, label: str, in_env: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: lift(item, variable_name(str(key)), label == "ENV") for key, item in value.items()}
        if isinstance(value, list):
            is_flag = [isinstance(word, str) and word.startswith("-") for word in value]
            flags = [variable_name(w) if flag and "=" not in w else "" for w, flag in zip(value, is_flag, strict=True)]
            return [lift(w, "" if own else flag) for w, own, flag in zip(value, is_flag, ["", *flags], strict=False)]
        if type(value) is int and _PASSWORD_NAME.search(label) and value >= 1000:
            value = str(value)
        if not isinstance(value, str):
            return value
        value = VARIABLE.sub(without_default, value)
        blanked = VARIABLE.sub(lambda found: "${" + "x" * (len(found[0]) - 3) + "}", value)
        for start, end in reversed(_spans(label, blanked)):
            secret, used = value[start:end], {**(taken or {}), **lifted}
            stem = f"{variable_name(name)}_{label if in_env or _names_secret(label) else 'SECRET'}"
            names = [stem, *(f"{stem}_{n}" for n in range(2, len(used) + 3))]
            if in_env and secret == value:
                names.insert(0, label)
            variable = next(n for n in names if used.get(n, secret) == secret)
            lifted[variable] = secret
            value = f"{value[:start]}${{{variable}}}{value[end:]}"
        return value

    return lift(server, ""), lifted


def secrets_in(path: str, data: bytes) -> list[bytes]:
    """The secrets in a settings file, as they are spelled there, the longest first."""
    if not path.endswith((".json", ".jsonc", ".toml", ".yml")):
        return []
    try:
        saved = load(data)
    except LorimerError:
        return []
    found = [saved.raw[secret.start : secret.end] for secret in find_secrets(saved.raw)]
    with suppress(LorimerError):
        value = parse_toml(saved.raw, path) if path.endswith(".toml") else jsonc.JsonText(saved.raw).value
        found += [form for secret in lift_secrets("", value)[1].values() for form in (secret, json.dumps(secret)[1:-1])]
    spelled = {secret.encode(saved.encoding, "replace") for secret in found}
    return sorted(spelled, key=lambda secret: (-len(secret), secret))


def without_secrets(path: str, data: bytes) -> bytes:
    for secret in secrets_in(path, data):
        data = data.replace(secret, MASK.encode())
    return data
