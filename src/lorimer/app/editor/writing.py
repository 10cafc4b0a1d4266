"""Saves, creates, renames, deletes and resets. Each names the version that it saw, and keeps what it replaces."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from lorimer.app.editor import drafts
from lorimer.app.editor.areas import PERSONAL, Area, File, files_of, find_area
from lorimer.app.editor.drafts import Draft
from lorimer.app.editor.reading import Opened, check_size, encode, open_file, project_key, saved_form, standard_template
from lorimer.core import files, frontmatter, transaction
from lorimer.core.aside import Aside
from lorimer.core.errors import ConflictError, LorimerError
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import Project
from lorimer.core.text import plural, printable
from lorimer.personal.templates import reset_template
from lorimer.source.compose import Composition

_PART = r"\w(?:[\w .-]{0,78}\w)?"
_NAME = re.compile(rf"(?:{_PART}/){{0,4}}{_PART}")
_RULE = '---\ndescription:\n# Without paths, the rule is always loaded.\n# paths: ["src/**/*.py"]\n---\n'


@dataclass
class Done:
    message: str
    file: Opened | None = None
    set_aside: str = ""
    """Where a copy of what was replaced or removed is."""
    schema: int = 1

    def __post_init__(self) -> None:
        self.set_aside = printable(self.set_aside)


@contextmanager
def _changing(file: File, version: str) -> Iterator[tuple[Plan, Blob | None]]:
    file.target()
    files.make_private_folder(file.root)
    with transaction.exclusive(file.root) as plan:
        blob = plan.read(file.target())
        if file.version(blob) != version:
            message = "changed on disk" if blob else "is no longer on disk"
            raise ConflictError(f"{message}, so nothing was written", file=file.path, remedy="Open it again.")
        yield plan, blob


def _replace(file: File, plan: Plan, blob: Blob | None, data: bytes) -> str:
    plan.write(file.target(), data)
    copy = Aside(file.state).keep(file.path, blob.data) if blob and plan.changes else ""
    transaction.apply(plan)
    return copy


def keep_draft(file: File, draft: Draft, project: str) -> Done:
    if not file.area.is_personal and project != project_key(file.project):
        raise ConflictError("belongs to another project", file=file.path, remedy="Run `lorimer ui` there.")
    check_size(file, len(draft.text))
    file.target()
    drafts.write_draft(file, draft)
    return Done("Kept as a draft." if open_file(file).draft else "Nothing is unsaved.")


def discard(file: File) -> Done:
    copy = drafts.discard_draft(file)
    return Done("Your unsaved text was discarded.", open_file(file), copy)


def save(file: File, text: str, version: str) -> Done:
    with _changing(file, version) as (plan, blob):
        if blob is None and not file.area.names and not drafts.read_draft(file):
            raise LorimerError("does not exist", file=file.path, remedy="Create it first.")
        copy = _replace(file, plan, blob, encode(file, blob, text))
        return Done(f"Saved {file.name}.", open_file(file), copy)


def _named(project: Project, area: Area, given: str, suffix: str, *, instead_of: str = "") -> File:
    """A file that is not there yet, and whose name no other has in any case or with any suffix."""
    name = given.strip()
    if area.kind == "skills":
        name = f"{name}/SKILL.md"
    elif not area.holds(name):
        name += suffix
    is_skill_name = area.kind != "skills" or re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", given.strip())
    if not (_NAME.fullmatch(name) and area.holds(name) and is_skill_name):
        remedy = "Use small letters, digits and dashes, such as api-errors."
        raise LorimerError(f"`{printable(given[:100])}` cannot name a {area.noun}", remedy=remedy)
    file, stem = File(project, area, name), name.rpartition(".")[0].casefold()
    others = [*(other.name for other in files_of(project, area)), *drafts.drafted(project, area)]
    if twin := next((n for n in others if n != instead_of and n.rpartition(".")[0].casefold() == stem), None):
        raise ConflictError("already exists", file=twin, remedy="Choose another name.")
    return file


def _start(file: File, plan: Plan) -> tuple[dict[str, Blob], str]:
    """A new block's files, by their paths in its area, and the pack whose block it replaces."""
    with suppress(LorimerError):  # a broken config.toml must not stop anyone from writing
        chosen = [] if file.area.is_personal else Composition.of(plan).chosen()
        for block in reversed(chosen):
            if block.id.casefold() == f"{file.area.kind}/{file.slug}".casefold():
                return {file.name if name == block.main else name: b for name, b in block.files.items()}, block.pack
    name = frontmatter.dump({"name": file.slug.rpartition("/")[2]}) if file.area.kind in ("skills", "agents") else ""
    text = _RULE if file.area.kind == "rules" else f"---\n{name}description:\n---\n"
    return {file.name: Blob(text.encode())}, ""


def create(project: Project, folder: str, name: str, slot: str | None = None) -> Done:
    area = find_area(project, folder)
    if not area.noun:
        raise LorimerError("takes no new files here", file=folder)
    file = replace(_named(project, area, name, ".md"), slot=slot)
    with _changing(file, file.version(None)) as (plan, _):
        blobs, pack = _start(file, plan)
        for inner, blob in blobs.items():
            if area.holds(inner) and plan.read(target := File(project, area, inner).target()) is None:
                plan.write(target, blob.data, executable=blob.executable)
        transaction.apply(plan)
    note = f" It starts as a copy of the {pack} pack's, which it replaces." if pack else ""
    return Done(f"Created {file.name}.{note}", open_file(file))


def _members(file: File) -> list[File]:
    """What moves or goes with a file: itself, and for a skill all else in its folder."""
    if not file.is_movable:
        raise LorimerError("can be edited, but not renamed or deleted", file=file.path)
    if not os.path.lexists(file.location):
        raise LorimerError("does not exist", file=file.path)
    if file.area.kind != "skills":
        return [file]
    top, others = os.path.dirname(file.location), []
    for folder, folders, names in os.walk(top):
        if os.path.realpath(top) != top or any(os.path.islink(os.path.join(folder, n)) for n in folders + names):
            raise LorimerError("has a link in its folder", file=file.path, remedy="Move or remove the skill by hand.")
        others += [os.path.relpath(os.path.join(folder, name), top).replace(os.sep, "/") for name in names]
    skill, _, main = file.name.rpartition("/")
    return [file, *(File(file.project, file.area, f"{skill}/{name}") for name in others if name != main)]


def _with_own_name(file: File, text: str) -> str:
    """Agents know a skill or subagent by its `name`, whatever its file is called."""
    if file.area.kind not in ("skills", "agents"):
        return text
    lines = text.split("\n")
    for item in reversed(frontmatter.parse(text).fields):
        if item.key == "name":
            first = lines[item.line - 1]
            own = first[: len(first) - len(first.lstrip())] + frontmatter.dump({"name": file.slug.rpartition("/")[2]})
            lines[item.line - 1] = own.rstrip()
    return "\n".join(lines)


def _move_drafts(old: File, new: File, versions: dict[str, str]) -> None:
    for slot in drafts.slots(old):
        if draft := drafts.read_draft(replace(old, slot=slot)):
            text = _with_own_name(new, draft.text) if new.is_movable else draft.text
            moved = replace(draft, text=text, version=versions.get(draft.version, draft.version))
            drafts.write_draft(replace(new, slot=slot), moved)
            drafts.drop_draft(replace(old, slot=slot))


def rename(file: File, name: str, version: str) -> Done:
    _, *others = _members(file)
    new = _named(file.project, file.area, name, os.path.splitext(file.name)[1], instead_of=file.name)
    new = replace(new, slot=file.slot)
    inside = len(file.name.rpartition("/")[0])
    moves = {file: new} | {other: replace(other, name=new.slug + other.name[inside:]) for other in others}
    with _changing(file, version) as (plan, _):
        if new.name != file.name:
            versions = {}
            for old, to in moves.items():
                if plan.read(to.entry) is not None:
                    raise ConflictError("already exists", file=to.name, remedy="Choose another name.")
                before = after = plan.read(old.entry)
                if before and old is file and file.area.kind in ("skills", "agents"):
                    after = replace(
                        before, data=encode(new, before, _with_own_name(new, saved_form(file, before).text))
                    )
                plan.put(new.target() if old is file else to.entry, after)
                plan.remove(old.entry)
                versions[old.version(before)] = to.version(after)
            transaction.apply(plan)
            for old, to in moves.items():
                _move_drafts(old, to, versions)
    return Done(f"Renamed to {new.name}.", open_file(new))


def delete(file: File, version: str) -> Done:
    """The copy that it names holds the unsaved text, if there is any. Another holds what was on disk."""
    members, aside, kept = _members(file), Aside(file.state), {}
    with _changing(file, version) as (plan, _):
        for member in members:
            if blob := plan.read(member.entry):
                kept[member] = aside.keep(member.path, blob.data)
            plan.remove(member.entry)
        transaction.apply(plan)
        unsaved = drafts.discard_draft(file)
    others = f" and {plural(len(members) - 1, 'other file')}" if members[1:] else ""
    return Done(f"Deleted {file.name}{others}.", None, unsaved or kept.get(file, ""))


def reset(file: File, version: str) -> Done:
    default, is_own = standard_template(file), file.area.folder == f"{PERSONAL}/templates"
    if not (default or is_own):
        raise LorimerError("has no default to go back to", file=file.path)
    with _changing(file, version) as (plan, blob):
        copy = _replace(file, plan, blob, default.data) if default else ""
    copy = reset_template(file.name) if is_own else copy
    unsaved = drafts.discard_draft(file)
    return Done(f"Reset {file.name} to its default.", open_file(file), unsaved or copy)
