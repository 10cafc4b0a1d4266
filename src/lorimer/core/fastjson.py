"""JSON for the hook path. Importing `json` pulls in `re`, which costs as much as starting Python."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


_scan: Any = make_scanner(_Options)  # type: ignore[arg-type]


def loads(data: str | bytes) -> Any:
    """Parse one JSON value, or raise ValueError."""
    text = data.decode("utf-8", "replace") if isinstance(data, bytes) else data
    text = text.lstrip("\ufeff").strip()
    try:
        value, end = _scan(text, 0)
    except (StopIteration, SystemError, RecursionError) as error:
        # The scanner raises SystemError when `json.decoder`, home of its own exception, is not loaded.
        raise ValueError("not valid JSON") from error
    if end != len(text):
        raise ValueError("not valid JSON")
    return value


def dumps(value: object) -> str:
    """One line of ASCII: Gemini corrupts long raw UTF-8 answers."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(str(key))}:{dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(dumps, value)) + "]"
    if isinstance(value, (int, float)):
        return repr(value) if value - value == 0 else "null"
    raise TypeError(f"cannot write {type(value).__name__} as JSON")
