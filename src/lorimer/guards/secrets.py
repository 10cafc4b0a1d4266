"""Denies a commit that would contain a secret or a credentials file."""

from __future__ import annotations

import os
import re
import time

from lorimer.checkpoints.regenerable import has_cache_name
from lorimer.core.files import read_bytes
from lorimer.core.folders import is_inside
from lorimer.core.project import find_checkout
from lorimer.core.record import Record
from lorimer.core.redact import find_secrets
from lorimer.core.wildcard import match_name, selects
from lorimer.core.wording import listed
from lorimer.guards.asking import git_in
from lorimer.guards.call import MAX_FILE_BYTES, Call, as_text, encoding_of
from lorimer.guards.risk import R1, R2, Risk, quote
from lorimer.shell.effects import is_known, text_of
from lorimer.shell.gitcall import GitCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

READING_SECONDS = 3.0
"""For what lies past the start of long files. The start of every file is read first."""
_PIECE = 1 << 20
_OVERLAP = 8192
MARKS = ("lorimer: allow-secret", "gitleaks:allow", "pragma: allowlist secret")
_FILES = (
    ".env .env.* id_rsa id_dsa id_ecdsa id_ed25519 *.p12 *.pfx *.jks *.keystore *.kdbx *.ppk .netrc _netrc .pgpass "
    ".git-credentials .htpasswd credentials credentials.json client_secret*.json service-account*.json *.tfstate "
    "*.tfstate.backup master.key .dev.vars"
).split()
_TEMPLATES = ("example", "sample", "template", "dist", "defaults", "schema", "test", "debug", "tpl", "ci")
_TEST_WORDS = frozenset(
    "test tests testdata testing fixture fixtures spec specs e2e mock mocks snapshots cassettes".split()
)
_WITHOUT_COMMENTS = (
    ".json",
    ".jsonl",
    ".ipynb",
    ".har",
    ".csv",
    ".tsv",
    ".txt",
    ".pem",
    ".key",
    ".properties",
    ".snap",
)
"""A comment cannot end a line in these."""
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "-U0", "--diff-filter=d")


def is_credentials_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return any(match_name(pattern, name) for pattern in _FILES) and not set(name.split(".")) & set(_TEMPLATES)


def _is_test_file(path: str) -> bool:
    """`tests/a.py`, `__fixtures__/a.json`, `a.test.ts` and `a_test.go` are."""
    *folders, name = path.lower().split("/")
    return not _TEST_WORDS.isdisjoint([*(folder.strip("_") for folder in folders), *re.split(r"[._-]", name)])


def _holds_no_secret(name: str, lines: dict[int, str]) -> bool:
    """An environment file whose secrets are all addresses in a vault, or that holds only public settings."""
    from lorimer.core.credentials import is_reference

    pairs = [line.partition("=")[::2] for line in lines.values() if "=" in line and not line.lstrip().startswith("#")]
    settings = {key.strip(): value.strip(" \r'\"") for key, value in pairs}
    hidden = [
        value for key, value in settings.items() if re.search("KEY|SECRET|TOKEN|PASS", key) and "PUBLIC" not in key
    ]
    is_public = bool(settings) and all("PUBLIC" in key or key.startswith("VITE_") for key in settings)
    return ".env" in name and (is_public or (bool(hidden) and all(map(is_reference, hidden))))


class _Finding(Record):
    name: str
    place: str
    takes_comment: bool = False


def _findings_in(name: str, text: str, numbers: Sequence[int]) -> list[_Finding]:
    """`numbers` are those of the text's lines in the file."""
    secrets = [secret for secret in find_secrets(text) if secret.certain]
    lines = text.split("\n") if secrets else []
    found, index, position = [], 0, 0
    for secret in secrets:
        index, position = index + text.count("\n", position, secret.start), secret.start
        is_marked = any(mark in lines[index] for mark in MARKS)
        if not is_marked and (secret.is_issued or not _is_test_file(name)):
            takes_comment = secret.kind != "private key" and not name.lower().endswith(_WITHOUT_COMMENTS)
            place = f"{name}:{numbers[index]} ({secret.kind})"
            found.append(_Finding(name=name, place=place, takes_comment=takes_comment))
    return found


def _pieces(path: str) -> Iterator[tuple[str, range]]:
    """A long file's text with its lines' numbers. The pieces overlap, so that no secret is split. Raises OSError."""
    with open(path, encoding=encoding_of(read_bytes(path, 2) or b""), errors="replace", newline="\n") as file:
        text, number = "", 1
        while more := file.read(_PIECE) + file.readline(_OVERLAP):
            kept = text[-_OVERLAP:].split("\n", 1)[-1]
            number += text.count("\n") - kept.count("\n")
            text = kept + more
            yield text, range(number, number + len(text))


class _Commit:
    """What one commit would add: for each file, its new lines by number."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.lines: dict[str, dict[int, str]] = {}
        self.new: set[str] = set()
        self.long: set[str] = set()
        """The files of which `lines` has only the start."""
        self.unread: list[str] = []
        """Those of them that could not be read to their end."""

    def _folders(self, git: GitCall, pathspecs: list[str]) -> list[str]:
        bases = ((self.root, spec[2:]) if spec.startswith(":/") else (git.folder, spec) for spec in pathspecs)
        return [os.path.realpath(os.path.join(base, spec)) for base, spec in bases]

    def _holds(self, git: GitCall, pathspec: str) -> bool:
        """git refuses a pathspec that leads outside the checkout."""
        path = os.path.normpath(os.path.join(os.path.realpath(git.folder), pathspec))
        return bool(pathspec) and (is_inside(path, self.root) or is_inside(os.path.realpath(path), self.root))

    def add_diff(self, folder: str, *args: str) -> None:
        output = git_in(folder).output("-c", "core.quotepath=false", "-c", "diff.relative=false", *_DIFF, *args)
        lines: dict[int, str] = {}
        number = remaining = 0
        for line in output.decode("utf-8", "replace").split("\n"):
            if remaining and line.startswith("+"):
                lines[number], number, remaining = line[1:], number + 1, remaining - 1
            elif line.startswith("+++ "):
                lines = self.lines[line[4:].rstrip("\t").strip('"')] = {}
            elif line.startswith("@@ "):
                start, _, count = line.split(" ")[2][1:].partition(",")
                number, remaining = int(start), int(count or 1)
        self.new.update(
            git_in(folder).items("-c", "diff.relative=false", "diff", "--name-only", "-z", "--diff-filter=A", *args)
        )

    def add_file(self, name: str, text: str | None = None) -> None:
        path = os.path.join(self.root, name)
        if text is None:
            # A forgotten node_modules/ would use up the hook's time, and let the secrets beside it through.
            data = b"" if os.path.islink(path) or has_cache_name(name) else read_bytes(path, MAX_FILE_BYTES) or b""
            text = as_text(data)
            if len(data) == MAX_FILE_BYTES:
                self.long.add(name)
        self.lines[name] = {} if "\0" in text else dict(enumerate(text.split("\n"), 1))
        self.new.add(name)

    def add_from_tree(self, call: Call, git: GitCall, pathspecs: list[str], *, untracked: bool) -> None:
        """The working tree's version of these paths, as it will be once the command has written its files."""
        repository = git_in(git.folder)
        pathspecs = [spec for spec in pathspecs if self._holds(git, spec)]
        if not pathspecs:
            return
        for name in repository.items("diff", "--cached", "--name-only", "-z", "--", *pathspecs):
            self.lines.pop(name, None)
        base = "HEAD" if repository.find("rev-parse", "--verify", "-q", "HEAD") else "--cached"
        self.add_diff(git.folder, base, "--", *pathspecs)
        if untracked:
            scope = [] if git.has("-f --force") else ["--exclude-standard"]
            for name in repository.items("ls-files", "-z", "--others", "--full-name", *scope, "--", *pathspecs):
                self.add_file(name)
        folders = self._folders(git, pathspecs)
        written = {
            os.path.relpath(path, self.root).replace(os.sep, "/"): text
            for path, text in call.effects.contents.items()
            if is_known(path) and any(is_inside(path, folder) for folder in folders)
        }
        left_out = git_in(self.root).ignored(list(written)) if written and not git.has("-f --force") else ()
        for name, text in written.items():
            if name not in left_out and (untracked or repository.text("ls-files", "--", os.path.join(self.root, name))):
                self.add_file(name, "\n".join([*self.lines.get(name, {}).values(), text_of(text)]))

    def forget(self, git: GitCall, pathspecs: list[str]) -> None:
        folders = self._folders(git, pathspecs or [":/"])
        for name in [
            name
            for name in {*self.lines, *self.new}
            if any(is_inside(os.path.join(self.root, name), f) for f in folders)
        ]:
            self.lines.pop(name, None)
            self.new.discard(name)

    def findings(self, excepted: list[str]) -> list[_Finding]:
        found, long = [], []
        for name in sorted({*self.lines, *self.new}):
            if selects(excepted, name):
                continue
            lines = self.lines.get(name, {})
            is_suspect = name in self.new and is_credentials_file(name) and not _is_test_file(name)
            if is_suspect and not _holds_no_secret(name, lines):
                found.append(_Finding(name=name, place=f"{name} (a credentials file)"))
            elif lines:
                found += _findings_in(name, "\n".join(lines.values()), list(lines))
                if name in self.long:
                    long.append(name)
        due = time.monotonic() + READING_SECONDS
        found += [finding for name in long for finding in self._read_on(name, due)]
        return list({finding.place: finding for finding in found}.values())

    def _read_on(self, name: str, due: float) -> Iterator[_Finding]:
        try:
            for text, numbers in _pieces(os.path.join(self.root, name)):
                if time.monotonic() >= due:
                    raise TimeoutError
                yield from _findings_in(name, text, numbers)
        except OSError:
            self.unread.append(name)


def _can_be_joined(git: GitCall) -> bool:
    """A pathspec that leaves a file out would take it from the other call too."""
    return git.name == "add" and bool(git.operands) and not any(spec.startswith(":") for spec in git.operands)


def _git_calls(call: Call) -> list[GitCall]:
    """A loop's many `git add` calls are joined, so that git is asked about them once.

    That changes them, so they are not the ones that `GitCall.of` shares among the guards.
    """
    calls: list[GitCall] = []
    for git in (GitCall(run) for run in call.effects.runs if run.program == "git"):
        last = calls[-1] if calls and _can_be_joined(git) and _can_be_joined(calls[-1]) else None
        if last and (last.folder, last.options.given) == (git.folder, git.options.given):
            last.operands += git.operands
        else:
            calls.append(git)
    return calls


def check(call: Call) -> None:
    calls = _git_calls(call)
    if not any(git.name == "commit" for git in calls):
        return
    commits: dict[str, _Commit] = {}
    for git in calls:
        checkout = (
            find_checkout(git.folder)
            if git.is_inspectable and git.name in ("add", "commit", "reset", "restore", "rm")
            else None
        )
        if checkout is None or git.has("--dry-run") or (git.name == "add" and git.has("-n")):
            continue
        if checkout.root not in commits:
            commits[checkout.root] = _Commit(checkout.root)
            commits[checkout.root].add_diff(checkout.root, "--cached")
        commit = commits[checkout.root]
        specs = [spec if is_known(spec) else ":/" for spec in git.operands]
        if git.name == "add" and (specs or git.has("-A --all -u --update")):
            commit.add_from_tree(call, git, specs or [":/"], untracked=not git.has("-u --update"))
        elif git.name == "commit":
            _check_commit(call, git, commit, specs)
        elif (git.name == "reset" and not git.has("--soft")) or git.has("--staged -S --cached") or git.name == "rm":
            commit.forget(git, [spec for spec in specs if spec != "HEAD"])


def _check_commit(call: Call, git: GitCall, commit: _Commit, specs: list[str]) -> None:
    if specs and not git.has("-i --include"):  # only the named paths are committed
        commit.lines, commit.new = (
            {n: lines for n, lines in commit.lines.items() if n in specs},
            commit.new & set(specs),
        )
    if specs or git.has("-a --all"):
        commit.add_from_tree(call, git, specs or [":/"], untracked=False)
    found = commit.findings(call.policy.secret_exceptions)
    if commit.unread:
        what = f"only the start of {listed(commit.unread)} could be checked for secrets in time"
        call.risks.append(Risk(R1, "secret_guard", what))
        call.notify(f"{what}.")
    files = [call.script_text(git.run.path(word)) or "" for word in git.options.values("-F --file")]
    message = "\n".join([*git.options.values("-m --message"), *files, text_of(git.run.stdin)])
    found += [
        _Finding(name="", place=f"its message ({secret.kind})") for secret in find_secrets(message) if secret.certain
    ]
    if found:
        what = f"This commit would publish {listed([finding.place for finding in found])}. {_ways_out(found)}"
        files = list(dict.fromkeys(finding.name for finding in found if finding.name))
        names = " ".join(quote(f":/{name}") for name in files[:5])
        call.risks.append(Risk(R2, "secret_guard", what, f"git reset -q -- {names}" if names else "git status"))


def _ways_out(found: list[_Finding]) -> str:
    """Only those that work in these kinds of file."""
    if not any(finding.name for finding in found):
        return "Leave it out of the message"
    ways = []
    if any(finding.takes_comment for finding in found):
        ways.append(f"end its line with a comment that says `{MARKS[0]}`")
    if others := list(dict.fromkeys(finding.name for finding in found if finding.name and not finding.takes_comment)):
        ways.append(f"add {listed(others)} to `secret_exceptions` under `[guards]` in .lorimer/config.toml")
    otherwise = ", and ".join(ways)
    return f"Take the secret from the environment, or keep the file out of git. If it is no real secret, {otherwise}"
