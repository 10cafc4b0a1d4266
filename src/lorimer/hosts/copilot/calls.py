"""Copilot CLI's tool calls: an event at the start of each, and one at its end."""

from __future__ import annotations

from collections.abc import Iterator

from lorimer.hosts.copilot.records import CopilotRecord
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd, Waiting, output_text
from lorimer.hosts.transcripts.model import label, seconds
from lorimer.hosts.transcripts.records import required, whole


class CopilotCalls:
    def __init__(self, path: str) -> None:
        self.folder = self._session = ""
        self._waiting = Waiting()

    def take(self, record: CopilotRecord) -> Iterator[Happening]:
        kind, data = required(record.type), required(record.data)
        if kind == "session.start":
            self._session = label(required(data.session_id))
            self.folder = self.folder or data.folder
        elif kind == "tool.execution_start":
            time, given = seconds(record.timestamp), whole(data.arguments)
            call = PastCall(str(required(record.id)), self._session, time, self.folder, required(data.tool_name), given)
            self._waiting.add(required(data.tool_call_id), call)
        elif kind == "tool.execution_complete" and required(data.tool_call_id) in self._waiting:
            call = self._waiting.pop(data.tool_call_id)
            call.succeeded, call.output = not data.has_failed_command, output_text(data.output)
            if edits := whole(data.file_edits):
                call.created = edits[0]["kind"] == "create" if len(edits) == 1 else None
            if data.success:
                yield call
        elif kind == "assistant.message" and not whole(data.tool_requests) and record.agent_id is None:
            yield TurnEnd(self._session, seconds(record.timestamp))
