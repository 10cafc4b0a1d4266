"""The settings as the hook reads them. `source/settings.py` says what each one means."""

from lorimer.checkpoints import Limits
from lorimer.core.record import Record
from lorimer.guards.grade import Grade


class ProjectRule(Record):
    """A command that the project grades itself."""

    command: str
    grade: Grade = Grade.R2
    reason: str = "is restricted in this project"
    safer: str = ""


class ProjectChecker(Record):
    command: str
    paths: str
    name: str
    severity: str


class Policy(Record):
    mode: str
    protected_branches: list[str]
    strict: bool
    rules: list[ProjectRule]
    exceptions: list[str]
    allow: dict[str, list[str]]
    precious: list[str]
    """This and the next two are globs from the root, in lower case."""
    regenerable: list[str]
    secret_exceptions: list[str]
    delivers_inline: bool
    checkers: list[ProjectChecker]
    checker_seconds: int
    breaker_warnings: int
    breaker_critical: int
    breaker_repeats: int
    large_change_files: int
    large_change_lines: int
    very_large_change_files: int
    check_commands: list[str]
    handoff_calls: tuple[int, int]
    handoff_percents: tuple[int, int]
    retention_days: int
    snapshot_megabytes: int
    undo_megabytes: int
    undo_days: int

    @property
    def limits(self) -> Limits:
        return Limits(megabytes=self.snapshot_megabytes, precious=self.precious, regenerable=self.regenerable)


class CompiledPolicy(Record):
    policy: Policy
    notice: str = ""
    """Says that the source is broken, and which settings are in force meanwhile."""
    blames_a_pack: bool = False
    """Such a fault can be mended without a change to any file that the policy's signature covers."""
