"""Advice on a write outside the paths that the task names. Of a prompt, only those paths are kept."""

import json
import os
import re
from enum import StrEnum

from lorimer.core.files import read_bytes
from lorimer.core.git import Git
from lorimer.core.record import Record
from lorimer.core.wording import listed
from lorimer.guards.call import Call
from lorimer.guards.risk import R2
from lorimer.session import handoff
from lorimer.session.event import EventKind
from lorimer.session.handoff_cache import latest_handoff
from lorimer.session.notes import Note
from lorimer.session.remark import signed
from lorimer.session.task import TASK

RULE = "scope_advice"
_BACKLOGS = ("BACKLOG.md", "TODO.md", "docs/BACKLOG.md", "docs/backlog.md", "backlog.md")


class _Asks(StrEnum):
    """What a request is: a task of its own, or a pointer to one."""

    OWN = "own"
    GO_ON = "go on"
    TICKET = "ticket"
    BACKLOG = "backlog"


class _Request(Record):
    kind: _Asks
    paths: list[str]


class _Ticket(Record):
    turn: int
    paths: list[str]


_OWN, _GO_ON, _TICKET, _BACKLOG = _Asks
_REQUESTS = Note("scope", _Request)
_TICKETS = Note("ticket", _Ticket)
_POINTERS = (
    (_TICKET, r"\b(?:issue|pr|mr|pull request|merge request)\s*#?\d|(?<!\w)#\d|\bth(?:e|is) (?:pr|pull request)\b|"
     r"/(?:issues|pull|merge_requests)/\d|이슈"),
    (_BACKLOG, r"\bbacklog\b|\bnext (?:task|item)\b|백로그"),
    (_GO_ON, r"\bhandoff\b|\bleft off\b|^\W*approve \w+ \w+ \d+\W*$|^\W*(?:계속|이어서)\S*(?: \S+)?$"),
)  # fmt: skip
_FILLER = frozenset(
    "a again ahead and carry continue do fine finish go going good great it just keep let lets looks next now ok "
    "okay on please proceed resume s sounds step sure task thank thanks that the up with work working "
    "y yeah yep yes you 네 응".split()
)
_FETCHING = ("issue view", "pr view", "mr view", "issues show", "/issues/", "/pull/", "/pulls/")
_FETCHERS = ("get_issue", "issue_read", "get_pull_request", "pull_request_read", "get_merge_request")


def check(call: Call) -> None:
    if call.event.kind == EventKind.PROMPT:
        _hear(call)
    elif call.event.kind == EventKind.AFTER_TOOL:
        _see_ticket(call)
    elif call.event.edits or call.event.command:
        _judge(call)


def _paths(call: Call, text: str) -> list[str]:
    from lorimer.guards.scope_paths import named_paths

    return named_paths(text, call.project, call.event.cwd)


def _hear(call: Call) -> None:
    event = call.event
    text = event.prompt.strip()
    if event.agent or not text or re.match(r"/\w+$|<task-notification>", text):
        return
    if text.startswith("# Task\n"):  # the rules that follow a dispatched task name paths too
        text = text.removeprefix("# Task\n").partition("\n# ")[0]
    paths, lowered = _paths(call, text), text[:2000].lower()
    kind = next((name for name, pattern in _POINTERS if re.search(pattern, lowered)), _OWN)
    if any(not path.startswith("!") for path in paths):
        kind = _OWN
    elif kind == _OWN and _FILLER.issuperset(re.findall(r"\w+", lowered)):
        kind = _GO_ON
    call.session.add(_REQUESTS, _Request(kind=kind, paths=paths))


def _see_ticket(call: Call) -> None:
    """The first issue or pull request that the agent fetches after a request. Later ones are background."""
    event = call.event
    url = event.tool_input.get("url") if isinstance(event.tool_input, dict) else None
    named = event.command or (url if isinstance(url, str) else "")
    is_fetch = any(words in named for words in _FETCHING) and any(word in named for word in ("gh ", "glab ", "http"))
    if is_fetch or event.tool.lower().endswith(_FETCHERS):
        turn = sum(request.kind != _GO_ON for request in call.session.read(_REQUESTS))
        if event.result_text.strip() and call.session.once(f"ticket {turn}"):
            call.session.add(_TICKETS, _Ticket(turn=turn, paths=_paths(call, event.result_text.replace("\\n", "\n"))))


def _workflow_item() -> object:
    """The pull request or issue that started this GitHub workflow."""
    try:
        event = json.loads(read_bytes(os.environ.get("GITHUB_EVENT_PATH", "")) or b"{}")
    except ValueError:
        return None
    return event.get("pull_request") or event.get("issue") if isinstance(event, dict) else None


def _ticket(call: Call, turn: int) -> list[str] | None:
    for ticket in call.session.read(_TICKETS):
        if ticket.turn == turn:
            return ticket.paths
    item = _workflow_item()
    texts = [item.get("title"), item.get("body")] if isinstance(item, dict) else []
    texts = texts or [os.environ.get(f"CI_MERGE_REQUEST_{part}") for part in ("TITLE", "DESCRIPTION")]
    text = "\n".join(part for part in texts if isinstance(part, str))
    return _paths(call, text) if text else None


def _backlog_item(call: Call) -> str:
    """The item that names the task, else the one in progress, else the first that is open."""
    text = next(filter(None, (handoff.own_text(call.project, name) for name in _BACKLOGS)), "")
    items = re.findall(r"(?m)^(?:[-*]|\d+\.) \[([ ~/>])\] (.*(?:\n[ \t]+\S.*)*)", text)
    task = os.environ.get(TASK, "")
    named = [item for _, item in items if task and task in re.findall(r"[\w-]+", item)]
    return str(next(iter(named + [item for mark, item in items if mark != " "] + [item for _, item in items]), ""))


def _scope(call: Call) -> tuple[str, list[str]]:
    """The first source that says what the task is, and its paths."""
    requests = [(each.kind, each.paths) for each in call.session.read(_REQUESTS) if each.kind != _GO_ON]
    asked = [path for _, paths in requests for path in paths]
    if intent := handoff.own_text(call.project, handoff.INTENT):
        return handoff.INTENT, _widened(_paths(call, intent), asked)
    kind, latest = requests[-1] if requests else (_GO_ON, [])
    if kind == _OWN:
        return "the person's request", _widened(latest, asked)
    if kind == _GO_ON and (note := latest_handoff(call.project).note) and note.next:
        return "the handoff's `next`", _paths(call, note.next)
    if (paths := _ticket(call, len(requests))) is not None:
        return "the pull request or issue", _widened(paths, asked)
    if kind != _TICKET and (item := _backlog_item(call)):
        return "the backlog item", _widened(_paths(call, item), asked)
    return "the person's request", _widened([], asked)


def _widened(paths: list[str], asked: list[str]) -> list[str]:
    """What the person has named stays in or out of scope, but sets no limit on a task that names none."""
    if any(not path.startswith("!") for path in paths):
        return paths + asked
    return paths + [path for n, path in enumerate(asked) if path.startswith("!") and path[1:] not in asked[n:]]


def _judge(call: Call) -> None:
    from lorimer.shell.effects import DELETE, is_known

    removed = [edit.path for edit in call.event.edits if edit.delete] + call.effects.paths(DELETE)
    names = dict.fromkeys([*call.project_files, *filter(None, map(call.relative, removed[:200]))])
    files = [name for name in names if name != handoff.FILE and not name.startswith((".lorimer/plans/", ".git/"))]
    if not files or call.verdict.denials or any(risk.grade == R2 for risk in call.risks):
        return
    source, globs = _scope(call)
    if not globs:
        return
    from lorimer.guards.scope_paths import is_within

    outside = [name for name in files if is_known(name) and name != handoff.INTENT and not is_within(name, globs)]
    skipped = Git(call.project.root).ignored(outside)
    if fresh := [name for name in outside if name not in skipped and call.session.once(f"scope {source} {name}")]:
        shown = [glob.removesuffix("**").replace("\\", "").replace("!", "not ", 1) for glob in dict.fromkeys(globs)]
        call.verdict.advise(
            RULE,
            signed(
                RULE,
                f"{listed(fresh)} is outside the scope that {source} gives ({listed(shown, 8)}). If the "
                "task needs this change, go on and tell the person why; otherwise leave it. This is only advice.",
            ),
        )
