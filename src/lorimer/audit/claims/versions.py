"""A version of the language, of a dependency or of the project itself, which the manifests have left behind."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.packages import Package, VersionedName, key_of, packages_by_folder
from lorimer.audit.claims.required import RequiredNames
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.audit.wording.samples import is_an_example

_VERSION = re.compile(
    r"(?:(?<![\w.])|(?<=\bv))(?P<number>\d{1,4}(?:\.\d+){0,2})(?:\.x)?(?![\w%]|[.,]\d|/v\d)"
    r"(?P<open>`?\**(?:\+| or (?:later|newer|higher|above)| ?[-–/] ?\d| 이상|以上))?",
    re.ASCII,
)
_NAME_BEFORE = re.compile(
    r"(?:(?P<first>[A-Za-z]\w*) )?(?P<name>(?!(?:[vV]ersion|is|SDK)\b)(?:@[\w-]+/)?[A-Za-z][\w.-]*?)(?:\]\([^)]*\))?"
    r"(?P<gap>(?:[\s`*:：@(|=^~>≥\"]|\b(?:[vV]ersion|is|SDK)\b)+v?)$"
)
_DESCRIBED = re.compile(r"[*`]*([A-Za-z@][\w./-]*)[*`]*(?::\**| [-–—]| \|) [A-Za-z ]{0,40}(?:\(v?|\| v?|\bv)")
"""As in "pnpm: the package manager (v10.2)"."""
_DATED = re.compile(
    r"(?i)\b(?:since|before|until|after|prior to|as of|from|pre|than|(?<!written )(?<!built )in"
    r"|(?<!pinned )(?<!set )to|if|when|for|fixed|added|introduced|(?:was|were) (?:still )?(?:on|using))[\s`*(-]+$"
)
"""Such a version says when something holds, and not which one is in use."""
_BEHAVIOUR = re.compile(
    r"['’]s |[`*)]* (?!is required|is used|as\b|plus\b|(?:app|application|project|package|service)s\b)"
    r"(?:[a-z]+(?:s|ed)(?![,;)])|can|will|no|now|made|broke)\b"
)
_ENDS_ENTRY = re.compile(r"(?:\.x)?\+?+[*`]*\s*(?:$|[,;|()+/–—-]|(?<!\+):|\.(?!\w)|(?:with|and|is required)\b)")
_LABEL_WORDS = 2
_NOVELTIES = re.compile(r"(?i)\+?(?: \w+)? (?:features|release notes|changelog|additions|improvements|migration)\b")
_LABEL = re.compile(
    r"(?i)[\s>*|#-]*(?:(?:the )?(?:current|project|latest|package|app) |현재 |当前|現在の)?"
    r"(?:version|release(?=\W*:| is)|버전|版本|バージョン)(?: is)?[\s*:：|`]*v?"
)
_CURRENTLY = re.compile(
    r"(?i)\b(?:(?:version|release)(?: is| \(|,)? ?currently(?: at)?|current (?:version|release)(?: is)?)[\s*:`]*v?$"
)
_FIRST_VERSIONS = ("0.0.1", "0.1.0", "1.0.0")
"""Everything has had one of these, so a match with the project's own says little."""
_UPGRADE_GUIDE = re.compile(r"(?i)\b(?:upgrad|migrat)\w+ (?:guide\b|(?:from|to) .*\d)|\d (?:upgrade|migration)\b")
_READ = (None, "", "text")
"""Prose, and fences that hold no code."""
_CATALOGS = ("pnpm-workspace.yaml", "libs.versions.toml")
_HEAD_LINES = 12
_LAST_WORDS = 80


@dataclass(eq=False)
class VersionClaim(Claim):
    subject: str
    """Empty for the project itself."""
    keys: frozenset[str] = frozenset()
    """Of the requirements that go by the subject's name."""
    is_open: bool = False
    """It says "or later"."""


class Versions:
    check = "stack_current"

    def __init__(self, context: AuditContext) -> None:
        self._context = context

    @cached_property
    def _today(self) -> dict[str, list[Package]]:
        return packages_by_folder(self._context.now, {document.base for document in self._context.documents})

    @cached_property
    def _required(self) -> dict[str, RequiredNames]:
        return {folder: RequiredNames(packages) for folder, packages in self._today.items()}

    def claims(self, document: AuditedDocument) -> Iterator[VersionClaim]:
        if not self._context.instructs(document) or document.is_shipped:
            return
        claims = list(self._stated(document))
        dating = Counter(key_of(claim.subject) for claim in claims if _dates_a_feature(claim))
        every = Counter(key_of(claim.subject) for claim in claims)
        for claim in claims:
            # Where a document mostly dates features by a subject's versions, its other mentions do so too.
            is_dating = _dates_a_feature(claim) or dating[key_of(claim.subject)] * 2 > every[key_of(claim.subject)]
            is_a_librarys = claim.is_open and document.kind == "skills"  # what the skill's subject requires
            is_a_step = any(map(_UPGRADE_GUIDE.search, claim.line.sections))  # its versions are those of that step
            if not (is_dating or is_a_librarys or is_a_step):
                yield claim

    def _stated(self, document: AuditedDocument) -> Iterator[VersionClaim]:
        for index, line in enumerate(line for line in self._context.outlines[document.path] if line.fence in _READ):
            for found in _VERSION.finditer(line.text):
                is_open = bool(found["open"] or re.search(r"[>≥]=?\s*v?$", line.text[: found.start()][-5:]))
                if self._is_own(document, line, found, is_in_head=index < _HEAD_LINES):
                    yield VersionClaim(document, line, *found.span("number"), found["number"], "")
                elif subject := self._subject(document, line, found):
                    keys = self._required[document.base].keys(subject)
                    yield VersionClaim(document, line, *found.span("number"), found["number"], subject, keys, is_open)

    def _is_own(self, document: AuditedDocument, line: Line, found: re.Match[str], *, is_in_head: bool) -> bool:
        """It is called the current one, has the label "Version", or follows the project's name."""
        if document.kind not in GENERAL or "." not in found["number"] or found["open"]:
            return False
        before = line.text[: found.start()]
        if line.fence is None and _LABEL.fullmatch(before):
            return True
        names = [package.name for package in self._today[document.base][:3] if package.name]
        is_current = _CURRENTLY.search(before[-_LAST_WORDS:]) or any(before.endswith(f"`{name}` (v") for name in names)
        if is_current and found["number"].count(".") == 2 and found["number"] not in _FIRST_VERSIONS:
            return True
        if not is_in_head or not before.endswith("v"):
            return False
        title, keys = key_of(before.removesuffix("v")), (key_of(name.rpartition("/")[2]) for name in names)
        return any(title.startswith(key) and len(title) - len(key) < 12 for key in keys)

    def _subject(self, document: AuditedDocument, line: Line, found: re.Match[str]) -> str:
        required = self._required[document.base]
        if re.match(r"20\d\d\W*[Ee]dition", line.text[found.start() :]) and required.keys("edition"):
            return "edition"
        before = line.text[: found.start()][-_LAST_WORDS:]
        named = _NAME_BEFORE.search(before)
        if named is None or named["name"].endswith((".toml", ".json")) or _BEHAVIOUR.match(line.text, found.end()):
            return ""
        for start in (named.start(), named.start("name")):
            subject = before[start : named.end("name")]
            if required.keys(subject):
                return "" if _DATED.search(before[:start]) else subject
        described = _DESCRIBED.fullmatch(line.text, max(line.item, 0), found.start())
        return described[1] if described and required.keys(described[1]) else ""

    def test(self, claims: Sequence[VersionClaim], at: Moment) -> list[Answer]:
        packages = packages_by_folder(at, {claim.document.base for claim in claims})
        return [_answer(claim, packages[claim.document.base]) for claim in claims]

    def explain(self, claim: VersionClaim, held: Witness | None) -> Account | None:
        declared = _declared(claim, self._today[claim.document.base])
        if held is None:
            return _always_behind(claim, declared)
        path, requirement = next((pair for pair in declared if pair[0] == held.path), declared[0])
        if not claim.subject and path != held.path:  # another package's version
            return None
        is_unrelated = posixpath.dirname(path) != posixpath.dirname(held.path) and not requirement.is_dependency
        if is_unrelated and held.path in self._context.tree and not path.endswith(_CATALOGS):
            return None  # the file only stopped saying it, and some other part has a version of its own
        if _starts_below(requirement, claim) and (path != held.path or not claim.subject):
            return None  # projects move forwards, so this older one belongs to another part
        is_allowed = any(each.is_open and _starts_below(each, claim) for _, each in declared)
        if claim.is_open and is_allowed and not (path == held.path and requirement.is_open):
            return None  # a pin moved, and the lowest version stayed
        signals = set() if not claim.subject or _is_an_entry(claim) else {Signal.IN_PASSING}
        if is_an_example(claim.line, claim.start):
            signals.add(Signal.ILLUSTRATES)
        return _out_of_date(claim, path, requirement, signals)


def _is_an_entry(claim: VersionClaim) -> bool:
    """It stands in a list of what the project uses, with no sentence before it."""
    before = re.split(r"[:：|,(+]| [-–—] ", claim.line.text[: claim.start].rpartition(claim.subject)[0])[-1]
    return claim.line.fence is None and not re.search(r"[^\W\d]", before)


def _always_behind(claim: VersionClaim, declared: list[tuple[str, VersionedName]]) -> Account | None:
    """A list of what the project uses was copied from an older one."""
    is_plain = claim.document.kind == "root" and claim.keys == {key_of(claim.subject)} and _is_an_entry(claim)
    is_older = all(_parts(claim.name) < _parts(each.versions[0]) for _, each in declared)
    goes_on = not _ENDS_ENTRY.match(claim.line.text, claim.end)  # as in "Go 1.22+: loops copy their variable"
    is_allowed = claim.is_open and declared[0][1].is_dependency and not declared[0][1].is_open
    if not (is_plain and is_older) or goes_on or is_allowed:
        return None
    return _out_of_date(claim, *declared[0], {Signal.WEAK_EVIDENCE})


def _out_of_date(claim: VersionClaim, path: str, requirement: VersionedName, signals: set[Signal]) -> Account:
    subject = claim.subject or "version"
    message = f"{subject} {claim.name} is out of date: {path} has {requirement.spec.partition('+')[0]}"
    return Account(message, f"version {path} {key_of(subject)}", frozenset(signals))


def _dates_a_feature(claim: VersionClaim) -> bool:
    """As in "use `os.Root` (Go 1.24)" and "Go 1.24 features". A label, as in "Backend (Go 1.24)", dates nothing."""
    before, after = claim.line.text[: claim.start], claim.line.text[claim.end :]
    lead, bracket, inside = before.rpartition("(")
    is_aside = bracket and inside.strip(" v") == claim.subject and re.match(r"\+?\)", after)
    is_label = len(re.findall(r"[A-Za-z]+", lead)) <= _LABEL_WORDS
    return bool(claim.subject and ((is_aside and not is_label) or _NOVELTIES.match(after)))


def _declared(claim: VersionClaim, packages: list[Package]) -> list[tuple[str, VersionedName]]:
    if not claim.subject:
        own = ((package.path, VersionedName("", package.version)) for package in packages)
        return [(path, each) for path, each in own if each.versions]  # a placeholder is filled in by the release
    listed = ((p.path, each) for p in packages for key in sorted(claim.keys) for each in p.requirements.get(key, []))
    declared = [(path, each) for path, each in listed if each.versions]
    if len(claim.keys) == 1:
        return declared
    usual = Counter(each.spec for _, each in declared)  # the one that most of a family has comes first
    return sorted(declared, key=lambda pair: -usual[pair[1].spec])


def _parts(version: str) -> list[int]:
    return [int(part[:9]) for part in version.split(".")]


def _starts_below(requirement: VersionedName, claim: VersionClaim) -> bool:
    return _parts(requirement.versions[0]) < _parts(claim.name)


def _agrees(written: str, declared: str) -> bool:
    """`5` and `5.2` both stand for 5.2.1, and `22.1` is one of the versions that `22` stands for."""
    return all(ours == theirs for ours, theirs in zip(_parts(written), _parts(declared), strict=False))


def _answer(claim: VersionClaim, packages: list[Package]) -> Answer:
    declared = _declared(claim, packages)
    for path, requirement in declared:
        if any(_agrees(claim.name, version) for version in requirement.versions):
            return Witness(path, requirement.spec)
    lowest = [requirement for _, requirement in declared if requirement.is_open]
    # "Python 3.11+" gives the oldest that the code must run on, so a lower one contradicts it.
    in_use = [requirement for requirement in lowest if requirement.is_dependency or not claim.is_open]
    allows = any(_starts_below(requirement, claim) for requirement in in_use)
    # "5.1+" stays true of a tool that is pinned to 6 and of a library at 5.4, but not if 5.4 is the least.
    needs_more = all(each.is_dependency and _parts(each.versions[0])[0] > _parts(claim.name)[0] for _, each in declared)
    if claim.is_open and not lowest and not needs_more:
        return Truth.UNCLEAR
    is_false = not allows or (len(lowest) < len(declared) and not claim.is_open)
    return Truth.FALSE if declared and is_false and all(p.is_readable for p in packages) else Truth.UNCLEAR
