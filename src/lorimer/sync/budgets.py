"""Checks what each host always carries against the project's budgets."""

from lorimer.core.finding import Finding, Severity
from lorimer.core.text import some
from lorimer.hosts.table import find_hosts
from lorimer.source.config import CONFIG, UNITS
from lorimer.sync.run import Sync
from lorimer.sync.view import host_view


def over_budget(sync: Sync, severity: Severity) -> list[Finding]:
    config, found = sync.harness.config, []
    budgets, line = config["budgets"], config.line_of("budgets")
    named = {find_hosts([name], CONFIG, line)[0]: own for name, own in budgets.items() if isinstance(own, dict)}
    for host in sync.compiled.hosts:
        limits = {unit: budgets[unit] for unit in UNITS if unit in budgets} | named.get(host, {})
        used = host_view(sync.plan, sync.compiled, host).always_on if limits else {}
        for unit in (unit for unit, limit in limits.items() if used[unit] > limit):
            rules = [rule for rule in sync.harness.rules if rule.load == "always" and not rule.critical]
            largest = some([rule.slug for rule in sorted(rules, key=lambda rule: -len(rule.body))[:3]])
            remedy = f"Scope rules by path, or mark parts on-demand. The largest: {largest}." if rules else ""
            message = f"{host.name} always carries {used[unit]:,} {unit}, over its budget of {limits[unit]:,}"
            found.append(Finding("budget", severity, message, CONFIG, line, remedy, host.name))
    return found
