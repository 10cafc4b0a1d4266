"""Makes doctor's checks agree with each other: one finding for one fault, and no `ok` or remedy that it belies."""

from dataclasses import replace

from lorimer.app.doctor.liveness import AgentGuards
from lorimer.app.doctor.wiring import Wiring
from lorimer.core.finding import Finding


def _fault(finding: Finding) -> tuple[str, str]:
    return finding.place, finding.message


def each_once(findings: list[Finding]) -> list[Finding]:
    said_better = {_fault(finding.restates) for finding in findings if finding.restates}
    distinct = {(_fault(finding), finding.host): finding for finding in findings}.values()
    return [finding for finding in distinct if _fault(finding) not in said_better]


def after(obstacles: list[Finding], findings: list[Finding]) -> list[Finding]:
    """Sync refuses while one of `obstacles` stands, so a remedy that runs it has to wait."""
    if not obstacles:
        return findings
    first = f"Mend {obstacles[0].place or 'the source'} first."
    return [replace(f, remedy=f"{first} {f.remedy}") if f.runs_sync else f for f in findings]


def really_fired(wiring: Wiring, fired: dict[str, int], guards: list[AgentGuards]) -> dict[str, int]:
    """A hook that answers doctor counts for nothing if its agent would never start it, or if it does nothing."""
    stopped = {each.host for each in guards if each.state == "off"}
    return fired | {channel.path: 0 for channel, served in wiring.channels.items() if stopped.intersection(served)}
