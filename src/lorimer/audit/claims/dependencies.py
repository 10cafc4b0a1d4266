"""A library or a tool that a manifest listed, and that nothing uses any more."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit.claims.departures import lives_on_elsewhere
from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.packages import Package, key_of, packages_by_folder, packages_of
from lorimer.audit.claims.roles import role_of
from lorimer.audit.claims.symbols.occurrences import occurrences
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.history import Revision
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line

_WORD = re.compile(
    r"(?:(?<![\w/.@-])(?:@[\w-]+/)?|(?<=\w/)(?=[\w-]+`))[A-Za-z][\w-]*(?:\.js)?(?![\w/-]|\.\w)", re.ASCII
)
_NEXT_WORD = re.compile(r" [A-Z]\w+")
_USED_FOR = re.compile(r"(?i)(?:\b(?:uses?|using|with|via|by)|:\**) $")
_ENDS_PHRASE = re.compile(r"$|[.,;)]| (?:for|and|\()")
_EVERYDAY = frozenset(
    "arrow base bytes cache chalk click colors commander config console cookie core crypto data debug diff docs "
    "events express futures glob history http ignore image immutable marked moment motion next notify open path "
    "process progress request requests responses rich schedule schema send serve server sharp standard stream test "
    "time types which".split()
)
"""Packages that are named like words that start a sentence."""
_ONLY_LISTS_NAMES = re.compile(r"ignore$|lintrc(?:\.\w+)?$")
_IS_A_TITLE = re.compile(r"[\s-]*name: \w+ ")
"""As that of a workflow's step."""
_OTHER_CLIENTS = ("io", "aio", "async", "py", "node", "go")
_SAMPLED_COMMITS = 6
_SAMPLED_MANIFESTS = 25
_RIVALS = (
    ("prettier", "eslint", "tslint", "standard", "biome", "oxlint", "oxfmt", "dprint"),
    ("jest", "mocha", "jasmine", "ava", "karma", "vitest", "cypress", "playwright", "playwrighttest"),
    ("webpack", "rollup", "parcel", "tsup", "tsdown", "vite"),
    ("black", "isort", "flake8", "pylint", "yapf", "ruff"),
    ("mypy", "pyright", "basedpyright", "ty", "pyrefly"),
    ("husky", "lefthook"),
)


@dataclass(eq=False)
class DependencyClaim(Claim):
    dependency: str
    """As the manifest spelled it."""

    @property
    def spellings(self) -> set[str]:
        is_same = key_of(self.name) == key_of(self.dependency)
        return {self.dependency} if is_same else {self.dependency, self.name.replace(" ", "-")}


def _keys(name: str) -> set[str]:
    """People call `@prisma/client` Prisma, and `@tanstack/react-query` React Query."""
    scope, _, rest = name.rpartition("/")
    if scope and rest in ("client", "core", "cli", "node", "react") and scope != "@types":
        return {key_of(name), key_of(scope)}
    return {key_of(name), key_of(rest)} if rest.startswith(("react-", "vue-", "svelte-")) else {key_of(name)}


def _is_meant(line: Line, found: re.Match[str]) -> bool:
    """A plain word is a package only where the text marks it as one."""
    word, before, after = found[0], line.text[: found.start()], line.text[found.end() :]
    if before.endswith("/"):  # Go's packages go by their owner too, as `gorilla/mux` does
        return bool(re.search(r"`(?:github\.com/)?[\w-]+/$", before))
    if re.match(r"[a-z]+[A-Z]", word):  # a function, however like a package it is named
        return False
    if re.search(r"\b(?:like|than|similar to|as in|vs\.?|inspired by) \W*$", before):
        return False
    if word.isupper() and not _rivals(word.lower()):  # CORS and UUID outlive the packages of those names
        return False
    if not (word.isalpha() and word.islower()) or _rivals(word):
        return True
    is_marked = before.endswith(("`", "**")) and after[:1] in "`*"
    return is_marked or bool(line.fence is None and _USED_FOR.search(before) and _ENDS_PHRASE.match(after))


class Dependencies:
    check = "stack_current"

    def __init__(self, context: AuditContext) -> None:
        self._context = context

    @cached_property
    def _listed(self) -> set[str]:
        packages = packages_of(self._context.now)
        return {key for package in packages for key in (*package.requirements, key_of(package.name))}

    @cached_property
    def _dropped(self) -> dict[str, str]:
        """What manifests listed at some of the times when the documents were written, and none lists now."""
        context = self._context
        if not all(package.is_readable for package in packages_of(context.now)[:_SAMPLED_MANIFESTS]):
            return {}
        bases: dict[Revision, set[str]] = {}
        for document in context.instructions:
            for commit in context.writing.commits(document.path):
                bases.setdefault(commit, {""}).add(document.base)
        commits = sorted(bases, key=lambda commit: -commit.age)
        packages: list[Package] = []
        for commit in commits[:: len(commits) // _SAMPLED_COMMITS + 1] + commits[-1:]:
            for found in packages_by_folder(context.at(commit), bases[commit], _SAMPLED_MANIFESTS).values():
                packages += found
        listed = ((key, each[0]) for package in packages for key, each in package.requirements.items())
        names = {one.name for key, one in listed if one.is_dependency and key not in self._listed}
        known = {
            key
            for package in packages_of(context.now)
            for each in package.requirements.values()
            for key in _keys(each[0].name)
        }
        dropped = ((key, name) for name in sorted(names) for key in _keys(name))
        return {key: name for key, name in dropped if key not in known and key not in self._listed and len(key) > 2}

    def claims(self, document: AuditedDocument) -> Iterator[DependencyClaim]:
        if not self._context.instructs(document) or not self._dropped:
            return
        for line in self._context.outlines[document.path]:
            for found in _WORD.finditer(line.text):
                if (name := self._dropped.get(key_of(found[0]))) and _is_meant(line, found):
                    yield DependencyClaim(document, line, *found.span(), found[0], name)
                elif found[0][0].isupper() and (second := _NEXT_WORD.match(line.text, found.end())):
                    written = found[0] + second[0]
                    if name := self._dropped.get(key_of(written)):
                        yield DependencyClaim(document, line, found.start(), second.end(), written, name)

    def test(self, claims: Sequence[DependencyClaim], at: Moment) -> list[Answer]:
        used = set() if at.commit else self._still_used({name for claim in claims for name in claim.spellings})
        packages = packages_by_folder(at, {claim.document.base for claim in claims})
        answers: list[Answer] = []
        for claim in claims:
            listing = [p.path for p in packages[claim.document.base] if key_of(claim.dependency) in p.requirements]
            if listing:
                answers.append(Witness(listing[0], claim.dependency))
            else:
                is_own_now = not at.commit and claim.name in self._context.tree.by_stem and not claim.name.islower()
                answers.append(Truth.UNCLEAR if claim.spellings & used or is_own_now else Truth.FALSE)
        return answers

    def _still_used(self, names: set[str]) -> set[str]:
        """It may have moved to a hook, a workflow or a script, or come with another package."""
        now, unused = self._context.now, set(names)
        for path, data in self._context.reader.contents(filter(role_of, now.files)):
            if _ONLY_LISTS_NAMES.search(path):
                continue
            for name in list(unused):
                spellings = {name, name.lower(), name.lower().replace("-", "_")}
                if any(not _IS_A_TITLE.match(at.before) for each in spellings for at in occurrences(each, path, data)):
                    unused.remove(name)
            if not unused:
                break
        return names - unused

    def explain(self, claim: DependencyClaim, held: Witness | None) -> Account | None:
        if held is None or (claim.line.text.endswith("/", 0, claim.start) and not held.path.endswith("go.mod")):
            return None
        key = key_of(claim.name)
        if claim.name[0].isupper() and any(prefix + key in self._listed for prefix in _OTHER_CLIENTS):
            return None  # Redis is still there when `ioredis` replaces `redis`
        # "Requests are queued" may not be about `requests`.
        starts_sentence = re.search(r"(?:^\s*(?:[-*#]+|\d+\.)?|[.!?])\s*$", claim.line.text[: claim.start])
        signals = {Signal.FROM_OUTSIDE}
        if claim.line.is_in_passing(claim.start):
            signals.add(Signal.IN_PASSING)
        if claim.document.is_shipped:  # it tells users what to install
            signals.add(Signal.NOT_ABOUT_HERE)
        if lives_on_elsewhere(self._context, held.path):
            signals.add(Signal.STILL_IN_USE)
        if starts_sentence and key in _EVERYDAY:
            signals.add(Signal.AMBIGUOUS)
        rivals = [rival for rival in _rivals(key) if rival in self._listed]
        return Account(
            f"`{claim.name}` was a dependency in {held.path}, and nothing uses it now",
            f"dependency {key}",
            frozenset(signals),
            f"The project has {' and '.join(rivals)}." if rivals else "",
        )


def _rivals(key: str) -> tuple[str, ...]:
    """The well-known tools for the same job."""
    return next((tools for tools in _RIVALS if key in tools), ())
