"""The allowlist: which files may be edited, what each is for, and where a name leads."""

import os
from dataclasses import dataclass

from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.folders import is_inside
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import printable
from lorimer.hosts.places.listing import list_places
from lorimer.personal.places import personal_path, personal_state_folder
from lorimer.personal.templates import NAMES
from lorimer.source.compose import read_config
from lorimer.source.files import LITTER
from lorimer.source.lock import read_lock

PERSONAL = "personal"
IN_PLACE = "in place"
_MARKDOWN = (".md", ".mdc", ".markdown")


@dataclass(frozen=True)
class Area:
    folder: str
    title: str
    role: str
    suffixes: tuple[str, ...] = _MARKDOWN
    noun: str = ""
    """What a new file here is called. Without one, none can be created."""
    movable: bool = False
    """Whether its files can be renamed and deleted."""
    names: tuple[str, ...] = ()
    """When given, its only files. They are listed even while they are missing."""

    @property
    def is_personal(self) -> bool:
        return self.folder.startswith(PERSONAL)

    @property
    def kind(self) -> str:
        if not self.folder:
            return IN_PLACE
        return self.folder.partition("/")[2] or "settings"

    @property
    def prefix(self) -> str:
        """What the paths of its files start with."""
        return f"{self.folder}/" if self.folder else ""

    def holds(self, name: str) -> bool:
        if self.names:
            return name in self.names
        parts = name.split("/")
        is_odd = any(not part or part[0] == "." or part in LITTER for part in parts)
        if is_odd or "\\" in name or "\0" in name or printable(name) != name or (os.sep != "/" and ":" in name):
            return False
        return name.lower().endswith(self.suffixes) and not name.endswith(("~", ".swp"))


AREAS = (
    Area(
        f"{SOURCE}/rules",
        "Rules",
        "What code must look like. A rule loads always, or for the files that its `paths` match. "
        "Hooks stop a write that adds one of its `forbid` patterns. It replaces a pack's rule of the same name.",
        noun="rule",
        movable=True,
    ),
    Area(
        f"{SOURCE}/skills",
        "Skills",
        "How a job is done, in order. The agent picks a skill by the `description` in its SKILL.md, "
        "and reads the other files when that says so.",
        ("",),
        "skill",
        movable=True,
    ),
    Area(f"{SOURCE}/commands", "Commands", "A prompt that a person runs as `/name`.", noun="command", movable=True),
    Area(
        f"{SOURCE}/agents",
        "Subagents",
        "A specialist that the agent hands work to. `required_rules` names the rules that it gets.",
        noun="subagent",
        movable=True,
    ),
    Area(f"{SOURCE}/scenarios", "Scenarios", "Tests of the harness, which `lorimer eval` runs.", (".yaml", ".yml")),
    Area(f"{SOURCE}/lessons", "Lessons", "A past failure: its symptom, its cause and what to do instead.", (".md",)),
    Area(f"{SOURCE}/plans", "Plans", "Requirements, a design and tasks. Each task cites the requirements it serves."),
    Area(f"{SOURCE}/templates", "Templates", "What `lorimer scaffold` writes, in place of a pack's template.", ("",)),
    Area(f"{SOURCE}/profiles", "Profiles", "A choice of the packs' blocks, which config.toml can name.", (".toml",)),
    Area(
        SOURCE,
        "Settings",
        "The project's settings.",
        names=("config.toml", "constraints.toml", "flags.json", "mcp.json"),
    ),
    Area(
        f"{PERSONAL}/rules",
        "Your rules",
        "Your own rule, for every repository. Hooks hand it to your agents: it needs no sync and is never committed.",
        noun="personal rule",
        movable=True,
    ),
    Area(
        f"{PERSONAL}/templates",
        "Your plan templates",
        "What `lorimer plan new` starts from. It fills in `{{name}}`, `{{type}}`, `{{date}}` and `{{request}}`.",
        names=NAMES,
    ),
)
_TITLES_IN_PLACE = {
    "root": "Instructions in place",
    "rules": "Rules in place",
    "skills": "Skills in place",
    "commands": "Commands in place",
    "agents": "Subagents in place",
}
_ROLE_IN_PLACE = "An agent's own file, in that agent's format. Sync gives it to the targets that lack it."
_ROLES = {
    f"{SOURCE}/config.toml": "The agents to compile for, the profile and packs, guard settings and size budgets.",
    f"{SOURCE}/flags.json": "The team's switches. They apply from the next hook call, unless a person overrides them.",
    f"{SOURCE}/mcp.json": "MCP servers, which sync adds to each agent's settings. Write a secret as `${NAME}`.",
}


def _own_areas(project: Project) -> list[Area]:
    return [area for area in AREAS if area.is_personal or project.has_source]


def _areas_in_place(project: Project) -> list[Area]:
    """Exactly the files that are read in place. An agent's settings are not among them: they can start programs."""
    plan = Plan(project.root)
    try:
        settings = read_config(plan).settings.source
        placed = list_places(plan, settings, read_lock(plan)).files if settings.is_in_place else []
    except LorimerError:
        return []
    areas = []
    for kind, title in _TITLES_IN_PLACE.items():
        own = (file for file in placed if file.name.channel.kind == kind)
        # A link may lead to any file of the repository, and only Markdown is opened there.
        if names := sorted({f.real for f in own if f.real == f.name.path or f.real.lower().endswith(_MARKDOWN)}):
            areas.append(Area("", title, _ROLE_IN_PLACE, names=tuple(names)))
    return areas


def areas_of(project: Project) -> list[Area]:
    return [*_areas_in_place(project), *_own_areas(project)]


def find_area(project: Project, folder: str) -> Area:
    if area := next((area for area in _own_areas(project) if area.folder == folder), None):
        return area
    raise _refusal(folder)


def _refusal(path: str) -> LorimerError:
    is_syncs = path.startswith((f"{SOURCE}/packs/", f"{SOURCE}/lock.json"))
    remedy = "Sync writes it. To change a pack's rule, create one of the same name." if is_syncs else ""
    return LorimerError("is not something that the editor opens", file=printable(path[:200]), remedy=remedy)


@dataclass(frozen=True)
class File:
    project: Project
    area: Area
    name: str
    slot: str | None = None
    """Which of its drafts is meant, since each tab has its own. None means the newest."""

    @classmethod
    def at(cls, project: Project, path: str, slot: str | None = None) -> "File":
        is_own = path.startswith((f"{SOURCE}/", f"{PERSONAL}/rules/", f"{PERSONAL}/templates/"))
        areas = _own_areas(project) if is_own else _areas_in_place(project)
        for area in areas:
            if path.startswith(area.prefix) and area.holds(name := path[len(area.prefix) :]):
                return cls(project, area, name, slot)
        raise _refusal(path)

    @property
    def path(self) -> str:
        return self.area.prefix + self.name

    @property
    def slug(self) -> str:
        """The name of the block that it is, or is part of."""
        return self.name.partition("/")[0] if self.area.kind == "skills" else self.name.rpartition(".")[0]

    @property
    def is_movable(self) -> bool:
        """A skill is moved whole, by its main file."""
        return self.area.movable and (self.area.kind != "skills" or self.name.lower().endswith("/skill.md"))

    @property
    def role(self) -> str:
        return _ROLES.get(self.path, self.area.role)

    @property
    def root(self) -> str:
        """The folder that its plans are made for. A person may keep the whole of theirs elsewhere, behind a link."""
        return os.path.realpath(personal_path(self.area.kind)) if self.area.is_personal else self.project.root

    @property
    def entry(self) -> str:
        """Its path from `root`."""
        return self.name if self.area.is_personal else self.path

    @property
    def location(self) -> str:
        return os.path.join(self.root, *self.entry.split("/"))

    @property
    def state(self) -> str:
        return personal_state_folder() if self.area.is_personal else self.project.state

    def target(self) -> str:
        """Its path from `root` once links are followed. No step may leave its own area."""
        top = self.location[: -len(self.name) - 1]
        real, folder = os.path.realpath(self.location), os.path.realpath(os.path.dirname(self.location))
        name = real[len(top) + 1 :].replace(os.sep, "/")
        if not (is_inside(folder, top) and is_inside(real, top) and self.area.holds(name)) or os.path.islink(real):
            remedy = "Change it with another editor, or replace the link with a copy."
            raise LorimerError("leads outside the editor's folders through a link", file=self.path, remedy=remedy)
        return File(self.project, self.area, name).entry

    def version(self, blob: Blob | None) -> str:
        """Names this content at this place, so that it fits no other project's file."""
        return digest(os.fsencode(self.location) + (b"\0" + blob.data if blob else b""), 16)


def files_of(project: Project, area: Area) -> list[File]:
    names = list(area.names)
    top = os.path.dirname(File(project, area, "x").location)
    if not names and os.path.realpath(top) == top:
        for folder, folders, found in os.walk(top):
            folders[:] = [name for name in folders if name[0] != "." and name not in LITTER]
            names += [os.path.relpath(os.path.join(folder, name), top).replace(os.sep, "/") for name in found]
        names.sort(key=str.casefold)
    return [File(project, area, name) for name in names if area.holds(name)]
