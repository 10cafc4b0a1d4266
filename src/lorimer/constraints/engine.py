"""Judges what one act does. What must follow from it is in `requirements.py`."""

from __future__ import annotations

import os

from lorimer.constraints.acts import Act, Touch
from lorimer.constraints.book import Book
from lorimer.constraints.model import (
    Access,
    CommandConstraint,
    ContentConstraint,
    Judgement,
    MessageConstraint,
    PathConstraint,
)
from lorimer.constraints.places import is_in_folders, reaches_into, selects
from lorimer.shell.effects import LOCAL, Run, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_NAMING = frozenset(("commit", "checkout", "switch", "branch", "worktree", "pr", "mr"))
_VERBS = {Access.READ: "reads", Access.WRITE: "writes", Access.DELETE: "deletes", Access.COMMIT: "commits"}

_C_IS_A_FOLDER = ("make", "gmake", "git", "go", "pnpm", "npm", "ninja", "cargo", "poetry", "tar", "meson", "mise")


def judge(book: Book, act: Act, slow: set[str]) -> list[Judgement]:
    """All but content, which `judge_content` does.

    `slow` gathers the ids of the constraints whose patterns took too long, and those are not tried again.
    """
    return [*_commands(book, act), *_paths(book, act), *_messages(book, act, slow)]


def _commands(book: Book, act: Act) -> Iterator[Judgement]:
    for constraint in book.cued(CommandConstraint, ["tool"] if act.tool else []):
        from lorimer.constraints.commands import is_tool

        if is_tool(constraint.tools, act.tool):
            what = f"uses the tool `{act.tool}`"
            yield Judgement(constraint=constraint, what=what, needs_a_person=constraint.approval)
    for run in (run for run in act.runs if run.place.kind == LOCAL):
        for constraint in book.cued(CommandConstraint, act.cues("run", run)):
            if judgement := _command(constraint, act, run):
                yield judgement


def _command(constraint: CommandConstraint, act: Act, run: Run) -> Judgement | None:
    from lorimer.constraints.commands import is_one_of, is_started_by

    spelt = act.spellings(run)
    if not is_one_of(constraint.run, spelt):
        return Judgement(constraint=constraint) if is_one_of(constraint.instead, spelt) else None
    if constraint.folders:
        folder = act.ground.name(_folder_of(run)) if is_known(run.cwd) else ""
        if not (folder and is_in_folders(constraint.folders, folder)):
            return None
    is_narrowed = constraint.bare and not is_one_of(constraint.run, spelt, bare=True)
    if is_narrowed or is_started_by(constraint.unless, run):
        return Judgement(constraint=constraint)
    what = f"runs `{run.display}`"
    return Judgement(constraint=constraint, what=what, match=run.display, needs_a_person=constraint.approval)


def _folder_of(run: Run) -> str:
    """Where a program works, which an option may change."""
    from lorimer.shell.options import Options

    names = "--dir --cwd --prefix --directory -chdir" + (" -C" if run.program in _C_IS_A_FOLDER else "")
    return run.path(Options(run.args, names).value(names) or ".")


def _paths(book: Book, act: Act) -> Iterator[Judgement]:
    if book.has(Access.READ) and act.effects.steps:
        from lorimer.constraints.reads import add_reads

        add_reads(act)
    for touch in act.touches:
        cue = Access.READ if touch.access == Access.READ else Access.WRITE
        if touch.is_whole_folder:
            near = book.near_folder(PathConstraint, cue, touch.name)
        else:
            near = book.near(PathConstraint, cue, [touch.name])
        for constraint in near:
            if _is_selected(constraint, touch):
                yield _touch(constraint, act, touch)
    if book.has(Access.COMMIT) and any(run.program == "git" and {"add", "commit"} & set(run.args) for run in act.runs):
        from lorimer.constraints.committing import committed_names

        names = committed_names(act)
        for constraint in book.cued(PathConstraint, [Access.COMMIT]):
            yield from judge_commit(constraint, names)


def judge_commit(constraint: PathConstraint, names: list[str]) -> list[Judgement]:
    hit = [name for name in names if selects(constraint.paths, name) or selects(constraint.paths, f"{name}/\0")]
    broken = [
        Judgement(constraint=constraint, what=f"commits {name}", path=name, needs_a_person=constraint.approval)
        for name in hit
    ]
    return broken or [Judgement(constraint=constraint) for _ in names[:1]]


def _is_selected(constraint: PathConstraint, touch: Touch) -> bool:
    name, paths = touch.name, constraint.paths
    is_inside = bool(name) and (selects(paths, name) or (touch.is_whole_folder and reaches_into(paths, name)))
    outside = tuple(glob for glob in constraint.paths if glob.lstrip("!").startswith("/"))
    return is_inside or selects(outside, "/" + touch.path.replace(os.sep, "/").lstrip("/"))


def _is_forbidden(constraint: PathConstraint, act: Act, touch: Touch) -> bool:
    if touch.access in constraint.no:
        return True
    if touch.access == Access.DELETE:
        return Access.WRITE in constraint.no or Access.CHANGE in constraint.no
    if touch.access == Access.WRITE and {Access.CREATE, Access.CHANGE} & set(constraint.no):
        return (Access.CREATE if act.is_new(touch) else Access.CHANGE) in constraint.no
    return False


def _touch(constraint: PathConstraint, act: Act, touch: Touch) -> Judgement:
    from lorimer.constraints.commands import is_started_by

    is_writing = touch.access != Access.READ
    by_generator = constraint.generated and is_writing and (touch.access == Access.DELETE or not touch.is_by_hand)
    if by_generator or not _is_forbidden(constraint, act, touch) or is_started_by(constraint.unless, touch.run):
        return Judgement(constraint=constraint)
    name = touch.name or touch.path
    what = f"{_VERBS[touch.access]} {name}"
    if touch.is_by_search:
        what = f"would print lines of {name}, so the search must leave out that file"
    return Judgement(constraint=constraint, what=what, path=name, needs_a_person=constraint.approval)


def _messages(book: Book, act: Act, slow: set[str]) -> Iterator[Judgement]:
    naming = (run for run in act.runs if run.program in ("git", "gh", "glab") and not _NAMING.isdisjoint(run.args))
    if book.has("message") and (act.tool.endswith("_request") or any(naming)):
        from lorimer.code.forbid import TooSlow
        from lorimer.constraints.messages import judge_message, messages_of

        for subject, text in messages_of(act):
            for constraint in book.cued(MessageConstraint, ["message"]):
                try:
                    if constraint.id not in slow and (judgement := judge_message(constraint, subject, text)):
                        yield judgement
                except TooSlow:
                    slow.add(constraint.id)


def content_constraints(book: Book, act: Act) -> list[ContentConstraint]:
    return book.near(ContentConstraint, "content", (touch.name for touch in act.touches))


def judge_content(constraint: ContentConstraint, act: Act) -> list[Judgement]:
    """For the writes whose text is known. Raises `TooSlow`."""
    from lorimer.constraints.content import covers, judge_text, literal_of

    judgements: list[Judgement] = []
    judged = set()
    for touch in act.touches:
        if touch.rewrite and covers(constraint, touch.name) and touch.path not in judged:
            judged.add(touch.path)
            # Matches that a renamed file brings along are not new, if the constraint held at its old path too.
            old_name = touch.moved_from if covers(constraint, touch.moved_from) else touch.name
            after = act.new_text(touch)
            may_match = any(literal_of(pattern) in after for pattern in constraint.patterns)
            judgements += judge_text(constraint, touch.name, act.text(old_name) if may_match else "", after)
    return judgements


def without_ignored(judgements: list[Judgement], act: Act) -> list[Judgement]:
    """What is added to a file that git ignores, such as a scratch script, never reaches the team."""
    names = [judgement.path for judgement in judgements if judgement.is_broken]
    ignored = act.ground.ignored(names) if names else set()
    return [judgement for judgement in judgements if judgement.path not in ignored]
