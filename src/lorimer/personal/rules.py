"""A person's own rules as the hook needs them, compiled again whenever a file has changed."""

from __future__ import annotations

import os

from lorimer import __version__
from lorimer.core.digest import digest
from lorimer.core.files import stamp
from lorimer.core.state import StateFile
from lorimer.core.wildcard import selects
from lorimer.guards.rules import RuleEntry
from lorimer.personal.places import personal_state_folder, rule_files
from lorimer.personal.rule import PersonalRule, PersonalRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from lorimer.guards.call import Rules


def load_personal_rules() -> PersonalRules:
    files = rule_files()
    if not files:
        return PersonalRules()
    cache = StateFile(os.path.join(personal_state_folder(), "rules.json"), PersonalRules)
    signature = digest(ascii([__version__, [(file, stamp(file)) for file in files]]))
    stored = cache.read()
    if stored is None or stored.signature != signature:
        from lorimer.personal.compile_rules import compile_personal

        stored = compile_personal(files).replace(signature=signature)
        cache.keep(stored)
    return stored


def for_host(rules: Iterable[PersonalRule], host: str) -> list[PersonalRule]:
    return [rule for rule in rules if not rule.hosts or host in rule.hosts]


class WithPersonalRules:
    """A project's rules, if any, then the person's path rules."""

    def __init__(self, project_rules: Rules | None, host: str) -> None:
        self._project = project_rules
        self._host = host
        self._scoped: list[PersonalRule] | None = None

    @property
    def _own(self) -> list[PersonalRule]:
        if self._scoped is None:
            self._scoped = [rule for rule in for_host(load_personal_rules().rules, self._host) if rule.scoped]
        return self._scoped

    @property
    def problems(self) -> list[str]:
        return self._project.problems if self._project else []

    def all(self) -> list[RuleEntry]:
        found = self._project.all() if self._project else []
        return [*found, *self._own]

    def for_path(self, relative: str) -> list[RuleEntry]:
        found = self._project.for_path(relative) if self._project else []
        return [*found, *(rule for rule in self._own if selects(rule.globs, relative))]

    def is_for(self, rule: RuleEntry, agent_type: str) -> bool:
        return isinstance(rule, PersonalRule) or (self._project is not None and self._project.is_for(rule, agent_type))

    def text(self, rule: RuleEntry) -> str:
        if isinstance(rule, PersonalRule):
            return rule.body
        return self._project.text(rule) if self._project else ""
