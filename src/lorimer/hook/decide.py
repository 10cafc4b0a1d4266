"""Gathers what applies to one event, and asks the guards."""

from __future__ import annotations

import os

from lorimer.core.event import Event, Verdict
from lorimer.core.files import read_bytes
from lorimer.core.flags import Flags
from lorimer.core.project import Project
from lorimer.guards import judge
from lorimer.guards.call import Call
from lorimer.hook.policy import load_policy
from lorimer.hosts.dialects import LAUNCHER, user_settings
from lorimer.session.store import Session


def find_project(cwd: str) -> Project:
    """The project around the call's folder, or the one that the agent was started in if it has wandered off."""
    project = Project(cwd)
    if not project.has_source and (started := os.environ.get("CLAUDE_PROJECT_DIR") or _own_folder()):
        home = Project(started)
        return home if home.has_source else project
    return project


def _own_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return ""


def is_trusted(project: Project, host: str) -> bool:
    """Whether the repository's own settings may loosen the guards.

    Without user-scope hooks, this call came from the repository's settings, which could simply have left it out.
    """
    settings = None if project.is_set_up else user_settings(host)
    return settings is None or LAUNCHER.encode() not in (read_bytes(settings) or b"")


class Decision:
    def __init__(self, event: Event, project: Project) -> None:
        self.event = event
        self.project = project
        self.session = Session(project.state, event.session)
        trusted = is_trusted(project, event.host)
        self.flags = Flags(project, trusted=trusted)
        self.policy, self.problem = load_policy(project, trusted=trusted)

    def notify(self, verdict: Verdict, text: str, key: str = "") -> None:
        """Tell the person, once in each session."""
        if self.session.once(f"notice {key or text}"):
            verdict.notices.append(f"Lorimer: {text}")

    def decide(self, verdict: Verdict) -> None:
        if self.flags.all_off:
            return
        for warning in filter(None, [self.problem, *self.flags.warnings]):
            self.notify(verdict, warning)
        judge(Call(self.event, self.project, self.policy, self.flags, self.session), verdict)
