"""The programs that are known to only read, and those whose every effect on files is modelled."""

import re

from lorimer.shell.effects import Run
from lorimer.shell.git_commands import LISTING, READING

_READERS = frozenset(
    ": [ [[ awk base64 basename cat cd cksum cmp column comm cut date declare df diff dirname du echo egrep exit "
    "expand export expr false fd fgrep file find fold gawk grep head hexdump hostname id jq less local ls md5sum "
    "more nl nproc od paste popd printenv printf ps pushd pwd read readlink realpath rev rg sed seq set "
    "sha1sum sha256sum sleep sort stat strings tac tail test tr tree true type uname uniq unset wait wc which whoami "
    "get-childitem get-content get-item get-location measure-object select-object select-string set-location "
    "sort-object test-path where-object write-output".split()
)
_WRAPPERS = frozenset("command env nice time timeout xargs".split())
"""What they start is judged by itself."""
_SHELLS = frozenset("bash dash sh zsh".split())
_QUERIES = {"gh": ("view", "list", "diff", "checks", "status"), "lorimer": ("explain", "impact", "prompt", "report")}
_WRITING_OPTIONS = {
    "awk": r"^-(?:f|E|i|-file|-exec|-include)",
    "gawk": r"^-(?:f|E|i|-file|-exec|-include)",
    "sed": r"^(?:-[a-zA-Z]*f|--file)|(?:^|[;{}/\d$\s])[gipI]*[wWe](?:\s+\S|$)",
    "find": r"^-(?:delete|fprint|fls)",
    "fd": r"^(?:-[xX]|--exec)",
    "rg": r"^--pre\b",
    "tree": r"^-o",
    "date": r"^(?:-s|--set)",
    "git": r"^(?:-O|--open-files|--exec-path=|core\.(?!quotepath)\w+=|alias\.|diff\.external)",
}
_MODELLED = frozenset("cp install ln mkdir mv rm rmdir sed tee touch truncate unlink".split())


def _git_only_reads(run: Run) -> bool:
    from lorimer.shell.gitcall import GitCall

    git = GitCall.of(run)
    if git.name in ("branch", "tag"):
        changes = git.has("-d -D -m -M -c -C -u --delete --move --copy --set-upstream-to --unset-upstream")
        return not changes and (not git.operands or git.has("-l --list --contains --merged --no-merged"))
    if git.name == "config":
        return git.has("--get --get-all --get-regexp -l --list") or (len(git.operands) == 1 and not git.options.given)
    bare = not git.operands and git.name != "stash"
    return git.name in READING or (
        git.name in LISTING and (bare or git.operands[:1] in (["list"], ["show"], ["status"], ["get-url"]))
    )


def only_reads(run: Run) -> bool:
    pattern = _WRITING_OPTIONS.get(run.program)
    if pattern and any(re.search(pattern, arg) for arg in run.args):
        return False
    if run.program == "git":
        return _git_only_reads(run)
    if run.program in _SHELLS:
        return any(re.fullmatch(r"-\w*c", arg) for arg in run.args)
    if run.program in _QUERIES:
        return any(word in _QUERIES[run.program] for word in run.args[:2])
    is_the_projects_own = "/" in run.words[0] and not run.words[0].startswith(("/bin/", "/usr/"))
    return (run.args == ["--version"] or run.program in _READERS | _WRAPPERS) and not is_the_projects_own


def may_only_read(run: Run) -> bool:
    """A quick test that rules most programs out."""
    return (
        run.program in _READERS or run.program in (*_WRAPPERS, *_SHELLS, *_QUERIES, "git") or run.args == ["--version"]
    )


def is_modelled(run: Run) -> bool:
    """Whether it touches no file but those of its effects."""
    has_script = run.program == "sed" and any(re.search(_WRITING_OPTIONS["sed"], arg) for arg in run.args)
    return (run.program in _MODELLED and "/" not in run.words[0] and not has_script) or only_reads(run)
