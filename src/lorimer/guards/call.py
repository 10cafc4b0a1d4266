"""Everything that a guard is given about one event, and where it puts what it finds."""

from __future__ import annotations

import os

from lorimer.core.event import Verdict
from lorimer.core.files import read_bytes
from lorimer.core.project import ancestors
from lorimer.session.context import ModelContext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from lorimer.core.event import Event, FileEdit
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

        def denial_bytes(self, event: Event) -> int: ...
        def takes_context(self, event: Event) -> bool: ...
        def context_limit(self, host: str) -> tuple[int, Callable[[str], int]]: ...
        def mark(self, event: Event) -> dict[str, Any]: ...
        def has_arrived(self, event: Event, sent: dict[str, Any]) -> bool: ...
        def context_used(self, event: Event) -> float | None: ...
        def succeeded(self, event: Event) -> bool: ...

    class Rules(Protocol):
        @property
        def problems(self) -> list[str]: ...
        def all(self) -> list[dict[str, Any]]: ...
        def for_path(self, relative: str) -> list[dict[str, Any]]: ...
        def is_for(self, rule: dict[str, Any], agent_type: str) -> bool: ...
        def text(self, rule: dict[str, Any]) -> str: ...


MAX_SCRIPT_BYTES = 256 * 1024
MAX_FILE_BYTES = 2 * 1024 * 1024


class Call:
    def __init__(
        self,
        event: Event,
        project: Project,
        policy: dict[str, Any],
        flags: Flags,
        session: Session,
        host: HostFacts,
        rules: Rules,
    ) -> None:
        self.event = event
        self.project = project
        self.policy = policy
        self.flags = flags
        self.session = session
        self.host = host
        self.rules = rules
        self.context = ModelContext(session, event.agent)
        self.notes: list[dict[str, Any]] = []
        """What the event before a tool call leaves for the event after it."""
        self._project_files: list[str] | None = None
        self._project_writes: list[str] | None = None
        self._edits_by_path: dict[str, list[FileEdit]] = {}
        for edit in event.edits:
            self._edits_by_path.setdefault(self.relative(edit.path), []).append(edit)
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

    def relative(self, path: str) -> str:
        """A file as the project writes it; empty when it lies outside, and no link of the project's leads to it."""
        return self.project.relative(os.path.realpath(path)) or "".join(self._link_names(path)[:1])

    def _link_names(self, path: str) -> list[str]:
        """The project's names for a path that goes through links, with more and more of them resolved."""
        if os.path.realpath(path) == path:
            return []
        spellings = (os.path.realpath(folder) + path[len(folder) :] for folder in reversed(ancestors(path)))
        return list(filter(None, map(self.project.relative, map(os.path.normpath, spellings))))

    @property
    def project_files(self) -> list[str]:
        """The project's files that the call writes, each once."""
        if self._project_files is None:
            self._project_files = list(dict.fromkeys(filter(None, map(self.relative, self.writes))))
        return self._project_files

    @property
    def project_writes(self) -> list[str]:
        """Every name that a rule may know those files by: a link's own, as well as its target's."""
        if self._project_writes is None:
            names = [name for path in self.writes for name in self._link_names(path)]
            self._project_writes = list(dict.fromkeys([*self.project_files, *names]))
        return self._project_writes

    @property
    def written(self) -> list[str]:
        """After a call, the project's files that it wrote."""
        noted = [note["wrote"] for note in self.notes if "wrote" in note]
        return list(dict.fromkeys(filter(None, [*self._edits_by_path, *noted])))

    def file_text(self, relative: str) -> str:
        data = read_bytes(self.project.path(relative), MAX_FILE_BYTES) or b""
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        text = data.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n")
        return "" if "\0" in text else text

    def edited_text(self, relative: str) -> str | None:
        """A file as the call's edits would leave it; None when only the shell writes it."""
        text = None
        for edit in self._edits_by_path.get(self.relative(self.project.path(relative)), ()):
            if edit.moved_from:
                text = self.file_text(self.relative(edit.moved_from))
            text = edit.applied_to(self.file_text(relative) if text is None else text)
        return text

    def notify(self, text: str, key: str = "") -> None:
        """Tell the person, once in each session."""
        if self.session.once(f"notice {key or text}"):
            self.verdict.notices.append(f"Lorimer: {text}")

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
