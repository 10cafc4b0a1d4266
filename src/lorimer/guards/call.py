"""Everything that a guard is given about one event, and where it puts what it finds."""

from __future__ import annotations

from lorimer.core.event import Verdict
from lorimer.core.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from lorimer.core.event import Event
    from lorimer.core.flags import Flags
    from lorimer.core.project import Project
    from lorimer.guards.risk import Risk
    from lorimer.session.store import Session
    from lorimer.shell.effects import Effects

    class HostFacts(Protocol):
        """What guards need to know about agents, which they may not import."""

        @property
        def own_folders(self) -> list[str]:
            """Where agents keep their own notes and plans."""

        def settings(self, root: str) -> list[str]:
            """The files and folders that decide whether hooks run."""


MAX_SCRIPT_BYTES = 256 * 1024


class Call:
    def __init__(
        self, event: Event, project: Project, policy: dict[str, Any], flags: Flags, session: Session, host: HostFacts
    ) -> None:
        self.event = event
        self.project = project
        self.policy = policy
        self.flags = flags
        self.session = session
        self.host = host
        self.verdict = Verdict()
        self.risks: list[Risk] = []
        self._effects: Effects | None = None

    @property
    def effects(self) -> Effects:
        """What the tool call's command would do. The shell is analysed once, and only when a guard asks."""
        if self._effects is None:
            if self.event.command:
                from lorimer.shell.interpreter import analyse

                self._effects = analyse(
                    self.event.command, self.event.cwd, self.event.shell, read_script=self._own_script
                )
            else:
                from lorimer.shell.effects import Effects

                self._effects = Effects()
        return self._effects

    @property
    def writes(self) -> list[str]:
        """The absolute path of every file that the call is known to write, by a tool or through the shell."""
        from lorimer.shell.effects import WRITES

        return [edit.path for edit in self.event.edits if not edit.delete] + self.effects.paths(*WRITES)

    def _own_script(self, path: str) -> str | None:
        """A script is looked into when this session wrote it. The project's own scripts are the project's business."""
        data = read_bytes(path, MAX_SCRIPT_BYTES) if self.session.made(path) else None
        return None if data is None or b"\0" in data else data.decode("utf-8", "replace")

    def script_text(self, path: str) -> str | None:
        from lorimer.shell.effects import text_of

        return text_of(self.effects.contents[path]) if path in self.effects.contents else self._own_script(path)

    def advise(self, rule: str, text: str) -> None:
        """Say something to the model, once in each session."""
        if self.session.once(f"advice {self.event.agent} {text}"):
            self.verdict.advise(rule, text)
