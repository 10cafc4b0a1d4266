"""Part of `log_fields`. This module imports `typing`, so the hook path imports it for the checker only."""

from typing import TypedDict


class Details(TypedDict, total=False):
    """What guards and observers add to the record of a hook call."""

    grade: str
    """That of the gravest risk, such as `R2`."""
    asked: bool
    """Whether the host was told to put the call to the person in its own prompt."""
    approved: bool
    overridden: list[str]
    """The rules that an approval set aside."""
    snapshot: str
    lost: list[str]
    """The person's uncommitted work that the call was found to have destroyed."""
    granted: str
    """The call that a phrase has approved."""
    voided: bool
    violated: str
    """The rule whose `forbid` pattern matched."""
    forbidden: str
    """The text that such a pattern kept a write from adding."""
    uncommitted: list[str]
    """The first of the project's changed or untracked files that the call puts at risk."""
    held: list[str]
    """The constraints that applied to the call and were kept. A rule with `forbid` patterns goes by its name."""
    broken: list[str]
    told: list[str]
    """Those of the broken constraints that the denial or the advice speaks of."""
    delivered: list[str]
    seen: list[str]
    commits: list[str]
    claims_success: bool | None
    beside_own_hooks: bool
    error: str
