"""Links that git checked out as text, as it does on Windows by default. An agent then reads only the target's name."""

import os
import shutil

from lorimer.core import transaction
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding
from lorimer.core.git import NO_REPOSITORY, Git
from lorimer.core.plan import Blob, Plan
from lorimer.core.text import some
from lorimer.hosts.places.listing import may_lead_to_agent_files
from lorimer.source.links import text_link

CHECK = "text-link"


def _text_links(plan: Plan) -> list[str]:
    git = Git(plan.root)
    if (
        not shutil.which("git")
        or git.output("config", "--bool", "core.symlinks", ok=(0, 1, NO_REPOSITORY)) != b"false\n"
    ):
        return []
    rows = git.output("ls-files", "-z", "--stage", ok=(0, NO_REPOSITORY)).split(b"\0")
    links = (os.fsdecode(row.partition(b"\t")[2]) for row in rows if row.startswith(b"120000"))
    return [path for path in links if may_lead_to_agent_files(path) and text_link(plan, path)]


def find_text_links(plan: Plan) -> list[Finding]:
    if not (paths := _text_links(plan)):
        return []
    more = f" So it is with {some(paths[1:])}." if paths[1:] else ""
    message = f"is a link that git checked out as text, so an agent gets only the name of its target.{more}"
    remedy = "`lorimer doctor --fix` makes real links. Windows allows that in Developer Mode."
    return [Finding(CHECK, "advice", message, paths[0], remedy=remedy)]


def repair_text_links(root: str) -> list[str]:
    """Git takes a real link for unchanged. Where the system allows none, nothing changes and the finding stays."""
    with transaction.exclusive(root) as plan:
        paths = _text_links(plan)
        for path in paths:
            blob = plan.read(path)
            plan.put(path, Blob(link=blob.data.decode("utf-8-sig").strip()) if blob else None)
        try:
            transaction.apply(plan)
        except LorimerError:
            return []
    return [f"made {path} a link again" for path in paths]
