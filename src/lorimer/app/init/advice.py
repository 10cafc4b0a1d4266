"""What a person should know before they accept the plan of `init`."""

from lorimer.core import jsonc
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.core.text import decode, plural, some
from lorimer.hosts import adapter
from lorimer.hosts.table import CHANNELS, HOSTS
from lorimer.source.checkout import files_naming
from lorimer.source.compose import Composition
from lorimer.source.config import CONFIG
from lorimer.source.rules import parse_rule
from lorimer.sync.ignored import ignored_outputs
from lorimer.sync.importer import Imported
from lorimer.sync.output import Compiled
from lorimer.sync.run import Sync
from lorimer.sync.view import host_view

_LARGE_TOKENS = 10_000


def worth_knowing(project: Project, sync: Sync, imported: Imported, targets: list[str]) -> list[Finding]:
    found = _still_named(sync) + _silent_hooks(sync) + ignored_outputs(project, sync)
    return found + _overrides(sync, imported) + _left_out(sync) + _other_readers(sync, targets)


def passed_over(in_use: dict[str, str], targets: list[str]) -> list[Finding]:
    """The agents with hooks that the repository uses, and that `--targets` leaves without guards."""
    left_out = [name for name in in_use if name not in targets and HOSTS[name].hooks]
    remedy = f"To guard it too: `lorimer init --targets {','.join([*targets, *left_out])}`."
    message = "is not a target, so it gets no guards ({})"
    return [Finding("targets", "advice", message.format(in_use[name]), remedy=remedy, host=name) for name in left_out]


def much_larger_contexts(sync: Sync) -> dict[str, int]:
    """The always-on tokens of each target that gains far more than it has, from the other agents' rules."""
    disk, found = Plan(sync.plan.root), {}
    for host in sync.compiled.hosts:
        after = host_view(sync.plan, sync.compiled, host, foreign=False, start_only=True).always_on["tokens"]
        if after > _LARGE_TOKENS and after > 2 * host_view(disk, Compiled([]), host).always_on["tokens"]:
            found[host.name] = after
    return found


def _still_named(sync: Sync) -> list[Finding]:
    """The team's other files are never edited, so their links to a removed file are the team's to mend."""
    changed = {change.path: change for change in sync.plan.changes}
    removed = [path for path, change in changed.items() if change.after is None and "/" in path]
    if files := [path for path in files_naming(sync.plan.root, removed) if path not in changed]:
        message = f"{plural(len(files), 'other file')} will still name a file that moves to {SOURCE}/ ({some(files)})"
        return [Finding("references", "advice", message, remedy="Correct them, or take `--in-place`.")]
    return []


def _silent_hooks(sync: Sync) -> list[Finding]:
    """Faults in the team's own settings for which a host will not run the hooks that were just added."""
    found = []
    for channel in CHANNELS:
        wanted = channel.kind == "hooks" and any(entry.file == channel.path for entry in sync.compiled.entries)
        if wanted and sync.plan.locate(channel.path) and (blob := sync.plan.read(channel.path)) and not blob.link:
            for line, message, remedy in adapter(channel.format).settings_faults(jsonc.JsonText(decode(blob.data))):
                found.append(
                    Finding(
                        "settings", "advice", message, channel.path, line, f"{remedy} Until then its guards do not run."
                    )
                )
    return found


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
            layer.config.file,
            remedy=f"To have it, add `{block.id}` to `blocks` in {CONFIG}.",
        )
        for layer in composition.chain
        for block in composition.offered
        if layer.pack not in ("", block.pack)
        and block.kind == "rules"
        and block.slug not in on
        and any(map(block.matches, layer.config.settings.disable))
        and parse_rule(block.slug, block.file, block.text, []).critical
    ]


def _other_readers(sync: Sync, targets: list[str]) -> list[Finding]:
    """A file that the targets no longer need may have readers that are no target."""
    removed = {change.path for change in sync.plan.changes if change.action == "remove"}
    found = []
    for host in HOSTS.values():
        if host.removal_note and host.always[0].path in removed:
            remedy = f"To keep it: `lorimer init --targets {','.join([*targets, host.name])}`."
            found.append(Finding("targets", "advice", host.removal_note, host.always[0].path, remedy=remedy))
    return found
