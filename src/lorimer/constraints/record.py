"""A session that is over: the repository as its calls show it, and the judgement of those calls in turn."""

from lorimer.code.forbid import TooSlow
from lorimer.constraints.acts import Act
from lorimer.constraints.book import Book
from lorimer.constraints.engine import content_constraints, judge, judge_content, without_ignored
from lorimer.constraints.facts import Fact, Result, settled
from lorimer.constraints.model import Access, Judgement
from lorimer.constraints.noting import facts_of
from lorimer.core.folders import is_inside
from lorimer.shell.effects import Run


class RecordedGround:
    """Knows only what the session itself has done. A subclass can add what git knows."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.written: dict[str, None] = {}
        """The files that it has written since its last commit."""
        self.seen: set[str] = set()
        """The files that are known to be there."""
        self.texts: dict[str, str] = {}
        """What the record says that a file held before the present call."""

    def name(self, path: str) -> str:
        if not is_inside(path, self.root):
            return ""
        return path[len(self.root) :].replace("\\", "/").lstrip("/") or "."

    def names(self, path: str) -> list[str]:
        return list(filter(None, [self.name(path)]))

    def text(self, name: str) -> str:
        return self.texts.get(name, "")

    def other_text(self, path: str) -> str:
        return ""

    def reached_by(self, run: Run) -> list[Run]:
        return []

    def exists(self, name: str) -> bool:
        return name in self.seen or self.is_tracked(name)

    def is_tracked(self, name: str) -> bool:
        return False

    def uncommitted(self) -> list[str]:
        ignored = self.ignored(list(self.written))
        return [name for name in self.written if name not in ignored]

    def staged(self) -> list[str]:
        return []

    def named(self, names: list[str]) -> list[str]:
        ignored = self.ignored(names)
        return [name for name in names if name not in ignored and name != "."]

    def ignored(self, names: list[str]) -> set[str]:
        return set()

    def follow(self, act: Act) -> None:
        for step in act.touches:
            if step.name and step.access == Access.DELETE:
                self.seen.discard(step.name)
                self.written.pop(step.name, None)
            elif step.name:
                self.seen.add(step.name)
                if step.access == Access.WRITE:
                    self.written[step.name] = None
        if any(run.program == "git" and "commit" in run.args for run in act.runs):
            self.written.clear()


def judge_recorded(book: Book, act: Act, result: Result, slow: set[str]) -> tuple[list[Judgement], list[Fact]]:
    """`slow` gathers the ids of the constraints whose patterns took too long, and those are not tried again."""
    judgements = judge(book, act, slow)
    if any(touch.rewrite for touch in act.touches):
        for constraint in content_constraints(book, act):
            try:
                judgements += without_ignored(judge_content(constraint, act), act) if constraint.id not in slow else []
            except TooSlow:
                slow.add(constraint.id)
    if not book.has("require"):
        return judgements, []
    return judgements, settled(facts_of(act, book), result)
