"""Walks a shell program as if every branch ran, keeping track of the folder, variables and streams. It runs nothing."""

from __future__ import annotations

import os
from functools import cache

from lorimer.shell import syntax
from lorimer.shell.control import MAX_LOOP_STEPS, walk_compound
from lorimer.shell.effects import DOWNLOAD, HERE, UNKNOWN, UNSET, Effects, Hazard, Run, is_known, text_of
from lorimer.shell.expand import BREAK, expand_text, expand_words, is_name
from lorimer.shell.fallback import parse_loosely
from lorimer.shell.parser import parse
from lorimer.shell.programs import guesses_output, handler_name
from lorimer.shell.quoting import lift_heredocs
from lorimer.shell.redirects import redirected
from lorimer.shell.scope import Scope, World
from lorimer.shell.syntax import ShellNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lorimer.shell.effects import Text

MAX_DEPTH = 24
MAX_ARRAY_ITEMS = 20_000
_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_PASS_ON = ("cat", "sed", "awk", "jq", "yq", "grep", "sort", "uniq", "head", "tail")


class Shell(Scope):
    def subshell(self) -> Shell:
        copy = Shell(self.world, self.cwd, self.place, self.depth + 1)
        copy.variables, copy.arrays, copy.functions = dict(self.variables), dict(self.arrays), dict(self.functions)
        copy.exported, copy.options, copy.calling = set(self.exported), set(self.options), self.calling
        copy.arguments, copy.folder_stack, copy.traps = self.arguments, list(self.folder_stack), self.traps
        copy.script, copy.doubts, copy.doubtful = self.script, self.doubts, self.doubtful
        return copy

    def started_by(self, run: Run, arguments: list[str] | None = None) -> Shell:
        """The new shell that a program such as `sh -c` or `ssh` starts."""
        shell = Shell(self.world, run.cwd, run.place, self.depth + 1)
        shell.variables, shell.exported, shell.arguments = dict(run.env), set(run.env), arguments or []
        return shell

    def source(self, text: str, run: Run | None = None, stdin: Text | None = None) -> Text | None:
        """Walk program text in this shell. `run` is the program that was handed the text."""
        if run and text.lstrip().startswith(DOWNLOAD):
            self.note(Hazard("downloaded code", run))
        effects = self.world.effects
        is_guess = run is not None and effects.is_approximate
        effects.has_unread_code |= is_guess or self.depth > MAX_DEPTH or not is_known(text)
        if self.depth > MAX_DEPTH or not text.strip(f" \n{UNKNOWN}{UNSET}{DOWNLOAD}"):
            return None
        if text not in self.world.trees:
            self.world.trees[text] = parse(lift_heredocs(text, self.world.heredocs))
        self.depth += 1
        output = self.walk(self.world.trees[text], stdin)
        self.depth -= 1
        return output

    def program(self, text: str, run: Run | None = None, stdin: Text | None = None) -> Text | None:
        """Walk a whole script, and then the traps that it set."""
        output = self.source(text, run, stdin)
        for trap in list(self.traps):
            self.source(trap)
        return output

    def capture(self, text: str) -> str:
        if text.lstrip().startswith("<") and "<<" not in text:
            text = "cat " + text
        start = len(self.world.effects.steps)
        output = text_of(self.subshell().source(text))
        for step in self.world.effects.steps[start:]:
            if isinstance(step, Run) and step.program in _PASS_ON:
                self.world.captured.update(map(step.path, step.args))
        return output

    def process_substitution(self, text: str) -> str:
        output = self.subshell().source(text)
        path = f"/dev/fd/{len(self.world.files) + 63}"
        self.world.files[path] = UNKNOWN if output is None else output
        return path

    def walk(self, node: ShellNode, stdin: Text | None) -> Text | None:
        self.world.steps += 1
        self.status = None
        if self.is_past_limits():
            return None
        if node.kind == syntax.SIMPLE:
            return self._simple(node, stdin)
        if node.redirects:
            return redirected(
                self, node, Run(["{"], self.cwd, self.place, stdin), lambda run: walk_compound(self, node, run.stdin)
            )
        return walk_compound(self, node, stdin)

    def _simple(self, node: ShellNode, stdin: Text | None) -> Text | None:
        words = list(node.words)
        assignments = []
        while words and "=" in words[0] and is_name(words[0].partition("=")[0].removesuffix("+")):
            assignments.append(words.pop(0))
        if words and words[0] in _DECLARATIONS:
            assignments += [word for word in words[1:] if "=" in word]
            self.exported |= {word.partition("=")[0] for word in words[1:] if words[0] == "export"}
            words = []
        start = len(self.world.effects.steps)
        fields = expand_words(self, words)
        if fields:  # `echo "$(a)"` succeeds when a fails
            self.world.effects.drop_status(start)
        target = self.subshell() if fields and assignments else self
        for assignment in assignments:
            target.assign(assignment, export=bool(fields))
        env = {name: target.variables[name] for name in target.exported if name in target.variables}
        run = Run(fields or [":"], self.cwd, self.place, stdin, env)
        if not (fields or node.redirects):
            return ""
        output = redirected(self, node, run, self.call) if node.redirects else self.call(run)
        if run.program in ("test", "[", "[["):
            if self.is_doubtful(" ".join(words)):
                self.status = None
            if self.status is None:
                self._trust_tested_variables(words)
        return output

    def _trust_tested_variables(self, words: list[str]) -> None:
        """A variable that the script tests counts as unknown from then on, and no longer as possibly empty."""
        for word in words:
            name = word.strip('"${}').partition(":")[0]
            if "$" in word and is_name(name) and self.lookup(name) == UNSET:
                self.variables[name] = UNKNOWN

    def assign(self, assignment: str, *, export: bool) -> None:
        name, _, word = assignment.partition("=")
        name, adding = name.removesuffix("+"), name.endswith("+")
        if self.world.tasks and (self.doubts or self.is_doubtful(word)):
            self.doubtful.add(name)
        else:
            self.doubtful.discard(name)
        if word.startswith("("):
            words = [word for line in parse_loosely(word[1:].removesuffix(")")).children for word in line.words]
            items = (self.arrays.get(name, []) if adding else []) + expand_words(self, words)
            self.arrays[name] = items if len(items) <= MAX_ARRAY_ITEMS else [UNKNOWN]
            self.variables[name] = "".join(items[:1])
        else:
            self.variables[name] = (self.variables.get(name, "") if adding else "") + expand_text(self, word)
        if export:
            self.exported.add(name)

    def call(self, run: Run) -> Text | None:
        """Record a program, or call a function, and work out what it does."""
        name = run.words[0]
        if name not in self.functions:
            return self.execute(run)
        if name in self.calling:
            if self.calling.count(name) == 1 and _pipes_itself(self.functions[name], name):
                self.note(Hazard("fork bomb", run))
            return None
        if self.world.steps > 2 * MAX_LOOP_STEPS or len(self.calling) > MAX_DEPTH:
            self.world.effects.has_unread_code = True
            return None
        arguments, self.arguments = self.arguments, run.args
        self.calling.append(name)
        output = self.walk(self.functions[name], run.stdin)
        self.calling.pop()
        self.arguments = arguments
        return output

    def execute(self, run: Run) -> Text | None:
        self.world.steps += 1
        self.note(run)
        if DOWNLOAD in run.words[0]:
            self.note(Hazard("downloaded code", run))
        module, _, function = handler_name(run).partition(".")
        only_edits = module == "formatters" and self.world.tasks  # which loses nothing, and takes long to list
        if not module or only_edits or self.depth > MAX_DEPTH:
            self.world.builds = True
            self.world.effects.has_unread_code |= self.depth > MAX_DEPTH
            return None
        self.depth += 1
        self.world.running = run
        output = _handler(module, function)(self, run)
        self.world.running = run.parent
        self.depth -= 1
        if callable(output) and guesses_output(module, function):
            return self.world.effects.guessed(output)
        return output


@cache
def _handler(module: str, function: str) -> Callable[[Shell, Run], Text | None]:
    """`importlib.import_module` would add two modules to every hook call."""
    loaded = __import__(f"lorimer.shell.{module}", fromlist=[function])
    handler: Callable[[Shell, Run], Text | None] = getattr(loaded, function)
    return handler


def _pipes_itself(node: ShellNode, name: str) -> bool:
    if sum(child.words[:1] == [name] for child in node.children) > 1:
        return True
    return any(_pipes_itself(child, name) for child in node.children)


def analyse(
    command: str,
    cwd: str,
    language: str = "bash",
    environment: dict[str, str] | None = None,
    read_script: Callable[[str], str | None] = lambda _: None,
    *,
    is_past: bool = False,
    project: str = "",
    tool: list[str] | None = None,
) -> Effects:
    """What a command line would do. `read_script` gives the text of the script files that the agent wrote.

    With `project`, the tasks and shell scripts in that folder are followed too, and a `cd` that may fail does.
    `tool` is the call of an MCP tool that starts the command, as a program's words.
    """
    world = World(dict(os.environ) if environment is None else environment, read_script, project)
    if os.name == "nt":  # only Git Bash sets it
        world.environment.setdefault("HOME", os.path.expanduser("~"))
    shell = Shell(world, cwd)
    world.builds = is_past  # a folder that is missing today may have been there
    for private in (UNKNOWN, UNSET, DOWNLOAD, BREAK, "\0"):
        command = command.replace(private, "\ufffd")
    if not command.isascii():
        command = command.encode("utf-8", "replace").decode()
    if tool:
        shell.note(Run(tool, cwd, HERE, None))
    try:
        if language == "powershell":
            shell.execute(Run(["pwsh", "-Command", command], cwd, HERE, None))
        else:
            shell.program(command)
    except RecursionError:
        shell.note(Hazard("unreadable", Run(["sh"], cwd, HERE, None)))
    return world.effects
