"""Decodes a record into a Struct of the fields that count. The rest, which is nearly all, is never built.

A name or a path is of any type, since one that is no text only stands for nothing. What is long, or has another shape
in other kinds of record, stays `Raw` until `part` or `whole` is asked for it.
"""

import contextlib
import json
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw

T = TypeVar("T")

MOST_TOKENS = 10**12
Count = Annotated[float, Meta(ge=0, lt=MOST_TOKENS)] | None
NOTHING = Raw(b"null")
_EMPTY = Raw(b"{}")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=str)


def whole(data: str | bytes | Raw) -> Any:
    """Raises ValueError. Broken UTF-8 and raw control characters do not cost a whole record."""
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        text = data if isinstance(data, str) else bytes(data).decode("utf-8", "replace")
    try:
        return _LENIENT.decode(text.lstrip("\ufeff").strip())
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _converted(value: object, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"), type=kind)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def part(data: Raw, kind: type[T]) -> T:
    """Raises ValueError when it has another shape."""
    try:
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError):
        return _converted(whole(data), kind)


def optional_part(data: Raw, kind: type[T]) -> T | None:
    return None if data in (NOTHING, _EMPTY) else part(data, kind)


def required(value: T | None) -> T:
    if value is None:
        raise LookupError("a field is missing")
    return value


def counts(*values: float | None) -> list[int]:
    return [int(value or 0) for value in values]


def decoder(kind: type[T]) -> Callable[[bytes | str], T | None]:
    """It gives None for what is no JSON object. A field of another shape is left out, so each needs a default."""
    decode_quickly = msgspec.json.Decoder(kind).decode

    def decode(line: bytes | str) -> T | None:
        try:
            return decode_quickly(line)
        except (ValueError, RecursionError):
            return _salvaged(line, kind)

    return decode


def _salvaged(line: bytes | str, kind: type[T]) -> T | None:
    try:
        record = whole(line)
    except ValueError:
        return None
    if not isinstance(record, dict):
        return None
    fitting = {}
    for name, value in record.items():
        with contextlib.suppress(ValueError):
            _converted({name: value}, kind)
            fitting[name] = value
    return _converted(fitting, kind)
