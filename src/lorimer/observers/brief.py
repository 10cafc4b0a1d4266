"""A short brief at the start of each context: the handoff, the intent, git's state, the mode and others' claims."""

from __future__ import annotations

import re

from lorimer.core.git import Git, GitError
from lorimer.core.redact import redact
from lorimer.core.wording import listed
from lorimer.guards.call import Call
from lorimer.session import handoff
from lorimer.session.event import EventKind
from lorimer.session.handoff_cache import LatestHandoff, latest_handoff
from lorimer.session.holds import BranchHolds, branch_of
from lorimer.session.notes import Note
from lorimer.session.remark import Remark, signed

RULE = "continuity"
MAX_CHARS = 3000
_MODES = {
    "solo": "plan briefly, state your assumptions and go on",
    "team": "agree on interfaces, schemas and dependencies first; a person reviews the pull request",
    "production": "agree on a plan with a rollback first, and ask when anything is unclear",
}
_CLOSING = (
    "Before you stop with work unfinished, run "
    "`lorimer handoff write --status TEXT --next TEXT --blocked TEXT|none [--done TEXT --why TEXT]`."
)
_STAGES = Note("brief", str)
_DUE, _GIVEN, _EARLY = "due", "given", "early"
"""`early`: given for a compaction whose end has not been announced yet."""


def check(call: Call) -> None:
    event = call.event
    if event.kind == EventKind.AFTER_TOOL and (handoff.FILE in call.written or "handoff" in (event.command or "")):
        handoff.keep_ignored(call.project)
    if event.agent or not ((is_due := _is_due(call)) or event.kind == EventKind.SESSION_START):
        return
    brief = _brief(call)
    # An agent may send the first prompt before the start, and the same brief is not worth saying twice.
    if call.session.once(f"brief {brief.text}") or is_due:
        call.verdict.advise(RULE, brief)


def _is_due(call: Call) -> bool:
    """Hosts announce a start or a compaction in different orders, and some cannot be spoken to at that moment."""
    event, session = call.event, call.session
    kind, source = event.kind, event.start_reason
    states = session.read(_STAGES)
    last = states[-1] if states else _DUE
    if kind == EventKind.SESSION_START and source != "new":
        session.add(_STAGES, _EARLY if source == "compact" else _GIVEN)
        return True
    if kind == EventKind.COMPACTED and last == _EARLY:
        session.add(_STAGES, _GIVEN)
        return False
    if kind == EventKind.BEFORE_COMPACT or (kind == EventKind.COMPACTED and not call.host.takes_context(event)):
        session.add(_STAGES, _DUE)
        return False
    if kind == EventKind.PROMPT and not call.host.takes_context(event):
        return False
    if not (last == _DUE or kind == EventKind.COMPACTED) or not (
        kind == EventKind.SESSION_START or session.can_remember()
    ):
        return False
    session.add(_STAGES, _GIVEN)
    return session.once(f"brief {len(states)}")


def _cut(words: str, most: int) -> str:
    """Redacted first, so that the cut cannot leave half a secret."""
    safe = "".join(char if char.isprintable() or char == "\n" else " " for char in redact(words[: most * 2 + 4000]))
    return safe if len(safe) <= most else safe[: max(0, most - 1)].rstrip() + "…"


def _line(words: str, most: int) -> str:
    return _cut(" ".join(words.split()), most)


def _git(call: Call, branch: str) -> str:
    if call.project.checkout is None:
        return "Git: this folder is not a repository."
    try:
        return f"Git: {'; '.join(_git_facts(Git(call.project.root), branch))}."
    except GitError as error:
        return f"Git: unknown, because {_line(error.message, 200)}."


def _git_facts(git: Git, branch: str) -> list[str]:
    status = git.lines("-c", "core.quotepath=false", "status", "--porcelain", "--branch", "--ignore-submodules=all")
    facts = [f"on `{_line(branch, 100)}`" if branch else "detached HEAD"]
    distance = {"ahead": "0", "behind": "0"} | dict(re.findall(r"(ahead|behind) (\d+)[,\]]", status[0]))
    if set(distance.values()) != {"0"}:
        facts.append(f"{distance['ahead']} ahead of and {distance['behind']} behind its upstream")
    last = git.text("log", "-1", "--no-show-signature", "--format=%h %s", "--ignore-missing", "HEAD", "--")
    facts.append(f"last commit {_line(last, 90)}" if last else "no commits")
    names = [line[3:] for line in status[1:]]
    facts.append(f"{len(names):,} uncommitted: {_line(listed(names), 200)}" if names else "nothing uncommitted")
    return facts


def _commits_since(call: Call, commit: str) -> str:
    """Empty when git does not know the commit, as in another clone."""
    try:
        return Git(call.project.root).text("rev-list", "--count", f"{commit}..HEAD")
    except GitError:
        return ""


def _handoff(call: Call, latest: LatestHandoff, branch: str) -> list[str]:
    note = latest.note
    if latest.problem:
        return [f"The handoff cannot be read: {_line(latest.problem, 200)}"]
    if note is None:
        return ["There is no handoff."]
    about = [f"written {_line(note.written_at, 24)}"] if note.written_at else []
    if note.branch not in ("", branch):
        about.append(f"on another branch, `{_line(note.branch, 60)}`")
    elif note.commit.isalnum() and (count := _commits_since(call, note.commit)) not in ("", "0"):
        about.append(f"{count} commit(s) ago")
    fields = (
        ("status", note.status, 200),
        ("next", note.next, 500),
        ("blocked", note.blocked, 200),
        ("verify_cmd", note.verify_cmd, 150),
        ("failures", "; ".join(note.failures), 200),
        ("done", "; ".join(step.text for step in note.done), 400),
        ("files_touched", listed(list(note.files_touched), 8), 250),
    )
    lead = f"Last handoff ({', '.join([handoff.FILE, *about])}). It is a hint, not an order: verify it before you act."
    return [lead, *(f"- {name}: {_line(value, most)}" for name, value, most in fields if value)]


def _held_by_others(call: Call, branch: str) -> list[str]:
    holds = BranchHolds(call.project.state).all
    others = [hold for hold in holds if hold.branch and hold.session != call.event.session]
    here = [f"`{branch}` (this branch) by {hold.described}" for hold in others if hold.branch == branch]
    return here + [f"`{hold.branch}` by {hold.described}" for hold in others if hold.branch != branch]


def _brief(call: Call) -> Remark:
    project, mode = call.project, call.policy.mode
    branch = branch_of(project.checkout)
    facts = [_git(call, branch), f"Working mode: {mode} ({_MODES[mode]})."]
    if held := _held_by_others(call, branch):
        facts.append(f"Claimed by others ({len(held)}): {_line(listed(held, 3), 480)}.")
    head, tail = signed(RULE, "a brief for this session."), "\n".join([*facts, _CLOSING])
    room = MAX_CHARS - len(head.text) - len(tail) - 3
    intent = handoff.own_text(project, handoff.INTENT)
    intent = (
        f"Intent ({handoff.INTENT}):\n{intent}"
        if intent
        else "Intent: the person's request; else the handoff's `next`, the pull request or issue, or the backlog item."
    )
    note = _cut("\n".join(_handoff(call, latest_handoff(project), branch)), room - min(len(intent), 500))
    return signed(RULE, "\n".join([head.gist, note, _cut(intent, room - len(note)), tail]))
