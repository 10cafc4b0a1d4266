"""Frontmatter, file names and links for which an agent skips a file, or loads it at the wrong time."""

import posixpath

from lorimer.audit import fixes
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.harness import CHECK
from lorimer.audit.tree import stem
from lorimer.core import frontmatter
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.hosts.discover import classify
from lorimer.hosts.formats.faults import LoadFault, rule_fault, subagent_fault
from lorimer.hosts.table import CHANNELS
from lorimer.source.rules import parse_rule


def _report(context: AuditContext, document: AuditedDocument, fault: LoadFault | None) -> None:
    if fault:
        fix = fixes.replace_token(fault.line, 0, *fault.rename) if fault.rename else None
        context.report(CHECK, fault.severity, document.path, fault.line, fault.message, remedy=fault.remedy, fix=fix)


def check_rule(context: AuditContext, document: AuditedDocument) -> None:
    parsed, path = document.parsed, document.path
    if frontmatter.is_unclosed(document.text):
        message = "the frontmatter is never closed, so its keys are read as text"
        context.report(CHECK, "error", path, parsed.line_of(""), message)
    elif not document.format:
        notes: list[Finding] = []
        try:
            parse_rule("", path, document.text, notes)
        except LorimerError as fault:
            context.report(CHECK, "error", path, fault.line, fault.message, remedy=fault.remedy)
        for note in notes:
            context.report(CHECK, "advice", path, note.line, note.message, remedy=note.remedy)
    elif parsed.preamble and parsed.fields:
        message = "a comment above the frontmatter turns it into text, so its conditions are ignored"
        context.report(CHECK, "error", path, parsed.line_of(""), message)
    else:
        _report(context, document, rule_fault(document.format, parsed))


def _needs_description(context: AuditContext, document: AuditedDocument) -> bool:
    """An agent's settings may describe a subagent instead."""
    settings = (file.path for file in context.agent_files if file.path.endswith((".json", ".jsonc")))
    file = classify(document.path)
    if document.kind == "agents" and file and "/" in file.inner and not document.parsed.fields:
        return False  # a page that a subagent reads
    key = f'"{stem(posixpath.basename(document.path))}":'
    if document.kind == "agents" and any(key in (context.reader.read(path) or "") for path in settings):
        return False
    return bool(file) or document.path.startswith(".lorimer/")


def check_identity(context: AuditContext, document: AuditedDocument) -> None:
    meta = document.parsed.meta
    if document.kind == "agents" and (fault := subagent_fault(document.format, document.parsed)):
        _report(context, document, fault)
    elif not meta.get("description") and _needs_description(context, document):
        context.report(
            CHECK, "advice", document.path, 1, "has no `description`, so the model cannot tell when to use it"
        )
    elif document.kind == "skills" and len(str(meta.get("description"))) > 1024:
        message = "its description is over the limit of 1,024 characters"
        context.report(CHECK, "advice", document.path, document.parsed.line_of("description"), message)


def check_file_names(context: AuditContext) -> None:
    for file in context.agent_files:
        if (
            file.channel.kind == "rules"
            and file.slug is None
            and file.path.endswith((".md", ".mdc"))
            and not file.path.lower().endswith("readme.md")
        ) and context.reader.read(file.path) is not None:
            context.report(
                CHECK, "error", file.path, 1, f"is not named *{file.channel.suffix}, so its agent never loads it"
            )


def check_links(context: AuditContext) -> None:
    """Only where git saw the target go. One that it never had may come with an install or a submodule."""
    tree, history = context.tree, context.history
    folders = (channel.path for channel in CHANNELS if channel.path in tree.files)
    for path in dict.fromkeys([*(file.path for file in context.agent_files), *folders]):
        target = context.reader.real(path)
        if not target or target in tree or target not in history.deleted or tree.is_ignored(target):
            continue
        was_dead = context.base and path in context.base and target not in context.base
        if context.reader.stat(target) == "missing" and not was_dead and not tree.is_in_a_submodule(target):
            context.dead_links.add(path)
            renamed = history.renamed_to(target)
            context.report(
                CHECK,
                "error",
                path,
                1,
                f"is a link to `{target}`, which was deleted or moved",
                history.row,
                remedy=f"It is now `{renamed}`." if renamed else "",
                cause=target,
                commit=history.deleted_in(target),
            )
