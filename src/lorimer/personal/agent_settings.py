"""Adds our items to lists in a person's JSON settings, and takes them out again without a trace."""

from collections.abc import Callable

from lorimer.core import jsonc
from lorimer.core.errors import LorimerError

Key = tuple[str, ...]


def _bare(text: str) -> str:
    return "".join(text.split())


def _handlers(group: object) -> list[object]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


class PersonalSettings:
    """`empties` holds, by its path, the text of each container that was empty before we filled it.

    That text is all that is needed to restore the file byte for byte. It holds no setting, so no secret is copied.
    """

    def __init__(self, text: str | None, file: str, empties: dict[str, str]) -> None:
        self.document = jsonc.JsonText(text or "", file)
        if not isinstance(self.document.value, dict):
            raise LorimerError("should be a JSON object", file=file, line=1, remedy="Correct it.")
        self.file = file
        self.empties = dict(empties)
        self.text = text
        """None when there should be no file."""

    def _raw(self, key: Key) -> str:
        node = self.document.find(key)
        return self.document.text[node.start : node.end] if key and node else self.text or ""

    def add(self, key: Key, item: object) -> None:
        for above in (key[:length] for length in range(len(key) + 1)):
            if self.text is not None and (self.document.get(above) if above else self.document.value) in ({}, []):
                self.empties["/".join(above)] = self._raw(above)
        self.document.append(key, item)
        self.text = self.document.text

    def find(self, key: Key, is_ours: Callable[[object], bool]) -> list[list[str | int]]:
        """The paths of our items in a list. One that shares a group with the person's own is found inside it."""
        items, found = self.document.get(key), list[list[str | int]]()
        if not isinstance(items, list):
            return found
        for index, item in enumerate(items):
            inner = _handlers(item)
            if is_ours(item) or (inner and all(map(is_ours, inner))):
                found.append([*key, index])
            else:
                found += [[*key, index, "hooks", n] for n, handler in enumerate(inner) if is_ours(handler)]
        return found

    def put(self, key: Key, item: object, is_ours: Callable[[object], bool]) -> None:
        """Ours keeps its place, and a new one goes last: Codex keys its approvals by position."""
        paths = self.find(key, is_ours)
        if not paths:
            self.add(key, item)
            return
        path, wanted = paths[0], item
        if len(path) > len(key) + 1:  # it shares a group with the person's own
            wanted = (_handlers(item) or [item])[0]
        elif _handlers(item) and _handlers(self.document.get(path)):  # the group's other keys are the person's
            path, wanted = [*path, "hooks"], _handlers(item)
        if self.document.get(path) != wanted:
            self.document.set(path, wanted)
            self.text = self.document.text

    def remove(self, key: Key, is_ours: Callable[[object], bool]) -> None:
        paths = self.find(key, is_ours)
        if not paths:
            return
        for path in reversed(paths):
            self.document.remove(path)
        self.text = self.document.text
        for length in range(len(key), -1, -1):
            if not self._tidy(key[:length]):
                break

    def _tidy(self, key: Key) -> bool:
        """Remove a container that is empty now, or put back the empty one that was there. True if it is gone."""
        if (self.document.get(key) if key else self.document.value) not in ({}, []):
            return False
        raw, before = self._raw(key), self.empties.pop("/".join(key), None)
        if before is None and _bare(raw) in ("{}", "[]"):
            if key:
                self.document.remove(key)
            self.text = self.document.text if key else None
            return True
        if before is not None and _bare(raw).replace("{}", "") == _bare(before).replace("{}", ""):
            node, text = self.document.find(key), self.document.text
            self.text = text[: node.start] + before + text[node.end :] if key and node else before
            self.document = jsonc.JsonText(self.text, self.file)
        return False
