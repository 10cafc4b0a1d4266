"""Names that one kind of file lists: tasks, environments, services, servers, packages. Only history shows them gone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lorimer.audit.claims.model import Account, Answer, Claim, Truth, Witness
from lorimer.audit.claims.roles import is_sample
from lorimer.audit.commands.check import CHECK
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment

_MAX_FILES = 200
_NAME = r"(?P<name>[A-Za-z][\w.:-]*\w)"
_OPTIONS = r"(?: (?:-f|--file|--profile) \S+| -\S+)*"


class Register(NamedTuple):
    noun: str
    files: tuple[str, ...]
    entry: str
    """What lists the name `%s`."""
    command: str = ""
    """What a command line has before the name."""
    words: str = ""
    """What a sentence has after the name, as in "the `plots` extra"."""


def _in_table(table: str) -> str:
    return rf"^\[{table}(?:\.%s\]|\]\s*\n(?:(?!\[).*\n)*?\"?%s\"?(?:\.\w+)? *=)"


_PYPROJECT, _CARGO = ("pyproject.toml",), ("Cargo.toml",)
_COMPOSE = ("docker-compose*.y*ml", "compose*.y*ml")
_REGISTERS = (
    Register("task", ("Rakefile", "*.rake"), r"\btask[ (]:?[\"']?%s\b", r"\b(?:rake|rails) (?:(?:\w+:)+|(?=\w+_))"),
    Register("environment", ("tox.ini",), r"^\[testenv:%s\]", r"\btox(?: run)? -e "),
    Register("session", ("noxfile.py",), r"^def %s\(", r"\bnox -[se] "),
    Register("task", _PYPROJECT, _in_table(r"tool\.poe\.tasks"), r"\bpoe "),
    Register("script", _PYPROJECT, _in_table(r"tool\.hatch\.envs\.[\w-]+\.scripts"), r"\bhatch run (?:\w+:)?"),
    Register("task", ("pixi.toml",), _in_table(r"(?:feature\.[\w-]+\.)?tasks"), r"\bpixi run "),
    Register("marker", (*_PYPROJECT, "pytest.ini"), r"^\s+\"?%s: [a-zA-Z]", r"\bpytest .*-m (?:not )?", "marker"),
    Register("extra", _PYPROJECT, _in_table(r"project\.optional-dependencies"), r"\binstall .*\w\[", "extra"),
    Register("setting", ("package.json",), r"^\s+\"%s\": \{\s*\"(?:type|default|description)\"", words="setting"),
    Register("alias", (".cargo/config.toml",), _in_table("alias"), r"^cargo "),
    Register("feature", _CARGO, _in_table("features"), words="(?:[Cc]argo )?feature"),
    Register("crate", _CARGO, r"^\[package\]\s*\nname = \"%s\"", words="crate"),
    Register("target", ("Makefile", "*.mk"), r"^%s:(?!=)", words="(?:[Mm]ake(?:file)? )?target"),
    Register(
        "service",
        _COMPOSE,
        r"^services:\s*\n(?:(?:[ #].*)?\n)*?  %s:",
        rf"\bdocker[ -]compose{_OPTIONS} (?:up|run|exec|logs|build|restart){_OPTIONS} ",
    ),
)
_PACKAGE = Register("package", ("package.json",), r"^\{?\s*\"name\": \"%s\"")
_PROGRAM = Register("program", _PYPROJECT, _in_table(r"(?:project|tool\.poetry)\.scripts"), r"^(?=\w+[-_])")
_SCOPED = re.compile(r"@[\w-]+/[\w.-]+")


@dataclass(eq=False)
class ListedClaim(Claim):
    register: Register


def _files(at: Moment, register: Register) -> list[str]:
    return [path for name in register.files for path in at.ending(name) if at.is_file(path)][:_MAX_FILES]


class ListedNames:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        known = [register for register in (*_REGISTERS, _PROGRAM) if _files(context.now, register)]
        self._commands = [(each, re.compile(rf"{each.command}{_NAME}(?![\w/])")) for each in known if each.command]
        self._words = [(each, re.compile(rf"`\** {each.words}\b")) for each in known if each.words]

    def claims(self, document: AuditedDocument) -> Iterator[ListedClaim]:
        if not self._context.instructs(document):
            return
        for snippet in self._context.snippets[document.path]:
            command = " ".join(snippet.words)
            for register, pattern in self._commands:
                if found := pattern.search(command):
                    yield ListedClaim(document, snippet.line, snippet.start, snippet.end, found["name"], register)
        for line in self._context.outlines[document.path]:
            for span in line.spans:
                registers = [register for register, pattern in self._words if pattern.match(line.text, span.end)]
                if _SCOPED.fullmatch(span.code):
                    registers = [_PACKAGE]
                for register in registers:
                    yield ListedClaim(document, line, span.start, span.end, span.code, register)

    def test(self, claims: Sequence[ListedClaim], at: Moment) -> list[Answer]:
        files = {register: _files(at, register) for register in {claim.register for claim in claims}}
        at.prefetch({path for paths in files.values() for path in paths})
        texts = {register: {path: at.read(path) or "" for path in paths} for register, paths in files.items()}
        answers = {key: _answer(*key, texts[key[0]]) for key in {(claim.register, claim.name) for claim in claims}}
        return [answers[claim.register, claim.name] for claim in claims]

    def explain(self, claim: ListedClaim, held: Witness | None) -> Account | None:
        if held is None or is_sample(held.path):
            return None
        message = f"{claim.register.noun} `{claim.name}` is no longer declared in {held.path}"
        return Account(message, f"{held.path} {claim.name}")


def _answer(register: Register, name: str, texts: dict[str, str]) -> Answer:
    """While these files spell it in any way, it may be declared in another."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    naming = {path: text for path, text in texts.items() if name in text and word.search(text)}
    for path, text in naming.items():
        if re.search(register.entry.replace("%s", re.escape(name)), text, re.MULTILINE):
            return Witness(path, name)
    return Truth.UNCLEAR if naming else Truth.FALSE
