"""The checkable form of an instruction, and the one engine that judges a call, a transcript and a diff by it."""

import os

from lorimer.core.project import SOURCE, Project

NAME = "constraints.toml"
CONSTRAINTS = f"{SOURCE}/{NAME}"
IF_UNMERGED = "Run `lorimer sync --apply` before `git add`: it keeps both sides' changes."


def constraint_files(project: Project) -> list[str]:
    """The project's own and its packs', as far as they are there."""
    packs = project.path(f"{SOURCE}/packs")
    names = sorted(os.listdir(packs)) if os.path.isdir(packs) else []
    paths = [project.path(CONSTRAINTS), *(os.path.join(packs, name, NAME) for name in names)]
    return [path for path in paths if os.path.lexists(path)]
