"""Claims that a script, target, recipe, task, feature or extra is declared. This machine's PATH is never consulted."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lorimer.audit import fixes
from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.commands.manifests import Manifests, ProjectManifest
from lorimer.audit.commands.runners import ManifestQuery, bare_script, requests
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.paths.resolve import Resolver
from lorimer.audit.snippets import Snippet
from lorimer.audit.tree import join
from lorimer.audit.wording.samples import is_an_example, is_placeholder
from lorimer.core.wildcard import match_name

CHECK = "command_runs"
_NAME = re.compile(r"[A-Za-z@][\w:./-]*\w")
_PROGRAMS = {
    "tsc": "typescript", "tsgo": "typescript", "changeset": "changesets", "ng": "angular", "sb": "storybook",
    "run-p": "npm-run-all", "run-s": "npm-run-all", "svelte-kit": "sveltejs", "django-admin": "django",
    "lint-imports": "import-linter", "py.test": "pytest", "sphinx-build": "sphinx", "jupyter": "notebook",
}  # fmt: skip
_ALWAYS_THERE = ("python", "python3", "pip", "node", "bash", "sh", "env", "make", "git", "which")
_STAND_IN = re.compile(r"^(?:crate|package|pkg|module|binary)$")
_OTHER_CHECKOUT = re.compile(r"\b(?:git|gh repo) clone\b")

_OWN = 2
"""So many of this project's less usual commands are not in a document by chance."""
_USUAL = {"build", "test", "lint", "dev", "start", "format", "check", "typecheck", "clean", "install"}


@dataclass(eq=False)
class CommandClaim(Claim):
    snippet: Snippet
    query: ManifestQuery
    folders: list[str]
    """Where it may be meant to run."""

    @property
    def is_pinned(self) -> bool:
        return bool(self.snippet.folders or self.query.member or self.query.folder is not None)


def _is_program(name: str, manifests: list[ProjectManifest]) -> bool:
    wanted = _PROGRAMS.get(name, name).lower()
    packages = {package for manifest in manifests for package in manifest.dependencies if wanted in package}
    return name in _ALWAYS_THERE or any(
        wanted in (package, *re.split(r"[@/]", package), *re.split(r"[@/_-]", package)) for package in packages
    )


def _members(manifests: Manifests, query: ManifestQuery, pattern: str) -> list[ProjectManifest]:
    member = pattern.strip(".^!{}/")
    return [
        manifest
        for manifest in manifests.every(query.kind)
        if any(
            match_name(member, name) for name in (manifest.title, manifest.title.rpartition("/")[2], manifest.folder)
        )
    ]


def _candidates(manifests: Manifests, claim: CommandClaim) -> list[ProjectManifest]:
    query, folders = claim.query, claim.folders
    if query.member:
        return _members(manifests, query, query.member)
    if query.folder is not None:
        folders = [path for folder in folders if manifests.at.is_folder(path := join(folder, query.folder))]
    found = [manifest for folder in folders if (manifest := manifests.nearest(query.kind, folder))]
    if found and found[0].is_workspace and (query.kind == "cargo" or query.noun == "entry point"):
        return found + manifests.every(query.kind)  # it offers what its members do
    return found


def _named_around(claim: CommandClaim, manifests: list[ProjectManifest]) -> Iterator[ProjectManifest]:
    """Those whose package the text around the command is about."""
    line = claim.line
    around = " ".join([*line.headings, line.lead, line.parent, claim.snippet.comment, line.text])
    around += " ".join([" ", claim.document.path, *claim.document.patterns])
    for manifest in manifests:
        if any(
            word and word.lower() in around.lower() for word in (manifest.title, posixpath.basename(manifest.folder))
        ):
            yield manifest


def _answer(manifests: Manifests, claim: CommandClaim) -> Answer:
    query = claim.query
    if query.noun == "package":
        named = _members(manifests, query, query.name)
        return Witness(named[0].path, named[0].title) if named else Truth.FALSE
    candidates = _candidates(manifests, claim)
    if manifest := next((manifest for manifest in candidates if manifest.declares(query.noun, query.name)), None):
        return manifest.witness(query.noun, query.name)
    if not candidates and (claim.is_pinned or not claim.folders):
        return Truth.UNCLEAR  # the missing folder or package is a claim of its own
    every = manifests.every(query.kind)
    if query.or_program and _is_program(query.name, every):
        return Truth.UNCLEAR
    others = [manifest for manifest in every if manifest.declares(query.noun, query.name)]
    if not claim.is_pinned and (manifest := next(_named_around(claim, others), None)):
        return manifest.witness(query.noun, query.name)
    return Truth.UNCLEAR if others and not candidates else Truth.FALSE


class CommandClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._today = Manifests(context.now)
        self._then = lru_cache(maxsize=8)(Manifests)
        self._declared: dict[str, set[str]] = {}
        self._missing: dict[str, set[str]] = {}
        """By document, the names that it gets right and wrong today."""

    def claims(self, document: AuditedDocument) -> Iterator[CommandClaim]:
        if document.is_shipped:
            return
        resolver = Resolver(self._context.tree, document)
        asked = [(s, query) for s in self._context.snippets[document.path] for query in requests(s.words)]
        for line in self._context.outlines[document.path]:
            for span in line.spans:
                if query := bare_script(span.code, line.text[span.end :]):
                    asked.append((Snippet(line, [span.code], (), span.start, span.end), query))
        for snippet, query in asked:
            if _NAME.fullmatch(query.name) and not query.name.isupper():
                place = snippet.line, snippet.start, snippet.end
                yield CommandClaim(document, *place, query.name, snippet, query, resolver.working_folders(snippet))

    def test(self, claims: Sequence[CommandClaim], at: Moment) -> list[Answer]:
        answers = [_answer(self._then(at) if at.commit else self._today, claim) for claim in claims]
        for claim, answer in zip(claims, answers, strict=True):
            if at.commit is None and answer is not Truth.UNCLEAR and not claim.query.needs_history:
                names = self._missing if answer is Truth.FALSE else self._declared
                names.setdefault(claim.document.path, set()).add(claim.name)
                if len(self._declared.get(claim.document.path, set()) - _USUAL) >= _OWN:
                    self._context.grounding.add(claim.document)
        return answers

    def _is_about_this_project(self, document: AuditedDocument) -> bool:
        """A skill may be about any project. One whose other commands are this project's is about this one."""
        declared, missing = self._declared.get(document.path, set()), self._missing.get(document.path, set())
        return document.kind in GENERAL or len(declared - _USUAL) >= max(_OWN, len(missing))

    def explain(self, claim: CommandClaim, held: Witness | None) -> Account | None:
        query, name = claim.query, claim.name
        candidates = _candidates(self._today, claim) if query.noun != "package" else []
        if not held and (query.needs_history or is_placeholder(name.replace("new", "")) or _STAND_IN.search(name)):
            return None
        if not candidates:
            is_sure = query.noun == "package" and self._today.every(query.kind) and not self._context.history.is_long
            message = f"{query.noun} `{name}` is {'no longer' if held else 'not'} declared in this repository"
            return Account(message, f"{query.kind} {name}", frozenset([Signal.STRONG_EVIDENCE] if is_sure else []))
        nearest = next((manifest for manifest in candidates if held and manifest.path == held.path), candidates[0])
        others = [manifest for manifest in self._today.every(query.kind) if manifest.declares(query.noun, name)]
        near, is_close = fixes.closest(name, (known for known in nearest.names(query.noun) if "*" not in known))
        is_usual = name.replace("-", "") in _USUAL and not claim.is_pinned
        # A script that only a member ever had may be meant to run there, unless the command says where it runs.
        is_from_anywhere = others and not claim.is_pinned and self._context.history.is_long
        is_any_script = is_usual and self._context.history.is_long and is_an_example(claim.line, claim.start)
        signals = {Signal.NOT_ABOUT_HERE} if is_any_script else set()
        if any(manifest.open_ended for manifest in candidates):
            if not held:
                return None
            if nearest.open_ended:
                signals.add(Signal.AMBIGUOUS)
        elif is_from_anywhere:
            if not is_usual:
                signals.add(Signal.WEAK_EVIDENCE)
        elif self._is_surely_missing(claim, nearest, near, others):
            signals.add(Signal.STRONG_EVIDENCE)
        if is_close or sorted(near) == sorted(name):  # a slip of the keyboard
            signals.add(Signal.EXACT)
        column, fix, remedy = claim.snippet.column(name), None, ""
        if others:
            remedy = f"It is declared in {others[0].path}."
        elif is_close and column >= 0:
            fix = fixes.replace_token(claim.line.number, column, name, near, safe=False)
        elif near:
            remedy = f"Did you mean `{near}`?"
        where = held.path if held and query.member == "*" else nearest.path
        message = f"{query.noun} `{name}` is {'no longer' if held else 'not'} declared in {where}"
        if query.is_builtin:
            message += f", so `{claim.snippet.words[0]}` runs its own command of that name"
        rows = (self._context.reader.row_of.get(nearest.path, 0),)
        return Account(message, f"{where} {name}", frozenset(signals), remedy, fix, rows)

    def _is_surely_missing(
        self, claim: CommandClaim, nearest: ProjectManifest, near: str, others: list[ProjectManifest]
    ) -> bool:
        """`near` is the most similar name that is declared, and `others` are the manifests that declare this one."""
        is_known, is_a_slip = bool(others or near), bool(others) or fixes.closest(claim.name, [near])[1]
        if claim.query.noun == "program":
            return False
        # A Python program may come from a dependency's dependency, unless it is named like the project's own.
        is_own = bool(nearest.title) and claim.name.startswith(re.split(r"[-_]", nearest.title)[0])
        if claim.query.noun == "entry point" and not (is_known or is_own):
            return False
        document = claim.document
        if not self._context.history.is_long:
            return True
        is_a_word = claim.name.isalpha() and claim.name not in _USUAL
        if claim.query.or_program and claim.query.noun == "script" and is_a_word and not is_a_slip:
            return False  # without `run`, it may be a newer command of the package manager, or an option's value
        if "/" in claim.name and all(nearest.declares(claim.query.noun, part) for part in claim.name.split("/")):
            return False  # `make format/lint` is short for both
        if document.kind not in GENERAL and _OTHER_CHECKOUT.search(document.text):
            return False  # it sends the agent into another repository
        # A subagent is often an expert for any project, whose scripts are like this one's by chance.
        return (is_known and (claim.is_pinned or document.kind != "agents")) or self._is_about_this_project(document)
