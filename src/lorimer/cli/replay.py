"""`lorimer replay`."""

import os
from datetime import datetime

import click

from lorimer import hosts
from lorimer.app import replay as job
from lorimer.app.replay.rules import TeamRules
from lorimer.app.report.days import parse_day
from lorimer.cli import show
from lorimer.core.decode import to_plain
from lorimer.core.folders import home
from lorimer.core.project import Project
from lorimer.core.text import plural

_SHOWN = 3
_WIDTH = 100


def replayed(project: Project, rules: TeamRules, since: float = 0, *, with_guards: bool = True) -> job.Replayed:
    """With progress on a terminal."""
    with show.steps() as step:

        def progress(done: int, total: int) -> None:
            step(f"Replaying transcript {done + 1:,} of {total:,}")

        return job.replay(project, rules, since=since, with_guards=with_guards, progress=progress)


@click.command()
@click.option("--since", default="", metavar="DAY", help="The first day: 2026-12-01, yesterday, 7d or 4w.")
@click.option("--all", "everything", is_flag=True, help="Show every call whole, and the rules that were not checked.")
@show.format_option()
def replay(since: str, everything: bool, output: str) -> int:
    """Show which of the instructions the agents broke in their past sessions. It changes nothing."""
    project, day = Project("."), parse_day(since)
    with show.working("Reading the instructions"):
        rules = TeamRules(project)
    result = replayed(project, rules, datetime.fromisoformat(day).timestamp() if day else 0)
    if output == "json":
        show.as_json(**to_plain(result))
    else:
        _show(result, since=day, everything=everything)
    return 1 if result.violations else 0


def share(broken: int, applied: int) -> str:
    if broken == applied == 1:
        return "the one time it applied"
    return f"{broken:,} of the {plural(applied, 'time')} it applied"


def _day(time: str | None) -> str:
    return str(datetime.fromisoformat(time).astimezone().date()) if time else "unknown"


def _cut(text: str, *, everything: bool) -> str:
    return show.one_line(text, len(text) if everything else _WIDTH)


def _show(result: job.Replayed, *, since: str, everything: bool) -> None:
    show.warnings(result.problems)
    if result.sessions:
        _show_sessions(result)
        _show_rules(result, everything=everything)
        if result.guards:
            show.heading(f"The guards would have asked for approval of {plural(len(result.guards), 'call')}")
            _show_occasions(list(result.guards), everything=everything)
    else:
        _show_places(result, since)
    _show_reach(result, everything=everything)
    if any(not rule.accepted for rule in result.rules):
        show.next_step("`lorimer enforce` lists the rules that can be enforced.")


def _show_places(result: job.Replayed, since: str) -> None:
    show.line(
        f"No agent's transcript has a tool call in this repository{since and f' since {since}'}. Lorimer looked in:"
    )
    rows = [(hosts.adapter(host).row.title, place) for host, places in result.looked_in.items() for place in places]
    show.table([(title, place.replace(home() + os.sep, f"~{os.sep}", 1)) for title, place in rows])


def _show_sessions(result: job.Replayed) -> None:
    sessions, calls = sum(result.sessions.values()), sum(result.calls.values())
    agents = ", ".join(f"{hosts.adapter(host).row.title} {count:,}" for host, count in result.sessions.items())
    first, last = _day(result.first), _day(result.last)
    days = f"on {first}" if first == last else f"from {first} to {last}"
    show.line(f"Replayed {plural(calls, 'call')} in {plural(sessions, 'session')} ({agents}), {days}.")


def _show_rules(result: job.Replayed, *, everything: bool) -> None:
    broken = sorted((rule for rule in result.rules if rule.broken), key=lambda rule: -rule.broken)
    for rule in broken:
        show.line()
        show.line(f" {rule.file}:{rule.line}  {rule.sentence}", "red", label="broken", bold=True)
        show.line(f"  Broken {share(rule.broken, rule.applied)} since {_day(rule.since)}.")
        _show_occasions(
            [each for each in result.violations if each.constraint in rule.constraints], everything=everything
        )
    if held := [rule for rule in result.rules if rule.applied and not rule.broken]:
        show.heading("Held every time")
        rows = [
            (plural(r.applied, "time"), f"{r.file}:{r.line}", _cut(r.sentence, everything=everything)) for r in held
        ]
        show.table(rows, right=[0])
    idle = [rule for rule in result.rules if not rule.applied]
    if idle and everything:
        show.heading("Never applied")
        show.table([(f"{rule.file}:{rule.line}", rule.sentence) for rule in idle])


def _show_occasions(occasions: list[job.PastOccasion], *, everything: bool) -> None:
    shown = occasions if everything else occasions[-_SHOWN:]
    for occasion in reversed(shown):
        call = _cut(occasion.call, everything=everything)
        show.line(f"  {_day(occasion.time)}  {occasion.host}  {call}")
        if not occasion.command or occasion.command not in call:
            show.line(f"              {_cut(occasion.what, everything=everything)}")
    if hidden := len(occasions) - len(shown):
        show.line(f"  and {hidden:,} earlier (--all shows them)")


def _show_reach(result: job.Replayed, *, everything: bool) -> None:
    checked, unchecked = len(result.rules), len(result.unchecked)
    if everything and unchecked:
        show.heading("Not checked")
        show.table([(f"{rule.file}:{rule.line}", rule.sentence) for rule in result.unchecked])
    show.line()
    if not checked + unchecked:
        show.line("No instruction file, such as AGENTS.md or CLAUDE.md, states a rule here.")
        return
    broken, applied = (sum(bool(getattr(rule, count)) for rule in result.rules) for count in ("broken", "applied"))
    counts = f": {broken} broken, {applied - broken} held, {checked - applied} never applied"
    can = f"{checked:,} of {plural(checked + unchecked, 'rule')} can be checked"
    show.line(f"{can}{counts if result.sessions and checked else ''}. {unchecked:,} could not be checked.", bold=True)
    if result.always_on_tokens:
        show.line(
            f"The always-on rules cost about {result.always_on_tokens:,} tokens in each request, "
            f"{result.unchecked_always_on_tokens:,} of them for rules that could not be checked."
        )
