"""The tool calls of a transcript, whole, in the same terms for every host."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeVar

from msgspec import Raw, Struct

from lorimer.hosts.transcripts.records import whole
from lorimer.session.event import FileEdit

R_contra = TypeVar("R_contra", contravariant=True)

MOST_WAITING = 100


class PastCall(Struct):
    """A call that ran. One that a hook or the person refused is left out."""

    key: str
    """Copies of it, in a fork or a subagent's file, share this."""
    session: str
    time: float
    cwd: str
    tool: str
    given: object
    succeeded: bool = True
    output: str = ""
    """It may be left out for a tool that runs no command."""
    edits: list[FileEdit] = []
    """Given only where the record holds the changes, and not the tool's arguments."""
    original: str | None = None
    """What the one file that it writes held before, where the record says."""
    created: bool | None = None
    """Whether that file is new, where the record says."""


class TurnEnd(Struct):
    """The agent gave its answer, and waited for the person."""

    session: str
    time: float


Happening = PastCall | TurnEnd


class CallReader(Protocol[R_contra]):
    """Reads the records of one transcript in order."""

    folder: str
    """Where the session began, once that is known."""

    def take(self, record: R_contra) -> Iterable[Happening]:
        """Raises one of MISSHAPEN for a record that it does not know."""


class Waiting(dict[str, PastCall]):
    """The calls whose results come on later lines, by their ids."""

    def add(self, call_id: str, call: PastCall) -> None:
        self[call_id] = call
        if len(self) > MOST_WAITING:
            del self[next(iter(self))]


def output_text(result: Raw) -> str:
    """A tool's result, which is a string or a list of blocks."""
    output = whole(result)
    if isinstance(output, list):
        return "\n".join(str(block.get("text", "")) for block in output if isinstance(block, dict))
    return output if isinstance(output, str) else ""
