"""Reads a JSONL transcript from where it was left, in bounded memory."""

from __future__ import annotations

import functools
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO, Generic, TypeVar

from lorimer.core.digest import digest
from lorimer.hosts.transcripts.calls import CallReader, Happening
from lorimer.hosts.transcripts.model import MISSHAPEN, Cursor, Item, Transcript, Wanted

MAX_LINE = 4 << 20
"""In a longer line, long strings are cut before it is parsed."""
MAX_STRING = 8192
_CHUNK = 1 << 20
_AT_ONCE = 1 << 17
"""Each step is taken for so many bytes of lines before the next, which keeps its code in the processor's cache."""
_CHECKED = 1024
_NEWLINE = ord("\n")

R = TypeVar("R")


@dataclass(frozen=True)
class RecordFormat(Generic[R]):
    decode: Callable[[bytes], R | None]
    """Gives None for a line that is no JSON object."""
    parse: Callable[[R, Cursor, str], Iterable[Item]]
    """Takes a record, the cursor and the file's path. Raises one of MISSHAPEN for a record that it does not know."""
    call_reader: Callable[[str], CallReader[R]]
    """Takes the file's path."""


def files_under(folder: str, *endings: str) -> Iterator[str]:
    """Links to folders are followed at the top level only, so there can be no loop."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return
    for path in (os.path.join(folder, name) for name in names):
        if path.endswith(endings):
            yield path
        else:
            for parent, _, inner in os.walk(path):
                yield from (os.path.join(parent, name) for name in inner if name.endswith(endings))


def transcripts(paths: Iterable[str], form: RecordFormat[R]) -> list[Transcript]:
    """Oldest first, so that an original tends to come before its copies."""
    found = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
            read = _read_document if path.endswith(".json") else _read_lines
            items, calls = functools.partial(read, path, form), functools.partial(_read_calls, path, form)
            found.append(Transcript(path, stamp, status.st_mtime, items, calls, status.st_size))
    return sorted(found, key=lambda transcript: (transcript.modified, transcript.name))


def _read_lines(path: str, form: RecordFormat[R], cursor: Cursor, wanted: Wanted) -> Iterator[Item]:
    with open(path, "rb", buffering=1 << 16) as file:
        if cursor.offset and _check(file, cursor.offset) != cursor.check:
            cursor.rewind()
        file.seek(cursor.offset)
        cursor.unfinished = False
        yield from _items(_lines(file, form, cursor), form, cursor, path, wanted)
        cursor.offset = file.tell()
        cursor.check = _check(file, cursor.offset)


def _read_document(path: str, form: RecordFormat[R], cursor: Cursor, wanted: Wanted) -> Iterator[Item]:
    cursor.rewind()
    with open(path, "rb") as file:
        yield from _items(_document(file), form, cursor, path, wanted)


def _lines(file: BinaryIO, form: RecordFormat[R], cursor: Cursor) -> Iterator[list[bytes]]:
    """Those that are not blank, some at a time. The file is left before a line that is still being written."""
    lines, size = [], 0
    while line := file.readline(MAX_LINE):
        if line[-1] != _NEWLINE:
            start, ended = file.tell() - len(line), False
            if len(line) == MAX_LINE:
                line, ended = _outline(line, file.readline)
            if not ended and form.decode(line) is None:
                cursor.unfinished = not line.isspace()
                file.seek(start)
                break
        if not line.isspace():
            lines.append(line)
            size += len(line)
        if size > _AT_ONCE:
            yield lines
            lines, size = [], 0
    yield lines


def _document(file: BinaryIO) -> Iterator[list[bytes]]:
    yield [_outline(file.read(_CHUNK), file.read, to_end=True)[0]]


def _items(
    texts: Iterable[list[bytes]], form: RecordFormat[R], cursor: Cursor, path: str, wanted: Wanted
) -> Iterator[Item]:
    """What comes before a part that is not understood is kept."""
    parse, placed = form.parse, False
    for some in texts:
        items: list[Item] = []
        cursor.lines += len(some)
        for record in list(map(form.decode, some)):
            if record is None:
                cursor.torn += 1
                continue
            try:
                items += parse(record, cursor, path)
            except MISSHAPEN:
                cursor.unknown += 1
            if not placed and cursor.folder and not (placed := wanted(cursor.folder)):
                return
        yield from items


def _read_calls(path: str, form: RecordFormat[R], wanted: Wanted, cursor: Cursor) -> Iterator[Happening]:
    reader, placed = form.call_reader(path), False
    with open(path, "rb", buffering=1 << 16) as file:
        texts = _document(file) if path.endswith(".json") else _lines(file, form, cursor)
        for some in texts:
            found: list[Happening] = []
            for record in list(filter(None, map(form.decode, some))):
                try:
                    found += reader.take(record)
                except MISSHAPEN:
                    cursor.unknown += 1
                if not reader.folder:
                    found.clear()
                elif not placed and not (placed := wanted(reader.folder)):
                    cursor.unknown = 0  # it is another project's
                    return
            yield from found


def _check(file: BinaryIO, offset: int) -> str:
    size = min(offset, _CHECKED)
    file.seek(0)
    start = file.read(size)
    file.seek(offset - size)
    return digest(start + file.read(size))


def _outline(chunk: bytes, read: Callable[[int], bytes], *, to_end: bool = False) -> tuple[bytes, bool]:
    """JSON text with its long strings cut (nothing, if it is still too long), and whether its line ended."""
    kept, string, carried, inside = bytearray(), b"", b"", False
    while chunk:
        # With these two escapes spelled another way, every quote that is left opens or closes a string.
        text = (carried + chunk).replace(b"\\\\", b"\\u005c").replace(b'\\"', b"\\u0022")
        text, carried = (text[:-1], b"\\") if text.endswith(b"\\") else (text, b"")
        parts = text.split(b'"') if len(kept) <= 4 * MAX_LINE else []
        for index, part in enumerate(parts):
            if index and inside:
                kept += b'"' + _whole_escapes(string) + b'"'
                string = b""
            if index:
                inside = not inside
            if inside:
                string += part[: MAX_STRING - len(string)]
            else:
                kept += part
        if chunk.endswith(b"\n") and not to_end:
            break
        chunk = read(_CHUNK)
    return b"" if inside or len(kept) > 4 * MAX_LINE else bytes(kept), bool(chunk)


def _whole_escapes(string: bytes) -> bytes:
    last = string.find(b"\\", MAX_STRING - 6) if len(string) == MAX_STRING else -1
    return string if last < 0 else string[:last]
