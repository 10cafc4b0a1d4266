"""Agent Trace records as files, one for each commit."""

import json
import os
from typing import Any

from lorimer.core import transaction
from lorimer.core.errors import ConflictError
from lorimer.core.redact import redact


def redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: redacted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _stored(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def write_traces(records: list[dict[str, Any]], folder: str) -> list[str]:
    """The files that were made or changed. Only an earlier record of the same commit is ever replaced."""
    if not records:
        return []
    os.makedirs(folder, exist_ok=True)
    with transaction.exclusive(folder) as plan:
        for record in map(redacted, records):
            name = f"{record['vcs']['revision']}.json"
            blob = plan.read(name)
            before = _stored(blob.data) if blob else None
            if before is not None and before.get("vcs") != record["vcs"]:
                remedy = "Move it, or choose another --output."
                raise ConflictError("is not this commit's record", file=os.path.join(folder, name), remedy=remedy)
            if before != record:
                plan.write(name, json.dumps(record, indent=2).encode() + b"\n")
        transaction.apply(plan)
    return [os.path.join(folder, change.path) for change in plan.changes]
