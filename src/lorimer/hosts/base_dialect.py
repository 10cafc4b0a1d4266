"""How an agent talks to a hook. The defaults read Claude Code's payload and give its answer, which most agents imitate.

This module is on the hook path.
"""

from __future__ import annotations

import json
import os
import time

from lorimer.core.folders import joined, nameable
from lorimer.session.event import Event, EventKind, FileEdit, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

    from lorimer.session.event import StartReason
    from lorimer.session.mark import Mark

LAUNCHER = ".local/state/lorimer/hook"
"""Under HOME whatever XDG_STATE_HOME says, because an editor started from the desktop does not have that variable."""
WINDOWS_LAUNCHER = ".local/state/lorimer/lorimer.cmd"
"""What PowerShell and `cmd` start. Unlike a `.ps1`, it needs no execution policy."""
PERSONAL = "LORIMER_PERSONAL"
"""Set by the user-scope entries that serve only the personal features."""
READ_TOOLS = ("read", "read_file", "view")
SHELL_TOOLS = (
    *("bash", "shell", "run_shell_command", "run_in_terminal", "runinterminal", "exec_command", "monitor"),
    *("send_to_terminal", "create_and_run_task", "write_bash", "powershell", "write_powershell", "shell_command"),
)
PATCH_TOOLS = ("apply_patch", "patch")
WRITE_TOOLS = (
    *PATCH_TOOLS,
    *("write", "edit", "multiedit", "notebookedit", "write_file", "replace", "create"),
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "delete"),
    *("edit_notebook_file", "notebook_edit", "editnotebook", "strreplace", "str_replace", "insert"),
)
PATH_ARGUMENTS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_notebook")
_START_REASONS: dict[str, StartReason] = {"resume": "resume", "compact": "compact", "clear": "clear", "fork": "fork"}
_BLIND_SECONDS = 2.0
_MAX_READ = 16 * 1024 * 1024
_TAIL = 256 * 1024


class Dialect:
    name: str
    events: Mapping[str, EventKind]
    """The agent's name for each event that is registered, and its kind. The order is that of the hook entries."""
    context_events: tuple[str, ...]
    """The events from which advice reaches the model."""
    own_folder: str
    """Under HOME: where it keeps its own plans, notes and sessions."""
    settings_files: tuple[str, ...]
    """Under a project or HOME: what decides which hooks it runs. The first is where Lorimer's entries go."""
    trust_files: tuple[str, ...] = ()
    """Under HOME: where it records the folders that a person trusts."""
    asking_files: tuple[str, ...] = ()
    """Under a project: the permissions for which it asks by itself, where it cannot ask for a hook."""
    session_variable = ""
    """The environment variable that holds the session's id in a hook."""
    shell_session_variable = ""
    """The same, in a command that the model runs."""
    notice_key = "systemMessage"
    """The key of an answer whose text the person sees."""
    shows_denials = True
    """Whether the person sees a denial, which the agent then labels as an error."""
    gap = ""
    """What the guards cannot know in this agent, as the rest of a sentence that starts with its name."""

    looking_tools = frozenset(
        "read read_file read_many_files view view_image glob grep grep_search search_file_content list ls "
        "list_directory webfetch web_fetch websearch web_search google_web_search toolsearch skill activate_skill "
        "todowrite todoread write_todos update_plan update_todo report_intent askuserquestion ask_user question "
        "request_user_input enterplanmode exitplanmode agent task spawn_agent".split()
    )
    """Its own tools that change no file, in lower case. A subagent's calls come as events of their own."""
    asking_tools = frozenset("askuserquestion exitplanmode ask_user exit_plan_mode question request_user_input".split())
    """Those that wait for the person, in lower case."""
    planning_tools = frozenset("update_plan update_todo write_todos todo_write update_topic send_message".split())
    """Those whose names say that they write, and that touch only the agent's own notes, in snake case."""
    mode_leaving_tools = frozenset(("exit_plan_mode", "plan_exit", "enter_worktree"))
    """Those that would end a read-only mode, in snake case."""

    denial_bytes = 45_000
    """The longest reason for a denial that reaches the model whole."""
    context_limit = 10_000
    """How much context one hook can add before the agent cuts it, in `context_unit`."""
    context_unit = "characters"

    reports_end_of_compaction = True
    """False where the announcement before a compaction is the only sign of it."""
    restarts_after_compaction = True
    """Whether a session-start event follows a compaction of the main conversation."""
    keeps_context_on_resume = True
    """Whether a resumed session still holds the text that hooks added."""
    reports_session_end = True
    reports_exit_status = True
    continues_after_stop = True
    """Whether advice at a stop makes the agent take another turn."""
    prompt_begins_turn = True
    """Whether a prompt shows that the model has all that was sent before it."""
    prompt_races_start = False
    """Whether the start and prompt hooks run at the same time, and a prompt keeps only the last hook's text."""
    loads_rules_on_read = False
    """Whether it may load a scoped rule with the result of a read or of a command, and report that."""
    subagent_has_own_session = False
    runs_bash_on_windows = False
    runs_reference_hooks = False
    """Whether it also runs the hooks in Claude Code's settings."""

    @property
    def idle_events(self) -> list[str]:
        """The registered events at which a hook has nothing to do."""
        return [name for name, kind in self.events.items() if kind == EventKind.OTHER]

    def event_name(self, kind: EventKind) -> str:
        """Empty when the agent has no event of that kind."""
        return next((name for name, its_kind in self.events.items() if its_kind == kind), "")

    def user_settings(self) -> str | None:
        """The user-scope settings of an agent that skips a project's hooks when it is started in a subdirectory."""
        return None

    def caller(self, payload: dict[str, Any]) -> str:
        """Who is really calling, where other agents also run this one's hook entries."""
        return self.name

    def read(self, name: str, payload: dict[str, Any]) -> Event:
        cwd = nameable(text(payload, "cwd"))
        if not (os.path.isabs(cwd) or cwd.startswith("/")):
            cwd = os.getcwd()
        elif os.name == "nt":
            cwd = joined(cwd, cwd)
        event = Event(self.name, self.events.get(name, EventKind.OTHER), name, cwd)
        event.session = text(payload, "session_id", "sessionId", "conversation_id")
        event.agent = text(payload, "agent_id")
        event.agent_type = text(payload, "agent_type")
        event.parent_session = text(payload, "parent_agent_id")
        event.call_id = text(payload, "tool_use_id")
        event.timestamp = str(payload.get("timestamp") or "")
        event.transcript = nameable(text(payload, "transcript_path"))
        event.model = text(payload, "model")
        event.start_reason = _START_REASONS.get(text(payload, "source"), "new")
        event.prompt = text(payload, "prompt")
        event.last_message = text(payload, "last_assistant_message")
        event.is_repeated_stop = bool(payload.get("stop_hook_active"))
        event.notification = text(payload, "notification_type")
        event.loaded_path = nameable(text(payload, "file_path"))
        event.error = str(payload.get("error", ""))
        results = (payload[key] for key in ("tool_response", "tool_result", "tool_output") if key in payload)
        event.result = next(results, None)
        event.created_file = text(event.result, "type") == "create"
        arguments = payload.get("tool_input", payload.get("toolArgs"))
        self.read_tool(event, text(payload, "tool_name", "toolName"), arguments)
        return event

    def read_tool(self, event: Event, tool: str, arguments: object) -> None:
        event.tool, event.tool_input = tool, arguments
        kind = tool.lower()
        if kind in SHELL_TOOLS:
            event.command = _command(arguments)
            if kind.endswith("powershell") or self.is_for_powershell(event.command):
                event.shell = "powershell"
            if folder := text(arguments, "workdir", "working_directory", "dir_path", "directory", "cwd"):
                event.cwd = _absolute(event, folder)
        elif kind in READ_TOOLS:
            event.read_path = _path(event, arguments)
        elif kind in WRITE_TOOLS:
            event.edits = _edits(event, kind, arguments)

    def is_for_powershell(self, command: str) -> bool:
        """For a tool that runs the person's shell, whichever that is."""
        if os.name != "nt" or self.runs_bash_on_windows:
            return False
        from lorimer.core.windows import is_posix

        return not is_posix(command)

    def answer(self, event: Event, verdict: Verdict) -> dict[str, object] | None:
        """What to print as JSON; None to print nothing. Codex drops an answer with any key that it does not know."""
        answer: dict[str, object] = {}
        if verdict.denials and event.kind == EventKind.PROMPT:
            answer |= {"decision": "block", "reason": verdict.reason}
        elif verdict.denials:
            answer |= self.denial(event, verdict.reason)
        elif verdict.questions:
            answer |= self.question(event, verdict)
        elif verdict.advice and self.takes_context(event):
            answer["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": verdict.context}
        if verdict.advice and event.kind == EventKind.STOP:  # the only way to speak there is to ask for one more turn
            answer |= {"decision": "block", "reason": verdict.context}
        if verdict.notices:
            answer.setdefault(self.notice_key, "\n".join(verdict.notices))
        return answer or None

    def printed(self, event: Event, verdict: Verdict) -> list[dict[str, object]]:
        """The objects to print, one to a line."""
        answer = self.answer(event, verdict)
        return [] if answer is None else [answer]

    def denial(self, event: Event, reason: str) -> dict[str, object]:
        specific = {"hookEventName": event.name, "permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": specific}

    def can_ask(self, event: Event) -> bool:
        """Whether `question` would prompt a person who is provably there. Headless, it may hang or be ignored."""
        return False

    def question(self, event: Event, verdict: Verdict) -> dict[str, object]:
        specific = {
            "hookEventName": event.name,
            "permissionDecision": "ask",
            "permissionDecisionReason": verdict.question,
        }
        if verdict.advice:
            specific["additionalContext"] = verdict.context
        return {"hookSpecificOutput": specific}

    def takes_context(self, event: Event) -> bool:
        return event.name in self.context_events

    def denial_room(self, event: Event) -> int:
        """The bytes that a denial of this call can hold."""
        return self.denial_bytes

    def context_size(self, added: str) -> int:
        """The size of a text as the agent counts it against `context_limit`."""
        if self.context_unit == "bytes":
            return len(added.encode("utf-8", "replace"))
        return len(added)

    def context_used(self, event: Event) -> float | None:
        """The share of the context that the latest request filled, where the agent says."""
        return None

    def succeeded(self, event: Event) -> bool:
        """Whether a shell command exited 0."""
        printed = json.dumps(event.result).lower().replace("exited with code", "exit code")
        _, found, after = printed.rpartition("exit code")
        return not found or after.lstrip(": ")[:1] == "0"

    def transcript(self, event: Event) -> str:
        return event.transcript

    def mark(self, event: Event) -> Mark:
        """Where the conversation stands."""
        from lorimer.session.mark import Mark

        path = self.transcript(event)
        offset = os.path.getsize(path) if os.path.isfile(path) else 0
        return Mark(time=time.time(), offset=offset, stamp=event.timestamp)

    def has_arrived(self, event: Event, sent: Mark, proof: Sequence[str] | None = None) -> bool:
        """Whether text that was sent at a mark is in front of the model that made this call.

        `proof` holds the first and last words of the text, if it was sent in a denial. An agent with a turn event
        always gives False: that event is what shows the arrival.
        """
        if EventKind.TURN in self.events.values():
            return False
        return time.time() - sent.time > _BLIND_SECONDS


class PluginDialect(Dialect):
    """For an agent that runs a plugin of Lorimer's, whose `asking.js` reads the answer."""

    notice_key = "notice"
    continues_after_stop = False

    def answer(self, event: Event, verdict: Verdict) -> dict[str, object] | None:
        reply = {"deny": verdict.reason, "context": verdict.context, self.notice_key: "\n".join(verdict.notices)}
        return {key: value for key, value in reply.items() if value} or None


def text(fields: object, *keys: str) -> str:
    """The value of the first key that holds a string which is not empty."""
    if isinstance(fields, dict):
        for key in keys:
            value = fields.get(key)
            if value and isinstance(value, str):
                return value
    return ""


def lines_since(path: str, offset: int) -> list[bytes] | None:
    """A transcript's lines from an offset; a negative one counts from its end. None when it cannot be read."""
    try:
        with open(path, "rb") as file:
            if offset < 0:
                offset = max(0, os.fstat(file.fileno()).st_size + offset)
            file.seek(offset)
            return file.read(_MAX_READ).split(b"\n")
    except (OSError, ValueError):
        return None


def latest_records(path: str, *, having: bytes, compaction: bytes) -> Iterator[Any]:
    """The last records of a transcript whose lines hold some bytes, newest first, back to the last compaction."""
    for line in reversed(lines_since(path, -_TAIL) or []):
        if compaction in line:
            return
        if having in line:
            try:
                yield json.loads(line.decode("utf-8", "replace"), strict=False)
            except (ValueError, RecursionError):
                continue


def _command(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments
    if isinstance(arguments, dict) and isinstance(words := arguments.get("command"), list):
        return " ".join("'" + str(word).replace("'", "'\\''") + "'" for word in words)
    if isinstance(arguments, dict) and isinstance(task := arguments.get("task"), dict):
        given = task.get("args")
        return f"{text(task, 'command')} {_command({'command': given if isinstance(given, list) else []})}".rstrip()
    return text(arguments, "command", "cmd", "input")


def _absolute(event: Event, path: str) -> str:
    return joined(event.cwd, os.path.expanduser(nameable(path)))


def _path(event: Event, arguments: object) -> str:
    path = text(arguments, *PATH_ARGUMENTS)
    return path and _absolute(event, path)


def _edits(event: Event, kind: str, arguments: object) -> list[FileEdit]:
    patch = arguments if isinstance(arguments, str) else text(arguments, "patchText", "command", "input", "patch")
    if "*** " in patch:
        from lorimer.session.patch import patch_edits

        return patch_edits(patch, event.cwd)
    if not isinstance(arguments, dict):
        return []
    steps = arguments.get("edits") or arguments.get("replacements")
    if not isinstance(steps, list):
        steps = [arguments]
    edits: dict[str, FileEdit] = {}
    for step in steps:
        if not isinstance(step, dict) or not (path := _path(event, step) or _path(event, arguments)):
            continue
        edit = edits.setdefault(path, FileEdit(path, delete=kind == "delete"))
        if "content" in step or "file_text" in step or "contents" in step:
            edit.content = text(step, "content", "file_text", "contents")
        else:
            old = text(step, "old_string", "oldString", "old_str", "oldText", "old_text")
            new = text(
                step, "new_string", "newString", "new_str", "newText", "new_text", "new_source", "newCode", "code"
            )
            if isinstance(lines := step.get("newCode"), list):
                new = "\n".join(map(str, lines))
            everywhere = any(step.get(key) for key in ("replace_all", "replaceAll", "allow_multiple"))
            edit.replacements.append((old, new, everywhere))
    return list(edits.values())
