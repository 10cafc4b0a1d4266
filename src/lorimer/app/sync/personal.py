"""Runs `sync --user`, and takes out what it wrote."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lorimer.app.sync import Mode
from lorimer.core import files, transaction
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.hosts.at_home import PERSONAL_HOSTS, user_folder
from lorimer.sync.backup import Backup, SecretGone
from lorimer.sync.personal import PersonalScope
from lorimer.sync.run import Sync, apply_sync, plan_adoption

_HAD = "folders"
"""The key under which the lock lists the agents' folders that were there before it, even if empty."""


def run_personal_sync(mode: Mode, *, force: bool = False) -> Sync:
    scope = PersonalScope()
    if mode == "adopt":
        return _run(scope, partial(plan_adoption, planner=scope.plan_sync), write=True)
    return _run(scope, partial(scope.plan_sync, force=force), write=mode == "apply")


def remove_personal_sync(*, force: bool) -> Sync:
    scope = PersonalScope()
    return _run(scope, partial(scope.plan_removal, force=force), write=True)


def _run(scope: PersonalScope, planner: Callable[[Plan], Sync], *, write: bool) -> Sync:
    owner = Project(scope.root, exact=True)
    with transaction.exclusive(scope.root, undo=write) as plan:
        sync = planner(plan)
        if not sync.conflicts:
            had = _tidy(scope, sync, Backup(owner))
            if write and sync.plan.changes:
                _apply(scope, owner, sync, had)
    return sync


def _tidy(scope: PersonalScope, sync: Sync, backup: Backup) -> list[str]:
    """Leave no trace in what sync has no more use for. Returns the folders that must stay."""
    plan, new = sync.plan, sync.new_lock
    for file in {entry.file for entry in sync.lock.entries.values()} - {entry.file for entry in new.entries.values()}:
        history, current = backup.files.get(file), plan.on_disk(file)
        if history and current and not backup.was_edited(file, current):
            with suppress(SecretGone):
                plan.put(file, backup.original(file, current))
    for file in {entry.file for entry in new.entries.values()}:
        if plan.on_disk(file) is None and (made := plan.read(file)):
            plan.put(file, replace(made, mode=0o600))  # the agent goes on to keep its account there
    there = [scope.relative(os.path.realpath(f)) for f in map(user_folder, PERSONAL_HOSTS) if os.path.isdir(f)]
    before = sync.lock.others.get(_HAD, there)
    had = [folder for folder in there if isinstance(before, list) and folder in before]
    if not (new.files or new.entries):
        plan.remove(scope.lock_file)
    elif _HAD not in new.others:
        new.others = new.others | {_HAD: had}
        plan.write(scope.lock_file, new.text().encode())
    return had


def _apply(scope: PersonalScope, owner: Project, sync: Sync, had: list[str]) -> None:
    modes = {path: os.stat(path).st_mode for path in map(sync.plan.absolute, had)}
    try:
        files.make_private_folder(os.path.dirname(sync.plan.absolute(scope.lock_file)))
        apply_sync(owner, sync, first=sync.plan.on_disk(scope.lock_file) is None)
        for path, mode in modes.items():
            os.makedirs(path, mode, exist_ok=True)
        if sync.plan.read(scope.lock_file) is None:
            Backup(owner).discard()
    except OSError as error:
        raise transaction.unwritable(error) from None
