"""What may be written to the log. This module imports `typing`, so the hook path imports it for the checker only."""

from typing import TypedDict

from lorimer.session.event import Decision, EventKind
from lorimer.session.log_details import Details
from lorimer.session.log_kind import LogKind


class LogFields(Details, total=False):
    """One record. A field that is None or empty is left out."""

    event: EventKind | LogKind
    host: str
    session: str
    agent: str
    task: str
    model: str

    # A hook call
    decision: Decision
    call: str
    rules: list[str]
    ms: float
    tool: str
    cwd: str
    command: str | None
    paths: list[str]
    reason: str
    gists: list[str]
    """Each line of `reason`, as a `Remark` has it for a person."""
    wrote: list[str]
    skill: str
    failed: bool | None

    # A dispatch
    agent_type: str
    status: str
    worktree: str | None
    branch: str | None
    base: str
    started: str
    seconds: float | None
    exit_code: int | None
    prompt_tokens: int
    check_passed: bool | None
    phase: str | None
    role: str | None

    # A mark, a revert or a rollback
    commit: str
    bad: bool
    finding: str
    cleared: bool
    reverted_at: str
    baseline: str | None
    files: int

    # A false success report
    domain: str
    claim: str
    claimed_at: str
    withdrawn: bool | None

    # A measure
    always_on: int | None
    audit_score: int | None


class UsageFields(TypedDict, total=False):
    """A summary of one session's use of one model in one hour. It replaces the earlier ones of that hour."""

    event: LogKind
    host: str
    session: str
    model: str
    hour: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    cache_write_1h_tokens: int
    responses: int
    tool_calls: int
    commits: int
    wrote: list[str]
    first: str | None
    last: str | None
    prompt_tokens: int | None
    counted: str
    cost_usd: float | None
    priced_by: str | None
