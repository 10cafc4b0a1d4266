"""The repository at the time of a past call, as far as the transcript and git can tell."""

import shlex
from bisect import bisect_right
from functools import cache, cached_property, lru_cache

from lorimer.audit.reader import decoded
from lorimer.constraints.record import RecordedGround
from lorimer.core.git import Git
from lorimer.core.project import Project
from lorimer.insight.usage.folders import Folders
from lorimer.shell.effects import Run
from lorimer.shell.interpreter import analyse
from lorimer.shell.programs import handler_name

_TASK_WORDS = 5
"""Enough to name a task. Later words are its arguments, which would only defeat the cache."""


class PastRepository:
    """What all sessions share. Each question is put to git once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.git = Git(project.root)
        self.folders = Folders(project)
        self.name = lru_cache(maxsize=20_000)(lambda path: self.folders.relative(path) or "")
        self.text = lru_cache(maxsize=64)(self._text)
        self.added = cache(self._added)
        self.reached_by = lru_cache(maxsize=2000)(self._reached_by)
        self._ignored: dict[str, bool] = {}

    @cached_property
    def _commits(self) -> list[tuple[float, str]]:
        if not (self.project.checkout and self.git.find("rev-parse", "--verify", "-q", "HEAD")):
            return []
        rows = (row.split() for row in self.git.lines("rev-list", "--first-parent", "--timestamp", "HEAD"))
        return sorted((float(time), commit) for time, commit in rows)

    def commit_at(self, time: float) -> str:
        """Empty before the first one."""
        count = bisect_right(self._commits, (time, "z"))
        return self._commits[count - 1][1] if count else ""

    def _text(self, commit: str, name: str) -> str:
        data = self.git.blobs([f"{commit}:./{name}"])[0] if commit else None
        return decoded(data or b"") or ""

    def _added(self, name: str) -> float:
        """When a file was first committed, on any branch."""
        if not self._commits:
            return float("inf")
        times = self.git.lines("rev-list", "--all", "--timestamp", "--", f":(literal){name}")
        return min((float(row.split()[0]) for row in times), default=float("inf"))

    def _reached_by(self, command: str, folder: str) -> list[Run]:
        """By today's tasks and scripts."""
        root = self.project.root
        runs = analyse(command, self.project.path(folder), environment={}, is_past=True, project=root).runs
        return [run for run in runs if run.via]

    def ignored(self, names: list[str]) -> set[str]:
        if unknown := [name for name in names if name not in self._ignored]:
            found = self.git.ignored(unknown) if self.project.checkout else set()
            self._ignored |= {name: name in found for name in unknown}
        return {name for name in names if self._ignored[name]}


class PastGround(RecordedGround):
    def __init__(self, repository: PastRepository) -> None:
        super().__init__(repository.project.root)
        self.repository = repository
        self.time = 0.0
        self.created: bool | None = None
        """Whether the present call makes its file, where the record says."""

    def name(self, path: str) -> str:
        return self.repository.name(path)

    def text(self, name: str) -> str:
        if name in self.texts or self.created:
            return super().text(name)
        return self.repository.text(self.repository.commit_at(self.time), name)

    def reached_by(self, run: Run) -> list[Run]:
        folder = self.name(run.cwd) if handler_name(run) else ""
        return self.repository.reached_by(shlex.join(run.words[:_TASK_WORDS]), folder) if folder else []

    def exists(self, name: str) -> bool:
        return super().exists(name) if self.created is None else not self.created

    def is_tracked(self, name: str) -> bool:
        return self.repository.added(name) < self.time

    def ignored(self, names: list[str]) -> set[str]:
        return self.repository.ignored(names)
