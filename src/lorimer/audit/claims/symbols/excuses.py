"""Why a name that is gone from the code may leave its line true: it is another's, or only a sample."""

import posixpath
import re

from lorimer.audit.claims.departures import lives_on_elsewhere
from lorimer.audit.claims.model import Signal
from lorimer.audit.claims.packages import packages_of
from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols import mentions
from lorimer.audit.claims.symbols.mentions import SymbolClaim
from lorimer.audit.claims.symbols.names import Subcommand, Symbol
from lorimer.audit.claims.symbols.search import Leftover, SourceSearch
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, TASKS, AuditedDocument
from lorimer.audit.tree import stem
from lorimer.hosts.table import HOSTS

_FEW = 5
_FOLDERS_OWN = ("index", "mod", "__init__")
_OPENING = 40
"""The lines of a listing that show what it is."""
_FREE_OPTIONS = ("--help", "--version")
"""A library adds these without their being spelled out."""
_REPORT = re.compile(r"(?i)^\W*(?:output|report|respond|reply)\b|\b(?:output|report) (?:format|template|schema)\b")
_TEST_CASE = re.compile(r"\s*(?:(?:it|test|describe)[( ][\"']|(?:async )?def test_|func Test[A-Z]|@Test\b|#\[test\])")
_IMPORT = re.compile(r"(?:import|from|use) ")
_IMPORT_STYLE = re.compile(r"(?i)\b(?:relative|absolute|named|default|type|alias\w*) (?:\w+ )?imports\b")
_OWNER = re.compile(r"(\w+)\.$")
_LONGEST_OWNER = 60
_ONE_WORD = re.compile(r"[A-Z]?[a-z]+")
_UPGRADING = re.compile(r"(?i)migrat|upgrad|compatib|breaking|legacy")
_SERVES_TOOLS = re.compile(r"(?i)tool|mcp|server|agent|handler|index|main")
_OTHERS_VARIABLE = re.compile(
    r"(?:AWS|AZURE|CARGO|DOCKER|GH|GIT|GITHUB|GOOGLE|HTTPS?|NODE|NPM|OTEL|PYTHON|RUST|UV|XDG)_\w+"
    r"|(?:ANTHROPIC|OPENAI)_\w+|NO_COLOR|[A-Z]{1,4}|DEBUG|EDITOR|PAGER|SHELL|BROWSER|DISPLAY|VERBOSE|"
    + "|".join(rf"{host.program.upper()}_\w+" for host in HOSTS.values() if host.program)
)
"""A library or a tool may go on reading it after the repository's own code has stopped."""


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


def _is_read_by_its_document(claim: SymbolClaim) -> bool:
    """A variable that a task's own commands expand needs no code to read it."""
    is_a_variable = claim.name.isupper() and claim.document.kind not in GENERAL
    return is_a_variable and bool(re.search(rf"\$\{{?{re.escape(claim.name)}\b", claim.document.text))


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


def _names_its_home(document: AuditedDocument, home: str) -> bool:
    """A file such as `index.ts` or `mod.rs` goes by its folder's name."""
    module = stem(posixpath.basename(home))
    if module in _FOLDERS_OWN:
        module = posixpath.basename(posixpath.dirname(home)) or module
    return module.lower() in document.lowered


class SymbolExcuses:
    def __init__(self, context: AuditContext, search: SourceSearch, programs: set[str]) -> None:
        self._context = context
        self._search = search
        self._programs = programs

    def signals(self, claim: SymbolClaim, home: str, named: set[Symbol]) -> set[Signal]:
        """`home` is the file that declared it, and `named` holds all the names of its document."""
        leftover = self._search.leftovers.get(claim.symbol)
        signals = {Signal.FOREIGN} if self._is_foreign(claim.document, named) else set()
        if (leftover and _serves_the_tests(claim, home, leftover)) or self._may_be_read_by_others(claim):
            signals.add(Signal.STILL_IN_USE)
        if lives_on_elsewhere(self._context, home) or _is_read_by_its_document(claim):
            signals.add(Signal.STILL_IN_USE)
        if self._is_anothers_member(claim, home):
            signals.add(Signal.NOT_ABOUT_HERE)
        if _is_a_passing_word(claim) or _is_the_agents_own(claim) or _is_anothers_tool(claim, home):
            signals.add(Signal.NOT_ABOUT_HERE)
        if _helps_users_upgrade(claim):
            signals.add(Signal.PAST)
        if not _names_its_home(claim.document, home):
            signals.add(Signal.UNTIED)
        if _is_unmarked(claim):
            signals.add(Signal.IN_PASSING)
        if _is_a_sample_value(claim, home) or _shows_how_to_import(claim):
            signals.add(Signal.ILLUSTRATES)
        return signals

    def _is_anothers_member(self, claim: SymbolClaim, home: str) -> bool:
        """A single word, as in `t.Fatal`, is the repository's only if the file that declared it knew its owner."""
        owner = _OWNER.search(claim.line.text, max(0, claim.start - _LONGEST_OWNER), claim.start)
        history = self._context.history
        if not (owner and history.is_long and type(claim.symbol) is Symbol and _ONE_WORD.fullmatch(claim.name)):
            return False
        if len(owner[1]) == 1:
            return True
        latest = [change.replaced for change in history.changes.get(home, [])[:_FEW] if change.replaced]
        texts = self._context.reader.past_texts([history.name_at(home, history.commits[0]), *latest])
        return not any(owner[1].lower() in (text or "").lower() for text in [home, *texts])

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

    def _is_foreign(self, document: AuditedDocument, named: set[Symbol]) -> bool:
        """A task, or a page of one, whose names were mostly never here describes a library."""
        unknown = len(named - self._search.once_declared - self._search.alive.keys())
        return document.kind not in GENERAL and unknown > max(_FEW, len(named) // 2)
