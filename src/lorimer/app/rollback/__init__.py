"""Restores the harness from a git revision or a baseline, and compiles it. No commit is made or changed."""

import contextlib
import os
from dataclasses import dataclass, field

from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.git import Git
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE, Project
from lorimer.hosts.discover import classify
from lorimer.insight.baseline.store import load_baseline, names
from lorimer.insight.provenance.harness import files_at, harness_at, harness_at_head, harness_now, head_of, is_same
from lorimer.session import log
from lorimer.session.commits import Commit, read_commit, read_commits, resolve
from lorimer.session.harness_files import fingerprint_of
from lorimer.session.log_fields import LogFields
from lorimer.session.log_kind import LogKind
from lorimer.source.config import CONFIG
from lorimer.source.lock import LOCK, Lock, read_lock, write_lock
from lorimer.sync.run import Sync, apply_sync, plan_sync


@dataclass
class Rollback:
    commit: Commit
    baseline: str
    sync: Sync
    problems: list[Finding]
    """What keeps it from being applied."""
    applied: bool = False
    in_place: list[str] = field(default_factory=list)
    """The team's own agent files that differ from the revision. They are never overwritten."""


def _baseline_commit(project: Project, name: str) -> Commit:
    """The commit that holds the harness which a baseline measured: its own, or else one with its fingerprint."""
    baseline = load_baseline(project, name)
    own = read_commit(project.root, baseline.commit) if baseline.commit else None
    if own and baseline.harness_committed:
        return own
    for sha in Git(project.root).lines("rev-list", "--max-count=200", "--ignore-missing", "HEAD", "--", SOURCE):
        contents = {path: os.fsencode(blob.link) or blob.data for path, blob in harness_at(project, sha).items()}
        if fingerprint_of(contents) == baseline.harness:
            return read_commits(project.root, "--no-walk", sha)[0]
    remedy = f"`lorimer rollback {own.sha[:10]}` gives the commit that it was captured on." if own else "Fetch it."
    raise LorimerError("no commit here holds the harness that this measured", file=baseline.file, remedy=remedy)


def _lock_at(project: Project, sha: str) -> Lock:
    then = Plan(project.root)
    then.put(LOCK, files_at(project, sha, [LOCK]).get(LOCK))
    return read_lock(then)


def _lock(project: Project, plan: Plan, sha: str) -> Lock:
    """Today's record of which files are generated, with the revision's pins for packs."""
    old = _lock_at(project, sha)
    try:
        lock = read_lock(plan) if plan.read(LOCK) else old
    except LorimerError:
        plan.remove(LOCK)  # a broken lock is one of the things that a person rolls back from
        lock = old
    lock.packs = old.packs
    write_lock(plan, lock)
    return lock


def _is_in_history(project: Project, path: str, blob: Blob) -> bool:
    if head_of(project) is None:
        return False
    git = Git(project.root)
    name = git.output("hash-object", "--stdin", stdin=os.fsencode(blob.link) or blob.data)
    search = ("log", "-1", "--no-show-signature", "--format=%H", f"--find-object={name.decode().strip()}")
    return bool(git.text(*search, "HEAD", "--", f":(literal){path}"))


def _restore(project: Project, plan: Plan, wanted: dict[str, Blob]) -> list[str]:
    """Plan the source's changes. Returns the files whose present content no commit holds."""
    head, unsaved = harness_at_head(project), []
    for path in sorted(wanted.keys() | harness_now(project).keys()):
        if plan.locate(path) != path:
            raise LorimerError(
                "lies behind a link, which rollback does not follow", file=path, remedy="Remove the link."
            )
        old, now = wanted.get(path), plan.read(path)
        if old and not old.link:
            plan.write(path, now.data if now and is_same(old, now) else old.data, executable=old.executable)
        elif not is_same(old, now):
            plan.put(path, old)
        if now and not (is_same(now, old) or is_same(now, head.get(path)) or _is_in_history(project, path, now)):
            unsaved.append(path)
    return unsaved


def _differing_in_place(project: Project, sha: str, sync: Sync) -> list[str]:
    if not sync.harness.config.settings.source.is_in_place:
        return []
    generated = {*sync.lock.files, *sync.new_lock.files, *_lock_at(project, sha).files}
    generated |= {entry.file for entry in sync.compiled.entries}
    changed = Git(project.root).items("diff", "--name-only", "--no-renames", "--relative", "-z", sha, "--")
    return [path for path in changed if classify(path) and path not in generated and not path.startswith(f"{SOURCE}/")]


def _uncommitted(path: str) -> Finding:
    remedy = "Commit it, or give --force, which sets a copy aside."
    return Finding("uncommitted", "error", "has uncommitted changes", path, remedy=remedy)


def rollback(
    project: Project, revision: str = "", baseline: str = "", *, apply: bool = False, force: bool = False
) -> Rollback:
    """It reads nothing of today's configuration, so it works when that is broken."""
    if project.checkout is None:
        raise LorimerError(f"{project.root} is not in a git repository, so there is no revision to go back to")
    if revision in names(project) and read_commit(project.root, revision) is None:
        revision, baseline = "", revision
    commit = resolve(project.root, revision) if revision else _baseline_commit(project, baseline)
    if CONFIG not in (wanted := harness_at(project, commit.sha)):
        remedy = "`lorimer uninstall --restore` goes back to before Lorimer."
        raise LorimerError(f"commit {commit.sha[:10]} has no {CONFIG}", remedy=remedy)
    with transaction.exclusive(project.root, undo=apply) as plan:
        unsaved = _restore(project, plan, wanted)
        restored = [change.path for change in plan.changes]
        sync = plan_sync(plan, _lock(project, plan, commit.sha), force=force)
        sync.adopted, sync.overridden = restored, sync.overridden + unsaved
        problems = [] if force else [_uncommitted(path) for path in unsaved]
        result = Rollback(
            commit, baseline, sync, problems + [conflict.finding(sync.harness.scope) for conflict in sync.conflicts]
        )
        result.in_place = _differing_in_place(project, commit.sha, sync)
        if apply and not result.problems:
            apply_sync(project, sync)
            result.applied = True
            with contextlib.suppress(OSError):
                fields = LogFields(
                    event=LogKind.ROLLBACK, commit=commit.sha, baseline=baseline, files=len(plan.changes)
                )
                log.write(project.state, fields)
    return result
