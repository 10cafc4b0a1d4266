"""Hosts that read hooks only at the top of a repository, and so miss those of a project in a subfolder."""

import os
from collections.abc import Iterator

from lorimer.app.doctor.context import Context
from lorimer.app.doctor.settings import github_hooks, has_ours
from lorimer.app.doctor.trust import severity_for
from lorimer.core.finding import Finding
from lorimer.core.project import Project
from lorimer.hosts.launch import HOOKS_AT_TOP


def hooks_root(project: Project, host: str) -> str:
    """The folder in which the host looks for hook files."""
    return project.checkout.root if project.checkout and host in HOOKS_AT_TOP else project.root


def not_at_top(host: str, path: str) -> Finding:
    message = "reads hooks only at the top of the repository, and this project is in a subfolder"
    return Finding("subfolder", severity_for(host), message, remedy=f"Copy {path} there, and commit it.", host=host)


def check(context: Context) -> Iterator[Finding]:
    for channel, hosts in context.channels.items():
        for host in hosts:
            top = hooks_root(context.project, host)
            read = [os.path.join(top, channel.path), *github_hooks(top)]
            if top != context.project.root and not any(map(has_ours, read)):
                yield not_at_top(host, channel.path)
