"""A name that has left the file that is named beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.symbols.occurrences import is_declared, is_key, is_used
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.audit.tree import ancestors, join
from lorimer.audit.wording.samples import is_placeholder
from lorimer.code.languages import extension, is_code
from lorimer.prose.inline import CodeSpan

_NAME = re.compile(r"([A-Za-z_]\w{2,})(?:\(.*\))?", re.ASCII)
_FILE = re.compile(r"(?P<file>[\w./-]+\.[a-z]+)(?::[\d-]+|(?:::?|#)(?P<name>[A-Za-z_]\w{2,})(?:\(\))?)?", re.ASCII)
_SENTENCE_END = re.compile(r"[.;!?] |。")
_JOINED = re.compile(r"[ *]+(?:\w+ )?\(?(?:in|from|at|\()[ \[]+")
_LEADS_TO_FILE = re.compile(r"(?:\b(?:in|from|at|of|see)|[(|:–—→-])[ \[*]*$")
_MADE_FROM = re.compile(r"\b(?:derived|generated|built|computed|inferred) from\b")
_FOLLOWS_FILE = re.compile(r"[ *]*(?:'s |[:(–—→의の中-]|(?:exports|defines|declares|holds|has|contains|provides)\b)")
_SETTINGS = ("json", "jsonc", "yml", "yaml", "toml", "ini", "properties")
_IMPORT = re.compile(r"^(?:use|import) [^;()]{0,4000}?(?:;| from )", re.MULTILINE)
_EXPORT = re.compile(r"\bexport \{[^}]*")
_PASSES_ON = re.compile(r"\b(?:export|import) \*|\bpub use .*\*|\binclude!\(")


@dataclass(eq=False)
class PlacementClaim(Claim):
    file: str
    is_its_home: bool = False
    """The text says "X in FILE", and not only both in one sentence."""


class Placements:
    check = "symbol_exists"

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._absent: list[PlacementClaim] = []

    def claims(self, document: AuditedDocument) -> Iterator[PlacementClaim]:
        if not self._context.instructs(document):
            return
        for line in (line for line in self._context.outlines[document.path] if line.spans):
            named = [(span, found) for span in line.spans if (found := _FILE.fullmatch(span.code))]
            for span, found in named:
                if found["name"] and (file := self._resolved(document, found["file"])):
                    yield PlacementClaim(document, line, span.start, span.end, found["name"], file)
            for span in line.spans:
                name = _NAME.fullmatch(span.code)
                beside = _file_beside(line, span, [other for other, _ in named]) if name else ""
                if name and beside and (file := self._resolved(document, beside)):
                    is_its_home = bool(re.match(rf"`\** (?:\w+ )?in \[?`{re.escape(beside)}", line.text[span.end :]))
                    yield PlacementClaim(document, line, span.start, span.end, name[1], file, is_its_home)

    def _resolved(self, document: AuditedDocument, written: str) -> str:
        now = self._context.now
        exact = [path for folder in ancestors(document.base) if now.is_file(path := join(folder, written))]
        files = exact[:1] or now.ending(written)
        # A shipped skill's file of settings is its user's own.
        is_read = is_code(written) or (extension(written) in _SETTINGS and not document.is_shipped)
        return files[0] if len(files) == 1 and is_read else ""

    def test(self, claims: Sequence[PlacementClaim], at: Moment) -> list[Answer]:
        at.prefetch(claim.file for claim in claims)
        answers = [_answer(claim, at.read(claim.file)) for claim in claims]
        if at.commit is None:
            self._absent = [claim for claim, answer in zip(claims, answers, strict=True) if answer is Truth.FALSE]
        return answers

    def explain(self, claim: PlacementClaim, held: Witness | None) -> Account | None:
        cause = f"symbol {claim.name} in {claim.file}"
        if held:
            return Account(f"`{claim.name}` is no longer in {claim.file}", cause)
        if self._is_a_function_of(claim) and claim.name not in self._in_code:
            message = f"`{claim.name}` is not in {claim.file}, or anywhere else in the code"
            return Account(message, cause, frozenset([Signal.STRONG_EVIDENCE]))
        return None

    def _is_a_function_of(self, claim: PlacementClaim) -> bool:
        is_distinct = re.search(r"[a-z][_A-Z]", claim.name) and claim.line.text.startswith(
            "()`", claim.start + len(claim.name)
        )
        return claim.is_its_home and bool(is_distinct) and not is_placeholder(claim.name)

    @cached_property
    def _in_code(self) -> set[str]:
        names = sorted({claim.name for claim in self._absent if self._is_a_function_of(claim)})
        return set(self._context.reader.containing(names, filter(is_code, self._context.tree.files)))


def _places(line: Line, name: CodeSpan, file: CodeSpan, between: str) -> bool:
    """Whether the sentence puts the name in the file: "X … in FILE", or "FILE … X" with the file as its subject."""
    if name.start < file.start:
        return bool(_LEADS_TO_FILE.search(between)) and not _MADE_FROM.search(between)
    return line.starts_item(file.start) or bool(_FOLLOWS_FILE.match(between))


def _file_beside(line: Line, name: CodeSpan, files: list[CodeSpan]) -> str:
    """The only one in its sentence, or the one next to it, or else the one that its list is about."""
    words = line.without_code
    between = {file: words[min(name.end, file.end) : max(name.start, file.start)] for file in files}
    near = [file for file, text in between.items() if not _SENTENCE_END.search(text)]
    if len(near) > 1:
        near = [file for file in near if _JOINED.fullmatch(between[file]) and file.start > name.start]
    near = [file for file in near if _places(line, name, file, between[file])]
    written = [file.code for file in near]
    if not files and line.starts_item(name.start):
        written = re.findall(r"`([^`]+)`", line.parent or line.lead or "".join(line.sections[-1:]))
    found = _FILE.fullmatch(written[0]) if len(written) == 1 else None
    return found["file"] if found else ""


def _is_only_imported(name: str, text: str) -> bool:
    word = re.compile(rf"\b{name}\b")
    return any(map(word.search, _IMPORT.findall(text))) and not any(map(word.search, _EXPORT.findall(text)))


def _answer(claim: PlacementClaim, text: str | None) -> Answer:
    if text is None:
        return Truth.UNCLEAR
    data = text.encode("utf-8", "replace")
    if (is_declared if is_code(claim.file) else is_key)(claim.name, claim.file, data):
        return Witness(claim.file, claim.name)
    if claim.is_its_home and _is_only_imported(claim.name, text):
        return Truth.FALSE
    return Truth.UNCLEAR if is_used(claim.name, claim.file, data) or _PASSES_ON.search(text) else Truth.FALSE
