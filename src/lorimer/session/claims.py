"""Who works on which branch. One file serves all of a repository's worktrees: read freely, changed under a lock."""

from __future__ import annotations

import os
import time

from lorimer.core.clock import timestamp
from lorimer.core.files import FolderLock, make_private_folder, read_bytes, read_json, write_json
from lorimer.core.project import Checkout
from lorimer.session.process import has_ended
from lorimer.session.shapes import NUMBER, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Claim = dict[str, Any]

LIFE_SECONDS = 24 * 3600
_CLAIM = {
    **dict.fromkeys(("branch", "worktree", "session", "host", "name", "task", "process"), str),
    **dict.fromkeys(("claimed_at", "renewed_at"), NUMBER),
    "idle": bool,
    "guest": bool,
}


def branch_of(checkout: Checkout | None) -> str:
    """Empty when HEAD is detached."""
    if checkout is None:
        return ""
    head = os.fsdecode(read_bytes(os.path.join(checkout.git_dir, "HEAD"), 4096) or b"").strip()
    if head.endswith("/.invalid"):  # the reftable format keeps HEAD elsewhere
        from lorimer.core.git import git

        head = f"ref: {git(checkout.root, 'symbolic-ref', '-q', 'HEAD')}"
    return head[16:] if head.startswith("ref: refs/heads/") else ""


def new_claim(branch: str, worktree: str, **who: str) -> Claim:
    """With no `session` it is a person's. With no branch it only says that the session is live."""
    now = time.time()
    claim: Claim = {"branch": branch, "worktree": worktree, "claimed_at": now, "renewed_at": now}
    return (
        claim
        | dict.fromkeys(("session", "host", "name", "task", "process"), "")
        | who
        | {
            "idle": False,
            "guest": False,
        }
    )


def holder(claim: Claim) -> str:
    if not claim["session"]:
        return str(claim["name"])
    task = f", task {claim['task']}" if claim["task"] else ""
    return f"{claim['host'] or 'agent'} session {claim['session'][:36]}{task}"


def described(claim: Claim) -> str:
    since = timestamp(min(claim["claimed_at"], time.time()))[:16].replace("T", " ")
    return f"{holder(claim)} (in {claim['worktree']}, since {since} UTC)"


def _is_live(claim: Claim) -> bool:
    is_young = abs(time.time() - claim["renewed_at"]) < LIFE_SECONDS
    return is_young and os.path.isdir(claim["worktree"]) and not has_ended(claim["process"])


class Claims:
    """A branch's first claim holds it. Later ones are guests whom the person let in, and the next in line.

    To change them, use it as a context manager.
    """

    def __init__(self, state: str) -> None:
        self.folder = os.path.join(state, "claims")
        self.path = os.path.join(self.folder, "claims.json")
        self._lock = FolderLock(self.folder)
        self.all = self._read()

    def _read(self) -> list[Claim]:
        stored = read_json(self.path).get("claims")
        return [row for row in (stored if isinstance(stored, list) else []) if fits(row, _CLAIM) and _is_live(row)]

    def __enter__(self) -> Claims:
        make_private_folder(self.folder)
        self._lock.__enter__()
        self.all = self._read()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            write_json(self.path, {"schema": 1, "claims": self.all})
        finally:
            self._lock.__exit__()

    def on(self, branch: str) -> list[Claim]:
        return [claim for claim in self.all if branch and claim["branch"] == branch]

    def of(self, session: str) -> list[Claim]:
        return [claim for claim in self.all if session and claim["session"] == session]

    def drop(self, claims: list[Claim]) -> None:
        self.all = [claim for claim in self.all if claim not in claims]
