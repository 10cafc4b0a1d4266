"""Gives a repeated audit the last one's findings, while nothing that it looked at has changed."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lorimer.audit.journal import JournalRow
from lorimer.audit.reader import Reader
from lorimer.audit.run import Audit, audit
from lorimer.core.digest import content_digest, digest
from lorimer.core.finding import Finding, Fix
from lorimer.core.folders import state_home
from lorimer.core.git import Git, GitError
from lorimer.core.state import StateFile

_KEPT = 50
_PROGRAM = str(Path(__file__).parents[2])


@dataclass
class _ShownFix:
    description: str
    safe: bool
    diff: str


@dataclass
class _LastAudit:
    inputs: str
    """The digest of the program, the options, the commit and the files that git lists."""
    paths: list[str]
    programs: list[str]
    answers: str
    """The digest of what those other paths and programs were."""
    findings: list[Finding]
    fixes: list[_ShownFix | None]
    documents: list[str]
    suppressed: int


def _states(root: str, paths: Iterable[str]) -> str:
    states = []
    for path in paths:
        try:
            state = os.stat(f"{root}/{path}")
        except (OSError, ValueError):
            continue
        states.append(f"{path} {state.st_ino} {state.st_size} {state.st_ctime_ns} {state.st_mtime_ns}")
    return content_digest(os.fsencode("\0".join(states)))


def _program_state() -> str:
    paths = []
    for folder, folders, names in os.walk(_PROGRAM):
        folders[:] = [name for name in folders if name != "__pycache__"]
        paths += [f"{folder[len(_PROGRAM) :]}/{name}" for name in names if name.endswith(".py")]
    return _states(_PROGRAM, sorted(paths))


def _answers(root: str, paths: list[str], programs: list[str]) -> str:
    return digest(f"{_states(root, paths)} {[bool(shutil.which(program)) for program in programs]}")


def _asked(journal: list[JournalRow], key: str) -> list[str]:
    return sorted({value for row in journal if isinstance(value := row.arguments.get(key), str)})


def repeated(
    root: str,
    *,
    portable: bool = False,
    baseline: set[str] | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Audit:
    """A kept result is for showing: it has no journal, and its fixes change nothing."""
    run = partial(audit, portable=portable, baseline=baseline, progress=progress)
    options = repr((portable, baseline if baseline is None else sorted(baseline)))
    reader = Reader(root)
    files = reader.files
    try:
        tips = Git(root).text("rev-parse", "HEAD", "--all") if reader.has_git and not reader.is_shallow else ""
    except GitError:  # there is no commit yet, or the audit will report the failure
        tips = ""
    if not tips:
        return run(reader)
    inputs = digest(os.fsencode(f"{_program_state()} {options} {tips} {_states(root, files)}"), 16)
    stored = StateFile(os.path.join(state_home(), "audits", f"{digest(os.fsencode(root))}.json"), _LastAudit)
    last = stored.read()
    if last and last.inputs == inputs and last.answers == _answers(root, last.paths, last.programs):
        fixes = (Fix(fix.description, fix.safe, str, (0, 0), fix.diff) if fix else None for fix in last.fixes)
        findings = [replace(finding, fix=fix) for finding, fix in zip(last.findings, fixes, strict=True)]
        return Audit(findings, [], last.documents, last.suppressed)
    result = run(reader)
    if not any(finding.cause == "git" for finding in result.every):
        _keep(stored, root, inputs, result, set(files))
    return result


def _keep(stored: StateFile[_LastAudit], root: str, inputs: str, result: Audit, listed: set[str]) -> None:
    paths = [path for path in _asked(result.journal, "path") if path not in listed]
    programs = _asked(result.journal, "program")
    findings = [replace(finding, fix=None) for finding in result.every]
    fixes = [_ShownFix(f.fix.description, f.fix.safe, f.fix.diff) if f.fix else None for f in result.every]
    answers = _answers(root, paths, programs)
    stored.keep(_LastAudit(inputs, paths, programs, answers, findings, fixes, result.documents, result.suppressed))
    with suppress(OSError):
        for old in sorted(Path(stored.path).parent.iterdir(), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()
