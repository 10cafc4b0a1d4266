"""The five kinds of constraint. Their fields are the keys of `constraints.toml`.

Paths are written as in a rule's `paths`, and commands as in `shell/patterns.py`.
"""

from enum import StrEnum

from lorimer.code.spans import Region
from lorimer.core.record import Record

Strings = tuple[str, ...]
_MAX_QUOTED = 600


class Mode(StrEnum):
    WATCH = "watch"
    """Counted, and nothing is said."""
    ADVISE = "advise"
    DENY = "deny"


class Access(StrEnum):
    READ = "read"
    WRITE = "write"
    """Any change, which includes making and deleting a file."""
    CREATE = "create"
    CHANGE = "change"
    """A change to a file that is there already, which includes deleting it."""
    DELETE = "delete"
    COMMIT = "commit"


class Subject(StrEnum):
    COMMIT = "commit"
    BRANCH = "branch"
    TITLE = "pull request title"
    DESCRIPTION = "pull request description"


class Gate(StrEnum):
    COMMIT = "commit"
    PUSH = "push"
    PULL_REQUEST = "pull request"
    EDIT = "edit"
    END = "end"


class Constraint(Record):
    id: str
    file: str = ""
    """The file that holds the sentence, from the project's root."""
    sentence: str = ""
    mode: Mode = Mode.DENY
    catches: Strings = ()
    """Shell lines that break it. Each stands for a whole session in an empty repository, and is never run."""
    passes: Strings = ()


class CommandConstraint(Constraint):
    run: Strings = ()
    tools: Strings = ()
    """MCP tools, as `mcp__SERVER__TOOL` with wildcards."""
    unless: Strings = ()
    """The wrapper or flag that it needs, or a form that is allowed. It is tried on what started the command too."""
    instead: Strings = ()
    """What to run in its place."""
    bare: bool = False
    """Whether it counts only with no more arguments than the pattern has, options apart."""
    folders: Strings = ()
    """Where it counts: `.` is the root alone, `web` that folder and all below it, and `!web` an exception."""
    approval: bool = False
    """Whether a person's yes allows it."""


class PathConstraint(Constraint):
    paths: Strings
    """One that starts with `~/` or `//` lies outside the project."""
    no: tuple[Access, ...] = (Access.WRITE,)
    unless: Strings = ()
    """Commands that may do it."""
    generated: bool = False
    """Whether any generator may write and delete these files, so that only an edit by hand counts."""
    sources: Strings = ()
    """What the generator reads. A diff cannot show who wrote a file, but it shows that none of these changed."""
    approval: bool = False


class ContentConstraint(Constraint):
    patterns: Strings
    """Regular expressions. Each sees one line at a time."""
    paths: Strings = ()
    """Documents count only if these name them, or if `where` is anywhere."""
    where: Region = Region.CODE_AND_STRINGS
    unless: Strings = ()
    """Texts that allow a match, if one stands on its line or in the comment above it."""


class RequireConstraint(Constraint):
    paths: Strings = ()
    """The changes that make it due. With none it is due once in each session, whatever changes."""
    new: bool = False
    """Whether only a new file makes it due."""
    run: Strings = ()
    """One of these must pass after the last such change. `@tests` and its kin stand for any usual way."""
    change: Strings = ()
    """Or one of these files must change. `<name>` stands for what it matched in `paths`."""
    before: tuple[Gate, ...] = ()
    before_run: Strings = ()


class MessageConstraint(Constraint):
    of: tuple[Subject, ...] = (Subject.COMMIT,)
    must: str = ""
    """A regular expression, which is searched for in the whole text."""
    must_not: str = ""


KINDS: dict[str, type[Constraint]] = {
    "command": CommandConstraint,
    "path": PathConstraint,
    "content": ContentConstraint,
    "require": RequireConstraint,
    "message": MessageConstraint,
}


def kind_of(constraint: Constraint) -> str:
    return next(name for name, kind in KINDS.items() if type(constraint) is kind)


def quoted(constraint: Constraint) -> str:
    """The team's own sentence, with its file."""
    sentence = constraint.sentence
    if not sentence:
        return f"The constraint `{constraint.id}` forbids that."
    cut = sentence if len(sentence) <= _MAX_QUOTED else f"{sentence[:_MAX_QUOTED]}…"
    return f'{constraint.file or "The team"} says: "{cut}"'


class Judgement(Record):
    """That a constraint applied to something, and whether it was broken."""

    constraint: Constraint
    what: str = ""
    """How it was broken, as words that follow "This". Empty when it held."""
    match: str = ""
    """The command that broke it, or the start of the text that did."""
    path: str = ""
    line: int = 0
    needs_a_person: bool = False
    """Whether the way on is a person's yes, and not another call."""

    @property
    def is_broken(self) -> bool:
        return bool(self.what)
