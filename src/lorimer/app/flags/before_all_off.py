"""What a scope had before its kill switch, for as long as that is on."""

import os

from lorimer.core.project import Project
from lorimer.core.record import Record
from lorimer.core.state import StateFile
from lorimer.personal.places import personal_state_folder


class BeforeAllOff(Record):
    flags: dict[str, bool]
    hosts: tuple[str, ...] = ()
    """At user scope, the agents that had the entries for the personal features."""


def before_all_off(project: Project, scope: str) -> StateFile[BeforeAllOff]:
    if scope == "user":  # it can be undone from any folder
        return StateFile(os.path.join(personal_state_folder(), "flags-before-off.json"), BeforeAllOff)
    return StateFile(project.worktree_state(f"flags-before-off-{scope}.json"), BeforeAllOff)
