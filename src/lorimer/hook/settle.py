"""Turns the guards' risks into a verdict: advice, the host's own prompt, a phrase to retype, or an approved call."""

from __future__ import annotations

from lorimer.core.deadline import Deadline, set_deadline
from lorimer.core.git import GitError
from lorimer.core.record import Record
from lorimer.core.redact import redact
from lorimer.core.wording import listed
from lorimer.guards.call import Call
from lorimer.guards.hints import fitted
from lorimer.guards.risk import R2, Consent, Risk
from lorimer.hook.memory import approval_key
from lorimer.hook.ungraded import doomed_paths
from lorimer.session.approvals import MAX_REQUESTS, ApprovalRequest, Approvals, Stage
from lorimer.session.notes import AGREED, Note
from lorimer.session.remark import Remark, signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SNAPSHOT_SECONDS = 100
_MAX_RISKS = 6
_MAX_LOGGED = 10
_REQUESTS = Note("requests", str)


class _WayOn(Record):
    """How a denied call can be approved, or why it cannot."""

    for_model: str
    for_person: str
    gist: str
    """For the log."""


def settle(call: Call) -> None:
    verdict = call.verdict
    risks = call.risks
    grave = [risk for risk in risks if risk.grade == R2]
    verdict.details["grade"] = max(risk.grade for risk in risks)
    if unsaved := [path for risk in grave or risks for path in risk.uncommitted]:
        verdict.details["uncommitted"] = unsaved[:_MAX_LOGGED]
    if not grave:
        for rule, remark in _remarks(risks, " This is only advice."):
            call.advise(rule, remark)
        return
    way_on = _WayOn(for_model="", for_person="", gist="")
    # An approval is not spent on a call that something else denies anyway.
    if all(risk.approvable for risk in grave) and not verdict.denials and call.session.record:
        try:
            if (found := _seek_approval(call, grave)) is None:
                return
            way_on = found
        except OSError as error:
            verdict.details.pop("approved", None)
            why = f"{call.project.state}: {error.strerror}"
            way_on = _dead_end(f"It cannot be approved, because Lorimer cannot write its state ({why}).")
    for rule, remark in _remarks(grave, way_on=lambda risk: _safer_way(call, risk)):
        verdict.deny(rule, remark)
    if way_on.for_model:
        verdict.deny(grave[0].rule, Remark(way_on.for_model, way_on.gist))
    # Hosts hide a denial's reason or fold it away, and a model may not pass it on.
    reasons = " ".join(line for _, line in _lines(grave, lambda risk: f"{risk.what}."))
    verdict.notices.append(f"Lorimer stopped a call. {reasons} {way_on.for_person}".rstrip())


def _lines(risks: list[Risk], wording: Callable[[Risk], str]) -> list[tuple[str, str]]:
    """What is shown of some risks, each line with its rule. Two that read alike share a line, and stay two losses."""
    distinct = list({risk.what: risk for risk in risks}.values())
    lines = [(risk.rule, redact(wording(risk))) for risk in distinct[:_MAX_RISKS]]
    if more := distinct[_MAX_RISKS:]:
        lines.append((more[0].rule, f"And {len(more):,} more. `lorimer explain --command` lists them all."))
    return lines


def _remarks(
    risks: list[Risk], closing: str = "", way_on: Callable[[Risk], str] = lambda _: ""
) -> list[tuple[str, Remark]]:
    """The same lines, signed. `way_on` is only for the agent."""

    def gist(risk: Risk) -> str:
        return f"{risk.what}.{closing}"

    texts = _lines(risks, lambda risk: signed(risk.rule, gist(risk)).text + way_on(risk))
    return [(rule, Remark(text, short)) for (rule, text), (_, short) in zip(texts, _lines(risks, gist), strict=True)]


def _safer_way(call: Call, risk: Risk) -> str:
    safer = fitted(risk.safer, call.event.shell)
    if call.event.shell == "powershell":
        safer = risk.safer_in_powershell or safer
    return f" Safer: `{safer}`" if safer else ""


def _dead_end(why: str) -> _WayOn:
    return _WayOn(for_model=why, for_person=why, gist=why)


def _seek_approval(call: Call, grave: list[Risk]) -> _WayOn | None:
    """None when the call is approved, or the host is to ask."""
    key = approval_key(call.event)
    with Approvals(call.project.state) as approvals:
        spent = approvals.spend(key, call.event.delivery)
    if spent is None:
        return None if _ask_through_host(call, grave) else _request_phrase(call, grave, "")
    request, is_first = spent
    call.verdict.details |= {"approved": True, "overridden": _rules_of(grave)}
    if is_first and not request.failure and (failure := _snapshot(call, grave, request.left_out, is_approved=True)):
        call.verdict.details["approved"] = False
        return _request_phrase(call, grave, failure)
    call.pending.approval = key
    call.session.add(AGREED, *_subjects_of(grave))
    if name := call.pending.snapshot:
        call.verdict.details["snapshot"] = name
        call.verdict.notices.append(f"Lorimer: saved a snapshot first. `lorimer undo {name}` brings it back.")
    if call.picture:
        from lorimer.guards.saving import mark_approved

        mark_approved(call)
    return None


def _rules_of(grave: list[Risk]) -> list[str]:
    return list(dict.fromkeys(risk.rule for risk in grave))


def _subjects_of(grave: list[Risk]) -> tuple[str, ...]:
    return tuple(risk.subject for risk in grave if risk.subject)


def _ask_through_host(call: Call, grave: list[Risk]) -> bool:
    """No event comes between the person's yes and the call, so the snapshot is taken before the question."""
    if not all(risk.takes_a_yes for risk in grave) or not call.host.can_ask(call.event):
        return False
    if not call.session.can_remember() or _snapshot(call, grave, (), is_approved=False):
        return False
    verdict, pending = call.verdict, call.pending
    pending.asked, pending.subjects = tuple(_rules_of(grave)), _subjects_of(grave)
    verdict.details["asked"] = True
    for rule, remark in _remarks(grave):
        verdict.ask(rule, remark)
    if pending.snapshot:
        from lorimer.guards.saving import inventory_of

        promise = f"A copy is saved, and `lorimer undo {pending.snapshot}` brings it back"
        closing = _with_exceptions(call, promise, inventory_of(call, grave).regenerable)
        verdict.ask(grave[0].rule, closing)
    return True


def _request_phrase(call: Call, grave: list[Risk], failure: str) -> _WayOn:
    event, key = call.event, approval_key(call.event)
    warning, left_out = _what_undo_covers(call, grave, failure)
    with Approvals(call.project.state) as approvals:
        if failure:
            approvals.finish(key)
        waiting = approvals.find(key, Stage.WAITING)
        if waiting is None:
            if any(risk.consent != Consent.YES for risk in grave):  # a team's routine questions use up no request
                if len(call.session.read(_REQUESTS)) >= MAX_REQUESTS and not failure:
                    return _dead_end(
                        f"This session has asked for approval {MAX_REQUESTS} times, so it cannot ask again. The "
                        "person can do this themselves."
                    )
                call.session.add(_REQUESTS, key)
            asked = ApprovalRequest(
                key=key,
                session=event.session,
                host=event.host,
                cwd=event.cwd,
                what=call.display,
                failure=failure,
                left_out=tuple(left_out),
                reasons=tuple(line.removesuffix(".") for _, line in _lines(grave, lambda risk: risk.what)),
                subjects=tuple(dict.fromkeys(risk.subject for risk in grave)),
                undo=warning,
            )
            waiting = approvals.open(asked)
    return _WayOn(
        for_model=(
            f"{warning} If this is really wanted, tell the person what would be lost and ask them to reply with only "
            f"this phrase, or to type it into `lorimer approve`:\n{waiting.phrase}\n"
            "Then make exactly the same call again. The phrase is void if it appears in any tool call."
        ),
        for_person=f"{warning}\nTo allow it, send only this: {waiting.phrase}",
        gist=warning,
    )


def _what_undo_covers(call: Call, grave: list[Risk], failure: str) -> tuple[str, list[str]]:
    if failure:
        return f"It was approved, but the snapshot failed ({failure}), so nothing could be undone.", []
    if any(risk.is_unchecked for risk in grave):
        return "What it destroys is not known, so `lorimer undo` may not bring all of it back.", []
    if not any(risk.paths or risk.refs for risk in grave):
        return "No snapshot can bring this back." if any(risk.beyond_undo for risk in grave) else "", []
    from lorimer.guards.saving import inventory_of

    inventory = inventory_of(call, grave)
    left_out = inventory.left_out
    unsaved = [*left_out, "what is not a local file"] if any(risk.beyond_undo for risk in grave) else left_out
    if unsaved:
        return f"This cannot be saved for `lorimer undo`: {listed(unsaved)}.", left_out
    promise = "If it is approved, a snapshot is taken first, and `lorimer undo` brings it back"
    return _with_exceptions(call, promise, inventory.regenerable), []


def _with_exceptions(call: Call, promise: str, regenerable: list[str]) -> str:
    if made := [call.project.relative(path) or path for path in regenerable]:
        return f"{promise}, except what tools can make again: {listed(made)}."
    return f"{promise}."


def _snapshot(call: Call, grave: list[Risk], known_gaps: tuple[str, ...], *, is_approved: bool) -> str:
    """Save what the call will destroy, as `call.pending.snapshot`. Returns what went wrong, if anything."""
    named = doomed_paths(call) if any(risk.is_unchecked for risk in grave) else []
    if not (named or any(risk.paths or risk.refs for risk in grave)):
        return ""
    from lorimer.guards.saving import inventory_of, save

    set_deadline(SNAPSHOT_SECONDS)
    try:
        inventory = inventory_of(call, grave)
        if inventory.left_out and tuple(inventory.left_out) != known_gaps:
            return listed(inventory.left_out)
        for target in [*named, *(target for risk in grave for target in risk.targets)]:
            inventory.add(target, needed=False)
        if not (inventory.found or any(risk.refs for risk in grave)):
            return ""
        call.pending.snapshot = save(call, grave, inventory, listed=is_approved)
    except (OSError, GitError, Deadline) as error:
        return str(error) or "it took too long"
    return ""
