"""MCP servers in each agent's settings. The source has the shape of Claude Code's .mcp.json."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from lorimer.hosts.formats import server_shapes as shapes
from lorimer.hosts.formats.base import without_nulls
from lorimer.hosts.formats.oauth import OAuthFormat, named_alike
from lorimer.hosts.formats.server_shapes import Connection
from lorimer.hosts.formats.variables import VARIABLE, map_strings, to_source, variables_in
from lorimer.source.servers import McpServer, server_problem

_CWD_NOTE = "cannot start a server in this `cwd`, so it starts through `sh`, which Windows lacks"
_NO_OAUTH = OAuthFormat()


class McpFormat(Struct, frozen=True):
    name: str
    key: str = "mcpServers"
    variable: str = "${%s}"
    """How it spells a variable; empty when it has none."""
    defaults: bool = False
    decode: Callable[[dict[str, Any]], dict[str, Any]] = dict
    encode: Callable[[Connection], dict[str, object]] = shapes.common_from_source
    oauth: OAuthFormat = _NO_OAUTH
    cwd: Literal["used", "ignored", "undocumented"] = "undocumented"
    bearer: str = ""
    """Its key for the variable that holds a bearer token, when it fills in none in a header."""
    names: str = ""
    """The pattern of the names that it accepts, when it refuses some."""
    underscore_note: str = ""
    """What goes wrong when a server's name has `_` in it."""
    not_imported: tuple[tuple[str, str], ...] = ()
    """Other keys of its file that steer the agent, each with what to tell the person."""

    def name_notes(self, name: str) -> list[str]:
        return [self.underscore_note] if self.underscore_note and "_" in name else []

    def read(self, entry: dict[str, Any]) -> dict[str, Any]:
        fields = map_strings(self.decode(dict(entry)), to_source)
        fields["url"] = fields.pop("httpUrl", None) or fields.pop("serverUrl", None) or fields.get("url")
        if fields.get("command"):
            fields["type"] = None
        else:
            fields["type"] = shapes.transport(fields)
        server = shapes.present(
            {key: fields.pop(key, None) for key in shapes.COMMON} | {"oauth": self.oauth.take(fields)}
        )
        if self.name == "claude" or not shapes.present(fields):
            return server | shapes.present(fields)
        return server | {"hosts": {self.name: shapes.present(fields)}}

    def checked(self, entry: Any) -> tuple[McpServer, str]:
        """An entry as a server of the source, and what is wrong with it, if anything."""
        try:
            server = json.loads(json.dumps(self.read(entry)))
            return server, server_problem(server)
        except (TypeError, ValueError, AttributeError):
            return {}, "is not a server"

    def write(self, server: McpServer, notes: list[str]) -> dict[str, object] | None:
        """The entry for this agent, or None when it cannot have the server."""
        source: dict[str, Any] = dict(server)
        if source.get("command") or not source.get("url"):
            return self.write_keys(self._in_its_folder(source, notes), notes)
        source = source | {"type": shapes.transport(source)}
        if self.name == "claude":
            return self.write_keys(source, notes)
        if source["type"] == "ws":
            notes.append("cannot connect over WebSocket, so the server is left out")
            return None
        settings = source.pop("oauth") if isinstance(source.get("oauth"), dict) else {}
        token = self._take_token(source)
        if (entry := self.write_keys(source, notes)) is None:
            return None
        entry |= token
        for name in [name for name in settings if not self.variable and variables_in(settings[name])]:
            notes.append(f"cannot fill in a variable in `oauth.{name}`")
            settings = {key: value for key, value in settings.items() if key != name}
        for key, value in self.oauth.write(map_strings(shapes.present(settings), self._spell), notes).items():
            own = entry.setdefault(key, value)
            if isinstance(own, dict) and isinstance(value, dict):
                entry[key] = value | own
        return entry

    def _take_token(self, source: dict[str, Any]) -> dict[str, object]:
        headers = dict(source.get("headers", {}))
        found = re.fullmatch(r"Bearer \$\{(\w+)\}", str(headers.pop("Authorization", "")))
        if not (self.bearer and found):
            return {}
        source["headers"] = headers
        return {self.bearer: found[1]}

    def _in_its_folder(self, source: dict[str, Any], notes: list[str]) -> dict[str, Any]:
        if not source.get("command") or (source.get("cwd") or ".") in (".", "./"):
            return source
        if self.cwd == "ignored" or (variables_in(source["cwd"]) and not self.variable):
            notes.append(_CWD_NOTE)
            return shapes.changing_folder(source)
        if self.cwd == "undocumented":
            notes.append("does not document `cwd`, so the server may start in another folder")
        return source

    def write_keys(self, source: Mapping[str, Any], notes: list[str]) -> dict[str, object] | None:
        """`write` without what it does for transports, OAuth and `cwd`. The first form of output was only this."""
        hosts = source.get("hosts") or {}
        if self.name not in hosts and any(is_disabled(extras) for extras in hosts.values()):
            notes.append("does not get a server that is switched off where it came from")
            return None
        foreign = {key for name, extras in hosts.items() if name != self.name for key in extras}
        notes += [f"cannot express `{key}`" for key in sorted(foreign - set(hosts.get(self.name, {})))]
        if self.name == "claude":
            return shapes.present(({"type": "http"} if "url" in source else {}) | {**source, "hosts": None})
        notes += [f"cannot express `{key}`" for key in source if key not in shapes.COMMON and key != "hosts"]
        server: Connection = shapes.as_strings(shapes.present({key: source.get(key) for key in shapes.COMMON}))
        if not server:
            return None
        extras: dict[str, object] = map_strings(hosts.get(self.name, {}), self._spell)
        if self.name == "codex":
            entry, extras = shapes.to_codex(server, notes), without_nulls(extras)
        else:
            spelled = self._variables(server, notes)
            entry = self.encode(spelled) if spelled else None
        return shapes.present(entry) | extras if entry else None

    def _variables(self, server: Connection, notes: list[str]) -> Connection | None:
        found = variables_in(server)
        if found and not self.variable:
            if "url" in server:
                return shapes.with_defaults(server, notes)
            notes.append(shapes.SHELL_NOTE)
            return shapes.through_shell(server)
        if not self.defaults:
            notes += [f"has no defaults for variables, so `{v[1]}` must be set" for v in found if v[2] is not None]
        spelled: Connection = map_strings(server, self._spell)
        return spelled

    def _spell(self, text: str) -> str:
        if self.defaults or not self.variable:
            return text
        return VARIABLE.sub(lambda found: self.variable % found[1], text)


def differences(one: McpServer, other: McpServer) -> list[str]:
    """The keys in which two servers of the source disagree. An agent may hold fewer OAuth settings than another."""
    first, second = (FORMATS["claude"].read({**server, "hosts": None}) for server in (one, other))
    ours, theirs = first.get("oauth", {}), second.get("oauth", {})
    if isinstance(ours, dict) and isinstance(theirs, dict):
        first["oauth"], second["oauth"] = theirs | ours, ours | theirs
    return [key for key in first | second if first.get(key) != second.get(key)]


def is_disabled(entry: object) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False)


_GEMINI = McpFormat(
    "gemini",
    defaults=True,
    decode=shapes.from_gemini,
    encode=shapes.to_gemini,
    oauth=OAuthFormat(named_alike("clientId", "clientSecret", "scopes"), switch="enabled"),
    cwd="used",
    underscore_note="misreads a server name with `_` in its policies",
)

FORMATS = {
    form.name: form
    for form in (
        McpFormat("claude", defaults=True, cwd="ignored"),
        McpFormat(
            "codex",
            "mcp_servers",
            "",
            decode=shapes.from_codex,
            oauth=OAuthFormat({"clientId": "client_id", "callbackPort": "callback_port", "scopes": "/scopes"}),
            cwd="used",
            names=r"[A-Za-z0-9_:@/.-]+",
        ),
        _GEMINI,
        McpFormat(
            "opencode",
            "mcp",
            "{env:%s}",
            decode=shapes.from_opencode,
            encode=shapes.to_opencode,
            oauth=OAuthFormat(
                named_alike("clientId", "clientSecret", "callbackPort") | {"scopes": "scope"}, lists_scopes=False
            ),
            cwd="used",
            not_imported=(("instructions", "names files that opencode goes on loading; `@path` in a rule shares one"),),
        ),
        McpFormat(
            "vscode",
            "servers",
            "${env:%s}",
            encode=shapes.typed,
            oauth=OAuthFormat(named_alike("clientId")),
            cwd="used",
        ),
        McpFormat(
            "cursor",
            variable="${env:%s}",
            oauth=OAuthFormat({"clientId": "CLIENT_ID", "clientSecret": "CLIENT_SECRET", "scopes": "scopes"}, "auth"),
        ),
        McpFormat("windsurf", variable="${env:%s}"),
        McpFormat("kiro"),
        McpFormat("zed", "context_servers", ""),
        McpFormat("amp", "amp.mcpServers"),
        McpFormat("junie", variable=""),
        McpFormat("antigravity", variable="", encode=shapes.with_server_url),
        McpFormat("continue", variable="${{ secrets.%s }}", encode=shapes.to_continue, cwd="used"),
        # A client's id counts there only beside `authorizationServerIssuer`, which the source has no name for.
        McpFormat(
            "droid", defaults=True, encode=shapes.typed, oauth=OAuthFormat(named_alike("scopes", "callbackPort"))
        ),
        McpFormat("augment", variable="", encode=shapes.typed),
        McpFormat("warp", decode=shapes.from_warp, encode=shapes.to_warp, cwd="used"),
        McpFormat(
            "kimi", variable="", decode=shapes.from_kimi, encode=shapes.to_kimi, cwd="used", bearer="bearerTokenEnvVar"
        ),
        McpFormat("zoo", variable="${env:%s}", encode=shapes.streamable, cwd="used"),
    )
}
# Qwen Code has Gemini's keys, so the two share what the source keeps under `hosts`.
FORMATS["qwen"] = replace(_GEMINI, defaults=False, underscore_note="")
