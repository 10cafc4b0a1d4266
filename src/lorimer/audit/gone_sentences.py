"""Constraints that are still enforced although their sentence has left the instructions."""

from lorimer.audit.context import AuditContext
from lorimer.constraints import CONSTRAINTS, IF_UNMERGED
from lorimer.constraints.model import Constraint
from lorimer.core.errors import LorimerError
from lorimer.prose.markdown import is_markdown, merge_conflict_line

CHECK = "semantic"


def _is_in(text: str, constraint: Constraint) -> bool:
    """One that came from a settings file quotes its entry exactly."""
    from lorimer.constraints.compile import line_of_sentence

    if constraint.sentence in text and not is_markdown(constraint.file):
        return True
    is_settings = constraint.file.endswith((".json", ".jsonc", ".toml", ".rules", "ignore", "exclude"))
    return not is_settings and bool(line_of_sentence(text, constraint.sentence))


def check(context: AuditContext) -> None:
    if CONSTRAINTS not in context.tree.files or (text := context.reader.read(CONSTRAINTS)) is None:
        return
    from lorimer.constraints.file import lines_of_constraints, parse_constraints

    if line := merge_conflict_line(text):
        context.report("harness", "error", CONSTRAINTS, line, "has merge conflicts", remedy=IF_UNMERGED)
        return
    try:
        constraints = parse_constraints(text)
    except LorimerError as error:
        context.report("harness", "error", CONSTRAINTS, error.line or 1, error.message, remedy=error.remedy)
        return
    lines = [*lines_of_constraints(text), *(1 for _ in constraints)]
    for constraint, line in zip(constraints, lines, strict=False):
        file = constraint.file
        if not (file and constraint.sentence) or _is_in(context.reader.read(file) or "", constraint):
            continue
        if file not in context.tree.files and context.tree.is_ignored(file):
            continue  # it may be on another person's machine
        moved = next(
            (each.path for each in context.instructions if _is_in(each.text, constraint.replace(file=each.path))), ""
        )
        if moved:
            message = f"the sentence of the constraint `{constraint.id}` has moved from {file} to {moved}"
            context.report(CHECK, "advice", CONSTRAINTS, line, message, remedy=f'Write `file = "{moved}"`.')
        else:
            message = f"the constraint `{constraint.id}` is still in force, but its sentence has gone from {file}"
            remedy = "Remove the constraint, or give it the sentence's new words."
            context.report(CHECK, "error", CONSTRAINTS, line, message, remedy=remedy, related=(file, 1))
