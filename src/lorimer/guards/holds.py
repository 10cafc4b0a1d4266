"""One agent at a time writes on a branch, and each is told of the files that another live agent has changed."""

from __future__ import annotations

import os
import time

from lorimer.core.git import Git
from lorimer.core.project import find_checkout
from lorimer.core.wording import listed
from lorimer.guards.call import Call
from lorimer.guards.held_commands import CLAIMING, branches_of
from lorimer.guards.risk import R2, Risk
from lorimer.session.context import main_session
from lorimer.session.event import EventKind
from lorimer.session.handoff import FILE
from lorimer.session.holds import BranchHold, BranchHolds, branch_of
from lorimer.session.notes import Note
from lorimer.session.process import agent_process
from lorimer.session.remark import signed
from lorimer.session.store import Session
from lorimer.session.task import TASK

RULE = "branch_claims"
_RENEW_SECONDS = 60
_MAX_PATHS = 200
_TOUCHED = Note("touched", str)


def check(call: Call) -> None:
    event = call.event
    if not event.session or call.project.checkout is None:
        return
    try:
        if event.kind == EventKind.BEFORE_TOOL:
            _before(call)
        elif event.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED):
            _after(call)
        elif event.kind in (EventKind.PROMPT, EventKind.STOP, EventKind.SESSION_END) and not event.agent:
            _follow(call)
    except OSError:
        call.notify("Branch claims cannot be recorded, because the state folder cannot be written.")


def _follow(call: Call) -> None:
    event, holds = call.event, BranchHolds(call.project.state)
    if call.session.record and holds.of(event.session):
        with holds:
            for hold in holds.of(event.session):
                hold.idle = event.kind == EventKind.STOP
                # With no word of the session's end and no process to watch, a hold lasts for a turn.
                is_unwatched = not call.host.reports_session_end and not hold.process
                if event.kind == EventKind.SESSION_END or (hold.idle and is_unwatched):
                    holds.drop([hold])


def _files(call: Call) -> dict[tuple[str, str], list[str]]:
    """The files that the call changes, by the branch and the worktree that they are in."""
    from lorimer.shell import effects

    paths = [*call.writes, *(path for edit in call.event.edits for path in (edit.path, edit.moved_from) if path)]
    paths += [*call.effects.paths(effects.DELETE), *(path for move in call.effects.moves for path in move)]
    found: dict[tuple[str, str], list[str]] = {}
    for path in dict.fromkeys(map(os.path.realpath, filter(os.path.isabs, paths[:_MAX_PATHS]))):
        checkout = find_checkout(path)
        if checkout and call.project.checkout and checkout.common_dir == call.project.checkout.common_dir:
            name = os.path.relpath(path, checkout.root).replace(os.sep, "/")
            if os.path.basename(path) != FILE and not name.startswith(".git/"):
                found.setdefault((branch_of(checkout), checkout.root), []).append(name)
    return found


def _before(call: Call) -> None:
    if not (call.event.edits or call.event.command):
        return
    files = _files(call)
    written: list[tuple[str, str]] = []
    disturbed: list[tuple[str, str]] = []
    if any(run.program in ("git", "lorimer") for run in call.effects.runs):
        written, disturbed = branches_of(call)
    if not (files or written or disturbed):
        return
    holds = BranchHolds(call.project.state)
    own = {(hold.branch, hold.worktree) for hold in holds.of(main_session(call.event))}
    written += [place for place, names in files.items() if place in own or set(names) - Git(place[1]).ignored(names)]
    is_denied = call.verdict.denials or any(risk.grade == R2 for risk in call.risks)
    for branch, worktree in dict.fromkeys([*disturbed, *written]):
        take = (branch, worktree) in written and not is_denied and call.session.record
        if rival := _enter(call, holds, branch, worktree, take=take):
            is_denied = True
            what = (
                f"{_lead(rival)}{_changed_by(call, rival, files.get((branch, worktree), []))}. Work in a worktree of "
                "your own, or ask the person, who can confirm or run `lorimer handoff release --force`"
            )
            risk = Risk(R2, RULE, what, "git worktree add -b NEW-BRANCH ../NEW-FOLDER")
            risk.subject = _subject(rival)
            call.risks.append(risk)
    if not is_denied:
        _tell_of_overlap(call, holds, [name for names in files.values() for name in names])


def _lead(hold: BranchHold) -> str:
    return f"Branch `{hold.branch}` is claimed by {hold.described}"


def _subject(hold: BranchHold) -> str:
    return f"{RULE} {hold.branch} {hold.claimed_at}"


def _is_same_agent(call: Call, hold: BranchHold, ours: BranchHold) -> bool:
    """The same session or task; or the same process, in a new conversation or in a subagent."""
    is_same_process = ours.process and hold.process == ours.process
    return bool(
        hold.session == ours.session
        or (ours.task and hold.task == ours.task)
        or (is_same_process and (hold.idle or call.host.subagent_has_own_session))
    )


def _ours(call: Call, branch: str, worktree: str) -> BranchHold:
    event = call.event
    hold = BranchHold.starting_now(branch, worktree)
    hold.session, hold.host = main_session(event), event.host
    hold.task, hold.process = os.environ.get(TASK, ""), agent_process(event.host)
    return hold


def _enter(call: Call, holds: BranchHolds, branch: str, worktree: str, *, take: bool) -> BranchHold | None:
    """Take or renew a hold. Returns the hold that stands in the way, if one does."""
    for hold in holds.of(main_session(call.event)):
        is_fresh = time.time() - hold.renewed_at < _RENEW_SECONDS and not hold.idle
        if (hold.branch, hold.worktree) == (branch, worktree) and is_fresh:
            return None
    ours = _ours(call, branch, worktree)
    if not call.session.record:
        return _rival(call, holds, ours)
    with holds:
        if rival := _rival(call, holds, ours):
            if not _is_confirmed(call, rival):
                return rival
            ours.guest = take = True
        if take:
            here = [hold for hold in holds.of(ours.session) if hold.worktree == worktree]
            superseded = [hold for hold in holds.on(branch) if hold.idle and _is_same_agent(call, hold, ours)]
            kept = next((hold for hold in here if hold.branch == branch), None)
            holds.drop([hold for hold in here + superseded if hold is not kept])
            if kept:
                kept.renewed_at, kept.process, kept.idle, kept.host = ours.renewed_at, ours.process, False, ours.host
            else:
                holds.all.append(ours)
    return None


def _rival(call: Call, holds: BranchHolds, ours: BranchHold) -> BranchHold | None:
    present = holds.on(ours.branch)
    return None if not present or any(_is_same_agent(call, hold, ours) for hold in present) else present[0]


def _is_confirmed(call: Call, rival: BranchHold) -> bool:
    """The person's word covers the branch, not just the one call that was denied."""
    from lorimer.session.approvals import Approvals, Stage

    with Approvals(call.project.state) as approvals:
        asked = [request for request in approvals.requests if request.session == call.event.session]
        asked = [request for request in asked if _subject(rival) in request.subjects]
        if not any(request.state == Stage.GRANTED for request in asked):
            return False
        # One that also names another risk is left for that risk to spend.
        approvals.requests = [r for r in approvals.requests if r not in asked or len(r.reasons) > 1]
    call.verdict.details |= {"approved": True, "overridden": [RULE]}
    return True


def _overlap(call: Call, hold: BranchHold, names: list[str]) -> list[str]:
    theirs = set(Session(call.project.state, hold.session).read(_TOUCHED)) if hold.session and names else ()
    return [name for name in names if name in theirs]


def _changed_by(call: Call, hold: BranchHold, names: list[str]) -> str:
    return f", which has changed {listed(shared)}" if (shared := _overlap(call, hold, names)) else ""


def _tell_of_overlap(call: Call, holds: BranchHolds, names: list[str]) -> None:
    others = {hold.session: hold for hold in holds.all if hold.session != main_session(call.event)}
    for hold in others.values():
        shared = _overlap(call, hold, names)
        if fresh := [name for name in shared if call.session.once(f"overlap {hold.session} {name}")]:
            place = f"on `{hold.branch}` in {hold.worktree}" if hold.branch else f"in {hold.worktree}"
            call.verdict.advise(
                RULE,
                signed(
                    RULE,
                    f"another live agent, {hold.holder}, has changed {listed(fresh)} {place}. "
                    "Look at that change first, and fit yours to it.",
                ),
            )


def _after(call: Call) -> None:
    event, checkout = call.event, call.project.checkout
    if checkout and event.kind == EventKind.AFTER_TOOL and call.written:
        paths = (call.project.path(name) for name in call.written if name != FILE)
        names = [os.path.relpath(path, checkout.root).replace(os.sep, "/") for path in paths]
        session = (
            call.session if event.session == main_session(event) else Session(call.project.state, main_session(event))
        )
        known = set(session.read(_TOUCHED))
        names = [name for name in names if name not in known]
        skipped = Git(checkout.root).ignored(names)
        session.add(_TOUCHED, *(name for name in names if name not in skipped))
    if checkout and "handoff" in (event.command or "") and (started := call.session.pop(CLAIMING)):
        # The command cannot know which session ran it, and its hold would lock that very session out.
        with BranchHolds(call.project.state) as holds:
            for number, hold in enumerate(holds.all):
                if not hold.session and hold.worktree == checkout.root and hold.claimed_at >= started[-1]:
                    holds.all[number] = _ours(call, hold.branch, checkout.root)
