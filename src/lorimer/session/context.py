"""What one context has seen: the main conversation, or one subagent, since its last compaction."""

import os

from lorimer.core.digest import digest
from lorimer.core.record import Record, T
from lorimer.session.event import Event
from lorimer.session.mark import Mark
from lorimer.session.notes import Note
from lorimer.session.store import Session


class SentRule(Mark):
    """A rule that is on its way to the model."""

    key: str
    proof: tuple[str, ...] = ()
    """The first and last words around its text, if it was sent in a denial."""

    @classmethod
    def at(cls, mark: Mark, key: str, proof: tuple[str, ...] = ()) -> "SentRule":
        return cls(time=mark.time, offset=mark.offset, stamp=mark.stamp, key=key, proof=proof)


class PartRead(Record):
    key: str
    numbers: list[int]
    """The lines of the rule that the model has read."""


class Attempt(Record):
    """A call that was denied for a rule which the model had not seen."""

    key: str
    call: str
    delivery: str | float


SEEN = Note("seen", str)
"""The key of each rule that the model has."""
SENT = Note("sent", SentRule)
READ_IN_PART = Note("read", PartRead)
ATTEMPTS = Note("tries", Attempt)
CALLS, COMPACTIONS, READING = "calls", "compactions", "reading"
"""Counters. While READING is above zero, a result that may bring a rule has not reached the model."""


def main_session(event: Event) -> str:
    """Some agents give a subagent a session of its own, and name the one that started it."""
    return event.parent_session if event.agent == event.session and event.parent_session else event.session


class ModelContext:
    """`session_variable` names the environment variable by which the launcher knows this agent session."""

    def __init__(self, session: Session, agent: str, session_variable: str = "") -> None:
        self.session = session
        self.suffix = digest(agent, 4)
        self._launcher_id = os.environ.get(session_variable, "") if session.record else ""

    def add(self, note: Note[T], *values: T) -> None:
        self.session.add(note.of(self.suffix), *values)

    def read(self, note: Note[T]) -> list[T]:
        return self.session.read(note.of(self.suffix))

    def tick(self, counter: str) -> None:
        self.session.tick(f"{counter}-{self.suffix}")

    def count(self, counter: str) -> int:
        return self.session.count(f"{counter}-{self.suffix}")

    def send(self, *rules: SentRule) -> None:
        if rules:
            self.add(SENT, *rules)
            self._await_turn()

    def begin_reading(self) -> None:
        self.tick(READING)
        self._await_turn()

    def _await_turn(self) -> None:
        from lorimer.session.turns import await_turn

        await_turn(self._launcher_id, self.session.folder + self.suffix)

    def begin_turn(self) -> None:
        """The model now has everything that was sent before."""
        from lorimer.session.turns import end_wait

        end_wait(self._launcher_id, self.session.folder + self.suffix)
        self.add(SEEN, *(sent.key for sent in self.session.pop(SENT.of(self.suffix))))
        self.session.discard(f"{READING}-{self.suffix}")

    def forget(self) -> None:
        for name in (SEEN.name, SENT.name, READ_IN_PART.name, ATTEMPTS.name, READING, CALLS):
            self.session.discard(f"{name}-{self.suffix}")
        self.tick(COMPACTIONS)
