"""The Editor page. A path is `.lorimer/...`, `personal/rules/...` or `personal/templates/...`."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, FiniteFloat

from lorimer.app.editor import checking, reading, syncing, writing
from lorimer.app.editor.areas import File
from lorimer.app.editor.drafts import Draft
from lorimer.app.editor.writing import Done
from lorimer.web.site import CurrentSite

router = APIRouter(tags=["Editor"])


class Text(BaseModel):
    path: str
    text: str


class Seen(BaseModel):
    """A file, and the version that it had when it was opened. Any other version on disk gets a 409."""

    path: str
    version: str


class Edit(Seen):
    text: str


class Unsaved(Edit):
    at: FiniteFloat
    writer: str
    project: str


class Renaming(Seen):
    name: str


class NewFile(BaseModel):
    folder: str
    name: str


class Previewed(BaseModel):
    version: str


@router.get("/api/editor/files")
def list_files(site: CurrentSite) -> reading.Listing:
    """Every file that may be edited."""
    return reading.list_files(site.here)


@router.post("/api/editor/files")
def create_file(site: CurrentSite, new: NewFile) -> Done:
    return writing.create(site.here, new.folder, new.name)


@router.get("/api/editor/file")
def open_file(site: CurrentSite, path: str) -> reading.Opened:
    return reading.open_file(File.at(site.here, path))


@router.put("/api/editor/file")
def save_file(site: CurrentSite, edit: Edit) -> Done:
    """Keeps the file's encoding and line ends, and a copy of what it held."""
    return writing.save(File.at(site.here, edit.path), edit.text, edit.version)


@router.delete("/api/editor/file")
def delete_file(site: CurrentSite, path: str, version: str) -> Done:
    return writing.delete(File.at(site.here, path), version)


@router.post("/api/editor/rename")
def rename_file(site: CurrentSite, change: Renaming) -> Done:
    return writing.rename(File.at(site.here, change.path), change.name, change.version)


@router.post("/api/editor/reset")
def reset_template(site: CurrentSite, seen: Seen) -> Done:
    return writing.reset(File.at(site.here, seen.path), seen.version)


@router.post("/api/editor/check")
def check_text(site: CurrentSite, typed: Text) -> checking.Checked:
    """What would be wrong if the file held this text. Nothing is written."""
    return checking.check(File.at(site.here, typed.path), typed.text)


@router.put("/api/editor/draft")
def keep_draft(site: CurrentSite, typed: Unsaved) -> Done:
    draft = Draft(typed.text, typed.version, typed.at, typed.writer)
    return writing.keep_draft(File.at(site.here, typed.path), draft, typed.project)


@router.delete("/api/editor/draft")
def discard_draft(site: CurrentSite, path: str) -> Done:
    return writing.discard(File.at(site.here, path))


@router.get("/api/editor/sync")
def preview_sync(site: CurrentSite) -> syncing.Preview:
    """As `lorimer sync` does."""
    return syncing.preview(site.project)


@router.post("/api/editor/sync")
def apply_sync(site: CurrentSite, seen: Previewed) -> syncing.Preview:
    """As `lorimer sync --apply` does, if that still is the preview with this version."""
    return syncing.apply(site.project, seen.version)


@router.get("/editor")
def page(site: CurrentSite) -> HTMLResponse:
    return site.page("editor.html", "Editor")
