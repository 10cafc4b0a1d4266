"""The constraints in force for one hook call. Most reads come near none, and need no more than this."""

from functools import lru_cache

from lorimer import __version__
from lorimer.constraints import constraint_files
from lorimer.constraints.book import EMPTY, Book, Index
from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.files import stamp
from lorimer.core.project import SOURCE
from lorimer.core.record import Record
from lorimer.core.state import StateFile
from lorimer.guards.call import Call


class _StoredBook(Record):
    signature: str
    index: Index


@lru_cache(maxsize=1)
def live_book(call: Call) -> Book:
    """Compiled again whenever a file of constraints has changed. While one is broken, the last good ones hold."""
    project = call.project
    paths = constraint_files(project)
    if not paths:
        return Book(EMPTY)
    others = [project.path(f"{SOURCE}/config.toml"), project.path(f"{SOURCE}/lock.json"), __file__]
    signature = digest(f"{__version__} {[(path, stamp(path)) for path in (*paths, *others)]}")
    file = StateFile(project.worktree_state("constraints.json"), _StoredBook)
    stored = file.read()
    if stored and stored.signature == signature:
        return Book(stored.index)
    from lorimer.constraints.prepare import index_of
    from lorimer.core.plan import Plan
    from lorimer.source.constraints import load_constraints

    try:
        index = index_of(load_constraints(Plan(project.root)))
    except LorimerError as error:
        call.notify(
            f"{error} Until then, {'the last good constraints are' if stored else 'no constraint is'} in force."
        )
        return Book(stored.index if stored else EMPTY)
    file.keep(_StoredBook(signature=signature, index=index))
    return Book(index)


def may_concern_read(call: Call) -> bool:
    """Whether a constraint may name a reading tool, or the file that it reads."""
    book = live_book(call)
    return book.has("tool") or book.is_near("read", call.names(call.event.read_path) or [""])
