"""`lorimer eval new`: finds the rule, skill or logged event that is named, and drafts its scenarios."""

from typing import Literal

from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.validation import did_you_mean
from lorimer.evals.drafts.events import draft_from_event
from lorimer.evals.drafts.items import drafts_from_rule, drafts_from_skill
from lorimer.evals.drafts.write import write_draft
from lorimer.evals.scenario import load_scenarios
from lorimer.evals.scenario_model import Scenario, WrittenScenario
from lorimer.hosts.places import load_source
from lorimer.session import log_reader
from lorimer.session.event import Decision
from lorimer.session.log_reader import LogRecord
from lorimer.session.log_released import with_fields

DraftSource = Literal["rule", "skill", "event"]


def draft_scenarios(project: Project, kind: DraftSource, name: str) -> list[Scenario]:
    """Returns what was written."""
    paths = [write_draft(project, draft, stem) for stem, draft in _drafts(project, kind, name).items()]
    return [scenario for scenario in load_scenarios(load_source(Plan(project.root))) if scenario.file in paths]


def _drafts(project: Project, kind: DraftSource, name: str) -> dict[str, WrittenScenario]:
    harness = load_source(Plan(project.root))
    if kind == "event":
        record = _event(project, name)
        return {f"event-{record.id[:8]}": draft_from_event(record)}
    rules = {rule.slug: rule for rule in harness.rules if not rule.part_of}
    skills = {skill.slug: skill for skill in harness.skills}
    slug, known = name.removeprefix(f"{kind}s/"), list(rules if kind == "rule" else skills)
    if slug not in known:
        remedy = did_you_mean(slug, known) or "`lorimer eval --coverage` lists them."
        raise LorimerError(f"there is no {kind} `{name}`", remedy=remedy)
    return drafts_from_rule(rules[slug]) if kind == "rule" else drafts_from_skill(skills[slug])


def _event(project: Project, name: str) -> LogRecord:
    records = (record for record in log_reader.read(project.state) if record.decision)
    if name == "last":
        found = [record for record in records if record.decision == Decision.DENY][-1:]
    else:
        found = [record for record in records if record.id.startswith(name)]
    if len(found) != 1:
        remedy = "Give an event's `id` from the log, or `last` for the latest denial."
        raise LorimerError(f"`{name}` names {'several events' if found else 'no event'}", remedy=remedy)
    return with_fields(found[0])
