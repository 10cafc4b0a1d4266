"""Text that is not in a file: unsaved drafts, and copies of whatever the editor replaced or removed."""

import os
from dataclasses import asdict, dataclass

from lorimer.app.editor.areas import Area, File
from lorimer.core import files
from lorimer.core.clock import timestamp
from lorimer.core.digest import digest
from lorimer.core.project import Project

SCHEMA = 1


@dataclass(frozen=True)
class Draft:
    text: str
    version: str
    """Of the file that it started from."""
    at: float
    """When it was typed, in seconds since 1970."""
    writer: str
    """The tab that typed it."""


def set_aside(file: File, data: bytes) -> str:
    """Returns where the copy is."""
    moment = f"{timestamp().replace(':', '')}-{os.urandom(3).hex()}"
    copy = os.path.join(file.state, "set-aside", moment, *file.path.split("/"))
    files.write_atomic(copy, data, durable=True)
    return copy


def _folder(file: File) -> str:
    return os.path.join(file.state, "drafts") if file.area.is_personal else file.project.worktree_state("drafts")


def _record(file: File) -> str:
    return os.path.join(_folder(file), f"{digest(file.path, 16)}.json")


def read_draft(file: File) -> Draft | None:
    stored = files.read_json(_record(file))
    text, version, at, writer = (stored.get(key) for key in ("text", "version", "at", "writer"))
    if stored.get("schema") == SCHEMA and isinstance(text, str) and isinstance(at, (int, float)):
        return Draft(text, str(version), at, str(writer))
    return None


def write_draft(file: File, draft: Draft) -> None:
    """Of two tabs' drafts the later one stays, and the other is set aside."""
    if (held := read_draft(file)) and held.writer != draft.writer and held.text != draft.text:
        earlier, draft = sorted((held, draft), key=lambda one: one.at)
        set_aside(file, earlier.text.encode("utf-8", "replace"))
    files.write_json(_record(file), {"schema": SCHEMA, "path": file.path} | asdict(draft), durable=True)


def drop_draft(file: File) -> None:
    files.remove(_record(file))


def discard_draft(file: File) -> str:
    """Returns where a copy of it is, if there was one."""
    draft = read_draft(file)
    copy = set_aside(file, draft.text.encode("utf-8", "replace")) if draft else ""
    drop_draft(file)
    return copy


def drafted(project: Project, area: Area) -> list[str]:
    """The names in an area that have a draft, whether or not the file is still there."""
    folder = _folder(File(project, area, ""))
    records = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    paths = (str(files.read_json(os.path.join(folder, name)).get("path")) for name in records if name.endswith(".json"))
    names = (path[len(area.folder) + 1 :] for path in paths if path.startswith(f"{area.folder}/"))
    return [name for name in names if area.holds(name)]
