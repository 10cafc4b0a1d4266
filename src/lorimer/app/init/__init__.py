"""`lorimer init`: import what the repository has, compile it, and install the hooks, all in one plan."""

import os
from dataclasses import dataclass, field

import tomlkit

from lorimer.app.flags import flags_text
from lorimer.app.init import in_place, starter
from lorimer.app.init.address import record_address
from lorimer.app.init.advice import passed_over, worth_knowing
from lorimer.app.init.allow_lists import SharedCommands, share_allowed
from lorimer.app.init.permissions import Carried, carry_permissions
from lorimer.app.init.targets import agents_in_use, choose_targets
from lorimer.app.init.ways import Way, leave_in_place, set_outputs, set_places, set_way, way_of
from lorimer.app.packs import fetch_new, pin_packs
from lorimer.app.sync import activate, measures
from lorimer.audit.run import Audit, audit
from lorimer.constraints import CONSTRAINTS
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.folders import home
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import some
from lorimer.hosts.sparse import refuse_hidden
from lorimer.hosts.table import find_hosts
from lorimer.personal import user_hooks
from lorimer.source.checkout import ignored_paths
from lorimer.source.compose import Composition, read_config
from lorimer.source.config import CONFIG, Config
from lorimer.source.config_editing import editing_config
from lorimer.source.load import build_harness, load_harness
from lorimer.source.lock import read_lock
from lorimer.source.marked import file_of
from lorimer.source.packs import STANDARD, built_in
from lorimer.source.stack import Suggestion, detect_extensions, suggest
from lorimer.sync.ignored import UNIGNORE
from lorimer.sync.importer import Imported, import_beside_tools, import_files, name_tools
from lorimer.sync.importer.references import follow_removals
from lorimer.sync.importer.scan import IS_IGNORED, Scan, scan
from lorimer.sync.overlay import Overlay
from lorimer.sync.reconcile import Conflict
from lorimer.sync.run import Sync, apply_sync, plan_sync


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
    way: Way = "central"
    permissions: Carried = field(default_factory=Carried)
    shared: SharedCommands | None = None
    """None unless the person has asked for it."""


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


def _configure(plan: Plan, targets: list[str], keep: list[str]) -> None:
    config = Composition.of(plan).config
    with editing_config(plan) as document:
        if [host.name for host in find_hosts(config.settings.targets, CONFIG)] != targets:
            document["targets"] = targets
        if missing := [path for path in dict.fromkeys(keep) if path not in config.settings.sync.keep]:
            table = document.setdefault("sync", tomlkit.table())
            table["keep"] = tomlkit.item([*config.settings.sync.keep, *missing]).multiline(True)


def _choose_profile(plan: Plan, profile: str) -> None:
    """With the extensions for the stack that is here, unless the project has chosen its own."""
    with editing_config(plan) as document:
        is_new = document.get("profile") != profile
        document["profile"] = profile
    composition = Composition.of(plan)
    chosen = {name for layer in composition.layers for name in layer.config.settings.extensions}
    if is_new and not chosen and (detected := detect_extensions(plan, composition.packs)):
        with editing_config(plan) as document:
            document["extensions"] = sorted(detected)


def _unignore(plan: Plan) -> None:
    """A pattern such as `*.json` would keep Lorimer's own files from every clone. An ignored source is a choice."""
    own = [f"{SOURCE}/flags.json", f"{SOURCE}/lock.json"]
    ignored = ignored_paths(plan.root, [CONFIG, *own])
    if ignored and CONFIG not in ignored and plan.read(UNIGNORE) is None:
        lines = "".join(f"!{path.removeprefix(SOURCE)}\n" for path in own)
        plan.write(UNIGNORE, f"# Every clone needs these, whatever the repository ignores.\n{lines}".encode())


def _write_readme(plan: Plan, way: Way, *, first: bool) -> None:
    """One that nobody has changed follows the way and the address."""
    path = f"{SOURCE}/README.md"
    current = plan.read(path)
    is_crowded = way == "guards-only" and any(map(plan.read, (UNIGNORE, CONSTRAINTS)))
    is_untouched = current and starter.is_untouched_readme(current.data.decode(errors="replace"))
    if (first and current is None and not is_crowded) or is_untouched:
        text = starter.readme(read_config(plan).settings.install_from, is_central=way == "central")
        plan.write(path, text.encode())


def _leave_out_unreadable(plan: Plan, found: Scan, imported: Imported) -> None:
    left = in_place.unreadable(plan)
    set_places(plan, [*read_config(plan).settings.source.places, *(f"!{path}" for path in left)])
    shown = {path: IS_IGNORED if path in found.hidden_by_git else why for path, why in found.left.items()}
    imported.left |= shown | left
    imported.keep += [path for path in left if path.endswith((".json", ".jsonc", ".toml"))]


def _follow_habits(plan: Plan, sync: Sync, targets: list[str], imported: Imported) -> bool:
    """Returns whether the settings changed."""
    outputs, servers = in_place.habit(sync), in_place.servers_for_teams_files(sync)
    set_outputs(plan, outputs)
    _configure(plan, targets, servers)
    for file in dict.fromkeys(name.partition("#")[0] for name in servers):
        names = some([name.partition("#")[2] for name in servers if name.startswith(f"{file}#")])
        remedy = f"To add them, take them off `sync.keep` in {CONFIG}."
        message = f"is yours, so it does not get other agents' servers ({names})"
        imported.findings.append(Finding("unshared", "advice", message, file, remedy=remedy))
    return outputs != "copies" or bool(servers)


def plan_init(
    project: Project,
    plan: Plan,
    *,
    targets: list[str] | None = None,
    include_ignored: bool = False,
    commit_guard: bool | None = None,
    profile: str = "",
    packs: tuple[str, ...] = (),
    way: Way | None = None,
    shares_allowed: bool = False,
    shares_hooks: bool = False,
) -> Setup:
    """Without a `way`, a project keeps the one that it has, and a new one is central."""
    refuse_hidden(project.root)
    plan = Overlay.of(plan)
    first = not project.has_source
    found = scan(plan, include_ignored=include_ignored)
    with editing_config(plan, starter.CONFIG):
        pass
    lock, was = read_lock(plan), way_of(read_config(plan).settings)
    way = way or was
    if way == "central" and read_config(plan).settings.source.is_in_place:
        found = leave_in_place(plan, found, lock)
    set_way(plan, way)
    for source in packs:
        pin_packs(plan, [fetch_new(plan, source)], accept=False)
    if profile:
        _choose_profile(plan, profile)
    chosen = choose_targets(plan, found, targets)
    _configure(plan, list(chosen), [])
    if first and not read_config(plan).settings.targets:  # they are the profile's, and follow it
        with editing_config(plan) as document:
            document.pop("targets", None)
    lock.packs = read_lock(plan).packs
    own = read_config(plan)
    without_packs = Config({"targets": list(chosen), "sync.keep": own.settings.sync.keep})
    harness = build_harness(Composition(plan, without_packs, []))
    permissions = carry_permissions(plan)
    if way == "central":
        imported = import_files(plan, found, harness, lock)
    else:
        imported = import_beside_tools(plan, found, harness, lock) if way == "in-place" else name_tools(found)
        _leave_out_unreadable(plan, found, imported)
    if first:
        _unignore(plan)
        if way == "central" and not imported.left and not load_harness(plan).rules:
            plan.write(f"{SOURCE}/rules/project.md", starter.first_rule(project).encode())
    if shares_hooks:
        with editing_config(plan) as document:
            document.setdefault("sync", tomlkit.table())["share_hooks"] = True
    record_address(plan)
    _write_readme(plan, way, first=first)
    flags_file = f"{SOURCE}/flags.json"
    if commit_guard is not None or (first and plan.read(flags_file) is None):
        current = plan.read(flags_file)
        change = {"commit_guard": commit_guard is not False}
        plan.write(flags_file, flags_text(current.data if current else None, flags_file, change))
    _configure(plan, list(chosen), imported.keep)
    shared = share_allowed(plan, permissions.entries, list(chosen)) if shares_allowed else None
    sync = plan_sync(plan.copy(), lock)
    if way == "in-place" and was != way and _follow_habits(plan, sync, list(chosen), imported):
        sync = plan_sync(plan.copy(), lock)
    if imported.created and follow_removals(plan, imported.created, sync.plan):
        sync = plan_sync(plan.copy(), lock)
    imported.left |= sync.harness.left
    # What could not be imported is never replaced. It is listed as kept, and the rest goes ahead.
    in_the_way = [_kept_name(c, imported) for c in sync.conflicts if c.kind in ("foreign", "blocked")]
    if in_the_way:
        _configure(plan, list(chosen), in_the_way)
        sync = plan_sync(plan.copy(), lock)
    findings = imported.findings + sync.findings + worth_knowing(project, sync, imported, list(chosen))
    if first and targets is not None:
        findings += passed_over(agents_in_use(plan, found), list(chosen))
    offers = [host for host in user_hooks.HOSTS if host in chosen and not user_hooks.has_user_hooks(host)]
    guarded = commit_guard is not False if first else commit_guard
    suggestion = (
        suggest(plan, built_in(STANDARD)) if first and not (own.settings.profile or own.settings.packs) else None
    )
    return Setup(
        project, first, chosen, imported, sync, findings, guarded, offers, suggestion, way, permissions, shared
    )


def _kept_name(conflict: Conflict, imported: Imported) -> str:
    if conflict.entry:
        return f"{conflict.path}#{conflict.entry.key[-1]}"
    return next((left for left in imported.left if conflict.path.startswith(left + "/")), file_of(conflict.path))


def apply_init(setup: Setup) -> None:
    if not setup.sync.conflicts:
        activate(setup.project)
    apply_sync(setup.project, setup.sync, first=setup.first, imported=setup.imported.created)


def first_audit(setup: Setup) -> Audit:
    """Of a repository that has just been set up. Its figures start the history that reports show."""
    result = audit(setup.project.root)
    if setup.sync.plan.changes:
        measures.note(setup.project, audit_score=result.score, always_on=measures.always_on_tokens(setup.sync))
    return result
