"""A claim, and what a kind of claim must answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol, TypeVar

from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.core.finding import Fix


@dataclass(eq=False)
class Claim:
    """Something that a document says of the repository. Each kind adds its own fields."""

    document: AuditedDocument
    line: Line
    start: int
    end: int
    name: str
    """As it is written. History is asked when this text first entered the document."""


@dataclass(frozen=True)
class Witness:
    """The file or folder that makes a claim true. The commit that made it false is sought among those that touch it."""

    path: str
    text: str = ""
    """Narrows the search to commits that add or remove this text."""


class Truth(Enum):
    FALSE = auto()
    UNCLEAR = auto()
    """Not shown to be false, and not declared either. It raises no finding now, and is no proof for the past."""


Answer = Witness | Truth


class Signal(Enum):
    """One named fact about a claim that is false now. `decision.py` turns them into a verdict."""

    # From history.
    HELD_WHEN_WRITTEN = auto()
    HELD_AT_FIRST_MENTION = auto()
    KEPT = auto()
    """The commit that made it false edited the document too, and left this line as it is."""
    SHORT_HISTORY = auto()
    """Few names have been here at all, so a match is no accident."""
    # From the kind of claim.
    EXISTED_ONCE = auto()
    """This very thing was in the repository, though not when the document named it."""
    STRONG_EVIDENCE = auto()
    """Today's files alone show that it is meant to hold here."""
    WEAK_EVIDENCE = auto()
    AMBIGUOUS = auto()
    """The name is common enough to mean something else."""
    EXACT = auto()
    """It is spelled out so fully that the match is no accident, even in a text about other projects."""
    CONFIRMED = auto()
    """Git recorded where that very file went, or the reader is told to run it. No sample is so by chance."""
    BY_NAME_ONLY = auto()
    """A data file that was found by its name alone, in a folder that the text does not give."""
    UNTIED = auto()
    """A name from the code, in a document that nowhere names the module that declared it."""
    A_PLACE = auto()
    """A folder or a pattern that held no source code. Such a place fills and empties."""
    SKILLS_OWN = auto()
    """A file in the folder of the skill that names it."""
    DRAWN = auto()
    """It is an entry of a drawn tree of folders."""
    COMES_AND_GOES = auto()
    """A run makes it, or the reader is told to."""
    STILL_IN_USE = auto()
    """The product's code has dropped it, but it goes on in the tests, in another program or in a dependency."""
    IN_PASSING = auto()
    """A version or an unmarked name inside a sentence, whose writer may have known that it is not the one in use."""
    RESOLVES_ELSEWHERE = auto()
    """It is false as it is written, and true from a folder that the text does not give."""
    IS_A_DENIAL = auto()
    """The claim is that something does not exist."""
    FROM_OUTSIDE = auto()
    """A library or a tool, which can be forbidden without being here."""
    MUST_RESOLVE = auto()
    """A link or an import, which has to work whatever its sentence says."""
    # From the wording, and from the document as a whole.
    DENIED = auto()
    """The text says that it does not exist, or must not."""
    PAST = auto()
    RECOUNTED = auto()
    """Somewhere, its sentence tells of a removal, of an incident or of another project."""
    LOOKS_BACK = auto()
    """Some word near it hints at a change, which counts if the line was written after that change."""
    ILLUSTRATES = auto()
    """It is a value in a sample of code, or stands in a column of examples. Any other name would serve as well."""
    DISCUSSED = auto()
    """The document's sentences name it too."""
    PROBED = auto()
    """The text asks whether it exists."""
    DISCOURAGED = auto()
    """The text says not to use it, which its absence obeys."""
    NEGATED = auto()
    """It stands in a negative sentence, as in "never edit X"."""
    HEDGED = auto()
    """An example, an option, or something that is yet to be made."""
    NOT_ABOUT_HERE = auto()
    """It is another project's, the document's own invention, or a sample of a style of names."""
    FENCED = auto()
    """It stands in a fence that is neither a drawn tree nor marked as a shell's."""
    FOREIGN = auto()
    """The sentence or the document is about another project."""
    IN_A_TASK = auto()
    """The document is a skill, a command or a subagent. It tells of a job, and less of what the repository holds."""
    FOR_ANY_PROJECT = auto()
    """The document is a task that names nothing particular to this repository."""
    SUPPORTING = auto()
    """The document is one that a skill sends the agent to."""
    FOR_PEOPLE = auto()
    """The document is a README or the like."""
    VENDORED = auto()
    """The document was installed from elsewhere, and its writers never saw this repository."""


@dataclass(frozen=True)
class Account:
    """What to tell of a claim that is false now."""

    message: str
    cause: str
    """Claims with the same cause become one finding."""
    signals: frozenset[Signal] = frozenset()
    remedy: str = ""
    fix: Fix | None = None
    rows: tuple[int, ...] = ()
    """The journal's rows that it rests on, besides the document and the history."""


C = TypeVar("C", bound=Claim)


class ClaimKind(Protocol[C]):
    """Built once for each audit, from the `AuditContext`."""

    check: str

    def claims(self, document: AuditedDocument) -> Iterable[C]:
        """Whatever their wording: polarity is read later, and only for the false ones."""

    def test(self, claims: Sequence[C], at: Moment) -> Sequence[Answer]:
        """One answer for each. Called once for today's files, and then once for each commit that matters."""

    def explain(self, claim: C, held: Witness | None) -> Account | None:
        """`held` is what made it true when it was written. None drops the claim."""
