"""What a command line has lost so far, and what it has saved: its copies, moves, commits and stashes."""

from __future__ import annotations

import os

from lorimer.checkpoints.listing import walk
from lorimer.checkpoints.regenerable import has_cache_name, is_precious, is_scratch
from lorimer.core.folders import ancestors, home, is_inside, real_path
from lorimer.core.wildcard import match_name
from lorimer.core.wording import listed
from lorimer.guards.call import Call
from lorimer.guards.hints import copy_in_powershell, listing_in_powershell
from lorimer.guards.loss import names
from lorimer.guards.loss.origin import through_task
from lorimer.guards.loss.pathmap import PathMap
from lorimer.guards.loss.spelling import as_git_spells
from lorimer.guards.loss.state import IGNORED, MODIFIED, UNREAD, UNTRACKED, UNVERSIONED, Loss, States
from lorimer.guards.risk import R1, R2, Risk, beyond_undo, quote, unchecked
from lorimer.shell.effects import (
    COPY,
    CUT,
    DELETE,
    HERE,
    MOVE,
    PERMISSIONS,
    READ,
    REPLACE,
    UNKNOWN,
    UNLISTED,
    UNSET,
    WRITES,
    FileEffect,
    Run,
    is_known,
    shown,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.guards.loss.authorship import Authorship

_CONFIGURATION, _SYSTEM = "the system's configuration", "a system folder"
_SITE_FOLDERS = ("/usr/local/", "/opt/", "/var/www", "/srv/")
"""Where changing owners is routine administration."""


def _is_left_out(path: str, copied: str, patterns: list[str]) -> bool:
    """Whether a copy's patterns leave out a file, or anything in a folder."""
    if not patterns:
        return False
    inside = walk(path) if os.path.isdir(path) else [path]
    for file in inside or [path]:
        parts = file[len(os.path.dirname(copied)) :].strip(os.sep).split(os.sep)
        spans = ["/".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end)]
        if any(match_name(pattern.removeprefix("./").strip("/"), span) for pattern in patterns for span in spans):
            return True
    return inside is None


class Losses:
    def __init__(self, call: Call, found: list[Risk]) -> None:
        self.call = call
        self.at = 0
        """The position of the step that is being followed."""
        doomed = call.followed.paths(DELETE, REPLACE)
        self.states = States(call, [real_path(path, follow=False) for path in doomed[:200]])
        self.found = found
        self.saved: list[tuple[str, str]] = []
        """Each folder, and the kind of loss in it that git has taken into its keeping."""
        self._copies = PathMap()
        self._originals = PathMap()
        """`_copies` the other way round."""
        self._origins = PathMap()
        """Paths that now hold the only copy of what another path held."""
        self.outputs: dict[Run, str] = {}
        """The file that each program last wrote."""
        self._written: set[str] = set()
        self._gone: set[str] = set()
        self._savers: dict[str, tuple[int, bool, list[str]]] = {}
        """For each copied or moved path: the step, whether its destination is there, and what it leaves out."""
        self._unsure: set[Run] = set()
        """The programs that remove what an earlier step may have failed to save."""
        self._by_run: dict[tuple[str, str], tuple[Run, list[Loss], list[str]]] = {}
        self._own: Authorship | None = None
        self._takes_a_list = any(run.program in ("xargs", "parallel") for run in call.followed.runs)

    @property
    def own(self) -> Authorship:
        from lorimer.guards.loss.authorship import Authorship

        self._own = self._own or Authorship(self.call)
        return self._own

    def follow(self, effect: FileEffect) -> None:
        path, kind = effect.path, effect.kind
        if kind == READ:
            return
        if kind in WRITES:
            self.outputs[effect.run] = path
            self._written.add(path)
        if effect.run.via and kind == REPLACE and not (is_precious(os.path.basename(path)) or names.is_disk(path)):
            return  # a project's task writes its own output
        if UNSET in path and UNKNOWN not in path:
            self._with_empty_variable(effect)
        elif effect.remote or names.is_windows_path(path):
            self._unseen(effect)
        elif UNLISTED in path:
            if kind == DELETE and not self._is_disposable(path):
                what = f"`{effect.run.display}` deletes from a tree that is too large to check"
                self.found.append(beyond_undo(R2, "files", what, "ls -la"))
        elif CUT in path:
            if kind == DELETE and not self._is_disposable(self.call.project.relative(path) or path):
                self.found.append(unchecked(f"`{effect.run.display}` deletes more files than can be checked. Split it"))
        elif not is_known(path):
            if kind == DELETE and (effect.recursive or self._takes_a_list) and not self._is_disposable(path):
                self.found.append(
                    Risk(R1, "files", f"what `{effect.run.display}` deletes cannot be told without running it")
                )
        elif not self._system(effect, path := real_path(path, follow=kind not in (DELETE, MOVE))):
            if kind == COPY:
                self.note_copy(path, effect.other, effect.without)
            elif kind == MOVE and is_known(effect.other):
                self._origins.put(real_path(effect.other, follow=False), path)
                self._gone.add(path)
                self._note_saver(path, effect.other, effect.without)
            elif kind in (DELETE, REPLACE) and (effect.recursive or not os.path.isdir(path)):
                self.destroy(effect.run, path, "deletes" if kind == DELETE else "overwrites")

    def _is_disposable(self, path: str) -> bool:
        return is_scratch(path) or has_cache_name(path) or names.is_temporary(path, self.states.root)

    def _with_empty_variable(self, effect: FileEffect) -> None:
        """Grade what the command does when a variable that nothing sets is empty."""
        path = effect.path.replace(UNSET, "")
        if not path or effect.kind != DELETE:
            return
        path = effect.run.path(path)
        if path.startswith("/*") or path in ("/", "//") or names.is_system(path):
            what = f"`{effect.run.display}` uses a variable that is not set, so it would delete {path}"
            self.found.append(beyond_undo(R2, "files", what, "printenv"))
            return
        from lorimer.shell.globbing import expand_glob

        for match in expand_glob(path, "/"):
            self.follow(FileEffect(DELETE, match, effect.run, recursive=effect.recursive))

    def _system(self, effect: FileEffect, path: str) -> bool:
        """The system's folders are judged by name: the command may run as a user who sees more of them than we do."""
        user, root, kind = os.path.realpath(home()), self.states.root, effect.kind
        ours = is_inside(path, root) or is_inside(path, user)
        if kind == PERMISSIONS:
            whole_home = effect.recursive and is_inside(user, path)
            system_wide = names.is_system(path) and (effect.recursive or names.is_configuration(path))
            adjustable = ours or names.is_temporary(path, root) or path.startswith(_SITE_FOLDERS)
            if whole_home or (system_wide and not adjustable):
                what = (
                    f"`{effect.run.display}` replaces the owners or permissions of {path}, and the old ones are "
                    "recorded nowhere"
                )
                self.found.append(beyond_undo(R2, "system", what, f"ls -ld {quote(path)}"))
            return True
        if (
            ours
            or kind == COPY
            or self.call.followed.is_temporary(effect.path)
            or names.is_temporary(path, root)
            or not names.is_system(path)
        ):
            return False
        if names.is_disk(path):
            self.found.append(
                beyond_undo(R2, "disks", f"`{effect.run.display}` overwrites the disk {path}", "lsblk -f")
            )
        elif (
            names.is_configuration(path)
            or (kind in (DELETE, MOVE) and not has_cache_name(path))
            or (kind == REPLACE and os.path.isfile(path))
        ):
            verb = "deletes" if kind == DELETE else "changes"
            self._collect(
                effect.run,
                verb,
                [Loss(path, _CONFIGURATION if names.is_configuration(path) else _SYSTEM)],
                path,
            )
        return True

    def _unseen(self, effect: FileEffect) -> None:
        """A path on another machine can only be judged by its name."""
        path, kind = effect.path, effect.kind
        parts = path.lower().split("/")
        if effect.volume and self._is_spare_volume(effect):
            return
        if (
            kind in (COPY, MOVE)
            or is_scratch(path)
            or has_cache_name(path)
            or {"tmp", "temp", "cache", "log", "logs"} & set(parts)
            or path.startswith("/var/lib/apt/lists")
            or names.is_package_cache(path)
        ):
            return
        broad = kind == DELETE and (effect.recursive or "*" in parts[-1] or is_precious(parts[-1]))
        grave = (
            broad
            or names.is_disk(path)
            or (names.is_configuration(path) and kind != PERMISSIONS)
            or (kind == REPLACE and is_precious(parts[-1]))
        )
        if grave or kind == DELETE:
            where = f" in the volume {effect.volume}, which" if effect.volume else ", which is not on this machine and"
            verb = "deletes" if kind == DELETE else "changes"
            what = f"`{effect.run.display}` {verb} {shown(path)}{where} cannot be checked"
            self.found.append(beyond_undo(R2 if grave else R1, "files", what, "ls -la"))

    def _is_spare_volume(self, effect: FileEffect) -> bool:
        from lorimer.guards.loss.made import MadeThings, identity
        from lorimer.guards.loss.throwaway import is_test_name

        name = effect.volume
        if "cache" in name or "node_modules" in name or has_cache_name(name) or is_test_name(name):
            return True
        tools = (Run([tool], "/", HERE, None) for tool in ("docker", "podman"))
        return any(MadeThings(self.call).has(self.at, identity(tool, "volume", name)) for tool in tools)

    def _note_saver(self, original: str, copy: str, without: list[str]) -> None:
        """An archive stands in `copy` as a folder, which the command line writes."""
        archive = next((path for path in ancestors(copy) if path in self._written), copy)
        folder = os.path.dirname(archive)
        self._savers[original] = (self.at, folder in self.call.followed.folders or os.path.isdir(folder), without)

    def note_copy(self, original: str, copy: str, without: list[str] | None = None) -> None:
        self._note_saver(original, copy, without or [])
        copy = real_path(copy, follow=True) if is_known(copy) else copy
        self._copies.put(original, copy)
        self._originals.put(copy, original)

    def destroy(self, run: Run, path: str, verb: str) -> None:
        """Record the loss of a path and of everything under it."""
        path = as_git_spells(path, self.states.root)
        for copy, original in self._originals.around(path):
            if is_inside(copy, path):
                self._copies.discard(original)
        losses = self._losses(run, path, is_removal=verb == "deletes")
        origins = dict(self._origins.around(path))
        for moved, origin in origins.items():
            if moved not in self._copies:
                losses += self.states.losses(origin + path[len(moved) :])
        for original, copy in self._copies.around(path):
            self._origins.put(copy, origins.get(original, original))
        self._gone.add(path)
        if path not in self._copies:
            self._savers.pop(path, None)
        self._collect(run, verb, losses, path)

    def _losses(self, run: Run, path: str, *, is_removal: bool) -> list[Loss]:
        if path in self._gone and path not in self._savers:
            return []
        losses = self.states.losses(path)
        unsaved = [loss for loss in losses if not self.is_safe(loss, is_removal=is_removal)]
        if any(self._keeper(loss.path) for loss in unsaved):
            self._unsure.add(run)
        return unsaved

    def _keeper(self, path: str) -> str:
        """The path itself or the folder above it that has been copied or moved, or is gone already."""
        return next((above for above in ancestors(path) if above in self._copies or above in self._gone), "")

    def is_safe(self, loss: Loss, *, is_removal: bool = False) -> bool:
        """A copy or a move may fail. Before a removal it counts only if its failure would stop the command line."""
        if any(is_inside(loss.path, folder) and why == loss.why for folder, why in self.saved):
            return True
        keeper = self._keeper(loss.path)
        if keeper not in self._savers:
            return bool(keeper)
        step, has_destination, without = self._savers[keeper]
        if _is_left_out(loss.path, keeper, without):
            return False
        return (has_destination and not is_removal) or self.call.followed.stops(step, self.at)

    def _collect(self, run: Run, verb: str, losses: list[Loss], target: str) -> None:
        entry = self._by_run.setdefault(
            (run.display if run.program == "git" or run.via else run.program, verb), (run, [], [])
        )
        entry[1].extend(losses)
        entry[2].append(target)

    def name(self, path: str) -> str:
        relative = self.call.project.relative(path)
        if relative and relative != ".":
            return relative
        return "~" + path[len(home()) :] if is_inside(path, home()) else path

    def _from_here(self, path: str) -> str:
        return os.path.relpath(path, self.call.event.cwd) if is_inside(path, self.states.root) else path

    def risks(self) -> list[Risk]:
        for (_, verb), (run, losses, targets) in self._by_run.items():
            if losses := self.not_own(run, losses, targets if verb == "overwrites" else []):
                grade = max(loss.grade for loss in losses)
                risk = self.risk_of(run, verb, [loss for loss in losses if loss.grade == grade], targets)
                if run in self._unsure:
                    risk.what += (
                        ". The copy or move before it may fail or leave files out: make it whole, and join them with &&"
                    )
                self.found += through_task([risk], run)
        return self.found

    def risk_of(self, run: Run, verb: str, losses: list[Loss], targets: list[str]) -> Risk:
        losses = list({loss.path: loss for loss in losses}.values())
        what = f"`{run.display}` {verb} " + listed([f"{self.name(loss.path)} ({loss.why})" for loss in losses])
        kinds = {loss.why for loss in losses}
        first = [self._from_here(loss.path) for loss in losses[:5]]
        paths, in_powershell = " ".join(map(quote, first)), ""
        if kinds <= {MODIFIED, UNTRACKED} and all(is_inside(loss.path, self.states.root) for loss in losses):
            safer = "git stash push --include-untracked" if UNTRACKED in kinds else "git stash push"
            if len(losses) <= 5:
                safer += f" -- {paths}"
        elif not kinds.isdisjoint((IGNORED, UNREAD, UNVERSIONED)):
            safer, in_powershell = f'cp -a {paths} "$(mktemp -d)"', copy_in_powershell(first)
        else:
            safer, in_powershell = f"ls -la {paths}", listing_in_powershell(first)
        rule = "system" if not kinds.isdisjoint((_CONFIGURATION, _SYSTEM)) else "files"
        if run.program == "git":
            rule = "git"
        risk = Risk(losses[0].grade, rule, what, safer)
        risk.safer_in_powershell = in_powershell
        risk.paths, risk.targets = [loss.path for loss in losses], targets
        unsaved = (self.call.project.relative(loss.path) for loss in losses if loss.why in (MODIFIED, UNTRACKED))
        risk.uncommitted = list(filter(None, unsaved))
        return risk

    def not_own(self, run: Run, losses: list[Loss], overwritten: list[str]) -> list[Loss]:
        """The session may discard its own work, which the checkpoint before this call holds."""
        if not (losses and self.call.picture):
            return losses
        named = {*overwritten, *(real_path(run.path(word), follow=False) for word in run.args if is_known(word))}
        return [loss for loss in losses if not self._may_discard(loss.path, named)]

    def _may_discard(self, path: str, named: set[str]) -> bool:
        """Discarding edits wholesale is the classic accident, whoever made them.

        So an edited file must be named, and one that only programs have changed must at least be in a named folder.
        """
        if self.own.has_edited(path) and path not in named:
            folders = named.intersection(ancestors(path)).difference(ancestors(self.states.root))
            if not folders or self.own.wrote_by_name(path):
                return False
        return os.path.lexists(path) and self.own.owns(path)
