"""`sync --user`: the home folder as a project, whose source is Lorimer's folder there and the agents' own."""

import os

from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.folders import config_home, home, is_inside, state_home
from lorimer.core.plan import Plan
from lorimer.hosts.at_home import PERSONAL_HOSTS, home_places, installed_hosts, row_at_home
from lorimer.hosts.discover import AgentFile, why_not
from lorimer.hosts.model import Channel, Host
from lorimer.hosts.places import add_listing
from lorimer.hosts.places.listing import PlacedFile, Places, is_named
from lorimer.hosts.places.pieces import Piece, read_pieces
from lorimer.hosts.table import find_hosts
from lorimer.source.compose import Composition
from lorimer.source.config import Config, parse_config
from lorimer.source.files import is_env_file, read_through, walk
from lorimer.source.load import build_harness
from lorimer.source.lock import Lock, read_lock
from lorimer.source.model import Harness, SourceScope
from lorimer.sync.compile import compile_personal
from lorimer.sync.output import Compiled
from lorimer.sync.overlay import Overlay
from lorimer.sync.run import Sync, plan_outputs

_KINDS = ("skills", "commands", "agents")


class PersonalScope:
    """The folders of one person, as paths from a root. That is the home folder, unless some were moved out of it."""

    def __init__(self) -> None:
        own_home = os.path.realpath(home())
        source, state = (os.path.realpath(path) for path in (os.path.join(config_home(), "lorimer"), state_home()))
        self.places = {host: list(home_places(host)) for host in PERSONAL_HOSTS}
        self.root = own_home
        for path in (source, state, *(place.path for places in self.places.values() for place in places)):
            self._widen_to(path)
        self.root_name = "~/" if self.root == own_home else self.root.replace(os.sep, "/") + "/"
        for folder in (source, state):
            if not is_inside(folder, self.root):
                raise LorimerError("is too far from your home folder for one change to cover both", file=folder)
        self.source = self.relative(source)
        self.config_file = f"{self.source}/config.toml"
        self._wording = SourceScope("lorimer sync --user", self.root_name + self.config_file, has_init=False)
        # A lock's paths only mean something from the root that it was written for.
        name = "lock.json" if self.root == own_home else f"{digest(self.root, 4)}-lock.json"
        self.lock_file = f"{self.relative(state)}/user-sync/{name}"

    def _widen_to(self, path: str) -> None:
        """A change is staged in the root, so that must be the person's to write in, and no whole drive."""
        if os.path.splitdrive(path)[0] == os.path.splitdrive(self.root)[0]:
            common = os.path.commonpath([self.root, path])
            if os.access(common, os.W_OK) and common != os.path.dirname(common):
                self.root = common

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def paths(self, host: Host) -> dict[Channel, str]:
        return {channel: self.relative(path) for channel, path in self.places[host] if is_inside(path, self.root)}

    def plan_sync(self, plan: Plan, *, force: bool = False, absorbed: set[str] | None = None) -> Sync:
        plan = Overlay.of(plan)
        config, lock = self._config(plan), read_lock(plan, self.lock_file)
        composition = Composition(plan, config, [], folder=self.source)
        harness = build_harness(composition, lambda found: self._add_places(plan, found, lock), _KINDS)
        harness.lock_file = self.lock_file
        rows = [row_at_home(host, self.paths(host)) for host in self._targets(config, harness.findings)]
        return plan_outputs(plan, harness, compile_personal(plan, harness, rows, self.root_name), lock, force, absorbed)

    def plan_removal(self, plan: Plan, *, force: bool) -> Sync:
        """A sync of nothing."""
        harness = Harness(Config(), lock_file=self.lock_file, scope=self._wording)
        lock = read_lock(plan, self.lock_file)
        return plan_outputs(Overlay.of(plan), harness, Compiled([]), lock, force)

    def _config(self, plan: Plan) -> Config:
        blob = read_through(plan, self.config_file)
        return parse_config(blob.data if blob else b"", self.config_file)

    def _targets(self, config: Config, findings: list[Finding]) -> list[Host]:
        hosts = find_hosts(config.settings.targets, config.file, config.line_of("targets")) or installed_hosts()
        for host in hosts:
            if host not in self.places:
                findings.append(
                    Finding("unsupported", "advice", "has no place at home that sync knows", host=host.name)
                )
            for path in (path for _, path in self.places.get(host, []) if not is_inside(path, self.root)):
                message = "is too far from your home folder, so it is neither read nor written"
                findings.append(Finding("outside", "advice", message, path, host=host.name))
        return [host for host in hosts if host in self.places]

    def _add_places(self, plan: Plan, harness: Harness, lock: Lock) -> None:
        harness.scope = self._wording
        readers: dict[str, list[Host]] = {}
        channels: dict[str, Channel] = {}
        for host in self.places:
            for channel, path in self.paths(host).items():
                readers.setdefault(path, []).append(host)
                channels.setdefault(path, channel)
        listing, patterns = Places(), ["*", *(p for p in harness.config.settings.source.places if p.startswith("!"))]
        for folder, channel in channels.items():
            for file in _files(plan, folder, channel):
                real = plan.resolve(file.path)
                if real is None:
                    message = "is a link that leads too far from your home folder, so no other agent gets it"
                    harness.findings.append(Finding("outside", "advice", message, file.path))
                elif (
                    real not in lock.files and not real.startswith(f"{self.source}/") and is_named(file.path, patterns)
                ):
                    listing.files.append(PlacedFile(file, real))
        pieces, faults = read_pieces(plan, listing)
        for fault in faults:
            fault.remedy = (
                fault.remedy or f'Correct it, or add "!{fault.file}" to `source.places` in {self.config_file}.'
            )
            raise fault
        for piece in pieces:
            piece.readers = _readers(piece, readers)
        add_listing(plan, harness, listing, pieces)


def _files(plan: Plan, path: str, channel: Channel) -> list[AgentFile]:
    """Without hidden folders, where agents keep the skills that they come with, and without `.env` files."""
    if channel.kind == "mcp":
        return [AgentFile(path, channel, "")] if os.path.isfile(plan.absolute(path)) else []
    found = (AgentFile(file, channel, "", file[len(path) + 1 :]) for file in walk(plan, path))
    shown = (file for file in found if not file.inner.startswith(".") and not is_env_file(file.path))
    return [file for file in shown if os.path.exists(plan.absolute(file.path)) and not why_not(plan, file)]


def _readers(piece: Piece, by_folder: dict[str, list[Host]]) -> dict[str, str]:
    """A folder at home has other readers than the one that it mirrors in a project."""
    found = {}
    for file in reversed(piece.names):
        for host in by_folder[file.path.removesuffix(f"/{file.inner}")]:
            if file.channel.kind != "skills" or host.finds_grouped_skills or file.inner.count("/") == 1:
                found[host.name] = file.path
    return found
