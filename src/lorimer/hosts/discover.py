"""Recognises agents' files by their paths, and tells a project's own from the rest."""

import os
import posixpath
from contextlib import suppress

from msgspec import Struct

from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.hosts import NESTING_FILES as NESTING_FILES
from lorimer.hosts.model import Channel
from lorimer.hosts.table import CHANNELS
from lorimer.source.blocks import group_skills
from lorimer.source.checkout import committable_files
from lorimer.source.config import CONFIG

FOLDER_FILES = (*NESTING_FILES, ".cursorrules")
"""The instruction files that people write for one folder."""
DEPENDENCY_FOLDERS = ("node_modules", "vendor", "third_party", "third-party", "site-packages", ".venv", "venv")
NOT_OURS = {*DEPENDENCY_FOLDERS, ".git", SOURCE}
_OTHER_TOOLS = {".ruler", ".rulesync", ".apm", "apm_modules"}
SAMPLE_FOLDERS = {"fixtures", "__fixtures__", "fixture", "testdata", "test-data", "test_data", "__snapshots__"}
TEMPLATE_FOLDERS = {"templates", "template"}
_PAYLOADS = {"assets", "scaffold", "scaffolds", "skeleton", "boilerplate"}
_EXAMPLES = {"examples", "example", "samples", "sample", "tests", "test"}
_FILES = [c for c in CHANNELS if c.kind == "root" or (c.kind in ("mcp", "hooks") and c.suffix == ".md")]
_FILES_BY_NAME: dict[str, list[Channel]] = {}
for _channel in sorted(_FILES, key=lambda channel: -len(channel.path)):
    _FILES_BY_NAME.setdefault(posixpath.basename(_channel.path).lower(), []).append(_channel)
_SPELLINGS = {name.lower(): name for name in ("SKILL.md", *(c.path.rpartition("/")[2] for c in CHANNELS))}
_FOLDERS: dict[str, list[Channel]] = {}
for _channel in CHANNELS:
    if _channel not in _FILES:
        _FOLDERS.setdefault(_channel.path.partition("/")[0], []).append(_channel)


class AgentFile(Struct, frozen=True):
    path: str
    channel: Channel
    base: str
    """The folder that it speaks for; empty at the root."""
    inner: str = ""
    """Its path inside the channel's folder."""

    @property
    def slug(self) -> str | None:
        """Its name without the suffix, or None when the agent does not load a file that is named so."""
        suffixes = (self.channel.suffix, ".md") if self.channel.kind == "agents" else (self.channel.suffix,)
        suffix = next((suffix for suffix in suffixes if self.inner.lower().endswith(suffix)), None)
        if self.is_readme or not suffix:
            return None
        return self.inner[: -len(suffix)] or None

    @property
    def is_readme(self) -> bool:
        return posixpath.basename(self.inner).lower().partition(".")[0] == "readme"


def classify(path: str) -> AgentFile | None:
    padded = "/" + path
    if "/." in padded:
        near = (channel for name in path.split("/")[:-1] for channel in _FOLDERS.get(name, ()))
        inside = [(at, c) for c in near if (at := padded.find(f"/{c.path}/")) != -1]
        if inside and path != ".continue/rules/lorimer.md":
            at, channel = min(inside, key=lambda pair: (pair[0], not path.lower().endswith(pair[1].suffix)))
            return AgentFile(path, channel, padded[1:at], padded[at + len(channel.path) + 2 :])
    for channel in _FILES_BY_NAME.get(padded.rpartition("/")[2].lower(), []):
        if path.lower() == channel.path.lower():  # on macOS and Windows, claude.md is CLAUDE.md
            return AgentFile(path, channel, "")
        if padded.endswith("/" + channel.path):
            return AgentFile(path, channel, path[: -len(channel.path) - 1])
    return None


def is_kept_aside(link: str, target: str | None) -> bool:
    """Whether a link leads to such as .agents/AGENTS.md, which speaks for the link's folder and not for its own."""
    file = classify(target) if target else None
    if file is None or file.channel.kind != "root":
        return False
    above, name = posixpath.split(file.base)
    return name.startswith(".") and above == posixpath.dirname(link)


def skill_folders(files: list[AgentFile], left: dict[str, str]) -> list[list[AgentFile]]:
    """The files of each skill, its SKILL.md first. Those of no skill are added to `left`."""
    places: dict[str, dict[str, AgentFile]] = {}
    for file in files:
        places.setdefault(file.path.removesuffix(file.inner), {})[file.inner] = file
    found = []
    for by_name in places.values():
        skills, loose = group_skills(by_name)
        found += [[by_name[name] for name in names] for names in skills]
        left |= {by_name[name].path: "is in no folder with a SKILL.md" for name in loose}
    return found


def repository_paths(plan: Plan) -> set[str]:
    """What git would commit; without git, what is on the disk."""
    listed = committable_files(plan.root)
    if not listed:
        listed = []
        for folder, folders, names in os.walk(plan.root):
            nested = [name for name in folders if os.path.lexists(os.path.join(folder, name, ".git"))]
            folders[:] = [name for name in folders if name not in NOT_OURS and name not in nested]
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            inside = (os.path.relpath(os.path.join(folder, name), plan.root) for name in names + links)
            listed += [path.replace(os.sep, "/") for path in inside]
    paths = set(listed)
    return {_respelled(plan, path, paths) for path in paths}


def _respelled(plan: Plan, path: str, listed: set[str]) -> str:
    """On macOS and Windows, claude.md is the CLAUDE.md that sync writes, and must not be taken for a second file."""
    name = path.rpartition("/")[2]
    usual = path.removesuffix(name) + _SPELLINGS.get(name.lower(), name)
    if usual in listed:
        return path
    with suppress(OSError):
        if os.path.samestat(os.lstat(plan.absolute(path)), os.lstat(plan.absolute(usual))):
            return usual
    return path


def is_other_tools(path: str) -> bool:
    """Whether it is in the folder of rulesync, ruler or APM."""
    return not _OTHER_TOOLS.isdisjoint(path.lower().split("/"))


def why_not(plan: Plan, file: AgentFile) -> str:
    """Why an agent's file is not this project's to import or write; empty when it is."""
    folders = set(file.base.lower().split("/"))
    kind = file.channel.kind
    if folders & NOT_OURS:
        return "belongs to a dependency"
    if is_other_tools(file.base):
        return "is the source of another tool"
    above = file.base
    while above:
        if os.path.isfile(plan.absolute(f"{above}/{CONFIG}")):
            return f"belongs to the Lorimer project in {above}"
        above = above.rpartition("/")[0]
    if folders & SAMPLE_FOLDERS or set(file.base.lower().split("/")[:-1]) & TEMPLATE_FOLDERS:
        return "is test data or a template"
    if folders & _PAYLOADS:
        return "may be a file that the product ships"
    if kind != "root" and folders & (_EXAMPLES | TEMPLATE_FOLDERS):
        return "is part of an example or a template"
    if kind == "mcp" and file.base:
        return "holds servers that start from its own folder"
    if kind == "mcp" and file.inner:
        return "has a format that is written but not read"
    if kind == "root" and file.base and file.channel.path not in FOLDER_FILES:
        return "is only read at the root of a project"
    if kind in ("rules", "commands", "agents") and file.is_readme:
        return "is a README, for people"
    if kind in ("rules", "commands", "agents") and file.slug is None:
        return f"is not named *{file.channel.suffix}, so the agent does not load it"
    if file.channel.path == ".clinerules" and file.inner.startswith(("hooks/", "workflows/")):
        return "is not a rule"
    return ""
