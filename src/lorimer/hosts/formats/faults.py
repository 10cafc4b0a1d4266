"""Frontmatter for which an agent skips a file, or loads it at the wrong time."""

import re
from dataclasses import dataclass

from lorimer.core import frontmatter, globs
from lorimer.core.finding import Severity

_IN_ANY_FOLDER = re.compile(r"(?:\*\*/)?\*[^/]*")


@dataclass(frozen=True)
class LoadFault:
    severity: Severity
    line: int
    message: str
    remedy: str = ""
    rename: tuple[str, str] | None = None
    """The key on that line, and the key that would mend the file."""


def rule_fault(format_name: str, parsed: frontmatter.Document) -> LoadFault | None:
    check = _RULE_CHECKS.get(format_name)
    return check(parsed) if check else None


def subagent_fault(format_name: str, parsed: frontmatter.Document) -> LoadFault | None:
    absent = [f"`{key}`" for key in ("name", "description") if not parsed.meta.get(key)]
    if not (format_name == "claude" and parsed.fields and absent):
        return None
    is_meant_as_one = not {"name", "description", "tools", "model"}.isdisjoint(parsed.meta)
    message = f"has no {' or '.join(absent)}, so Claude Code skips this subagent"
    return LoadFault("error" if is_meant_as_one else "advice", 1, message)


def _claude_rule(parsed: frontmatter.Document) -> LoadFault | None:
    meta = parsed.meta
    if "paths" not in meta:
        for key in ("globs", "applyTo", "path"):
            if meta.get(key):
                message = f"Claude Code ignores `{key}:`, so this rule always loads"
                return LoadFault("error", parsed.line_of(key), message, rename=(key, "paths"))
    patterns, line = globs.split_patterns(meta.get("paths")), parsed.line_of("paths")
    if "paths" in meta and not patterns:
        return LoadFault("error", line, "`paths` is empty, so this rule always loads")
    invalid = (item.raw for item in parsed.fields if item.key == "paths" and not item.valid)
    if any(re.search(r"^\s*- \*", raw, re.MULTILINE) for raw in invalid):
        message = "an unquoted `*` starts a list item, which is not YAML, so this rule always loads"
        return LoadFault("error", line, message, "Quote each glob.")
    if patterns and all(pattern.startswith("./") for pattern in patterns):
        return LoadFault("error", line, "a pattern that starts with `./` matches nothing, so this rule never loads")
    return None


def _cursor_rule(parsed: frontmatter.Document) -> LoadFault | None:
    meta = parsed.meta
    if frontmatter.truthy(meta.get("alwaysApply")):
        # Globs for a language, beside `alwaysApply`, only say what the rule is about.
        if not all(_IN_ANY_FOLDER.fullmatch(pattern) for pattern in globs.split_patterns(meta.get("globs"))):
            return LoadFault("advice", parsed.line_of("alwaysApply"), "`alwaysApply` makes Cursor ignore the globs")
    elif not (meta.get("globs") or meta.get("description") or "alwaysApply" in meta):  # Cursor writes that for "Manual"
        return LoadFault("advice", 1, "has no globs or description, so it loads only when a person names it")
    return None


def _copilot_rule(parsed: frontmatter.Document) -> LoadFault | None:
    if parsed.meta.get("applyTo"):
        return None
    return LoadFault("advice", 1, "has no `applyTo`: Copilot CLI always loads it, and VS Code never does by itself")


_RULE_CHECKS = {"claude": _claude_rule, "cursor": _cursor_rule, "copilot": _copilot_rule}
