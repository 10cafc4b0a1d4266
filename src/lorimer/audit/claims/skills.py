"""Claims that a skill, a subagent or a slash command exists."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit import fixes
from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.audit.skills import CHECK, SkillNames, references
from lorimer.audit.wording.samples import is_placeholder
from lorimer.hosts.discover import classify
from lorimer.prose.inline import CodeSpan

_SLASHED = re.compile(r"""(?<![^\s`("'*|])[/$]([a-z][\w-]*(?:[:.][a-z][\w-]*)*)(?![\w/:-]|\.\w)""")
_EXTERNAL = re.compile(
    r"plugin|install|global|built-?in|marketplace|external|user-level|~/|https?://|upstream", re.IGNORECASE
)
_INSTALLED_ELSEWHERE = re.compile(
    r"\bskills\b[^.\n]{0,80}(?:outside (?:of )?th\w+ repo|install\w* (?:globally|separately|per (?:person|user))"
    r"|(?:via|from|through) (?:an? |the )?(?:\S+ )?plugins?\b)",
    re.IGNORECASE,
)
_MOVED_OUT = re.compile(r"\b(?:plugins?|shared|marketplace|global|user-level)\b", re.IGNORECASE)


@dataclass(eq=False)
class SkillClaim(Claim):
    is_called_a_skill: bool
    """Otherwise it is only a name or `/name`, which may be a route or an agent's own command."""


def _as_slug(name: str) -> str:
    """`/git:ship` is the command `git/ship`."""
    return name.replace(":", "/")


def _is_invoked(line: Line, span: CodeSpan) -> bool:
    """A name without a slash, which a list of good names would hold too."""
    follows_verb = re.search(
        r"(?i)\b(?:use|load|run|invoke|see|via|launch|spawn)(?: the)? \**`$", line.text[: span.start]
    )
    is_distinct = "-" in span.code and (follows_verb or line.starts_item(span.start))
    return bool(is_distinct or re.match(r"`\** (?:sub-?)?agent\b", line.text[span.end :]))


def _invoked_as(path: str) -> str:
    folder, name = posixpath.split(path)
    if name == "SKILL.md":
        return posixpath.basename(folder)
    file = classify(path) if name.endswith((".md", ".toml")) and "/." in f"/{path}" else None
    return (file.slug or "") if file and file.channel.kind in ("commands", "agents") else ""


class SkillClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._names = SkillNames(context)

    @cached_property
    def _former(self) -> dict[str, list[str]]:
        """The deleted files that defined each name."""
        found: dict[str, list[str]] = {}
        for path in self._context.history.deleted.files:
            if name := _invoked_as(path):
                found.setdefault(name, []).append(path)
        return found

    def claims(self, document: AuditedDocument) -> Iterator[SkillClaim]:
        if document.kind == "prose":
            return
        lines = self._context.outlines[document.path]
        called = {(line.number, name): (line, column) for name, line, column, _ in references(lines)}
        for (_, name), (line, column) in called.items():
            yield SkillClaim(document, line, column, column + len(name), name, True)
        for line in lines:
            for found in _SLASHED.finditer(line.text):
                if _as_slug(found[1]) in self._former and (line.number, found[1]) not in called:
                    yield SkillClaim(document, line, *found.span(1), found[1], False)
            for span in line.spans:
                # A program or a folder may have the name too.
                is_free = span.code in self._former and span.code not in self._context.tree.by_stem
                if is_free and _is_invoked(line, span) and (line.number, span.code) not in called:
                    yield SkillClaim(document, line, span.start, span.end, span.code, False)

    def test(self, claims: Sequence[SkillClaim], at: Moment) -> list[Answer]:
        if at.commit is None:
            known = (claim.name in self._names or _as_slug(claim.name) in self._names for claim in claims)
            return [Truth.UNCLEAR if is_known else Truth.FALSE for is_known in known]
        defining = (filter(at.is_file, self._former.get(_as_slug(claim.name), [])) for claim in claims)
        return [next(map(Witness, paths), Truth.FALSE) for paths in defining]

    def _is_installed_now(self, path: str) -> bool:
        """Instead of committed. Often only the message of the commit that deleted it says so."""
        commit = self._context.history.deleted_in(path)
        message = self._context.reader.git("log", "-1", "--format=%B", commit.id, "--") if commit else ""
        return self._context.tree.is_ignored(path) or bool(_MOVED_OUT.search(message or ""))

    def explain(self, claim: SkillClaim, held: Witness | None) -> Account | None:
        name, line = claim.name, claim.line
        if not held and (is_placeholder(name) or not claim.is_called_a_skill):
            return None
        if held and any(map(self._is_installed_now, self._former[_as_slug(name)])):
            return None
        renamed = _invoked_as(self._context.history.renamed_to(held.path) or "") if held else ""
        if ":" in name:  # a command in a folder is invoked with a colon
            renamed = renamed.replace("/", ":")
        near, is_close = (renamed, True) if renamed else fixes.closest(name, self._names.skills)
        signals = set()
        if _EXTERNAL.search(line.text + line.lead) or _INSTALLED_ELSEWHERE.search(
            claim.document.text
        ):  # one of the person's own, or a plugin's
            signals.add(Signal.FOREIGN)
        if is_close or not self._context.history.is_long:
            signals.add(Signal.STRONG_EVIDENCE)
        elif name in self._former:
            signals.add(Signal.WEAK_EVIDENCE)
        fix = fixes.replace_token(line.number, claim.start, name, near, safe=bool(renamed)) if is_close else None
        what = f"the skill `{name}`" if claim.is_called_a_skill else f"`{line.text[claim.start - 1].strip('`')}{name}`"
        message = f"{what} is {'no longer' if held else 'not'} in this repository"
        return Account(message, name, frozenset(signals), f"Did you mean `{near}`?" if near and not fix else "", fix)
