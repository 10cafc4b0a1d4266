"""Gemini CLI's tool calls, which are parts of a message that is written again as they end."""

from __future__ import annotations

import os
from collections.abc import Iterator

from lorimer.hosts.gemini.records import GeminiRecord, shows_failure
from lorimer.hosts.transcripts.calls import Happening, PastCall, TurnEnd
from lorimer.hosts.transcripts.model import seconds
from lorimer.hosts.transcripts.records import required, whole


class GeminiCalls:
    def __init__(self, folder: str, hashed: dict[str, str], path: str) -> None:
        self.folder = self._session = ""
        self._marked, self._hashed, self._path = folder, hashed, path
        self._is_subagent = False
        self._done: set[str] = set()

    def take(self, record: GeminiRecord) -> Iterator[Happening]:
        if record.is_header:
            self._session, self._is_subagent = record.root_session(self._path), record.kind == "subagent"
            self.folder = self._marked or self._hashed.get(record.project_hash, os.devnull)
        for message in record.answers():
            yield from self._answer(message)

    def _answer(self, message: GeminiRecord) -> Iterator[Happening]:
        time, tools = seconds(message.timestamp), message.calls
        if not tools and not self._is_subagent and whole(message.content):
            yield TurnEnd(self._session, time)
        for tool in tools:
            key = f"{required(message.id)} {required(tool.id)}"
            if tool.status == "success" and key not in self._done:
                self._done.add(key)
                ended = time if tool.timestamp is None else seconds(tool.timestamp)
                call = PastCall(key, self._session, ended, self.folder, required(tool.name), whole(tool.args))
                call.output = tool.printed
                call.succeeded = tool.name != "run_shell_command" or not shows_failure(call.output)
                if isinstance(shown := whole(tool.result_display), dict):
                    call.original, call.created = shown.get("originalContent"), shown.get("isNewFile")
                yield call
