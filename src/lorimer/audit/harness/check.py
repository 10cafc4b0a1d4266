"""Runs `harness` over every file, and checks their text: hidden characters, secrets, size and repeats."""

import posixpath
import re

from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, OTHER_SOURCES, AuditedDocument
from lorimer.audit.grounding import skill_folder
from lorimer.audit.harness import CHECK, hooks, loading, reach
from lorimer.audit.outline import Line
from lorimer.audit.tree import ancestors, join
from lorimer.core.finding import Severity
from lorimer.core.redact import find_secrets
from lorimer.hosts.discover import classify
from lorimer.hosts.known_files import DESKTOP_SERVERS
from lorimer.hosts.model import Host
from lorimer.hosts.table import HOSTS, rule_limit
from lorimer.prose.injection import hidden_characters
from lorimer.prose.markdown import merge_conflict_line

_LONG_LINES = 1000
_REPEATED_LINES = 10
_SAME_WORDS = 15
_ONE_LINE = 76


def check(context: AuditContext) -> None:
    settings = [file.path for file in context.agent_files if file.channel.kind in ("mcp", "hooks") and not file.inner]
    settings += [
        path
        for path in (".lorimer/mcp.json", *context.tree.by_name.get(DESKTOP_SERVERS, []))
        if path in context.tree.files
    ]
    for path in dict.fromkeys([document.path for document in context.instructions] + settings):
        _characters_and_secrets(context, path)
    for document in context.instructions:
        if line := merge_conflict_line(document.text):
            message = "has merge conflicts, so agents read both sides"
            context.report(CHECK, "error", document.path, line, message, remedy="Resolve them.")
        if document.kind == "rules":
            loading.check_rule(context, document)
            reach.check_reach(context, document)
        elif (
            document.kind in ("skills", "agents")
            and not document.path.endswith(".toml")
            and not context.is_vendored(document)
        ):
            loading.check_identity(context, document)
        _size(context, document)
    loading.check_file_names(context)
    loading.check_links(context)
    _duplicates(context)
    for file in context.agent_files:
        if file.channel.kind == "hooks" and file.path.endswith(".json"):
            hooks.check_hooks(context, file.path, file.base, file.channel.format)


def _characters_and_secrets(context: AuditContext, path: str) -> None:
    text = context.reader.read(path) or ""
    for name, at in hidden_characters(text):
        message = f"has {name} (U+{ord(text[at]):04X}), which a reviewer cannot see"
        context.report(CHECK, "error", path, text.count("\n", 0, at) + 1, message)
    for secret in find_secrets(text):
        line = text.count("\n", 0, secret.start) + 1
        is_one_line = secret.kind == "private key" and secret.end - secret.start <= _ONE_LINE
        if is_one_line and text.startswith(("...", "…"), secret.end):
            continue  # only its start is shown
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


def _overflows_chain(context: AuditContext, document: AuditedDocument, host: Host) -> bool:
    """Reports the line at which the instruction files from the root down to this one pass their agent's limit."""
    name, settings_file = host.always[0].path, host.mcp[0].path
    if document.kind != "root" or posixpath.basename(document.path) != name:
        return False
    files, read = context.tree.files, context.reader.read
    chain = [path for folder in ancestors(document.folder) if (path := join(folder, name)) in files]
    # A file that is also linked from a folder above it has been read by then.
    size = sum(len((read(path) or "").encode()) for path in {context.reader.real(path) or path for path in chain})
    settings = read(settings_file) if settings_file in files else None
    room = host.root_limit - size + len(document.text.encode())  # below zero, the fault is in a file above this one
    if size <= host.root_limit or room < 0 or host.root_limit_key in (settings or ""):
        return False
    message = (
        f"{host.title} reads {host.root_limit:,} bytes of instructions and these have {size:,}, so it never sees "
        "this line or the rest"
    )
    severity: Severity = "error"
    if document.folder:  # few sessions start in a subfolder
        severity, message = "advice", f"{message} when it starts in {document.folder}/"
    line = document.text.encode()[:room].count(b"\n") + 1
    context.report(CHECK, severity, document.path, line, message, cause=f"size of {chain[-1]}")
    return True


def _size(context: AuditContext, document: AuditedDocument) -> None:
    # A template will stand alone, and a skill's page is read only when it is asked for.
    is_apart = document.base and (document.is_shared or skill_folder(context.tree, document))
    hosts = [] if is_apart else HOSTS.values()
    if any(_overflows_chain(context, document, host) for host in hosts if host.root_limit_key):
        return
    if (limit := rule_limit(document.format)) and len(document.text) > limit:
        message = f"its agent cuts a rule at {limit:,} characters"
        context.report(CHECK, "error", document.path, document.text.count("\n", 0, limit) + 1, message)
    elif document.kind == "root" and len(document.lines) > _LONG_LINES and not (document.base or document.is_shared):
        message = f"has {len(document.lines):,} lines, which every session loads; move some into rules with `paths`"
        context.report(CHECK, "advice", document.path, _LONG_LINES, message)


def _duplicates(context: AuditContext) -> None:
    """Among the documents of one folder, once a copy has drifted. Packages side by side may well say the same."""
    if any(folder.rstrip("/") in context.tree for folder in OTHER_SOURCES):  # another tool keeps the copies alike
        return
    first: dict[tuple[str, str], AuditedDocument] = {}
    for document in (d for d in context.instructions if d.kind in GENERAL and not d.is_shared):
        shared: dict[str, list[int]] = {}
        for line in context.outlines[document.path]:
            text = " ".join(line.text.split())
            if (
                len(text) >= 40
                and line.fence is None
                and (earlier := first.setdefault((document.base, text), document)) is not document
            ):
                shared.setdefault(earlier.path, []).append(line.number)
        for path, numbers in shared.items():
            if len(numbers) >= _REPEATED_LINES and (pair := _drifted(context, path, document.path)):
                message = f"repeats {len(numbers)} lines of {path}, but this one differs from its line {pair[0]}"
                row, remedy = context.reader.row_of[path], "Keep one copy, and import it or link to it."
                context.report(
                    CHECK, "advice", document.path, pair[1], message, row, remedy=remedy, cause=f"copies of {path}"
                )


def _drifted(context: AuditContext, original: str, copy: str) -> tuple[int, int] | None:
    """The first two lines that have the same words, and differ in their code or their numbers."""
    theirs, ours = ({_facts(line): line.number for line in context.outlines[path]} for path in (original, copy))
    only_theirs = {words: number for (words, facts), number in theirs.items() if (words, facts) not in ours}
    pairs = (
        (only_theirs.get(key[0]), number)
        for key, number in ours.items()
        if key not in theirs and len(key[0]) >= _SAME_WORDS
    )
    return next(((first, second) for first, second in pairs if first), None)


def _facts(line: Line) -> tuple[str, tuple[str, ...]]:
    """Its words, and apart from them its code and numbers. Each agent's copy may well name that agent's files."""
    code = [span.code for span in line.spans if not classify(span.code.lstrip("@")) and not span.code.startswith(".")]
    prose = line.without_code[max(line.item, 0) :]
    return " ".join(re.sub(r"\d", "", prose).split()), (*code, *re.findall(r"\d+", prose))
