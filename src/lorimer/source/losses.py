"""What protection a project would lose by taking a pack, whichever of its profiles, blocks or variables does it."""

from dataclasses import replace

from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.source.compose import Composition, open_packs, read_config
from lorimer.source.load import build_harness, load_harness
from lorimer.source.lock import read_lock, write_lock
from lorimer.source.model import Harness, Rule
from lorimer.source.packs import Pack, write_copy


def _pinned_only(plan: Plan, without: set[str]) -> Harness:
    config = read_config(plan)
    packs = {name: source for name, source in config["packs"].items() if name not in without}
    config = replace(config, values=config.values | {"packs": packs})
    return build_harness(Composition(plan, config, open_packs(plan, config)))


def _is_weaker(old: Rule, new: Rule | None) -> bool:
    if new is None:
        return True
    lost = {forbid.pattern for forbid in old.forbid} - {forbid.pattern for forbid in new.forbid}
    return bool(lost) or old.critical > new.critical


def losses(plan: Plan, packs: list[Pack]) -> list[str]:
    """A pack's own rules are its to change. Those of other packs, and the hosts that are guarded, are not."""
    trial, lock = plan.copy(), read_lock(plan)
    unpinned = {pack.name for pack in packs} - set(lock.packs)
    for pack in packs:
        write_copy(trial, pack.name, pack.files)
        lock.packs[pack.name] = pack.pin
    write_lock(trial, lock)
    try:
        before, after = _pinned_only(Plan(plan.root), unpinned), load_harness(trial)
    except LorimerError:
        return []  # nothing is in force yet, or the sync that follows names the fault
    folders, now = tuple(f"{pack.folder}/" for pack in packs), {rule.slug: rule for rule in after.rules}
    enforced = (rule for rule in before.rules if (rule.critical or rule.forbid) and not rule.file.startswith(folders))
    found = [
        f"switches off the enforced rule `{rule.slug}`" for rule in enforced if _is_weaker(rule, now.get(rule.slug))
    ]
    dropped = (host for host in before.config["targets"] if host not in after.config["targets"])
    return found + [f"drops the target {host}, and its guards with it" for host in dropped]
