"""After a task's agent has ended: commits what it left, runs the check and records the result."""

import os

from lorimer.app.dispatch.order import Dispatched, Order
from lorimer.core import files
from lorimer.core.git import Git, GitError
from lorimer.core.process import run_process, shell_command
from lorimer.core.project import SOURCE, Project
from lorimer.core.redact import find_secrets, redact
from lorimer.core.text import some
from lorimer.guards.secrets import is_credentials_file
from lorimer.hook.flags import Flags
from lorimer.insight.provenance.tasks import record_task
from lorimer.session import log
from lorimer.session.log_fields import LogFields
from lorimer.session.log_kind import LogKind
from lorimer.work.tasks import Task, save_task, tasks_folder
from lorimer.work.worktree_survey import uncommitted
from lorimer.work.worktrees import untouched

CHECK_SECONDS = 1800


def collect_work(place: Project, order: Order, result: Dispatched) -> None:
    task = result.task
    if not task.worktree:
        return
    try:
        if not order.interactive:
            _commit_and_attribute(place, order, result, task.worktree)
        task.commits = Git(task.worktree).lines("rev-list", f"{task.base}..HEAD")
        left = [name for name in uncommitted(task.worktree) if name not in task.copied]
    except GitError as error:
        result.notes.append(f"What the agent left in the worktree is unknown: {error}")
        return
    if left and not result.notes:
        result.notes.append(f"Uncommitted in the worktree: {some(left)}.")


def _commit_and_attribute(place: Project, order: Order, result: Dispatched, worktree: str) -> None:
    task, git = result.task, Git(worktree)
    before = git.text("rev-parse", "HEAD")
    if task.status == "done" and order.commit:
        result.notes += _commit_the_rest(task, worktree)
    head = git.text("rev-parse", "HEAD")
    if Flags(place).on("provenance"):
        record_task(place, task.task_id, task.host, task.model, task.started, head if head != before else "")


def run_check(place: Project, command: str, env: dict[str, str], result: Dispatched) -> None:
    check = run_process(shell_command(command), place.root, env, seconds=CHECK_SECONDS)
    result.task.check_passed = check.status == "done"
    if not result.task.check_passed:
        result.notes.append(f"The check failed:\n{redact(check.output + check.errors)[-2000:]}")


def _commit_the_rest(task: Task, worktree: str) -> list[str]:
    """What the agent left uncommitted, which a sandbox may have forced it to. Returns why not, if it is not done."""
    given = {name for name in untouched(task, worktree) if f"{SOURCE}/plans/" in name}
    if not (names := [name for name in uncommitted(worktree) if name not in given]):
        return []
    git = Git(worktree)
    if git.text("branch", "--show-current") != task.branch or git.text("ls-files", "--unmerged"):
        return ["The agent left its branch, or a merge unfinished, so its changes stay uncommitted."]
    if private := [name for name in names if name in task.copied and f"{SOURCE}/plans/" not in name]:
        return [f"git does not ignore {some(private)} in the worktree, so the changes stay uncommitted."]
    if risky := [name for name in names if _may_hold_a_secret(worktree, name)]:
        return [f"{some(risky)} may hold a secret, so the changes stay uncommitted."]
    try:
        git.change("add", "--all")
        if given:
            git.change("reset", "--quiet", "--", *(f":(literal){name}" for name in given))
        git.change("commit", "--quiet", "--message", f"{task.task_id}: {task.title}"[:72])
    except GitError as error:
        return [f"The changes stay uncommitted: {error}"]
    return []


def _may_hold_a_secret(worktree: str, name: str) -> bool:
    data = files.read_bytes(os.path.join(worktree, name), 2 << 20)
    if data is None:
        return False
    text, git = data.decode("utf-8", "replace"), Git(worktree)
    committed = git.find("rev-parse", "--verify", "--quiet", f"HEAD:{name}")
    known = set(git.lines("show", committed)) if committed else set()
    added = "\n".join(line for line in text.split("\n") if line not in known)
    return (committed is None and is_credentials_file(name)) or any(secret.certain for secret in find_secrets(added))


def record(project: Project, task: Task, order: Order, output: str) -> None:
    save_task(project, task)
    files.write_atomic(
        os.path.join(tasks_folder(project), f"{task.task_id}.log"), redact(output[-(1 << 20) :]).encode()
    )
    fields = LogFields(
        event=LogKind.DISPATCH,
        task=task.task_id,
        host=task.host,
        agent_type=task.agent_type,
        status=task.status,
        model=task.model,
        worktree=task.worktree,
        branch=task.branch,
        base=task.base,
        started=task.started,
        seconds=task.seconds,
        exit_code=task.exit_code,
        prompt_tokens=task.prompt_tokens,
        check_passed=task.check_passed,
        commits=task.commits,
        phase=order.phase,
        role=order.role,
    )
    log.write(project.state, fields)
