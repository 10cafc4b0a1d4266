"""Records when the session's calls ran, and what was uncommitted before them. `loss/own.py` reads the record."""

from __future__ import annotations

import os
import time

from lorimer.core.digest import digest
from lorimer.core.event import BEFORE_TOOL, PROMPT, SESSION_START
from lorimer.guards.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Run

STARTED, ENDED = "started", "ended"
# What a call may do to files that it does not name.
NOTHING, CREATES, RESTORES, REWRITES = "", "creates", "restores", "rewrites"
_MAX_PATHS = 500
_SEPARATORS = str.maketrans("-_:./", "     ")
_INERT = frozenset(
    "cat cd cp diff echo find grep head jq ls mkdir mv printf pwd rg rm sed sleep sort tail test wc which xargs".split()
)
_INTERPRETERS = ("python", "node", "tsx", "bun", "deno", "ruby", "perl", "php", "bash", "sh")
_RESTORING = frozenset("stash checkout switch restore reset rebase merge pull cherry-pick revert apply".split())
_REWRITING = frozenset(
    "format fmt fix write black isort gofmt rustfmt autopep8 yapf rubocop pre lint gen generate codegen protoc "
    "codemod jscodeshift install i add remove uninstall update upgrade tidy lock build u "
    "updatesnapshot spotlessapply".split()
)


def _is_own_script(call: Call, run: Run) -> bool:
    if not run.program.startswith(_INTERPRETERS):
        return "/" in run.words[0] and call.session.made(run.path(run.words[0]))
    first = next((word for word in run.args if word in ("-", "-c", "-e", "-m") or not word.startswith("-")), "-m")
    return first != "-m" and (first.startswith("-") or call.session.made(run.path(first)))


def _reach(call: Call) -> str:
    runs = [run for run in call.effects.runs if run.program not in _INERT]
    programs = [run for run in runs if run.program != "git"]
    words = " ".join(word for run in programs for word in (run.program, *run.args[:8]) if len(word) < 60).lower()
    if not _REWRITING.isdisjoint(words.translate(_SEPARATORS).split()):
        return REWRITES
    if any(_is_own_script(call, run) for run in programs):
        return REWRITES
    if any(run.program == "git" and not _RESTORING.isdisjoint(run.args[:3]) for run in runs):
        return RESTORES
    return CREATES if programs or call.effects.changes_files else NOTHING


def modified(path: str) -> float:
    try:
        return max(os.lstat(path).st_mtime, 0)
    except (OSError, ValueError):
        return 0


def check(call: Call) -> None:
    event = call.event
    key = digest(event.call_id or event.command or " ".join(edit.path for edit in event.edits))
    if event.kind in (SESSION_START, PROMPT):
        from lorimer.guards.loss.own import OwnWork

        OwnWork(call).note_what_is_theirs()
    elif event.kind == BEFORE_TOOL:
        written = {path: modified(path) for path in map(os.path.realpath, call.writes[:_MAX_PATHS])}
        if (reach := _reach(call)) or written:
            call.session.append(STARTED, [key, time.time(), reach, written])
    else:
        call.session.append(ENDED, [key, time.time()])
        for name in (note["snapshot"] for note in call.notes if note.get("snapshot") and "approval" not in note):
            from lorimer.session.snapshots import Snapshots

            Snapshots(call.project.state).note_outcome(name)
