"""Claude Code's tool calls: a `tool_use` block, and its result on a later line."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from lorimer.hosts.base_dialect import SHELL_TOOLS, WRITE_TOOLS
from lorimer.hosts.claude_code.records import ClaudeRecord, ContentBlock, WrittenFile
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd, Waiting, output_text
from lorimer.hosts.transcripts.model import label, seconds
from lorimer.hosts.transcripts.records import part, required, whole

_REFUSED = re.compile(r"<tool_use_error>|hook|doesn't want to|permission|requires approval|interrupted", re.IGNORECASE)
"""Older versions say only in words that a call did not run."""


class _Progress(Struct):
    message: ClaudeRecord


class ClaudeCodeCalls:
    def __init__(self, path: str) -> None:
        self.folder = ""
        self._session = label(os.path.basename(path).removesuffix(".jsonl"))
        self._waiting = Waiting()

    def take(self, record: ClaudeRecord) -> Iterable[Happening]:
        self.folder = self.folder or label(record.cwd)
        if required(record.type) == "progress":
            record = _of_subagent(record)
        if record.type == "assistant":
            return self._answer(record)
        return self._results(record) if record.type == "user" else ()

    def _answer(self, record: ClaudeRecord) -> Iterable[Happening]:
        message, time = required(record.message), seconds(record.timestamp)
        session = label(record.session_id) or self._session
        uses = message.blocks("tool_use")
        for use in uses:
            call_id, cwd = required(use.id), label(record.cwd) or self.folder
            call = PastCall(f"{call_id} {time}", session, time, cwd, required(use.name), whole(use.input))
            self._waiting.add(call_id, call)
        is_final = not uses and message.stop_reason in ("end_turn", None) and not record.is_sidechain
        if is_final and message.blocks("text") and message.model != "<synthetic>":
            return [TurnEnd(session, time)]
        return ()

    def _results(self, record: ClaudeRecord) -> Iterator[Happening]:
        for block in required(record.message).blocks("tool_result"):
            call = self._waiting.pop(required(block.tool_use_id), None)
            if call and _ran(call, block, record):
                yield call


def _of_subagent(progress: ClaudeRecord) -> ClaudeRecord:
    """Older versions kept a subagent's records inside their parent's."""
    record = part(progress.data, _Progress).message
    record.cwd, record.session_id = record.cwd or progress.cwd, record.session_id or progress.session_id
    record.timestamp, record.is_sidechain = record.timestamp or progress.timestamp, True
    return record


def _ran(call: PastCall, block: ContentBlock, record: ClaudeRecord) -> bool:
    """Also gives the call its result."""
    call.succeeded, tool = not block.is_error, call.tool.lower()
    if tool in SHELL_TOOLS or not call.succeeded:
        call.output = output_text(block.content)
    if tool in WRITE_TOOLS:
        with contextlib.suppress(ValueError):  # a failure's result is text
            written = part(record.tool_use_result, WrittenFile)
            call.original = written.original_file if isinstance(written.original_file, str) else None
            call.created = {"create": True, "update": False}.get(str(written.type))
    if call.succeeded or call.output.removeprefix("Error: ").startswith("Exit code"):
        return True
    return not record.tool_denial_kind and not _REFUSED.search(call.output[:300])
