"""Lays the packs, the profile and the project over each other."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.validation import did_you_mean
from lorimer.source import consent
from lorimer.source.blocks import Block, blocks_of, pack_blocks
from lorimer.source.config import CONFIG, Config, parse_config
from lorimer.source.files import files_under, read_through
from lorimer.source.lock import read_lock
from lorimer.source.packs import KINDS, STANDARD, Pack, listed_packs, open_pack
from lorimer.source.profiles import Profile, Profiles, UnknownProfileError
from lorimer.source.servers import McpServer
from lorimer.source.settings import SETTINGS, PackSource, Variable

_VARIABLE = re.compile(r"(?<!\$)\{\{ *([\w.-]+) *\}\}")


def read_config(plan: Plan) -> Config:
    blob = read_through(plan, CONFIG)
    if blob is None:
        raise LorimerError(f"{plan.root} has no {CONFIG}", remedy="Run `lorimer init` there first.")
    return parse_config(blob.data)


def open_packs(plan: Plan, config: Config) -> list[Pack]:
    """The listed packs; before them the standard one, when the profile or an extension is to be found only there."""
    own = config.settings
    if not (own.packs or own.profile or own.extensions):
        return []
    pins = read_lock(plan).packs
    packs = listed_packs(plan, config, pins)
    if STANDARD in own.packs:
        return packs
    try:
        chain = Profiles(plan, packs).chain(own.profile) if own.profile else []
        layers = [*(profile.config.settings for profile in chain), own]
        extensions = {name for layer in layers for name in layer.extensions}
        named = any(pattern.startswith(f"{STANDARD}:") for layer in layers for pattern in layer.blocks)
        if not named and extensions <= {name for pack in packs for name in pack.extensions}:
            return packs
    except UnknownProfileError:
        pass
    return [open_pack(plan, STANDARD, PackSource(STANDARD), pins.get(STANDARD)), *packs]


@dataclass
class Composition:
    plan: Plan
    own: Config
    """The project's configuration, before packs and profiles add to it."""
    packs: list[Pack]
    findings: list[Finding] = field(default_factory=list)
    packs_only: bool = False
    """Whether to leave the project's own blocks out, to see what a profile brings."""
    folder: str = SOURCE
    """Where its own blocks are."""

    def __post_init__(self) -> None:
        name, line = self.own.settings.profile, self.own.line_of("profile")
        self.chain = Profiles(self.plan, self.packs).chain(name, CONFIG, line) if name else []
        self.layers = [*self.chain, Profile("", "", self.own)]
        self.offered = [block for pack in self.packs for block in pack_blocks(pack)]
        self._withheld: set[tuple[str, str]] = set()
        for number, pack in enumerate(self.packs):
            for request in consent.withheld(pack, self.packs[:number]):
                self._withheld.add((pack.name, request.subject))
                message = f"{request.subject.removeprefix(pack.folder + '/')} is left out, because it {request.what}"
                remedy = f"To use it, run `lorimer pack update {pack.name} --accept`."
                self.findings.append(Finding("consent", "advice", message, pack.folder, remedy=remedy))
        self.config = self._settings()
        self.variables = {name: value for pack in self.packs for name, value in pack.manifest.variables.items()}
        self.variables["mode"] = self.config.settings.mode
        self._own_variables: dict[str, Variable] = {"mode": self.config.settings.mode}
        for layer in self.layers:
            self.variables |= layer.config.settings.variables
            if not layer.pack:
                self._own_variables |= layer.config.settings.variables
        self._offered_keys = {block.key for block in self.offered}

    @classmethod
    def of(cls, plan: Plan) -> "Composition":
        config = read_config(plan)
        return cls(plan, config, open_packs(plan, config))

    def _settings(self) -> Config:
        """Lists add up, the project's items first. For anything else the project's value wins."""
        values = dict(self.own.values)
        for pack in reversed(self.packs):
            for key, value in consent.pack_settings(pack).items():
                if (pack.name, f"setting {key}") in self._withheld:
                    continue
                current = values.get(key, SETTINGS[key].default)
                if isinstance(value, list) and isinstance(current, list):
                    values[key] = current + [item for item in value if item not in current]
                elif isinstance(value, dict) and isinstance(current, dict):
                    values[key] = value | current
                else:
                    values.setdefault(key, value)
        named = [layer.config.settings.targets for layer in self.layers if layer.config.settings.targets]
        values["targets"] = named[-1] if named else []
        return replace(self.own, values=values)

    def servers(self) -> dict[str, McpServer]:
        return {
            name: server
            for pack in self.packs
            for name, server in consent.pack_servers(pack).items()
            if (pack.name, f"server {name}") not in self._withheld
            and f"servers/{name}" not in self.own.settings.disable
        }

    def chosen(self) -> list[Block]:
        """What the profile and the project choose from the packs, in the packs' order."""
        offered = self.offered
        spoken_for = {layer.pack for layer in self.chain}
        spoken_for |= {STANDARD} - set(self.own.settings.packs)
        for profile in self.chain:
            if not profile.pack and profile.config.settings.blocks:
                spoken_for |= {pack.name for pack in self.packs}
        chosen = {b.file for b in offered if not b.extension and b.pack not in spoken_for}
        for layer in self.layers:
            chosen |= {block.file for block in self._added(layer, offered)}
            chosen -= {block.file for block in offered if _is_disabled(block, layer.config)}
        return [block for block in offered if block.file in chosen and (block.pack, block.file) not in self._withheld]

    def _added(self, layer: Profile, offered: list[Block]) -> list[Block]:
        config, found = layer.config, []
        is_bare = layer.pack and not layer.extends and "blocks" not in config.values
        patterns = ["*"] if is_bare else config.settings.blocks
        for pattern in patterns:
            # A pack's wildcard means its own blocks; it cannot know what other packs a project has.
            wild = "*" in pattern
            scope = [
                b for b in offered if not wild or (not b.extension and (":" in pattern or layer.pack in ("", b.pack)))
            ]
            matching = [block for block in scope if block.matches(pattern)]
            if not matching and not wild:
                raise _unknown("block", pattern, [block.id for block in offered], config, "blocks")
            found += matching
        known = [name for pack in self.packs for name in pack.extensions]
        for name in config.settings.extensions:
            if name not in known:
                raise _unknown("extension", name, known, config, "extensions")
            found += [block for block in offered if block.extension == name]
        return found

    def blocks(self, kinds: tuple[str, ...] = KINDS) -> list[Block]:
        """One block for each name: the project's, else the last pack's."""
        own = own_blocks(self.plan, () if self.packs_only else kinds, self.findings, self.folder)
        final = {block.key: block for block in (*self.chosen(), *own) if block.kind in kinds}
        if self.own.settings.disable and kinds == KINDS:
            self._report_unknown_disabled(own + self.offered)
        return [block for block in final.values() if not _is_disabled(block, self.own)]

    def _report_unknown_disabled(self, blocks: list[Block]) -> None:
        for pattern in self.own.settings.disable:
            if pattern.startswith(("servers/", "scenarios/", "constraints/")) or any(
                _matches(block, pattern) for block in blocks
            ):
                continue
            remedy = did_you_mean(pattern, [block.id for block in blocks])
            message, line = f"`disable` names `{pattern}`, which is no block", self.own.line_of("disable")
            self.findings.append(Finding("source", "advice", message, CONFIG, line, remedy))

    def text(self, block: Block) -> str:
        """With variables filled in. A file that overrides no block takes only those that the project declares."""
        text = block.text
        if "{{" not in text:
            return text
        if block.key not in self._offered_keys:
            return _filled(text, self.own.settings.variables)
        filled, by_project = _filled(text, self.variables), _filled(text, self._own_variables)
        # Consent is given to a block's text, so a pack's variable may neither add a command to it nor change one.
        if block.kind in consent.LOADED and consent.abilities(filled) != consent.abilities(by_project):
            message = "keeps its variables unfilled, because a pack's value would set a command, hook or permission"
            remedy = f"Give them values under [variables] in {CONFIG}."
            self.findings.append(Finding("consent", "advice", message, block.file, remedy=remedy))
            return by_project
        return filled


def _filled(text: str, variables: dict[str, Variable]) -> str:
    return _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), text)


def own_blocks(plan: Plan, kinds: tuple[str, ...], findings: list[Finding], source: str = SOURCE) -> list[Block]:
    folders = {kind: f"{source}/{kind}" for kind in kinds}
    return [b for kind, folder in folders.items() for b in blocks_of(kind, folder, files_under(plan, folder), findings)]


def _matches(block: Block, pattern: str) -> bool:
    return block.matches(pattern) or (bool(block.extension) and pattern.removeprefix("extensions/") == block.extension)


def _is_disabled(block: Block, config: Config) -> bool:
    return any(_matches(block, pattern) for pattern in config.settings.disable)


def _unknown(noun: str, name: str, known: list[str], config: Config, key: str) -> LorimerError:
    remedy = did_you_mean(name, known) or "`lorimer pack list` shows what the packs offer."
    return LorimerError(f"there is no {noun} `{name}`", file=config.file, line=config.line_of(key), remedy=remedy)
