"""A scratch repository and HOME, and ways to drive Lorimer in them."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from lorimer.cli.main import run
from lorimer.hook.main import respond

FIVE = "claude-code,codex,gemini,copilot,opencode"
BIN = str(Path(sys.executable).parent)
_NEW_REPOSITORY = {}


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)


class Answer:
    """What a hook said, as Claude Code would take it."""

    def __init__(self, done):
        assert done.returncode == 0, done.stderr
        self.raw = json.loads(done.stdout) if done.stdout.strip() else {}
        specific = self.raw.get("hookSpecificOutput", {})
        assert specific.get("permissionDecision", "deny") in ("deny", "ask")
        self.denied = specific.get("permissionDecision") == "deny"
        self.asked = specific.get("permissionDecision") == "ask"
        self.reason = specific.get("permissionDecisionReason", "")
        self.context = specific.get("additionalContext", "")
        self.notice = self.raw.get("systemMessage", "")


class Sandbox:
    """With `real_hooks`, `hook`, `tool` and `judge` start the installed entry instead of judging in this process."""

    def __init__(self, top, real_hooks=False, replays=None):
        self.real_hooks, self.replays = real_hooks, replays
        self.top, self.home, self.repo = top, top / "home", top / "home" / "projects" / "shop"
        self.repo.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(
            "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[core]\nquotepath = false\n"
            "[maintenance]\nauto = false\n"  # or each commit starts one more process
        )
        self.env = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
        self.calls = 0
        self._make_repository()

    def _make_repository(self):
        """The first is git's own, and the others are copies of it."""
        git_dir = self.repo / ".git"
        if not _NEW_REPOSITORY:
            self.git("init", "-q", "--template=")
            (git_dir / "hooks").mkdir()
            self.write({".git/info/exclude": ""})
            for path in sorted(git_dir.rglob("*")):
                _NEW_REPOSITORY[path.relative_to(git_dir)] = path.read_bytes() if path.is_file() else None
            return
        git_dir.mkdir()
        for name, data in _NEW_REPOSITORY.items():
            if data is None:
                (git_dir / name).mkdir()
            else:
                (git_dir / name).write_bytes(data)

    def prepare(self, name, step):
        """Run a step of set-up, or in the quick tier repeat what it changed. `name` holds all that it is given."""
        index = self.repo / ".git/index"
        if self.replays is None or index.exists():  # an index holds times, so it is never the same twice
            return step()
        result, is_repeated = self.replays.run((name, frozenset(self.env.items())), step)
        if is_repeated and index.exists():
            self.git("update-index", "-q", "--refresh")
        return result

    def git(self, *args, cwd=None):
        done = subprocess.run(["git", *args], cwd=cwd or self.repo, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "work", "--allow-empty")

    def add_remote(self):
        self.git("init", "-q", "--bare", str(self.top / "origin.git"))
        self.git("remote", "add", "origin", str(self.top / "origin.git"))
        self.git("push", "-qu", "origin", "HEAD")

    def write(self, files, root=None):
        for name, content in files.items():
            path = (root or self.repo) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content, indent=2) + "\n" if isinstance(content, dict) else content
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.repo / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new)})

    def exists(self, name):
        return os.path.lexists(self.repo / name)

    def tree(self, root=None):
        """Every file's bytes and mode, and every link's target."""
        root, found = root or self.repo, {}
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if name != ".git"]
            for path in (Path(folder, name) for name in names + folders):
                if path.is_symlink():
                    found[str(path.relative_to(root))] = os.readlink(path)
                elif path.is_file():
                    found[str(path.relative_to(root))] = (path.read_bytes(), path.stat().st_mode)
        return found

    def holding(self, text, root=None):
        """The files that contain a text."""
        return sorted(n for n, f in self.tree(root).items() if isinstance(f, tuple) and text.encode() in f[0])

    def lorimer(self, *args, status=0):
        """Run the command line in this process, and check its exit status."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            result = Result(run(list(args)), out.getvalue(), err.getvalue())
        assert status is None or result.status == status, result.text
        return result

    def init(self, targets=FIVE, files=None, *more):
        self.write(files or {})
        args = ("init", "--yes", "--targets", targets, *more)
        return self.prepare(args, lambda: self.lorimer(*args))

    def command(self, event, file=".claude/settings.json"):
        """The command line of Lorimer's one entry for an event."""
        groups = json.loads(self.read(file))["hooks"][event]
        commands = [handler.get("command", "") for group in groups for handler in group.get("hooks", [group])]
        [ours] = [command for command in commands if "$HOME/.local/state/lorimer/hook" in command]
        return ours

    def fire(self, command, payload, cwd=None, **env):
        """Run an entry's command line in a shell, as an agent does."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return subprocess.run(
            ["/bin/sh", "-c", command], input=data, cwd=cwd or self.repo, env=self.env | env, capture_output=True
        )

    def respond(self, host, event, payload, cwd=None, **env):
        """Judge one event in this process. The result has the same form as that of `fire`.

        It swaps the process's environment, folder and streams, so only the main thread may call it.
        """
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        errors = io.StringIO()
        with (
            mock.patch.dict(os.environ, self.env | env, clear=True),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")),
            contextlib.chdir(cwd or self.repo),
            contextlib.redirect_stderr(errors),
        ):
            answer = respond(host, event)
        return subprocess.CompletedProcess([host, event], 0, answer.encode(), errors.getvalue().encode())

    def hook(self, event, cwd=None, env=None, **fields):
        """Send an event as Claude Code would. Calls from other threads get a real process each, so they can race."""
        payload = {"session_id": "s1", "cwd": str(cwd or self.repo), "hook_event_name": event} | fields
        command = self.command(event)
        if self.real_hooks or threading.current_thread() is not threading.main_thread():
            return Answer(self.fire(command, payload, cwd, **(env or {})))
        return Answer(self.respond("claude-code", event, payload, cwd, **(env or {})))

    def tool(self, name, arguments, event="PreToolUse", **fields):
        self.calls += 1
        return self.hook(
            event, **{"tool_name": name, "tool_input": arguments, "tool_use_id": f"t{self.calls}"} | fields
        )

    def judge(self, command, **fields):
        """Hand a command to the hook as a string. Nothing runs it."""
        return self.tool("Bash", {"command": command}, **fields)

    @property
    def state(self):
        [folder] = (self.home / ".local/state/lorimer/repos").glob("shop-*")
        return folder

    def log(self):
        return [
            json.loads(line) for file in (self.state / "log").glob("*.jsonl") for line in file.read_text().splitlines()
        ]


@contextlib.contextmanager
def entered_sandbox(real_hooks=False, replays=None):
    """A new sandbox, whose environment and folder this process has until the block ends."""
    kept = {name: os.environ[name] for name in ("CI", "PYTEST_CURRENT_TEST") if name in os.environ}
    with tempfile.TemporaryDirectory(prefix="lorimer-test-", ignore_cleanup_errors=True) as own:
        top = Path(own).resolve()
        with contextlib.ExitStack() as stack:
            if replays:
                top.rename(replays.top)
                stack.callback(replays.top.rename, top)
            box = Sandbox(replays.top if replays else top, real_hooks, replays)
            with mock.patch.dict(os.environ, kept | box.env, clear=True), contextlib.chdir(box.repo):
                yield box
