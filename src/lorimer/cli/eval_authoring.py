"""`lorimer eval new` and `lorimer eval --coverage`."""

import click

from lorimer.core.project import Project

AUTHORING: list[click.Command] = []


def show_coverage(project: Project, since: str, output: str) -> int:
    raise NotImplementedError
