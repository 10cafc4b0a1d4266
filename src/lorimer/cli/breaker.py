"""`lorimer breaker`."""

from typing import Any

import click

from lorimer.cli import show
from lorimer.core.project import Project
from lorimer.core.text import plural
from lorimer.session import breaker as breakers


@click.command()
@click.argument("action", default="status", type=click.Choice(["status", "reset"]))
@click.option("--session", metavar="ID", help="Only the agent session whose id starts like this.")
@show.format_option()
def breaker(action: str, session: str | None, output: str) -> None:
    """Show why the lint gate has halted an agent session, or let it write again."""
    found = [each for each in breakers.sessions(Project(".").state) if each.id.startswith(session or "")]
    rows: list[dict[str, Any]] = [
        {"session": each.id, "halted": breakers.halt_reason(each) or None} | breakers.tally(each) for each in found
    ]
    for each in found if action == "reset" else []:
        breakers.reset(each)
    if output == "json":
        show.as_json(reset=action == "reset", sessions=rows)
    elif action == "reset":
        show.line(f"Reset {plural(len(rows), 'session')}.", "green")
    elif not rows:
        show.line("No session is halted: the lint gate has checked none here.")
    for row in rows if (action, output) == ("status", "text") else []:
        state = f"halted after {row['halted']}" if row["halted"] else "running"
        show.line(f"{row['session']}: {state} ({row['critical']} critical, {plural(row['warnings'], 'warning')})")
