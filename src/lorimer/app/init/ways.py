"""The three ways in. Each is only a value of `source.places` and of `sync.outputs`."""

from dataclasses import replace
from typing import Literal

import tomlkit

from lorimer.core.errors import ConflictError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.source.compose import read_config
from lorimer.source.config_editing import editing_config
from lorimer.source.lock import Lock
from lorimer.source.marked import BLOCK
from lorimer.source.model import SourceScope
from lorimer.source.settings import Outputs, Settings
from lorimer.sync.importer.scan import Scan
from lorimer.sync.overlay import Overlay
from lorimer.sync.run import plan_sync

Way = Literal["guards-only", "in-place", "central"]
WAYS: dict[Way, str] = {
    "guards-only": "Only settings and hook entries are written.",
    "in-place": "Your files stay the source, where they are. Each agent also gets what it lacks.",
    "central": f"Your files move into {SOURCE}/, and every agent's are generated from there.",
}


def way_of(settings: Settings) -> Way:
    if settings.sync.outputs == "none":
        return "guards-only"
    return "in-place" if settings.source.is_in_place else "central"


def set_outputs(plan: Plan, outputs: Outputs) -> None:
    if read_config(plan).settings.sync.outputs != outputs:
        with editing_config(plan) as document:
            document.setdefault("sync", tomlkit.table())["outputs"] = outputs


def set_places(plan: Plan, places: list[str]) -> None:
    if read_config(plan).settings.source.places != places:
        with editing_config(plan) as document:
            table = document.setdefault("source", tomlkit.table())
            table["places"] = tomlkit.item(places).multiline(len(places) > 2)


def set_way(plan: Plan, way: Way) -> None:
    settings = read_config(plan).settings
    if way == "central":
        set_places(plan, [SOURCE])
    elif not settings.source.is_in_place:
        set_places(plan, [SOURCE, "*"])
    if way != way_of(settings):
        set_outputs(plan, "none" if way == "guards-only" else "copies")


def leave_in_place(plan: Overlay, found: Scan, lock: Lock) -> Scan:
    """Before the files in place are imported: take the blocks out of them, and pass over the links that sync made."""
    if conflicts := plan_sync(plan.copy()).conflicts:
        first = conflicts[0].finding(SourceScope())
        raise ConflictError(f"{first.message}, so nothing was moved", file=first.file, remedy=first.remedy)
    for name in [name for name in lock.files if name.endswith(BLOCK)]:
        plan.remove(name)
        del lock.files[name]
    return replace(found, files=[file for file in found.files if not plan.is_own_link(file.path)])
