"""Copies of whatever the editor replaced, removed or discarded."""

import glob
import os
from dataclasses import dataclass

from lorimer.app.editor.areas import PERSONAL
from lorimer.core import files
from lorimer.core.aside import unlabelled_copies
from lorimer.core.errors import LorimerError
from lorimer.core.folders import state_home
from lorimer.core.project import Project
from lorimer.core.text import decode
from lorimer.personal.places import personal_state_folder

_RELEASED_TEMPLATES = "replaced-templates"
"""Where version 0.1 kept a template that was reset."""


@dataclass(frozen=True)
class KeptCopy:
    of: str
    location: str
    at: float


def list_copies(project: Project) -> list[KeptCopy]:
    """This project's and the person's own, the newest first. Those of a sync or a task have a label."""
    names = unlabelled_copies(project.state) | unlabelled_copies(personal_state_folder())
    for path in glob.glob(os.path.join(glob.escape(state_home()), _RELEASED_TEMPLATES, "*")):
        names[path] = f"{PERSONAL}/templates/{os.path.basename(path).partition('-')[2]}"
    return sorted((KeptCopy(of, path, os.path.getmtime(path)) for path, of in names.items()), key=lambda c: -c.at)


def read_copy(project: Project, location: str) -> str:
    if not any(copy.location == location for copy in list_copies(project)):
        raise LorimerError("is not a copy that the editor kept", file=location)
    return decode(files.read_bytes(location) or b"", location)
