"""The parts of Codex's records that are read."""

from typing import Any

from msgspec import Raw, Struct

from lorimer.hosts.transcripts.model import label
from lorimer.hosts.transcripts.records import NOTHING, Count, counts, decoder, required, whole


class CodexTokens(Struct, gc=False):
    input_tokens: Count = None
    output_tokens: Count = None
    cached_input_tokens: Count = None
    cache_write_input_tokens: Count = None

    @property
    def figures(self) -> list[int]:
        return counts(self.input_tokens, self.output_tokens, self.cached_input_tokens, self.cache_write_input_tokens)


class RunningTotal(Struct, gc=False):
    total_token_usage: CodexTokens
    last_token_usage: Raw = NOTHING


class CodexChange(Struct, gc=False):
    type: Any = None
    move_path: Any = None
    content: Raw = NOTHING
    unified_diff: Raw = NOTHING


class CompletedItem(Struct, gc=False):
    type: Any
    id: Any = None
    status: Any = None
    cwd: Any = None
    command: Any = None
    exit_code: Any = None
    aggregated_output: Raw = NOTHING
    changes: Raw = NOTHING
    server: Any = None
    tool: Any = None
    arguments: Raw = NOTHING


class CodexPayload(Struct, gc=False):
    """Each kind of record has a few of these."""

    type: Any = None
    id: Any = None
    cwd: Any = None
    session_id: Any = None
    forked_from_id: Any = None
    source: Any = None
    model: Any = None
    turn_id: Any = None
    response_id: Any = None
    usage: Raw = NOTHING
    info: Raw = NOTHING
    item: Raw = NOTHING
    call_id: Any = None
    namespace: Any = None
    name: Any = None
    input: Raw = NOTHING
    arguments: Raw = NOTHING
    action: Raw = NOTHING
    output: Raw = NOTHING

    @property
    def root_session(self) -> str:
        """Of a header. A subagent has a file of its own, which names the session that started it."""
        spawned = self.source.get("subagent") if isinstance(self.source, dict) else None
        parent = spawned.get("thread_spawn", {}).get("parent_thread_id") if isinstance(spawned, dict) else None
        return label(self.session_id or parent or required(self.id))

    @property
    def is_subagent(self) -> bool:
        return self.id not in (None, self.root_session)

    @property
    def given(self) -> object:
        """A call's arguments, which are JSON inside a string. Raises ValueError when that is broken."""
        found = whole(self.input) or whole(self.arguments) or whole(self.action)
        return whole(found) if isinstance(found, str) and found.startswith("{") else found


class CodexRecord(Struct, gc=False):
    type: Any = None
    timestamp: Any = None
    payload: CodexPayload | None = None


decode = decoder(CodexRecord)
