"""Which files depend on a change."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal

from lorimer.code import signatures
from lorimer.code.comments import without_comments
from lorimer.code.imports import Graph, is_read
from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.git import Git, GitError, require_git

LOW = 5
MEDIUM = 20
_MAX_FILE_BYTES = 1024 * 1024
_CALL = re.compile(r"\b(def |function |func )?(\w+)(?:<[\w ,.]*>)?\s*\(")


@dataclass
class ChangedSignature:
    file: str
    name: str
    before: str
    after: str
    callers: list[str] = field(default_factory=list)


@dataclass
class Impact:
    changed: list[str]
    direct: list[str]
    dependents: list[str]
    """Every file that imports a changed one, directly or through others."""
    signatures: list[ChangedSignature]
    unparsed: list[str]
    """The changed files whose signatures are unknown, because one of their versions cannot be parsed."""

    @property
    def level(self) -> Literal["low", "medium", "high"]:
        if len(self.dependents) <= LOW:
            return "low"
        return "medium" if len(self.dependents) <= MEDIUM else "high"


def _repository(root: str) -> Git:
    git = Git(root)
    try:
        git.text("rev-parse", "--git-dir")
    except GitError as error:
        require_git()
        if error.status is None:
            raise
        raise LorimerError(
            f"{root} is not in a git repository", remedy="The impact of a change is measured against git."
        ) from None
    return git


def changed_files(root: str, base: str = "HEAD", *, staged: bool = False) -> list[str]:
    git = _repository(root)
    diff = ("diff", "--name-only", "-z", "--no-renames", "--relative")
    if base == "HEAD" and git.find("rev-parse", "-q", "--verify", "HEAD") is None:
        found = git.items(*diff, "--cached", "--")  # before the first commit, all that is in the index is new
    elif staged:
        found = git.items(*diff, "--cached", base, "--")
    else:
        found = git.items(*diff, base, "--")
    return found if staged else found + git.items("ls-files", "-z", "--others", "--exclude-standard")


def _stored_texts(git: Git, revision: str, paths: list[str]) -> dict[str, str]:
    """Empty for a file that the revision does not have. An empty revision is the index."""
    wanted = [path for path in paths if is_read(path)]
    return dict(zip(wanted, map(_as_text, git.blobs([f"{revision}:./{path}" for path in wanted])), strict=True))


def _as_text(data: bytes | None) -> str:
    return (data or b"")[:_MAX_FILE_BYTES].decode("utf-8", "replace").removeprefix("\ufeff").replace("\r\n", "\n")


def measure_impact(
    root: str, changed: list[str], base: str = "HEAD", *, staged: bool = False, adding: Collection[str] = ()
) -> Impact:
    """With `staged`, files are read from the index, except those that are about to be added to it."""
    git = _repository(root)
    paths = git.items("ls-files", "-z", "--cached", *([] if staged else ["--others", "--exclude-standard"]))
    unstaged = git.items("ls-files", "-z", "--modified") if staged else []
    only_in_index = {*unstaged, *(set(changed) - set(paths) if staged else ())}.difference(adding)
    before, in_index = _stored_texts(git, base, changed), _stored_texts(git, "", sorted(only_in_index))

    def now(path: str) -> str:
        if path in in_index:
            return in_index[path]
        return _as_text(read_bytes(f"{root}/{path}", _MAX_FILE_BYTES))

    altered = set(changed)
    graph = Graph([*paths, *changed], lambda path: now(path) or before.get(path, ""))
    importers = graph.importers(changed)
    reached, todo = set(altered), list(changed)
    while todo:
        new = importers(todo.pop()) - reached
        reached |= new
        todo += new
    found, unparsed = [], []
    for path in (path for path in changed if path in graph.files):
        old, current = (signatures.read_signatures(path, text) for text in (before[path], now(path)))
        if old is None or current is None:
            unparsed.append(path)
            continue
        found += [
            ChangedSignature(path, name, old[name], current.get(name, "")) for name in signatures.changed(old, current)
        ]
    if found:
        _add_callers(found, sorted(reached & graph.files), now)
    direct = {file for path in changed for file in importers(path)}
    dependents = sorted(reached - altered)
    return Impact(sorted(changed), sorted(direct - altered), dependents, found, sorted(unparsed))


def _add_callers(found: list[ChangedSignature], paths: list[str], read: Callable[[str], str]) -> None:
    by_name: dict[str, list[ChangedSignature]] = {}
    for signature in found:
        by_name.setdefault(signatures.called_as(signature.name), []).append(signature)
    for path in paths:
        text = read(path)
        candidates = [call.end() for call in _CALL.finditer(text) if call[2] in by_name]
        if not candidates:
            continue
        code = without_comments(path, text, strings_too=True, up_to=candidates[-1])
        for number, line in enumerate(code[: candidates[-1]].split("\n"), 1):
            for name in {name for defines, name in _CALL.findall(line) if not defines}:
                for signature in (signature for signature in by_name.get(name, ()) if signature.file != path):
                    signature.callers.append(f"{path}:{number}")
