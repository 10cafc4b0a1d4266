"""Each sort of name: what declares it, and what keeps it alive. The second is always the easier to meet."""

import re
from dataclasses import dataclass
from typing import ClassVar

from lorimer.audit.claims.roles import is_own_settings
from lorimer.audit.claims.symbols import interfaces
from lorimer.audit.claims.symbols.occurrences import is_declared, is_key, is_used, occurrences

_MAKES_AN_OPTION = re.compile(r"(?i)(?:option|flag|\barg)[\w.:]*\([\"']$")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _spellings(name: str) -> set[str]:
    """Libraries derive `dry-run` from any of these."""
    first, *rest = _words(name)
    humps = "".join(word.title() for word in rest)
    return {name, "_".join([first, *rest]), first + humps, first.title() + humps}


def _origins(name: str) -> list[tuple[str, bytes]]:
    """The fields that a library would derive the name from, each with a text that shows that library in a file."""
    if name.isupper():
        return [(name.lower(), b"Settings")] if "_" in name else []
    if not re.fullmatch(r"[a-z]+(?:[A-Z][a-z0-9]+)+", name):
        return []
    field = interfaces.kebab(name).replace("-", "_")
    found = [(field, b'rename_all = "camelCase"'), (field, b"to_camel")]
    if accessor := re.fullmatch(r"(?:get|set|is)([A-Z])(\w+)", name):
        found.append((accessor[1].lower() + accessor[2], b"lombok"))
    return found


@dataclass(frozen=True)
class Symbol:
    """A function, type, constant, field or environment variable."""

    text: str
    noun: ClassVar[str] = ""
    is_common_word: ClassVar[bool] = False
    """If so, a file of that name or a match in a test says nothing about it."""

    @property
    def spellings(self) -> set[str]:
        # A library may read `APP_LOG_LEVEL` into the field `log_level`, or `app_log_level`.
        if not self.text.isupper() or "_" not in self.text:
            return {self.text, self._exported, *(name for name, _ in _origins(self.text))}
        field = self.text.partition("_")[2].lower()
        return {self.text, self.text.lower(), field} if "_" in field else {self.text, self.text.lower()}

    @property
    def _exported(self) -> str:
        """Go makes a name public by its first letter."""
        return self.text[0].upper() + self.text[1:] if re.match(r"[a-z]+[A-Z]", self.text) else self.text

    @property
    def triggers(self) -> set[frozenset[bytes]]:
        """A file is looked at only if it holds all the words of one of these sets."""
        return {frozenset(word.encode() for word in _words(spelling)) for spelling in self.spellings}

    def is_declared(self, path: str, data: bytes) -> bool:
        return is_declared(self.text, path, data)

    def is_alive(self, path: str, data: bytes) -> bool:
        if is_used(self.text, path, data):
            return True
        if path.endswith(".go") and is_used(self._exported, path, data):
            return True
        if any(sign in data and is_used(name, path, data) for name, sign in _origins(self.text)):
            return True
        prefix = re.escape(self.text.partition("_")[0].encode())
        is_variable = self.text.isupper() and "_" in self.text
        is_derived = is_variable and re.search(rb"[\"']" + prefix + rb"_*[\"']", data, re.IGNORECASE)
        return bool(is_derived) and any(is_used(spelling, path, data) for spelling in self.spellings)


class HyphenatedKey(Symbol):
    """Such as `max-depth`, which a library derives from the field `max_depth`."""

    @property
    def spellings(self) -> set[str]:
        return _spellings(self.text)

    def is_declared(self, path: str, data: bytes) -> bool:
        is_derived = b"kebab-case" in data and is_declared(self.text.replace("-", "_"), path, data)
        return is_derived or is_declared(self.text, path, data)

    def is_alive(self, path: str, data: bytes) -> bool:
        return any(is_used(spelling, path, data) for spelling in self.spellings)


class SampleKey(Symbol):
    """A key in a sample of settings. Code may know it only as a string."""

    noun = "the key "

    def is_declared(self, path: str, data: bytes) -> bool:
        found = occurrences(self.text, path, data)
        is_listed = any(
            re.search(r"(?:[\[,] ?|^\s+)[\"']$", at.before) and re.match(r"[\"'][,\]]", at.after) for at in found
        )
        return is_listed or is_declared(self.text, path, data)


@dataclass(frozen=True)
class Member(Symbol):
    """Such as `print` in `output::print()`. The word is common, so it counts only in its module."""

    module: str = ""
    is_common_word = True

    def _is_in_module(self, path: str) -> bool:
        return self.module in path.rpartition(".")[0].split("/")

    def is_declared(self, path: str, data: bytes) -> bool:
        return not path.endswith(".py") and self._is_in_module(path) and is_declared(self.text, path, data)

    def is_alive(self, path: str, data: bytes) -> bool:
        if f"{self.module}::{self.text}".encode() in data and is_used(f"{self.module}::{self.text}", path, data):
            return True
        if not self._is_in_module(path) and f"mod {self.module} {{".encode() not in data:
            return False
        is_passed_on = re.search(rb"\bpub\S* use [^;]*\b" + self.text.encode() + rb"\b", data)
        return bool(is_passed_on) or any(at.before.endswith("fn ") for at in occurrences(self.text, path, data))


@dataclass(frozen=True)
class Method(Symbol):
    """Such as `post` in `Ledger.post()`. The word is common, so a use counts only beside its type."""

    owner: str = ""
    is_common_word = True

    def is_declared(self, path: str, data: bytes) -> bool:
        return is_declared(self.owner, path, data) and is_declared(self.text, path, data)

    def is_alive(self, path: str, data: bytes) -> bool:
        if self.owner.lower().encode() in data.lower():
            return is_used(self.text, path, data)
        return is_declared(self.text, path, data)  # it may be inherited


class SettingKey(Symbol):
    """Such as `analytics.provider`. Its words are common, so they count only together."""

    noun = "the setting "

    @property
    def spellings(self) -> set[str]:
        return {self.text.split(".")[-2]}

    def _blocks(self, data: bytes) -> list[bytes]:
        """What is indented under the key before the last, or stands in its table."""
        *_, outer, inner = self.text.encode().split(b".")
        if inner not in data:
            return []
        blocks = []
        for found in re.finditer(outer + rb'(?:["?]?:(?: (?:z\.object\()?\{)?|\])[ \t\r]*\n', data):
            start = data.rfind(b"\n", 0, found.start()) + 1
            if indent := re.fullmatch(rb'([ \t]*)"?', data[start : found.start()]):
                end = re.compile(rb"\n(?!%b[ \t]|\r?\n)" % indent[1]).search(data, found.end() - 1)
                blocks.append(data[found.end() : end.end() if end else None])
            elif data.startswith(b"[", start):
                blocks.append(data[found.end() :].partition(b"\n[")[0])
        return blocks

    def _is_set(self, path: str, data: bytes) -> bool:
        inner = self.text.rpartition(".")[2]
        return any(re.match(r"[\"']?\??\s*[:=(]", found.after) for found in occurrences(inner, path, data))

    def is_declared(self, path: str, data: bytes) -> bool:
        is_read = (re.search(r"(?i)(?:get\w*|default)\([\"']$", at.before) for at in occurrences(self.text, path, data))
        if any(is_read) or (is_own_settings(path) and is_key(self.text, path, data)):
            return True
        return any(self._is_set(path, block) for block in self._blocks(data))

    def is_alive(self, path: str, data: bytes) -> bool:
        outer, inner = self.text.split(".")[-2:]
        if inner.encode() not in data:
            return False
        uses = list(occurrences(outer, path, data))
        is_read = any(re.match(rf"[?!]?\.{inner}\b", found.after) for found in uses)
        return is_read or (bool(uses) and any(self._is_set(path, part) for part in self._blocks(data) or [data]))


class RuntimeFile(Symbol):
    """A file outside the repository, which the code names."""

    noun = "the file name "

    def is_declared(self, path: str, data: bytes) -> bool:
        return any(found.after.startswith(("'", '"', "`")) for found in occurrences(self.text, path, data))

    def is_alive(self, path: str, data: bytes) -> bool:
        stem = self.text.rpartition(".")[0]
        return any(found.after.startswith(("'", '"', ".")) for found in occurrences(stem, path, data))

    @property
    def spellings(self) -> set[str]:
        return {self.text.rpartition(".")[0]}


class CommandOption(Symbol):
    noun = "the option "
    is_common_word = True

    @property
    def spellings(self) -> set[str]:
        return _spellings(self.text.removeprefix("--").removeprefix("no-"))

    def is_declared(self, path: str, data: bytes) -> bool:
        return self.text.removeprefix("--") in interfaces.options(data)

    def is_alive(self, path: str, data: bytes) -> bool:
        if is_used(self.text, path, data):
            return True
        found = occurrences(self.text.removeprefix("--"), path, data)
        if any(_MAKES_AN_OPTION.search(at.before) for at in found):  # with a library that is not known here
            return True
        is_distinct = "-" in self.text.removeprefix("--").removeprefix("no-")
        may_declare = is_distinct or any(marker in data for marker in (b"clap", b"typer", b"parseArgs", b"lags()"))
        is_spelled = may_declare and any(is_used(spelling, path, data) for spelling in self.spellings)
        return is_spelled or self.is_declared(path, data)


@dataclass(frozen=True)
class Subcommand(Symbol):
    group: str = ""
    """The subcommand before it. A file that never names the group declares another command of the same name."""
    noun = "the subcommand "
    is_common_word = True

    @property
    def spellings(self) -> set[str]:
        names = _spellings(self.text)
        return names | {f"{name}_{suffix}" for name in names for suffix in ("command", "cmd", "group")}

    def is_declared(self, path: str, data: bytes) -> bool:
        return interfaces.kebab(self.text) in interfaces.subcommands(data) and self._is_in_group(path, data)

    def _is_in_group(self, path: str, data: bytes) -> bool:
        word = max(_words(self.group), key=len, default="")
        # In `@cloud_app.command("sync")` the decorator names the group.
        owners = re.findall(
            rb"@(\w+)_(?:app|group|cli)\.command\([\"']" + re.escape(self.text.encode()) + rb"[\"']", data
        )
        if word and owners:
            return word in path.lower() or any(word.encode() in owner for owner in owners)
        return word in path.lower() or word.encode() in data.lower()

    def is_alive(self, path: str, data: bytes) -> bool:
        """Also as an alias, or where the arguments are told apart by hand or by a library that is not known here."""
        if not (b"ommand" in data or b"argv" in data or b"args" in data):
            return self.is_declared(path, data)
        named = r"(?i)(?:\bcase |==+ |alias.*|(?:name|\buse|command)\s*[:=]\s*|(?:command|cmd)[\w.]*\(|^\s*)[\"'`]$"
        is_named = (
            re.match(r"[\"'`]| [<\[]", found.after) and re.search(named, found.before)
            for found in occurrences(self.text, path, data)
        )
        variant = "".join(word.title() for word in _words(self.text)).encode()
        is_variant = re.search(rb"enum \w*Commands? \{(?:\n(?!\}).*+)*?\n +%b\b" % variant, data)
        is_entry = b"subCommands" in data and is_key(self.text, path, data)
        is_offered = bool(is_variant) or is_entry or any(is_named)
        return (is_offered and self._is_in_group(path, data)) or self.is_declared(path, data)
