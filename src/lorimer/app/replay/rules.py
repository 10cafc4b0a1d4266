"""Every rule of a repository's instructions, with the constraints that the team accepted or that it compiles to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.reader import Reader
from lorimer.constraints import CONSTRAINTS
from lorimer.constraints.compile import Instructions, StatedRule, compile_instructions, line_of_sentence
from lorimer.constraints.file import stated_fields
from lorimer.constraints.model import Constraint
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.hosts.formats import BY_KIND
from lorimer.prose.tokens import estimate_tokens
from lorimer.source.constraints import forbidding, load_constraints
from lorimer.source.model import LOADS, Load
from lorimer.source.rules import parse_rule

_NOT_THE_CHECK = ("id", "mode", "file", "sentence", "catches", "passes")


@dataclass(frozen=True, eq=False)
class TeamRule:
    file: str
    line: int
    """Zero when an accepted constraint's sentence has gone."""
    sentence: str
    constraints: tuple[Constraint, ...] = ()
    """None where it cannot be checked. No two in a repository have the same id."""
    is_accepted: bool = False
    is_always_on: bool = False

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.sentence)


def check_of(constraint: Constraint) -> str:
    """The same for two constraints that check the same thing."""
    return repr({key: value for key, value in stated_fields(constraint).items() if key not in _NOT_THE_CHECK})


def free_id(wanted: str, taken: set[str]) -> str:
    """It is added to those that are taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted[:72]}-{number}"
    taken.add(name)
    return name


def _load(document: AuditedDocument) -> Load:
    if document.patterns or document.base:
        return "paths"
    if document.kind != "rules":
        return "always"
    try:
        meta = BY_KIND["rules"][document.format].read(document.text).meta if document.format else document.parsed.meta
    except LorimerError:
        return "manual"  # its agent cannot load it either
    return next((load for load in LOADS if load == meta.get("load")), "always")


class TeamRules:
    def __init__(self, project: Project, drafts: Sequence[Constraint] = ()) -> None:
        """`drafts` are what an agent has proposed for sentences that do not compile."""
        self.context = AuditContext(Reader(project.root))
        documents = (each for each in self.context.documents if each.kind in GENERAL)
        self.documents = [each for each in documents if each.is_pinned or not each.is_shared]
        self.documents.sort(key=lambda document: (bool(document.base), document.kind != "root", document.path))
        self._by_path = {document.path: document for document in reversed(self.documents)}
        self._files = list(self.context.tree.files)
        self.stated = cache(self._stated)
        self.in_force = load_constraints(Plan(project.root))
        self._ids = {constraint.id for constraint in self.in_force}
        accepted = [*self._accepted(), *self._forbidding()]
        self.all = sorted([*accepted, *self._compiled(accepted, drafts)], key=self._order)

    def _order(self, rule: TeamRule) -> tuple[bool, str, int]:
        return "/" in rule.file, rule.file, rule.line

    def text(self, file: str) -> str:
        return self.context.reader.read(file) or "" if file else ""

    def _stated(self, file: str, text: str) -> list[StatedRule]:
        """The rules of a text that stands, or once stood, in the place of an instruction file."""
        document = self._by_path.get(file)
        if document is None:
            return []
        return compile_instructions(Instructions(file, text, document.patterns, document.base), self._files)

    def _accepted(self) -> Iterator[TeamRule]:
        always = {document.path for document in self.documents if _load(document) == "always"}
        by_sentence: dict[tuple[str, str], list[Constraint]] = {}
        for constraint in self.in_force:
            by_sentence.setdefault((constraint.file, constraint.sentence or constraint.id), []).append(constraint)
        for (file, sentence), constraints in by_sentence.items():
            line = line_of_sentence(self.text(file), sentence)
            yield TeamRule(file or CONSTRAINTS, line, sentence, (*constraints,), True, file in always)

    def _forbidding(self) -> Iterator[TeamRule]:
        for document in (each for each in self.documents if "forbid" in each.parsed.meta):
            slug = document.path.rpartition("/")[2].partition(".")[0]
            for constraint in forbidding(parse_rule(slug, document.path, document.text, [])):
                placed = constraint.replace(id=free_id(slug, self._ids), paths=tuple(document.patterns))
                yield TeamRule(document.path, document.parsed.line_of("forbid"), placed.sentence, (placed,), True)

    def _compiled(self, accepted: list[TeamRule], drafts: Sequence[Constraint]) -> Iterator[TeamRule]:
        """A sentence or a check that two files share is given once. What the team accepted stands for its sentence."""
        checks = {check_of(constraint) for rule in accepted for constraint in rule.constraints}
        settled = {(rule.file, rule.sentence): [each.id for each in rule.constraints] for rule in accepted}
        said: set[tuple[str, str]] = set()
        for document in self.documents:
            if (load := _load(document)) == "manual":
                continue
            for stated in self.stated(document.path, document.text):
                place, key = (stated.file, stated.sentence), (f"{document.base} {document.patterns}", stated.sentence)
                offered = stated.constraints or [draft for draft in drafts if (draft.file, draft.sentence) == place]
                # The team may have edited what it accepted, so that is known by its id as well.
                unsettled = (c for c in offered if not any(name.startswith(c.id) for name in settled.get(place, ())))
                new = [constraint for constraint in unsettled if check_of(constraint) not in checks]
                if new or not (offered or key in said or place in settled):
                    named = tuple(each.replace(id=free_id(each.id, self._ids)) for each in new)
                    yield TeamRule(stated.file, stated.line, stated.sentence, named, is_always_on=load == "always")
                checks.update(map(check_of, new))
                said.add(key)
