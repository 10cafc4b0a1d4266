"""The grave risks that a command shows by itself, without git, today's files or the session. For past calls."""

from __future__ import annotations

import os

from lorimer.core.folders import home
from lorimer.guards.branches import Push, is_protected, named_refs
from lorimer.guards.call import Call
from lorimer.guards.loss import names
from lorimer.guards.loss.families import may_destroy_data
from lorimer.guards.loss.stores import Stores
from lorimer.guards.loss.tracker import hazard_risk
from lorimer.guards.risk import R2, Risk, beyond_undo
from lorimer.shell.effects import DELETE, FileEffect, Hazard, Run
from lorimer.shell.gitcall import GitCall


def _removes_everything(effect: FileEffect) -> bool:
    path = effect.path.removesuffix("/*") or "/"
    is_top = path == home() or (names.is_system(path) and os.path.dirname(path) == "/")
    return effect.kind == DELETE and effect.recursive and is_top


def _forced_pushes(call: Call, run: Run) -> list[Risk]:
    git = GitCall.of(run)
    refs = named_refs(git, git.operands[1:], "") if git.name == "push" and not git.has("-n --dry-run") else []
    hit = [name for name, how, _ in refs if how != Push.PLAIN and is_protected(call, name)]
    return [beyond_undo(R2, "push_guard", f"`{run.display}` rewrites the protected branch `{name}`") for name in hit]


def risks_of(call: Call) -> list[Risk]:
    call.follows_tasks = False
    found, stores = [], None
    for index, step in enumerate(call.followed.steps):
        if isinstance(step, Hazard):
            found.append(hazard_risk(step))
        elif isinstance(step, FileEffect):
            if _removes_everything(step):
                found.append(beyond_undo(R2, "files", f"`{step.run.display}` deletes {step.path}"))
        elif step.program == "git":
            found += _forced_pushes(call, step) if "push" in step.args else []
        elif may_destroy_data(step) or call.policy.rules:
            stores = stores or Stores(call, None)
            found += stores.risks(index, step)
    return [risk for risk in found if risk.grade == R2]
