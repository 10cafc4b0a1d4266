"""The parts of Claude Code's records that are read."""

from typing import Any

from msgspec import Raw, Struct, field

from lorimer.hosts.transcripts.records import NOTHING, Count, decoder


class CacheCreation(Struct, gc=False):
    ephemeral_1h_input_tokens: Count = None
    ephemeral_5m_input_tokens: Count = None


class TokenUsage(Struct, gc=False):
    input_tokens: Count = None
    output_tokens: Count = None
    cache_read_input_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_creation: CacheCreation | None = None
    speed: Any = None
    iterations: "list[TokenUsage] | None" = None
    type: Any = None
    model: Any = None
    """These two are an iteration's."""


class ContentBlock(Struct, gc=False):
    type: Any = None
    id: str | None = None
    name: str | None = None
    input: Raw = NOTHING
    tool_use_id: str | None = None
    content: Raw = NOTHING
    is_error: Any = None


class RecordedMessage(Struct, gc=False):
    id: str | None = None
    model: Any = None
    stop_reason: Any = None
    usage: Raw = NOTHING
    """Decoded apart, so that a new shape of it hides no call from a replay."""
    content: list[ContentBlock | str | None] | str | None = None

    def blocks(self, kind: str) -> list[ContentBlock]:
        if not isinstance(self.content, list):
            return []
        return [block for block in self.content if isinstance(block, ContentBlock) and block.type == kind]


class ForkOrigin(Struct, gc=False, rename="camel"):
    session_id: Any = None


class BilledModel(Struct, gc=False, rename="camel"):
    input_tokens: Count = None
    output_tokens: Count = None
    cache_read_input_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cost: Any = field(default=None, name="costUSD")


class WrittenFile(Struct, gc=False, rename="camel"):
    type: Any = None
    original_file: Any = None


class ClaudeRecord(Struct, gc=False, rename="camel"):
    type: Any = None
    cwd: Any = None
    session_id: Any = None
    request_session_id: Any = None
    forked_from: ForkOrigin | None = None
    timestamp: Any = None
    uuid: Any = None
    request_id: Any = None
    request_ref: Any = None
    is_sidechain: Any = None
    message: RecordedMessage | None = None
    tool_use_result: Raw = NOTHING
    tool_denial_kind: Any = None
    data: Raw = NOTHING
    has_unknown_model_cost: Any = None
    model_usage: Raw = NOTHING


decode = decoder(ClaudeRecord)
