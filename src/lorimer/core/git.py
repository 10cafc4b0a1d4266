"""Asks git. A failure raises GitError, and is never an empty answer.

Apart from `Git.change`, nothing here can start a program that the repository configures.
"""

from __future__ import annotations

import io
import os

from lorimer.core.errors import LorimerError

_SAFE = ["git", "--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}"]
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def git_environment() -> dict[str, str]:
    """Without the variables by which a git hook would point git at another repository."""
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTING}


NO_REPOSITORY = 128
_FEW_PATHS = 10


class GitError(LorimerError):
    """git is missing, failed or ran out of time, so the answer is unknown."""

    def __init__(self, args: tuple[str, ...], why: str, status: int | None = None) -> None:
        command = next((word for word in args if word.replace("-", "").isalpha() and word[0] != "-"), "")
        super().__init__(f"`git {command}` failed: {why}")
        self.status = status
        """git's exit status; None when it did not start or did not finish."""


class Git:
    """git in one folder. `seconds` limits each call; zero is no limit. `index` is a file to read as the index."""

    def __init__(self, folder: str, seconds: float = 0, *, index: str = "") -> None:
        self.index = index
        self.folder = folder
        self.seconds = seconds

    def output(self, *args: str, stdin: bytes | None = None, ok: tuple[int, ...] = (0,)) -> bytes:
        env = git_environment() | {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}
        if self.index:
            env["GIT_INDEX_FILE"] = self.index
        return self._run(_SAFE, args, env, stdin, ok)

    def text(self, *args: str) -> str:
        return os.fsdecode(self.output(*args)).rstrip("\n")

    def lines(self, *args: str) -> list[str]:
        text = self.text(*args)
        return text.split("\n") if text else []

    def items(self, *args: str) -> list[str]:
        """The items of a command that was given `-z`."""
        return os.fsdecode(self.output(*args)).split("\0")[:-1]

    def find(self, *args: str) -> str | None:
        """None when git says no with status 1, as `config --get`, `symbolic-ref -q` and `rev-parse -q --verify` do."""
        try:
            return self.text(*args)
        except GitError as error:
            if error.status == 1:
                return None
            raise

    def blobs(self, names: list[str]) -> list[bytes | None]:
        """The content of each object, such as `HEAD:./README.md`, from one process. None for one that is no file."""
        asked = os.fsencode("".join(f"{name}\n" for name in names if "\n" not in name))
        answers = io.BytesIO(self.output("cat-file", "--batch", stdin=asked) if asked else b"")
        found: list[bytes | None] = []
        for name in names:
            header = [] if "\n" in name else answers.readline().split()
            data = answers.read(int(header[2]) + 1)[:-1] if len(header) == 3 and header[2].isdigit() else None
            found.append(data if header[1:2] == [b"blob"] else None)
        return found

    def within_reach(self, paths: list[str]) -> list[str]:
        """Without those beyond a link or in a submodule. At one of those, `check-ignore` gives up on all the rest."""
        known = {"": True}

        def is_open(folder: str) -> bool:
            if folder not in known:
                full = os.path.join(self.folder, folder)
                is_closed = os.path.islink(full) or os.path.isfile(os.path.join(full, ".git"))
                known[folder] = not is_closed and is_open(folder.rpartition("/")[0])
            return known[folder]

        return [path for path in paths if is_open(path.rpartition("/")[0])]

    def ignored(self, paths: list[str]) -> set[str]:
        """Those of the relative paths that git ignores."""
        if not (paths := self.within_reach(paths)):
            return set()
        asked = os.fsencode("".join(f"./{path}\0" for path in paths))
        # With the index, git passes over tracked files, but by comparing each path with every one of them.
        options = ["--no-index"] if len(paths) > _FEW_PATHS else []
        output = self.output("check-ignore", *options, "-z", "--stdin", stdin=asked, ok=(0, 1, NO_REPOSITORY))
        found = {path.removeprefix("./") for path in os.fsdecode(output).split("\0") if path}
        return self.untracked(found) if options else found

    def untracked(self, paths: set[str]) -> set[str]:
        """Those that are no tracked file, and hold none."""
        if not paths:
            return set()
        files = self.items("ls-files", "-z")
        folders = {""}
        for folder in {name.rpartition("/")[0] for name in files}:
            while folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        return {path for path in paths.difference(files) if path.rstrip("/") not in folders}

    def change(self, *args: str) -> str:
        """Change something, as the person's own git would: with the repository's hooks and filters."""
        return os.fsdecode(self._run(["git"], args, git_environment(), b"", (0,))).rstrip("\n")

    def _run(
        self, program: list[str], args: tuple[str, ...], env: dict[str, str], stdin: bytes | None, ok: tuple[int, ...]
    ) -> bytes:
        from lorimer.core.capture import capture  # most hook calls that read a git command never start git

        try:
            status, output, errors = capture([*program, "-C", self.folder, *args], env, stdin, self.seconds)
        except TimeoutError:
            raise GitError(args, f"it took over {self.seconds:g} seconds") from None
        except FileNotFoundError:
            raise GitError(args, "git is not installed, or is not on PATH") from None
        except (OSError, ValueError) as error:
            raise GitError(args, str(error)) from None
        if status not in ok:
            said = (errors or output).decode("utf-8", "replace").strip()[-500:].removeprefix("fatal: ")
            raise GitError(args, said or f"exit status {status}", status)
        return output


def require_git() -> None:
    import shutil

    if not shutil.which("git"):
        raise LorimerError("git is not installed, or is not on PATH", remedy="Install it: this command needs it.")
