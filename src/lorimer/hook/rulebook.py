"""The rules as the hook needs them, compiled once and again whenever a rule file has changed."""

import os

from lorimer import __version__
from lorimer.core.digest import digest
from lorimer.core.files import stamp
from lorimer.core.project import SOURCE, Project
from lorimer.core.record import Record
from lorimer.core.state import StateFile
from lorimer.hosts import NESTING_FILES, NESTING_RULES
from lorimer.session.task import PHASE, PHASES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.rules import RuleEntry, RuleIndex

_OWN = tuple(f"{SOURCE}/{name}" for name in ("rules", "agents", "profiles", "config.toml", "lock.json"))


class RuleTexts(Record):
    texts: dict[str, str]
    """By each rule's key."""


class WatchedPlaces(Record):
    paths: list[str]
    """The files and folders in place that the index was compiled from."""


def _stamps(folder: str) -> list[object]:
    found: list[object] = []
    try:
        for entry in os.scandir(folder):
            if entry.is_dir(follow_symlinks=False):
                found.append((entry.name, _stamps(entry.path)))
            elif entry.is_file():  # false for a dangling link, such as an editor's lock
                status = entry.stat()
                found.append((entry.name, status.st_mtime_ns, status.st_size))
    except NotADirectoryError:
        found.append(stamp(folder))
    except OSError:
        found.append(folder)
    return found


class Rulebook:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._index: RuleIndex | None = None
        self._texts: dict[str, str] | None = None
        self._watched: list[str] = []

    @property
    def _watched_file(self) -> StateFile[WatchedPlaces]:
        return StateFile(self.project.worktree_state("rule-places.json"), WatchedPlaces)

    @property
    def _index_file(self) -> "StateFile[RuleIndex]":
        from lorimer.guards.rules import RuleIndex  # most commands need no rule

        return StateFile(self.project.worktree_state("rules.json"), RuleIndex)

    @property
    def _texts_file(self) -> StateFile[RuleTexts]:
        return StateFile(self.project.worktree_state("rule-texts.json"), RuleTexts)

    @property
    def index(self) -> "RuleIndex":
        if self._index is None:
            stored = self._watched_file.read()
            self._watched = stored.paths if stored else []
            self._index = self._stored_index()
            if self._index.signature != self._signature(self._stamped(self._watched)) or self._index.blames_a_pack:
                self._compile()
        return self._index

    def _stored_index(self) -> "RuleIndex":
        file = self._index_file
        return file.read() or file.kind()

    def _stamped(self, watched: list[str]) -> dict[str, list[object]]:
        return {path: _stamps(self.project.path(path)) for path in (*_OWN, *watched)}

    def _signature(self, stamps: dict[str, list[object]]) -> str:
        return digest(f"{__version__} {stamps} {stamp(__file__)}")

    def _stored_texts(self) -> dict[str, str]:
        stored = self._texts_file.read()
        return stored.texts if stored else {}

    def _compile(self, new: list[str] | None = None) -> None:
        """Stamps are taken first where they can be, so that a file which changes meanwhile is read again."""
        from lorimer.hook.compile_rules import compile_rules

        before = self._stamped(self._watched)
        previous = self._index or self._stored_index()
        index, self._texts, watched = compile_rules(self.project, previous, self._stored_texts())
        watched = sorted({*watched, *self._watched, *(new or [])}) if watched else self._watched
        if watched != self._watched:
            self._watched = watched
            self._watched_file.keep(WatchedPlaces(paths=watched))
        stamps = {path: before.get(path, now) for path, now in self._stamped(watched).items()}
        self._index = index.replace(signature=self._signature(stamps))
        self._texts_file.keep(RuleTexts(texts=self._texts))
        self._index_file.keep(self._index)

    @property
    def problems(self) -> list[str]:
        """Broken rule files, if the rules have been needed for this event."""
        return list(self._index.problems) if self._index else []

    def all(self) -> "list[RuleEntry]":
        return self.index.rules

    def for_path(self, relative: str) -> "list[RuleEntry]":
        if self.index.signature and self._watched and (new := self._unwatched_above(relative)):
            self._compile(new)
        return self.index.for_path(relative)

    def _unwatched_above(self, relative: str) -> list[str]:
        """Instructions that have appeared in a path's folders. To look through all folders would be too slow."""
        parts, names = relative.split("/"), NESTING_FILES + NESTING_RULES
        paths = ("/".join([*parts[:depth], name]) for depth in range(1, len(parts)) for name in names)
        return [path for path in paths if path not in self._watched and os.path.lexists(self.project.path(path))]

    def is_for(self, rule: "RuleEntry", agent_type: str) -> bool:
        """Whether a rule is delivered in the phase that the agent was started in, and to this kind of subagent."""
        phase, required = os.environ.get(PHASE, "").lower(), (self.index.agents or {}).get(agent_type)
        in_phase = phase not in PHASES or not rule.phases or phase in rule.phases
        return in_phase and (required is None or rule.slug in required)

    def text(self, rule: "RuleEntry") -> str:
        if self._texts is None:
            self._texts = self._stored_texts()
        if rule.key not in self._texts:
            self._compile()
        return self._texts.get(rule.key, "")
