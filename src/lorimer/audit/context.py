"""What every check works from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lorimer.audit.documents import PACKS, Document, agent_files, find_documents
from lorimer.audit.outline import Line, outline
from lorimer.audit.reader import Reader
from lorimer.audit.snippets import Snippet, snippets
from lorimer.audit.tree import Tree
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding, Severity
from lorimer.core.redact import redact

MAX_QUOTE = 300


@dataclass
class Context:
    reader: Reader
    portable: bool = False
    findings: list[Finding] = field(default_factory=list)
    discussed: dict[str, set[str]] = field(default_factory=dict)
    """For each document, the existing paths that it names."""

    def __post_init__(self) -> None:
        self.tree = Tree(self.reader)
        self.agent_files = agent_files(self.tree)
        lock = self.json(".lorimer/lock.json")
        self.lock = {key: value for key, value in lock.items() if isinstance(value, dict)}
        self.generated = set(self.lock.get("files") or ())
        self.documents = find_documents(self.tree, self.agent_files, self.generated)

    @cached_property
    def outlines(self) -> dict[str, list[Line]]:
        return {document.path: outline(document) for document in self.documents}

    @cached_property
    def snippets(self) -> dict[str, list[Snippet]]:
        return {path: list(snippets(lines)) for path, lines in self.outlines.items()}

    @property
    def instructions(self) -> list[Document]:
        return [document for document in self.documents if document.kind != "prose"]

    def json(self, path: str) -> dict[str, Any]:
        """An object, or an empty one when the file is missing or unreadable."""
        import json

        text = self.reader.read(path) or "" if path in self.tree.files else ""
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            try:
                value = jsonc.Document(text).value
            except LorimerError:
                return {}
        return value if isinstance(value, dict) else {}

    def report(
        self, check: str, severity: Severity, file: str, line: int, message: str, *rows: int, **more: Any
    ) -> None:
        """Record a finding with its quoted line and the journal rows behind it."""
        lines = (self.reader.read(file) or "").split("\n")
        line = min(max(line, 1), len(lines))
        if file.startswith(PACKS):
            pinned = "A pack is pinned: override this file in .lorimer/, or update the pack."
            more |= {"fix": None} | ({"remedy": pinned} if severity == "error" else {})
        cited = tuple(sorted({self.reader.row_of[file], *filter(None, rows)}))
        finding = Finding(check, severity, redact(message), file, line, journal=cited, **more)
        quote = redact("\n".join(lines[max(0, line - 30) : line])).rpartition("\n")[2].strip()[:MAX_QUOTE]
        self.findings.append(replace(finding, quote=quote, cause=redact(finding.cause or f"{file} {message}")))

    def report_in(
        self, document: Document, check: str, severity: Severity, line: int, message: str, *rows: int, **more: Any
    ) -> None:
        if document.kind == "prose" and severity == "error":
            severity, more = "advice", more | {"fix": None}
        self.report(check, severity, document.path, line, message, *rows, **more)
