"""Reads .lorimer/config.toml."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.project import SOURCE
from lorimer.core.text import decode, stray_character

CONFIG = f"{SOURCE}/config.toml"
SCHEMA = 1
PACK_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
UNITS = ("lines", "bytes", "tokens")


@dataclass(frozen=True)
class Setting:
    default: Any
    summary: str
    tightens: bool = False
    """Whether it can only add protection, and so counts in a repository that the user never set up."""
    globs: bool = False
    check: Callable[[Any], str] | None = None
    """Says what is wrong with a value that is more than a list of strings."""


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _check_lists(table: dict[str, Any]) -> str:
    return "" if all(map(_is_strings, table.values())) else "should hold a list of strings for each name"


def _tables(required: str, optional: str) -> Callable[[list[Any]], str]:
    def check(tables: list[Any]) -> str:
        for table in tables:
            known = isinstance(table, dict) and set(table) <= {*required.split(), *optional.split()}
            if (
                not known
                or not _is_strings(list(table.values()))
                or not all(table.get(key, "").strip() for key in required.split())
            ):
                return (
                    f"should be tables of strings, with {required.replace(' ', ' and ')}, and perhaps "
                    f"{optional.replace(' ', ' or ')}"
                )
        return ""

    return check


def _check_rules(rules: list[Any]) -> str:
    for rule in rules:
        if not isinstance(rule, dict) or not _is_strings(list(rule.values())) or not rule.get("command", "").strip():
            return "should be tables of strings, each with a `command`"
        rule["grade"] = rule.get("grade", "R2").upper()
        if rule["grade"] not in ("R1", "R2") or not set(rule) <= {"command", "grade", "reason", "safer"}:
            return 'takes `command`, `grade` ("R1" or "R2"), `reason` and `safer`'
    return ""


def _check_packs(packs: dict[str, Any]) -> str:
    for name, pack in packs.items():
        if not PACK_NAME.fullmatch(name):
            return f"has the name `{name}`, which should be lower-case letters, digits and hyphens"
        packs[name] = {"source": pack} if isinstance(pack, str) else pack
    return _tables("source", "ref path")(list(packs.values()))


def check_variables(variables: dict[str, Any]) -> str:
    for name, value in variables.items():
        if not isinstance(value, (str, int, float)) or "\n" in str(value):
            return f"has `{name}`, which should be one line of text"
    return ""


def _check_budgets(budgets: dict[str, Any]) -> str:
    tables = [value for value in budgets.values() if isinstance(value, dict)]
    limits = [pair for table in (budgets, *tables) for pair in table.items() if not isinstance(pair[1], dict)]
    fine = all(unit in UNITS and type(limit) is int and limit > 0 for unit, limit in limits)
    return "" if fine else "takes `lines`, `bytes` and `tokens` as positive numbers, for every host or under one's name"


def _check_models(models: dict[str, Any]) -> str:
    names = [name for value in models.values() for name in (value.values() if isinstance(value, dict) else [value])]
    return "" if _is_strings(names) else "should hold a model's name for each role"


def _one_of(*choices: str) -> Callable[[str], str]:
    return lambda value: "" if value in choices else "should be " + " or ".join(f'"{choice}"' for choice in choices)


SETTINGS = {
    "schema": Setting(SCHEMA, "The version of this file's format."),
    "targets": Setting([], "The agents to write files for."),
    "packs": Setting({}, "Each pack's `source`, and perhaps `ref` and `path`.", check=_check_packs),
    "profile": Setting("", "The profile that chooses the packs' blocks."),
    "blocks": Setting([], "Blocks to use besides the profile's."),
    "extensions": Setting([], "Stack extensions to use besides the profile's."),
    "disable": Setting([], "Blocks and extensions to leave out."),
    "variables": Setting({}, "Values for `{{ name }}`.", check=check_variables),
    "mode": Setting("team", "The working mode.", check=_one_of("solo", "team", "production")),
    "budgets": Setting({}, "The most always-on `lines`, `bytes` and `tokens`.", check=_check_budgets),
    "sync.keep": Setting([], "Files, or settings entries as `file#name`, that sync never writes."),
    "guards.protected_branches": Setting(["main", "master"], "Branch names; `*` is a wildcard.", tightens=True),
    "guards.strict": Setting(False, "Deny a tool call when the hook crashes or runs out of time.", tightens=True),
    "guards.rules": Setting([], "Commands of the project's own to grade.", tightens=True, check=_check_rules),
    "guards.exceptions": Setting([], "Command patterns that the command guard lets pass."),
    "guards.allow": Setting({}, "For each program, the only subcommands allowed.", tightens=True, check=_check_lists),
    "guards.precious": Setting([], "Ignored paths that cannot be made again.", tightens=True, globs=True),
    "guards.regenerable": Setting([], "Paths that can be made again.", globs=True),
    "guards.secret_exceptions": Setting([], "Paths that the secret guard does not read.", globs=True),
    "rules.deliver": Setting(
        "inline", "Whether a denial carries rules' text, or lists their files.", check=_one_of("inline", "read")
    ),
    "lint.checkers": Setting([], "The project's own checkers.", check=_tables("command paths", "name severity")),
    "lint.timeout_seconds": Setting(30, "How long one checker may take."),
    "breaker.warnings": Setting(15, "Warnings that halt a session; 0 for no limit."),
    "breaker.critical": Setting(30, "Critical findings that halt a session."),
    "breaker.repeats": Setting(3, "Repeats in a row of one finding that halt a session."),
    "change_size.files": Setting(3, "Changed files that earn advice."),
    "change_size.lines": Setting(100, "Changed lines that earn advice."),
    "change_size.many_files": Setting(5, "Changed files that earn stronger advice."),
    "verification.commands": Setting([], "Patterns of the commands that count as a check."),
    "context.calls": Setting(50, "Tool calls at which a handoff is suggested."),
    "context.many_calls": Setting(80, "Tool calls at which a handoff is suggested again."),
    "context.percent": Setting(70, "The share of the context at which a handoff is suggested, where it is known."),
    "context.high_percent": Setting(85, "The share of the context at which a handoff is suggested again."),
    "judged": Setting([], "Hooks that a model judges.", check=_tables("name prompt", "tools model")),
    "dispatch.models": Setting({}, "The model for each role, for every host or under one's name.", check=_check_models),
    "dispatch.timeout_minutes": Setting(30, "How long a headless task may take."),
    "dispatch.shell": Setting(True, "Whether a headless task may run commands without the agent's own permission."),
    "retention.days": Setting(400, "How long the log is kept; it is dropped by whole months."),
    "undo.snapshot_megabytes": Setting(500, "The most that one snapshot may hold."),
    "undo.total_megabytes": Setting(2000, "The most that a repository's snapshots may hold together."),
    "undo.keep_days": Setting(14, "How long a snapshot is kept."),
}
ALIASES = {
    "deliver": "rules.deliver",
    "guards.deliver": "rules.deliver",
    "strict": "guards.strict",
    "protected_branches": "guards.protected_branches",
}
_NAMES = ("targets", "mode", "rules.deliver")
_KINDS = {bool: "true or false", int: "a whole number", str: "a string", list: "a list of strings", dict: "a table"}


@dataclass
class Config:
    values: dict[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    text: str = ""
    file: str = CONFIG

    def __getitem__(self, key: str) -> Any:
        return self.values.get(key, SETTINGS[key].default)

    def line_of(self, key: str) -> int:
        name = re.escape(key.rpartition(".")[2]).replace("_", "[_-]")
        found = re.search(rf"^[ \t]*\[*(?:[\w-]+\.)*{name}[ \t]*[=\]]", self.text, re.MULTILINE | re.IGNORECASE)
        return self.text.count("\n", 0, found.start()) + 1 if found else 0


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(choices), 1)
    return f"Did you mean `{close[0]}`?" if close else ""


def parse_toml(text: str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else text.count("\n") + 1
        message += stray_character("".join(text.split("\n")[line - 1 : line]))
        raise LorimerError(f"is not valid TOML: {message}", file=file, line=line, remedy="Correct it.") from None


def parse_config(data: bytes) -> Config:
    config = Config(text=decode(data, CONFIG))
    read_table(config, parse_toml(config.text, CONFIG))
    if config["schema"] > SCHEMA:
        message = f"has schema {config['schema']}, and this version reads up to {SCHEMA}"
        raise LorimerError(message, file=CONFIG, line=config.line_of("schema"), remedy="Upgrade Lorimer.")
    return config


def plain_key(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {plain_key(name): value for name, value in table.items()}


def _tidied(key: str, value: Any) -> Any:
    """A value without the capitals, quotes and stray spaces that cannot change its meaning."""
    kind = type(SETTINGS[key].default)
    if isinstance(value, list):
        return [plain_keys(item) if isinstance(item, dict) else _tidied(key, item) for item in value]
    if isinstance(value, dict) and key == "budgets":
        return {name.lower(): _tidied(key, limit) for name, limit in value.items()}
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if kind is bool and word in ("true", "false"):
        return word == "true"
    if (kind is int or key == "budgets") and re.fullmatch(r"[0-9]{1,18}", word):
        return int(word)
    return word if key in _NAMES else value.strip()


def read_table(config: Config, table: dict[str, Any], prefix: str = "") -> None:
    for name, value in table.items():
        key = prefix + plain_key(name)
        key = ALIASES.get(key, key)
        if key in SETTINGS:
            value = _checked(config, key, _tidied(key, value))
            config.values[key] = value or config.values.get(key, value)
        elif isinstance(value, dict):
            read_table(config, value, key + ".")
        else:
            message, remedy = f"unknown setting `{key}` is ignored", did_you_mean(key, SETTINGS)
            config.findings.append(Finding("source", "advice", message, config.file, config.line_of(key), remedy))


def _checked(config: Config, key: str, value: Any) -> Any:
    kind = type(SETTINGS[key].default)
    if kind is list and isinstance(value, str):
        value = [part.strip() for part in value.split(",") if part.strip()]
    check = SETTINGS[key].check
    wrong = (
        type(value) is not kind
        or (kind is list and not check and not _is_strings(value))
        or (kind is int and value < 0)
    )
    if problem := f"should be {_KINDS[kind]}" if wrong else check and check(value):
        raise LorimerError(f"`{key}` {problem}", file=config.file, line=config.line_of(key))
    return value
