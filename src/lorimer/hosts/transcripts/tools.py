"""What a tool call achieved: the commits that it made and the files that it wrote."""

from __future__ import annotations

import functools
import os
import re
import shlex
from collections.abc import Iterable, Iterator

from msgspec import Raw

from lorimer.core.folders import ancestors, is_inside
from lorimer.core.redact import redact
from lorimer.hosts.base_dialect import PATCH_TOOLS, PATH_ARGUMENTS, SHELL_TOOLS, WRITE_TOOLS
from lorimer.hosts.transcripts.calls import MOST_WAITING, output_text
from lorimer.hosts.transcripts.model import Action, Cursor, label
from lorimer.hosts.transcripts.records import whole
from lorimer.session.patch import patch_edits

_ACHIEVERS = frozenset((*SHELL_TOOLS, *WRITE_TOOLS))
_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] ", re.MULTILINE)
_NOT_COMMITTED = ("nothing to commit", "no changes added to commit", "nothing added to commit")
_LONGEST_COMMAND = 100_000

Intent = tuple[int, list[str]]
"""The commits that a call would make, and the files that it would write."""


def may_achieve(tool: str) -> bool:
    """Whether a tool's arguments are worth reading."""
    return tool.lower() in _ACHIEVERS


def intent(tool: str, given: object, folder: str) -> Intent:
    """`given` can be `Raw`, and is then decoded only if it matters."""
    tool = tool.lower()
    if tool not in _ACHIEVERS:
        return 0, []
    given = whole(given) if isinstance(given, Raw) else given
    arguments = given if isinstance(given, dict) else {"input": given}
    if tool in SHELL_TOOLS:
        return commits_in(arguments.get("command") or arguments.get("cmd")), []
    if tool in PATCH_TOOLS:
        patch = next((text for text in arguments.values() if isinstance(text, str) and "*** " in text), "")
        return 0, absolute([edit.path for edit in patch_edits(patch, folder)], folder)
    return 0, absolute(map(arguments.get, PATH_ARGUMENTS), folder)


def absolute(paths: Iterable[object], folder: str) -> list[str]:
    """Redacted, except for the part that they share with the folder, by which their project is found."""
    return [_absolute(name, folder) for path in paths if path and (name := label(path))]


@functools.lru_cache(maxsize=1024)
def _absolute(name: str, folder: str) -> str:
    path = os.path.normpath(os.path.join(folder, name))
    shared = next((len(above) for above in ancestors(folder) if is_inside(path, above)), 0)
    return path[:shared] + redact(path[shared:])


def commits_in(command: object) -> int:
    if isinstance(command, list):
        command = shlex.join(command)
    if not isinstance(command, str) or "commit" not in command or "git" not in command:
        return 0
    from lorimer.shell.interpreter import analyse
    from lorimer.shell.options import Options

    # The folder holds nothing, so that the answer does not depend on today's files.
    runs = analyse(command[:_LONGEST_COMMAND], os.path.abspath(os.devnull), environment={}).runs
    calls = (Options(run.args, "-C -c --git-dir --work-tree", stop=True) for run in runs if run.program == "git")
    commits = (Options(call.operands[1:], "-m --message -F") for call in calls if call.operands[:1] == ["commit"])
    return sum(not options.has("--dry-run --help -h") for options in commits)


def outcome(call: Action, planned: Intent, output: Raw | str, *, succeeded: bool) -> Iterator[Action]:
    """Git's own words outrank the exit status, which may be that of a later command."""
    commits, wrote = planned
    if commits:
        text = output if isinstance(output, str) else output_text(output)
        shown = len(_COMMITTED.findall(text.replace("Output: [", "\n[")))
        if shown or not succeeded or any(words in text for words in _NOT_COMMITTED):
            commits = shown
    if commits or (wrote and succeeded):
        yield Action(f"{call.key} done", call.session, call.time, call.model, 0, commits, wrote if succeeded else [])


def wait_for(cursor: Cursor, call_id: str, call: Action, planned: Intent) -> None:
    """Remember a call whose result comes on a later line."""
    if any(planned):
        waiting = cursor.memory.setdefault("waiting", {})
        waiting[label(call_id)] = (call.key, call.session, call.time, call.model, *planned)
        if len(waiting) > MOST_WAITING:
            del waiting[next(iter(waiting))]


def is_waiting(cursor: Cursor, call_id: object) -> bool:
    return call_id in cursor.memory.get("waiting", ())


def finish(cursor: Cursor, call_id: str, output: Raw, *, succeeded: bool) -> Iterator[Action]:
    if waiting := cursor.memory.get("waiting", {}).pop(call_id, None):
        key, session, time, model, commits, wrote = waiting
        yield from outcome(Action(key, session, time, model), (commits, wrote), output, succeeded=succeeded)


def is_first(cursor: Cursor, key: str) -> bool:
    """Whether a response is the first that was asked about, or a copy of that one."""
    return cursor.memory.setdefault("first", key) == key
