"""git's output and the files that it writes. The guards work out what git would discard."""

from __future__ import annotations

import os

from lorimer.core.git import GitError
from lorimer.core.project import find_checkout
from lorimer.shell.effects import ARCHIVE, EDIT, REPLACE, UNCOMMITTED_DIFF, UNKNOWN, Run, is_known, text_of
from lorimer.shell.gitcall import GitCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell

# For each listing, the options that are carried over to a question of our own. Any other makes the output unknown.
_LISTINGS = {
    "ls-files": "-o --others -m --modified -d --deleted -i --ignored -c --cached -z --exclude-standard --directory",
    "diff": "--name-only --cached --staged -z --diff-filter --relative",
    "status": "-s --short --porcelain -u --untracked-files -z",
    "branch": "--merged --no-merged --list -r -a --show-current --format --no-color -v --verbose --sort",
    "for-each-ref": "--format --merged",
    "rev-parse": "--abbrev-ref --git-dir --show-prefix --short",
    "symbolic-ref": "--short -q",
}


def git(shell: Shell, run: Run) -> Text | None:
    call = GitCall.of(run)
    there = run.child(run.words, cwd=call.folder)
    if call.name in ("diff", "log", "show") and (target := call.options.value("--output")):
        shell.touch(REPLACE, there, target)
    if call.name in _LISTINGS:
        return lambda: _listing_or_unknown(call)
    shell.world.builds |= call.name in ("clone", "init", "worktree", "checkout", "switch", "pull", "submodule")
    if call.shell_alias:
        return shell.started_by(there, call.args).program(f'{call.shell_alias} "$@"')
    if call.name == "submodule" and call.operands[:1] == ["foreach"]:
        command = " ".join(word for word in call.args[call.args.index("foreach") + 1 :] if word != "--recursive")
        for folder in _submodules(call):
            shell.started_by(there.child(run.words, cwd=there.path(folder))).program(command)
    elif call.name == "bisect" and call.operands[:1] == ["run"] and call.args[1:]:
        shell.execute(there.child(call.args[1:]))
    elif call.name == "rebase":
        for command in call.options.values("-x --exec"):
            shell.started_by(there).program(command)
    elif call.name == "init" and call.operands:
        shell.world.folders.add(there.path(call.operands[-1]))
    elif call.name == "clone" and call.operands and ":" not in call.operands[0]:  # one over the network may fail
        name = (
            call.operands[1]
            if call.operands[1:]
            else os.path.basename(call.operands[0].rstrip("/")).removesuffix(".git")
        )
        shell.world.folders.add(there.path(name))
    elif call.name == "archive":
        if not (target := call.options.value("-o --output")):
            return lambda: _archived(call)
        shell.touch(EDIT, there, target)
        shell.world.files[there.path(target)] = lambda: _archived(call)
    elif call.name == "mv" and not call.has("-n --dry-run"):
        shell.execute(there.child(["mv", "-f" if call.has("-f --force") else "-n", "--", *call.operands]))
    elif call.name == "apply" and not call.has("--check --stat --numstat --summary --cached"):
        from lorimer.shell.editors import patched_files
        from lorimer.shell.streams import file_text

        for word in call.operands or ["-"]:
            patched_files(shell, there, text_of(file_text(shell, there, word)), None, reverse=call.has("-R --reverse"))
    return None


def dashed(shell: Shell, run: Run) -> Text | None:
    """`git-reset` is `git reset`."""
    return shell.execute(run.child(["git", run.program.removeprefix("git-"), *run.args]))


def _submodules(call: GitCall) -> list[str]:
    if not call.is_inspectable:
        return []
    try:
        settings = call.git.find("config", "--file", ".gitmodules", "--get-regexp", r"\.path$") or ""
    except GitError:
        return [UNKNOWN]
    return [line.partition(" ")[2] for line in settings.splitlines()]


def _archived(call: GitCall) -> str:
    if not call.operands or call.has("--remote") or not is_known("".join(call.args)):
        return UNKNOWN
    try:
        names = call.git.items("ls-tree", "-r", "-z", "--name-only", "--", *call.operands)
    except GitError:
        return UNKNOWN
    prefix = call.options.value("--prefix") or ""
    return ARCHIVE + "".join(f"{prefix}{name}\0" for name in names)


def uncommitted_in_diff(call: GitCall) -> list[str]:
    """The files whose uncommitted changes `git diff` prints as a patch, from the top of the checkout.

    Raises GitError when that is unknown.
    """
    is_patch = set(call.options.given) <= {"-p", "--patch", "--binary", "--no-color", "--no-ext-diff"}
    paths = call.operands[1:] if call.operands[:1] == ["HEAD"] else call.operands
    if not is_patch or not is_known("".join(paths)):
        return []
    base = ["HEAD"] if len(paths) < len(call.operands) else []
    answer = call.git.items(
        "diff", "--no-ext-diff", "--no-textconv", "--no-renames", "--numstat", "-z", *base, "--", *paths
    )
    rows = [row.split("\t", 2) for row in answer]
    return [name for added, _, name in rows if added != "-" or call.has("--binary")]


def _listing_or_unknown(call: GitCall) -> str:
    try:
        return _listing(call)
    except GitError:
        return UNKNOWN


def _listing(call: GitCall) -> str:
    if call.name == "diff" and not call.has("--name-only"):
        return UNCOMMITTED_DIFF + "".join(f"--- a/{name}\n+++ b/{name}\n" for name in uncommitted_in_diff(call))
    if call.name == "rev-parse" and call.has("--show-toplevel"):
        checkout = find_checkout(call.folder) if call.is_inspectable else None
        return checkout.root + "\n" if checkout else UNKNOWN
    changes = call.name == "branch" and call.operands and not call.has("--merged --no-merged --list")
    changes = changes or (call.name == "symbolic-ref" and len(call.operands) > 1)
    allowed = _LISTINGS[call.name].split()
    if changes or not all(name in allowed for name in call.options.given) or not is_known("".join(call.args)):
        return UNKNOWN
    inert = ["--no-ext-diff", "--no-textconv"] if call.name == "diff" else []
    answer = call.git.text(call.name, *inert, *call.args)
    return answer + "\n" if answer and not call.has("-z") else answer
