"""The parts of Gemini CLI's records that are read."""

import os
from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct, field

from lorimer.hosts.transcripts.model import label
from lorimer.hosts.transcripts.records import NOTHING, Count, decoder, optional_part, part, whole


class GeminiTokens(Struct, gc=False):
    input: Count = None
    output: Count = None
    cached: Count = None
    thoughts: Count = None
    tool: Count = None


class GeminiToolCall(Struct, gc=False, rename="camel"):
    id: Any = None
    name: Any = None
    status: Any = None
    timestamp: Any = None
    args: Raw = NOTHING
    result: Raw = NOTHING
    result_display: Raw = NOTHING

    @property
    def printed(self) -> str:
        answers = (each.get("functionResponse", {}).get("response", {}) for each in whole(self.result) or [])
        return "\n".join(str(answer.get("output", "")) for answer in answers)


class GeminiRecord(Struct, gc=False, rename="camel"):
    """A header, a message, or a change to one of those."""

    type: Any = None
    session_id: Any = None
    project_hash: Any = None
    kind: Any = None
    messages: Raw = NOTHING
    id: Any = None
    timestamp: Any = None
    model: Any = None
    content: Raw = NOTHING
    tokens: Raw = NOTHING
    tool_calls: Raw = NOTHING
    update: Raw = field(default=NOTHING, name="$set")
    patch: Raw = field(default=NOTHING, name="$patch")
    rewind_to: Raw = field(default=NOTHING, name="$rewindTo")

    @property
    def is_header(self) -> bool:
        return self.session_id is not None and self.type is None

    @property
    def is_change(self) -> bool:
        return (self.update, self.patch, self.rewind_to) != (NOTHING, NOTHING, NOTHING)

    @property
    def calls(self) -> list[GeminiToolCall]:
        return optional_part(self.tool_calls, list[GeminiToolCall]) or []

    def root_session(self, path: str) -> str:
        """Of a header. A subagent's file lies in a folder that is named after the session that started it."""
        parent = os.path.basename(os.path.dirname(path))
        return label(parent if self.kind == "subagent" and parent != "chats" else self.session_id)

    def answers(self) -> "Iterator[GeminiRecord]":
        """The model's messages: this one, or those that it lists."""
        if self.type == "gemini":
            yield self
            return
        holder = optional_part(self.update, GeminiRecord) or self
        messages = (part(each, GeminiRecord) for each in optional_part(holder.messages, list[Raw]) or [])
        yield from (message for message in messages if message.type == "gemini")


decode = decoder(GeminiRecord)


def shows_failure(printed: str) -> bool:
    return "\nExit Code: " in printed and "\nExit Code: 0" not in printed
