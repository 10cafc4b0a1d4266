"""What every check works from."""

import json
import posixpath
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lorimer.audit.base import Base
from lorimer.audit.documents import PACKS, AuditedDocument, agent_files, find_documents
from lorimer.audit.grounding import Grounding, skill_folder
from lorimer.audit.history import Revision, Timeline
from lorimer.audit.moment import Moment, PastMoment
from lorimer.audit.outline import Line, outline
from lorimer.audit.reader import Reader
from lorimer.audit.snippets import Snippet, snippets
from lorimer.audit.tree import Tree
from lorimer.audit.writing import Writing
from lorimer.core import jsonc
from lorimer.core.digest import content_digest
from lorimer.core.errors import LorimerError
from lorimer.core.finding import CitedCommit, Confidence, Finding, Fix, Severity
from lorimer.core.redact import redact

MAX_QUOTE = 300
SKILL_LOCKS = ("skills-lock.json", ".skill-lock.json", "boost.json", "agents.lock")


def table(value: object, *keys: str) -> dict[str, object]:
    """The object under a chain of keys in another program's JSON, TOML or YAML; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def json_table(text: str) -> dict[str, object]:
    """Empty when the text is no JSON object."""
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        try:
            return table(jsonc.JsonText(text).value)
        except LorimerError:
            return {}


@dataclass
class AuditContext:
    reader: Reader
    portable: bool = False
    base: Base | None = None
    findings: list[Finding] = field(default_factory=list)
    discussed: dict[str, set[str]] = field(default_factory=dict)
    """For each document, the existing paths that it names."""

    dead_links: set[str] = field(default_factory=set)
    """Those that have been reported."""
    wrong_names: dict[tuple[str, int, str], object] = field(default_factory=dict)
    """For each name that is an error on a line of a document, the kind of claim that found it."""

    def __post_init__(self) -> None:
        self.tree = Tree(self.reader)
        self.agent_files = agent_files(self.tree)
        self.now = Moment(self.tree)
        lock = self.json(".lorimer/lock.json")
        self.generated = set(table(lock, "files"))
        self.generated_entries = set(table(lock, "entries"))
        """What sync wrote into files that it shares with people, as `FILE#KEY.NAME`."""
        imported = {path for path, record in table(lock, "imported").items() if self._is_as_imported(path, record)}
        self.documents = find_documents(self.tree, self.agent_files, self.generated | imported)
        self.history = Timeline(self.reader, self.tree)
        self.writing = Writing(self.history, [document.path for document in self.documents])
        self.at = lru_cache(maxsize=8)(self._at)

    def _is_as_imported(self, path: str, record: object) -> bool:
        """Its text is then audited in .lorimer/."""
        text = self.reader.read(path) if path in self.tree.files else None
        return text is not None and table(record).get("hash") == content_digest(text.encode("utf-8", "replace"))

    def _at(self, commit: Revision) -> PastMoment:
        return PastMoment(self.tree, self.history, commit)

    @cached_property
    def outlines(self) -> dict[str, list[Line]]:
        return {document.path: outline(document.text) for document in self.documents}

    @cached_property
    def snippets(self) -> dict[str, list[Snippet]]:
        return {path: list(snippets(lines)) for path, lines in self.outlines.items()}

    @property
    def instructions(self) -> list[AuditedDocument]:
        return [document for document in self.documents if document.kind != "prose"]

    @cached_property
    def _installed_skills(self) -> str:
        return " ".join(self.now.read(path) or "" for name in SKILL_LOCKS for path in self.tree.by_name.get(name, []))

    @cached_property
    def grounding(self) -> Grounding:
        """The claims about paths and commands fill it, and so come first."""
        return Grounding(self.tree, str(self.json("package.json").get("name", "")))

    def fits_any_project(self, document: AuditedDocument) -> bool:
        """In a short history, few names have been here at all, so a match is no accident."""
        return self.history.is_long and self.grounding.fits_any_project(document)

    def is_vendored(self, document: AuditedDocument) -> bool:
        """Part of a skill that a lock file names."""
        folder = "" if document.is_shipped else skill_folder(self.tree, document)
        return bool(folder) and f'"{posixpath.basename(folder)}"' in self._installed_skills

    def instructs(self, document: AuditedDocument) -> bool:
        """Whether agents read it as this repository's own word."""
        return not self.is_vendored(document) and (document.kind != "prose" or self.is_read_by_its_skill(document))

    def is_read_by_its_skill(self, document: AuditedDocument) -> bool:
        folder = skill_folder(self.tree, document)
        return bool(folder) and document.path[len(folder) + 1 :] in (self.now.read(f"{folder}/SKILL.md") or "")

    def json(self, path: str) -> dict[str, object]:
        """An object, or an empty one when the file is missing or unreadable."""
        return json_table(self.now.read(path) or "")

    def report(
        self,
        check: str,
        severity: Severity,
        file: str,
        line: int,
        message: str,
        *rows: int,
        remedy: str = "",
        cause: str = "",
        related: tuple[str, int] | None = None,
        fix: Fix | None = None,
        confidence: Confidence = "high",
        commit: Revision | None = None,
    ) -> None:
        """Record a finding with its quoted line and the journal rows behind it. Row 0 stands for none."""
        lines = (self.reader.read(file) or "").split("\n")
        line = min(max(line, 1), len(lines))
        if file.startswith(PACKS):
            fix = None
            if severity == "error":
                remedy = "A pack is pinned: override this file in .lorimer/, or update the pack."
        # The lines above are redacted with it, because a secret can span lines.
        quote = redact("\n".join(lines[max(0, line - 30) : line])).rpartition("\n")[2].strip()[:MAX_QUOTE]
        finding = Finding(
            check,
            severity,
            redact(message),
            file,
            line,
            remedy=remedy,
            quote=quote,
            journal=tuple(sorted({self.reader.row_of[file], *filter(None, rows)})),
            cause=redact(cause or f"{file} {message}"),
            related=related,
            fix=fix,
            confidence=confidence,
            commit=CitedCommit(commit.id, commit.date, redact(commit.subject)[:MAX_QUOTE]) if commit else None,
        )
        self.findings.append(finding)
