"""`lorimer verify`: judges a change by the constraints, whoever made it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lorimer.app.verify.change import Diff
from lorimer.code.forbid import TooSlow
from lorimer.constraints import CONSTRAINTS
from lorimer.constraints.book import Book
from lorimer.constraints.compile import line_of_sentence
from lorimer.constraints.engine import content_constraints, judge, judge_commit, judge_content
from lorimer.constraints.file import parse_constraints
from lorimer.constraints.messages import judge_message
from lorimer.constraints.model import (
    Access,
    Constraint,
    ContentConstraint,
    Judgement,
    MessageConstraint,
    Mode,
    PathConstraint,
    RequireConstraint,
    Subject,
    kind_of,
    quoted,
)
from lorimer.constraints.noting import facts_of
from lorimer.constraints.places import selects
from lorimer.constraints.prepare import book_of
from lorimer.constraints.requirements import END, Debt
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.redact import redact
from lorimer.core.wildcard import match_name
from lorimer.hosts.discover import classify
from lorimer.hosts.places import load_source
from lorimer.source.constraints import forbidding, load_constraints
from lorimer.source.rules import parse_rule
from lorimer.source.settings import Settings

SUMMARIES = {
    "path": "No protected path is written or committed.",
    "content": "Nothing forbidden is added.",
    "require": "What must change along with a file does.",
    "message": "Commit messages, the branch's name and the pull request's title keep their form.",
    "constraints": "The change does not loosen the constraints that judge it.",
}


@dataclass
class Verified:
    findings: list[Finding]
    files: int
    commits: int
    constraints: int
    """Those that a diff can show to be broken."""
    not_checked: list[str]
    """The ids of those that only a hook can see."""


@dataclass(frozen=True)
class GivenTexts:
    """What git does not hold yet."""

    message: str | None = None
    title: str | None = None


def _is_in_a_diff(constraint: Constraint) -> bool:
    match constraint:
        case PathConstraint():
            return constraint.no != (Access.READ,)
        case RequireConstraint():
            return bool(constraint.paths and constraint.change)
    return isinstance(constraint, ContentConstraint | MessageConstraint)


def _in_force(project: Project) -> tuple[list[Constraint], Settings]:
    plan = Plan(project.root)
    if not project.has_source:
        return load_constraints(plan), Settings()
    harness = load_source(plan)
    patterns = (constraint for rule in harness.rules for constraint in forbidding(rule))
    return [*harness.constraints, *patterns], harness.config.settings


class _Verifier:
    def __init__(self, diff: Diff, book: Book) -> None:
        self.diff, self.book = diff, book
        self._lines: dict[tuple[str, str], int] = {}

    def _rule_place(self, constraint: Constraint) -> tuple[str, int]:
        key = (constraint.file, constraint.sentence)
        if key not in self._lines:
            text = self.diff.text_after(constraint.file) if constraint.file else ""
            self._lines[key] = line_of_sentence(text, constraint.sentence) or 1
        return constraint.file or CONSTRAINTS, self._lines[key]

    def finding(self, judgement: Judgement, subject: str = "This change") -> Finding:
        constraint, rule = judgement.constraint, self._rule_place(judgement.constraint)
        is_error = constraint.mode == Mode.DENY and not judgement.needs_a_person
        file, line = (judgement.path, judgement.line or 1) if judgement.path else rule
        return Finding(
            kind_of(constraint),
            "error" if is_error else "advice",
            redact(f"{subject} {judgement.what}. {quoted(constraint)}"),
            file,
            line,
            quote=constraint.sentence,
            cause=constraint.id,
            related=rule,
        )

    def _others(self, constraint: PathConstraint) -> Iterator[str]:
        return (file.name for file in self.diff.files if not selects(constraint.paths, file.name))

    def _path_finding(self, judgement: Judgement) -> Iterator[Finding]:
        """A diff does not show who wrote a file. A generator had cause to if its sources changed."""
        constraint = judgement.constraint
        assert isinstance(constraint, PathConstraint)
        may_be_generated = constraint.generated or constraint.unless
        if not (may_be_generated and any(self._others(constraint))):
            yield self.finding(judgement)
        elif not constraint.sources:
            remedy = (
                f"That is fine if a generator did it. Give `{constraint.id}` its `sources`, so that this can be told."
            )
            yield replace(self.finding(judgement), severity="advice", remedy=remedy, confidence="low")
        elif not any(selects(constraint.sources, name) for name in self._others(constraint)):
            yield self.finding(judgement)

    def files(self) -> Iterator[Finding]:
        debts = [Debt(each, self.diff) for each in self.book.cued(RequireConstraint, ["require"])]
        for file in self.diff.files:
            act = self.diff.act_of(file)
            for judgement in (each for each in judge(self.book, act, slow=set()) if each.is_broken):
                yield from self._path_finding(judgement)
            for constraint in content_constraints(self.book, act):
                try:
                    yield from (self.finding(each) for each in judge_content(constraint, act) if each.is_broken)
                except TooSlow:
                    yield Finding("content", "unknown", f"the pattern of `{constraint.id}` is too slow", file.name, 1)
            facts = [fact for fact in facts_of(act, self.book) if fact.subject == file.name]
            for debt in debts:
                debt.recall(facts)
        owed = (debt.take(END) for debt in debts)
        yield from (self.finding(judgement) for judgement in owed if judgement and judgement.is_broken)
        committed = [file.name for file in self.diff.files if file.status != "D" and not file.is_untracked]
        for protecting in self.book.cued(PathConstraint, [Access.COMMIT]):
            yield from (self.finding(each) for each in judge_commit(protecting, committed) if each.is_broken)
        for name in self.diff.unread:
            yield Finding("content", "unknown", "is too large, so its text was not checked", name, 1)

    def message(self, who: str, subject: Subject, text: str) -> Iterator[Finding]:
        for constraint in self.book.cued(MessageConstraint, ["message"]):
            try:
                if (judgement := judge_message(constraint, subject, text)) and judgement.is_broken:
                    yield self.finding(judgement, who)
            except TooSlow:
                message = f"{who} was not checked, since the pattern of `{constraint.id}` is too slow."
                yield Finding("message", "unknown", message, *self._rule_place(constraint), cause=constraint.id)

    def loosened(self) -> Iterator[Finding]:
        """The change is judged by its own constraints, so a reviewer is told where it has changed them."""
        if all(file.old_name != CONSTRAINTS for file in self.diff.files):
            return
        try:
            before, after = (parse_constraints(read(CONSTRAINTS)) for read in (self.diff.text, self.diff.text_after))
        except LorimerError:
            return  # a change that mends the file has nothing to be compared with
        now = {constraint.id: constraint for constraint in after}
        for old in (each for each in before if each.mode == Mode.DENY):
            if old.id not in now or now[old.id].replace(catches=old.catches, passes=old.passes) != old:
                message = (
                    f"This change {'edits' if old.id in now else 'removes'} the constraint `{old.id}`. {quoted(old)}"
                )
                yield Finding("constraints", "advice", redact(message), CONSTRAINTS, 1, cause=old.id)

    def unforbidden(self) -> Iterator[Finding]:
        """The same for the `forbid` patterns of rules."""
        for file in (file for file in self.diff.files if file.old_name and _is_a_rule(file.old_name)):
            try:
                before = parse_rule("", file.old_name, self.diff.text(file.old_name), []).forbid
                after = parse_rule("", file.name, self.diff.text_after(file.name), []).forbid
            except LorimerError:
                continue  # a change that mends the file has nothing to be compared with
            for pattern in sorted({each.pattern for each in before} - {each.pattern for each in after}):
                message = f"This change no longer forbids `{pattern}`."
                yield Finding("constraints", "advice", redact(message), file.name, 1, cause=pattern)


def _is_a_rule(path: str) -> bool:
    file = classify(path)
    return file.channel.kind == "rules" if file else path.startswith(f"{SOURCE}/") and "/rules/" in path


def _for_a_diff(constraint: Constraint) -> Constraint:
    """A diff shows no command, and has one end."""
    if isinstance(constraint, RequireConstraint):
        return constraint.replace(run=(), before=(END.subject,), before_run=())
    return constraint


def verify(project: Project, base: str | None, *, staged: bool, given: GivenTexts) -> Verified:
    """With a commit message, only that is judged: a `commit-msg` hook runs after the files have been."""
    constraints, settings = _in_force(project)
    spoken = [constraint for constraint in constraints if constraint.mode != Mode.WATCH]
    checked = [_for_a_diff(constraint) for constraint in spoken if _is_in_a_diff(constraint)]
    not_checked = [constraint.id for constraint in spoken if not _is_in_a_diff(constraint)]
    diff = Diff(project, base, staged=staged)
    verifier = _Verifier(diff, book_of(checked))
    if given.message is not None:
        findings = list(verifier.message("This commit", Subject.COMMIT, given.message))
        return Verified(findings, 0, 1, len(checked), not_checked)
    findings = [*verifier.files(), *verifier.loosened(), *verifier.unforbidden()]
    commits, branch = diff.commits(), diff.branch()
    for commit, message in commits:
        findings += verifier.message(f"Commit {commit}", Subject.COMMIT, message)
    if branch and not any(match_name(pattern, branch) for pattern in settings.guards.protected_branches):
        findings += verifier.message("This change", Subject.BRANCH, branch)
    if given.title:
        findings += verifier.message("This change", Subject.TITLE, given.title)
    findings.sort(key=lambda finding: (finding.severity != "error", finding.file, finding.line))
    return Verified(findings, len(diff.files), len(commits), len(checked), not_checked)
