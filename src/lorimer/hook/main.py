"""The process that a host starts for each event. Whatever happens, it gives a valid answer and exits 0."""

from __future__ import annotations

import os
import sys
import time

from lorimer.core import fastjson, log
from lorimer.core.event import BEFORE_TOOL, SESSION_START, Event, Verdict
from lorimer.core.project import Project
from lorimer.hook.decide import Decision, find_project
from lorimer.hosts.dialects import MODULES, caller, dialect
from lorimer.session.store import forget_old_sessions

DEADLINE_SECONDS = 10.0
MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
PROBE = "LORIMER_PROBE"
"""Set by `doctor`: the hook leaves no log line, and names itself on standard error."""


class Deadline(BaseException):
    """Not an Exception, so that no handler for bad input can swallow it."""


def _expire(*_: object) -> None:
    raise Deadline


def set_deadline(seconds: float) -> None:
    if sys.platform != "win32":
        import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`

        _signal.signal(_signal.SIGALRM, _expire)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)


def main(argv: list[str]) -> None:
    try:
        if len(argv) == 2 and argv[0] in MODULES:
            answer = respond(argv[0], argv[1])
            sys.stdout.write(answer)
            sys.stdout.flush()
        else:
            sys.stderr.write(f"usage: lorimer hook {{{','.join(MODULES)}}} EVENT < payload.json\n")
        sys.stderr.flush()
    finally:
        os._exit(0)  # skips the interpreter's clean-up, which is a tenth of the whole call


def respond(entry: str, name: str) -> str:
    started = time.perf_counter()
    verdict = Verdict()
    event = dialect(entry).read(name, {})
    decision = None
    try:
        set_deadline(min(DEADLINE_SECONDS, float(os.environ.get("LORIMER_DEADLINE") or DEADLINE_SECONDS)))
        payload = fastjson.loads(sys.stdin.buffer.read(MAX_PAYLOAD_BYTES))
        if not isinstance(payload, dict):
            raise ValueError("the payload is not an object")
        event = dialect(caller(entry, payload)).read(name, payload)
        decision = Decision(event, find_project(event.cwd))
        decision.decide(verdict)
        set_deadline(0)
    except (Exception, Deadline) as error:
        set_deadline(0)
        decision = _failed(event, decision, verdict, error)
    if os.environ.get(PROBE):
        sys.stderr.write(f"{PROBE} {verdict.details.get('error', 'ok')}\n")
    elif decision:
        _record(event, decision.project, verdict, time.perf_counter() - started)
    answer = dialect(event.host).answer(event, verdict)
    return "" if answer is None else fastjson.dumps(answer) + "\n"


def _failed(event: Event, decision: Decision | None, verdict: Verdict, error: BaseException) -> Decision | None:
    from lorimer.core.redact import redact

    what = (
        "ran out of time" if isinstance(error, Deadline) else redact(f"failed ({type(error).__name__}: {error})")[:300]
    )
    verdict.details["error"] = what
    try:
        decision = decision or Decision(event, find_project(event.cwd))
        if decision.flags.all_off:
            return decision
        if event.kind == BEFORE_TOOL and decision.policy["guards.strict"]:
            verdict.deny(
                "strict", f"Lorimer's check of this call {what}, and `strict = true` denies what it cannot check."
            )
        else:
            decision.notify(
                verdict, f"A check {what}, so the call went ahead. `lorimer doctor` may say more.", "failure"
            )
    except Exception:
        verdict.notices.append(f"Lorimer: a check {what}, so the call went ahead.")
    return decision


def _record(event: Event, project: Project, verdict: Verdict, seconds: float) -> None:
    identifiers: dict[str, object] = {"host": event.host, "event": event.kind, "decision": verdict.decision}
    identifiers |= {"session": event.session[:200], "agent": event.agent[:200], "call": event.call_id[:200]}
    paths = [edit.path for edit in event.edits] or [event.read_path] * bool(event.read_path)
    record: dict[str, object] = {
        "tool": event.tool,
        "cwd": project.relative(event.cwd) or event.cwd,
        "command": event.command,
        "paths": [project.relative(path) or path for path in paths],
        "reason": verdict.reason or verdict.context,
    }
    try:
        log.append(
            project.state,
            record | verdict.details,
            identifiers | {"rules": verdict.rules, "ms": round(seconds * 1000, 1)},
        )
        if event.kind == SESSION_START:
            forget_old_sessions(project.state, time.time())
    except OSError:
        pass  # a full disk must not change the answer
