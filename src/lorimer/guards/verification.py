"""Reminds an agent, once, when it commits or stops with changes that no successful check has followed."""

from __future__ import annotations

from lorimer.code.languages import DOCUMENT_ENDS
from lorimer.constraints.checks import CHECKS, reports_success
from lorimer.core.git import Git
from lorimer.guards.call import Call
from lorimer.session.event import EventKind
from lorimer.session.notes import Note
from lorimer.session.remark import signed
from lorimer.shell.effects import Run
from lorimer.shell.patterns import matches

RULE = "verification"
_UNVERIFIED = Note("unverified", str)
_VERIFIED = "verified"
USUAL_CHECKS = (*CHECKS["@tests"], *CHECKS["@lint"], *CHECKS["@types"], "check", "dotnet|mix|swift build")
_SILENT_WHEN_CLEAN = ("tsc", "vue-tsc", "eslint", "flake8")


def is_check(run: Run, patterns: list[str]) -> bool:
    is_builtin = run.words[0] == "test"
    return not is_builtin and any(matches(pattern, run) for pattern in patterns or USUAL_CHECKS)


def _is_check(call: Call, run: Run) -> bool:
    return is_check(run, call.policy.check_commands)


def _has_passed(call: Call) -> bool:
    """`pytest | tail` and `pytest || true` succeed whatever the tests do, so there only the output can tell."""
    checks = [run for run in call.effects.runs if _is_check(call, run)]
    if not (checks and call.host.succeeded(call.event)):
        return False
    output = call.event.result_text
    is_shown = ">" not in (call.event.command or "").replace("2>&1", "")
    if is_shown and not output.strip() and all(run.program in _SILENT_WHEN_CLEAN for run in checks):
        return True
    return any(map(call.effects.must_succeed, checks)) or reports_success(output)


def check(call: Call) -> None:
    event, session = call.event, call.session
    if event.kind == EventKind.AFTER_TOOL:
        session.add(_UNVERIFIED, *(path for path in call.written if not path.endswith(DOCUMENT_ENDS)))
        if event.command and _has_passed(call):
            session.discard(_UNVERIFIED.name)
            session.tick(_VERIFIED)
        return
    runs = call.effects.runs
    commit = next((index for index, run in enumerate(runs) if run.program == "git" and "commit" in run.args), None)
    gates = (_is_check(call, run) and call.effects.must_succeed(run, runs[commit or 0]) for run in runs[:commit])
    if event.kind != EventKind.STOP and (commit is None or any(gates)):
        return
    files = list(dict.fromkeys(session.read(_UNVERIFIED)))
    skipped = Git(call.project.root).ignored(files)
    files = [path for path in files if path not in skipped]
    if files and not event.is_repeated_stop and session.once(f"verify {session.count(_VERIFIED)}"):
        said = f"{', '.join(files[:5])} changed after the last successful check"
        call.verdict.advise(RULE, signed(RULE, f"{said}. Consider running the tests, or saying why they were not run."))
