"""Decides whether all that a merge or a checkout left in a generated file or a settings file is sync's to mend."""

import re
from functools import cached_property

from lorimer.core import jsonc
from lorimer.core.plan import Plan
from lorimer.core.text import load
from lorimer.core.toml import parse_toml
from lorimer.source.lock import Lock, LockedEntry, locks_at
from lorimer.source.merging import MergeHistory, sides
from lorimer.sync.seals import Written, as_text

_COMMENT = re.compile(r"(?:^|\s)(?://|/\*|#).*", re.MULTILINE)


class Merge:
    def __init__(self, plan: Plan, lock: Lock) -> None:
        self.history = MergeHistory(plan.root)
        self._lock = lock

    @cached_property
    def lock(self) -> Lock:
        """The lock, with what the two sides of the latest merge recorded as its rivals."""
        own = self._lock
        rivals = own.rivals + locks_at(self.history, self.history.commits)
        return Lock(own.files, own.parts, own.entries, own.imported, rivals=rivals)

    def lost_servers(self) -> dict[str, LockedEntry]:
        """The servers that a side of the merge generated, and that taking the other side of the lock has dropped."""
        entries = (pair for rival in self.lock.rivals for pair in rival.entries.items())
        return {name: e for name, e in entries if e.kind == "member" and name not in self._lock.entries}

    @cached_property
    def _visited_locks(self) -> list[Lock]:
        return locks_at(self.history, self.history.visited)

    def is_from_another_commit(self, path: str, data: bytes) -> bool:
        """A pull or a switch of branches changes the lock, and leaves an ignored output as it was generated."""
        records = (Written(lock, path) for lock in self._visited_locks)
        return any(written.holds(data, exact=True) and written.is_whole(data) for written in records)

    def is_generated(self, path: str, data: bytes, wanted: bytes = b"") -> bool:
        """Whether a file holds no line of a person's own."""
        written, history = Written(self.lock, path), self.history
        both = [side.encode(errors="surrogateescape") for side in sides(as_text(data))]
        if not both and not history.is_under_way:
            # Taking one side of a file loses the other's parts. Once that is committed, it is no edit in progress.
            committed = map(as_text, history.versions(path, ["HEAD"]))
            return written.holds(data) and (not written.lacks_parts(data) or as_text(data) in committed)
        known = {"", *as_text(wanted).split("\n")}
        for version in (*(both or [data]), *history.versions(path, history.commits)):
            known |= written.own_lines(version)
        return all(known.issuperset(as_text(side).split("\n")) for side in both or [data])


def settings_sides(plan: Plan, file: str) -> list[Plan]:
    """For a settings file with conflict markers, a plan that takes our side and one that takes theirs."""
    blob = plan.read(file)
    if blob is None or b">>>>>>>" not in blob.data:
        return []
    saved, plans = load(blob.data, file), []
    for side in sides(saved.raw):
        plans.append(plan.copy())
        plans[-1].write(file, saved.encode_raw(side))
    return plans


def settings_content(plan: Plan, file: str) -> object:
    """A settings file's values and comments, whatever their order."""
    blob = plan.read(file)
    text = load(blob.data, file).text if blob else ""
    if file.endswith(".yml"):
        return text
    value = parse_toml(text, file) if file.endswith(".toml") else jsonc.JsonText(text, file).value
    return value, {comment.strip() for comment in _COMMENT.findall(text)}
