"""`lorimer status`."""

import click

from lorimer.app import status as job
from lorimer.app.doctor.liveness import AgentGuards
from lorimer.app.status.week import Week
from lorimer.cli import show
from lorimer.core.decode import to_plain
from lorimer.core.project import Project
from lorimer.core.text import plural, some
from lorimer.hosts.table import HOSTS

_UNKNOWN = "unknown"
_STATES = {
    "live": "live for {}",
    "not_installed": "ready for {}, which this machine does not have",
    "no_hooks": "no hooks exist for {}",
}


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False))
@show.format_option()
def status(path: str, output: str) -> None:
    """Show on one screen whether the guards are live, the files current and the rules kept, and what to do next."""
    with show.steps() as progress:
        found = job.status(Project(path), progress)
    if output == "json":
        show.as_json(**to_plain(found))
        return
    first, *others = _guards(found)
    rows = [("Guards", first), *(("", other) for other in others)]
    if found.is_set_up:
        rows.append(("Outputs", _outputs(found.stale_outputs)))
    rows += [("Audit", _audit(found.audit)), ("This week", _week(found.week)), ("Approvals", _approvals(found))]
    show.line(f"Lorimer in {found.root}", bold=True)
    show.table(rows)
    show.warnings(found.problems)
    if found.next_step:
        show.next_step(found.next_step)
    elif not found.problems:
        show.line("\nNothing needs you.", "green")


def _titles(guards: list[AgentGuards]) -> str:
    return some([HOSTS[each.host].title for each in guards], 6)


def _guards(found: job.Status) -> list[str]:
    if not found.is_set_up:
        own = " and ".join(HOSTS[name].title for name in found.user_hooks)
        return [f"only the built-in ones, in your own settings for {own}" if own else "not installed here"]
    if found.guards is None:
        return [_UNKNOWN]
    lines = []
    for state, words in _STATES.items():
        if alike := [each for each in found.guards if each.state == state]:
            lines.append(words.format(_titles(alike)))
    for reason in dict.fromkeys(each.reason for each in found.guards if each.state == "off"):
        lines.append(f"OFF for {_titles([each for each in found.guards if each.reason == reason])}: {reason}")
    return lines


def _outputs(stale: list[str] | None) -> str:
    if stale is None:
        return _UNKNOWN
    return f"out of date: {some(stale)}" if stale else "current"


def _audit(audit: job.AuditSummary | None) -> str:
    if audit is None:
        return _UNKNOWN
    if audit.score is None:
        return "no instruction file to check"
    return f"{audit.score} of 100" + (f", with {plural(audit.errors, 'error')}" if audit.errors else "")


def _week(week: Week | None) -> str:
    if week is None:
        return _UNKNOWN
    if not week.is_known:
        return "no agent session"
    names = [f"{rule.rule} ({plural(rule.times, 'time')})" for rule in week.broken]
    return f"{plural(len(names), 'rule')} broken: {some(names)}" if names else "no rule broken that can be checked"


def _approvals(found: job.Status) -> str:
    calls = [show.one_line(waiting.what, 50) for waiting in found.approvals]
    return f"{len(calls):,} waiting: {some(calls, 2)}" if calls else "none waiting"
