"""When the documents' lines were written. One `git log` answers for all of them."""

from functools import cached_property
from string import ascii_letters, digits
from typing import NamedTuple

from lorimer.audit.documents import OTHER_SOURCES, is_ours
from lorimer.audit.history import Revision, Timeline
from lorimer.hosts.discover import classify

_MAX_PATHSPECS = 200
_DISTINCT = 20
_IN_WORDS = frozenset(f"{ascii_letters}{digits}_")


class _Addition(NamedTuple):
    commit: Revision
    path: str
    text: str
    """The lines that the commit added to one file."""


class Writing:
    def __init__(self, history: Timeline, documents: list[str]) -> None:
        self._history = history
        self._documents = documents

    @cached_property
    def _additions(self) -> dict[str, list[_Addition]]:
        """By file, oldest first. Deleted and generated agent files count too, because text moves between files."""
        others = filter(_may_have_instructed, self._history.changes)
        paths = list(dict.fromkeys([*self._documents, *others]))
        found: dict[str, list[_Addition]] = {}
        for start in range(0, len(paths), _MAX_PATHSPECS):
            batch = paths[start : start + _MAX_PATHSPECS]
            commits = sorted(
                {commit for path in batch for commit in self._history.changing(path)}, key=lambda c: -c.age
            )
            for commit, patch in self._history.log(commits, batch, "-p", "-U0", "--text", "--no-prefix", "--no-color"):
                for section in patch.replace("\ufeff", "").split("\ndiff --git ")[1:]:
                    path, *lines = [line[1:].strip() for line in section.split("\n") if line[:1] == "+"] or [""]
                    path = path.removeprefix("++ ")
                    found.setdefault(path, []).append(_Addition(commit, path, "\n".join(lines)))
        return found

    @cached_property
    def _first_anywhere(self) -> dict[str, _Addition]:
        additions = [addition for additions in self._additions.values() for addition in additions]
        additions.sort(key=lambda addition: addition.commit.age)
        return {line: addition for addition in additions for line in addition.text.split("\n")}

    def commits(self, document: str) -> list[Revision]:
        """Those that changed it, oldest first."""
        return [addition.commit for addition in self._additions.get(document, [])]

    def _origin(self, document: str, line: str) -> str:
        """The file that a line was first written in. A short line is as often written twice as moved."""
        first = self._first_anywhere.get(line.strip())
        return first.path if first and len(line.strip()) >= _DISTINCT else document

    def last_changed(self, document: str, line: str) -> Revision | None:
        """Moving a line to another file does not change it. None for a line that is not committed."""
        wanted = f"\n{line.strip()}\n"
        additions = reversed(self._additions.get(self._origin(document, line), []))
        return next((added.commit for added in additions if wanted in f"\n{added.text}\n"), None)

    def first_mentions(self, document: str, line: str, name: str) -> list[Revision]:
        """When the name entered the document, and each file that its lines were moved here from."""
        found = [self._first_anywhere.get(line.strip())]
        files = [document, self._origin(document, line)]
        for file in files:  # the list grows as the name is followed back
            for added in self._additions.get(file, []):
                if first_line := _line_with(name, added.text):
                    found += [added, self._first_anywhere[first_line]]
                    if (origin := self._origin(file, first_line)) not in files:
                        files.append(origin)
                    break
        return sorted({added.commit for added in found if added}, key=lambda commit: commit.age)


def _may_have_instructed(path: str) -> bool:
    if path.endswith((".mdc", "/SKILL.md")):
        return is_ours(path)
    return path.endswith(".md") and (path.startswith(OTHER_SOURCES) or bool(classify(path)))


def _line_with(name: str, text: str) -> str:
    """The first line that holds it as a whole word. A version may follow a `v`."""
    start = -1
    while (start := text.find(name, start + 1)) >= 0:
        end = start + len(name)
        before = "" if name[0].isdigit() and text.endswith("v", 0, start) else text[max(0, start - 1) : start]
        if _IN_WORDS.isdisjoint(before + text[end : end + 1]):
            return text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    return ""
