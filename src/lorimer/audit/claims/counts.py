"""A number that was the size of the folder or the file that its line names."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit.claims.model import Account, Answer, Claim, Truth, Witness
from lorimer.audit.claims.packages import key_of, packages_of
from lorimer.audit.claims.roles import is_sample
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.audit.tree import join, within
from lorimer.hosts.known_files import INSTRUCTION_NAMES

_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_COUNT = re.compile(
    rf"(?<![\w.,#/+-])(?P<number>\d{{1,3}}(?:,?\d{{3}})?|(?i:{'|'.join(_WORDS)}))"
    r"(?:\s?(?P<lines>lines\b|LOC\b|줄|行)|(?P<counter>개|個|个)|\**(?P<nouns>(?: [A-Za-z-]+){1,3}))",
    re.ASCII,
)
_ROUGH = re.compile(r"(?i)(?:[~≈]|\b(?:about|around|roughly|approx\w*|nearly)|약|约|約)\s*$")
_BOUND = re.compile(r"(?i)(?:[<>≤≥]=?|\b(?:over|under|than|least|most|to|max\w*|below|first|last|top|these|other))\s*$")
_DRAWN = re.compile(r"^[\s│|├└─+`-]*([\w.][\w./-]*)")
_UNITS = ("file", "folder", "director", "subdirector", "module", "package", "crate")
_NO_MEMBER = re.compile(
    r"(?i)[._]|(?:index|mod|readme|base|types|utils?|common|shared|tests?)\b|.*[._](?:test|spec)\.|"
    + "|".join(map(re.escape, INSTRUCTION_NAMES))
)
_TELLING = 5
_CLOSE, _FAR = 0.1, 0.2
"""A length holds within a tenth, and is false beyond a fifth: every edit changes it a little."""


@dataclass(eq=False)
class CountClaim(Claim):
    path: str
    is_length: bool

    @property
    def number(self) -> int:
        word = self.name.lower()
        return _WORDS.index(word) + 2 if word in _WORDS else int(word.replace(",", ""))


class Counts:
    check = "fact_holds"

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._measure: dict[CountClaim, int] = {}
        """Which way of counting gave the number when it was written."""

    def claims(self, document: AuditedDocument) -> Iterator[CountClaim]:
        if not self._context.instructs(document):
            return
        now = self._context.now
        for line in self._context.outlines[document.path]:
            counts = [found for found in _COUNT.finditer(line.text) if not _BOUND.search(line.text[: found.start()])]
            paths = self._named(document, line) if counts else []
            for found in counts:
                if found["lines"]:
                    about = [path for path in paths if now.is_file(path)]
                else:
                    about = [path for path in paths if now.is_folder(path) and _counts_members(found, path)]
                    about = about if paths else self._called(document, line, found)
                is_exact = found["lines"] or not _ROUGH.search(line.text[: found.start()])
                if len(about) == 1 and is_exact and found["number"] not in ("0", "1") and not self._is_version(found):
                    yield CountClaim(
                        document, line, *found.span("number"), found["number"], about[0], bool(found["lines"])
                    )

    def _is_version(self, found: re.Match[str]) -> bool:
        """As in "Svelte 5 components"."""
        word = re.search(r"\b([A-Z][\w.]+) $", found.string[: found.start()])
        return bool(word and any(key_of(word[1]) in each.requirements for each in packages_of(self._context.now)))

    def _named(self, document: AuditedDocument, line: Line) -> list[str]:
        """The paths on a line. Of a drawn tree's entry, the one nearest to the root."""
        now, paths = self._context.now, []
        names = [span.code for span in line.spans] if line.fence is None else _DRAWN.findall(line.text)
        names = names or re.findall(r"\*\*([\w./-]+)\*\*", line.text)
        names = names or re.findall(r"(?<!\S)[\w./-]+/(?![^\s.,:)])", line.text)
        for name in (name.strip("/") for name in names if re.fullmatch(r"[\w.-]*[./][\w./-]*", name)):
            exact = join(document.base, name)
            found = [exact] if exact in now else sorted(now.ending(name), key=lambda path: path.count("/"))
            if len(found) == 1 or (found and found[0].count("/") < found[1].count("/")):
                paths.append(found[0])
        return list(dict.fromkeys(filter(None, paths)))

    def _called(self, document: AuditedDocument, line: Line, found: re.Match[str]) -> list[str]:
        """The folder of "12 providers", where the line names none. A small number would too often fit by chance."""
        nouns = [noun for noun in (found["nouns"] or "").lower().split() if noun.endswith("s")][:1]
        if line.text.endswith("(", 0, found.start()) or re.search(r"\w\.[a-z]{1,4}\b", line.text[: found.start()]):
            return []  # it counts within what stands before it
        is_telling = found["number"].isdigit() and int(found["number"]) >= _TELLING
        now, above = self._context.now, f"{line.headings[-1:]} {line.lead}"
        folders = (path for noun in nouns if is_telling or f"{noun}/" in above for path in now.ending(noun))
        return [path for path in folders if now.is_folder(path) and within(path, document.base) and not is_sample(path)]

    def test(self, claims: Sequence[CountClaim], at: Moment) -> list[Answer]:
        at.prefetch(claim.path for claim in claims if claim.is_length)
        return [_length(claim, at) if claim.is_length else self._size(claim, at) for claim in claims]

    def _size(self, claim: CountClaim, at: Moment) -> Answer:
        sizes = _sizes(claim.path, at)
        if claim.number not in sizes:
            return Truth.FALSE
        self._measure.setdefault(claim, sizes.index(claim.number))
        return Witness(claim.path)

    def explain(self, claim: CountClaim, held: Witness | None) -> Account | None:
        now = self._context.now
        if held is None:
            return None
        if claim.is_length:
            message = f"{claim.path} has {_lines(claim.path, now):,} lines, not {claim.name}"
        else:
            message = f"{claim.path}/ holds {_sizes(claim.path, now)[self._measure[claim]]}, not {claim.name}"
        return Account(message, f"count {claim.path}")


def _counts_members(found: re.Match[str], folder: str) -> bool:
    """Whether what is counted is what the folder holds, and not, say, the steps that its code takes."""
    if found["counter"]:
        return True
    name = posixpath.basename(folder).lower()
    nouns = [noun for noun in found["nouns"].lower().split() if noun.endswith("s") and len(noun) > 3]
    if not nouns:
        return False
    path = rf"`?[\w./-]*{re.escape(name)}/?`?"
    is_its_content = re.search(
        rf"{path}\**(?: (?:holds|contains|has)| ?[(:#–—-]| +#) ?$", found.string[: found.start()]
    )
    lies_in_it = re.match(rf"(?: [a-z]+){{1,3}} (?:in|under) {path}", found.string[found.end("number") :])
    is_alike = (
        nouns[0].startswith(_UNITS) or nouns[0][:-2] in name or name in ("locales", "i18n", "lang", "translations")
    )
    return bool(is_alike or is_its_content or lies_in_it)


def _sizes(folder: str, at: Moment) -> list[int]:
    """People count entries, folders, files or one type of file, with or without an index and the like."""
    children = at.children(folder)
    members = [path for path in children if not _NO_MEMBER.match(posixpath.basename(path))]
    sizes = []
    for paths in (members, children):
        types = [posixpath.splitext(path)[1] for path in paths if at.is_file(path)]
        sizes += [len(paths), len(paths) - len(types), len(types), max(map(types.count, set(types)), default=0)]
    return sizes


def _lines(path: str, at: Moment) -> int:
    return (at.read(path) or "").count("\n")


def _length(claim: CountClaim, at: Moment) -> Answer:
    lines = _lines(claim.path, at)
    if abs(lines - claim.number) <= claim.number * _CLOSE:
        return Witness(claim.path)
    return Truth.FALSE if lines and abs(lines - claim.number) > claim.number * _FAR else Truth.UNCLEAR
