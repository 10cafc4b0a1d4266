"""Claims that a module exists, where it is spelled as code imports it: `shop.core.log` or `@/lib/log`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.roles import is_sample
from lorimer.audit.commands import check as commands
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.paths import check as paths
from lorimer.audit.paths.former import gone_with
from lorimer.audit.wording.samples import is_placeholder

_DOTTED = r"(?P<name>(?P<top>\w+)(?:\.[a-z_]\w*)+)"
_RUN = re.compile(rf"\bpython[\d.]* -m {_DOTTED}(?!\S)", re.ASCII)
_IMPORTED = re.compile(r"(?:`|\b(?:from|import|use) )(?P<name>(?P<top>[a-z_]\w*)(?:(?:\.|::)\w+)+)(?![\w(])", re.ASCII)
_ALIASED = re.compile(r"(?<=[`\"'])(?:[@~]/|\$(?=lib/))(?P<name>[\w-]+(?:/[\w.-]+)+)(?=[`\"'])", re.ASCII)
_PYTHON = ("", ".py", ".pyi", ".pyx")
_RUST, _JVM = ("", ".rs"), ("", ".java", ".kt")
_DOMAINS = ("com", "org", "io", "net", "dev", "app")
_SCRIPT = ("", ".ts", ".tsx", ".js", ".jsx", ".vue", ".svelte")


@dataclass(eq=False)
class ModuleClaim(Claim):
    path: str
    """Without its extension, and from a folder that only a setting gives."""
    extensions: tuple[str, ...]


def _found(claim: ModuleClaim, at: Moment) -> Answer:
    files = (path for extension in claim.extensions for path in at.ending(claim.path + extension))
    return next(map(Witness, files), Truth.FALSE)


class _Modules:
    def __init__(self, context: AuditContext) -> None:
        self._context = context

    def _is_package(self, name: str) -> bool:
        return bool(self._context.tree.ending(f"{name}/__init__.py"))

    def test(self, claims: Sequence[ModuleClaim], at: Moment) -> list[Answer]:
        return [_found(claim, at) for claim in claims]


class RunModules(_Modules):
    """`python -m shop.cli`, when `shop` is a package of this repository."""

    check = commands.CHECK

    def claims(self, document: AuditedDocument) -> Iterator[ModuleClaim]:
        for snippet in self._context.snippets[document.path]:
            found = _RUN.search(" ".join(snippet.words))
            if found and self._is_package(found["top"]) and not document.is_shipped:
                place = snippet.line, snippet.start, snippet.end
                yield ModuleClaim(document, *place, found["name"], found["name"].replace(".", "/"), _PYTHON)

    def explain(self, claim: ModuleClaim, held: Witness | None) -> Account | None:
        if not held and is_placeholder(claim.name):
            return None
        return Account(f"module `{claim.name}` does not exist", claim.name, frozenset([Signal.STRONG_EVIDENCE]))


class NamedModules(_Modules):
    """Only one that a deleted file explains: `shop.core.log` may as well be a function."""

    check = paths.CHECK

    def claims(self, document: AuditedDocument) -> Iterator[ModuleClaim]:
        if not self._context.instructs(document):
            return
        deleted = self._context.history.deleted.by_stem
        for line in (line for line in self._context.outlines[document.path] if line.spans or line.fence is not None):
            for found in _IMPORTED.finditer(line.text):
                path = re.sub(r"\.|::", "/", found["name"])
                if path.rpartition("/")[2] in deleted and (extensions := self._extensions(found["top"])):
                    path = re.sub(r"^crate/", "src/", path)
                    if not self._is_exported(path):
                        yield ModuleClaim(document, line, *found.span("name"), found["name"], path, extensions)
            for found in _ALIASED.finditer(line.text):
                if found["name"].rpartition("/")[2].partition(".")[0] in deleted:
                    yield ModuleClaim(document, line, *found.span(), found[0], found["name"], _SCRIPT)

    def _extensions(self, top: str) -> tuple[str, ...]:
        """Of the language in which a module's name starts so."""
        if self._is_package(top):
            return _PYTHON
        if top == "crate":
            return _RUST
        return _JVM if top in _DOMAINS else ()

    def _is_exported(self, path: str) -> bool:
        """Its package, or the module that has replaced the package, still offers the name."""
        folder, _, name = path.rpartition("/")
        now = self._context.now
        files = [
            file for end in ("/__init__.py", ".py", "/mod.rs", "/lib.rs", ".rs") for file in now.ending(folder + end)
        ]
        if name[0].isupper():  # a class may share a file with others
            files += [file for home in now.ending(folder) for file in now.children(home)]
        return any(re.search(rf"(?<![\w.]){name}\b", now.read(file) or "") for file in files)

    def explain(self, claim: ModuleClaim, held: Witness | None) -> Account | None:
        tree = self._context.tree
        if held is None or tree.is_ignored(held.path) or is_sample(held.path):
            return None
        renamed = self._context.history.renamed_to(held.path)
        remedy = f"It is now in {renamed}." if renamed else ""
        return Account(f"`{claim.name}` went with {held.path}", gone_with(tree, held.path), remedy=remedy)
