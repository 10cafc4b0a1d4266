"""The parts of Copilot CLI's events that are read."""

from typing import Any

from msgspec import Raw, Struct, field

from lorimer.hosts.transcripts.model import label
from lorimer.hosts.transcripts.records import NOTHING, Count, counts, decoder, optional_part


class CopilotTokens(Struct, gc=False, rename="camel"):
    model: Any = None
    input_tokens: Count = None
    output_tokens: Count = None
    cache_read_tokens: Count = None
    cache_write_tokens: Count = None

    @property
    def figures(self) -> list[int]:
        return counts(self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens)


class _Requests(Struct, gc=False):
    count: Count = None


class ModelMetrics(Struct, gc=False):
    usage: CopilotTokens
    requests: _Requests = field(default_factory=_Requests)


class _Context(Struct, gc=False):
    cwd: Any = None


class _Execution(Struct, gc=False, rename="camel"):
    exit_code: Any = None


class _Result(Struct, gc=False):
    content: Raw = NOTHING


class EventData(Struct, gc=False, rename="camel"):
    """Each kind of event has a few of these."""

    session_id: Any = None
    selected_model: Any = None
    context: Raw = NOTHING
    model: Any = None
    usage: Raw = NOTHING
    model_metrics: Raw = NOTHING
    tool_requests: Raw = NOTHING
    tool_call_id: Any = None
    tool_name: Any = None
    arguments: Raw = NOTHING
    success: Any = None
    shell_execution: Raw = NOTHING
    result: Raw = NOTHING
    file_edits: Raw = NOTHING

    @property
    def folder(self) -> str:
        context = optional_part(self.context, _Context)
        return label(context.cwd) if context else ""

    @property
    def has_failed_command(self) -> bool:
        execution = optional_part(self.shell_execution, _Execution)
        return bool(execution and execution.exit_code)

    @property
    def output(self) -> Raw:
        result = optional_part(self.result, _Result)
        return result.content if result else NOTHING


class CopilotRecord(Struct, gc=False, rename="camel"):
    type: Any = None
    id: Any = None
    timestamp: Any = None
    agent_id: Any = None
    data: EventData | None = None


decode = decoder(CopilotRecord)
