"""Chooses what to set aside of the files that a sync or an uninstall is about to overwrite."""

from lorimer.core.aside import Aside
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.redact import MASK
from lorimer.core.transaction import unwritable
from lorimer.hosts.table import CHANNELS
from lorimer.source.files import walk
from lorimer.source.marked import file_of
from lorimer.source.servers import MCP
from lorimer.sync.secrets import secrets_in

_SETTINGS = {MCP, *(channel.path for channel in CHANNELS if channel.kind in ("mcp", "hooks"))}


def _without_secrets_that_stay(plan: Plan, path: str, data: bytes) -> bytes:
    """A secret that stays in an agent's settings needs no second copy. Everything else is kept exactly."""
    if path in _SETTINGS and (after := plan.read(path)):
        for secret in secrets_in(path, data):
            if secret in after.data:
                data = data.replace(secret, MASK.encode())
    return data


def set_aside(project: Project, plan: Plan, names: list[str]) -> str:
    """A marked block is kept with its whole file, and a folder with all that it holds. Returns where, if anywhere."""
    aside, disk = Aside(project.state, "sync"), Plan(plan.root)
    paths: list[str] = []
    for path in dict.fromkeys(map(file_of, names)):
        paths += walk(disk, path) if disk.is_folder(path) else [path]
    for path in paths:
        if (blob := disk.read(path)) and not blob.link:
            data = _without_secrets_that_stay(plan, path, blob.data)
            try:
                aside.keep(path, data)
            except OSError as error:
                raise unwritable(error) from None
    return aside.folder
