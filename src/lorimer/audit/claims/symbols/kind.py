"""A name that the repository declared, and that nothing in its code uses any more."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit.claims.departures import lives_on_elsewhere
from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.packages import packages_of
from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols import mentions
from lorimer.audit.claims.symbols.names import HyphenatedKey, Subcommand, Symbol
from lorimer.audit.claims.symbols.occurrences import is_private
from lorimer.audit.claims.symbols.search import Leftover, SourceSearch
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, TASKS, AuditedDocument
from lorimer.audit.history import Revision
from lorimer.audit.moment import Moment
from lorimer.audit.tree import within
from lorimer.code.languages import is_code
from lorimer.hosts.table import HOSTS

_FEW = 5
_OPENING = 40
"""The lines of a listing that show what it is."""
_FREE_OPTIONS = ("--help", "--version")
"""A library adds these without their being spelled out."""
_REPORT = re.compile(r"(?i)^\W*(?:output|report|respond|reply)\b|\b(?:output|report) (?:format|template|schema)\b")
_TEST_CASE = re.compile(r"\s*(?:(?:it|test|describe)[( ][\"']|(?:async )?def test_|func Test[A-Z]|@Test\b|#\[test\])")
_IMPORT = re.compile(r"(?:import|from|use) ")
_IMPORT_STYLE = re.compile(r"(?i)\b(?:relative|absolute|named|default|type|alias\w*) (?:\w+ )?imports\b")
_UPGRADING = re.compile(r"(?i)migrat|upgrad|compatib|breaking|legacy")
_SERVES_TOOLS = re.compile(r"(?i)tool|mcp|server|agent|handler|index|main")
_OTHERS_VARIABLE = re.compile(
    r"(?:AWS|AZURE|CARGO|DOCKER|GH|GIT|GITHUB|GOOGLE|HTTPS?|NODE|NPM|OTEL|PYTHON|RUST|UV|XDG)_\w+"
    r"|(?:ANTHROPIC|OPENAI)_\w+|NO_COLOR|[A-Z]{1,4}|DEBUG|EDITOR|PAGER|SHELL|BROWSER|DISPLAY|VERBOSE|"
    + "|".join(rf"{host.program.upper()}_\w+" for host in HOSTS.values() if host.program)
)
"""A library or a tool may go on reading it after the repository's own code has stopped."""


@dataclass(eq=False)
class SymbolClaim(Claim):
    symbol: Symbol


def _folder_of(claim: SymbolClaim) -> str:
    """Where its declaration is sought: a nested document speaks of its own folder, unless the line names a file."""
    return "" if any("/" in span.code and is_code(span.code) for span in claim.line.spans) else claim.document.base


def _is_in_reach(claim: SymbolClaim, path: str) -> bool:
    return within(path, claim.document.base) or path in claim.line.text


def _could_be_shown(claim: SymbolClaim, path: str, at: Moment) -> bool:
    """A listing makes up its own names, and a file's private ones match those by chance unless the text names it."""
    if type(claim.symbol) is not Symbol or posixpath.basename(path) in claim.document.text:
        return True
    return not is_private(claim.name, path, (at.read(path) or "").encode("utf-8", "replace"))


def _is_a_passing_word(claim: SymbolClaim) -> bool:
    """A skill's "find the app_ids" is as often its own shorthand."""
    is_marked = claim.line.fence is not None or claim.line.without_code[claim.start] == " "
    return claim.document.kind == "skills" and claim.name.islower() and not is_marked


def _is_unmarked(claim: SymbolClaim) -> bool:
    """A word of a sentence or a comment, which may have stayed on as the name of an idea."""
    line = claim.line
    if line.fence is not None:
        return bool(re.search(r"(?:^|\s)(?:#|//) ", line.text[: claim.start]))
    return line.is_in_passing(claim.start)


def _is_the_agents_own(claim: SymbolClaim) -> bool:
    """A key of the report that a task asks the agent to write."""
    about = [*claim.line.sections[-1:], claim.line.lead, claim.line.without_code]
    is_key = claim.name[:1].islower() and not claim.line.text.startswith("(", claim.end)
    return claim.document.kind in TASKS and is_key and any(map(_REPORT.search, about))


def _is_a_sample_value(claim: SymbolClaim, home: str) -> bool:
    """A task's listing teaches what it calls, imports or renders. A sample of a test may be about anything."""
    line = claim.line
    if not mentions.is_listing(line):
        return False
    is_under_test = any(map(_TEST_CASE.match, line.passage[:_OPENING])) and role_of(home) is FileRole.SOURCE
    return is_under_test or (
        claim.document.kind not in GENERAL and not mentions.is_invoked(line, claim.start, claim.end)
    )


def _shows_how_to_import(claim: SymbolClaim) -> bool:
    """A rule on the style of imports quotes one, and any other would do."""
    spans = (span.code for span in claim.line.spans if span.start <= claim.start < span.end)
    return any(map(_IMPORT.match, spans)) and bool(_IMPORT_STYLE.search(claim.line.without_code))


def _serves_the_tests(claim: SymbolClaim, home: str, leftover: Leftover) -> bool:
    """A helper of the tests is alive while they use it, and a script may hand a subcommand on to their runner."""
    is_handed_on = type(claim.symbol) is Subcommand and role_of(leftover.path) is FileRole.SUPPORT
    return leftover.is_declaration or role_of(home) is FileRole.SUPPORT or is_handed_on


def _helps_users_upgrade(claim: SymbolClaim) -> bool:
    """A skill that ships to the project's users names what their code may still hold."""
    about = [str(claim.document.parsed.meta.get("name", "")), *claim.line.headings, claim.line.lead]
    return claim.document.is_shipped and any(map(_UPGRADING.search, about))


def _is_anothers_tool(claim: SymbolClaim, home: str) -> bool:
    """An agent's tool often comes from another project's server, and a function here had its name by chance."""
    return bool(re.match(r"`\** tool\b", claim.line.text[claim.end :])) and not _SERVES_TOOLS.search(home)


class Symbols:
    check = "symbol_exists"

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._named: dict[str, set[Symbol]] = {}
        """By document."""
        self._missing: list[SymbolClaim] = []

    @cached_property
    def _programs(self) -> set[str]:
        now = self._context.now
        named = {name for package in packages_of(now) for name in package.programs}
        named |= {path.rpartition("/")[2] for folder in ("cmd", "exe") for path in now.children(folder)}
        named |= {path.split("/")[-2] for path in now.ending("__main__.py") if "/" in path}
        return named | {os.path.basename(self._context.reader.root)}

    def claims(self, document: AuditedDocument) -> Iterator[SymbolClaim]:
        if not self._context.instructs(document) or document.is_shared or not self._context.history.commits:
            return
        found = list(mentions.in_lines(self._context.outlines[document.path]))
        found += mentions.heading_items(self._context.outlines[document.path], self._context.history.deleted.by_stem)
        snippets, is_general = self._context.snippets[document.path], document.kind in GENERAL
        found = mentions.with_commands(found, snippets, self._programs, is_general=is_general)
        self._named[document.path] = {name.symbol for name in found}
        for line, start, symbol in {(name.line.number, name.symbol): name for name in reversed(found)}.values():
            yield SymbolClaim(document, line, start, start + len(symbol.text), symbol.text, symbol)

    def test(self, claims: Sequence[SymbolClaim], at: Moment) -> list[Answer]:
        if at.commit is None:
            self._search = SourceSearch(self._context, {claim.symbol for claim in claims})
            self._missing = [claim for claim in claims if self._today(claim.symbol) is Truth.FALSE]
            return [self._today(claim.symbol) for claim in claims]
        self._read_past(claims, at.commit)
        answers: list[Answer] = []
        for claim in claims:
            homes = [path for path in self._search.declaring(claim.symbol, at.commit) if _is_in_reach(claim, path)]
            # What is ignored today, such as a build's output, has only stopped being committed.
            homes = [path for path in homes if not self._context.tree.is_ignored(path)]
            if mentions.is_listing(claim.line) and self._context.history.is_long:
                homes = [path for path in homes if _could_be_shown(claim, path, at)]
            literal = claim.name if type(claim.symbol) is Symbol else ""
            answers.append(Witness(homes[0], literal) if homes else self._as_file(claim, at))
        return answers

    def _read_past(self, claims: Sequence[SymbolClaim], commit: Revision) -> None:
        """The first question also fetches for those that will follow, unless only one change is audited."""
        folders = {commit: set(map(_folder_of, claims))}
        following = [] if self._context.base else self._missing
        for claim in following:
            path, text, writing = claim.document.path, claim.line.text, self._context.writing
            for asked in filter(
                None, [writing.last_changed(path, text), *writing.first_mentions(path, text, claim.name)]
            ):
                folders.setdefault(asked, set()).add(_folder_of(claim))
        self._missing = []
        self._search.read_past(folders)

    def _as_file(self, claim: SymbolClaim, at: Moment) -> Answer:
        """A module, a component or a package that was declared by the name of its file or folder."""
        deleted, name = self._context.history.deleted, claim.name
        is_distinct = re.search(r"[a-z0-9][A-Z_-]", name) or claim.line.starts_item(claim.start)
        if (
            not is_distinct
            or type(claim.symbol) not in (Symbol, HyphenatedKey)
            or name in self._context.tree.by_stem
            or claim.line.fence is not None
        ):
            return Truth.FALSE
        # A list of modules has those of the tests too.
        roles = [FileRole.SOURCE, FileRole.SUPPORT] if claim.line.starts_item(claim.start) else [FileRole.SOURCE]
        for path in (path for file in deleted.by_stem.get(name, []) for path in deleted.by_name[file]):
            files = filter(at.is_file, [path, *deleted.files_under(path)])
            if _is_in_reach(claim, path) and any(is_code(file) and role_of(file) in roles for file in files):
                return Witness(path)
        return Truth.FALSE

    def _today(self, symbol: Symbol) -> Answer:
        if symbol in self._search.alive:
            return Witness(self._search.alive[symbol])
        if symbol.text.startswith(".") and symbol.text in self._context.tree.by_name:
            return Truth.UNCLEAR
        # A module, a component, a skill or a script may be declared by its file's name alone.
        files = self._context.tree.by_stem.get(symbol.text, [])
        is_file = any(
            role_of(path) or path.startswith(".") for name in files for path in self._context.tree.by_name[name]
        )
        return Truth.UNCLEAR if is_file and not symbol.is_common_word else Truth.FALSE

    def explain(self, claim: SymbolClaim, held: Witness | None) -> Account | None:
        if held is None:
            return None
        leftover = self._search.leftovers.get(claim.symbol)
        signals = {Signal.FOREIGN} if self._is_foreign(claim.document) else set()
        if (leftover and _serves_the_tests(claim, held.path, leftover)) or self._may_be_read_by_others(claim):
            signals.add(Signal.STILL_IN_USE)
        if lives_on_elsewhere(self._context, held.path):
            signals.add(Signal.STILL_IN_USE)
        if _is_a_passing_word(claim) or _is_the_agents_own(claim) or _is_anothers_tool(claim, held.path):
            signals.add(Signal.NOT_ABOUT_HERE)
        if _helps_users_upgrade(claim):
            signals.add(Signal.PAST)
        if _is_unmarked(claim):
            signals.add(Signal.IN_PASSING)
        if _is_a_sample_value(claim, held.path) or _shows_how_to_import(claim):
            signals.add(Signal.ILLUSTRATES)
        message = f"{claim.symbol.noun}`{claim.name}` was declared in {held.path}, and is gone from the code"
        remedy = f"It is left over in {leftover.path}." if leftover and not claim.symbol.is_common_word else ""
        return Account(message, f"symbol {claim.name}", frozenset(signals), remedy)

    def _may_be_read_by_others(self, claim: SymbolClaim) -> bool:
        if claim.name in _FREE_OPTIONS:
            return True
        prefix = claim.name.partition("_")[0].lower()
        if not claim.name.isupper() or prefix in self._programs:
            return False
        if claim.name.isalpha() and claim.line.text[: claim.start].endswith((".", "::")):
            return False
        libraries = (key for package in packages_of(self._context.now) for key in package.requirements)
        is_for_a_library = claim.name.endswith("_API_KEY") and any(prefix in key for key in libraries)
        return is_for_a_library or bool(_OTHERS_VARIABLE.fullmatch(claim.name))

    def _is_foreign(self, document: AuditedDocument) -> bool:
        """A task whose names were mostly never here describes a library, and any match is by chance."""
        named = self._named[document.path]
        unknown = len(named - self._search.once_declared - self._search.alive.keys())
        return document.kind in TASKS and unknown > max(_FEW, len(named) // 2)
