"""Generated files that the lock has lost, as after a merge that took one side of it, or a moved folder."""

import os

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.hosts.discover import why_not
from lorimer.source.lock import Lock
from lorimer.sync.importer.scan import listed_files
from lorimer.sync.output import MARKER, MARKER_BYTES, Compiled, is_kept


def find_strays(plan: Plan, compiled: Compiled, lock: Lock) -> list[Finding]:
    """They are never removed: without a hash, nothing shows that they were not edited."""
    known = {*compiled.outputs, *compiled.links, *lock.files, *lock.imported}
    found = []
    for file in listed_files(plan, known):
        if is_kept(file.path, compiled.kept) or why_not(plan, file) or not os.path.isfile(plan.absolute(file.path)):
            continue
        try:
            blob = plan.read(file.path)
        except LorimerError:
            continue
        marker = MARKER.search(blob.data.decode(errors="replace")) if blob and MARKER_BYTES in blob.data else None
        if marker and marker[1].startswith(f"{SOURCE}/"):
            message = f"was generated from {marker[1]}, which no longer leads here, and agents still load it"
            remedy = "Delete it, or list it under `sync.keep`. If its folder has moved, change `folder:` in the source."
            found.append(Finding("stray", "error", message, file.path, remedy=remedy))
    return found
