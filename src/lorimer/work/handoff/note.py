"""Writes, reads and checks the HANDOFF block of a worktree's SESSION.md."""

import os
from typing import Any

from lorimer.core import transaction
from lorimer.core.clock import timestamp
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding, Severity
from lorimer.core.git import git, ignored
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.redact import redact
from lorimer.core.text import Saved, load, plural, printable
from lorimer.session import handoff_block as blocks
from lorimer.session.claims import branch_of
from lorimer.session.handoff import FILE, MAX_BYTES, keep_ignored
from lorimer.work.handoff.facts import gate_has_fired, known_facts, session_records

MAX_CHARS = 50_000
WRITE = "lorimer handoff write --status TEXT --next TEXT --blocked none"
_ORDER = (*blocks.REQUIRED, "branch", "commit", "done", "files_touched", "verify_cmd", "failures")


def _open(plan: Plan) -> tuple[str, Saved]:
    """The file, through a link if it is one."""
    path = plan.resolve(FILE)
    if path is None:
        raise LorimerError("leads outside the repository", file=FILE, remedy="Remove the link.")
    blob = plan.read(path)
    if blob and len(blob.data) > MAX_BYTES:
        raise LorimerError("is larger than the limit of 1 MiB", file=FILE, remedy="Move old notes to another file.")
    return path, load(blob.data, FILE) if blob else Saved()


def read(project: Project) -> blocks.Block | None:
    return blocks.find(_open(Plan(project.root))[1])


def _faults(values: dict[str, Any], *, is_large: bool) -> list[tuple[str, str, str]]:
    """The key, the message and the remedy of each."""
    faults = [(key, f"`{key}` is required", f"Run `{WRITE}`.") for key in blocks.REQUIRED if not values.get(key)]
    if is_large:
        lead, remedy = "the change-size gate has fired, so", "Give --done TEXT --why TEXT for each part of the change."
        steps = values.get("done") or []
        faults += [("done", f"{lead} `done` is required, with a `why` for each item", remedy)] * (not steps)
        faults += [("done", f"{lead} `{step['what']}` needs a `why`", remedy) for step in steps if not step["why"]]
    return faults


def _clean(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_clean, value))
    return redact(printable(value.strip())) if isinstance(value, str) else value


def write(project: Project, given: dict[str, Any], session: str = "") -> dict[str, Any]:
    """Replace the block. What is given wins over what the log knows."""
    if len(blocks.as_text(given)) > MAX_CHARS:
        raise LorimerError(f"the handoff is longer than the limit of {MAX_CHARS:,} characters", remedy="Shorten it.")
    records = session_records(project, session)
    is_large = gate_has_fired(project, records)
    facts = known_facts(project, records)
    given = {key: value for key, value in _clean(given).items() if value}
    values = dict.fromkeys(_ORDER) | _clean(facts) | given | {"large_change": is_large, "written_at": timestamp()}
    if faults := _faults(values, is_large=is_large):
        remedies = dict.fromkeys(remedy for _, _, remedy in faults)
        raise LorimerError("; ".join(message for _, message, _ in faults), remedy=" ".join(remedies))
    with transaction.exclusive(project.root) as plan:
        path, saved = _open(plan)
        data = blocks.replace(saved, values)
        if len(data) > MAX_BYTES:
            raise LorimerError("would pass the limit of 1 MiB", file=FILE, remedy="Move old notes to another file.")
        plan.write(path, data)
        keep_ignored(project)
        transaction.apply(plan)
    return {key: value for key, value in values.items() if value}


def exposure(project: Project) -> list[Finding]:
    if project.checkout is None or not os.path.lexists(project.path(FILE)) or ignored(project.root, [FILE]):
        return []
    if git(project.root, "ls-files", "--", FILE):
        message, remedy = "is tracked, so every worktree shares it", f"`git rm --cached {FILE}` keeps it local."
    else:
        message, remedy = "is not ignored by git", f"Add /{FILE} to .git/info/exclude."
    return [Finding("handoff", "advice", message, FILE, remedy=remedy)]


def check(project: Project) -> list[Finding]:
    try:
        block = read(project)
    except LorimerError as error:
        return [Finding("handoff", "error", error.message, FILE, error.line, error.remedy)]
    if block is None:
        return [Finding("handoff", "error", "there is no handoff", FILE, remedy=f"Run `{WRITE}`.")]
    values, records = block.values, session_records(project)
    author = values["session"].get("id") if isinstance(values.get("session"), dict) else None
    is_large = values.get("large_change") is True or (
        gate_has_fired(project, records) and author in (None, records[0]["session"])
    )
    found: list[tuple[Severity, str, str, str]] = [("error", *fault) for fault in _faults(values, is_large=is_large)]
    again, branch = "Check that it still holds, or write it again.", branch_of(project.checkout)
    if values.get("branch") not in (None, "", branch):
        here = f"`{branch}`" if branch else "no branch"
        found.append(("advice", "branch", f"it was written on `{values['branch']}`, and this is {here}", again))
    elif values.get("commit", "").isalnum():
        count = int(git(project.root, "rev-list", "--count", f"{values['commit']}..HEAD") or 0)
        if count:
            found.append(("advice", "commit", f"it is {plural(count, 'commit')} old", again))
    findings = [
        Finding("handoff", severity, message, FILE, block.lines.get(key, block.line), remedy)
        for severity, key, message, remedy in found
    ]
    return findings + exposure(project)
