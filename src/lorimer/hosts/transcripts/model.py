"""What a transcript says happened, in the same terms for every host."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypedDict

import msgspec

from lorimer.hosts.transcripts.calls import Happening
from lorimer.hosts.transcripts.records import MOST_TOKENS

MISSHAPEN = (AttributeError, LookupError, OverflowError, TypeError, ValueError)
"""What reading a record raises when it is valid JSON of another shape."""
UNKNOWN_MODEL = "unknown"
_YEAR_3000 = 32_503_680_000


class Response(msgspec.Struct, gc=False):
    """One answer of a model. Copies of it share a key, and the largest of them is right."""

    key: str
    session: str
    time: float
    model: str
    input_tokens: int = 0
    """Without those read from or written to the cache."""
    output_tokens: int = 0
    """With reasoning."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    """The part of the cache writes that is kept for an hour."""
    responses: int = 1
    """More than one where a host recorded only a total."""
    fast: bool = False
    """Whether it was served in the faster mode, which has its own prices."""
    opening: bool = False
    """Whether it is the session's first."""
    subagent: bool = False
    alias: str = ""
    may_be_a_replay: bool = False
    """Such a response is a replay, and does not count, if another has its alias."""

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens


class Action(msgspec.Struct, gc=False):
    """A tool call, or what one achieved. Copies of it share a key."""

    key: str
    session: str
    time: float
    model: str
    tool_calls: int = 0
    commits: int = 0
    wrote: list[str] = []
    """Absolute paths."""


class Bill(msgspec.Struct, gc=False):
    """What the host itself says that some of a session's tokens cost. Of those with one key, the largest is right."""

    key: str
    session: str
    model: str
    dollars: float
    tokens: list[int]
    """Input, output, cache reads and cache writes."""


Item = Response | Action | Bill


class Memory(TypedDict, total=False):
    """A key is there once a line has given it. A record that needs one which is not there yet is not understood."""

    session: str
    subagent: bool
    family: str
    """The session that this one was forked from, or else this one."""
    forked: bool
    turn: str
    model: str
    first: str
    """The key of the session's first response."""
    itemised: bool
    """Whether each response has a record of its own, so that running totals are not needed."""
    total: list[int]
    totals: dict[str, list[int]]
    """The running totals, where they are kept for each model."""
    waiting: dict[str, tuple[str, str, float, str, int, list[str]]]
    """By a call's id: its action's key, session, time and model, and the commits and files that it would make."""


@dataclass
class Cursor:
    """How far one transcript has been read. It holds no text of the conversation."""

    folder: str = ""
    """Where the session began, once that is known."""
    offset: int = 0
    check: str = ""
    """A digest of the bytes at the start and before the offset, which tells a grown file from a replaced one."""
    lines: int = 0
    torn: int = 0
    unknown: int = 0
    unfinished: bool = False
    """Whether half a line follows the offset."""
    memory: Memory = field(default_factory=lambda: Memory())
    """What the host's reader needs to know of the lines before."""

    def rewind(self) -> None:
        vars(self).update(vars(Cursor()))


Wanted = Callable[[str], bool]
"""Whether sessions that began in a folder are of interest."""


class Transcript(msgspec.Struct):
    name: str
    stamp: str
    """Changes whenever the content does."""
    modified: float
    read: Callable[[Cursor, Wanted], Iterator[Item]]
    """Yields what follows the cursor and moves it. It stops on learning that the folder is not wanted."""
    read_calls: Callable[[Wanted, Cursor], Iterator[Happening]]
    """Yields its tool calls from the start, on the same condition. The cursor only counts the unknown records."""
    size: int = 0
    """In bytes, where it is a file."""


def dollars(value: object) -> float:
    """Zero for what is no amount."""
    return float(value) if isinstance(value, int | float) and 0 < value < MOST_TOKENS else 0.0


def label(value: object) -> str:
    """A name or path that is safe to store, or nothing."""
    if not isinstance(value, str):
        return ""
    return (value if value.isascii() else value.encode("utf-8", "replace").decode()).replace("\0", "")[:4096]


def seconds(value: str | float) -> float:
    """From ISO 8601, or from milliseconds since 1970."""
    if isinstance(value, str):
        moment = datetime.fromisoformat(value)
        found = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    else:
        found = value / 1000
    if not 0 <= found < _YEAR_3000:
        raise ValueError("not a time")
    return found
