"""The repository and what is done to it, as one hook call sees them."""

import os
from functools import cached_property, lru_cache

from lorimer.constraints.acts import Act, act_of
from lorimer.core.files import read_bytes
from lorimer.guards.call import MAX_SCRIPT_BYTES, Call, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.core.git import Git
    from lorimer.shell.effects import Run


class LiveGround:
    """A question to git that fails raises GitError. Outside a repository there is nothing to ask."""

    def __init__(self, call: Call) -> None:
        self.call = call

    def name(self, path: str) -> str:
        return self.call.relative(path)

    def names(self, path: str) -> list[str]:
        return self.call.names(path)

    def text(self, name: str) -> str:
        return self.call.file_text(name)

    def other_text(self, path: str) -> str:
        return as_text(read_bytes(path, MAX_SCRIPT_BYTES) or b"")

    def reached_by(self, run: "Run") -> "list[Run]":
        def is_under(task: "Run | None") -> bool:
            return task is not None and (task.words == run.words or is_under(task.via))

        return [each for each in self.call.followed.runs if is_under(each.via)]

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.call.project.path(name))

    @property
    def _git(self) -> "Git":
        from lorimer.guards.asking import git_in

        return git_in(self.call.project.root)

    def _listed(self, *args: str) -> list[str]:
        return self._git.items(*args) if self.call.project.checkout else []

    @cached_property
    def _untracked(self) -> dict[str, None]:
        return dict.fromkeys(self._listed("ls-files", "-z", "--others", "--exclude-standard"))

    @cached_property
    def _changed(self) -> list[str]:
        return [name for name in self._listed("ls-files", "-z", "--modified") if self.exists(name)]

    def uncommitted(self) -> list[str]:
        return [*self._changed, *self.staged(), *self._untracked]

    def staged(self) -> list[str]:
        return self._listed("diff", "--cached", "--name-only", "-z", "--relative", "--diff-filter=d")

    def is_tracked(self, name: str) -> bool:
        return name not in self._untracked and self.exists(name)

    def named(self, names: list[str]) -> list[str]:
        return []

    def ignored(self, names: list[str]) -> set[str]:
        return self._git.ignored(names)


@lru_cache(maxsize=1)
def live_act(call: Call) -> Act:
    """The command that an MCP tool is given counts as one that was typed."""
    return act_of(call.event, call.followed if call.is_other_tool else call.effects, LiveGround(call))
