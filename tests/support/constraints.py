"""Writes constraints, and past sessions for them to be replayed on."""

import itertools
import time

import tomlkit

from lorimer.core.clock import timestamp
from tests.support.transcript_records import add, answer, call, result

FILE = ".lorimer/constraints.toml"
NO_NPM = {"id": "no-npm", "kind": "command", "file": "AGENTS.md", "sentence": "Use pnpm, never npm.", "run": ["npm"]}
TESTED = {"id": "tested", "kind": "require", "paths": ["src/"], "run": ["make test"], "before": ["commit", "end"]}
TOO_SLOW = {"id": "slow", "kind": "message", "must_not": "(a+)+$"}
BACKTRACKED = "a" * 60 + "!"
DAY = 86_400
_numbers = itertools.count()


def toml_of(*constraints):
    return tomlkit.dumps({"constraint": list(constraints)})


def constrain(box, *constraints):
    box.write({FILE: toml_of(*constraints)})


def commit_at(box, days_ago, files):
    date = f"{int(time.time() - days_ago * DAY)} +0000"
    box.env |= {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    box.commit(files)
    del box.env["GIT_AUTHOR_DATE"], box.env["GIT_COMMITTER_DATE"]


def past_session(box, name, *steps, days_ago=1, ends=True, file="", **more):
    """A step is a command, or a tool's name and arguments, then perhaps the text of its failure. Nothing is run."""
    start, records = time.time() - days_ago * DAY, []
    for number, step in enumerate([*steps, None] if ends else steps):
        shared = {"sessionId": name, "timestamp": timestamp(start + number)} | more
        if step is None:
            records.append(answer(box, "end", 1, {"type": "text", "text": "Done."}, **shared))
            continue
        tool, given, *failure = ("Bash", {"command": step}) if isinstance(step, str) else step
        call_id = f"call-{next(_numbers)}"
        records.append(answer(box, call_id, 1, call(call_id, tool, **given), **shared))
        records.append(result(call_id, "".join(failure), failed=bool(failure)))
    return add(box, file or name, *records)


def edit(path, old="a", new="b"):
    return "Edit", {"file_path": path, "old_string": old, "new_string": new}
