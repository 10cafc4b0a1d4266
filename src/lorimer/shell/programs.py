"""Which function understands which program. Modules are named, not imported, so a call loads only what it meets."""

from __future__ import annotations

from lorimer.shell.effects import Run

_GROUPS = {
    "builtins.change_folder": "cd pushd popd chdir",
    "builtins.echo": "echo",
    "builtins.printf": "printf",
    "builtins.silent": ": true false test [ [[ sleep exit return wait umask",
    "builtins.set_options": "set shopt",
    "builtins.shift": "shift",
    "builtins.unset": "unset",
    "builtins.read": "read mapfile readarray",
    "builtins.evaluate": "eval",
    "builtins.trap": "trap",
    "builtins.source": "source .",
    "builtins.name_path": "pwd realpath readlink dirname basename",
    "builtins.mktemp": "mktemp",
    "builtins.mkdir": "mkdir",
    "streams.cat": "cat",
    "wrappers.prefix": "sudo doas env timeout gtimeout nice ionice nohup time command builtin exec stdbuf setsid "
    "caffeinate chronic unbuffer noglob busybox strace ltrace taskset chrt xvfb-run cross-env dotenv winpty torsocks",
    "wrappers.runner": "npx bunx pnpx uvx npm pnpm yarn uv poetry pipenv pdm hatch rye pipx pixi bundle conda mamba "
    "micromamba mise asdf direnv rbenv pyenv nix devbox doppler op infisical aws-vault",
    "wrappers.shell_program": "sh bash zsh dash ksh ash fish",
    "wrappers.with_command": "su runuser watch flock script nix-shell",
    "wrappers.xargs": "xargs parallel",
    "remote.ssh": "ssh",
    "remote.container": "docker podman nerdctl docker-compose podman-compose",
    "remote.kubectl": "kubectl oc",
}
HANDLERS = {program: handler for handler, programs in _GROUPS.items() for program in programs.split()}


def handler_name(run: Run) -> str:
    """`module.function`, or an empty string for a program that nothing is known about."""
    name = run.program
    return (
        HANDLERS.get(name)
        or HANDLERS.get(name.rstrip("0123456789."))
        or ("wrappers.script" if "/" in run.words[0] else "")
    )
