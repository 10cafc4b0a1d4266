"""Asks git. Apart from `run_git`, nothing here can start a program that the repository configures."""

from __future__ import annotations

import os
import sys

from lorimer.core.errors import LorimerError

_SAFE = ["git", "--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}"]
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def git_environment() -> dict[str, str]:
    """Without the variables by which a git hook would point git at another repository."""
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTING}


def git_bytes(folder: str, *args: str, stdin: bytes | None = None, ok: tuple[int, ...] = (0,)) -> bytes | None:
    """What git prints, or None when it fails or is not installed."""
    command = [*_SAFE, "-C", folder, *args]
    env = git_environment() | {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
    try:
        if stdin is None and sys.platform != "win32":
            status, output = _spawn(command, env)
        else:
            import subprocess

            done = subprocess.run(command, input=stdin or b"", env=env, capture_output=True, check=False)
            status, output = done.returncode, done.stdout
    except (OSError, ValueError):
        return None
    return output if status in ok else None


def _spawn(command: list[str], env: dict[str, str]) -> tuple[int, bytes]:
    """`subprocess.run` without importing it, which takes longer than git does."""
    if sys.platform == "win32":
        raise NotImplementedError
    reader, writer = os.pipe()
    with open(reader, "rb") as pipe:
        try:
            actions = [
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_DUP2, writer, 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            pid = os.posix_spawnp(command[0], command, env, file_actions=actions)
        finally:
            os.close(writer)
        try:
            output = pipe.read()
        except BaseException:  # the hook's deadline
            os.kill(pid, 9)
            raise
        finally:
            status = os.waitpid(pid, 0)[1]
    return os.waitstatus_to_exitcode(status), output


def git(folder: str, *args: str) -> str | None:
    output = git_bytes(folder, *args)
    return None if output is None else os.fsdecode(output).rstrip("\n")


def git_list(folder: str, *args: str) -> list[str] | None:
    """The items of a command that was given `-z`."""
    output = git_bytes(folder, *args)
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def ignored(folder: str, paths: list[str]) -> set[str]:
    """Those of the relative paths that git ignores."""
    if not paths:
        return set()
    asked = os.fsencode("".join(f"./{path}\0" for path in paths))
    output = git_bytes(folder, "check-ignore", "-z", "--stdin", stdin=asked, ok=(0, 1, 128))
    return {path.removeprefix("./") for path in os.fsdecode(output or b"").split("\0") if path}


def require_git() -> None:
    import shutil

    if not shutil.which("git"):
        raise LorimerError("git is not installed, or is not on PATH", remedy="Install it: this command needs it.")


def run_git(folder: str, *args: str) -> str:
    """Change something, as the person's own git would: with the repository's hooks and filters."""
    import subprocess

    require_git()
    env = git_environment()
    done = subprocess.run(["git", "-C", folder, *args], env=env, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = (done.stderr or done.stdout).decode("utf-8", "replace").strip()[-500:].removeprefix("fatal: ")
        raise LorimerError(f"`git {args[0]}` failed: {said}")
    return os.fsdecode(done.stdout).rstrip("\n")
