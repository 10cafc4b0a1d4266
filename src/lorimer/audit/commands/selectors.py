"""Claims that what a Python command selects is there: a test, as in `test_cart.py::test_total`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.commands.check import CHECK
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.paths.resolve import Resolver
from lorimer.audit.tree import join
from lorimer.audit.wording.samples import is_placeholder

_SELECTOR = re.compile(r"[\w./-]+\.py(?:::\w+)+")
_STAND_IN = re.compile(r"test_?(?:class|method|function|case|func)\w*", re.IGNORECASE)


@dataclass(eq=False)
class SelectorClaim(Claim):
    file: str


def _answer(at: Moment, claim: SelectorClaim) -> Answer:
    if not (text := at.read(claim.file)):
        return Truth.UNCLEAR
    return Witness(claim.file, claim.name) if re.search(rf"\b{claim.name}\b", text) else Truth.FALSE


class SelectorClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context

    def claims(self, document: AuditedDocument) -> Iterator[SelectorClaim]:
        tree = self._context.tree
        if document.is_shipped:
            return
        for snippet in self._context.snippets[document.path]:
            for word in filter(_SELECTOR.fullmatch, snippet.words[1:]):
                file, *names = word.split("::")
                paths = (join(folder, file) for folder in Resolver(tree, document).working_folders(snippet))
                if path := next((path for path in paths if path in tree.files), ""):
                    yield from (
                        SelectorClaim(document, snippet.line, snippet.start, snippet.end, n, path) for n in names
                    )

    def test(self, claims: Sequence[SelectorClaim], at: Moment) -> list[Answer]:
        return [_answer(at, claim) for claim in claims]

    def explain(self, claim: SelectorClaim, held: Witness | None) -> Account | None:
        if not held and (is_placeholder(claim.name) or _STAND_IN.fullmatch(claim.name)):
            return None
        message = f"test `{claim.name}` is not in {claim.file}"
        rows = (self._context.reader.row_of[claim.file],)
        # In a long history, a test that was never there shows how to select one.
        signals = frozenset([] if self._context.history.is_long else [Signal.STRONG_EVIDENCE])
        return Account(message, f"{claim.file} {claim.name}", signals, rows=rows)
