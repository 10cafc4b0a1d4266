"""Frontmatter and file names for which an agent skips a file, or loads it at the wrong time."""

import re

from lorimer.audit import fixes
from lorimer.audit.context import Context
from lorimer.audit.documents import Document
from lorimer.audit.harness import CHECK
from lorimer.core import frontmatter, globs
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.source.rules import parse_rule


def check_rule(context: Context, document: Document) -> None:
    parsed, path = document.parsed, document.path
    meta = parsed.meta

    def error(key: str, message: str, **more: object) -> None:
        context.report(CHECK, "error", path, parsed.line_of(key), message, **more)

    if frontmatter.is_unclosed(document.text):
        error("", "the frontmatter is never closed, so its keys are read as text")
    elif not document.format:
        notes: list[Finding] = []
        try:
            parse_rule("", path, document.text, notes)
        except LorimerError as fault:
            context.report(CHECK, "error", path, fault.line, fault.message, remedy=fault.remedy)
        for note in notes:
            context.report(CHECK, "advice", path, note.line, note.message, remedy=note.remedy)
    elif parsed.preamble and parsed.fields:
        error("", "a comment above the frontmatter turns it into text, so its conditions are ignored")
    elif document.format == "claude":
        patterns = globs.split_patterns(meta.get("paths"))
        if wrong := next((key for key in ("globs", "applyTo", "path") if meta.get(key) and "paths" not in meta), None):
            error(
                wrong,
                f"Claude Code ignores `{wrong}:`, so this rule always loads",
                fix=fixes.replace_token(parsed.line_of(wrong), 0, wrong, "paths"),
            )
        elif "paths" in meta and not patterns:
            error("paths", "`paths` is empty, so this rule always loads")
        elif any(
            item.key == "paths" and not item.valid and re.search(r"^\s*- \*", item.raw, re.MULTILINE)
            for item in parsed.fields
        ):
            error(
                "paths",
                "an unquoted `*` starts a list item, which is not YAML, so this rule always loads",
                remedy="Quote each glob.",
            )
        elif patterns and all(pattern.startswith("./") for pattern in patterns):
            error("paths", "a pattern that starts with `./` matches nothing, so this rule never loads")
    elif (
        document.format == "cursor"
        and not frontmatter.truthy(meta.get("alwaysApply"))
        and not (meta.get("globs") or meta.get("description"))
    ):
        context.report(CHECK, "advice", path, 1, "has no globs or description, so it loads only when a person names it")
    elif (
        document.format == "cursor"
        and frontmatter.truthy(meta.get("alwaysApply"))
        and set(globs.split_patterns(meta.get("globs"))) - {"**/*", "**", "*"}
    ):
        context.report(
            CHECK, "advice", path, parsed.line_of("alwaysApply"), "`alwaysApply` makes Cursor ignore the globs"
        )
    elif document.format == "copilot" and not meta.get("applyTo"):
        context.report(
            CHECK, "advice", path, 1, "has no `applyTo`: Copilot CLI always loads it, and VS Code never does by itself"
        )


def check_identity(context: Context, document: Document) -> None:
    meta = document.parsed.meta
    if document.kind == "agents" and document.format == "claude" and document.parsed.fields:
        if absent := [f"`{key}`" for key in ("name", "description") if not meta.get(key)]:
            is_meant_as_one = not {"name", "description", "tools", "model"}.isdisjoint(meta)
            message = f"has no {' or '.join(absent)}, so Claude Code skips this subagent"
            context.report(CHECK, "error" if is_meant_as_one else "advice", document.path, 1, message)
    elif not meta.get("description"):
        context.report(
            CHECK, "advice", document.path, 1, "has no `description`, so the model cannot tell when to use it"
        )
    elif document.kind == "skills" and len(str(meta["description"])) > 1024:
        message = "its description is over the limit of 1,024 characters"
        context.report(CHECK, "advice", document.path, document.parsed.line_of("description"), message)


def check_file_names(context: Context) -> None:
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
