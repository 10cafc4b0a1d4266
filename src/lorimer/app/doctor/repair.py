"""`lorimer doctor --fix`."""

from lorimer import hosts
from lorimer.app.doctor.wiring import Wiring
from lorimer.app.sync import activate
from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.hook import launcher
from lorimer.hosts.hook_file import HookScript
from lorimer.hosts.hooks import find_ours
from lorimer.personal import user_hooks
from lorimer.sync.backup import Backup
from lorimer.sync.hooks import hook_entries
from lorimer.sync.settings import JsonSettings


def repair_own(wiring: Wiring, *, user_scope: bool) -> list[str]:
    """Repair what is Lorimer's own. Trust and approval are a person's to give."""
    project = wiring.project
    needed = {
        "wrote the launcher": not launcher.is_current(),
        "marked the repository as set up": not project.is_set_up,
        "undid an interrupted run": transaction.was_interrupted(project.root),
    }
    fixed = [what for what, is_needed in needed.items() if is_needed]
    activate(project)
    with transaction.exclusive(project.root) as plan:
        for channel in wiring.channels:
            try:
                _repair_file(plan, channel.path, channel.format, wiring.refusal)
            except LorimerError:
                continue  # the checks report it
        if (backup := Backup(project)).exists and plan.changes:
            backup.record(plan.changes, authored=set())
        transaction.apply(plan)
        fixed += [f"repaired the hooks in {change.path}" for change in plan.changes]
    if user_scope:
        for host in user_hooks.HOSTS:
            if host in wiring.names and (path := user_hooks.set_user_hooks(host, on=True)):
                fixed.append(f"added user-scope hooks to {path}")
    return fixed


def _repair_file(plan: Plan, path: str, host: str, refusal: str) -> None:
    """A released entry stays: changing it can cost an approval, which `sync` announces."""
    hooks = hosts.adapter(host).hooks
    if isinstance(hooks, HookScript):
        if plan.read(path) is None:
            plan.write(path, hooks.text(refusal).encode())
        return
    file = JsonSettings(plan, plan.resolve(path) or path)
    for entry in hook_entries(file.file, host, refusal):
        if entry.kind == "hook" and len(find_ours(file.document.get(entry.key))) > 1:
            file.remove(entry, keep=1)
        current = file.get(entry)
        is_changed = entry.kind == "hook" and current != entry.value and not hooks.is_released(entry.key[-1], current)
        if current is None or is_changed:
            file.put(entry)
    file.save()
