"""Reads MCP servers from a YAML file that lists them, as Continue has."""

import re

from lorimer.core import frontmatter
from lorimer.core.errors import LorimerError
from lorimer.hosts.discover import AgentFile
from lorimer.hosts.formats import mcp
from lorimer.hosts.formats.variables import map_strings
from lorimer.source.servers import McpServer
from lorimer.sync.secrets import lift_secrets
from lorimer.sync.skills import skill_name

_KEYS = {"name", "version", "schema", "mcpServers"}
_SECRET = re.compile(r"\$\{\{\s*secrets\.(\w+)\s*\}\}")


def is_yaml_list(file: AgentFile) -> bool:
    return file.channel.kind == "mcp" and not file.base and file.inner.lower().endswith((".yaml", ".yml"))


def read_yaml_list(text: str, form: mcp.McpFormat) -> dict[str, McpServer]:
    """The servers by name. Sync replaces the whole file, so one that holds anything more is refused."""
    document = frontmatter.parse(frontmatter.join(text.removeprefix("---\n").rstrip() + "\n", ""))
    entries = document.meta.get("mcpServers")
    if document.body or not all(item.valid for item in document.fields) or not isinstance(entries, list):
        raise LorimerError("is not a plain YAML list of `mcpServers`")
    if set(document.meta) - _KEYS or re.search(r"(?:^|\s)#", text):
        raise LorimerError("holds comments, or more than servers")
    servers = dict(_server(entry, form) for entry in entries)
    if len(servers) < len(entries):
        raise LorimerError("has two servers of one name")
    return servers


def _server(entry: object, form: mcp.McpFormat) -> tuple[str, McpServer]:
    if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
        raise LorimerError("has a server without a name")
    fields = map_strings({key: entry[key] for key in entry if key != "name"}, lambda text: _SECRET.sub(r"${\1}", text))
    if isinstance(options := fields.get("requestOptions"), dict) and set(options) == {"headers"}:
        fields["headers"] = fields.pop("requestOptions")["headers"]
    server, problem = form.checked(fields)
    if problem:
        raise LorimerError(f"has a server `{name}` that {problem}")
    if "${{" in str(server) or "requestOptions" in fields:
        raise LorimerError(f"gives `{name}` a placeholder or request options that only {form.name.title()} has")
    if lift_secrets(name, server)[1]:
        raise LorimerError(f"gives `{name}` a literal secret, which is never copied")
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else skill_name(name), server
