"""Imports MCP servers."""

import json
from dataclasses import dataclass, field

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.hosts.discover import AgentFile
from lorimer.hosts.formats import NATIVE, mcp
from lorimer.hosts.formats.variables import ONE_AGENTS_PLACEHOLDER, variables_in
from lorimer.hosts.table import owners
from lorimer.source.files import read_text
from lorimer.source.lock import ImportedContent, Lock
from lorimer.source.servers import MCP, McpServer, editing_servers, read_settings, server_problem
from lorimer.sync.importer.tools.source import ToolServer
from lorimer.sync.importer.yaml_servers import is_yaml_list, read_yaml_list
from lorimer.sync.reconcile import blob_digest
from lorimer.sync.secrets import lift_secrets
from lorimer.sync.settings import value_digest


@dataclass
class ServerImporter:
    plan: Plan
    lock: Lock
    servers: dict[str, McpServer]
    findings: list[Finding]
    keep: list[str] = field(default_factory=list)
    """Entries that the source cannot reproduce, and that therefore stay as the team wrote them."""
    left: dict[str, str] = field(default_factory=dict)
    read: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    _secrets: dict[str, str] = field(default_factory=dict)

    _from_tools: set[str] = field(default_factory=set)

    def run(self, files: list[AgentFile], from_tools: list[ToolServer]) -> None:
        before = json.dumps(self.servers)
        for theirs in from_tools:
            self._server(theirs.file, mcp.FORMATS[NATIVE], theirs.name, theirs.entry)
        self._from_tools = {theirs.name for theirs in from_tools} & self.servers.keys()
        self.keep.clear()  # sync never writes in another tool's file
        for file in sorted(files, key=lambda file: file.path != ".mcp.json"):
            form = mcp.FORMATS[file.channel.format]
            if is_yaml_list(file):
                self._yaml_list(file, form)
                continue
            try:
                entries = self._entries(file.path, form)
            except LorimerError as error:
                self.left[file.path] = f"could not be read: {error}"
                continue
            for name, entry in entries.items():
                self._server(self.plan.resolve(file.path) or file.path, form, name, entry)
        if json.dumps(self.servers) != before:
            with editing_servers(self.plan) as document:
                for name, server in self.servers.items():
                    if document.get(["mcpServers", name]) != server:
                        document.set(["mcpServers", name], server)

    def _yaml_list(self, file: AgentFile, form: mcp.McpFormat) -> None:
        """A file that holds only servers is replaced whole, as a rule's is."""
        path = file.path
        try:
            blob = self.plan.read(path)
            if blob is None or blob.link or self.plan.locate(path) != path:
                raise LorimerError("is behind a link")
            if path in self.lock.files or self.lock.was_imported(path, blob_digest(blob)):
                return
            servers = read_yaml_list(read_text(blob, path), form)
        except LorimerError as error:
            self.left[path] = error.message
            return
        for name, server in servers.items():
            self._add(path, form, name, server)
        self.lock.imported[path] = ImportedContent(blob_digest(blob), owners(file.channel))
        self.read.append(path)

    def _entries(self, path: str, form: mcp.McpFormat) -> dict[str, object]:
        value = read_settings(self.plan, path)
        entries = value.get(form.key) if isinstance(value, dict) else None
        for key, why in form.not_imported:
            if isinstance(value, dict) and value.get(key):
                self.left[f"{path}#{key}"] = why
        if entries is None and isinstance(value, dict) and not all(map(server_problem, value.values())):
            self.left[path] = f"has servers that are not under `{form.key}`"
        return entries if isinstance(entries, dict) else {}

    def _server(self, path: str, form: mcp.McpFormat, name: str, entry: object) -> None:
        key = f"{path}#{form.key}.{name}"
        if key in self.lock.entries or self.lock.was_imported(key, value_digest(entry)):
            return
        server, problem = form.checked(entry)
        if problem:
            self.left[f"{path}#{name}"] = problem
            self.keep.append(f"{path}#{name}")
            return
        server, secrets = lift_secrets(name, server, self._taken(name))
        self._secrets |= secrets
        if secrets:
            message = f"server `{name}` holds a literal secret. It stays here and is copied nowhere"
            remedy = f"Set {', '.join(secrets)} in the environment for the other agents."
            self.findings.append(Finding("secret", "advice", message, path, remedy=remedy))
        elif ONE_AGENTS_PLACEHOLDER.search(json.dumps(entry)):
            message = f"server `{name}` uses a placeholder that only this agent has, so this entry stays as it is"
            self.findings.append(Finding("import", "advice", message, path, remedy=f"Check its translation in {MCP}."))
        self._add(path, form, name, server)
        if secrets or ONE_AGENTS_PLACEHOLDER.search(json.dumps(entry)):
            self.keep.append(f"{path}#{name}")
        self.lock.imported[key] = ImportedContent(value_digest(entry), server=True)
        self.read.append(path)

    def _add(self, path: str, form: mcp.McpFormat, name: str, server: McpServer) -> None:
        if name in self._from_tools and _is_output_of(self.servers[name], server):
            return
        placed = self._place(form, name, server)
        if placed != name:
            message = f"server `{name}` differs from another of that name; both are kept, this one as `{placed}`"
            self.findings.append(Finding("conflict", "advice", message, path, remedy=f"Merge them in {MCP}."))

    def _taken(self, name: str) -> dict[str, str]:
        """The variables of other servers. Sharing one would send a secret to a server that it is not for."""
        own = {found[1] for found in variables_in(self.servers.get(name))}
        return {
            found[1]: self._secrets.get(found[1], "") for found in variables_in(self.servers) if found[1] not in own
        }

    def _place(self, form: mcp.McpFormat, name: str, server: McpServer) -> str:
        """Add a server under the first name that is free or holds the same one."""
        for candidate in (name, f"{name}-{form.name}", *(f"{name}-{n}" for n in range(2, len(self.servers) + 3))):
            if candidate not in self.servers:
                self.servers[candidate] = server
                self.added.append(candidate)
                break
            twin = self.servers[candidate]
            ours, theirs = twin.get("hosts", {}), server.get("hosts", {})
            agree = all(ours.get(host, extras) == extras for host, extras in theirs.items())
            if agree and not mcp.differences(twin, server):
                self.servers[candidate] = _joined(twin, server)
                break
        return candidate


def _joined(twin: McpServer, server: McpServer) -> McpServer:
    """One server, with what two agents have each added to it."""
    joined = twin.copy()
    if hosts := server.get("hosts"):
        joined["hosts"] = twin.get("hosts", {}) | hosts
    ours, theirs = twin.get("oauth", {}), server.get("oauth")
    if theirs and isinstance(ours, dict) and isinstance(theirs, dict):
        joined["oauth"] = ours | theirs
    return joined


def _is_output_of(source: McpServer, server: McpServer) -> bool:
    """Whether an agent's entry is what a tool made of a server. It may have filled in variables, and spelled `type`."""
    starts_alike = all(source.get(key) == server.get(key) for key in ("command", "args", "url"))
    has_its_variables = server.get("env", {}).keys() <= source.get("env", {}).keys()
    return starts_alike and has_its_variables and server.get("headers", {}).keys() <= source.get("headers", {}).keys()
