"""Tracked harness files that a sparse checkout hides. They are not missing, and must not be made anew."""

import os
import shlex
from contextlib import suppress

from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.git import Git, GitError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, find_checkout
from lorimer.core.text import plural, printable, some
from lorimer.hosts.discover import classify, why_not


def hidden_paths(root: str) -> set[str]:
    """Git is asked only if the checkout has the file that lists a sparse one's folders."""
    git, checkout = Git(root), find_checkout(root)
    if checkout is None or not os.path.exists(os.path.join(checkout.git_dir, "info", "sparse-checkout")):
        return set()
    with suppress(GitError):
        if git.find("config", "--type=bool", "core.sparseCheckout") == "true":
            skipped = (item[2:] for item in git.items("ls-files", "-t", "-z") if item[0] == "S")
            harness = (path for path in skipped if path.startswith(f"{SOURCE}/") or classify(path))
            return {path for path in harness if not os.path.lexists(os.path.join(root, path))}
    return set()


def _serves_all(path: str) -> bool:
    """Whether a file is the whole project's, and not that of a folder which is left out on purpose."""
    file = classify(path)
    return path.startswith(f"{SOURCE}/") or file is None or not file.base


def _describe(paths: list[str]) -> tuple[str, str]:
    """What is hidden, and how to bring it back."""
    tops = {printable(path).partition("/")[0] for path in paths if path.startswith(".")}
    folders = sorted(tops | {printable(path).rpartition("/")[0] or path for path in paths if path[0] != "."})
    message = f"this sparse checkout hides {plural(len(paths), 'tracked harness file')}, in {some(folders, 4)}"
    command = f"add {shlex.join(folders)}" if len(folders) <= 12 else "disable"
    return message, f"Run `git sparse-checkout {command}`."


def hidden_harness(root: str) -> Finding | None:
    """An error when agents miss the whole project's files, and advice when only other folders' are hidden."""
    plan = Plan(root)
    hidden = [path for path in sorted(hidden_paths(root)) if _serves_all(path) or _is_own(plan, path)]
    if not hidden:
        return None
    needed = list(filter(_serves_all, hidden))
    message, remedy = _describe(needed or hidden)
    return Finding("sparse", "error" if needed else "advice", message, printable((needed or hidden)[0]), remedy=remedy)


def _is_own(plan: Plan, path: str) -> bool:
    file = classify(path)
    return file is not None and not why_not(plan, file)


def refuse_hidden(root: str) -> None:
    """Before anything is written: a file made where one is hidden would replace the team's in the next commit."""
    if (found := hidden_harness(root)) and found.severity == "error":
        raise LorimerError(f"{found.message}, so nothing was written", remedy=found.remedy)
