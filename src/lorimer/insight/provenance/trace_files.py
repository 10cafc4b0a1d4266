"""Agent Trace records as files, one for each commit."""

import json
import os
from typing import Any

from lorimer.core import transaction
from lorimer.core.errors import ConflictError
from lorimer.core.redact import redact_all
from lorimer.session.provenance import SCHEMA
from lorimer.session.shapes import fits


def _stored(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _is_earlier_form(before: dict[str, Any], record: dict[str, Any]) -> bool:
    """Other tools write Agent Trace too, and a later version may hold more than this one can carry over."""
    is_ours = fits(before, {"metadata": {"lorimer": {"schema": int}}})
    return is_ours and before["metadata"]["lorimer"]["schema"] == SCHEMA and before.get("vcs") == record["vcs"]


def write_traces(records: list[dict[str, Any]], folder: str) -> list[str]:
    """The files that were made or changed. Only an earlier record of the same commit is ever replaced."""
    if not records:
        return []
    os.makedirs(folder, exist_ok=True)
    with transaction.exclusive(folder) as plan:
        for record in map(redact_all, records):
            name = f"{record['vcs']['revision']}.json"
            blob = plan.read(name)
            before = _stored(blob.data) if blob else None
            if before is not None and not _is_earlier_form(before, record):
                remedy = "Move it, or choose another --output."
                raise ConflictError(
                    "is not Lorimer's record of this commit", file=os.path.join(folder, name), remedy=remedy
                )
            if before != record:
                plan.write(name, json.dumps(record, indent=2).encode() + b"\n")
        transaction.apply(plan)
    return [os.path.join(folder, change.path) for change in plan.changes]
