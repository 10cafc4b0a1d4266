"""Changes the file at user scope that holds an agent's hooks, and remembers what it takes to leave no trace there."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from lorimer import hosts
from lorimer.core import files, transaction
from lorimer.core.errors import LorimerError
from lorimer.core.folders import ancestors
from lorimer.core.plan import read_blob
from lorimer.core.state import StateFile
from lorimer.hosts.base_dialect import LAUNCHER
from lorimer.personal.places import personal_state_folder


@dataclass(frozen=True)
class SettingsChange:
    host: str
    path: str
    action: str


class AddedSettings(msgspec.Struct):
    """What removing our entries needs to know."""

    empties: dict[str, str] = {}
    """See `PersonalSettings`."""
    grant: str = ""
    """The item that we added to let the agent read the plan templates."""
    folders: list[str] = []
    """The folders that we made."""


UserFileEdit = Callable[[bytes | None, AddedSettings], bytes | None]
"""From the file as it is to the file as it should be, where None is no file. It brings the record up to date."""


class UserFile:
    def __init__(self, host: str) -> None:
        self.host = host
        self.path = hosts.adapter(host).personal_path()
        self.real_path = os.path.realpath(self.path)
        """People keep these files as links into a dotfiles repository."""
        record = os.path.join(personal_state_folder(), f"settings-{host}.json")
        self._record = StateFile(record, AddedSettings, sealed=False)

    def mentions(self, text: str) -> bool:
        """In UTF-8 or UTF-16, with or without escaped slashes, and whether or not the file can be parsed."""
        return text.encode() in (files.read_bytes(self.path) or b"").replace(b"\0", b"").replace(b"\\/", b"/")

    def added(self) -> AddedSettings:
        return self._record.read() or AddedSettings()

    def read(self) -> bytes | None:
        blob = read_blob(self.real_path, self.path)
        return blob.data if blob else None

    def forget_if_unused(self) -> bool:
        """Drop the record once no entry of ours is left, of either kind."""
        if self.mentions(hosts.PERSONAL) or self.mentions(f"$HOME/{LAUNCHER}"):
            return False
        self._record.remove()
        return True

    def change(self, edit: UserFileEdit, *, is_adding: bool) -> SettingsChange | None:
        """The file is written only if it differs, and a link to it stays a link."""
        folder, name = os.path.split(self.real_path)
        record = self.added()
        record.folders += [above for above in ancestors(folder) if not os.path.lexists(above)]
        files.make_private_folder(folder)
        with transaction.exclusive(folder) as plan:
            blob = plan.read(name)
            data = edit(blob.data if blob else None, record)
            if data is None:
                plan.remove(name)
            else:
                plan.write(name, data)
            if is_adding:
                self._record.write(record)
            try:
                transaction.apply(plan)
            except LorimerError as error:
                error.file = self.real_path
                raise
        if not is_adding:
            self._tidy(record)
        return next((SettingsChange(self.host, self.path, change.action) for change in plan.changes), None)

    def _tidy(self, record: AddedSettings) -> None:
        if not self.forget_if_unused():
            self._record.keep(record)
            return
        for made in record.folders:
            with contextlib.suppress(OSError):
                os.rmdir(made)
