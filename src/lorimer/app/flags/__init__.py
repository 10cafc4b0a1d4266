"""Lists and changes flags."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from lorimer.app.flags.before_all_off import BeforeAllOff, before_all_off
from lorimer.core import files, jsonc, transaction
from lorimer.core.clock import timestamp
from lorimer.core.errors import LorimerError
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import load
from lorimer.core.validation import did_you_mean
from lorimer.hook.flags import ALL, FLAGS, PERSONAL_FLAGS, SCHEMA, Flags, flag_files, parse_flags, remember_good
from lorimer.hook.handlers import events_of

_BLANK = (json.dumps({"schema": SCHEMA, "flags": {}}, indent=2) + "\n").encode()


@dataclass(frozen=True)
class FlagState:
    name: str
    on: bool
    set_by: str
    default: bool
    events: tuple[str, ...]
    summary: str
    personal: bool


def list_flags(project: Project) -> tuple[list[FlagState], list[str]]:
    flags = Flags(project)
    states = [
        FlagState(f.name, *flags.lookup(f.name), f.default, events_of(f), f.summary, f.personal) for f in FLAGS.values()
    ]
    return states, flags.warnings


def flags_text(current: bytes | None, file: str, changes: dict[str, bool | None] | dict[str, bool]) -> bytes:
    """A flags file with some values set, or (for None) removed, and its comments and order as they were."""
    saved = load(current or _BLANK, file)
    before = parse_flags(saved.encode_raw(saved.raw), file)
    if current and all(before.get(name) == value for name, value in changes.items()):
        return current
    document = jsonc.JsonText(saved.raw, file)
    inside = ["flags"] if "flags" in document.value or not before else []
    for name, value in changes.items():
        if value is None:
            document.remove([*inside, name])
        else:
            document.set([*inside, name], value)
    if not changes.keys() <= {*PERSONAL_FLAGS}:  # those come out again without a trace
        document.set(["updated_at"], timestamp())
    return saved.encode_raw(document.text)


def _changes(scope: str, names: list[str], value: bool | None, present: dict[str, bool]) -> dict[str, bool | None]:
    if names:  # at user scope a personal feature is off unless it is named, so switching it off forgets it
        return {name: value or None if scope == "user" and name in PERSONAL_FLAGS else value for name in names}
    if not value:
        return dict.fromkeys(present) | ({} if value is None else {ALL: False})
    if scope == "user":
        return dict.fromkeys(present.keys() & {ALL}) | dict.fromkeys(PERSONAL_FLAGS, True)
    return dict.fromkeys(present) | {name: True for name in FLAGS if scope != "project" or name not in PERSONAL_FLAGS}


def set_flags(project: Project, scope: str, names: list[str], value: bool | None) -> None:
    """Switch flags on or off in one scope, or (for None) forget them there.

    No names means all of them, except that `on` at user scope means the personal features.
    """
    if scope == "project" and not project.has_source:
        raise LorimerError(f"{project.root} has no {SOURCE}/", remedy="Run `lorimer init` there first.")
    for name in names:
        if name not in FLAGS and value is not None:
            raise LorimerError(
                f"unknown flag `{name}`", remedy=did_you_mean(name, FLAGS) or "`lorimer flags` lists them."
            )
        if scope == "project" and value and name in PERSONAL_FLAGS:
            raise LorimerError(f"`{name}` is each person's own choice", remedy="Use --user in place of --project.")
    _rewrite(project, scope, lambda present: _changes(scope, names, value, present))


def is_all_off(project: Project, scope: str) -> bool:
    """Whether the kill switch is on in one scope."""
    return Flags(project).layers[scope].get(ALL) is False


def switch_back_on(project: Project, scope: str) -> None:
    """Undo the kill switch in one scope. What was switched since stays."""
    stored = before_all_off(project, scope).read()
    earlier = stored.flags if stored else {}
    _rewrite(project, scope, lambda present: {**earlier, **present, ALL: None})


def _rewrite(project: Project, scope: str, change: Callable[[dict[str, bool]], dict[str, bool | None]]) -> None:
    path = flag_files(project)[scope]
    if scope != "project":
        path = os.path.realpath(path)
        files.make_private_folder(os.path.dirname(path))
    root = project.root if scope == "project" else os.path.dirname(path)
    with transaction.exclusive(root) as plan:
        file = os.path.relpath(path, root).replace(os.sep, "/")
        blob = plan.read(file)
        current = blob.data if blob else None
        changes: dict[str, bool | None] = {}
        try:
            present = parse_flags(current, file) if current else {}
        except LorimerError as error:
            if scope == "project":
                error.remedy = "Correct it first. Without --project, the switch is yours alone and works now."
                raise
            # The kill switch has to work whatever state is in.
            current, present = None, Flags(project).layers[scope]
            changes |= present
        changes |= change(present)
        data = flags_text(current, file, changes)
        if scope == "user" and data == _BLANK and not os.path.islink(flag_files(project)[scope]):
            plan.remove(file)
        else:
            plan.write(file, data)
        transaction.apply(plan)
    now = parse_flags(data, file)
    remember_good(project, scope, now)
    memory = before_all_off(project, scope)
    if now.get(ALL) is not False:
        with suppress(OSError):
            memory.remove()
    elif present.get(ALL) is not False:
        memory.keep(BeforeAllOff(flags=present))
    elif stored := memory.read():  # a later choice replaces the earlier one, even if it is to forget that
        memory.keep(stored.replace(flags={name: on for name, on in stored.flags.items() if name not in changes}))
