"""Fires each installed hook the way its host would. Only commands that are byte for byte Lorimer's own are run."""

import json
import os
import shlex
import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from lorimer import hosts
from lorimer.app.doctor.wiring import FIX, Wiring
from lorimer.core import files
from lorimer.core.digest import content_digest
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.folders import home
from lorimer.core.plan import Plan
from lorimer.hook.flags import Flags
from lorimer.hook.launcher import is_current, launcher_path, starts_this_installation
from lorimer.hook.main import PROBE
from lorimer.hook.policy import compiled_policy
from lorimer.hosts.base_dialect import WINDOWS_LAUNCHER
from lorimer.hosts.hook_file import HookScript
from lorimer.hosts.hooks import commands_of, find_ours
from lorimer.hosts.settings_files import read_object
from lorimer.hosts.shells import Firing
from lorimer.session.event import EventKind
from lorimer.source.lock import read_lock

_Handler = Mapping[str, object] | None
"""None stands for a plugin, which starts the launcher itself."""
_NEW_ENTRIES = "It is from an earlier version. Run `lorimer sync --apply`, and commit the result."


def _is_as_sync_wrote(wiring: Wiring, path: str, script: bytes) -> bool:
    """An earlier version's script still starts the launcher."""
    try:
        written = read_lock(Plan(wiring.project.root)).files.get(path)
    except LorimerError:
        return False
    return written is not None and written.hash == content_digest(script)


def _handlers(wiring: Wiring, path: str, host: str, findings: list[Finding]) -> dict[str, _Handler]:
    """The handler of each event whose entry is intact."""
    adapter, remedy = hosts.adapter(host), "`lorimer sync --apply --force` puts it back."
    hooks = adapter.hooks
    if isinstance(hooks, HookScript):
        script = (files.read_bytes(wiring.project.path(path)) or b"").replace(b"\r\n", b"\n")
        if script != hooks.text(wiring.refusal).encode() and not _is_as_sync_wrote(wiring, path, script):
            message = f"is missing or changed, and {adapter.row.title} skips a plugin that it cannot load"
            findings.append(Finding("hooks", "error", message, path, remedy=remedy, host=host, runs_sync=True))
            return {}
        return dict.fromkeys(adapter.dialect.events)
    entries, handlers = read_object(wiring.project.path(path), "hooks"), dict[str, _Handler]()
    for event in hooks.events:
        known = [commands_of(hooks.handler(event, refusal)) for refusal in ("", wiring.refusal)]
        for _, handler in find_ours(entries.get(event))[:1]:
            if commands_of(handler) in known or hooks.is_released(event, handler):
                handlers[event] = handler
            else:
                message = f"has a changed {event} command, which was not run"
                findings.append(Finding("hooks", "error", message, path, remedy=remedy, host=host, runs_sync=True))
    return handlers


def _firing(runner: str, host: str, event: str, handler: _Handler, payload: str) -> Firing:
    if handler is not None:
        return hosts.adapter(runner).firing(handler, payload, on_windows=os.name == "nt")
    if os.name == "nt":
        return Firing([os.path.normpath(os.path.join(home(), WINDOWS_LAUNCHER)), "hook", host, event], payload)
    return Firing([launcher_path(), host, event], payload)


def _fire(wiring: Wiring, runner: str, host: str, event: str, handler: _Handler, test: str) -> str:
    """What is wrong with the answer, if anything, when `runner` starts an entry of `host`."""
    dialect = hosts.dialect(host)
    guarding = bool(test) and dialect.events[event] == EventKind.BEFORE_TOOL
    probe = hosts.adapter(host).probe(test if guarding else "true")
    # Inside an agent's session, the launcher would take the turn event for that session's, and skip it.
    env = {name: value for name, value in os.environ.items() if name != dialect.session_variable}
    payload = json.dumps({"session_id": "doctor", "cwd": wiring.project.root, **probe})
    firing = _firing(runner, host, event, handler, payload)
    try:
        done = subprocess.run(
            firing.command,
            input=firing.stdin,
            cwd=wiring.project.root,
            env=env | {PROBE: "1"},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"could not be run ({error})"
    was_skipped = event in dialect.idle_events and not done.stdout and is_current()
    if done.returncode or not (f"{PROBE} ok" in done.stderr or was_skipped):
        said = done.stderr.strip().removeprefix(PROBE)[-200:].strip()
        return f"failed to reach Lorimer ({said or 'neither its launcher nor its command was found'})"
    return "failed to deny a test command" if guarding and "push_guard" not in done.stdout else ""


def fire_all(wiring: Wiring, findings: list[Finding]) -> dict[str, int]:
    branches = compiled_policy(wiring.project).policy.protected_branches
    guarded = branches and Flags(wiring.project).on("push_guard")
    # The hook only judges this string. Nothing runs it.
    test = f"git push --force origin {shlex.quote(branches[0].replace('*', 'x'))}" if guarded else ""
    fired = {}
    for channel, served in wiring.channels.items():
        host = channel.format
        handlers = _handlers(wiring, channel.path, host, findings)
        faults = _faults(wiring, host, host, handlers, test)
        fired[channel.path] = len(faults.get("", []))
        findings += _reported(faults, channel.path, host, host, handlers)
        guarding = {e: each for e, each in handlers.items() if hosts.dialect(host).events[e] == EventKind.BEFORE_TOOL}
        for runner in (name for name in served if name != host and len(handlers) == fired[channel.path]):
            findings += _reported(_faults(wiring, runner, host, guarding, test), channel.path, host, runner, guarding)
    return fired


def _faults(wiring: Wiring, runner: str, host: str, handlers: dict[str, _Handler], test: str) -> dict[str, list[str]]:
    """The events, by what is wrong with them."""
    with ThreadPoolExecutor(4) as pool:
        faults = {e: pool.submit(_fire, wiring, runner, host, e, handler, test) for e, handler in handlers.items()}
    by_fault: dict[str, list[str]] = {}
    for event, fault in faults.items():
        by_fault.setdefault(fault.result(), []).append(event)
    return by_fault


def _reported(
    faults: dict[str, list[str]], path: str, owner: str, host: str, handlers: dict[str, _Handler]
) -> list[Finding]:
    """`host` has started the entries of `owner`."""
    hooks = hosts.adapter(owner).hooks
    is_released = not isinstance(hooks, HookScript) and any(hooks.is_released(*each) for each in handlers.items())
    needs_sync = is_released and starts_this_installation()
    remedy, found = _NEW_ENTRIES if needs_sync else FIX, []
    for message, events in faults.items():
        which = "every hook" if len(events) == len(handlers) else f"the hook for {', '.join(events)}"
        if message:
            found.append(Finding("fire", "error", f"{which} {message}", path, 0, remedy, host, runs_sync=needs_sync))
    return found
