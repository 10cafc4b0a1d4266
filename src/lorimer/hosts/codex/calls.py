"""Codex's tool calls. It records each command and change as a completed item; older versions, only the model's call."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from msgspec.structs import replace

from lorimer.hosts.codex.records import CodexChange, CodexPayload, CodexRecord, CompletedItem
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd, Waiting, output_text
from lorimer.hosts.transcripts.model import label, seconds
from lorimer.hosts.transcripts.records import part, required, whole
from lorimer.session.event import FileEdit
from lorimer.session.patch import hunks

_STATUS = re.compile(r'(?:Exit code:|exited with code|"exit_code":) ?(-?\d+)')
_REFUSED = re.compile(r"^Script failed|blocked by|rejected|aborted by user|verification failed|^failed to", re.I)
_IN_SCRIPT = re.compile(r'exec_command\(\{\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*")')


def _edits(changes: dict[str, CodexChange], cwd: str) -> Iterator[FileEdit]:
    for name, change in changes.items():
        path = os.path.join(cwd, name)
        replacements = hunks((whole(change.unified_diff) or "").removesuffix("\n").split("\n"))
        if required(change.type) == "add":
            yield FileEdit(path, part(change.content, str))
        elif change.move_path:
            yield FileEdit(os.path.join(cwd, change.move_path), replacements=replacements, moved_from=path)
        else:
            yield FileEdit(path, replacements=replacements, delete=change.type == "delete")


def _path_of(folder: str) -> str:
    if not folder.startswith("file:"):
        return folder
    from urllib.request import url2pathname  # it brings HTTP, e-mail and TLS, which a report has no use for

    return url2pathname(urlsplit(folder).path)


class CodexCalls:
    def __init__(self, path: str) -> None:
        self.folder = self._cwd = self._session = self._turn = ""
        self._is_subagent = False
        self._waiting = Waiting()

    def take(self, record: CodexRecord) -> Iterator[Happening]:
        kind, payload = required(record.type), required(record.payload)
        if kind == "session_meta" and not self.folder:
            self._session, self._cwd = payload.root_session, label(payload.cwd)
            self.folder, self._turn, self._is_subagent = self._cwd, self._session, payload.is_subagent
        elif kind == "turn_context":
            self._cwd, self._turn = label(payload.cwd) or self._cwd, label(payload.turn_id) or self._turn
        elif kind == "response_item":
            yield from self._from_model(payload, seconds(record.timestamp))
        elif kind == "event_msg" and required(payload.type) == "item_completed":
            yield from self._completed(part(payload.item, CompletedItem), seconds(record.timestamp))
        elif kind == "event_msg" and payload.type in ("task_complete", "agent_message") and not self._is_subagent:
            yield TurnEnd(self._session, seconds(record.timestamp))

    def _call(self, call_id: str, time: float, tool: str, given: object) -> PastCall:
        return PastCall(f"{self._turn} {call_id}", self._session, time, self._cwd, tool, given)

    def _completed(self, item: CompletedItem, time: float) -> Iterator[Happening]:
        call = self._call(required(item.id), time, "", None)
        call.succeeded = item.status == "completed" and not item.exit_code
        if item.type == "CommandExecution" and item.status != "declined":
            call.cwd, words = _path_of(label(item.cwd) or self._cwd), required(item.command)
            is_a_line = isinstance(words, list) and len(words) == 3 and words[1] in ("-c", "-lc")
            call.tool, call.given = "shell", {"command": words[2] if is_a_line else words}
            call.output = output_text(item.aggregated_output)
        elif item.type == "FileChange":
            call.edits = list(_edits(part(item.changes, dict[str, CodexChange]), self._cwd))
        elif item.type == "McpToolCall":
            call.tool, call.given = f"mcp__{required(item.server)}__{required(item.tool)}", whole(item.arguments)
        else:
            return
        for call_id in [name for name, other in self._waiting.items() if name == item.id or other.tool == "exec"]:
            del self._waiting[call_id]
        yield call

    def _from_model(self, item: CodexPayload, time: float) -> Iterator[Happening]:
        if item.type.endswith("_call"):
            tool = f"{item.namespace or ''}{item.name or 'shell'}"
            self._waiting.add(required(item.call_id), self._call(item.call_id, time, tool, item.given))
        elif item.type.endswith("_call_output") and (call := self._waiting.pop(required(item.call_id), None)):
            call.output = output_text(item.output)
            status = _STATUS.search(call.output)
            call.succeeded = not status or status[1] == "0"
            if not status and _REFUSED.search(call.output[:200]):
                return
            if call.tool != "exec":
                yield call
                return
            for number, text in enumerate(_IN_SCRIPT.findall(str(call.given))):
                yield replace(call, key=f"{call.key} {number}", tool="shell", given={"command": whole(text)})
