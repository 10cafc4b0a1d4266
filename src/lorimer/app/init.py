"""`lorimer init`: import what the repository has, compile it, and install the hooks, all in one plan."""

import os
import shutil
from dataclasses import dataclass, field

import tomlkit

from lorimer.app import starter, user_hooks
from lorimer.app.doctor import UNIGNORE, ignored_outputs
from lorimer.app.flags import flags_text
from lorimer.app.packs import fetch_new, pin_packs
from lorimer.app.settings import editing_config
from lorimer.app.stack import Suggestion, detect_extensions, suggest
from lorimer.app.sync import activate
from lorimer.core import git, jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.files import read_bytes
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project, home
from lorimer.core.text import decode
from lorimer.hosts.table import CHANNELS, COPILOT_MD, COPILOT_RULES, HOSTS, find_hosts, owners
from lorimer.hosts.validate import settings_faults
from lorimer.source.compose import Composition, read_config
from lorimer.source.config import CONFIG, Config
from lorimer.source.load import build_harness, load_harness
from lorimer.source.lock import read_lock
from lorimer.source.packs import STANDARD, built_in
from lorimer.source.rules import parse_rule
from lorimer.sync.importer import Imported, import_files
from lorimer.sync.importer.scan import Scan, scan
from lorimer.sync.reconcile import Conflict
from lorimer.sync.run import Sync, apply_sync, plan_sync

_DEFAULT_TARGETS = ["claude-code", "codex"]


@dataclass
class Setup:
    project: Project
    first: bool
    targets: dict[str, str]
    """Each target, and why it is one."""
    imported: Imported
    sync: Sync
    findings: list[Finding]
    commit_guard: bool | None = None
    offers: list[str] = field(default_factory=list)
    """The targets that would gain from user-scope hooks."""
    suggestion: Suggestion | None = None


def open_project(path: str) -> Project:
    """The project to set up: the one that is already around `path`, else its git checkout, else `path` itself."""
    if not os.path.isdir(path):
        raise LorimerError("is not a folder", file=path)
    project = Project(path)
    if project.root == os.path.realpath(home()):
        project = Project(path, exact=True)
    if project.root == os.path.realpath(home()):
        raise LorimerError(
            "is your home folder, where agents keep your own settings", file=path, remedy="Name a project."
        )
    return project


def detect_targets(plan: Plan, found: Scan) -> dict[str, str]:
    evidence = [(file.path, file.channel) for file in found.files]
    evidence += [(c.path, c) for c in CHANNELS if c.kind == "hooks" and os.path.exists(plan.absolute(c.path))]
    targets: dict[str, str] = {}
    for path, channel in evidence:
        # An editor's settings file shows an agent only when it has servers in it.
        if not path.startswith(".zed/") or b"context_servers" in (read_bytes(plan.absolute(path)) or b""):
            names = owners(channel)
            names = names if channel == COPILOT_RULES else names[-1:] if "copilot-github" in names else names[:1]
            targets = dict.fromkeys(names, f"found {path}") | targets
    for host in HOSTS.values():
        for sign in host.signs:
            if os.path.exists(plan.absolute(sign)):
                targets.setdefault(host.name, f"found {sign}")
    if not targets:
        targets = {
            host.name: "installed here" for host in HOSTS.values() if host.program and shutil.which(host.program)
        }
    return targets or dict.fromkeys(_DEFAULT_TARGETS, "the default")


def _choose_targets(plan: Plan, found: Scan, asked: list[str] | None) -> dict[str, str]:
    if asked is not None:
        targets = {host.name: "you asked" for host in find_hosts(asked)}
    elif names := Composition.of(plan).config["targets"]:
        return {host.name: "configured" for host in find_hosts(names, CONFIG)}
    else:
        targets = detect_targets(plan, found)
    if "copilot" in targets and any(file.channel == COPILOT_RULES for file in found.files):
        targets.setdefault("copilot-github", f"found {COPILOT_RULES.path}")
    if not targets:
        raise LorimerError("--targets names no host", remedy=f"The hosts are {', '.join(HOSTS)}.")
    return {name: targets[name] for name in HOSTS if name in targets}


def _configure(plan: Plan, targets: list[str], keep: list[str]) -> None:
    config = Composition.of(plan).config
    with editing_config(plan) as document:
        if [host.name for host in find_hosts(config["targets"], CONFIG)] != targets:
            document["targets"] = targets
        if missing := [path for path in dict.fromkeys(keep) if path not in config["sync.keep"]]:
            table = document.setdefault("sync", tomlkit.table())
            table["keep"] = tomlkit.item([*config["sync.keep"], *missing]).multiline(True)


def _choose_profile(plan: Plan, profile: str) -> None:
    """With the extensions for the stack that is here, unless the project has chosen its own."""
    with editing_config(plan) as document:
        is_new = document.get("profile") != profile
        document["profile"] = profile
    composition = Composition.of(plan)
    chosen = {name for layer in composition.layers for name in layer.settings["extensions"]}
    if is_new and not chosen and (detected := detect_extensions(plan, composition.packs)):
        with editing_config(plan) as document:
            document["extensions"] = sorted(detected)


def _unignore(plan: Plan) -> None:
    """A pattern such as `*.json` would keep Lorimer's own files from every clone. An ignored source is a choice."""
    own = [f"{SOURCE}/flags.json", f"{SOURCE}/lock.json"]
    ignored = git.ignored(plan.root, [CONFIG, *own])
    if ignored and CONFIG not in ignored and plan.read(UNIGNORE) is None:
        lines = "".join(f"!{path.removeprefix(SOURCE)}\n" for path in own)
        plan.write(UNIGNORE, f"# Every clone needs these, whatever the repository ignores.\n{lines}".encode())


def plan_init(
    project: Project,
    plan: Plan,
    *,
    targets: list[str] | None = None,
    include_ignored: bool = False,
    commit_guard: bool | None = None,
    profile: str = "",
    packs: tuple[str, ...] = (),
) -> Setup:
    first = not project.has_source
    found = scan(plan, include_ignored=include_ignored)
    with editing_config(plan, starter.CONFIG):
        pass
    for source in packs:
        pin_packs(plan, [fetch_new(plan, source)], accept=False)
    if profile:
        _choose_profile(plan, profile)
    chosen = _choose_targets(plan, found, targets)
    _configure(plan, list(chosen), [])
    if first and not read_config(plan)["targets"]:  # they are the profile's, and follow it
        with editing_config(plan) as document:
            document.pop("targets", None)
    lock = read_lock(plan)
    own = read_config(plan)
    without_packs = Config({"targets": list(chosen), "sync.keep": own["sync.keep"]})
    imported = import_files(plan, found, build_harness(Composition(plan, without_packs, [])), lock)
    if first:
        _unignore(plan)
        if plan.read(f"{SOURCE}/README.md") is None:
            plan.write(f"{SOURCE}/README.md", starter.README.encode())
        if not imported.left and not load_harness(plan).rules:
            plan.write(f"{SOURCE}/rules/project.md", starter.first_rule(project).encode())
    flags_file = f"{SOURCE}/flags.json"
    if commit_guard is not None or (first and plan.read(flags_file) is None):
        current = plan.read(flags_file)
        change = {"commit_guard": commit_guard is not False}
        plan.write(flags_file, flags_text(current.data if current else None, flags_file, change))
    _configure(plan, list(chosen), imported.keep)
    sync = plan_sync(plan.copy(), lock)
    # What could not be imported is never replaced. It is listed as kept, and the rest goes ahead.
    in_the_way = [_kept_name(c, imported) for c in sync.conflicts if c.kind in ("foreign", "blocked")]
    if in_the_way:
        _configure(plan, list(chosen), in_the_way)
        sync = plan_sync(plan.copy(), lock)
    findings = imported.findings + sync.findings + _silent_hooks(sync) + ignored_outputs(project, sync)
    offers = [host for host in user_hooks.HOSTS if host in chosen and not user_hooks.has_user_hooks(host)]
    guarded = commit_guard is not False if first else commit_guard
    suggestion = suggest(plan, built_in(STANDARD)) if first and not (own["profile"] or own["packs"]) else None
    return Setup(
        project,
        first,
        chosen,
        imported,
        sync,
        findings + _overrides(sync, imported) + _left_out(sync) + _copilot_on_github(sync, list(chosen)),
        guarded,
        offers,
        suggestion,
    )


def _overrides(sync: Sync, imported: Imported) -> list[Finding]:
    """An imported file that happens to have the name of a pack's block takes its place."""
    chosen = Composition.of(sync.plan).chosen() if sync.harness.packs else []
    files = {f"{SOURCE}/{block.kind}/{block.main}": block for block in chosen}
    message, remedy = "takes the place of `{}` of pack `{}`", "Rename it to have both."
    return [
        Finding("override", "advice", message.format(block.id, block.pack), file, remedy=remedy)
        for file, block in files.items()
        if file in imported.created
    ]


def _left_out(sync: Sync) -> list[Finding]:
    """Critical rules that a pack's profile takes away from the profile that it extends."""
    if not sync.harness.packs:
        return []
    composition = Composition.of(sync.plan)
    on = {rule.slug for rule in sync.harness.rules}
    return [
        Finding(
            "profile",
            "advice",
            f"switches off the critical rule `{block.slug}` of pack `{block.pack}`",
            layer.settings.file,
            remedy=f"To have it, add `{block.id}` to `blocks` in {CONFIG}.",
        )
        for layer in composition.chain
        for block in composition.offered
        if layer.pack not in ("", block.pack)
        and block.kind == "rules"
        and block.slug not in on
        and any(map(block.matches, layer.settings["disable"]))
        and parse_rule(block.slug, block.file, block.text, []).critical
    ]


def _copilot_on_github(sync: Sync, targets: list[str]) -> list[Finding]:
    """The `copilot` target is the one on a person's machine. The file that it no longer needs has other readers."""
    if not any(change.path == COPILOT_MD.path and change.action == "remove" for change in sync.plan.changes):
        return []
    message = "is removed: your targets get its text elsewhere, but Copilot's code review on GitHub may not"
    remedy = f"To keep it: `lorimer init --targets {','.join([*targets, 'copilot-github'])}`."
    return [Finding("targets", "advice", message, COPILOT_MD.path, remedy=remedy)]


def _kept_name(conflict: Conflict, imported: Imported) -> str:
    if conflict.entry:
        return f"{conflict.path}#{conflict.entry.key[-1]}"
    return next((left for left in imported.left if conflict.path.startswith(left + "/")), conflict.path)


def _silent_hooks(sync: Sync) -> list[Finding]:
    """Faults in the team's own settings for which a host will not run the hooks that were just added."""
    found = []
    for channel in CHANNELS:
        wanted = channel.kind == "hooks" and any(entry.file == channel.path for entry in sync.compiled.entries)
        if wanted and sync.plan.locate(channel.path) and (blob := sync.plan.read(channel.path)) and not blob.link:
            for line, message, remedy in settings_faults(channel.format, jsonc.Document(decode(blob.data))):
                found.append(
                    Finding(
                        "settings", "advice", message, channel.path, line, f"{remedy} Until then its guards do not run."
                    )
                )
    return found


def apply_init(setup: Setup) -> None:
    if not setup.sync.conflicts:
        activate(setup.project)
    apply_sync(setup.project, setup.sync, first=setup.first, imported=setup.imported.created)
