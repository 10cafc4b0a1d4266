"""Walks a shell program as if every branch ran, keeping track of the folder, variables and streams. It runs nothing."""

from __future__ import annotations

import os
import sys

from lorimer.core.project import is_inside
from lorimer.shell import syntax
from lorimer.shell.effects import (
    APPEND,
    COPY,
    DOWNLOAD,
    EDIT,
    HERE,
    LOCAL,
    PERMISSIONS,
    READ,
    REPLACE,
    THROWAWAY,
    UNKNOWN,
    UNSET,
    Effects,
    FileEffect,
    Hazard,
    Place,
    Run,
    is_known,
    text_of,
)
from lorimer.shell.expand import expand_heredoc, expand_text, expand_words, is_name
from lorimer.shell.parser import parse
from lorimer.shell.programs import handler_name
from lorimer.shell.quoting import HEREDOC, lift_heredocs
from lorimer.shell.syntax import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lorimer.shell.effects import Text

MAX_DEPTH = 24
MAX_ARRAY_ITEMS = 20_000
MAX_LOOP_STEPS = 50_000
"""Past this many steps, a loop's remaining rounds are walked once, with an unknown value."""
_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_PASS_ON = ("cat", "sed", "awk", "jq", "yq", "grep", "sort", "uniq", "head", "tail")
_SINKS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/fd/", "/proc/self/fd/", "/dev/tcp/")


class World:
    """What a command line and all its subshells share."""

    def __init__(self, environment: dict[str, str], read_script: Callable[[str], str | None]) -> None:
        self.effects = Effects()
        self.environment = environment
        self.read_script = read_script
        self.heredocs: list[tuple[str, bool]] = []
        self.files = self.effects.contents
        self.folders = self.effects.folders
        self.builds = False
        """Whether a program has run that may have made folders."""
        self.has_changed_files = False
        self.captured: set[str] = set()
        """The files whose text a substitution has taken."""
        self.trees: dict[str, Node] = {}
        self.steps = 0


class Shell:
    def __init__(self, world: World, cwd: str, place: Place = HERE, depth: int = 0) -> None:
        self.world = world
        self.cwd = cwd
        self.place = place
        self.depth = depth
        self.variables: dict[str, str] = {}
        self.exported: set[str] = set()
        self.arrays: dict[str, list[str]] = {}
        self.functions: dict[str, Node] = {}
        self.arguments: list[str] = []
        self.options: set[str] = set()
        self.folder_stack: list[str] = []
        self.unless_cd_failed: str | None = None
        """The folder that the next statement runs in, when a `cd` before it cannot work."""
        self.calling: list[str] = []
        self.traps: list[str] = []
        self.status: bool | None = None
        """Whether the last command succeeds, where it is a test of a file and that can be known."""

    def subshell(self) -> Shell:
        copy = Shell(self.world, self.cwd, self.place, self.depth + 1)
        copy.variables, copy.arrays, copy.functions = dict(self.variables), dict(self.arrays), dict(self.functions)
        copy.exported, copy.options, copy.calling = set(self.exported), set(self.options), self.calling
        copy.arguments, copy.folder_stack, copy.traps = self.arguments, list(self.folder_stack), self.traps
        return copy

    def started_by(self, run: Run, arguments: list[str] | None = None) -> Shell:
        """The new shell that a program such as `sh -c` or `ssh` starts."""
        shell = Shell(self.world, run.cwd, run.place, self.depth + 1)
        shell.variables, shell.exported, shell.arguments = dict(run.env), set(run.env), arguments or []
        return shell

    def lookup(self, name: str) -> str:
        if name.isdecimal():
            return (
                UNKNOWN if name == "0" else self.arguments[int(name) - 1] if int(name) <= len(self.arguments) else UNSET
            )
        if name == "PWD":
            return self.cwd
        if name in self.variables:
            return self.variables[name]
        if not is_name(name) or name in ("RANDOM", "SECONDS", "UID", "PPID", "BASH_SOURCE", "HOSTNAME"):
            return UNKNOWN
        if self.place.kind != LOCAL:
            return "/home/remote" if name == "HOME" else UNKNOWN
        # Under `set -u`, or after reading a file of settings, a variable is not silently empty.
        return self.world.environment.get(name, UNKNOWN if self.options & {"nounset", "sourced"} else UNSET)

    def source(self, text: str, run: Run | None = None, stdin: Text | None = None) -> Text | None:
        """Walk program text in this shell. `run` is the program that was handed the text."""
        if run and text.lstrip().startswith(DOWNLOAD):
            self.note(Hazard("downloaded code", run))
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

    def note(self, step: Run | FileEffect | Hazard) -> None:
        self.world.effects.steps.append(step)

    def touch(self, kind: str, run: Run, word: str, *, recursive: bool = False, other: str = "") -> None:
        """Record what a program does to the file that an argument names."""
        path = run.path(word)
        if not word or word == "-" or path.startswith(_SINKS):
            return
        paths = [path]
        if run.place.kind == THROWAWAY:
            inside = [(inner, outer) for inner, outer in run.place.mounts if is_inside(path, inner)]
            paths = [outer + path[len(inner) :].removesuffix("/*") for inner, outer in inside]
        for path in paths:
            self.world.has_changed_files |= kind != READ
            if kind not in (READ, PERMISSIONS, COPY):
                self.world.files.pop(path, None)
            # `link/` names what the link leads to.
            real = os.path.realpath(path) if word.endswith(("/", "/.")) and os.path.islink(path) else path
            self.note(FileEffect(kind, real, run, recursive=recursive, other=other and run.path(other)))

    def has_used(self, run: Run, path: str) -> bool:
        """Whether a step before `run` has read a file, or named it."""
        steps = self.world.effects.steps[-500:]
        if any(isinstance(step, FileEffect) and (step.kind, step.path) == (READ, path) for step in steps):
            return True
        name = os.path.basename(path)
        earlier = (step for step in steps if isinstance(step, Run) and step is not run)
        return any(word.endswith(name) and step.path(word) == path for step in earlier for word in step.args)

    def content(self, run: Run, word: str) -> str:
        """A file's text, if the command line wrote it or it is a script that may be read."""
        path = run.path(word)
        if word in ("-", "/dev/stdin"):
            return text_of(run.stdin)
        if path in self.world.files:
            return text_of(self.world.files[path])
        text = self.world.read_script(path) if run.place.kind == LOCAL and is_known(path) else None
        return "" if path == "/dev/null" else UNKNOWN if text is None else text

    def walk(self, node: Node, stdin: Text | None) -> Text | None:
        self.world.steps += 1
        self.status = None
        if node.kind == syntax.SIMPLE:
            return self._simple(node, stdin)
        if node.redirects:
            return self._redirected(
                node, Run(["{"], self.cwd, self.place, stdin), lambda run: self._compound(node, run.stdin)
            )
        return self._compound(node, stdin)

    def _compound(self, node: Node, stdin: Text | None) -> Text | None:
        kind = node.kind
        if kind == syntax.PIPELINE:
            for child in node.children:
                stdin = self.subshell().walk(child, stdin)
                stdin = UNKNOWN if stdin is None else stdin
            return stdin
        if kind == syntax.FUNCTION:
            self.functions[node.name] = node.children[0]
            return ""
        if kind == syntax.WORDS:
            expand_text(self, node.words[0])
            return ""
        if kind == syntax.FOR:
            return self._loop(node.children[0], [{node.name: value} for value in expand_words(self, node.words)], stdin)
        if kind == syntax.WHILE:
            return self._while(node, stdin)
        if kind == syntax.IF:
            self.walk(node.children[0], stdin)
            branches = (
                node.children[1:] if self.status is None else node.children[1:2] if self.status else node.children[2:]
            )
            spoken = [self.walk(branch, stdin) for branch in branches]
            self.status = None
            return spoken[0] if spoken else ""
        shell = self.subshell() if kind == syntax.SUBSHELL else self
        certain = True
        outputs: list[Text | None] = []
        for child in node.children:
            output = shell.walk(child, stdin)
            # In `a || b`, b speaks only when a fails.
            if kind != syntax.OR or not outputs:
                outputs.append(output)
            if kind != syntax.AND and shell.unless_cd_failed is not None:
                if kind != syntax.OR and "errexit" not in shell.options:
                    shell.cwd = shell.unless_cd_failed
                shell.unless_cd_failed = None
            if kind in (syntax.AND, syntax.OR):
                if shell.status is (kind == syntax.OR):  # `[ -f x ] || cp y x` stops here
                    break
                certain = certain and shell.status is not None
                shell.status = shell.status if certain else None
        return outputs[0] if len(outputs) == 1 else lambda: "".join(map(text_of, outputs))

    def _loop(self, body: Node, rounds: list[dict[str, str]], stdin: Text | None) -> Text:
        outputs = []
        for values in rounds:
            spent = self.world.steps > MAX_LOOP_STEPS
            self.variables |= dict.fromkeys(values, UNKNOWN) if spent else values
            outputs.append(self.walk(body, stdin))
            if spent:
                break
        return lambda: "".join(map(text_of, outputs))

    def _while(self, node: Node, stdin: Text | None) -> Text:
        condition, body = node.children
        self.walk(condition, stdin)
        while condition.children:
            condition = condition.children[0]
        if "read" not in condition.words:
            return self._loop(body, [{}], stdin)
        from lorimer.shell.builtins import read_rounds

        return self._loop(
            body, read_rounds(expand_words(self, condition.words[condition.words.index("read") + 1 :]), stdin), None
        )

    def _simple(self, node: Node, stdin: Text | None) -> Text | None:
        words = list(node.words)
        assignments = []
        while words and is_name(words[0].partition("=")[0].removesuffix("+")) and "=" in words[0]:
            assignments.append(words.pop(0))
        if words and words[0] in _DECLARATIONS:
            assignments += [word for word in words[1:] if "=" in word]
            self.exported |= {word.partition("=")[0] for word in words[1:] if words[0] == "export"}
            words = []
        fields = expand_words(self, words)
        if fields[:1] in (["test"], ["["], ["[["]):
            self._trust_tested_variables(words)
        target = self.subshell() if fields and assignments else self
        for assignment in assignments:
            target.assign(assignment, export=bool(fields))
        env = {name: target.variables[name] for name in target.exported if name in target.variables}
        run = Run(fields or [":"], self.cwd, self.place, stdin, env)
        return self._redirected(node, run, self.call) if node.redirects else self.call(run) if fields else ""

    def _trust_tested_variables(self, words: list[str]) -> None:
        """A script that tests a variable does not go on to use it empty by accident."""
        for word in words:
            name = word.strip('"${}').partition(":")[0]
            if "$" in word and is_name(name) and self.lookup(name) == UNSET:
                self.variables[name] = UNKNOWN

    def assign(self, assignment: str, *, export: bool) -> None:
        name, _, word = assignment.partition("=")
        name, adding = name.removesuffix("+"), name.endswith("+")
        if word.startswith("("):
            from lorimer.shell.fallback import parse_loosely

            words = [word for line in parse_loosely(word[1:].removesuffix(")")).children for word in line.words]
            items = (self.arrays.get(name, []) if adding else []) + expand_words(self, words)
            self.arrays[name] = items if len(items) <= MAX_ARRAY_ITEMS else [UNKNOWN]
            self.variables[name] = "".join(items[:1])
        else:
            self.variables[name] = (self.variables.get(name, "") if adding else "") + expand_text(self, word)
        if export:
            self.exported.add(name)

    def _redirected(self, node: Node, run: Run, action: Callable[[Run], Text | None]) -> Text | None:
        targets = []
        for operator, word in node.redirects:
            sign = operator.lstrip("0123456789")
            if sign == "<<<":
                run.stdin = expand_text(self, word) + "\n"
            elif word.startswith(HEREDOC) and word[len(HEREDOC) :].isdecimal():
                number, heredocs = int(word[len(HEREDOC) :]), self.world.heredocs
                body, expands = heredocs[number] if number < len(heredocs) else ("", False)
                run.stdin = expand_heredoc(self, body) if expands else body
            elif (path := "".join(expand_words(self, [word])[:1])) and sign == "<":
                run.stdin = self._reader(run, path)
            elif ">" in sign and not (sign.startswith(">&") and (path.isdigit() or path in ("", "-"))):
                targets.append((APPEND if ">>" in sign or sign == "<>" else REPLACE, path, operator[0] in "1>&"))
        before = {path: self.world.files.get(run.path(path), "") for _, path, _ in targets}
        for kind, path, _ in targets:
            self.touch(EDIT if kind == REPLACE and self._writes_back(node, run, path) else kind, run, path)
        output = action(run)
        for kind, path, is_stdout in targets:
            if is_stdout and not run.path(path).startswith(_SINKS):
                self.world.files[run.path(path)] = _after(before[path] if kind == APPEND else "", output)
        return "" if any(is_stdout for _, _, is_stdout in targets) else output

    def _writes_back(self, node: Node, run: Run, word: str) -> bool:
        """Whether a redirection's text was made from the file's own, by way of a variable or another file."""
        path = run.path(word)
        if path in self.world.captured and any("$" in raw for raw in node.words):
            return True
        sources = [run.path(arg) for arg in run.args] if run.program == "cat" else []
        return path not in sources and any(file in self.world.files for file in sources) and self.has_used(run, path)

    def _reader(self, run: Run, path: str) -> Text:
        self.touch(READ, run, path)
        from lorimer.shell.streams import file_text

        return file_text(self, run.child(run.words), path)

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
        if not module or self.depth > MAX_DEPTH:
            self.world.builds = True
            return None
        __import__(f"lorimer.shell.{module}")
        self.depth += 1
        output: Text | None = getattr(sys.modules[f"lorimer.shell.{module}"], function)(self, run)
        self.depth -= 1
        return output


def _after(first: Text, second: Text | None) -> Text:
    return lambda: text_of(first) + text_of(second)


def _pipes_itself(node: Node, name: str) -> bool:
    if sum(child.words[:1] == [name] for child in node.children) > 1:
        return True
    return any(_pipes_itself(child, name) for child in node.children)


def analyse(
    command: str,
    cwd: str,
    language: str = "bash",
    environment: dict[str, str] | None = None,
    read_script: Callable[[str], str | None] = lambda _: None,
) -> Effects:
    """What a command line would do. `read_script` gives the text of the script files that should be looked into."""
    world = World(dict(os.environ) if environment is None else environment, read_script)
    shell = Shell(world, cwd)
    for private in (UNKNOWN, UNSET, DOWNLOAD, "\ue003", "\0"):
        command = command.replace(private, "\ufffd")
    if not command.isascii():
        command = command.encode("utf-8", "replace").decode()
    try:
        if language == "powershell":
            shell.execute(Run(["pwsh", "-Command", command], cwd, HERE, None))
        else:
            shell.program(command)
    except RecursionError:
        shell.note(Hazard("unreadable", Run(["sh"], cwd, HERE, None)))
    return world.effects
