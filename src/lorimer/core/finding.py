"""The one shape in which sync, doctor and audit report something."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "advice", "unknown", "skipped", "info"]
Confidence = Literal["high", "medium", "low"]
_INTERNAL = ("runs_sync", "names_host", "restates")


@dataclass(frozen=True)
class CitedCommit:
    id: str
    date: str
    subject: str

    def __str__(self) -> str:
        return f'{self.id[:8]} ({self.date}, "{self.subject}")'


@dataclass(frozen=True)
class Fix:
    description: str
    safe: bool
    edit: Callable[[str], str]
    """From the file's exact text to the fixed one."""
    place: tuple[int, int]
    """Its line and column, by which the fixes of one file are ordered."""
    diff: str = ""


@dataclass(frozen=True)
class Finding:
    check: str
    severity: Severity
    message: str
    file: str = ""
    line: int = 0
    remedy: str = ""
    host: str = ""
    quote: str = ""
    journal: tuple[int, ...] = ()
    """The rows of the audit's journal that it rests on."""
    cause: str = ""
    """Findings with the same cause count once."""
    related: tuple[str, int] | None = None
    fix: Fix | None = None
    confidence: Confidence = "high"
    commit: CitedCommit | None = None
    """The commit that made the line false."""
    also: tuple[tuple[str, int], ...] = ()
    """The other places of the same cause, when it stands for them."""
    runs_sync: bool = False
    """Whether the remedy is to run a sync. This and the next two are for Lorimer's own use, and not in the JSON."""
    names_host: bool = False
    """Whether the message itself names `host`."""
    restates: "Finding | None" = None
    """The finding of the same fault that this one makes needless, by saying more."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {name: value for name, value in vars(self).items() if name not in _INTERNAL}
        if self.fix:
            fields["fix"] = {"description": self.fix.description, "safe": self.fix.safe, "diff": self.fix.diff}
        if self.related:
            fields["related"] = {"file": self.related[0], "line": self.related[1]}
        fields["also"] = [{"file": file, "line": line} for file, line in self.also]
        if self.commit:
            fields["commit"] = vars(self.commit)
        return fields
