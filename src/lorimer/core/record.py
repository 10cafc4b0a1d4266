"""Typed records for the hook path, where importing `dataclasses`, `typing` or msgspec would take too long.

Elsewhere, use a dataclass, or a msgspec Struct for what is read from a file.
"""

from enum import Enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Generic, Self, TypeVar, dataclass_transform

    T = TypeVar("T")
else:
    T = object

    class Generic:
        def __class_getitem__(cls, _):
            return cls

    def dataclass_transform(**_):
        return lambda cls: cls


__all__ = ["Generic", "Record", "T", "fields_of", "plain", "rebuild"]


@dataclass_transform(kw_only_default=True)
class Record:
    """Declare fields as in a dataclass. A default is shared between instances, so it must be immutable.

    A module that declares a stored record must not postpone its annotations: `rebuild` reads them.
    """

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and plain(self) == plain(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({plain(self)})"

    def replace(self, **changes: object) -> "Self":
        return type(self)(**vars(self) | changes)


_PLAIN = (str, int, bool, list[str], list[int])
"""JSON gives these as they are."""
_FIELDS: "dict[type, dict[str, Any]]" = {}


def fields_of(kind: type) -> "dict[str, Any]":
    """Each field of a kind of record, with its type."""
    if kind not in _FIELDS:
        bases = reversed(kind.__mro__[:-2])
        _FIELDS[kind] = {name: hint for base in bases for name, hint in base.__annotations__.items()}
    return _FIELDS[kind]


def plain(value: object) -> "dict[str, Any]":
    """A record's fields. This is also the `default` function that lets `json` write records."""
    if not isinstance(value, Record):
        raise TypeError(f"cannot write {type(value).__name__} as JSON")
    return {name: getattr(value, name) for name in fields_of(type(value))}


def _rebuilt_record(kind: type[Record], stored: "dict[str, Any]") -> Record:
    fields = {}
    for name, hint in fields_of(kind).items():
        if name in stored:
            fields[name] = stored[name] if hint in _PLAIN else rebuild(hint, stored[name])
    return kind(**fields)


def rebuild(kind: "Any", value: "Any") -> "Any":
    """A value of a type from the JSON that this program wrote of it. Nothing is checked; `decode.convert` checks."""
    if not isinstance(value, (list, dict)):
        return kind(value) if isinstance(kind, type) and issubclass(kind, Enum) else value
    inner = [argument for argument in getattr(kind, "__args__", ()) if argument is not type(None)]
    container = getattr(kind, "__origin__", None)
    if not inner:
        if isinstance(kind, type) and issubclass(kind, Record) and isinstance(value, dict):
            return _rebuilt_record(kind, value)
        return value
    if container not in (list, tuple, dict):  # `X | None`
        return rebuild(inner[0], value)
    if inner[-1] in _PLAIN and container is not tuple:
        return value
    if isinstance(value, dict):
        return {key: rebuild(inner[1], item) for key, item in value.items()}
    if container is list or inner[-1] is Ellipsis:
        return container(rebuild(inner[0], item) for item in value)
    return tuple(map(rebuild, inner, value))
