"""The precompiled policy: what the hook needs from the source, rebuilt only when the source has changed."""

from __future__ import annotations

import os

from lorimer import __version__
from lorimer.core.digest import digest
from lorimer.core.files import read_bytes, read_signed, stamp, write_json
from lorimer.core.project import SOURCE, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SCHEMA = 1


def _code_stamp() -> int:
    """Changes when an upgrade brings new settings, even from git under the same version number."""
    return os.stat(os.path.join(os.path.dirname(os.path.dirname(__file__)), "source", "config.py")).st_mtime_ns


def load_policy(project: Project, *, trusted: bool) -> tuple[dict[str, Any], str]:
    """The settings in force, and a notice when the source is broken and they are the last good ones."""
    path = project.worktree_state("policy.json")
    data = read_bytes(project.path(f"{SOURCE}/config.toml"), 1 << 20)
    signature = f"{SCHEMA} {__version__} {trusted} {_code_stamp()} {digest(data or b'')}"
    signature += f" {stamp(project.path(f'{SOURCE}/lock.json'))}" if data and b"packs" in data else ""
    stored = read_signed(path)
    # A fault in a pack's copy can be mended without a change to any file that the signature covers.
    if stored.get("signature") != signature or "/packs/" in stored["notice"]:
        from lorimer.hook.compile_policy import compile_policy

        stored = {"schema": SCHEMA, "signature": signature, **compile_policy(project, data, stored, trusted=trusted)}
        try:
            write_json(path, stored)
        except OSError:
            pass  # slower, but just as right
    return stored["settings"], str(stored.get("notice", ""))
