"""A harness: everything that a project tells its agents."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lorimer.core.finding import Finding
from lorimer.core.frontmatter import Document, truthy
from lorimer.core.plan import Blob
from lorimer.source.config import Config

Load = Literal["always", "paths", "demand", "manual"]
LOADS: tuple[Load, ...] = ("always", "paths", "demand", "manual")


@dataclass(frozen=True)
class Forbid:
    pattern: str
    message: str = ""


@dataclass
class Item:
    """One Markdown file of the source."""

    slug: str
    file: str
    document: Document

    def __post_init__(self) -> None:
        self.meta = self.document.meta

    @property
    def body(self) -> str:
        preamble = self.document.preamble
        return f"{preamble}\n{self.document.body}" if preamble else self.document.body

    @property
    def description(self) -> str:
        return " ".join(str(self.meta.get("description") or "").split())

    @property
    def name(self) -> str:
        return str(self.meta.get("name") or self.slug.rpartition("/")[2])

    def extras(self, format_name: str) -> dict[str, Any]:
        """Keys that only one agent's format has, kept under `hosts:`."""
        hosts = self.meta.get("hosts")
        extras = hosts.get(format_name) if isinstance(hosts, dict) else None
        return extras if isinstance(extras, dict) else {}


@dataclass
class Rule(Item):
    load: Load = "always"
    paths: tuple[str, ...] = ()
    folder: str = ""
    """Set when the rule is the instruction file of one folder."""
    forbid: tuple[Forbid, ...] = ()
    critical: bool = False


@dataclass
class Skill(Item):
    assets: dict[str, Blob] = field(default_factory=dict)

    @property
    def manual(self) -> bool:
        return truthy(self.meta.get("disable-model-invocation"))


@dataclass
class Harness:
    config: Config
    rules: list[Rule] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    commands: list[Item] = field(default_factory=list)
    agents: list[Item] = field(default_factory=list)
    servers: dict[str, dict[str, Any]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
