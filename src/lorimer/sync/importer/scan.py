"""Finds every agent file in a repository, and decides which of them to leave alone."""

import os
from dataclasses import dataclass, field

from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import printable
from lorimer.hosts.discover import NOT_OURS, AgentFile, classify, repository_paths, why_not
from lorimer.hosts.known_files import NOT_IMPORTED, PERSONAL_FILES
from lorimer.hosts.table import CHANNELS
from lorimer.source.checkout import ignored_paths
from lorimer.source.files import LITTER, is_env_file, walk
from lorimer.sync.importer.tools import read_tools
from lorimer.sync.importer.tools.source import ToolSource
from lorimer.sync.importer.yaml_servers import is_yaml_list

IS_IGNORED = "is ignored by git"


@dataclass
class Scan:
    files: list[AgentFile] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """Files that are not imported, and why."""
    ignored: list[AgentFile] = field(default_factory=list)
    """Those of them that are left only because git ignores them."""
    hidden_by_git: set[str] = field(default_factory=set)
    """The paths of all that are left because git ignores them, whether or not there is another reason."""
    tools: list[ToolSource] = field(default_factory=list)
    """The sources of other tools that generate agents' files."""


def scan(plan: Plan, *, include_ignored: bool) -> Scan:
    listed = repository_paths(plan)
    found = {path: file for path in listed if (file := classify(path)) and not path.startswith(SOURCE + "/")}
    # git lists neither ignored files nor those behind a linked folder.
    bases = {"", *(file.base for file in found.values() if not why_not(plan, file))}
    unlisted: set[str] = set()
    for place in (f"{base}/{channel.path}".lstrip("/") for base in bases for channel in CHANNELS):
        if os.path.isdir(plan.absolute(place)) and plan.resolve(place) is not None:
            unlisted.update(walk(plan, place))
        elif os.path.lexists(plan.absolute(place)):
            unlisted.add(place)
    spelled = {path.lower() for path in found}
    unlisted = {path for path in unlisted if path.lower() not in spelled}
    ignored = ignored_paths(plan.root, sorted({plan.locate(path) or path for path in unlisted} - listed))
    result = Scan(left={path: "is personal" for path in PERSONAL_FILES if os.path.lexists(plan.absolute(path))})
    for path in sorted(listed - found.keys()):
        if path.rpartition("/")[2] in PERSONAL_FILES and not NOT_OURS & set(path.split("/")):
            result.left[printable(path)] = "is personal"
        elif path.startswith(NOT_IMPORTED):
            result.left[printable(path)] = "has a format that is not imported"
    for path in sorted({*found, *unlisted}):
        file, real = found.get(path) or classify(path), plan.resolve(path)
        if not os.path.lexists(plan.absolute(path)) or LITTER & set(path.split("/")):
            continue
        if printable(path) != path:
            result.left[printable(path)] = "has a name that is not UTF-8"
        elif real is None:
            result.left[path] = "is a link that leads outside the repository"
        elif file is None or os.path.isdir(plan.absolute(real)) or file.channel.kind == "hooks":
            continue
        elif not os.path.isfile(plan.absolute(real)):
            result.left[path] = "is a link to nothing"
        elif plan.locate(path) in ignored and not include_ignored:
            result.left[path] = f"{IS_IGNORED} (`--include-ignored` imports it)"
            result.hidden_by_git.add(path)
            if not why_not(plan, file):
                result.ignored.append(file)
        elif is_env_file(path):
            result.left[path] = "is personal"
        elif not is_yaml_list(file) and (why := why_not(plan, file)):
            result.left[path] = why
        else:
            result.files.append(file)
    result.tools = read_tools(plan, listed)
    theirs = tuple(f"{tool.folder}/" for tool in result.tools)
    result.left = {path: why for path, why in result.left.items() if not path.startswith(theirs)}
    return result
