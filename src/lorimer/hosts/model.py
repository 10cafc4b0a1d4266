"""How a host is described: the channels through which it takes each kind of content."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Kind = Literal["root", "rules", "skills", "commands", "agents", "mcp", "hooks"]
Need = Literal["always", "folder", "paths", "demand", "manual", "skills", "commands", "agents", "mcp", "hooks"]
NEEDS: tuple[Need, ...] = (
    "always", "folder", "paths", "demand", "manual", "skills", "commands", "agents", "mcp", "hooks",
)  # fmt: skip


@dataclass(frozen=True)
class Channel:
    """A file, or a folder of files, that some agents read."""

    kind: Kind
    path: str
    format: str = ""
    suffix: str = ".md"
    shared: bool = False
    """A convention of many agents, and not the property of one."""


Channels = tuple[Channel, ...]


@dataclass(frozen=True, eq=False)
class Host:
    """For each need, the channels that can meet it, best first. The planner picks one."""

    name: str
    title: str
    always: Channels
    folder: Channels = ()
    paths: Channels = ()
    demand: Channels = ()
    manual: Channels = ()
    skills: Channels = ()
    commands: Channels = ()
    agents: Channels = ()
    mcp: Channels = ()
    """Unlike the others, every one of these is written."""
    hooks: Channels = ()
    also_reads: Channels = ()
    """Other agents' files, which can deliver something a second time."""
    legacy: Channels = ()
    """Its own places that are imported and never written."""
    signs: tuple[str, ...] = ()
    """Further paths that show a repository uses it."""
    program: str = ""
    measured: bool = False
    folds: tuple[Kind, ...] = ()
    """Where it takes identical copies once."""
    hides_skills: bool = False
    """Whether it can keep a skill from the model until a person asks for it."""
    reads_nested: bool = True
    """Whether a folder's instruction file arrives when the agent works there from the root."""
    root_limit: int = 0
    rule_limit: int = 0
    hidden_by: tuple[str, ...] = ()
    """Files that it reads instead of its instruction file."""
    note: str = ""

    def options(self, need: Need) -> Channels:
        channels: Channels = getattr(self, need)
        return channels

    @cached_property
    def own(self) -> Channels:
        return tuple(dict.fromkeys([channel for need in NEEDS for channel in self.options(need)] + [*self.legacy]))

    @cached_property
    def reads(self) -> Channels:
        return self.own + self.also_reads
