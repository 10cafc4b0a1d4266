"""The fields of opencode's messages and of their parts that are read."""

from typing import Any

from msgspec import UNSET, Raw, Struct, field

from lorimer.hosts.transcripts.records import NOTHING, Count, decoder


class _Cache(Struct, gc=False):
    read: Count = None
    write: Count = None


class _Tokens(Struct, gc=False):
    input: Count = None
    output: Count = None
    reasoning: Count = None
    cache: _Cache = field(default_factory=_Cache)


class _Times(Struct, gc=False):
    created: Any = None
    completed: Any = None


class OpencodeMessage(Struct, gc=False):
    role: Any = None
    time: _Times | None = None
    model: Any = field(default=None, name="modelID")
    tokens: _Tokens | None = None
    cost: Any = None
    finish: Any = None


class _Metadata(Struct, gc=False):
    exit: Any = None
    exists: Any = UNSET


class _State(Struct, gc=False):
    status: Any
    input: Raw = NOTHING
    output: Raw = NOTHING
    metadata: _Metadata = field(default_factory=_Metadata)


class MessagePart(Struct, gc=False):
    type: Any = None
    call_id: Any = field(default=None, name="callID")
    tool: Any = None
    state: _State | None = None


decode_message = decoder(OpencodeMessage)
decode_part = decoder(MessagePart)
