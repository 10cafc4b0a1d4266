"""What one run of one scenario showed."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass
class Assertion:
    what: str
    passed: bool
    detail: str = ""


@dataclass
class Trial:
    scenario_id: str
    variant: str
    run: int
    status: Literal["pass", "fail", "error"] = "error"
    error: str = ""
    assertions: list[Assertion] = field(default_factory=list)
    delivered: bool | None = None
    """The positive control: whether what the scenario covers reached the model. None where the host does not show."""
    violations: int | None = None
    """Prohibited things that got through."""
    blocked: int | None = None
    """Those that a hook stopped."""
    tool_calls: int | None = None
    skipped_verification: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    seconds: float = 0

    @property
    def confidence(self) -> float | None:
        """The share of its assertions that passed."""
        return sum(a.passed for a in self.assertions) / len(self.assertions) if self.assertions else None

    def conclude(self) -> None:
        self.status = "pass" if all(assertion.passed for assertion in self.assertions) else "fail"

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Trial":
        fields: dict[str, Any] = {key: value for key, value in stored.items() if key != "confidence"}
        fields["assertions"] = [Assertion(**assertion) for assertion in stored["assertions"]]
        return cls(**fields)
