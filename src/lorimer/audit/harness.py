"""`harness`: faults in the agents' files themselves, which make an agent load the wrong thing without a word."""

import posixpath
import re

from lorimer.audit import fixes
from lorimer.audit.context import Context
from lorimer.audit.documents import Document
from lorimer.audit.snippets import program_paths
from lorimer.audit.tree import ancestors, join, within
from lorimer.code.comments import extension, is_code
from lorimer.core import frontmatter, globs, jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.injection import hidden_characters
from lorimer.core.redact import find_secrets
from lorimer.hosts.hooks import command_of, is_ours
from lorimer.hosts.table import HOSTS
from lorimer.hosts.validate import settings_faults
from lorimer.source.rules import parse_rule

CHECK = "harness"
_LONG_LINES = 500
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


def check(context: Context) -> None:
    settings = [file.path for file in context.agent_files if file.channel.kind in ("mcp", "hooks") and not file.inner]
    settings += [
        path
        for path in (".lorimer/mcp.json", *context.tree.by_name.get("claude_desktop_config.json", []))
        if path in context.tree.files
    ]
    for path in dict.fromkeys([document.path for document in context.instructions] + settings):
        _characters_and_secrets(context, path)
    for document in context.instructions:
        if document.kind == "rules":
            _loading(context, document)
            _reach(context, document)
            _coupling(context, document)
        elif document.kind in ("skills", "agents") and not document.path.endswith(".toml"):
            _identity(context, document)
        _size(context, document)
    _unloaded_files(context)
    _duplicates(context)
    for file in context.agent_files:
        if file.channel.kind == "hooks" and file.path.endswith(".json"):
            _hooks(context, file.path, file.base, file.channel.format)


def _characters_and_secrets(context: Context, path: str) -> None:
    text = context.reader.read(path) or ""
    for name, at in hidden_characters(text):
        message = f"has {name} (U+{ord(text[at]):04X}), which a reviewer cannot see"
        context.report(CHECK, "error", path, text.count("\n", 0, at) + 1, message)
    for secret in find_secrets(text):
        line = text.count("\n", 0, secret.start) + 1
        if secret.certain and not context.tree.is_ignored(path) and "allow-secret" not in text.split("\n")[line - 1]:
            message = f"holds a literal secret ({secret.kind})"
            context.report(
                CHECK,
                "error",
                path,
                line,
                message,
                remedy="Revoke it, and refer to a variable instead.",
                cause=f"{path}:{line}",
            )


def _loading(context: Context, document: Document) -> None:
    parsed, path = document.parsed, document.path
    meta = parsed.meta

    def error(key: str, message: str, **more: object) -> None:
        context.report(CHECK, "error", path, parsed.line_of(key), message, **more)

    if not parsed.fields and re.match(r"---[ \t]*\n\w+:", document.text):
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


def _identity(context: Context, document: Document) -> None:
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
        context.report(
            CHECK,
            "advice",
            document.path,
            document.parsed.line_of("description"),
            "its description is over the limit of 1,024 characters",
        )


def _reach(context: Context, document: Document) -> None:
    """Compare the files that a rule's globs select with those that its text discusses."""
    tree, rooted = context.tree, globs.rooted_all(document.patterns)
    discussed = [path for path in context.discussed.get(document.path, ()) if is_code(path) or path in tree.children]
    fences = {line.fence for line in context.outlines[document.path]} & _LANGUAGES.keys()
    if not rooted or (len(discussed) < 2 and len(fences) != 1):
        return
    selected = [path for path in tree.files if globs.matches_rooted(rooted, path)]
    line = min(
        document.parsed.line_of(key)
        for key in document.parsed.meta
        if key in ("paths", "globs", "applyTo", "fileMatchPattern")
    )
    common = (
        posixpath.commonpath([p if p in tree.children else posixpath.dirname(p) for p in discussed])
        if len(discussed) > 1
        else ""
    )
    kinds = _LANGUAGES[next(iter(fences)) or ""].split() if len(fences) == 1 else []
    relevant = [p for p in selected if within(p, common) and (not kinds or extension(p) in kinds)]
    if selected and len(discussed) > 1 and not any(within(path, about) for about in discussed for path in selected):
        context.report(
            CHECK,
            "advice",
            document.path,
            line,
            f"its globs select none of the {len(discussed)} paths that it discusses, such as {min(discussed)}",
            tree.row,
        )
    elif len(selected) >= 10 and 0 < len(relevant) * 5 <= len(selected):
        message = f"its globs select {len(selected):,} files, while it discusses about {len(relevant):,} of them"
        context.report(CHECK, "advice", document.path, line, message, tree.row)


def _coupling(context: Context, document: Document) -> None:
    others = {
        posixpath.basename(d.path): d
        for d in context.documents
        if d.kind == "rules" and d is not document and d.patterns != document.patterns and d.patterns
    }
    for line in context.outlines[document.path]:
        for name in re.findall(r"[\w.-]+\.mdc?\b", line.text):
            if name in others:
                message = f"relies on {others[name].path}, which loads for other paths and may not be there"
                context.report(CHECK, "advice", document.path, line.number, message)
                return


def _size(context: Context, document: Document) -> None:
    if document.kind == "root" and posixpath.basename(document.path) == "AGENTS.md":
        chain = [
            path for folder in ancestors(document.folder) if (path := join(folder, "AGENTS.md")) in context.tree.files
        ]
        size, limit = sum(len((context.reader.read(path) or "").encode()) for path in chain), HOSTS["codex"].root_limit
        config = context.reader.read(".codex/config.toml") if ".codex/config.toml" in context.tree.files else ""
        room = limit - size + len(document.text.encode())  # below zero, the fault is in a file above this one
        if size > limit and room >= 0 and "project_doc_max_bytes" not in (config or ""):
            message = (
                f"Codex reads {limit:,} bytes of instructions and these have {size:,}, so it never sees this line "
                "or the rest"
            )
            context.report(CHECK, "error", document.path, document.text.encode()[:room].count(b"\n") + 1, message)
            return
    if document.format == "trigger" and len(document.text) > (limit := HOSTS["windsurf"].rule_limit):
        context.report(
            CHECK,
            "error",
            document.path,
            document.text.count("\n", 0, limit) + 1,
            f"its agent cuts a rule at {limit:,} characters",
        )
    elif document.kind in ("root", "rules", "skills") and len(document.lines) > _LONG_LINES:
        context.report(
            CHECK,
            "advice",
            document.path,
            _LONG_LINES,
            f"has {len(document.lines):,} lines, all loaded at once; split it",
        )


def _unloaded_files(context: Context) -> None:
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


def _duplicates(context: Context) -> None:
    first: dict[str, Document] = {}
    for document in (d for d in context.instructions if d.kind in ("root", "rules", "import")):
        shared: dict[str, list[int]] = {}
        for line in context.outlines[document.path]:
            text = " ".join(line.text.split())
            if len(text) >= 40 and (earlier := first.setdefault(text, document)) is not document:
                shared.setdefault(earlier.path, []).append(line.number)
        for path, numbers in shared.items():
            if sum(len(document.lines[number - 1]) for number in numbers) >= 160:
                message = f"repeats {len(numbers)} line(s) of {path}; copies drift apart"
                context.report(CHECK, "advice", document.path, numbers[0], message, context.reader.row_of[path])


def _hooks(context: Context, path: str, base: str, host: str) -> None:
    try:
        document = jsonc.Document(context.reader.read(path) or "", path)
    except LorimerError as error:
        context.report(
            CHECK,
            "error",
            path,
            error.line,
            f"{error.message}, so its agent drops the whole file",
            cause=f"{path} syntax",
        )
        return
    for line, message, remedy in settings_faults(host, document):
        context.report(CHECK, "error", path, line, message, remedy=remedy)
    todo = [node] if (node := document.find(["hooks"])) else []
    for node in todo:
        todo += node.children
        for word in [] if is_ours(node.value) else program_paths(command_of(node.value)):
            target = join(base, word)
            if (
                target not in context.tree
                and not context.tree.is_ignored(target)
                and context.reader.stat(target) == "missing"
            ):
                key = next(child for child in node.children if child.key in ("command", "bash"))
                context.report(
                    CHECK,
                    "error",
                    path,
                    document.line(key.start),
                    f"a hook runs `{word}`, which is missing",
                    context.tree.row,
                    cause=target,
                )
