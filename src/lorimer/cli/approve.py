"""`lorimer approve`."""

import click

from lorimer.cli import show
from lorimer.core.errors import LorimerError
from lorimer.core.project import Project
from lorimer.session import log
from lorimer.session.approvals import GRANTED_SECONDS, Approvals
from lorimer.session.log_kind import LogKind


@click.command()
@click.argument("phrase", nargs=-1)
def approve(phrase: tuple[str, ...]) -> None:
    """Show the calls that wait for your approval, and approve one by retyping its phrase. It needs a terminal."""
    if not show.is_interactive():
        raise LorimerError(
            "only a person at a terminal can approve", remedy="Or send the phrase, alone, in the agent's chat."
        )
    project = Project(".")
    with Approvals(project.state) as approvals:
        waiting = approvals.waiting()
    if not waiting:
        show.line("Nothing is waiting for approval in this repository.")
        return
    for request in waiting:
        show.heading(request.what)
        show.line(f"  asked by {request.host} in {request.cwd}")
        for sentence in filter(None, [*(f"{reason}." for reason in request.reasons), request.undo]):
            show.line(f"  {sentence}")
        show.line(f"  phrase: {request.phrase}")
    typed = " ".join(phrase) or click.prompt("\nRetype a phrase to approve that call")
    with Approvals(project.state) as approvals:
        granted = approvals.grant(typed) or approvals.grant(f"approve {typed}")
    if granted is None:
        raise LorimerError("that is not the phrase of a waiting call, so nothing was approved")
    log.write(
        project.state,
        {"event": LogKind.APPROVE, "host": granted.host, "session": granted.session, "granted": granted.what},
    )
    show.line(f"Approved, once, for {GRANTED_SECONDS // 60} minutes. Tell the agent to try again.", "green")
