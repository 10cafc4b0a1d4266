"""Switches the user-scope features."""

import json
import os
from dataclasses import dataclass, field

from lorimer.app.flags import is_all_off, set_flags, switch_back_on
from lorimer.app.flags.before_all_off import before_all_off
from lorimer.core import files, jsonc, transaction
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.core.text import load
from lorimer.hook import launcher
from lorimer.hook.flags import PERSONAL_FLAGS, Flags
from lorimer.hosts import adapter
from lorimer.personal import install as personal_hooks
from lorimer.personal import user_hooks
from lorimer.personal.install import HOSTS
from lorimer.personal.places import LOCATION, SCHEMA, settings_file
from lorimer.personal.templates import ensure_templates
from lorimer.personal.user_file import SettingsChange


@dataclass
class Switched:
    changes: list[SettingsChange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def switch_for_user(project: Project, names: list[str], value: bool | None, hosts: tuple[str, ...] = ()) -> Switched:
    """Change flags for every repository, and bring the agents' settings into line with the personal features."""
    if unknown := [host for host in hosts if host not in HOSTS]:
        raise LorimerError(f"`{unknown[0]}` has no user-scope hooks", remedy=f"Use {', '.join(HOSTS)}.")
    is_adding = bool(value) and (not names or any(name in PERSONAL_FLAGS for name in names))
    added = list(hosts or personal_hooks.hosts_in_use()) if is_adding else []
    for host in added:
        personal_hooks.rehearse(host, plans=not names or "plans" in names)
    was_all_off = is_all_off(project, "user")
    if was_all_off and value and not names:
        added += _end_all_off(project)
    set_flags(project, "user", names, value)
    memory = before_all_off(project, "user")
    if not was_all_off and (stored := memory.read()):
        memory.keep(stored.replace(hosts=tuple(filter(personal_hooks.is_installed, HOSTS))))
    if names and not any(name in PERSONAL_FLAGS for name in names):
        return Switched()
    return _follow_flags(project, added)


def switch_back_on_for_user(project: Project) -> Switched:
    """Undo the kill switch of all repositories. The agents that had the personal features get them again."""
    return _follow_flags(project, _end_all_off(project))


def _end_all_off(project: Project) -> list[str]:
    """Returns the agents that had the personal features."""
    stored = before_all_off(project, "user").read()
    switch_back_on(project, "user")
    return list(stored.hosts) if stored else []


def _follow_flags(project: Project, added: list[str]) -> Switched:
    """Bring the settings of the agents in `added`, and of those that have the entries, into line with the flags."""
    result = Switched()
    on = [name for name in PERSONAL_FLAGS if Flags(project).layers["user"].get(name)]
    if added and on:
        launcher.install()
    if added and "plans" in on:
        ensure_templates()
    for host in HOSTS:
        is_wanted = bool(on) and (host in added or personal_hooks.is_installed(host))
        try:
            change = personal_hooks.set_personal_hooks(host, on=is_wanted, plans="plans" in on)
        except LorimerError as error:  # the switch has worked, whatever one agent's file is like
            result.warnings.append(f"{error} Then run this again.")
        else:
            result.changes += [change] if change else []
    if on:
        result.warnings += filter(None, (adapter(change.host).row.approval_note for change in result.changes))
    return result


def remove_user_hooks(project: Project) -> tuple[list[str], list[str]]:
    """Both kinds: the personal features' and the guards'. Returns the files that changed, and warnings."""
    switched = switch_for_user(project, list(PERSONAL_FLAGS), False)
    guarding = [file for host in user_hooks.HOSTS if (file := user_hooks.set_user_hooks(host, on=False))]
    return list(dict.fromkeys([*guarding, *(change.path for change in switched.changes)])), switched.warnings


def set_location(location: str) -> None:
    """Choose where worktrees go; an empty location goes back to the default."""
    folder, name = os.path.split(os.path.realpath(settings_file()))
    files.make_private_folder(folder)
    with transaction.exclusive(folder) as plan:
        blob = plan.read(name)
        saved = load(blob.data if blob else json.dumps({"schema": SCHEMA}, indent=2).encode() + b"\n", settings_file())
        document = jsonc.JsonText(saved.raw, settings_file())
        document.set([LOCATION], location)
        plan.write(name, saved.encode_raw(document.text))
        transaction.apply(plan)
