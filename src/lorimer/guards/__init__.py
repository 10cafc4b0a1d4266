"""One file for each guard. A new guard is a module with `check(call)`, and a line in GUARDS."""

from __future__ import annotations

import sys

from lorimer.core.event import AFTER_TOOL, BEFORE_TOOL
from lorimer.guards.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _runs(programs: str, *words: str) -> Callable[[Call], bool]:
    """Whether one of the programs runs; with `words`, only when its arguments hold one of them or may be an alias."""
    plain = {"status", "diff", "log", "show", "add", "fetch"}

    def test(call: Call) -> bool:
        runs = (run for run in call.effects.runs if run.program in programs.split())
        return any(not words or set(words) & set(run.args) or not plain & set(run.args[:1]) for run in runs)

    return test


def _changes_something(call: Call) -> bool:
    return bool(call.event.edits or call.effects.changes_files or "lorimer" in (call.event.command or "")) or _runs(
        "git", "rm"
    )(call)


# The module, its flags, its kind of event, and a cheap test that spares importing it.
GUARDS: tuple[tuple[str, tuple[str, ...], str, Callable[[Call], object]], ...] = (
    ("branches", ("commit_guard", "push_guard"), BEFORE_TOOL, _runs("git", "commit", "push")),
    ("loss", ("command_guard",), BEFORE_TOOL, lambda call: call.event.command),
    ("processes", ("command_guard",), BEFORE_TOOL, _runs("kill pkill killall")),
    ("allowlist", ("tool_allowlist",), BEFORE_TOOL, lambda call: call.policy["guards.allow"]),
    ("self_protection", ("self_protection",), BEFORE_TOOL, _changes_something),
    ("secrets", ("secret_guard",), BEFORE_TOOL, _runs("git", "commit")),
    ("outside", ("outside_project",), BEFORE_TOOL, lambda call: call.writes),
    ("injection", ("injection_scan",), AFTER_TOOL, lambda call: call.event.result and not call.event.edits),
)


def judge(call: Call) -> None:
    """Let every guard that applies add its risks and its advice to the call."""
    for module, flags, kind, applies in GUARDS:
        if call.event.kind == kind and any(map(call.flags.on, flags)) and applies(call):
            __import__(f"{__name__}.{module}")
            sys.modules[f"{__name__}.{module}"].check(call)
