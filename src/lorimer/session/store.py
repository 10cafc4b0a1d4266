"""One agent session's folder in the user's state. Hooks run in parallel, so each fact is a file of its own."""

from __future__ import annotations

import os

from lorimer.core.digest import digest
from lorimer.core.files import make_private_folder

MAX_AGE_SECONDS = 30 * 24 * 3600


class Session:
    def __init__(self, state: str, session: str) -> None:
        self.id = session
        self.folder = os.path.join(state, "sessions", digest(session))

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def once(self, key: str) -> bool:
        """True for exactly one of all the calls with this key, however they race. Always, if state is read-only."""
        try:
            make_private_folder(self.folder)
            os.close(os.open(self.path(f"once-{digest(key)}"), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return not os.path.isdir(self.folder)
        except OSError:
            pass
        return True


def forget_old_sessions(state: str, now: float) -> None:
    folder = os.path.join(state, "sessions")
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if now - entry.stat().st_mtime > MAX_AGE_SECONDS:
            import shutil

            shutil.rmtree(entry.path, ignore_errors=True)
