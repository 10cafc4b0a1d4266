"""A person's approvals. Each covers one exact call, in one folder and session, once, for a short time."""

from __future__ import annotations

import os
import time

from lorimer.core.files import FolderLock, make_private_folder, read_json, remove, write_json
from lorimer.session.shapes import NUMBER, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Request = dict[str, Any]

MAX_REQUESTS = 3
WAITING_SECONDS = 30 * 60
GRANTED_SECONDS = 10 * 60
DUPLICATE_SECONDS = 30
"""How long a second delivery of the event that spent an approval is recognised as the same call."""
_WORDS = (
    "amber anchor apple arrow badge basil birch blanket bridge bronze cabin candle canyon carpet cedar cherry cloud "
    "copper coral cotton desert dolphin eagle ember falcon feather forest garden ginger glacier harbor hazel island "
    "jasper kettle lantern lemon maple marble meadow mirror olive orchid otter panda pebble pepper pillow planet "
    "quartz rabbit river saddle silver spruce summit thunder timber tulip valley velvet walnut willow window"
).split()
_REQUEST = {
    **dict.fromkeys(("key", "session", "phrase", "state", "call", "host", "cwd", "undo"), str),
    "what": object,
    "until": NUMBER,
    "reasons": list,
}


def normalise(text: str) -> str:
    """Only a phrase's letters and digits count, so that case, quotes and spacing do not."""
    return " ".join("".join(char if char.isalnum() else " " for char in text.lower()).split())


def _new_phrase() -> str:
    dice = os.urandom(4)
    return f"approve {_WORDS[dice[0] % 64]} {_WORDS[dice[1] % 64]} {100 + (dice[2] * 256 + dice[3]) % 900}"


class Approvals:
    """Use it as a context manager: the requests are read under a lock, and written back on the way out."""

    def __init__(self, state: str) -> None:
        self.folder = os.path.join(state, "approvals")
        self.path = os.path.join(self.folder, "requests.json")
        self.requests: list[Request] = []
        self._lock = FolderLock(self.folder)

    def __enter__(self) -> Approvals:
        make_private_folder(self.folder)
        self._lock.__enter__()
        stored = read_json(self.path).get("requests")
        valid = (request for request in (stored if isinstance(stored, list) else []) if fits(request, _REQUEST))
        self.requests = [request for request in valid if request["until"] > time.time()]
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self.requests:
                write_json(self.path, {"schema": 1, "requests": self.requests})
            else:
                remove(self.path)
        finally:
            self._lock.__exit__()

    def find(self, key: str, state: str) -> Request | None:
        return next((request for request in self.requests if (request["key"], request["state"]) == (key, state)), None)

    def waiting(self) -> list[Request]:
        return [request for request in self.requests if request["state"] == "waiting"]

    def open(self, key: str, session: str, details: Request) -> Request:
        request: Request = {"key": key, "session": session, "phrase": _new_phrase(), "state": "waiting"}
        request |= dict.fromkeys(("call", "host", "cwd", "undo", "what"), "") | {"reasons": []} | details
        request["until"] = time.time() + WAITING_SECONDS
        self.requests.append(request)
        return request

    def grant(self, message: str, session: str | None = None) -> Request | None:
        """Approve the request whose phrase is the whole message. In a chat, only the same session's can be meant."""
        said = normalise(message[:200])
        for request in self.waiting():
            if request["phrase"] == said and len(message) <= 200 and session in (None, request["session"]):
                request.update(state="granted", until=time.time() + GRANTED_SECONDS)
                return request
        return None

    def void_mentioned(self, text: str) -> list[Request]:
        """An agent could feed a phrase back as if it were the person, so one that passes through a tool is dead."""
        lowered = text.lower()
        suspects = [r for r in self.requests if r["state"] != "spent" and r["phrase"].rpartition(" ")[2] in lowered]
        squeezed = "".join(filter(str.isalnum, lowered)) if suspects else ""
        void = [
            request for request in suspects if request["phrase"].replace(" ", "").removeprefix("approve") in squeezed
        ]
        self.requests = [request for request in self.requests if request not in void]
        return void

    def spend(self, key: str, call: str) -> tuple[Request, bool] | None:
        """The approval that covers a call, and whether this is the first delivery of that call."""
        for request in self.requests:
            if call and (request["key"], request["state"], request.get("call")) == (key, "spent", call):
                return request, False
        if granted := self.find(key, "granted"):
            granted.update(state="spent", call=call, until=time.time() + DUPLICATE_SECONDS)
            return granted, True
        return None

    def finish(self, key: str) -> None:
        self.requests = [request for request in self.requests if (request["key"], request["state"]) != (key, "spent")]
