"""Recognises agents' files by their paths."""

import posixpath
from dataclasses import dataclass

from lorimer.hosts.model import Channel
from lorimer.hosts.table import CHANNELS

NESTING_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md")
"""The instruction files that agents also look for below the root."""
_FILES = [c for c in CHANNELS if c.kind == "root" or (c.kind in ("mcp", "hooks") and c.suffix == ".md")]
_FILES_BY_NAME: dict[str, list[Channel]] = {}
for _channel in sorted(_FILES, key=lambda channel: -len(channel.path)):
    _FILES_BY_NAME.setdefault(posixpath.basename(_channel.path).lower(), []).append(_channel)
_FOLDERS = [channel for channel in CHANNELS if channel not in _FILES]


@dataclass(frozen=True)
class AgentFile:
    path: str
    channel: Channel
    base: str
    """The folder that it speaks for; empty at the root."""
    inner: str = ""
    """Its path inside the channel's folder."""

    @property
    def slug(self) -> str | None:
        """Its name without the suffix, or None when the agent does not load a file that is named so."""
        suffixes = (self.channel.suffix, ".md") if self.channel.kind == "agents" else (self.channel.suffix,)
        suffix = next((suffix for suffix in suffixes if self.inner.lower().endswith(suffix)), None)
        is_readme = self.channel.kind != "rules" and posixpath.basename(self.inner).lower() == "readme.md"
        return self.inner[: -len(suffix)] or None if suffix and not is_readme else None


def classify(path: str) -> AgentFile | None:
    padded = "/" + path
    if "/." in padded:
        inside = [(at, c) for c in _FOLDERS if (at := padded.find(f"/{c.path}/")) != -1]
        if inside and path != ".continue/rules/lorimer.md":
            at, channel = min(inside, key=lambda pair: pair[0])
            return AgentFile(path, channel, padded[1:at], padded[at + len(channel.path) + 2 :])
    for channel in _FILES_BY_NAME.get(padded.rpartition("/")[2].lower(), []):
        if path.lower() == channel.path.lower():  # on macOS and Windows, claude.md is CLAUDE.md
            return AgentFile(path, channel, "")
        if padded.endswith("/" + channel.path):
            return AgentFile(path, channel, path[: -len(channel.path) - 1])
    return None
