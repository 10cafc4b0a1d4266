"""The circuit breaker: halts an agent session whose writes keep failing the lint gate."""

from __future__ import annotations

from lorimer.core.clock import timestamp
from lorimer.core.files import read_json, remove, write_json
from lorimer.session.store import Session, sessions_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHECKS = "lint"
"""The session's file with a line for each check: the `file`, and its new `findings` as [id, tool, code, critical]."""


def tally(session: Session) -> dict[str, Any]:
    """A finding that persists counts once toward the totals, and each time toward repeats."""
    seen: dict[str, bool] = {}
    runs: dict[tuple[str, str, str], int] = {}
    for check in session.lines(CHECKS):
        seen |= {f"{check['file']} {name}": critical for name, _, _, critical in check["findings"]}
        present = {(tool, code, check["file"]) for _, tool, code, _ in check["findings"]}
        others = {key: count for key, count in runs.items() if key[2] != check["file"]}
        runs = others | {key: runs.get(key, 0) + 1 for key in present}
    worst = max(runs, key=runs.__getitem__, default=None)
    critical = sum(seen.values())
    return {
        "warnings": len(seen) - critical,
        "critical": critical,
        "repeats": runs[worst] if worst else 0,
        "repeated": worst,
    }


def halt_reason(session: Session) -> str:
    reason = read_json(session.path("halted.json")).get("reason")
    return reason if isinstance(reason, str) else ""


def record(session: Session, file: str, findings: list[list[object]], policy: dict[str, Any]) -> str:
    """Count one check. Returns why the session is halted, if it now is."""
    session.append(CHECKS, {"session": session.id, "file": file, "findings": findings})
    counts = tally(session)
    tool, code, where = counts["repeated"] or ("", "", "")
    reasons = {
        "repeats": f"{tool} {code} in {where}, {counts['repeats']} times in a row",
        "critical": f"{counts['critical']} critical findings",
        "warnings": f"{counts['warnings']} warnings",
    }
    reason = next((text for name, text in reasons.items() if 0 < policy[f"breaker.{name}"] <= counts[name]), "")
    if reason:
        write_json(session.path("halted.json"), {"schema": 1, "reason": reason, "at": timestamp()})
    return reason


def sessions(state: str) -> list[Session]:
    """Those that the lint gate has checked."""
    found = []
    for session in sessions_with(state, CHECKS):
        for check in session.lines(CHECKS)[:1]:
            session.id = check["session"]
            found.append(session)
    return found


def reset(session: Session) -> None:
    remove(session.path(CHECKS))
    remove(session.path("halted.json"))
