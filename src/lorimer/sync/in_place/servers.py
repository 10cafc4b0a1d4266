"""MCP servers as source: those of .lorimer/, and those that the team wrote into its agents' own settings."""

import json

from msgspec import Struct

from lorimer.core.finding import Finding
from lorimer.core.plan import MAX_FILE_BYTES, Plan
from lorimer.hosts.formats import mcp
from lorimer.hosts.formats.variables import ONE_AGENTS_PLACEHOLDER
from lorimer.hosts.places.listing import is_named
from lorimer.source.lock import Lock, read_lock
from lorimer.source.servers import McpServer, read_settings
from lorimer.sync.build import Build
from lorimer.sync.secrets import lift_secrets
from lorimer.sync.settings import value_digest


class PlacedServer(Struct):
    server: McpServer
    file: str
    """Where it is written."""
    holders: set[str | None] = set()
    """The settings files in which the team has a server of this name."""
    is_shared: bool = True

    def is_lacked_by(self, file: str | None) -> bool:
        return self.is_shared and file not in self.holders


def servers_of(build: Build) -> dict[str, PlacedServer]:
    harness = build.harness
    found = {name: PlacedServer(server, harness.servers_file) for name, server in harness.servers.items()}
    lock = read_lock(build.plan, harness.lock_file) if harness.server_files else Lock()
    for path in sorted(harness.server_files, key=lambda path: (path.count("/"), path)):
        form, real = mcp.FORMATS[harness.server_files[path]], build.plan.resolve(path) or path
        for name, entry in server_entries(build.plan, path, form).items():
            key = f"{real}#{form.key}.{name}"
            if key in lock.entries or lock.was_imported(key, value_digest(entry)):
                continue
            placed = _read(build, real, form, name, entry)
            first = found.setdefault(name, placed)
            first.holders.add(real)
            if first is not placed and first.is_shared and placed.is_shared:
                _compare(build, name, first, placed)
    return found


def server_entries(plan: Plan, path: str, form: mcp.McpFormat) -> dict[str, object]:
    """The servers in an agent's settings file, as that agent writes them."""
    value = read_settings(plan, path, MAX_FILE_BYTES)
    entries = value.get(form.key) if isinstance(value, dict) else None
    return entries if isinstance(entries, dict) else {}


def _read(build: Build, file: str, form: mcp.McpFormat, name: str, entry: object) -> PlacedServer:
    server, problem = form.checked(entry)
    if not problem and ONE_AGENTS_PLACEHOLDER.search(json.dumps(entry, default=str)):
        problem = "uses a placeholder that only this agent has"
    if problem:
        build.result.findings.append(
            Finding("unsupported", "advice", f"server `{name}` {problem}, so it stays here", file)
        )
    unshared = build.harness.config.settings.source.unshared
    if problem or is_named(f"{file}#{name}", unshared) or is_named(file, unshared):
        return PlacedServer({}, file, is_shared=False)
    server, secrets = lift_secrets(name, server)
    if secrets:
        message = f"server `{name}` holds a literal secret, so it stays here"
        remedy = f"Put ${{{next(iter(secrets))}}} in its place, and the other agents get the server too."
        build.result.findings.append(Finding("secret", "advice", message, file, remedy=remedy))
        return PlacedServer({}, file, is_shared=False)
    return PlacedServer(server, file)


def _compare(build: Build, name: str, first: PlacedServer, other: PlacedServer) -> None:
    if keys := [f"`{key}`" for key in mcp.differences(first.server, other.server)]:
        message = f"server `{name}` differs from that in {first.file} in {', '.join(keys)}. Each agent keeps its own"
        remedy = f'Delete one, or add "{other.file}#{name}" to `source.unshared` to keep both.'
        build.result.findings.append(Finding("diverged", "advice", message, other.file, remedy=remedy))
