"""Which files depend on a change."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from lorimer.code import signatures
from lorimer.code.comments import without_comments
from lorimer.code.imports import Graph
from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.git import git_bytes, git_list, require_git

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

    @property
    def level(self) -> str:
        return "low" if len(self.dependents) <= LOW else "medium" if len(self.dependents) <= MEDIUM else "high"


def changed_files(root: str, base: str = "HEAD", *, staged: bool = False) -> list[str]:
    # Before the first commit there is no HEAD, and git compares the index with nothing.
    scope = ["--cached"] if staged and base == "HEAD" else ["--cached", base] if staged else [base]
    found = git_list(root, "diff", "--name-only", "-z", "--no-renames", "--relative", *scope, "--") or []
    return found if staged else found + (git_list(root, "ls-files", "-z", "--others", "--exclude-standard") or [])


def _as_text(data: bytes | None) -> str:
    return (data or b"")[:_MAX_FILE_BYTES].decode("utf-8-sig", "replace").replace("\r\n", "\n")


def measure_impact(
    root: str, changed: list[str], base: str = "HEAD", *, staged: bool = False, adding: Collection[str] = ()
) -> Impact:
    """With `staged`, files are read from the index, except those that are about to be added to it."""
    paths = git_list(root, "ls-files", "-z", "--cached", *([] if staged else ["--others", "--exclude-standard"]))
    if paths is None:
        require_git()
        raise LorimerError(
            f"{root} is not in a git repository", remedy="The impact of a change is measured against git."
        )

    @cache
    def before(path: str) -> str:
        return _as_text(git_bytes(root, "cat-file", "blob", f"{base}:./{path}"))

    unstaged = (git_list(root, "ls-files", "-z", "--modified") or []) if staged else []
    only_in_index = {*unstaged, *(set(changed) - set(paths) if staged else ())}.difference(adding)

    def now(path: str) -> str:
        if path in only_in_index:
            return _as_text(git_bytes(root, "cat-file", "blob", f":./{path}"))
        return _as_text(read_bytes(os.path.join(root, path), _MAX_FILE_BYTES))

    graph = Graph([*paths, *changed], lambda path: now(path) or (before(path) if path in changed else ""))
    importers: dict[str, set[str]] = {}
    for path in graph.files:
        for target in graph.imports(path):
            importers.setdefault(target, set()).add(path)
    reached, todo = set(changed), list(changed)
    while todo:
        new = importers.get(todo.pop(), set()) - reached
        reached |= new
        todo += new
    found = []
    for path in (path for path in changed if path in graph.files):
        old, current = signatures.signatures(path, before(path)), signatures.signatures(path, now(path))
        found += [
            ChangedSignature(path, name, old[name], current.get(name, "")) for name in signatures.changed(old, current)
        ]
    by_name: dict[str, list[ChangedSignature]] = {}
    for signature in found:
        by_name.setdefault(
            signature.name.removesuffix(".__init__").removesuffix(".constructor").rpartition(".")[2], []
        ).append(signature)
    for path in sorted(reached & graph.files) if found else []:
        for number, line in enumerate(without_comments(path, now(path), strings_too=True).split("\n"), 1):
            for name in {name for defines, name in _CALL.findall(line) if not defines}:
                for signature in (signature for signature in by_name.get(name, ()) if signature.file != path):
                    signature.callers.append(f"{path}:{number}")
    direct = {file for path in changed for file in importers.get(path, ())}
    return Impact(sorted(changed), sorted(direct - set(changed)), sorted(reached - set(changed)), found)
