"""Reads a TOML file of the person's own. No error quotes it, since it may hold keys."""

import os

from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.state import check_version
from lorimer.core.text import decode
from lorimer.core.toml import parse_toml

MAX_BYTES = 1 << 20


def read_personal_toml(file: str, schema: int, example: str) -> dict[str, object]:
    """Its top level, with keys in lower case and without `schema`. A missing file is an empty one."""
    data = read_bytes(file, MAX_BYTES + 1)
    if data is None and os.path.lexists(file):
        raise LorimerError("cannot be read", file=file, remedy="Check its permissions.")
    if len(data or b"") > MAX_BYTES:
        raise LorimerError("is larger than 1 MiB", file=file, remedy=example)
    text = decode(data or b"", file)
    try:
        stored = {key.lower(): value for key, value in parse_toml(text, file).items()}
    except LorimerError as error:
        raise LorimerError("is not valid TOML", file=file, line=error.line, remedy=example) from None
    stated = stored.pop("schema", None)
    check_version(stated if stated is None or isinstance(stated, int) else "?", schema, file)  # text is not quoted
    return stored
