"""Notes the harness's always-on size and audit score in the log, so that reports can show them over time."""

import contextlib

from lorimer.core.project import Project
from lorimer.session import log
from lorimer.session.log_kind import LogKind
from lorimer.sync.run import Sync
from lorimer.sync.view import host_view


def always_on_tokens(sync: Sync) -> int:
    """Of the target that carries the most."""
    views = (host_view(sync.plan, sync.compiled, host, foreign=False, start_only=True) for host in sync.compiled.hosts)
    return max(view.always_on["tokens"] for view in views)


def note(project: Project, *, always_on: int | None = None, audit_score: int | None = None) -> None:
    if project.is_set_up:
        with contextlib.suppress(OSError):
            log.write(project.state, {"event": LogKind.MEASURE, "audit_score": audit_score, "always_on": always_on})
