"""The files whose content a program would show or pass on, where its arguments name them.

A program that is not known here reads nothing: `ls .env` and `docker run --env-file .env` show no content.
"""

from __future__ import annotations

import os

from lorimer.constraints.acts import Act
from lorimer.constraints.model import Access
from lorimer.shell.effects import COPY, LOCAL, MOVE, FileEffect, Run, is_known
from lorimer.shell.options import Options

GREPS = ("grep", "egrep", "fgrep", "zgrep", "ggrep", "ugrep", "rg", "ag", "ack")
_SHOW_THEIR_OPERANDS = frozenset(
    "base32 base64 basenc bat batcat bzcat cat colordiff column comm cut diff dos2unix expand fmt fold head "
    "hexdump hexyl iconv join less look more most nano nl nvim od paste pr rev sdiff shuf sort strings tac tail "
    "type unexpand uniq uuencode vi view vim xxd xzcat zcat zless gzip bzip2 xz tar zip 7z scp rsync openssl "
    "select-string findstr".split()
)
_TAKE_A_PROGRAM_FIRST = {"jq": "--arg --argjson --indent", "yq": "-o -p", "sed": "-e -f", "awk": "-F -v -f"}
_GREP_VALUES = (
    "-e -f -m -A -B -C -g -t -T -M -j -d -D --regexp --file --glob --iglob --type --type-not --include --exclude "
    "--exclude-dir --max-count --context --after-context --before-context --max-depth --max-columns --sort --ignore"
)
_ENTER_FOLDERS = ("git", "cp", "mv", "diff", "tar", "zip", "7z", "scp", "rsync")
_GIT_SHOWS = ("show", "diff", "blame", "annotate", "cat-file", "log", "whatchanged")
_GIT_SUMMARIES = "--stat --numstat --shortstat --name-only --name-status --quiet --no-patch -s -e -t"


class GrepCall:
    """The arguments of grep, ripgrep, `git grep` and their kin."""

    def __init__(self, program: str, args: list[str]) -> None:
        self.options = options = Options(args, _GREP_VALUES + (" -r --replace" if program == "rg" else ""))
        given = options.values("-e --regexp")
        is_first_a_pattern = not (given or options.has("-f --file"))
        self.patterns = options.operands[:1] if is_first_a_pattern else given
        """Empty when they come from a file."""
        self.places = options.operands[1:] if is_first_a_pattern else options.operands
        silent = "-l -c -q --files --files-with-matches --files-without-match --count --quiet --silent --name-only"
        self.shows_lines = not options.has(silent if program == "rg" else f"{silent} -L")


def _named_by_git(run: Run) -> list[str]:
    from lorimer.shell.gitcall import GitCall

    git = GitCall.of(run)
    if git.name == "grep":
        grep = GrepCall("git", git.args)
        words = grep.places if grep.shows_lines else []
    elif git.name not in _GIT_SHOWS or git.has(_GIT_SUMMARIES):
        words = []
    else:
        shows_changes = git.name not in ("log", "whatchanged") or git.has("-p -u --patch")
        words = [word.rpartition(":")[2] for word in git.operands if shows_changes]
    return [run.child(run.words, cwd=git.folder).path(word) for word in words if word]


def named_reads(run: Run) -> list[str]:
    """Absolute paths, among them words that are no file at all."""
    program, args = run.program.removeprefix("g") if run.program in ("gsed", "gawk") else run.program, run.args
    if program == "git":
        return _named_by_git(run)
    words: list[str] = []
    if program in GREPS:
        grep = GrepCall(program, args)
        words = grep.places if grep.shows_lines else []
    elif program in _TAKE_A_PROGRAM_FIRST:
        options = Options(args, _TAKE_A_PROGRAM_FIRST[program])
        has_program = program in ("sed", "awk") and options.has("-e -f")
        if not options.has("-i --in-place --inplace"):
            words = options.operands if has_program else options.operands[1:]
    elif program in _SHOW_THEIR_OPERANDS:
        words = [word for before, word in zip(["", *args], args, strict=False) if not _is_left_out(before, word)]
    elif program in ("source", "."):
        words = args[:1]
    elif program == "dd":
        words = [word.removeprefix("if=") for word in args if word.startswith("if=")]
    elif program in ("curl", "http"):
        words = [word.rpartition("@")[2] for word in args if word.startswith("@") or "=@" in word]
        words += [word.removeprefix("file://") for word in args if word.startswith("file://")]
    return [run.path(word) for word in words]


def _is_left_out(before: str, word: str) -> bool:
    """An option, or the value of one that names what to skip or where to write."""
    return word.startswith("-") or before in ("--exclude", "-x", "-o", "-out", "-keyout", "--output")


def add_reads(act: Act) -> None:
    """A copy under another name is as good as a read."""
    known = {touch.path for touch in act.touches if touch.access == Access.READ}
    for step in act.effects.steps:
        if isinstance(step, Run) and step.place.kind == LOCAL:
            paths, run = named_reads(step), step
        elif isinstance(step, FileEffect) and step.kind in (COPY, MOVE) and not step.remote:
            paths, run = [step.path], step.run
        else:
            continue
        for path in paths:
            if is_known(path) and path not in known:
                known.add(path)
                is_folder = run.program in _ENTER_FOLDERS and os.path.isdir(path)
                act.touch(Access.READ, os.path.join(path, "…") if is_folder else path, run)
