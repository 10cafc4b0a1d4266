"""The shapes of what a session stores. A value of any other shape is taken as lost, like one that is not JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUMBER = float
FINGERPRINT = {"lines": [str], "matches": [(int, str)]}
_ROWS: dict[str, object] = {
    "made": (str, bool),
    "theirs": (str, NUMBER, [str]),
    "started": (str, NUMBER, str, bool, {str: NUMBER}),
    "ended": (str, NUMBER),
    "advice": (str, str),
    "requests": str,
    "overridden": str,
    "unverified": str,
    "slow-patterns": str,
    "changed": (str, int),
    "gate": str,
    "worktree": str,
    "brief": str,
    "touched": str,
    "claiming": NUMBER,
    "scope": (str, [str]),
    "ticket": (int, [str]),
    "lint": {"session": str, "file": str, "findings": [(str, str, str, bool)]},
    "lint-before": (str, {str: [str]}),
    # The names of the rest end in a hash.
    "before": {"lines": [str], "signatures": {str: str}},
    "after": {
        "made?": str,
        "moved?": str,
        "wrote?": str,
        "approval?": str,
        "snapshot?": frozenset((str, type(None))),
        "forbid?": (str, str, FINGERPRINT),
    },
    "seen": str,
    "sent": {"key": str, "time": NUMBER, "offset": int, "stamp": str, "proof?": (str, str)},
    "read": (str, [int]),
    "tries": (str, str, frozenset((str, NUMBER))),
}


def fits(value: object, shape: Any) -> bool:
    """A shape is a type; a set of choices; a tuple of items; `[item]`; `{str: item}`; or fields, optional with `?`."""
    if shape is str:
        return isinstance(value, str) and "\0" not in value
    if shape is int or shape is NUMBER:
        return isinstance(value, (int, shape)) and 0 <= value < 1 << 62
    if isinstance(shape, type):
        return isinstance(value, shape)
    if isinstance(shape, frozenset):
        return any(fits(value, choice) for choice in shape)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(fits(item, shape[str]) for item in value.values())
    fields = ((name.removesuffix("?"), name.endswith("?"), inner) for name, inner in shape.items())
    return all(fits(value[name], inner) if name in value else optional for name, optional, inner in fields)


def row_shape(file: str) -> object:
    return _ROWS.get(file) or _ROWS.get(file.rpartition("-")[0], object)
