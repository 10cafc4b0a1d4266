"""Reads a project's .lorimer/ folder, as a plan would leave it, into a Harness."""

import os
from collections.abc import Iterator
from typing import Any

from lorimer.core import frontmatter, jsonc, markdown
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Blob, Plan
from lorimer.core.project import SOURCE
from lorimer.core.text import decode, printable
from lorimer.source.config import CONFIG, parse_config
from lorimer.source.model import Harness, Item, Rule, Skill
from lorimer.source.rules import parse_rule

MCP = f"{SOURCE}/mcp.json"
MAX_TEXT_BYTES = 2 * 1024 * 1024
LITTER = frozenset({".DS_Store", "Thumbs.db", "__pycache__", "node_modules", ".git", ".venv", ".pytest_cache"})


def walk(plan: Plan, folder: str, _above: tuple[str, ...] = ()) -> Iterator[str]:
    """The files under a folder, through links that stay inside the repository. Links that leave it are yielded."""
    real = plan.resolve(folder)
    if real is None or real in _above or not os.path.isdir(plan.absolute(real)):
        return
    for entry in sorted(os.scandir(plan.absolute(real)), key=lambda entry: entry.name):
        path = f"{folder}/{entry.name}"
        if entry.name in LITTER or entry.name.endswith(("~", ".swp")) or entry.name.startswith(".#"):
            continue
        if entry.is_dir() and (not entry.is_symlink() or plan.resolve(path) is not None):
            yield from walk(plan, path, (*_above, real))
        else:
            yield path


def read_through(plan: Plan, path: str) -> Blob | None:
    """A file's content, following a link that stays inside the repository."""
    blob = plan.read(path)
    if blob and blob.link:
        target = plan.resolve(path)
        blob = plan.read(target) if target else None
        if blob is None or blob.link:
            raise LorimerError("is a link to nothing, or to outside the repository", file=path, remedy="Copy the file.")
    return blob


def read_text(blob: Blob, path: str) -> str:
    if len(blob.data) > MAX_TEXT_BYTES:
        raise LorimerError(f"is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB for a text file", file=path)
    text = decode(blob.data, path)
    if line := markdown.merge_conflict_line(text):
        raise LorimerError("has merge conflicts", file=path, line=line, remedy="Resolve them.")
    return text


def _files(plan: Plan, kind: str) -> dict[str, Blob]:
    folder = f"{SOURCE}/{kind}"
    if os.path.islink(plan.absolute(folder)) and plan.resolve(folder) is None:
        raise LorimerError("leads outside the repository", file=folder, remedy="Copy the folder in.")
    paths = sorted({*walk(plan, folder), *plan.pending_under(folder)})
    if unreadable := next((path for path in paths if printable(path) != path), None):
        raise LorimerError("has a name that is not UTF-8", file=printable(unreadable), remedy="Rename it.")
    return {path: blob for path in paths if (blob := read_through(plan, path))}


def _texts(plan: Plan, kind: str, findings: list[Finding]) -> Iterator[tuple[str, str, str]]:
    seen: dict[str, str] = {}
    for path, blob in _files(plan, kind).items():
        slug, _, extension = path.split("/", 2)[2].rpartition(".")
        if extension.lower() in ("md", "mdc", "markdown") and slug:
            if (twin := seen.setdefault(slug.casefold(), path)) != path:
                raise LorimerError(f"has the same name as {twin}", file=path, remedy="Rename one.")
            yield slug, path, read_text(blob, path)
        elif not path.rpartition("/")[2].startswith("."):
            findings.append(Finding("source", "advice", "is not a .md file and is ignored", path))


def load_rules(plan: Plan, findings: list[Finding]) -> list[Rule]:
    """In the order that agents get them: `project` first, then by name."""
    rules = [parse_rule(slug, path, text, findings) for slug, path, text in _texts(plan, "rules", findings)]
    return sorted(rules, key=lambda rule: (rule.slug.partition("-")[0] != "project", rule.slug))


def _skills(plan: Plan, findings: list[Finding]) -> list[Skill]:
    folders: dict[str, dict[str, Blob]] = {}
    for path, blob in _files(plan, "skills").items():
        slug, _, inner = path.split("/", 2)[2].partition("/")
        folders.setdefault(slug, {})[inner] = blob
    skills = []
    for slug, assets in folders.items():
        folder = f"{SOURCE}/skills/{slug}"
        if main := next((name for name in assets if name.lower() == "skill.md"), None):
            document = frontmatter.parse(read_text(assets.pop(main), f"{folder}/{main}"))
            skills.append(Skill(slug, f"{folder}/{main}", document, assets))
        elif not slug.startswith("."):
            findings.append(Finding("source", "advice", "has no SKILL.md and is ignored", folder))
    return skills


def _servers(plan: Plan) -> dict[str, dict[str, Any]]:
    blob = read_through(plan, MCP)
    document = jsonc.Document(read_text(blob, MCP) if blob else "", MCP)
    servers = document.get(["mcpServers"]) if document.value else {}
    if not isinstance(servers, dict):
        raise LorimerError('should look like {"mcpServers": {"name": {"command": ...}}}', file=MCP, line=1)
    for name, server in servers.items():
        if problem := server_problem(server):
            node = document.find(["mcpServers", name])
            raise LorimerError(f"server `{name}` {problem}", file=MCP, line=document.line(node.lead) if node else 0)
    return servers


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


def load_harness(plan: Plan) -> Harness:
    blob = read_through(plan, CONFIG)
    if blob is None:
        raise LorimerError(f"{plan.root} has no {CONFIG}", remedy="Run `lorimer init` there first.")
    harness = Harness(parse_config(blob.data))
    findings = harness.findings = list(harness.config.findings)
    harness.rules = load_rules(plan, findings)
    harness.skills = _skills(plan, findings)
    harness.commands, harness.agents = (
        [Item(slug, path, frontmatter.parse(text)) for slug, path, text in _texts(plan, kind, findings)]
        for kind in ("commands", "agents")
    )
    harness.servers = _servers(plan)
    return harness
