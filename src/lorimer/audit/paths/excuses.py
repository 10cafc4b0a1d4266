"""Why a path that a document names need not be in the repository: something makes it, or it is only a sample."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from lorimer.audit.claims.departures import lives_on_elsewhere
from lorimer.audit.claims.model import Signal
from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols.occurrences import is_used
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import TASKS, AuditedDocument
from lorimer.audit.outline import Line
from lorimer.audit.paths.evidence import is_needed
from lorimer.audit.paths.former import gone_with
from lorimer.audit.paths.mentions import CODE, PLAIN_FENCES, Mention, written_by
from lorimer.audit.paths.resolve import Lookup
from lorimer.audit.tree import ancestors, join, within
from lorimer.audit.wording import wording
from lorimer.audit.wording.samples import is_placeholder
from lorimer.code.languages import is_code
from lorimer.core.wildcard import has_wildcard

_RESULTS = ("csv", "jsonl", "html", "txt", "png", "pdf")
_MADE_UP = re.compile(
    r"(?i)\b(?:hypothetical|fictional|imagine|suppose|let's (?:say|add|create)|here(?: is|'s) an example)\b"
)
_TO_COME = re.compile(r"(?i)(?:\b(?:may|rename to|deferred)\b(?:(?!\. ).)*|` or `)$")
_DATE = re.compile(r"20\d\d[-_]?[01]\d|\d\d-\d\d-20\d\d")
_MANY = 3
_ASKED = 20
_REACH = 60
"""In lines."""
_KEEPS_A_FOLDER = (".gitkeep", ".keep")


def _is_sample_text(document: AuditedDocument, mention: Mention) -> bool:
    """A word of what a program prints, or of a message or a report that a task shows how to write."""
    line = mention.line
    if mention.form != "passing" or line.fence is None:
        return False
    is_markdown = line.fence in ("markdown", "md") or re.match(r"\s*[-*] [A-Z][a-z]+ ", line.text)
    return document.kind == "prose" or (document.kind in TASKS and bool(is_markdown))


def _is_a_caption(document: AuditedDocument, mention: Mention) -> bool:
    """It says where the code below it would go: a listing's comment, or a task's heading."""
    line = mention.line
    if line.fence is None:
        return document.kind in TASKS and line.text.startswith("#") and mention.form in ("passing", "prose")
    return bool(re.fullmatch(r"\s*(?://|#) ", line.text[: mention.start])) and not line.text[mention.end :].strip()


def is_an_unused_definition(document: AuditedDocument, mention: Mention) -> bool:
    """People see nothing of `[name]: target` until a link uses the name."""
    label = re.fullmatch(r"\s*(\[[^\]]+\]):\s+", mention.line.text[: mention.start])
    return bool(label and document.kind == "prose" and document.lowered.count(label[1].lower()) < 2)


def _as_code_has_it(mention: Mention) -> set[str]:
    """In `pkg/run_job`, the last part may be a function. Code also joins a data file's name to its folder."""
    name = mention.token.rpartition("/")[2]
    is_function = re.fullmatch(r"[A-Za-z]+(?:_[a-z]+|[A-Z][a-z]+)+", name)
    is_data = mention.extension not in (*CODE, "md") and re.fullmatch(r"\.[\w.-]{4,}|\w+[_-][\w-]+\.\w+", name)
    return {mention.path, name} if is_function or is_data else {mention.path}


def _may_be_state(mention: Mention) -> bool:
    """What a run leaves behind: a file of results, or a folder or a data file under a dot."""
    is_data = mention.extension not in ("", *CODE) and not mention.path.startswith(".github/")
    is_hidden = mention.path.startswith(".") and (mention.token.endswith("/") or is_data)
    return "/" in mention.path and (is_hidden or mention.extension in _RESULTS)


class Excuses:
    """Tell it of every missing path first, so that one search of the code answers for all of them."""

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._tree = context.tree
        self._history = context.history
        self._sought: set[str] = set()
        self._is_a_tray = cache(self._held_passing_notes)

    def expect(self, mention: Mention, *, has_evidence: bool, was_deleted: bool) -> None:
        if has_evidence and not mention.is_link:
            self._sought.update(_as_code_has_it(mention))
        if was_deleted and not mention.is_link and _may_be_state(mention):
            self._sought.add(mention.path)

    def signals(self, document: AuditedDocument, lookup: Lookup, path: str, *, has_held: bool) -> Iterator[Signal]:
        """`path` is the one from the root that the mention is taken to mean."""
        mention = lookup.mention
        has_home = not has_held or (path.endswith(mention.path) and posixpath.dirname(path) in self._tree)
        if (
            (has_home and self._is_written_by(mention, [document] if has_held else self._context.documents))
            or self._is_an_empty_tray(mention, path)
            or self._is_the_programs_state(mention)
            or self._names_whichever_there_are(lookup, path if has_held else "")
        ):
            yield Signal.COMES_AND_GOES
        if _is_sample_text(document, mention) or self._is_a_convention(lookup, path):
            yield Signal.NOT_ABOUT_HERE
        if not has_held and not mention.is_link and self._is_under_a_submodule(mention.line):
            yield Signal.NOT_ABOUT_HERE
        is_by_its_end = has_held and path not in lookup.candidates
        if is_by_its_end and lives_on_elsewhere(self._context, path):
            yield Signal.STILL_IN_USE
        if _is_a_caption(document, mention) or (is_by_its_end and is_placeholder(mention.path)):
            yield Signal.ILLUSTRATES
        is_one_file = mention.extension and not has_wildcard(lookup.globs[0])
        if not is_one_file and not any(map(is_code, [path, *self._history.deleted.files_under(path)])):
            yield Signal.A_PLACE

    def _is_under_a_submodule(self, line: Line) -> bool:
        """One of its headings names one."""
        words = set(re.findall(r"[\w.-]+", " ".join(line.sections)))
        return any(posixpath.basename(module) in words for module in self._tree.submodules)

    @cached_property
    def _in_code(self) -> dict[str, list[str]]:
        return self._context.reader.containing(sorted(self._sought), filter(is_code, self._tree.files))

    def is_spelled_in_code(self, mention: Mention) -> bool:
        """Then the program makes it, or looks for it somewhere else."""
        return not mention.is_link and mention.form != "drawn" and bool(_as_code_has_it(mention) & self._in_code.keys())

    def _is_the_programs_state(self, mention: Mention) -> bool:
        """It was committed for a while, and the program still writes or reads it."""
        if mention.is_link or not _may_be_state(mention):
            return False
        sources = [path for path in self._in_code.get(mention.path, []) if role_of(path) is FileRole.SOURCE]
        return any(is_used(mention.path, path, data) for path, data in self._context.reader.contents(sources))

    def _is_a_convention(self, lookup: Lookup, path: str) -> bool:
        """A bare name that many files have had, such as each plugin's `register.py`, is of none of them."""
        mention = lookup.mention
        if "/" in mention.path or mention.is_link or path in lookup.candidates or not self._history.is_long:
            return False
        former = self._history.deleted.by_name.get(mention.path, [])
        dates = set(map(self._history.deleted_in, former[:_ASKED]))
        is_moving = len(dates) == len(former) and not self._tree.by_name.get(mention.path)  # one file, moved often
        homes = {posixpath.basename(posixpath.dirname(other)) for other in former}  # translations share theirs
        return len(homes) >= _MANY and not is_moving

    def _is_an_empty_tray(self, mention: Mention, path: str) -> bool:
        """A folder of working notes, which are dated, or came and went. The next note brings it back."""
        if mention.is_link or not self._history.is_long or (mention.extension and not re.search("[<*{]", mention.path)):
            return False
        return self._is_a_tray(gone_with(self._tree, path))

    def _held_passing_notes(self, top: str) -> bool:
        notes = self._history.deleted.files_under(top)
        if not notes or not all(note.endswith((".md", *_KEEPS_A_FOLDER)) for note in notes):
            return False
        is_dated = len(list(filter(_DATE.search, notes))) * 2 > len(notes)
        lives = [self._history.changes[note] for note in notes]
        newest_start = min(changes[-1].commit.age for changes in lives)
        came_and_went = newest_start < max(changes[0].commit.age for changes in lives)
        return (is_dated or came_and_went) and not self._history.renamed_to(top)

    def _names_whichever_there_are(self, lookup: Lookup, held: str) -> bool:
        """A pattern for folders, such as `deploy/branch-*`, names whichever there are at the time."""
        last = posixpath.basename(lookup.globs[-1])
        is_open = has_wildcard(last) and "." not in last and "**" not in last
        has_home = any(posixpath.dirname(path) in self._tree for path in lookup.candidates)
        was_a_folder = held in self._history.deleted.children
        return self._history.is_long and is_open and (not held or (has_home and was_a_folder))

    @cached_property
    def _written(self) -> dict[str, set[str]]:
        """By document, the paths that its commands write."""
        outlines = self._context.outlines
        return {path: {made for line in lines for made in written_by(line)} for path, lines in outlines.items()}

    def _is_written_by(self, mention: Mention, documents: Iterable[AuditedDocument]) -> bool:
        names = {mention.path, posixpath.basename(mention.path)}
        return not mention.is_link and any(names & self._written[document.path] for document in documents)

    def may_come_back(self, document: AuditedDocument, mention: Mention, path: str) -> bool:
        """A task or a rule that names what had been deleted already often brings it back, or keeps it uncommitted."""
        if document.kind in ("root", "import") or mention.is_link or not self._history.is_long:
            return False
        if not self._context.writing.last_changed(document.path, mention.line.text):
            return False
        is_source = mention.extension in CODE and document.kind == "rules"
        return not is_source and not self._history.renamed_to(path)

    def is_imagined(self, document: AuditedDocument, mention: Mention) -> bool:
        """Its section has set out a made-up case, or has introduced the name as an example or as a file to make."""
        name, here = posixpath.basename(mention.path), mention.line
        lines = self._context.outlines[document.path]
        if _TO_COME.search(here.text, 0, mention.start):
            return True
        index = bisect_left(lines, here.number, key=lambda line: line.number)
        for line in (line for line in lines[max(0, index - _REACH) : index] if line.headings == here.headings):
            start = line.text.find(name) if mention.extension else -1
            if _MADE_UP.search(line.text) or (start >= 0 and Signal.HEDGED in wording(line, start, start + len(name))):
                return True
        return False

    def need_never_have_existed(self, mention: Mention, path: str) -> bool:
        """An argument stands for any file. A run makes folders away from the code, and fills one with a `.gitkeep`.

        Each is drift all the same if its name is, or was, somewhere under the folder that lacks it.
        """
        if not self._history.is_long or mention.is_link or is_needed(mention):
            return False
        home = self._tree.home_of(path)
        is_given = mention.form == "argument" or (mention.anchor and mention.line.fence not in (None, *PLAIN_FENCES))
        marks = (join(folder, name) for folder in ancestors(path)[1:-1] for name in _KEEPS_A_FOLDER)
        is_filled = mention.extension not in CODE and any(mark in self._tree.files for mark in marks)
        is_made = mention.token.endswith("/") and not any(map(is_code, self._tree.files_under(home)))
        return bool(is_given or is_filled or is_made) and not self._namesakes(path)

    def _namesakes(self, path: str) -> set[str]:
        name, home = posixpath.basename(path), self._tree.home_of(path)
        every = [*self._tree.by_name.get(name, []), *self._history.deleted.by_name.get(name, [])]
        return {other for other in every if within(other, home)}

    def is_a_slip(self, path: str) -> bool:
        """The folder that lacks it has, or had, one thing of that name, so a part of the way is wrong."""
        return bool(self._tree.home_of(path)) and len(self._namesakes(path) - {path}) == 1
