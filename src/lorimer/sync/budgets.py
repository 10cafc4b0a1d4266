"""Checks what each host always carries against the project's budgets."""

from lorimer.core.finding import Finding, Severity
from lorimer.core.text import some
from lorimer.hosts.model import Host
from lorimer.hosts.table import find_hosts
from lorimer.source.config import CONFIG
from lorimer.source.settings import UNITS
from lorimer.sync.run import Sync
from lorimer.sync.view import host_view


def budget_use(sync: Sync, host: Host) -> list[tuple[str, int, int]]:
    """Each unit that has a budget for a host, with how much is used and the limit."""
    budgets, line = sync.harness.config.settings.budgets, sync.harness.config.line_of("budgets")
    named = {find_hosts([name], CONFIG, line)[0]: own for name, own in budgets.items() if isinstance(own, dict)}
    for_all = {unit: limit for unit in UNITS if isinstance(limit := budgets.get(unit), int)}
    limits = for_all | named.get(host, {})
    used = host_view(sync.plan, sync.compiled, host).always_on if limits else {}
    return [(unit, used[unit], limit) for unit, limit in limits.items()]


def over_budget(sync: Sync, severity: Severity) -> list[Finding]:
    rules = [rule for rule in sync.harness.rules if rule.load == "always" and not rule.critical]
    largest = some([rule.slug for rule in sorted(rules, key=lambda rule: -len(rule.body))[:3]])
    remedy = f"Scope rules by path, or mark parts on-demand. The largest: {largest}." if rules else ""
    line, found = sync.harness.config.line_of("budgets"), []
    for host in sync.compiled.hosts:
        for unit, used, limit in budget_use(sync, host):
            if used > limit:
                message = f"{host.name} always carries {used:,} {unit}, over its budget of {limit:,}"
                found.append(Finding("budget", severity, message, CONFIG, line, remedy, host.name, names_host=True))
    return found
