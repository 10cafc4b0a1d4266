"""Tells an agent, once, which instructions its commit has made false.

The audit does the judging, in a process of its own. It is started only when the commit took away a word that an
instruction file holds, which few commits do.
"""

import json
import os
import re
import sys
import time

from lorimer.core.capture import capture
from lorimer.core.git import Git, GitError
from lorimer.guards.asking import git_in
from lorimer.guards.call import Call
from lorimer.hosts.known_files import INSTRUCTION_NAMES
from lorimer.session.remark import signed
from lorimer.shell.gitcall import GitCall

RULE = "drift_advice"
_AUDIT_SECONDS = 6.0
_RECENT_SECONDS = 600
_MAX_SHOWN = 8
_MAX_DOCUMENTS = 500
_WORD = re.compile(r"\w+(?:-\w+)*")
_DECLARED = re.compile(
    r"""(?:^-\s*|["']|\b(?:def|class|fn|func|function|type) )([\w:.-]+)["']?\s*[:=({]""", re.MULTILINE
)
_IS_NAME = re.compile(r"[_-]|[a-z][A-Z]").search


def _base(call: Call, git: Git) -> str:
    """The commit before those that the call made; empty when it made none."""
    commands = [GitCall.of(run) for run in call.effects.runs if run.program == "git"]
    count = sum(command.name == "commit" and not command.has("--dry-run") for command in commands)
    rows = [row.split() for row in git.lines("log", "--first-parent", f"-{count + 1}", "--format=%H %ct")]
    is_new = count and len(rows) > count and time.time() - int(rows[0][1]) < _RECENT_SECONDS
    return rows[count][0] if is_new and call.session.once(f"{RULE} {rows[0][0]}") else ""


def _taken_away(git: Git, base: str) -> set[str]:
    """The words of the paths that went, and the names and keys that left a file."""
    compare = ("diff-tree", "-r", "--no-renames", base, "HEAD")
    taken = set(_WORD.findall(" ".join(git.items(*compare, "-z", "--name-only", "--diff-filter=D"))))
    for patch in git.text(*compare, "-p", "-U0").split("\ndiff --git "):
        lines = patch.split("\n")
        removed = "\n".join(line for line in lines if line[:1] == "-")
        added = "\n".join(line for line in lines if line[:1] == "+")
        names = {*filter(_IS_NAME, _WORD.findall(removed)), *_WORD.findall(" ".join(_DECLARED.findall(removed)))}
        taken |= names - set(_WORD.findall(added))
    return taken


def _is_named(call: Call, git: Git, words: set[str]) -> bool:
    paths = [
        path
        for path in git.items("ls-files", "-z", "--", "*.md", "*.mdc", ".*rules")
        if "/." in f"/{path}" or path.rpartition("/")[2].lower() in (*INSTRUCTION_NAMES, "skill.md")
    ]
    return any(not words.isdisjoint(_WORD.findall(call.file_text(path))) for path in paths[:_MAX_DOCUMENTS])


def _stale_lines(root: str, base: str) -> list[str] | None:
    """None when the audit gave no answer."""
    command = [sys.executable, "-P", "-m", "lorimer", "audit", "--base", base, "--format", "json", root]
    try:
        status, output, _ = capture(command, dict(os.environ), None, _AUDIT_SECONDS)
    except TimeoutError:
        return None
    if status not in (0, 1) or not output:  # Python itself ends with 1 when it cannot start the audit
        return None
    findings = json.loads(output)["findings"]
    return [
        f"{finding['file']}:{finding['line']}: {finding['message']}\n  > {finding['quote']}"
        for finding in findings
        if finding["severity"] == "error" and finding["commit"]
    ]


def check(call: Call) -> None:
    if not (call.project.checkout and call.host.succeeded(call.event)):
        return
    git = git_in(call.project.root)
    try:
        base = _base(call, git)
        if not (base and (words := _taken_away(git, base)) and _is_named(call, git, words)):
            return
    except GitError:
        return  # the commit is made, and the next audit still finds what it left behind
    again = f"`lorimer audit --base {base[:10]}`"
    if (lines := _stale_lines(call.project.root, base)) is None:
        call.advise(RULE, signed(RULE, f"that commit may have removed what an instruction names. {again} checks."))
        return
    if stale := [line for line in lines if call.session.once(f"{RULE} {line}")]:
        more = [f"and {len(stale) - _MAX_SHOWN} more, which {again} lists"] if stale[_MAX_SHOWN:] else []
        opening = "that commit made these instructions false. It may be worth updating them."
        call.verdict.advise(RULE, signed(RULE, "\n".join([opening, *stale[:_MAX_SHOWN], *more])))
