"""The guards' hook entries at user scope, for the hosts that skip a project's hooks in its subdirectories."""

from functools import partial

from lorimer import hosts
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.text import load
from lorimer.hosts.base_dialect import LAUNCHER
from lorimer.hosts.hook_file import HookFile
from lorimer.hosts.hooks import is_ours
from lorimer.personal.agent_settings import PersonalSettings
from lorimer.personal.user_file import AddedSettings, UserFile

HOSTS = tuple(dialect.name for dialect in hosts.dialects() if dialect.user_settings())


def _hooks(host: str) -> HookFile:
    hooks = hosts.adapter(host).hooks
    assert isinstance(hooks, HookFile)
    return hooks


def has_user_hooks(host: str) -> bool:
    file = UserFile(host)
    try:
        settings = PersonalSettings(load(file.read() or b"", file.path).raw, file.path, {})
    except LorimerError:
        return False
    return all(settings.find(("hooks", event), is_ours) for event in _hooks(host).events)


def _edited(file: UserFile, current: bytes | None, record: AddedSettings, *, on: bool) -> bytes | None:
    saved, hooks = load(current or b"", file.real_path), _hooks(file.host)
    settings = PersonalSettings(None if current is None else saved.raw, file.real_path, record.empties)
    if on:
        for event in hooks.events:
            handler = hooks.handler(event)
            settings.put(("hooks", event), jsonc.OneLine({"hooks": [handler]} if hooks.nested else handler), is_ours)
    else:
        for event in reversed(hooks.events):
            settings.remove(("hooks", event), is_ours)
    record.empties = settings.empties
    return None if settings.text is None else saved.encode_raw(settings.text)


def set_user_hooks(host: str, *, on: bool) -> str | None:
    """Add or remove the entries. Returns the file's path if it changed."""
    file = UserFile(host)
    if not on and not file.mentions(f"$HOME/{LAUNCHER}"):
        return None
    return file.real_path if file.change(partial(_edited, file, on=on), is_adding=on) else None
