"""`server_reachable`: the shape and the executable of each MCP server. No server is started or contacted."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from lorimer.audit import fixes
from lorimer.audit.claims.roles import is_sample
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import is_ours
from lorimer.audit.tree import join
from lorimer.audit.wording.samples import is_placeholder
from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Fix, Severity
from lorimer.core.toml import parse_toml
from lorimer.hosts.discover import TEMPLATE_FOLDERS
from lorimer.hosts.formats import NATIVE, mcp
from lorimer.hosts.known_files import DESKTOP_SERVERS
from lorimer.source.servers import MCP, server_problem

CHECK = "server_reachable"
_RUNTIMES = frozenset("node npx python python3 uv uvx bun bunx deno docker java ruby pnpm bash sh tsx".split())
_SCRIPT = re.compile(r"[\w./-]+\.(?:js|mjs|cjs|ts|py|sh|rb|jar)")


@dataclass
class Server:
    file: str
    base: str
    form: mcp.McpFormat
    name: str
    entry: Any
    """As the file has it, in whatever shape."""
    line: int

    def line_of(self, context: AuditContext, text: str) -> int:
        lines = (context.reader.read(self.file) or "").split("\n")
        return next((n for n, line in enumerate(lines, 1) if n >= self.line and text in line), self.line)


@dataclass
class _Launch:
    command: str
    args: list[str]
    folder: str


def _offset_of(text: str, document: jsonc.JsonText | None, key: str, name: str) -> int:
    """Where a server's entry starts. Without a JSON document, the text is TOML."""
    if document and (node := document.find([key, name])):
        return node.lead
    header = re.search(rf"""^(?:\[.*\.)?["']?{re.escape(name)}["']?\s*[\]=.]""", text, re.MULTILINE)
    return header.start() if header else 0


def find_servers(context: AuditContext) -> list[Server]:
    """Generated entries are left to their source."""
    files = {f.path: (f.base, f.channel.format) for f in context.agent_files if f.channel.kind == "mcp" and not f.inner}
    desktop = filter(is_ours, context.tree.by_name.get(DESKTOP_SERVERS, []))
    files |= {path: (posixpath.dirname(path), NATIVE) for path in desktop}
    if MCP in context.tree.files:
        files[MCP] = ("", NATIVE)
    servers = []
    for path, (base, name) in sorted(files.items()):
        text, form = context.reader.read(path), mcp.FORMATS[name]
        if text is None or context.reader.real(path) != path:
            continue
        try:
            document = None if path.endswith(".toml") else jsonc.JsonText(text, path)
            value = document.value if document else parse_toml(text, path)
        except LorimerError as error:
            context.report(CHECK, "error", path, error.line, f"{error.message}, so none of its servers starts")
            continue
        entries = value.get(form.key, {}) if isinstance(value, dict) else None
        if not isinstance(entries, dict):
            context.report(CHECK, "error", path, 1, f"`{form.key}` should be an object of servers")
            continue
        for title, entry in entries.items():
            line = text.count("\n", 0, _offset_of(text, document, form.key, title)) + 1
            if f"{path}#{form.key}.{title}" not in context.generated_entries:
                servers.append(Server(path, base, form, title, entry, line))
    return servers


def _is_for_others(server: Server) -> bool:
    """What an example or a template starts is for the project that copies it to provide."""
    return is_sample(server.file) or not TEMPLATE_FOLDERS.isdisjoint(server.base.lower().split("/"))


def check(context: AuditContext) -> None:
    for server in find_servers(context):
        if isinstance(server.entry, dict) and (mcp.is_disabled(server.entry) or set(server.entry) == {"enabled"}):
            continue
        try:
            fields = server.form.read(server.entry)
            problem = server_problem(fields)
        except (TypeError, ValueError, AttributeError):
            fields, problem = {}, "is not a server"
        if problem:
            context.report(CHECK, "error", server.file, server.line, f"server `{server.name}` {problem}")
        elif "command" in fields:
            args = [word for word in fields.get("args", []) if isinstance(word, str)]
            _local(context, server, _Launch(fields["command"], args, str(fields.get("cwd", ""))))
        elif "${" not in fields["url"] and not _is_url(fields["url"]):
            message = f"server `{server.name}` has no valid URL"
            context.report(CHECK, "error", server.file, server.line_of(context, fields["url"]), message)


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https", "ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _removal(server: Server) -> Fix | None:
    def edit(raw: str) -> str:
        document = jsonc.JsonText(raw)
        document.remove([server.form.key, server.name])  # this parses the result again
        return document.text

    return (
        None
        if server.file.endswith(".toml")
        else Fix(f"Remove the server `{server.name}`", False, edit, (0, server.line))
    )


def _renaming(context: AuditContext, server: Server, old: str, new: str, *, safe: bool) -> Fix | None:
    number = server.line_of(context, f'"{old}"')
    column = (context.reader.read(server.file) or "").split("\n")[number - 1].find(f'"{old}"')
    return fixes.replace_token(number, column + 1, old, new, safe=safe) if column >= 0 else None


def _local(context: AuditContext, server: Server, launch: _Launch) -> None:
    command, args, reader = launch.command, launch.args, context.reader
    if "${" in command:
        return
    is_absolute = command.startswith(("/", "~")) or command[1:2] == ":"
    if "/" in command and not is_absolute and " " not in command:
        _in_repository(context, server, launch, command, must_run=True)
    elif not reader.which(command) and (" " in command or is_absolute or not _is_for_others(server)):
        _not_installed(context, server, command, has_arguments=" " in command and not is_absolute)
    if (
        posixpath.basename(command) in _RUNTIMES
        and command not in ("docker", "npx", "uvx", "bunx")
        and "--directory" not in args
    ):
        for script in [word for word in args if _SCRIPT.fullmatch(word) and word[0] != "/"][:1]:
            _in_repository(context, server, launch, script, must_run=False)


def _not_installed(context: AuditContext, server: Server, command: str, *, has_arguments: bool) -> None:
    row, line, fix = context.reader.last_row, server.line_of(context, command), None
    why = "has arguments in it, which belong in `args`" if has_arguments else "is not on this machine"
    if not has_arguments and not context.portable:
        unversioned = re.sub(r"[\d.]+$", "", posixpath.basename(command))
        guesses = (unversioned, fixes.closest(command, _RUNTIMES)[0], command + "3")
        near = next((name for name in guesses if name and name != command and context.reader.which(name)), "")
        fix = _renaming(context, server, command, near, safe=False) if near else None
        # The same program is missing for each of these servers, and installing it is the one remedy.
        if not near and not any(finding.cause == command for finding in context.findings):
            fix = _removal(server)
    severity: Severity = "error" if has_arguments else "advice"
    message = f"server `{server.name}` starts `{command}`, which {why}"
    context.report(CHECK, severity, server.file, line, message, row, cause=command, fix=fix)


def _in_repository(context: AuditContext, server: Server, launch: _Launch, word: str, *, must_run: bool) -> None:
    tree, folder = context.tree, launch.folder
    path = join(join(server.base, folder), word)
    if (
        "$" in folder
        or path.startswith(("/", ".."))
        or tree.is_ignored(path)
        or (_is_for_others(server) and is_placeholder(word))
        or {"node_modules", "dist", "build", ".venv"} & set(path.split("/"))
    ):
        return
    state = context.reader.stat(path)
    rows, line = (tree.row, context.reader.last_row), server.line_of(context, word.removeprefix("./"))
    if state == "file" and must_run:
        context.report(
            CHECK, "error", server.file, line, f"server `{server.name}` starts `{word}`, which is not executable", *rows
        )
    elif state == "missing":
        near, _ = fixes.closest(posixpath.basename(path), tree.children.get(posixpath.dirname(path), []))
        renamed = context.history.renamed_to(path)
        moved = renamed or next(iter(tree.by_name.get(posixpath.basename(path), [])[:1]), None)
        new = moved or (posixpath.join(posixpath.dirname(path), near) if near else "")
        spelled = posixpath.relpath(new or ".", join(server.base, folder) or ".")
        if word.startswith("./"):
            spelled = f"./{spelled}"
        fix = _renaming(context, server, word, spelled, safe=bool(renamed)) if new else _removal(server)
        message = f"server `{server.name}` starts `{word}`, which is missing"
        context.report(CHECK, "error", server.file, line, message, *rows, cause=path, fix=fix)
