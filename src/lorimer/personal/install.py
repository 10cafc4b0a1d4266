"""Keeps the entries for the personal features in each agent's user settings, and nothing else there."""

import json
import os
import shutil
from functools import partial

from lorimer import hosts
from lorimer.core.errors import LorimerError
from lorimer.core.text import load
from lorimer.hosts.hook_file import HookScript
from lorimer.hosts.hooks import is_personal
from lorimer.personal.agent_settings import PersonalSettings
from lorimer.personal.places import templates_folder
from lorimer.personal.user_file import AddedSettings, SettingsChange, UserFile

HOSTS = tuple(adapter.row.name for adapter in hosts.adapters() if adapter.personal_file)
"""The agents that can have the personal features."""


def is_installed(host: str) -> bool:
    return UserFile(host).mentions(hosts.PERSONAL)


def is_in_use(host: str) -> bool:
    adapter = hosts.adapter(host)
    return os.path.isdir(adapter.user_folder()) or bool(shutil.which(adapter.row.program))


def hosts_in_use() -> list[str]:
    """The agents that this person has. When none shows, all of them."""
    return list(filter(is_in_use, HOSTS)) or list(HOSTS)


def _script(host: str, script: HookScript, current: bytes | None, *, on: bool, plans: bool) -> bytes | None:
    if current is not None and not is_installed(host):
        if on:
            raise LorimerError("is not Lorimer's", file=hosts.adapter(host).personal_path(), remedy="Rename it.")
        return current
    if not on:
        return None
    return script.personal_text(templates_folder() if plans else "").encode()


def _edited(host: str, current: bytes | None, record: AddedSettings, *, on: bool, plans: bool) -> bytes | None:
    """The file as it should be. The record is brought up to date with it."""
    adapter = hosts.adapter(host)
    file, hooks = adapter.personal_path(), adapter.hooks
    if isinstance(hooks, HookScript):
        return _script(host, hooks, current, on=on, plans=plans)
    saved = load(current or b"", file)
    settings = PersonalSettings(None if current is None else saved.raw, file, record.empties)
    bare = {"version": hooks.version}
    if hooks.version and on and current is None:
        settings = PersonalSettings(json.dumps(bare, indent=2) + "\n", file, {})
    grant = adapter.read_grant(templates_folder())
    if grant and record.grant and not (on and plans and record.grant == grant.item):
        settings.remove(grant.key, lambda other: other == record.grant)
        record.grant = ""
    if on:
        for event in hooks.personal_events:
            settings.put(("hooks", event), hooks.personal_entry(event), is_personal)
    else:
        for event in reversed(hooks.personal_events):
            settings.remove(("hooks", event), is_personal)
    if grant and on and plans and not settings.find(grant.key, lambda other: other == grant.item):
        settings.add(grant.key, grant.item)
        record.grant = grant.item
    record.empties = settings.empties
    if settings.text is None or (hooks.version and settings.document.value == bare):
        return None
    return saved.encode_raw(settings.text)


def rehearse(host: str, *, plans: bool) -> None:
    """Raise what adding the entries would raise."""
    file = UserFile(host)
    _edited(host, file.read(), file.added(), on=True, plans=plans)


def set_personal_hooks(host: str, *, on: bool, plans: bool = False) -> SettingsChange | None:
    """Add, update or remove the entries."""
    file = UserFile(host)
    if not on and not (is_installed(host) or (file.added().grant and os.path.isfile(file.path))):
        file.forget_if_unused()
        return None
    return file.change(partial(_edited, host, on=on, plans=plans), is_adding=on)
