"""What a call or a diff does, in the terms that constraints speak of."""

from __future__ import annotations

from lorimer.constraints.model import Access
from lorimer.shell import effects as shell
from lorimer.shell.effects import Effects, FileEffect, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from lorimer.session.event import Event, FileEdit

    class Ground(Protocol):
        """The repository as it was before the call. Names are paths from its root."""

        def name(self, path: str) -> str:
            """The name of an absolute path; empty when it lies outside."""

        def names(self, path: str) -> list[str]:
            """The same, with the names that links give it."""

        def text(self, name: str) -> str: ...

        def other_text(self, path: str) -> str:
            """Of a file that may lie anywhere; empty when it is not known."""

        def reached_by(self, run: Run) -> list[Run]:
            """The programs that a task or script of the project's runs."""

        def exists(self, name: str) -> bool: ...

        def uncommitted(self) -> list[str]:
            """The files that are changed or new, and not ignored."""

        def staged(self) -> list[str]: ...

        def is_tracked(self, name: str) -> bool: ...

        def named(self, names: list[str]) -> list[str]:
            """Those that `git add` is taken to stage for being named, where `uncommitted` cannot know them all."""

        def ignored(self, names: list[str]) -> set[str]: ...


_TYPING = ("echo", "printf", "tee", "cat")
_BY_HAND = (
    *_TYPING,
    *("sed", "gsed", "awk", "perl", "cp", "mv", "patch", "git", "apply_patch", "ed", "ex", "vi", "vim", "yq", "jq"),
    *("python", "python3", "node", "ruby", "touch", "truncate", "pwsh", "set-content", "add-content", "out-file"),
)


class Touch:
    """One file that is read, written or deleted. `run` is None where a tool of the agent's does it."""

    def __init__(self, access: Access, path: str, name: str, run: Run | None = None) -> None:
        self.access = access
        self.path = path
        self.name = name
        """Empty outside the project."""
        self.run = run
        self.is_whole_folder = False
        self.is_by_search = False
        """Whether the file is not named, and a search through a folder would print from it."""
        self.may_create = False
        self.moved_from = ""
        self.rewrite: Callable[[str], str] | None = None
        """Makes the new text from the old, where that is known."""
        self.is_whole_text = False
        """Whether the new text does not depend on the old, which can then stay unread."""

    @property
    def is_by_hand(self) -> bool:
        """As against the work of a formatter, a generator or a script of the project's."""
        run = self.run
        if run is None:
            return True
        is_a_script = run.program in ("python", "python3", "node", "ruby") and run.args[:1] not in ([], ["-"], ["-c"])
        return run.program in _BY_HAND and (not is_a_script or "-e" in run.args)


class Act:
    def __init__(self, ground: Ground, effects: Effects | None = None) -> None:
        self.ground = ground
        self.effects = effects or Effects()
        self.steps: list[Run | Touch] = []
        self.tool = ""
        """A tool that is neither a shell nor an editor."""
        self.tool_input: object = None
        self._spellings: dict[Run, list[Run]] = {}
        self._before: dict[str, str] = {}
        self._after: dict[str, str] = {}

    @property
    def runs(self) -> list[Run]:
        return [step for step in self.steps if isinstance(step, Run)]

    @property
    def touches(self) -> list[Touch]:
        return [step for step in self.steps if isinstance(step, Touch)]

    def spellings(self, run: Run) -> list[Run]:
        if run not in self._spellings:
            from lorimer.constraints.commands import spellings

            self._spellings[run] = spellings(run)
        return self._spellings[run]

    def cues(self, kind: str, run: Run) -> list[str]:
        """For a book: the program in each spelling, alone and with each of its words."""
        found = [f"{kind} *"]
        for spelt in self.spellings(run):
            start = f"{kind} *.sh" if spelt.program.endswith(".sh") else f"{kind} {spelt.program}"
            found.append(start)
            found += [f"{start} {word.lower()}" for word in spelt.args]
        return found

    def touch(self, access: Access, path: str, run: Run | None = None) -> list[Touch]:
        """Adds one step for each name of the file."""
        touches = [Touch(access, path, name, run) for name in self.ground.names(path) or [""]]
        self.steps += touches
        return touches

    def text(self, name: str) -> str:
        """A file before the act."""
        if name not in self._before:
            self._before[name] = self.ground.text(name)
        return self._before[name]

    def new_text(self, touch: Touch) -> str:
        """A file after all the act's known writes."""
        if touch.path not in self._after:
            text = "" if touch.is_whole_text else self.text(touch.moved_from or touch.name)
            for each in self.touches:
                if each.rewrite and (each.path, each.name) == (touch.path, touch.name):
                    text = each.rewrite(text)
            self._after[touch.path] = text
        return self._after[touch.path]

    def is_new(self, touch: Touch) -> bool:
        return touch.may_create and bool(touch.name) and not self.ground.exists(touch.name)


def act_of(event: Event, effects: Effects, ground: Ground) -> Act:
    act = Act(ground, effects)
    if event.command is None and not event.edits:
        act.tool, act.tool_input = event.tool, event.tool_input
    if event.read_path:
        act.touch(Access.READ, event.read_path)
    for edit in event.edits:
        _add_edit(act, edit)
    for step in effects.steps:
        if (step if isinstance(step, Run) else step.run).via:
            continue  # what the project's own tasks do is the project's business
        if isinstance(step, Run):
            act.steps.append(step)
        elif isinstance(step, FileEffect) and not step.remote and shell.is_known(step.path):
            _add_effect(act, step)
    return act


def _add_edit(act: Act, edit: FileEdit) -> None:
    if edit.moved_from:
        act.touch(Access.DELETE, edit.moved_from)
    for touch in act.touch(Access.DELETE if edit.delete else Access.WRITE, edit.path):
        if not edit.delete:
            touch.rewrite, touch.is_whole_text = edit.applied_to, edit.content is not None
            touch.may_create = bool(edit.moved_from) or not any(old for old, _, _ in edit.replacements)
            touch.moved_from = edit.moved_from and act.ground.name(edit.moved_from)


def _add_effect(act: Act, step: FileEffect) -> None:
    if step.kind == shell.READ:
        act.touch(Access.READ, step.path, step.run)
    elif step.kind in (shell.DELETE, shell.MOVE):
        for touch in act.touch(Access.DELETE, step.path, step.run):
            touch.is_whole_folder = step.recursive
    elif step.kind in shell.WRITES:
        for touch in act.touch(Access.WRITE, step.path, step.run):
            touch.may_create = step.kind != shell.EDIT or step.run.program == "touch"
            touch.rewrite = _typed_text(act.effects, step)


def _typed_text(effects: Effects, step: FileEffect) -> Callable[[str], str] | None:
    """Only text that the command line itself holds. What it copies from another file may be old."""
    stream, run = effects.contents.get(step.path), step.run
    if run.program in ("sed", "gsed", "perl") and stream is None:
        from lorimer.constraints.substitutions import substituted

        added = substituted(run.args)
        return (lambda before: f"{before}\n{added}") if added else None
    copies = any(each.program == "cat" and each.args for each in effects.runs)
    if stream is None or run.program not in _TYPING or copies:
        return None

    def rewrite(before: str) -> str:
        return (before if step.kind == shell.APPEND else "") + shell.text_of(stream)

    return rewrite
