"""Runs a text that is being typed through the parsers that will read it. Nothing is saved."""

import os
import re
import tempfile
from dataclasses import dataclass, field

from lorimer.app.editor.areas import File
from lorimer.app.editor.limits import personal_limits, project_limits
from lorimer.app.editor.reading import encode
from lorimer.core import files
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding, Severity
from lorimer.core.limit import Limit
from lorimer.core.plan import Blob, Plan
from lorimer.core.redact import find_secrets, redact
from lorimer.core.text import printable
from lorimer.core.validation import did_you_mean
from lorimer.evals.lessons.store import parse_lesson
from lorimer.evals.scenario import load_scenarios, parse_scenarios
from lorimer.hook.flags import ALL, FLAGS, Flags, parse_flags
from lorimer.hosts.places import load_source
from lorimer.prose.tokens import estimate_tokens
from lorimer.source.compose import Composition
from lorimer.source.files import read_text
from lorimer.source.marked import file_of
from lorimer.source.parts import split_rule
from lorimer.source.profiles import Profiles
from lorimer.source.rules import parse_rule
from lorimer.sync.run import plan_sync
from lorimer.work.plans import skeleton as plan_skeleton
from lorimer.work.plans.check import read_plan
from lorimer.work.plans.create import DESIGN, REQUIREMENTS, TASKS

_PLACEHOLDERS = ("name", "type", "date", "request")
_MOST_LIMITS = 3


@dataclass(frozen=True)
class Problem:
    severity: Severity
    message: str
    file: str = ""
    line: int = 0
    remedy: str = ""

    @classmethod
    def of(cls, found: Finding | LorimerError) -> "Problem":
        severity, message = found.severity if isinstance(found, Finding) else "error", found.message
        if isinstance(found, Finding) and found.host and not found.names_host:
            message = f"{found.host} {message}"
        file = printable(re.sub(r"\.md#.*", ".md", found.file))  # a part of a rule is shown as the rule
        return cls(severity, printable(redact(message)), file, found.line, found.remedy)


@dataclass
class Checked:
    tokens: int
    """An estimate."""
    problems: list[Problem] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    """The tightest first."""
    outputs: list[str] = field(default_factory=list)
    """The files that sync makes from it."""
    schema: int = 1


def check(file: File, text: str) -> Checked:
    target, plan = file.target(), Plan(file.root)
    result = Checked(estimate_tokens(text))
    try:
        data = encode(file, plan.read(target), text)
        plan.write(target, data)
        _TextChecker(file, plan, read_text(Blob(data), file.path), result).run()
    except LorimerError as error:
        result.problems.append(Problem.of(error))
    result.limits = sorted(result.limits, key=lambda limit: -limit.share)[:_MOST_LIMITS]
    for limit in (limit for limit in result.limits[:1] if limit.is_near):
        where = "over" if limit.share > 1 else "near"
        message = f"{limit.what}: {limit.used:,} {limit.unit} is {where} the limit of {limit.most:,}"
        result.problems.append(Problem("advice", message, remedy=limit.remedy))
    order = ("error", "advice")
    result.problems = sorted(
        dict.fromkeys(result.problems),
        key=lambda p: (order.index(p.severity) if p.severity in order else 2, not p.line, p.line),
    )
    return result


@dataclass
class _TextChecker:
    file: File
    plan: Plan
    text: str
    result: Checked

    def note(self, message: str, at: int = -1, remedy: str = "", severity: Severity = "advice") -> None:
        line = self.text.count("\n", 0, at) + 1 if at >= 0 else 0
        self.result.problems.append(Problem(severity, redact(message), self.file.path, line, remedy))

    def run(self) -> None:
        file, kind = self.file, self.file.area.kind
        if not file.area.is_personal and (secret := next((s for s in find_secrets(self.text) if s.certain), None)):
            self.note("this looks like a secret, and the file is meant to be committed", secret.start, "Take it out.")
        if kind == "rules":
            self.rule()
        elif kind == "templates":
            self.template()
        elif kind == "plans":
            self.work_plan()
        elif kind == "lessons":
            if file.name.lower() != "readme.md":
                parse_lesson(self.text, file.path)
        elif kind == "scenarios":
            parse_scenarios(self.text, file.path)
            load_scenarios(load_source(self.plan))
        elif file.name == "flags.json" and kind == "settings":
            for name in sorted(parse_flags(self.text.encode(), file.path).keys() - {*FLAGS, ALL}):
                self.note(f"unknown flag `{name}` reads as off", self.text.find(name), did_you_mean(name, FLAGS))
        else:
            if kind == "profiles" and "/" not in file.name:
                Profiles(self.plan, Composition.of(self.plan).packs).chain(file.name[:-5].lower(), file.path, 0)
            self.compiled()

    def rule(self) -> None:
        """On its own first, so that a fault in another file hides none in this one."""
        findings: list[Finding] = []
        rule = parse_rule(self.file.slug, self.file.path, self.text, findings)
        self.result.problems += map(Problem.of, findings)
        if not rule.body.strip() and not rule.forbid:
            self.note("the rule has no text yet", remedy="Write it below the second `---`.", severity="info")
        if not self.file.area.is_personal:
            split_rule(rule)
            self.compiled()
            return
        self.result.limits = personal_limits(self.file, rule)
        if rule.forbid:
            self.note("`forbid` is enforced only in a project's rules", self.text.find("forbid"))
        if not Flags(self.file.project).on("personal_rules"):
            self.note("your rules reach no agent yet", -1, "Turn on `personal_rules` in Switches.", "info")

    def compiled(self) -> None:
        file, sync = self.file, plan_sync(self.plan)
        for finding in sync.compiled.findings:
            named = sync.compiled.subjects.get(finding, [])
            if (problem := Problem.of(finding)).file == file.path or file.slug in named:
                self.result.problems.append(problem)
        self.result.limits = project_limits(file, sync)
        made = {file_of(path) for path, output in sync.compiled.outputs.items() if file.path in output.sources}
        made |= {entry.file for entry in sync.compiled.entries if entry.source == file.path}
        self.result.outputs = sorted(made)

    def template(self) -> None:
        if not self.file.area.is_personal:
            return
        for found in re.finditer(r"\{\{ ?(\w+) ?\}\}", self.text):
            if found[1] not in _PLACEHOLDERS and len(self.result.problems) < 20:
                self.note(f"`{found[0]}` is never filled in", found.start(), did_you_mean(found[1], _PLACEHOLDERS))
        if self.file.name.startswith("requirements/") and not plan_skeleton.requirements(self.text):
            self.note("has no numbered requirement, which `plan check` needs", remedy="Start a line with `R1:`.")
        if self.file.name == TASKS and not plan_skeleton.tasks(self.text):
            self.note("has no checkbox, so a plan shows no progress", remedy="Add `- [ ] A step (R1)`.")

    def work_plan(self) -> None:
        """A plan's three files are checked together, and from a folder, so they are copied to a temporary one."""
        folder, _, own = self.file.name.rpartition("/")
        if own not in (REQUIREMENTS, DESIGN, TASKS) or not folder:
            return
        with tempfile.TemporaryDirectory() as copy:
            siblings = {
                n: File(self.file.project, self.file.area, f"{folder}/{n}") for n in (REQUIREMENTS, DESIGN, TASKS)
            }
            for name, sibling in siblings.items():
                if blob := self.plan.read(sibling.target()):
                    files.write_atomic(os.path.join(copy, name), blob.data)
            for f in read_plan(self.file.project, copy).findings:
                path = siblings[os.path.basename(f.file)].path
                self.result.problems.append(Problem(f.severity, redact(f.message), path, f.line, f.remedy))
