"""Whether a program that runs is the command that a constraint names, however it is spelt."""

from __future__ import annotations

from functools import lru_cache

from lorimer.core.wildcard import has_wildcard, match_name
from lorimer.shell.effects import Run
from lorimer.shell.options import Options, asks_for_help
from lorimer.shell.patterns import matches

_SHELLS = ("sh", "bash", "zsh", "dash", "fish", "source", ".")
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_SAME_VERBS = (("install", "i"), ("remove", "rm", "uninstall"), ("test", "t"), ("run", "run-script"))
_NPM_VERBS = (("install", "i", "add"), *_SAME_VERBS[1:])
_SCRIPTS_OF_NPM = ("test", "start", "stop", "restart")
_BUNS_OWN = ("test", "build")
_MANAGER_OPTIONS = "-C --dir --cwd --prefix --filter -F --workspace"
_MANY_TARGETS = ("make", "gmake", "gradle", "gradlew", "mvn", "mvnw", "rake")
_GIT_OPTIONS = {
    "commit": ("-n --no-verify", "-s --signoff", "-a --all", "-S --gpg-sign"),
    "push": ("-f --force", "-d --delete", "-u --set-upstream"),
    "add": ("-A --all", "-f --force", "-u --update"),
    "rebase": ("-i --interactive",),
    "clean": ("-f --force",),
}
_LAUNCHERS = (
    *("npx", "bunx", "uvx", "uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx"),
    *("python -m", "python3 -m", "python", "python3", "node", "bash", "sh"),
)
_LOOKING = ("list", "show", "--dry-run", "--version", "--help")


def _manager_spellings(run: Run) -> list[list[str]]:
    top = Options(run.args, _MANAGER_OPTIONS, stop=True)
    lead = run.words[: len(run.words) - len(top.operands)]
    words = top.operands[2:] if top.operands[:1] == ["workspace"] else top.operands
    if not words:
        return [[*lead, "install"]] if run.program == "yarn" else []
    verb, *rest = words
    groups = _NPM_VERBS if run.program == "npm" else _SAME_VERBS
    verbs = next((group for group in groups if verb in group), (verb,))
    found = [[*lead, each, *rest] for each in verbs]
    if "run" not in verbs and _is_short_for_a_script(run.program, verbs[0]):
        found.append([*lead, "run", verbs[0], *rest])
    elif "run" in verbs and rest and _is_short_for_a_script(run.program, rest[0]):
        found.append([*lead, *rest])
    return found


def _is_short_for_a_script(manager: str, word: str) -> bool:
    if manager == "npm":
        return word in _SCRIPTS_OF_NPM
    return manager != "bun" or word not in _BUNS_OWN


def _git_spelling(run: Run) -> list[str]:
    """With both names of each option, and without the words of a message."""
    from lorimer.shell.gitcall import GitCall

    git = GitCall.of(run)
    messages = git.options.values("-m --message")
    others = [name for names in _GIT_OPTIONS.get(git.name, ()) if git.has(names) for name in names.split()]
    if git.name == "push" and any(word.startswith("+") for word in git.operands):
        others += ["-f", "--force"]
    lead = run.words[: run.words.index(git.name)] if git.name in run.words else run.words[:1]
    return [*lead, git.name, *("message" if word in messages else word for word in git.args), *others]


def spellings(run: Run) -> list[Run]:
    """The run itself, and the other command lines that do the same."""
    program, args = run.program, run.args
    if program == "git":
        return [run.child(_git_spelling(run))]
    found: list[list[str]] = []
    if program in _MANAGERS:
        found = _manager_spellings(run)
    elif program in _MANY_TARGETS:
        options = [word for word in args if word.startswith("-")]
        targets = Options(args, "-C -f -j -x -p --exclude-task").operands
        found = [[run.words[0], target, *options] for target in targets[1:]]
    elif program in _SHELLS and not (top := Options(args, "-o", stop=True)).has("-c -n") and top.operands:
        found = [top.operands]
    elif program == "docker-compose":
        found = [["docker", "compose", *args]]
    elif program == "cargo" and "".join(args[:1]).startswith("+"):
        found = [["cargo", *args[1:]]]
    elif (plain := program.rstrip("0123456789.")) != program and plain in ("python", "pip"):
        found = [[plain, *args]]
    return [run, *map(run.child, found)]


def _matches(pattern: str, run: Run, *, bare: bool) -> bool:
    """A pattern may name a script by its path."""
    program, _, rest = pattern.partition(" ")
    folder, _, name = program.removeprefix("./").rpartition("/")
    if folder and not match_name(f"*/{folder.lstrip('/')}/*", run.path(run.words[0]).replace("\\", "/")):
        return False
    return matches(f"{name} {rest}", run, whole=bare)


@lru_cache(maxsize=4096)
def _naming(patterns: tuple[str, ...], program: str) -> list[str]:
    """The patterns, with `@tests` and its kin spelt out, that can match a program."""
    every = (each for pattern in patterns for each in _expanded(pattern))
    return [each for each in every if any(match_name(name, program) for name in _programs(each))]


def _programs(pattern: str) -> list[str]:
    return pattern.split()[0].rpartition("/")[2].lower().split("|")


def _expanded(pattern: str) -> tuple[str, ...]:
    if not pattern.startswith("@"):
        return (pattern,)
    from lorimer.constraints.checks import CHECKS

    return CHECKS.get(pattern, ())


def _only_looks(run: Run) -> str:
    """The word by which a command asks, and does nothing."""
    if asks_for_help(run.args) or run.args == ["-v"]:
        return run.args[-1]
    listing = run.args[1:2] if (run.program, run.args[:1]) == ("git", ["stash"]) else []
    return next((word for word in _LOOKING if word in listing or (word[0] == "-" and word in run.args)), "")


def is_one_of(patterns: tuple[str, ...], spelt: list[Run], *, bare: bool = False) -> bool:
    """`spelt` is what `spellings` gave. Asking for help, a list or a dry run counts only where the pattern says it."""
    pairs = [(pattern, run) for run in spelt for pattern in _naming(patterns, run.program)]
    if not pairs or spelt[0].words[0] == "test":
        return False
    word = _only_looks(spelt[0])
    return any(_matches(pattern, run, bare=bare) for pattern, run in pairs if not word or word in pattern.split())


def is_started_by(patterns: tuple[str, ...], run: Run | None) -> bool:
    """Whether the run, or any program that led to it, is one of these commands."""
    while run and patterns:
        if is_one_of(patterns, spellings(run)):
            return True
        run = run.parent
    return False


@lru_cache(maxsize=1024)
def without_launchers(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """These and what they start: where `uv run pytest` is asked for, `pytest` does as well."""
    inner = (
        pattern.removeprefix(launcher).lstrip()
        for pattern in patterns
        for launcher in _LAUNCHERS
        if pattern.startswith(f"{launcher} ")
    )
    started = tuple(pattern for pattern in inner if pattern and not pattern.startswith("-"))
    return (*patterns, *without_launchers(started)) if started else patterns


def _cues(pattern: str) -> list[str]:
    """A program, with the first of its words that has no wildcard. One of them is a cue of each run that matches."""
    words = pattern.lower().split()[1:]
    plain = (word for word in words if word[0] not in "-!" and not has_wildcard(word) and "\\" not in word)
    wanted = next(plain, "").split("|")
    cues = []
    for program in _programs(pattern):
        if program.endswith(".sh") or has_wildcard(program):
            cues.append("*.sh" if program.endswith(".sh") else "*")
        else:  # kubectl's words can be lists and have endings
            cues += [program if program in ("kubectl", "oc") else f"{program} {word}".strip() for word in wanted]
    return cues


def cues_of(patterns: tuple[str, ...]) -> set[str]:
    return {cue for pattern in patterns for each in _expanded(pattern) for cue in _cues(each)}


def _plain_tool(name: str) -> str:
    """Each agent joins a server's name and a tool's in its own way."""
    words = "".join(char if char.isalnum() or char == "*" else " " for char in name.lower()).split()
    return "_".join(words[1:] if words[:1] == ["mcp"] else words)


def is_tool(patterns: tuple[str, ...], tool: str) -> bool:
    return any(match_name(_plain_tool(pattern), _plain_tool(tool)) for pattern in patterns)
