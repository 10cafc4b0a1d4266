"""A harness: everything that a project tells its agents."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from msgspec import Struct

from lorimer.constraints.model import Constraint
from lorimer.core.finding import Finding
from lorimer.core.frontmatter import Document, truthy
from lorimer.core.plan import Blob
from lorimer.core.project import SOURCE
from lorimer.source.config import Config
from lorimer.source.lock import LOCK
from lorimer.source.packs import Pack
from lorimer.source.servers import McpServer

Load = Literal["always", "paths", "demand", "manual"]
LOADS: tuple[Load, ...] = get_args(Load)


class Forbid(Struct, frozen=True):
    pattern: str
    message: str = ""


def essence(text: str) -> str:
    """A text without the differences that no reader sees."""
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())


class Home(Struct):
    """Where an item lies among the agents' own files, and so who has it already."""

    names: tuple[str, ...]
    """Its path, and those that links give it."""
    read_by: dict[str, str]
    """For each host that gets it without Lorimer, the file through which it does."""
    opened_by: frozenset[str] = frozenset()
    """Those of them that need no import or copy for it."""
    base: str = ""
    """The folder that it speaks for."""
    not_for: frozenset[str] = frozenset()
    """The hosts that have another in its place, or for which it was not written."""
    is_instructions: bool = False
    is_main: bool = False
    """Whether it is what an agent gets that has no instruction file in its folder."""
    is_one_agents: bool = False
    """Whether it stays with the agents that read it where it is."""
    imports: list[str] = []
    """The other files in place that it names with `@`."""
    twins: list[str] = []
    """Copies of it that say the same."""
    rivals: list[str] = []
    """Copies of it that have diverged."""


@dataclass
class Item:
    """One Markdown file of the source."""

    slug: str
    file: str
    document: Document
    home: Home | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self.meta = self.document.meta

    @property
    def is_in_place(self) -> bool:
        return bool(self.home and self.home.names)

    @property
    def is_instructions(self) -> bool:
        """Whether it is an instruction file in place, such as CLAUDE.md."""
        return bool(self.home and self.home.is_instructions)

    def is_lacked_by(self, host: str) -> bool:
        """Whether sync has to bring it to a host."""
        return self.home is None or (host not in self.home.read_by and host not in self.home.not_for)

    @property
    def body(self) -> str:
        return self.document.text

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
    phases: tuple[str, ...] = ()
    """The phases of work in which it matters; none means all."""
    roles: tuple[str, ...] = ()
    part_of: str = ""
    """For an on-demand part, the slug of the rule that it was cut from."""
    lines: tuple[int, ...] = ()
    """For a rule that was split, where each of its lines is in the file's body."""
    is_hollow: bool = False
    """Whether all of its text went to on-demand parts."""

    def applies_in(self, phase: str, role: str = "") -> bool:
        wanted = ((phase, self.phases), (role, self.roles))
        return self.critical or all(not value or not named or value in named for value, named in wanted)


@dataclass
class Agent(Item):
    required_rules: tuple[str, ...] | None = None
    """The only rules that it gets, when it names them."""


@dataclass
class Skill(Item):
    assets: dict[str, Blob] = field(default_factory=dict)

    @property
    def manual(self) -> bool:
        return truthy(self.meta.get("disable-model-invocation"))


class SourceScope(Struct, frozen=True):
    """What a remedy says differently of a project's source and of a person's own."""

    sync_command: str = "lorimer sync"
    configuration: str = "the configuration"
    has_init: bool = True


class Harness(Struct):
    config: Config
    rules: list[Rule] = []
    skills: list[Skill] = []
    commands: list[Item] = []
    agents: list[Agent] = []
    servers: dict[str, McpServer] = {}
    findings: list[Finding] = []
    templates: dict[str, str] = {}
    scenarios: dict[str, str] = {}
    """The text of each scenario file, by its path."""
    constraints: list[Constraint] = []
    packs: list[Pack] = []
    places: set[str] = set()
    """Every file that is read in place, by each of its names. Sync never writes over one."""
    server_files: dict[str, str] = {}
    """Those of them that list MCP servers, each with its format."""
    folder: str = SOURCE
    """Where the source is."""
    lock_file: str = LOCK
    scope: SourceScope = SourceScope()
    left: dict[str, str] = {}
    """The agents' files in place that are no source, and why."""

    @property
    def servers_file(self) -> str:
        return f"{self.folder}/mcp.json"

    @property
    def items(self) -> list[Item]:
        return [*self.rules, *self.skills, *self.commands, *self.agents]

    def with_parts(self, slug: str) -> list[Rule]:
        return [rule for rule in self.rules if slug in (rule.slug, rule.part_of)]
