"""Some hosts do not tell a hook which model is at work. Their transcripts do."""

import contextlib
from typing import Any

from lorimer.core.project import Project
from lorimer.session import provenance

_QUERY = """SELECT model FROM usage WHERE host = ? AND session = ? AND model != ''
ORDER BY hour = ? DESC, output_tokens DESC, model LIMIT 1"""


def fill_models(project: Project, records: list[dict[str, Any]]) -> None:
    """Give each record without a model the one that wrote most in its session in that hour, and remember it."""
    if not (missing := [record for record in records if not record["model"] and record["session"]]):
        return
    from lorimer.insight.index import open_index

    with contextlib.suppress(OSError), open_index(project) as db:
        for record in missing:
            if row := db.execute(_QUERY, [record["host"], record["session"], record["time"][:13]]).fetchone():
                record["model"] = row["model"]
                provenance.append(project, "model", {"origin": record["commit"], "model": row["model"]})
