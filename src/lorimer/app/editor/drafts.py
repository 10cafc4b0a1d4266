"""Unsaved text. A file has a slot for each tab's draft, and a later tab may take over a closed one's."""

import os
from dataclasses import dataclass

from msgspec import Struct

from lorimer.app.editor.areas import Area, File
from lorimer.core.aside import Aside
from lorimer.core.digest import digest
from lorimer.core.project import Project
from lorimer.core.state import StateFile


@dataclass(frozen=True)
class Draft:
    text: str
    version: str
    """Of the file that it started from."""
    at: float
    """When it was typed, in seconds since 1970."""
    writer: str
    """The tab that typed it."""


class StoredDraft(Struct):
    path: str
    text: str
    version: str
    at: float
    writer: str
    slot: str = ""


def _folder(file: File) -> str:
    return os.path.join(file.state, "drafts") if file.area.is_personal else file.project.worktree_state("drafts")


def _stored(folder: str, start: str = "") -> list[StoredDraft]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    paths = (os.path.join(folder, name) for name in names if name.startswith(start) and name.endswith(".json"))
    return [draft for path in paths if (draft := StateFile(path, StoredDraft).read())]


def slots(file: File) -> list[str]:
    """Those that hold a draft of it, the newest first."""
    return [draft.slot for draft in sorted(_stored(_folder(file), digest(file.path, 16)), key=lambda one: -one.at)]


def slot_of(file: File) -> str:
    return next(iter(slots(file)), "") if file.slot is None else file.slot


def _record(file: File) -> StateFile[StoredDraft]:
    slot = slot_of(file)
    name = digest(file.path, 16) + (f"-{digest(slot)}" if slot else "")
    return StateFile(os.path.join(_folder(file), f"{name}.json"), StoredDraft, durable=True)


def read_draft(file: File) -> Draft | None:
    stored = _record(file).read()
    return Draft(stored.text, stored.version, stored.at, stored.writer) if stored else None


def write_draft(file: File, draft: Draft) -> None:
    """Of two writers' drafts in one slot the later one stays, and the other is set aside."""
    if (held := read_draft(file)) and held.writer != draft.writer and held.text != draft.text:
        earlier, draft = sorted((held, draft), key=lambda one: one.at)
        Aside(file.state).keep(file.path, earlier.text.encode("utf-8", "replace"))
    _record(file).write(StoredDraft(file.path, draft.text, draft.version, draft.at, draft.writer, slot_of(file)))


def drop_draft(file: File) -> None:
    _record(file).remove()


def discard_draft(file: File) -> str:
    """Returns where a copy of it is, if there was one."""
    draft = read_draft(file)
    copy = Aside(file.state).keep(file.path, draft.text.encode("utf-8", "replace")) if draft else ""
    drop_draft(file)
    return copy


def drafted(project: Project, area: Area) -> list[str]:
    """The names in an area that have a draft, whether or not the file is still there."""
    paths = (draft.path for draft in _stored(_folder(File(project, area, ""))))
    names = (path[len(area.prefix) :] for path in paths if path.startswith(area.prefix))
    return [name for name in names if area.holds(name)]
