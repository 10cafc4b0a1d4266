"""The first edit of a generated file is denied, and the denial names the source to edit instead."""

from __future__ import annotations

import os

from lorimer.core.files import read_bytes
from lorimer.core.project import SOURCE
from lorimer.core.wording import listed
from lorimer.guards.call import GENERATED, Call, as_text
from lorimer.session.context import ATTEMPTS, Attempt
from lorimer.session.remark import signed

RULE = "generated_files"
_MAX_LOCK_BYTES = 16 << 20


def _generated(call: Call) -> dict[str, str]:
    """The generated files that the call writes, each with its source if the lock has it.

    Links are followed first, so a write through a link to a person's own file is none of these.
    """
    data = read_bytes(call.project.path(f"{SOURCE}/lock.json"), _MAX_LOCK_BYTES) or b""
    named = [path for path in call.project_files if os.fsencode(f'"{path}"') in data and not path.startswith(SOURCE)]
    if not named:
        return {}
    import json

    try:
        files = json.loads(as_text(data))["files"]
        return {path: str(files[path].get("source", "")) for path in named if path in files}
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return {}  # `sync` and `doctor` report a broken lock


def _marked(text: str) -> list[tuple[str, str]]:
    """Each source file that a text names, and the text that came from it."""
    pieces = (piece.partition(" -->") for piece in text.split(GENERATED)[1:])
    return [(source, body) for source, _, body in pieces if not source.startswith("the ")]


def _sources(call: Call, path: str) -> list[str]:
    marked = _marked(call.file_text(path))
    if marked:
        after = call.edited_text(path)
        changed = [source for source, body in marked if after is not None and body.strip() not in after]
        return list(dict.fromkeys(changed or [source for source, _ in marked]))
    folder = path
    while folder := folder.rpartition("/")[0]:
        for skill, _ in _marked(call.file_text(f"{folder}/SKILL.md"))[:1]:
            is_skill = skill.lower().endswith("/skill.md")
            return [skill.rpartition("/")[0] + path[len(folder) :] if is_skill else skill]
    return []


def _is_first_try(call: Call, path: str) -> bool:
    """A second delivery of one event is no retry."""
    key, delivery = f"{RULE} {path}", call.event.delivery
    if earlier := [row for row in call.context.read(ATTEMPTS) if row.key == key]:
        return bool(delivery) and earlier[0].delivery == delivery
    call.context.add(ATTEMPTS, Attempt(key=key, call="", delivery=delivery or ""))
    return True


def check(call: Call) -> None:
    files = {path: source for path, source in _generated(call).items() if _is_first_try(call, path)}
    if not files or not call.session.can_remember():
        return
    lines = []
    for path, recorded in list(files.items())[:5]:
        sources = [recorded] if recorded else _sources(call, path)
        lines.append(f"{path} is generated from {listed(sources) or f'the source (see {SOURCE}/config.toml)'}.")
    call.verdict.deny(
        RULE,
        signed(
            RULE,
            f"nothing was written. {' '.join(lines)} Make the change there, then run "
            "`lorimer sync --apply`. If you do mean to edit the generated file, repeat the call; "
            "`lorimer sync --adopt` then moves the edit into the source.",
        ),
    )
