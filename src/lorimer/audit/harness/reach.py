"""Whether a rule loads for the files that it is about."""

import posixpath
import re

from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.harness import CHECK
from lorimer.audit.tree import within
from lorimer.code.languages import extension, is_code
from lorimer.core import globs

_TOO_WIDE = 20
"""A rule for a whole language takes its examples from a part of the code, so a few times wider is usual."""
_LANGUAGES = {
    "python": "py",
    "java": "java",
    "rust": "rs",
    "typescript": "ts tsx",
    "tsx": "ts tsx",
    "go": "go",
    "ruby": "rb",
    "kotlin": "kt kts",
}


def _takes_any_file(rooted: list[str]) -> bool:
    """A glob that names a language, or a folder below the top, was chosen with care."""
    return any(re.fullmatch(r"(?:\*\*/)?(?:[\w-]+/)?\*\*/\*", glob) for glob in rooted)


def check_reach(context: AuditContext, document: AuditedDocument) -> None:
    """Compare the files that a rule's globs select with those that its text discusses."""
    tree, rooted = context.tree, globs.rooted_all(document.patterns)
    discussed = [path for path in context.discussed.get(document.path, ()) if is_code(path) or path in tree.children]
    fences = {line.fence for line in context.outlines[document.path]} & _LANGUAGES.keys()
    if not rooted or (len(discussed) < 2 and len(fences) != 1):
        return
    selected = list(tree.selected(rooted))
    line = document.patterns_line
    folders = [path if path in tree.children else posixpath.dirname(path) for path in discussed]
    common = posixpath.commonpath(folders) if len(folders) > 1 else ""
    kinds = _LANGUAGES[next(iter(fences)) or ""].split() if len(fences) == 1 else []
    relevant = [p for p in selected if within(p, common) and (not kinds or extension(p) in kinds)]
    # A rule may well name the helpers that its files use, so one is astray only if it names nothing near them.
    tops = {path.partition("/")[0] for path in discussed if not path.startswith(".")}
    is_astray = len(discussed) > 1 and tops and tops.isdisjoint(path.partition("/")[0] for path in selected)
    body = "\n".join(line.text for line in context.outlines[document.path])
    if selected and is_astray and not any(name in body for name in set(map(posixpath.basename, selected))):
        message = f"its globs select none of the {len(discussed)} paths that it discusses, such as {min(discussed)}"
        context.report(CHECK, "advice", document.path, line, message, tree.row)
    elif _takes_any_file(rooted) and len(selected) >= 10 and 0 < len(relevant) * _TOO_WIDE <= len(selected):
        message = f"its globs select {len(selected):,} files, while it discusses about {len(relevant):,} of them"
        context.report(CHECK, "advice", document.path, line, message, tree.row)
