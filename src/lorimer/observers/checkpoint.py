"""Takes a checkpoint before each call that may write, compares after it, and tells of what the person has lost."""

from __future__ import annotations

import os

from lorimer.checkpoints.calls import OpenCall, Reach, new_id
from lorimer.checkpoints.worktree import Checkpoints, Latest, store_lock
from lorimer.core.git import GitError
from lorimer.core.project import Project
from lorimer.core.state import StateFile
from lorimer.guards.call import Call
from lorimer.session.event import EventKind
from lorimer.session.remark import signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.checkpoints.closing import Lost

RULE = "checkpoints"


def check(call: Call) -> None:
    checkpoints = Checkpoints(call.project, call.policy.limits)
    try:
        if call.event.kind == EventKind.BEFORE_TOOL:
            _before(call, checkpoints)
        elif call.event.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILED):
            _after(call, checkpoints)
        elif not call.event.agent:
            _end_of_turn(call, checkpoints)
    except (GitError, OSError) as error:
        why = error.message if isinstance(error, GitError) else f"{error.filename}: {error.strerror}"
        call.notify(f"no checkpoint could be taken ({why}), so `lorimer undo` may lack recent work.", RULE)


def _turn_key(call: Call) -> str:
    return f"turn-{call.owner}"


def _before(call: Call, checkpoints: Checkpoints) -> None:
    from lorimer.observers.reach import only_reads, worktrees_entered

    if only_reads(call):
        return
    call.picture = _open(call, checkpoints)
    for other in worktrees_entered(call):
        _open(call, Checkpoints(other, checkpoints.limits))


def _open(call: Call, checkpoints: Checkpoints) -> str:
    """The checkpoint's name, if one was taken."""
    from lorimer.observers.reach import describe, removes

    with store_lock(call.project.state):
        opened, key = describe(call, checkpoints.top).replace(root=checkpoints.project.root), call.event.call_key
        turn = checkpoints.call_file(_turn_key(call)).read()
        is_slow = checkpoints.latest().is_slow
        if is_slow and not removes(call):
            key, opened = _turn_key(call), _as_part_of_turn(turn, opened)
            checkpoints.call_file(key).write(opened)  # first, so that a git which hangs is tried only once a turn
            if turn:
                return ""
        elif turn:
            _close(call, checkpoints, _turn_key(call), turn)
        latest = checkpoints.take()
        checkpoints.call_file(key).write(opened.replace(picture=latest.picture))
        return latest.picture


def _as_part_of_turn(turn: OpenCall | None, opened: OpenCall) -> OpenCall:
    if turn is None:
        return opened.replace(reach=Reach.TURN, command="the calls of one turn", by_tool=False)
    return turn.replace(
        wrote=tuple(dict.fromkeys(turn.wrote + opened.wrote)),
        edited=tuple(dict.fromkeys(turn.edited + opened.edited)),
        moved=turn.moved + opened.moved,
        moved_to=turn.moved_to + opened.moved_to,
    )


def _opened_in(state: str, key: str) -> list[StateFile[OpenCall]]:
    folder = os.path.join(state, "worktrees")
    names = os.listdir(folder) if os.path.isdir(folder) else []
    paths = (os.path.join(folder, name, "checkpoint", "calls", key) for name in names)
    return [StateFile(path, OpenCall) for path in paths if os.path.exists(path)]


def forget(call: Call) -> None:
    """A denied call will not run."""
    for file in _opened_in(call.project.state, call.event.call_key):
        file.remove()


def _after(call: Call, own: Checkpoints) -> None:
    """A call may end in another worktree than it began in, or in a repository that it has made anew."""
    key, project = call.event.call_key, call.project
    files = _opened_in(project.state, key)
    for file in files:
        if file.path == own.call_file(key).path:
            _finish(call, own)
        elif opened := file.read():
            other = Project(opened.root, exact=True)
            other.state = project.state
            _finish(call, Checkpoints(other, own.limits, folder=os.path.dirname(os.path.dirname(file.path))))
    if not files and project.earlier_state:
        _after_new_repository(call, own)


def _after_new_repository(call: Call, own: Checkpoints) -> None:
    from lorimer.checkpoints.closing import close_call

    earlier = Project(call.project.root, exact=True)
    earlier.state = call.project.earlier_state
    checkpoints = Checkpoints(earlier, own.limits)
    file = checkpoints.call_file(call.event.call_key)
    if opened := file.read():
        with store_lock(earlier.state):
            if lost := close_call(checkpoints, opened, None, has_run=True):
                _tell(call, opened, lost, is_earlier=True)
            file.remove()


def _finish(call: Call, checkpoints: Checkpoints) -> None:
    file = checkpoints.call_file(call.event.call_key)
    with store_lock(call.project.state):
        opened = file.read()
        if opened is None:  # a second delivery of this event was first
            return
        if opened.by_tool and call.event.kind == EventKind.TOOL_FAILED:  # it wrote nothing
            file.remove()
            return
        latest = _close(call, checkpoints, call.event.call_key, opened)
        if latest and latest.is_slow and not checkpoints.call_file(_turn_key(call)).read():
            rest = OpenCall(id=new_id(), owner=call.owner, command="", picture=latest.picture, reach=Reach.TURN)
            checkpoints.call_file(_turn_key(call)).write(_as_part_of_turn(None, rest))


def _end_of_turn(call: Call, checkpoints: Checkpoints) -> None:
    """Settle the calls that had no event after them: interrupted, or refused by the person."""
    if not any(opened.owner == call.owner for opened in checkpoints.open_calls().values()):
        return
    with store_lock(call.project.state):
        current = checkpoints.latest().picture
        for key, opened in checkpoints.open_calls().items():
            if opened.owner != call.owner:
                continue
            if opened.reach == Reach.TURN:
                _close(call, checkpoints, key, opened, has_run=call.event.kind == EventKind.STOP)
            elif opened.picture == current and not opened.approved:
                _close(call, checkpoints, key, opened, has_run=False)
            else:  # a later checkpoint has recorded whatever went
                checkpoints.call_file(key).remove()


def _close(call: Call, checkpoints: Checkpoints, key: str, opened: OpenCall, *, has_run: bool = True) -> Latest | None:
    try:
        latest = checkpoints.take(watch=opened.made_outside, closing=opened.picture) if opened.picture else None
    except (GitError, OSError):  # the call may have deleted the repository, or filled the disk
        latest = None
    if opened.approved or latest is None or latest.picture != opened.picture:
        from lorimer.checkpoints.closing import close_call

        call.has_added_copies = True
        if lost := close_call(checkpoints, opened, latest, has_run=has_run):
            _tell(call, opened, lost)
    checkpoints.call_file(key).remove()
    if latest and latest.picture != opened.picture:
        checkpoints.drop_unneeded_pictures(checkpoints.latest())
    return latest


def _tell(call: Call, opened: OpenCall, lost: Lost, *, is_earlier: bool = False) -> None:
    """`is_earlier` says that the copies are with the repository that was here before."""
    from lorimer.core.wording import listed

    deeds = []
    if lost.deleted:
        deeds.append(f"deleted {listed(lost.deleted)}")
    if lost.replaced:
        deeds.append(f"replaced {listed(lost.replaced)}")
    if lost.refs:
        deeds.append(f"dropped {listed(lost.refs)}")
    first_line = opened.command.strip().partition("\n")[0]
    doer = "This turn" if opened.reach == Reach.TURN else f"`{first_line[:100]}`"
    sentences = []
    if deeds:
        sentences.append(f"{doer} {' and '.join(deeds)}: uncommitted work that the agent did not write.")
        option = " --earlier" if is_earlier else ""
        sentences.append(f"`lorimer undo {lost.id}{option}` brings it back.")
    if lost.unsaved:
        sentences.append(f"{doer} deleted {listed(lost.unsaved)}, of which no checkpoint could hold a copy.")
    text = " ".join(sentences)
    call.verdict.details["lost"] = [*lost.deleted, *lost.replaced, *lost.refs, *lost.unsaved]
    call.verdict.details["snapshot"] = lost.id
    call.verdict.notices.append(f"Lorimer: {text}")
    if call.event.kind != EventKind.STOP:  # advice there would start another turn
        call.verdict.advise(RULE, signed(RULE, f"{text} Unless the person asked for this, tell them."))
