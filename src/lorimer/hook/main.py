"""The process that a host starts for each event. Whatever happens, the agent gets a valid answer and status 0."""

import json
import os
import sys
import time

from lorimer import hosts
from lorimer.core.deadline import DEADLINE_SECONDS, Deadline, set_deadline
from lorimer.core.redact import redact
from lorimer.guards.call import Call
from lorimer.hook import FAILED, LAUNCHED
from lorimer.hook.decide import decide, find_project, prepare
from lorimer.hook.record import record_call
from lorimer.session.event import Event, EventKind, Verdict

MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
PROBE = "LORIMER_PROBE"
"""Set by `doctor`: the hook leaves no trace, and names itself on standard error."""


def main(argv: list[str]) -> None:
    status = FAILED
    try:
        if len(argv) in (2, 3) and argv[0] in hosts.FOLDERS:
            answer = respond(*argv) if len(argv) == 2 else respond_shared(*argv)
            sys.stdout.write(answer)
            sys.stdout.flush()
        else:
            sys.stderr.write(f"usage: lorimer hook {{{','.join(hosts.FOLDERS)}}} EVENT < payload.json\n")
        status = 0
        sys.stderr.flush()
    finally:
        # This skips the interpreter's clean-up, which is a tenth of the whole call.
        os._exit(status if os.environ.get(LAUNCHED) else 0)


def _read_event(entry: str, name: str) -> Event:
    text = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES).decode("utf-8", "replace")
    payload = json.loads(text.removeprefix("\ufeff"), strict=False)
    if not isinstance(payload, dict):
        raise ValueError("the payload is not an object")
    return hosts.dialect(hosts.dialect(entry).caller(payload)).read(name, payload)


def respond(entry: str, name: str) -> str:
    started = time.perf_counter()
    probing = bool(os.environ.get(PROBE))
    event = hosts.dialect(entry).read(name, {})
    call = None
    try:
        set_deadline(min(DEADLINE_SECONDS, float(os.environ.get("LORIMER_DEADLINE") or DEADLINE_SECONDS)))
        event = _read_event(entry, name)
        call = prepare(event, find_project(event.cwd), record=not probing)
        decide(call)
        set_deadline(0)
    except (Exception, Deadline) as error:
        set_deadline(0)
        call = _failed(event, call, error)
    verdict = call.verdict if call else Verdict()
    if call is None:
        verdict.notices.append("Lorimer: the hook failed, so the call went ahead. `lorimer doctor` may say why.")
    elif probing:
        sys.stderr.write(f"{PROBE} {verdict.details.get('error', 'ok')}\n")
    else:
        record_call(call, time.perf_counter() - started)
    return _printed(event, verdict)


def respond_shared(entry: str, name: str, hook: str) -> str:
    """`hook` names one of the team's own hooks. It is theirs, so no flag or guard has a say."""
    from lorimer.hook.shared import run_shared

    event = _read_event(entry, name)
    return _printed(event, run_shared(event, hook))


def _printed(event: Event, verdict: Verdict) -> str:
    answers = hosts.dialect(event.host).printed(event, verdict)
    # ASCII, because one agent corrupts long answers in raw UTF-8.
    return "".join(json.dumps(answer, separators=(",", ":")) + "\n" for answer in answers)


def _failed(event: Event, call: Call | None, error: BaseException) -> Call | None:
    from lorimer.hook.failure import record_failure

    record_failure(error, f"{event.host} {event.name} in {event.cwd}")
    if isinstance(error, Deadline):
        what = "ran out of time"
    else:
        what = redact(f"failed ({type(error).__name__}: {error})")[:300]
    try:
        call = call or prepare(event, find_project(event.cwd))
    except Exception:
        if os.environ.get(LAUNCHED) and not os.environ.get(PROBE):
            raise
        return None
    call.verdict.details["error"] = what
    if call.flags.all_off or call.verdict.denials:
        return call
    if event.kind == EventKind.BEFORE_TOOL and call.policy.strict:
        reason = f"Lorimer's check of this call {what}, and `strict = true` denies what it cannot check."
        call.verdict.deny("strict", reason)
    else:
        call.notify(f"A check {what}, so the call went ahead. `lorimer doctor` may say more.", "failure")
    return call
