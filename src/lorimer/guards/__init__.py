"""One file for each guard. A new guard is a module with `check(call, verdict)`, and a line in GUARDS."""

from __future__ import annotations

import sys

from lorimer.core.event import BEFORE_TOOL, Verdict
from lorimer.guards.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _runs_git(call: Call) -> bool:
    return any(run.program == "git" for run in call.effects.runs)


# The module, its flags, its kinds of event, and a cheap test that spares importing it.
GUARDS: tuple[tuple[str, tuple[str, ...], tuple[str, ...], Callable[[Call], bool]], ...] = (
    ("branches", ("commit_guard", "push_guard"), (BEFORE_TOOL,), _runs_git),
)


def judge(call: Call, verdict: Verdict) -> None:
    for module, flags, kinds, applies in GUARDS:
        if call.event.kind in kinds and any(map(call.flags.on, flags)) and applies(call):
            __import__(f"{__name__}.{module}")
            sys.modules[f"{__name__}.{module}"].check(call, verdict)
