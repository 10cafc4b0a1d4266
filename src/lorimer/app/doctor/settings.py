"""Settings that make a host drop hooks, or run them twice."""

import os
from collections.abc import Iterator
from dataclasses import replace

from lorimer import hosts
from lorimer.app.doctor.wiring import FIX, Wiring, as_finding
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.hosts.hook_file import HookFile
from lorimer.hosts.hooks import find_ours
from lorimer.hosts.settings_files import has_ours, read_document, read_object
from lorimer.personal import user_hooks


def check(wiring: Wiring) -> Iterator[Finding]:
    yield from _hook_files(wiring)
    yield from _subdirectories(wiring)
    for adapter in wiring.adapters():
        yield from adapter.switched_off(wiring.project)
    yield from _across_files(wiring)
    yield from _earlier_user_hooks(wiring)


def _hook_files(wiring: Wiring) -> Iterator[Finding]:
    for channel, served in wiring.channels.items():
        adapter = hosts.adapter(channel.format)
        if not isinstance(adapter.hooks, HookFile):
            continue
        try:
            document = read_document(wiring.project.path(channel.path), channel.path)
        except LorimerError as error:
            bare = as_finding("settings", error)
            yield replace(bare, message=f"{error.message}, so none of its hooks run", host=served[0], restates=bare)
            continue
        if document:
            for line, message, remedy in adapter.settings_faults(document):
                yield Finding("settings", "error", message, channel.path, line, remedy, served[0])
        yield from _entries(channel.path, adapter.hooks, document)


def _entries(path: str, file: HookFile, document: jsonc.JsonText | None) -> Iterator[Finding]:
    host = file.dialect.name
    found = {event: find_ours(document.get(["hooks", event])) if document else [] for event in file.events}
    if missing := [event for event, ours in found.items() if not ours]:
        which = "Lorimer's hooks" if len(missing) == len(found) else f"Lorimer's hook for {', '.join(missing)}"
        yield Finding("hooks", "error", f"lacks {which}", path, remedy=FIX, host=host)
    for event, ours in found.items():
        if len(ours) > 1:
            message = f"registers Lorimer's {event} hook {len(ours)} times"
            yield Finding("duplicate", "error", message, path, remedy=FIX, host=host)
        elif ours and document and document.get(["hooks", event, ours[0].place[0], "matcher"]) not in (None, "", "*"):
            message = f"has a matcher on Lorimer's {event} hook, which hides other tools from it"
            yield Finding("hooks", "error", message, path, remedy="Remove the matcher.", host=host)


def _subdirectories(wiring: Wiring) -> Iterator[Finding]:
    message = "skips this project's hooks when it is started in a subdirectory"
    remedy = "Start it at the root, or add the same hooks for your user: `lorimer doctor --fix --user-hooks`."
    for host in user_hooks.HOSTS:
        if hosts.adapter(host) not in wiring.installed() or user_hooks.has_user_hooks(host):
            continue
        if wiring.project.relative(os.path.realpath(os.getcwd())) in (".", None):
            yield Finding("subdirectory", "advice", message, remedy=remedy, host=host)
        else:
            yield Finding("subdirectory", "error", f"{message}, as you are now", remedy=remedy, host=host)


def _earlier_user_hooks(wiring: Wiring) -> Iterator[Finding]:
    """An agent runs an entry once only if its user-scope twin is the same string."""
    for adapter in wiring.adapters():
        hooks, path = adapter.hooks, adapter.dialect.user_settings()
        if not path or not isinstance(hooks, HookFile):
            continue
        event = hooks.events[0]
        files = (path, wiring.project.path(adapter.row.hooks[0].path))
        found = (find_ours(read_object(file, "hooks").get(event)) for file in files)
        if [hooks.is_released(event, ours[0].handler) for ours in found if ours] == [True, False]:
            message = "has user-scope hooks from an earlier version, so each call is judged twice"
            remedy = "Run `lorimer doctor --fix --user-hooks`."
            yield Finding("duplicate", "advice", message, remedy=remedy, host=adapter.row.name)


def _across_files(wiring: Wiring) -> Iterator[Finding]:
    for adapter in wiring.adapters():
        host = adapter.row
        paths = adapter.repeating_files(wiring.project.root, wiring.names, wiring.channel_of(host.name))
        having = [wiring.shown(path) for path in paths if has_ours(path)]
        if len([path for path in having if path not in wiring.for_cloud]) > 1:
            message = f"{host.title} runs Lorimer's hooks from both {' and '.join(having[:2])}"
            remedy = "Each call is judged twice, to the same effect. Remove one set."
            yield Finding("duplicate", "advice", message, remedy=remedy, host=host.name)
