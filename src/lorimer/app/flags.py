"""Lists and changes flags."""

import json
import os
from dataclasses import dataclass

from lorimer.core import files, jsonc, transaction
from lorimer.core.clock import timestamp
from lorimer.core.errors import LorimerError
from lorimer.core.flags import ALL, FLAGS, SCHEMA, Flags, flag_files, parse_flags, remember_good
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import load
from lorimer.source.config import did_you_mean


@dataclass(frozen=True)
class FlagState:
    name: str
    on: bool
    set_by: str
    default: bool
    events: tuple[str, ...]
    summary: str


def list_flags(project: Project) -> tuple[list[FlagState], list[str]]:
    flags = Flags(project)
    states = [FlagState(f.name, *flags.lookup(f.name), f.default, f.events, f.summary) for f in FLAGS.values()]
    return states, flags.warnings


def flags_text(current: bytes | None, file: str, changes: dict[str, bool | None] | dict[str, bool]) -> bytes:
    """A flags file with some values set, or (for None) removed, and its comments and order as they were."""
    saved = load(current or (json.dumps({"schema": SCHEMA, "flags": {}}, indent=2) + "\n").encode(), file)
    before = parse_flags(saved.encode_raw(saved.raw), file)
    if current and all(before.get(name) == value for name, value in changes.items()):
        return current
    document = jsonc.Document(saved.raw, file)
    inside = ["flags"] if "flags" in document.value or not before else []
    for name, value in changes.items():
        if value is None:
            document.remove([*inside, name])
        else:
            document.set([*inside, name], value)
    document.set(["updated_at"], timestamp())
    return saved.encode_raw(document.text)


def set_flags(project: Project, scope: str, names: list[str], value: bool | None) -> None:
    """Switch flags on or off in one scope, or (for None) forget them there. No names means all of them."""
    if scope == "project" and not project.has_source:
        raise LorimerError(f"{project.root} has no {SOURCE}/", remedy="Run `lorimer init` there first.")
    for name in names:
        if name not in FLAGS and value is not None:
            raise LorimerError(
                f"unknown flag `{name}`", remedy=did_you_mean(name, FLAGS) or "`lorimer flags` lists them."
            )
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
        if names:
            changes |= dict.fromkeys(names, value)
        else:
            changes |= dict.fromkeys(present) | {None: {}, False: {ALL: False}, True: dict.fromkeys(FLAGS, True)}[value]
        plan.write(file, data := flags_text(current, file, changes))
        transaction.apply(plan)
    remember_good(project, scope, parse_flags(data, file))
