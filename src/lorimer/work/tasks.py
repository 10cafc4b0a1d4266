"""The record of dispatched tasks, in the person's state."""

import os
import re
from dataclasses import asdict, dataclass, field, fields

import psutil

from lorimer.core import files
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project

SCHEMA = 1
_ID = re.compile(r"(?!.*\.\.)[^\W_][\w.-]{0,63}(?<!\.)(?<!\.lock)")


@dataclass
class Task:
    task_id: str
    host: str = ""
    agent_type: str = "write"
    status: str = "running"
    """Then `done`, `failed`, `timeout` or `interrupted`."""
    title: str = ""
    model: str = ""
    worktree: str | None = None
    branch: str | None = None
    base: str = ""
    """The commit that it started from."""
    started: str = ""
    seconds: float | None = None
    exit_code: int | None = None
    prompt_tokens: int = 0
    check_passed: bool | None = None
    commits: list[str] = field(default_factory=list)
    copied: dict[str, str] = field(default_factory=dict)
    """The ignored files that were copied in, with their hashes."""
    process: list[float] = field(default_factory=list)
    """The id and starting time of the process that runs it."""

    @property
    def is_running(self) -> bool:
        return self.status == "running"


def check_id(task_id: str) -> None:
    if not _ID.fullmatch(task_id):
        raise LorimerError(
            f"`{task_id}` cannot name a task",
            remedy="Use up to 64 letters, digits, `-`, `_` and `.`, starting with a letter or digit.",
        )


def tasks_folder(project: Project) -> str:
    return os.path.join(project.state, "tasks")


def tasks_lock(project: Project) -> files.FolderLock:
    """Held while a record or a worktree is made or removed. Git's own worktree commands race with each other."""
    files.make_private_folder(tasks_folder(project))
    return files.FolderLock(tasks_folder(project))


def this_process() -> list[float]:
    return [os.getpid(), psutil.Process().create_time()]


def _is_alive(process: list[float]) -> bool:
    try:
        return abs(psutil.Process(int(process[0])).create_time() - process[1]) < 2
    except (psutil.Error, IndexError, TypeError, ValueError):
        return False


def read_task(project: Project, task_id: str) -> Task | None:
    stored = files.read_json(os.path.join(tasks_folder(project), f"{task_id}.json"))
    if stored.get("task_id") != task_id:
        return None
    blank = asdict(Task(task_id))
    fitting = (f.name for f in fields(Task) if blank[f.name] is None or type(stored.get(f.name)) is type(blank[f.name]))
    task = Task(**{name: stored.get(name) for name in fitting})  # type: ignore[arg-type]
    if task.is_running and not _is_alive(task.process):
        task.status = "interrupted"
    return task


def save_task(project: Project, task: Task) -> None:
    files.write_json(os.path.join(tasks_folder(project), f"{task.task_id}.json"), {"schema": SCHEMA} | asdict(task))
