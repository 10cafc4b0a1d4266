"""What a pack may not do unless a person has accepted it: run a program, or loosen a guard."""

import json
import re

from msgspec import Struct

from lorimer.core import frontmatter
from lorimer.core.digest import content_digest, digest
from lorimer.core.errors import LorimerError
from lorimer.source.blocks import Block, pack_blocks
from lorimer.source.config import read_settings
from lorimer.source.files import read_text
from lorimer.source.packs import MANIFEST, Pack, built_in_names
from lorimer.source.servers import McpServer, parse_servers
from lorimer.source.settings import SETTINGS, settings_from_json

_PROJECTS_OWN = (
    "schema", "requires", "install_from", "targets", "packs", "profile", "blocks", "extensions", "disable", "variables",
)  # fmt: skip
_PROJECTS_TABLES = ("source.", "sync.")
_POWERS = re.compile(r"hooks|mcp.?servers|allowed.?tools|permission(?:.?mode|s)?|sandbox.?mode|approval.?policy")
_RUNS = re.compile(r"(?<![\w`])!`[^`\n]+`|^[ \t]*`{3,}![ \t]*$[\s\S]*?(?:```|\Z)|!\{[^}\n]+\}", re.MULTILINE)
_WIRING = re.compile(r"/\.(?:claude|codex|cursor)-plugin/|^[^/]+/(?:\.?mcp|hooks/hooks)\.json$")
LOADED = ("skills", "commands", "agents", "rules")
"""The kinds of block that an agent loads."""


class Request(Struct, frozen=True):
    subject: str
    """`setting KEY`, `server NAME`, or a block's file."""
    what: str
    content: str

    @property
    def id(self) -> str:
        """Changes with what is asked, so that an update asks again."""
        return digest(f"{self.subject}\0{self.content}", 16)


def pack_settings(pack: Pack) -> dict[str, object]:
    """As the pack states them, by dotted key. Consent is given to this form."""
    file = f"{pack.folder}/{MANIFEST}"
    text = read_text(pack.files[MANIFEST], file) if MANIFEST in pack.files else ""
    config = read_settings(pack.manifest.settings, text, file)
    if own := next((key for key in config.values if key in _PROJECTS_OWN or key.startswith(_PROJECTS_TABLES)), None):
        raise LorimerError(f"`{own}` is not a setting that a pack can bring", file=file, line=config.line_of(own))
    return config.values


def pack_servers(pack: Pack) -> dict[str, McpServer]:
    return parse_servers(pack.files.get("mcp.json"), f"{pack.folder}/mcp.json")


def _only_tightens(key: str, value: object) -> bool:
    if key == "guards.rules":  # the first matching rule wins, so an R1 rule could hide a built-in R2 rule
        return all(rule.grade == "R2" for rule in settings_from_json({key: value}).guards.rules)
    if SETTINGS[key].globs and isinstance(value, list):
        return SETTINGS[key].tightens and not any(glob.strip().startswith("!") for glob in value)
    return SETTINGS[key].tightens and value is not False


def _powers(value: object) -> list[tuple[str, object]]:
    if not isinstance(value, dict):
        return []
    own = [(f"`{key}`", inner) for key, inner in value.items() if _POWERS.fullmatch(str(key).lower())]
    return own + [power for inner in value.values() for power in _powers(inner)]


def abilities(text: str) -> tuple[list[tuple[str, object]], list[str]]:
    """The keys by which a block's text sets hooks or permissions, and the commands that it runs when loaded."""
    document = frontmatter.parse(text)
    return _powers(document.meta), [found[0].strip() for found in _RUNS.finditer(document.body)]


def _block_request(block: Block, earlier: dict[str, Block]) -> str:
    loaded = block.files if block.kind in LOADED else {}
    for path, blob in loaded.items():
        if path == block.main or path.lower().endswith("/skill.md"):
            powers, runs = abilities(read_text(blob, f"{block.folder}/{path}"))
            if powers:
                return f"sets {', '.join(key for key, _ in powers)}"
            if runs:
                return f"runs {runs[0].splitlines()[0]} when it is loaded"
        elif _WIRING.search(path.lower()) or (
            path.lower().endswith("/agents/openai.yaml") and b"mcp" in blob.data.lower()
        ):
            return f"holds {path}, by which an agent may load hooks or servers"
    if block.kind == "scenarios" and block.pack not in built_in_names():
        text = block.text
        if found := re.search(r"\b(run|config|allow)[\"']?\s*:|\.lorimer\b|\\[xuU]", text):
            return f"is a scenario that may run commands (`{found[0]}`)"
    if block.kind == "rules" and (other := earlier.get(block.key)):
        meta = {key.lower(): value for key, value in frontmatter.parse(other.text).meta.items()}
        if frontmatter.truthy(meta.get("critical")) or meta.get("forbid"):
            return f"replaces an enforced rule of pack `{other.pack}`"
    return ""


def requests(pack: Pack, before: list[Pack]) -> list[Request]:
    found = []
    for key, value in pack_settings(pack).items():
        if not _only_tightens(key, value):
            shown = json.dumps(value, ensure_ascii=False, sort_keys=True)
            found.append(Request(f"setting {key}", f"is set to {shown}", shown))
    for name, server in pack_servers(pack).items():
        shown = json.dumps(server, ensure_ascii=False, sort_keys=True)
        found.append(Request(f"server {name}", f"is an MCP server: {shown}", shown))
    earlier = {block.key: block for other in before for block in pack_blocks(other)}
    for block in pack_blocks(pack):
        if what := _block_request(block, earlier):
            found.append(Request(block.file, what, "".join(content_digest(b.data) for b in block.files.values())))
    return found


def withheld(pack: Pack, before: list[Pack]) -> list[Request]:
    return [request for request in requests(pack, before) if request.id not in pack.pin.accepted]
