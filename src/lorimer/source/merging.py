"""The two sides of a git merge: in a file with conflict markers, and in the commits that are being merged."""

import re
from contextlib import suppress
from functools import cached_property

from lorimer.core.git import Git, GitError

_HUNK = re.compile(
    r"^<{7}(?: [^\n]*)?\r?\n(.*?)(?:^\|{7}(?: [^\n]*)?\r?\n.*?)?^={7}\r?\n(.*?)^>{7}(?: [^\n]*)?\r?$\n?",
    re.MULTILINE | re.DOTALL,
)
_VISITS = 200
_INCOMING = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


def sides(text: str) -> list[str]:
    """A text with each conflict resolved as ours, and as theirs. Empty when it has no conflict."""
    if ">>>>>>>" not in text or not _HUNK.search(text):
        return []
    return [_HUNK.sub(r"\1", text), _HUNK.sub(r"\2", text)]


class MergeHistory:
    """What git knows of the latest merge and checkouts. It only adds evidence, so a git that fails gives none."""

    def __init__(self, root: str) -> None:
        self.git = Git(root)

    @cached_property
    def _present(self) -> list[str]:
        names = (*_INCOMING, "HEAD^2")
        with suppress(GitError):
            answers = self.git.output("cat-file", "--batch-check", stdin="\n".join(names).encode()).splitlines()
            return [name for name, answer in zip(names, answers, strict=True) if b" commit " in answer]
        return []

    @property
    def is_under_way(self) -> bool:
        return any(name in _INCOMING for name in self._present)

    @property
    def commits(self) -> list[str]:
        """The sides of the merge that is under way, or else of the one that HEAD is."""
        if self.is_under_way:
            return ["HEAD", *(name for name in self._present if name in _INCOMING)]
        return ["HEAD^1", "HEAD^2"] if self._present else []

    @property
    def visited(self) -> list[str]:
        """The commits that this clone last had checked out."""
        with suppress(GitError):
            return list(dict.fromkeys(self.git.lines("rev-list", "--walk-reflogs", f"--max-count={_VISITS}", "HEAD")))
        return []

    def versions(self, path: str, commits: list[str]) -> list[bytes]:
        """A file's content in each of the commits that has it."""
        with suppress(GitError):
            found = self.git.blobs([f"{commit}:./{path}" for commit in commits])
            return [data for data in found if data is not None]
        return []
