"""Constraints, prepared so that a call unpacks only those that can apply to it."""

import json

from lorimer.core.record import Record, rebuild

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    from lorimer.constraints.model import Constraint

    C = TypeVar("C", bound=Constraint)


class Index(Record):
    bodies: list[str]
    """Each constraint as JSON, with its kind. Its paths are lower-case globs from the root."""
    cues: dict[str, list[int]]
    """The constraints that something can concern: a kind or an access, alone or with a path's mark, or a command."""


EMPTY = Index(bodies=[], cues={})


def marks_of(name: str) -> list[str]:
    """All that a glob can be filed under if it selects a path: a name in it, or the start or end of its last one."""
    *_, last = names = name.lower().split("/")
    starts = (f"{last[:size]}*" for size in range(len(last) + 1))
    return [*names, *starts, *(f"*{last[at:]}" for at in range(len(last)))]


class Book:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._unpacked: dict[int, Constraint] = {}
        self._cues_by_name: dict[tuple[str, str], list[str]] = {}

    def __bool__(self) -> bool:
        return bool(self.index.bodies)

    def has(self, cue: str) -> bool:
        return cue in self.index.cues

    def cued(self, kind: "type[C]", cues: "Iterable[str]") -> "list[C]":
        met = list(filter(None, map(self.index.cues.get, cues)))
        if not met:
            return []
        numbers = sorted(set[int]().union(*met))
        return [constraint for constraint in map(self._unpack, numbers) if isinstance(constraint, kind)]

    def near(self, kind: "type[C]", cue: str, names: "Iterable[str]") -> "list[C]":
        """Those whose paths can select one of the files."""
        return self.cued(kind, [found for name in names for found in self._cues_of(cue, name)])

    def is_near(self, cue: str, names: "Iterable[str]") -> bool:
        """Whether `near` may give any, without unpacking one."""
        return any(self._cues_of(cue, name) for name in names)

    def near_folder(self, kind: "type[C]", cue: str, name: str) -> "list[C]":
        """Those whose paths can select a folder, or something in it."""
        return self.cued(kind, [*self._cues_of(cue, name), f"{cue} {name.lower().partition('/')[0]}/"])

    def _cues_of(self, cue: str, name: str) -> list[str]:
        if not self.has(cue):
            return []
        if (cue, name) not in self._cues_by_name:
            self._cues_by_name[cue, name] = list(filter(self.has, (f"{cue} {mark}" for mark in marks_of(name))))
        return self._cues_by_name[cue, name]

    def _unpack(self, number: int) -> "Constraint":
        if number not in self._unpacked:
            from lorimer.constraints.model import KINDS

            fields = json.loads(self.index.bodies[number])
            self._unpacked[number] = rebuild(KINDS[fields["kind"]], fields)
        return self._unpacked[number]
