"""Where a person keeps their own rules, templates and plans. None of it reaches a repository's files."""

from __future__ import annotations

import json
import os

from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.folders import config_home, is_inside, state_home
from lorimer.core.project import SOURCE, Project
from lorimer.core.state import check_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.call import Switches

SCHEMA = 1
LOCATION = "worktree_location"


def personal_state_folder() -> str:
    return os.path.join(state_home(), "personal")


def personal_path(*names: str) -> str:
    return os.path.join(config_home(), "lorimer", *names)


def rules_folder() -> str:
    return personal_path("rules")


def templates_folder() -> str:
    return personal_path("templates")


def settings_file() -> str:
    return personal_path("settings.json")


def plans_folder(project: Project, *, private: bool = False) -> str:
    """Where a new plan goes."""
    if project.has_source and not private:
        return project.path(f"{SOURCE}/plans")
    return project.private_plans


def chosen_location() -> str:
    """The place for worktrees as the person wrote it, or nothing."""
    file = settings_file()
    data = read_bytes(file, 1 << 20) or b"{}"
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError):
        from lorimer.core import jsonc, text

        stored = jsonc.JsonText(text.decode(data, file), file).value if data.strip() else {}
    if isinstance(stored, dict):
        stored = {key.strip().lower().replace("-", "_"): value for key, value in stored.items()}
    location = stored.get(LOCATION, "") if isinstance(stored, dict) else None
    if not isinstance(location, str) or "\0" in location:
        raise LorimerError(f'should be an object such as {{"{LOCATION}": "~/worktrees"}}', file=file)
    check_version(stored.get("schema"), SCHEMA, file)
    return location.strip()


def worktree_home(project: Project, flags: Switches) -> str:
    """The folder for this repository's task worktrees. A relative location counts from the main checkout."""
    main = project.checkout.main_root if project.checkout else project.identity
    location = chosen_location() if flags.on(LOCATION) else ""
    if not location:
        return f"{main}.worktrees"
    name = os.path.basename(main)
    folder = os.path.normpath(os.path.join(main, os.path.expanduser(location).replace("{repo}", name)))
    if "{repo}" not in location and not is_inside(folder, main):
        folder = os.path.join(folder, name)
    return f"{main}.worktrees" if folder == main else folder


def rule_files() -> list[str]:
    """The person's rule files, in the order of their names. Links are followed: people keep these with dotfiles."""
    top, found, visited = rules_folder(), [], set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        wanted = (name for name in names if name.lower().endswith((".md", ".mdc", ".markdown")) and name[0] != ".")
        found += [os.path.join(folder, name) for name in wanted]
    return sorted(found, key=lambda path: (path.lower(), path))


def status_folder() -> str:
    return os.path.join(state_home(), "status")
