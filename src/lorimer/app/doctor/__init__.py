"""`lorimer doctor`: finds each way in which a harness silently fails to work."""

import os
from dataclasses import dataclass, field

from lorimer.app import user_hooks
from lorimer.app.doctor import firing, personal, settings, trust
from lorimer.app.doctor.context import Context
from lorimer.app.doctor.profiles import Coverage, survey, without_their_stack
from lorimer.app.sync import activate
from lorimer.core import git, transaction
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.flags import FLAGS, Flags
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import plural, some
from lorimer.hook import launcher
from lorimer.hosts.hooks import find_ours, opencode_shim
from lorimer.source.files import walk
from lorimer.sync.backup import Backup
from lorimer.sync.budgets import over_budget
from lorimer.sync.compile import hook_entries
from lorimer.sync.run import Sync, plan_sync
from lorimer.sync.settings import JsonSettings
from lorimer.sync.strays import find_strays

FIX = "Run `lorimer doctor --fix`."
UNIGNORE = f"{SOURCE}/.gitignore"


@dataclass
class Diagnosis:
    findings: list[Finding] = field(default_factory=list)
    fired: dict[str, int] = field(default_factory=dict)
    """How many hooks answered, by file."""
    fixed: list[str] = field(default_factory=list)
    profiles: list[Coverage] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)


def diagnose(project: Project, *, fix: bool = False, user_scope: bool = False) -> Diagnosis:
    if not project.has_source:
        raise LorimerError(f"{project.root} has no .lorimer/config.toml", remedy="Run `lorimer init` there first.")
    result = Diagnosis()
    context = Context.load(project, result.findings)
    if fix:
        result.fixed = _fix(context, user_scope=user_scope)
    try:
        result.profiles, result.blocks = survey(Plan(project.root), result.findings)
        result.findings += _drift(project, plan_sync(Plan(project.root))) + without_their_stack(Plan(project.root))
    except LorimerError as error:
        result.findings.append(Finding("source", "error", error.message, error.file, error.line, error.remedy))
    result.findings += [*_installation(project), *_flags(project), *settings.check(context), *trust.check(context)]
    result.findings += personal.check(project) + _git(project)
    result.fired = firing.fire_all(context, result.findings)
    result.findings = list({(f.file, f.line, f.message, f.host): f for f in result.findings}.values())
    return result


def _git(project: Project) -> list[Finding]:
    if project.checkout is None or git.git(project.root, "rev-parse", "--git-dir") is not None:
        return []
    message = "git is not installed, or cannot read this repository, so the guards cannot tell what is committed"
    return [Finding("git", "advice", message, remedy="Run `git status` to see which.")]


def ignored_outputs(project: Project, sync: Sync) -> list[Finding]:
    """What git will not commit. A pattern such as `mcp.json` catches the source as well."""
    source = {*walk(sync.plan, SOURCE), *sync.plan.pending_under(SOURCE)}
    generated = {*sync.compiled.outputs, *(entry.file for entry in sync.compiled.entries)}
    ignored = git.ignored(project.root, sorted(source | generated))
    if unwritten := sync.plan.pending_under(SOURCE).get(UNIGNORE):  # git cannot see it yet
        ignored -= {SOURCE + line[1:] for line in unwritten.data.decode().splitlines() if line.startswith("!")}
    found = []
    if hidden := sorted(ignored & source):
        message = f"git ignores {plural(len(hidden), 'source file')} ({some(hidden, 2)})"
        message += ", so a sync in a clone will give a different result"
        found.append(
            Finding("ignored", "advice", message, remedy=f"Stop ignoring them, as with `!/{hidden[0]}` in .gitignore.")
        )
    if hidden := sorted(ignored & generated):
        message = f"git ignores {plural(len(hidden), 'generated file')} ({some(hidden, 2)}), so a clone will lack them"
        remedy = "Stop ignoring them, or run `lorimer sync --apply` in each clone."
        found.append(Finding("ignored", "advice", message, remedy=remedy))
    return found


def _drift(project: Project, sync: Sync) -> list[Finding]:
    found = [finding for finding in sync.findings if finding.check != "unsupported"] + ignored_outputs(project, sync)
    found += find_strays(sync.plan, sync.compiled, sync.lock) + over_budget(sync, "advice")
    if stale := [change.path for change in sync.plan.changes]:
        message = f"out of date: {some(stale)}"
        found.append(Finding("stale", "error", message, remedy="Run `lorimer sync --apply`."))
    return found


def _installation(project: Project) -> list[Finding]:
    found = []
    if transaction.was_interrupted(project.root):
        found.append(Finding("interrupted", "error", "a run was cut short and must be undone", remedy=FIX))
    if not launcher.is_current():
        path = launcher.launcher_path()
        message = "is missing, so hooks work only where `lorimer` is on the agent's PATH"
        if os.access(path, os.X_OK):
            message = "was written by another version or installation of Lorimer, so hooks may not start this one"
        found.append(Finding("launcher", "error", f"the hooks' launcher ({path}) {message}", remedy=FIX))
    if not project.is_set_up:
        message = "you have not set this repository up, so user-scope hooks ignore settings that loosen a guard"
        found.append(Finding("trust", "advice", message, remedy=FIX))
    return found


def _flags(project: Project) -> list[Finding]:
    flags = Flags(project)
    found = [Finding("flags", "error", warning, remedy="Correct the file.") for warning in flags.warnings]
    if flags.all_off:
        found.append(
            Finding("flags", "error", "every flag is off, so hooks do nothing", remedy="Run `lorimer flags reset`.")
        )
    elif off := [
        name
        for name, flag in FLAGS.items()
        if flag.default and flags.lookup(name)[1] == "personal" and not flags.on(name)
    ]:
        found.append(
            Finding(
                "flags", "advice", f"you have switched off {some(off, 6)}", remedy="`lorimer flags reset` undoes that."
            )
        )
    return found


def _fix(context: Context, *, user_scope: bool) -> list[str]:
    """Repair what is Lorimer's own. Trust and approval are a person's to give."""
    project = context.project
    fixed = ["wrote the launcher"] * (not launcher.is_current()) + ["marked the repository as set up"] * (
        not project.is_set_up
    )
    fixed += ["undid an interrupted run"] * transaction.was_interrupted(project.root)
    activate(project)
    with transaction.exclusive(project.root) as plan:
        for channel in context.channels:
            try:
                _repair(plan, channel.path, channel.format)
            except LorimerError:
                continue  # the checks report it
        if (backup := Backup(project)).exists and plan.changes:
            backup.record(plan.changes, authored=set())
        transaction.apply(plan)
        fixed += [f"repaired the hooks in {change.path}" for change in plan.changes]
    for host in user_hooks.HOSTS if user_scope else ():
        if host in context.names and (path := user_hooks.set_user_hooks(host, on=True)):
            fixed.append(f"added user-scope hooks to {path}")
    return fixed


def _repair(plan: Plan, path: str, host: str) -> None:
    if host == "opencode":
        if plan.read(path) is None:
            plan.write(path, opencode_shim().encode())
        return
    file = JsonSettings(plan, plan.resolve(path) or path)
    for entry in hook_entries(file.file, host):
        if entry.kind == "hook" and len(find_ours(file.document.get(entry.key))) > 1:
            file.remove(entry, keep=1)
        if file.get(entry) is None or (entry.kind == "hook" and file.get(entry) != entry.value):
            file.put(entry)
    file.save()
