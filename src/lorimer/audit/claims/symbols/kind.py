"""A name that the repository declared, and that nothing in its code uses any more."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from lorimer.audit.claims.model import Account, Answer, Truth, Witness
from lorimer.audit.claims.packages import packages_of
from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols import mentions
from lorimer.audit.claims.symbols.excuses import SymbolExcuses
from lorimer.audit.claims.symbols.mentions import SymbolClaim
from lorimer.audit.claims.symbols.names import HyphenatedKey, Subcommand, Symbol
from lorimer.audit.claims.symbols.occurrences import is_private
from lorimer.audit.claims.symbols.search import SourceSearch
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.history import Revision
from lorimer.audit.moment import Moment
from lorimer.audit.tree import within
from lorimer.code.languages import is_code

_ROUTED = re.compile(r"(?:^|/)(?:cli|commands)/[\w-]+\.[cm]?[jt]sx?$")
"""Libraries such as oclif make a subcommand of each such file."""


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
        paths = (path for name in files for path in self._context.tree.by_name[name])
        if type(symbol) is Subcommand:
            return Truth.UNCLEAR if any(map(_ROUTED.search, paths)) else Truth.FALSE
        is_file = any(role_of(path) or path.startswith(".") for path in paths)
        return Truth.UNCLEAR if is_file and not symbol.is_common_word else Truth.FALSE

    def explain(self, claim: SymbolClaim, held: Witness | None) -> Account | None:
        if held is None:
            return None
        leftover = self._search.leftovers.get(claim.symbol)
        excuses = SymbolExcuses(self._context, self._search, self._programs)
        signals = excuses.signals(claim, held.path, self._named[claim.document.path])
        message = f"{claim.symbol.noun}`{claim.name}` was declared in {held.path}, and is gone from the code"
        remedy = f"It is left over in {leftover.path}." if leftover and not claim.symbol.is_common_word else ""
        return Account(message, f"symbol {claim.name}", frozenset(signals), remedy)
