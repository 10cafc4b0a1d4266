"""What a host tells the hook, and what the hook decides, in no host's terms."""

from __future__ import annotations

from enum import StrEnum

from lorimer.core.digest import digest
from lorimer.core.state import compact
from lorimer.session.remark import Remark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from lorimer.session.log_details import Details

    StartReason = Literal["new", "resume", "compact", "clear", "fork"]


class EventKind(StrEnum):
    SESSION_START = "session_start"
    SESSION_END = "session_end"
    PROMPT = "prompt"
    BEFORE_TOOL = "before_tool"
    AFTER_TOOL = "after_tool"
    TOOL_FAILED = "tool_failed"
    TURN = "turn"
    STOP = "stop"
    BEFORE_COMPACT = "before_compact"
    COMPACTED = "compacted"
    SUBAGENT_START = "subagent_start"
    SUBAGENT_STOP = "subagent_stop"
    LOADED = "instructions_loaded"
    WAITING = "waiting"
    OTHER = "other"


KINDS = tuple(kind for kind in EventKind if kind != EventKind.OTHER)


class Decision(StrEnum):
    NONE = "none"
    ADVISE = "advise"
    DENY = "deny"


class FileEdit:
    """One file that a write tool would change. Either `content` is the whole new text, or `replacements` says how."""

    def __init__(
        self,
        path: str,
        content: str | None = None,
        replacements: list[tuple[str, str, bool]] | None = None,
        *,
        delete: bool = False,
        moved_from: str = "",
    ) -> None:
        self.path = path
        self.content = content
        self.replacements = replacements or []
        """Old text, new text, and whether every occurrence is replaced."""
        self.delete = delete
        self.moved_from = moved_from
        """The file whose text the replacements apply to, when the edit also renames it."""

    def applied_to(self, text: str) -> str:
        """The file after the edit. Where the old text is not found, the host matches loosely; the new text is added."""
        if self.content is not None or self.delete:
            return (self.content or "").removeprefix("\ufeff").replace("\r\n", "\n")
        for old, new, everywhere in self.replacements:
            old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
            if old and old in text:
                text = text.replace(old, new, -1 if everywhere else 1)
            else:
                kept = {line.strip() for line in old.split("\n")}
                text += "".join(f"\n{line}" for line in new.split("\n") if line.strip() not in kept)
        return text


class Event:
    """A field that the host does not give keeps its default."""

    def __init__(self, host: str, kind: EventKind, name: str, cwd: str) -> None:
        self.host = host
        self.kind = kind
        self.name = name
        """The host's own name for the event."""
        self.cwd = cwd
        self.timestamp = ""
        self.session = ""
        self.parent_session = ""
        """The session that started this one, where a subagent has a session of its own."""
        self.agent = ""
        """The subagent, or empty in the main conversation."""
        self.agent_type = ""
        self.process = ""
        """Names the host's process, where the text that hooks add lasts only as long as that process."""
        self.model = ""
        self.context_window: float = 0
        """The model's room, in tokens."""
        self.transcript = ""

        self.start_reason: StartReason = "new"
        self.prompt = ""
        self.last_message = ""
        """At a stop, what the model said last."""
        self.is_repeated_stop = False
        """Whether the turn that is ending was itself asked for by a hook at a stop."""
        self.notification = ""
        """The host's word for what it is waiting for."""
        self.loaded_path = ""
        """The instruction file that the host has loaded."""

        self.call_id = ""
        self.tool = ""
        self.tool_input: Any = None
        """Like `result`, this is JSON in the tool's own shape."""
        self.command: str | None = None
        self.shell = "bash"
        self.edits: list[FileEdit] = []
        self.read_path = ""
        self.first_line = 1
        """The line of `read_path` at which the result begins."""
        self.result: Any = None
        self.error = ""
        self.created_file = False
        """Whether the result says that the file written is a new one."""

    @property
    def delivery(self) -> str:
        """The same for two deliveries of one event. Hosts that give a call no id give both the same timestamp."""
        return self.call_id or self.timestamp

    @property
    def call_key(self) -> str:
        """The same in the events before and after one tool call. The folder may differ, so it is left out."""
        return digest(f"{self.session} {self.call_id or self.command or compact(self.tool_input).decode()}")

    @property
    def skill(self) -> str:
        """The skill that a tool call loads, by the host's tool for that or by reading its file."""
        if self.tool.lower() in ("skill", "activate_skill") and isinstance(self.tool_input, dict):
            return str(self.tool_input.get("skill") or self.tool_input.get("name") or "")
        folder, found, _ = (self.read_path or self.command or "").replace("\\", "/").partition("/SKILL.md")
        return folder.rpartition("/")[2] if found and "skills/" in folder else ""

    @property
    def result_text(self) -> str:
        texts, todo = [], [self.result]
        while todo:
            value = todo.pop()
            if isinstance(value, dict):
                todo += [item for key, item in value.items() if key not in ("type", "filePath")]
            elif isinstance(value, list):
                todo += value
            elif isinstance(value, str):
                texts.append(value)
        return "\n".join(texts)


class Verdict:
    """Objections and advice. There is no way to say "allow": that would skip the person's own permission prompt."""

    def __init__(self) -> None:
        self.denials: list[tuple[str, str]] = []
        """The rule and the reason of each objection."""
        self.questions: list[tuple[str, str]] = []
        """The same, for what the host is to put to the person in its own prompt. A denial comes first."""
        self.advice: list[tuple[str, str]] = []
        self.notices: list[str] = []
        """For the person rather than the model."""
        self.carried_rules: set[str] = set()
        """The keys of the rules whose whole text is in a denial."""
        self.details: Details = {}
        """More fields for the log."""
        self._gists: dict[str, str] = {}

    def deny(self, rule: str, reason: str | Remark) -> None:
        self._add(self.denials, rule, reason)

    def ask(self, rule: str, question: str | Remark) -> None:
        self._add(self.questions, rule, question)

    def advise(self, rule: str, advice: str | Remark) -> None:
        self._add(self.advice, rule, advice)

    def _add(self, said: list[tuple[str, str]], rule: str, text: str | Remark) -> None:
        if isinstance(text, Remark):
            self._gists[text.text] = text.gist
            text = text.text
        if (rule, text) not in said:
            said.append((rule, text))

    def gist_of(self, text: str) -> str:
        return self._gists.get(text, text)

    @property
    def decision(self) -> Decision:
        """A call that waits for the person's answer counts as denied, as one that waits for a phrase does."""
        if self.denials or self.questions:
            return Decision.DENY
        return Decision.ADVISE if self.advice else Decision.NONE

    @property
    def grounds(self) -> list[tuple[str, str]]:
        """The rules and texts behind the decision."""
        return self.denials or self.questions or self.advice

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(rule for rule, _ in self.grounds))

    @property
    def question(self) -> str:
        return "\n".join(text for _, text in self.questions)

    @property
    def reason(self) -> str:
        return "\n\n".join(reason for _, reason in self.denials)

    @property
    def context(self) -> str:
        return "\n\n".join(text for _, text in self.advice)
