"""One audit. A check is made of kinds of claim, of a function in CHECKS, or of both."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from lorimer.audit import semantic, servers, skills, suppress
from lorimer.audit.base import find_base
from lorimer.audit.claims.examine import examine
from lorimer.audit.claims.kinds import KINDS
from lorimer.audit.clients import Model
from lorimer.audit.context import AuditContext
from lorimer.audit.fixes import change_of
from lorimer.audit.harness import check as harness
from lorimer.audit.journal import JournalRow
from lorimer.audit.reader import Reader
from lorimer.audit.score import Category, categories, score
from lorimer.core.finding import Finding, Severity
from lorimer.core.plan import Plan
from lorimer.core.redact import redact
from lorimer.core.text import plural
from lorimer.hosts.sparse import hidden_harness

Check = Callable[[AuditContext], list[semantic.Convention] | None]
CHECKS: dict[str, Check] = {
    "file_referenced": skills.check,
    "server_reachable": servers.check,
    "semantic": semantic.check,
    "harness": harness.check,
}
SUMMARIES = {
    "path_exists": "A path or glob that the instructions name exists.",
    "command_runs": "A command is declared in the folder where it would run.",
    "symbol_exists": "A function, type, setting, subcommand or option that the repository declared is still there.",
    "stack_current": "The dependencies, tools and versions that the instructions name are those in use.",
    "fact_holds": "Link anchors, the default branch, the repository's address and counts are still right.",
    "file_referenced": "Named skills exist, existing skills are named, and the docs index is complete.",
    "server_reachable": "An MCP server has a valid shape and an executable.",
    "semantic": "The source code keeps the rules.",
    "harness": "The agents' own files load as their authors meant.",
}
_NEEDS_HISTORY = "symbols, tools, versions, counts, and paths and commands that only history shows to be gone"
MAX_DIFFS = 100
_ORDER = ("error", "unknown", "advice", "skipped")


def _folded(findings: list[Finding], severities: tuple[Severity, ...], *, fixes_too: bool) -> list[Finding]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        has_own_cause = finding.cause != f"{finding.file} {finding.message}"
        key = finding.severity, finding.check, finding.cause if has_own_cause else finding.message
        stands_alone = finding.severity not in severities or (finding.fix and not fixes_too)
        groups.setdefault(id(finding) if stands_alone else key, []).append(finding)
    places = ((first, dict.fromkeys((f.file, f.line) for f in (first, *rest))) for first, *rest in groups.values())
    return [replace(first, also=tuple(every)[1:]) for first, every in places]


@dataclass
class Audit:
    every: list[Finding]
    """One for each place."""
    journal: list[JournalRow]
    documents: list[str]
    suppressed: int

    @cached_property
    def findings(self) -> list[Finding]:
        """Advice is given once for each cause. Each wrong line stays a finding, to be annotated and fixed."""
        return _folded(self.every, ("advice",), fixes_too=False)

    @cached_property
    def by_cause(self) -> list[Finding]:
        """For people to read."""
        return _folded(self.every, ("error", "advice"), fixes_too=True)

    @property
    def is_empty(self) -> bool:
        return not self.documents and not self.every

    @property
    def categories(self) -> list[Category]:
        return categories(list(SUMMARIES), self.findings)

    @property
    def score(self) -> int:
        return score(self.categories)

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def audit(
    root: str | Reader,
    *,
    portable: bool = False,
    model: Model | None = None,
    baseline: set[str] | None = None,
    base: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Audit:
    """With `baseline` None, the folder's own baseline file applies, if it has one.

    `base` is a revision: only what changed since counts.
    """
    reader = Reader(root) if isinstance(root, str) else root
    context = AuditContext(reader, portable)
    if base is not None:
        context.base = find_base(context.tree, context.history, base)
    kinds = [kind(context) for kind in KINDS]
    for name in SUMMARIES:
        progress(name)
        for kind in (kind for kind in kinds if kind.check == name):
            examine(context, kind)
        if name in CHECKS:
            _check(context, CHECKS[name], model)
    for file in (f for f in context.agent_files if f.path in reader.unreadable and f.path not in context.dead_links):
        context.report(
            "harness", "advice", file.path, 1, f"{reader.unreadable[file.path]}, so it was not fully checked"
        )
    if context.instructions:
        _say_what_history_lacks(context)
    if hidden := hidden_harness(reader.root):
        message = f"{hidden.message}, which were not checked"
        context.report("harness", "skipped", hidden.file, 1, message, remedy=hidden.remedy)
    if baseline is None:
        has_one = suppress.BASELINE in context.tree.files
        baseline = (
            suppress.parse_baseline(reader.read(suppress.BASELINE) or "", suppress.BASELINE) if has_one else set()
        )
    found = list({(f.check, f.file, f.line, f.message): f for f in context.findings}.values())
    kept = [f for f in found if not suppress.is_ignored(reader, f) and suppress.fingerprint(f) not in baseline]
    kept.sort(key=lambda finding: (_ORDER.index(finding.severity), finding.file, finding.line))
    documents = [document.path for document in context.instructions]
    return Audit(_with_diffs(Plan(reader.root), reader, kept), reader.journal, documents, len(found) - len(kept))


def _check(context: AuditContext, check: Check, model: Model | None) -> None:
    start = len(context.findings)
    if conventions := check(context):
        _judge(context, conventions, model)
    if context.base:
        context.findings[start:] = filter(context.base.is_caused_since, context.findings[start:])


def _say_what_history_lacks(context: AuditContext) -> None:
    reader = context.reader
    if reader.git_failure:
        message = f"git's evidence is missing, so some findings may be too ({reader.git_failure.message})"
        remedy, cause = "Audit a full clone that git can read.", "git"
    elif not reader.has_git:
        message, remedy, cause = (
            f"there is no git history, so {_NEEDS_HISTORY} were not checked",
            "Audit a full clone.",
            "history",
        )
    elif reader.is_shallow:
        message = f"the clone is shallow, so {_NEEDS_HISTORY} were checked only as far back as it goes"
        remedy, cause = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`.", "history"
    else:
        return
    context.report("path_exists", "skipped", context.instructions[0].path, 1, message, remedy=remedy, cause=cause)


def _judge(context: AuditContext, conventions: list[semantic.Convention], model: Model | None) -> None:
    if model:
        from lorimer.audit.judge import Judge

        Judge(context, model).run(conventions)
    else:
        message = f"{plural(len(conventions), 'convention')} can only be judged by a model"
        context.report(
            "semantic", "skipped", conventions[0].document.path, conventions[0].line, message, remedy="Add --model."
        )


def _with_diffs(plan: Plan, reader: Reader, findings: list[Finding]) -> list[Finding]:
    """Each diff costs as much as its whole file, so only a file's first fixes get one."""
    result, fixes_in = [], Counter[str]()
    for finding in findings:
        if finding.fix:
            fixes_in[finding.file] += 1
        if finding.file in reader.unreadable:
            result.append(replace(finding, fix=None))
        else:
            result.append(_with_diff(plan, finding) if fixes_in[finding.file] <= MAX_DIFFS else finding)
    return result


def _with_diff(plan: Plan, finding: Finding) -> Finding:
    if finding.fix is None:
        return finding
    if (change := change_of(plan, finding)) is None:
        return replace(finding, fix=None)
    # A diff must apply as it is, so one that would show a secret is not shown at all.
    diff = next((text for context in (3, 1) if redact(text := change.diff(context)) == text), "")
    return replace(finding, fix=replace(finding.fix, diff=diff))
