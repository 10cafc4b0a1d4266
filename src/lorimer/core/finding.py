"""The one shape in which sync, doctor and audit report something."""

from dataclasses import dataclass
from typing import Any, Literal

Severity = Literal["error", "advice", "unknown", "skipped", "info"]


@dataclass(frozen=True)
class Finding:
    check: str
    severity: Severity
    message: str
    file: str = ""
    line: int = 0
    remedy: str = ""
    host: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))
