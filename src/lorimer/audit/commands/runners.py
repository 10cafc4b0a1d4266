"""Reads one command line into what it asks of a manifest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lorimer.audit.commands.manifests import CARGO_TARGETS, ManifestKind, Noun, normalized
from lorimer.code.languages import is_code
from lorimer.shell.options import Options

_OWN = frozenset(
    "add approve-builds audit autoclean bin build cache cat-file check ci config constraints create dedupe deploy dlx "
    "doctor env exec explain fetch generate-lock-entry global help i import info init install install-test it licenses "
    "link list ll ln login logout ls node npm outdated owner pack patch patch-commit patch-remove plugin pm "
    "policies prune "
    "publish rb rebuild remove repl rm root search self-update server set setup stage store tag team un "
    "uninstall unlink "
    "unplug up update upgrade upgrade-interactive version versions view whoami why workspace workspaces x a".split()
)
_LIFECYCLE = ("install", "uninstall", "publish", "version", "pack", "ci", "add", "i")
"""The package manager runs its own command of these names whether or not there is a script."""
_NODE_OPTIONS = "-C --dir --cwd --prefix --filter -F --workspace --reporter --loglevel --env-file --conditions"
_EVERY_MEMBER = "-r --recursive --workspaces"
_PYTHON_OPTIONS = (
    "--with --only --extra --extras -E --group --only-group --package --python -p --directory --project --env-file"
)
_TASK_VERBS: dict[str, tuple[ManifestKind, tuple[str, ...]]] = {
    "deno": ("deno", ("task",)),
    "composer": ("composer", ("run", "run-script")),
    "mise": ("mise", ("run", "r")),
}
_CARGO_OPTIONS = "--features -F -p --package --manifest-path"
_CARGO_VERBS = ("build", "test", "run", "check", "clippy", "bench", "doc", "nextest", "b", "t", "r", "c")


@dataclass
class ManifestQuery:
    kind: ManifestKind
    name: str
    noun: Noun
    folder: str | None = None
    member: str | None = None
    """The workspace member that it names; `*` for all of them."""
    or_program: bool = False
    """Whether a dependency's program of that name would do."""
    needs_history: bool = False
    """Whether it may well be meant otherwise, so that only a declaration that is gone shows it to be wrong."""
    is_builtin: bool = False


def _node(program: str, args: list[str]) -> Iterator[ManifestQuery]:
    valued, member_options = _NODE_OPTIONS, "--filter -F --workspace"
    if program == "npm":  # pnpm's `-w` takes no value
        valued += " -w"
        member_options += " -w"
    options = Options(args[: args.index("--")] if "--" in args else args, valued, stop=program != "npm")
    words, member = options.operands, options.value(member_options)
    folder = options.value("-C --dir --cwd --prefix")
    if program == "yarn" and words[:1] == ["workspace"] and len(words) > 2:
        member, words = words[1], words[2:]
    is_for_all = options.has(_EVERY_MEMBER)
    explicit = words[:1] in (["run"], ["run-script"])
    if explicit:
        inner = Options(words[1:], valued, stop=True)
        words, member, folder = inner.operands, inner.value("--filter -F") or member, inner.value("-C --cwd") or folder
        is_for_all |= inner.has(_EVERY_MEMBER)
    if not words or options.has("--if-present -g") or "--if-present" in args:
        return
    if member and re.fullmatch(r"@?[\w/-]+", member):
        yield ManifestQuery("npm", member, "package")
    member = "*" if is_for_all else member
    name = words[0]
    if "/" in name or (program == "bun" and is_code(name)):  # a file
        return
    if name == "exec" and program == "pnpm" and words[1:] and not explicit:
        yield ManifestQuery("npm", words[1], "program", folder, member, or_program=True)
    elif name == "turbo" and not explicit:
        yield from _turbo(words[1:])
    elif explicit or (name == "test" and program != "bun"):
        yield ManifestQuery("npm", name, "script", folder, member, or_program=program in ("yarn", "bun") and explicit)
    elif name == "start":
        yield ManifestQuery("npm", name, "script", folder, member, needs_history=True)
    elif program == "npm" or name in (*_LIFECYCLE, "test"):
        return
    elif name not in _OWN or (name in ("build", "check") and program == "pnpm"):
        yield ManifestQuery("npm", name, "script", folder, member, or_program=True)
    else:
        yield ManifestQuery("npm", name, "script", folder, member, needs_history=True, is_builtin=True)


def _turbo(args: list[str]) -> Iterator[ManifestQuery]:
    for name in Options(args, "--filter -F --concurrency").operands:
        yield ManifestQuery("npm", name, "script", member="*", needs_history=True)


def _python(program: str, args: list[str]) -> Iterator[ManifestQuery]:
    is_run = args[:1] == ["run"]
    options = Options(args[1:], _PYTHON_OPTIONS, stop=is_run)
    folder, member = options.value("--directory --project"), options.value("--package")
    if is_run and options.operands and not options.has("--with -m --script"):
        name = options.operands[0]
        if "/" not in name and not is_code(name):
            yield ManifestQuery("python", name, "entry point", folder, member, or_program=True)
    if args[:1] in (["run"], ["sync"], ["install"]):
        groups = "--with --only" if program == "poetry" else "--group --only-group"
        flags: dict[Noun, str] = {"extra": "--extra --extras -E", "group": groups}
        for noun, spelled in flags.items():
            for name in re.split(r"[ ,]+", " ".join(options.values(spelled))):
                yield ManifestQuery("python", normalized(name), noun, folder, member)


def _cargo(args: list[str]) -> Iterator[ManifestQuery]:
    targets = " ".join(f"--{noun}" for noun in CARGO_TARGETS)
    options = Options(args[: args.index("--")] if "--" in args else args, f"{_CARGO_OPTIONS} {targets}")
    path, packages = options.value("--manifest-path"), options.values("-p --package")
    folder = path and path.removesuffix("Cargo.toml")
    member = "*" if len(packages) > 1 else options.value("-p --package")
    for name in packages:
        yield ManifestQuery("cargo", name, "package")
    for name in re.split(r"[ ,\"']+", " ".join(options.values("--features -F"))):
        if "/" not in name:
            yield ManifestQuery("cargo", name, "feature", folder, member)
    for noun in CARGO_TARGETS:
        yield from (ManifestQuery("cargo", name, noun, folder, member) for name in options.values(f"--{noun}"))


def bare_script(code: str, after: str) -> ManifestQuery | None:
    """A script's name with no command before it."""
    if re.fullmatch(r"[a-z][\w-]*(?::[\w-]+)+", code) or re.match(r"`\s+(?:npm )?script\b", after):
        return ManifestQuery("npm", code, "script", member="*", needs_history=True)
    return None


def requests(words: list[str]) -> Iterator[ManifestQuery]:
    program, *args = words
    if program in ("npm", "pnpm", "yarn", "bun"):
        yield from _node(program, args)
    elif program in ("make", "gmake"):
        options = Options(args, "-C -f --directory --file -I")
        targets = [word for word in options.operands if "=" not in word and not word.isdigit()]
        yield from (
            ManifestQuery("make", name, "target", options.value("-C --directory"))
            for name in targets
            if not options.has("-f --file")
        )
    elif program in ("just", "task"):
        options = Options(args, "-d --dir --working-directory -f --justfile -t --taskfile", stop=True)
        names = [word for word in options.operands if "=" not in word][:1]
        if names and not options.has("-f --justfile -t --taskfile -g"):
            if program == "just":
                yield ManifestQuery("just", names[0], "recipe", options.value("-d --dir"))
            else:
                yield ManifestQuery("task", names[0], "task", options.value("-d --dir"))
    elif program == "turbo":
        yield from _turbo(args)
    elif program in _TASK_VERBS and args[1:] and args[0] in _TASK_VERBS[program][1]:
        yield ManifestQuery(_TASK_VERBS[program][0], args[1], "task", needs_history=program == "mise")
    elif program == "composer" and args:
        yield ManifestQuery("composer", args[0], "script", needs_history=True)
    elif program == "cargo" and set(args[:2]) & set(_CARGO_VERBS):
        yield from _cargo(args)
    elif "pip" in (program.rstrip("3"), *args[:2]) and "install" in args:
        for found in filter(None, (re.fullmatch(r"\.\[([\w, -]+)\]", word) for word in args)):
            yield from (ManifestQuery("python", normalized(name.strip()), "extra") for name in found[1].split(","))
    elif program in ("uv", "poetry", "pdm"):
        yield from _python(program, args)
