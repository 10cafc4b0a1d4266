"""Reads an mcp.json."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import load
from lorimer.core.toml import parse_toml
from lorimer.source.files import MAX_TEXT_BYTES, read_text, read_through

MCP = f"{SOURCE}/mcp.json"
_KEYS = ("type", "command", "url", "args", "env", "headers", "cwd", "hosts")
_TYPES = ("stdio", "http", "sse")


class McpServer(TypedDict, total=False):
    """A server as the source has it. Keys that are not named here are kept, for the agents that know them."""

    type: str
    command: str
    args: list[str | float]
    env: dict[str, str | float]
    cwd: str
    url: str
    headers: dict[str, str | float]
    oauth: object
    """Its settings as an object. Some agents also take true or false."""
    hosts: dict[str, dict[str, object]]
    """The keys that only one format has, by its name."""


def parse_servers(blob: Blob | None, file: str) -> dict[str, McpServer]:
    document = jsonc.JsonText(read_text(blob, file) if blob else "", file)
    keys = document.value if isinstance(document.value, dict) else ()
    if odd := next((key for key in keys if key != "mcpServers" and key.strip().lower() == "mcpservers"), None):
        raise _misspelt(document, [odd], "mcpServers")
    servers = document.get(["mcpServers"]) if document.value else {}
    if not isinstance(servers, dict):
        raise LorimerError('should look like {"mcpServers": {"name": {"command": ...}}}', file=file, line=1)
    for name, server in servers.items():
        keys = server if isinstance(server, dict) else {}
        for key in keys:
            if key not in _KEYS and key.strip().lower() in _KEYS:
                raise _misspelt(document, ["mcpServers", name, key], key.strip().lower())
        if problem := server_problem(server):
            node = document.find(["mcpServers", name])
            raise LorimerError(f"server `{name}` {problem}", file=file, line=document.line(node.lead) if node else 0)
        if (kind := (server.get("type") or "").strip().lower()) in _TYPES:
            server["type"] = kind
    return servers


def read_settings(plan: Plan, path: str, limit: int = MAX_TEXT_BYTES) -> object:
    """All of an agent's settings file that may list servers, in TOML or JSON."""
    blob = read_through(plan, path)
    text = read_text(blob, path, limit) if blob else ""
    return parse_toml(text, path) if path.endswith(".toml") else jsonc.JsonText(text, path).value


@contextmanager
def editing_servers(plan: Plan, file: str = MCP) -> Iterator[jsonc.JsonText]:
    """The project's mcp.json, planned again afterwards with its comments and its encoding."""
    blob = read_through(plan, file)
    saved = load(blob.data if blob else b"", file)
    document = jsonc.JsonText(saved.raw, file)
    yield document
    plan.write(plan.resolve(file) or file, saved.encode_raw(document.text))


def _misspelt(document: jsonc.JsonText, path: list[str], wanted: str) -> LorimerError:
    """JSON keys are not put right quietly: `sync --adopt` edits this file by them."""
    node = document.find(path)
    line = document.line(node.lead) if node else 0
    return LorimerError(f"has the key `{path[-1]}`", file=document.file, line=line, remedy=f"Write `{wanted}`.")


def server_problem(server: object) -> str:
    if not isinstance(server, dict) or not isinstance(server.get("command") or server.get("url"), str):
        return "needs a `command` or a `url`, as a string"
    for key, kind, name in (("args", list, "a list"), ("env", dict, "an object"), ("headers", dict, "an object")):
        if not isinstance(server.get(key, kind()), kind):
            return f"has `{key}` that should be {name}"
    values = [*server.get("args", []), *server.get("env", {}).values(), *server.get("headers", {}).values()]
    if not all(isinstance(value, (str, int, float)) for value in values):
        return "has an argument, variable or header that should be a string"
    if odd := next((k for k in ("type", "command", "url", "cwd") if not isinstance(server.get(k) or "", str)), None):
        return f"has `{odd}` that should be a string"
    hosts = server.get("hosts") or {}
    if not isinstance(hosts, dict) or not all(isinstance(extras, dict) for extras in hosts.values()):
        return "has `hosts` that should hold an object for each agent"
    return ""
