"""What doctor's checks work from."""

import os
from dataclasses import dataclass
from typing import Any

from lorimer.core import files, jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import Project
from lorimer.core.text import decode
from lorimer.hosts.model import Channel
from lorimer.hosts.table import find_hosts
from lorimer.source.compose import Composition
from lorimer.source.config import CONFIG
from lorimer.sync.routes import hook_channels

FIX = "Run `lorimer doctor --fix`."


def as_finding(check: str, error: LorimerError) -> Finding:
    return Finding(check, "error", error.message, error.file, error.line, error.remedy)


@dataclass
class Context:
    project: Project
    names: list[str]
    channels: dict[Channel, list[str]]
    """Each hook file that should be there, and the targets that it serves."""

    @classmethod
    def load(cls, project: Project, findings: list[Finding]) -> "Context":
        try:
            config = Composition.of(Plan(project.root)).config
            hosts = find_hosts(config["targets"], CONFIG, config.line_of("targets"))
            judged = bool(config["judged"])
        except LorimerError as error:
            findings.append(as_finding("source", error))
            hosts, judged = [], False
        files_served = hook_channels(project.root, hosts, judged=judged)
        channels = {channel: [host.name for host in served] for channel, served in files_served.items()}
        return cls(project, [host.name for host in hosts], channels)

    def shown(self, path: str) -> str:
        return self.project.relative(path) or path


def read_document(path: str, shown: str = "") -> jsonc.Document | None:
    if not os.path.exists(path):
        return None
    if (data := files.read_bytes(path)) is None:
        raise LorimerError("cannot be read", file=shown or path, remedy="Check its permissions.")
    return jsonc.Document(decode(data, shown or path), shown or path)


def read_object(path: str) -> dict[str, Any]:
    """A host's own settings; empty when they cannot be read."""
    try:
        document = read_document(path)
    except LorimerError:
        return {}
    return document.value if document and isinstance(document.value, dict) else {}
