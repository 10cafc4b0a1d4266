"""Everything that a guard is given about one event."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lorimer.core.event import Event
    from lorimer.core.flags import Flags
    from lorimer.core.project import Project
    from lorimer.session.store import Session
    from lorimer.shell.effects import Effects


class Call:
    def __init__(self, event: Event, project: Project, policy: dict[str, Any], flags: Flags, session: Session) -> None:
        self.event = event
        self.project = project
        self.policy = policy
        self.flags = flags
        self.session = session
        self._effects: Effects | None = None

    @property
    def effects(self) -> Effects:
        """What the tool call would do. The shell is analysed once, and only when a guard asks."""
        if self._effects is None:
            if self.event.command:
                from lorimer.shell.interpreter import analyse

                self._effects = analyse(self.event.command, self.event.cwd, self.event.shell)
            else:
                from lorimer.shell.effects import Effects

                self._effects = Effects()
        return self._effects
