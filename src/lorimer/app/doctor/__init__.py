"""`lorimer doctor`: finds each way in which a harness silently fails to work."""

import os
import re
import time
from dataclasses import dataclass, field

from lorimer import hosts
from lorimer.app.doctor import checkpoints, firing, personal, settings, subfolder, tidy, trust
from lorimer.app.doctor.liveness import AgentGuards, guards_by_agent
from lorimer.app.doctor.profiles import Coverage, survey, without_their_stack
from lorimer.app.doctor.repair import repair_own
from lorimer.app.doctor.wiring import FIX, Wiring, as_finding
from lorimer.app.sync import require_source
from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding, Severity
from lorimer.core.git import Git, GitError
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.text import some
from lorimer.hook import failure, launcher
from lorimer.hook.flags import ALL, FLAGS, Flags
from lorimer.hosts.sparse import hidden_harness
from lorimer.sync.budgets import over_budget
from lorimer.sync.forms import plan_check
from lorimer.sync.ignored import ignored_outputs
from lorimer.sync.run import Sync
from lorimer.sync.strays import find_strays
from lorimer.sync.text_links import find_text_links, repair_text_links

LEAST_GIT = (2, 34)


@dataclass
class Diagnosis:
    findings: list[Finding] = field(default_factory=list)
    fired: dict[str, int] = field(default_factory=dict)
    """How many hooks answered, by file."""
    fixed: list[str] = field(default_factory=list)
    profiles: list[Coverage] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    """The targets with hooks that are not installed here, and whose trust and approval were not checked."""
    unguarded: list[str] = field(default_factory=list)
    """The targets that have no hooks."""
    guards: list[AgentGuards] = field(default_factory=list)
    stopping: list[Finding] = field(default_factory=list)
    """The findings that `guards` gives as the reason why an agent's are off."""
    stale: list[str] | None = None
    """The outputs that a sync would change or stop at. None when the source cannot be compiled."""


def diagnose(project: Project, *, fix: bool = False, user_scope: bool = False) -> Diagnosis:
    hidden = hidden_harness(project.root)
    if hidden and hidden.severity == "error":
        return Diagnosis([hidden])  # all else would follow from it
    require_source(project)
    result = Diagnosis([hidden] if hidden else [])
    wiring = Wiring.load(project, result.findings)
    result.absent = [adapter.row.name for adapter in wiring.adapters() if adapter not in wiring.installed()]
    result.unguarded = [name for name in wiring.names if name not in hosts.FOLDERS]
    if fix:
        result.fixed = repair_own(wiring, user_scope=user_scope) + repair_text_links(project.root)
    try:
        result.profiles, result.blocks = survey(Plan(project.root), result.findings)
        sync = plan_check(Plan(project.root))
        result.stale = sorted(
            {change.path for change in sync.plan.changes} | {each.path for each in sync.conflicts} | {*sync.absent}
        )
        result.findings += _drift(project, sync) + without_their_stack(Plan(project.root))
    except LorimerError as error:
        result.findings.append(as_finding("source", error))
    result.findings += [*_own_state(project), *_flags(project), *settings.check(wiring), *trust.check(wiring)]
    result.findings += [*subfolder.check(wiring), *personal.check(project), *_git(project), *checkpoints.check(project)]
    fired = firing.fire_all(wiring, result.findings)
    result.findings += _hook_failure()
    unreadable = [finding for finding in result.findings if (finding.check, finding.severity) == ("source", "error")]
    result.findings = tidy.after(unreadable, result.findings)
    result.guards, result.stopping = guards_by_agent(wiring, fired, result.findings)
    result.fired = tidy.really_fired(wiring, fired, result.guards)
    result.findings = tidy.each_once(result.findings)
    return result


def _hook_failure() -> list[Finding]:
    when = failure.recent_failure()
    if when is None:
        return []
    moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(when))
    message = f"a hook failed at {moment}; its traceback is in {failure.failure_file()}"
    return [Finding("failure", "advice", message, remedy="Attach that file to a bug report, then delete it.")]


def _git(project: Project) -> list[Finding]:
    if project.checkout is None:
        return []
    try:
        Git(project.root).text("rev-parse", "--git-dir")
        version = tuple(map(int, re.findall(r"\d+", Git(project.root).text("version"))[:2]))
    except GitError:
        message = "git is not installed, or cannot read this repository, so the guards cannot tell what is committed"
        return [Finding("git", "advice", message, remedy="Run `git status` to see which.")]
    if version < LEAST_GIT:
        message = "git is version {}.{}, and Lorimer needs {}.{} or later".format(*version, *LEAST_GIT)
        return [Finding("git", "error", message, remedy="Upgrade git.")]
    return []


def _drift(project: Project, sync: Sync) -> list[Finding]:
    found = [finding for finding in sync.findings if finding.check != "unsupported"] + ignored_outputs(project, sync)
    found += find_strays(sync.plan, sync.compiled, sync.lock) + over_budget(sync, "advice")
    found += find_text_links(sync.plan)
    if stale := [change.path for change in sync.plan.changes]:
        message = f"out of date: {some(stale)}"
        outdated = Finding("stale", "error", message, remedy="Run `lorimer sync --apply`.", runs_sync=True)
        found += tidy.after([conflict.finding(sync.harness.scope) for conflict in sync.conflicts], [outdated])
    return found


def _own_state(project: Project) -> list[Finding]:
    found = []
    if transaction.was_interrupted(project.root):
        found.append(Finding("interrupted", "error", "a run was cut short and must be undone", remedy=FIX))
    if not launcher.is_current():
        path = launcher.launcher_path()
        message = "is missing, so hooks work only where `lorimer` is on the agent's PATH"
        severity: Severity = "error"
        if launcher.starts_this_installation():
            severity, message = "advice", "is from an earlier version. It still guards, and the new one is quicker"
        elif os.access(path, os.X_OK):
            message = "was written by another version or installation of Lorimer, so hooks may not start this one"
        found.append(Finding("launcher", severity, f"the hooks' launcher ({path}) {message}", remedy=FIX))
    if not project.is_set_up:
        message = "you have not set this repository up, so user-scope hooks ignore settings that loosen a guard"
        found.append(Finding("trust", "advice", message, remedy=FIX))
    return found


def _flags(project: Project) -> list[Finding]:
    options = {"personal": "", "user": " --user", "project": " --project"}
    flags = Flags(project)
    found = [Finding("flags", "error", warning, remedy="Correct the file.") for warning in flags.warnings]
    personal = [name for name, flag in FLAGS.items() if flag.default and flags.lookup(name)[1] == "personal"]
    if flags.all_off:
        message = "every flag is off, so hooks do nothing"
        scopes = {flags.lookup(name)[1] for name in FLAGS} | {s for s, set_ in flags.layers.items() if ALL in set_}
        resets = (f"`lorimer flags reset{option}`" for scope, option in options.items() if scope in scopes)
        found.append(Finding("flags", "error", message, remedy=f"Run {' and '.join(resets)}."))
    elif off := [name for name in personal if not flags.on(name)]:
        message = f"you have switched off {some(off, 6)}"
        found.append(Finding("flags", "advice", message, remedy="`lorimer flags reset` undoes that."))
    return found
