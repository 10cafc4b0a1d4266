"""What a call puts at risk, graded by how hard it is to get back."""

from __future__ import annotations

from enum import StrEnum

from lorimer.guards.grade import Grade

R0, R1, R2 = Grade


class Consent(StrEnum):
    """How a person agrees to an R2 risk. Where the host cannot ask, or nobody is there, it is always the phrase."""

    BY_LOSS = "by loss"
    """The host's own Yes/No prompt if a snapshot holds all that is lost, and otherwise the phrase."""
    YES = "yes"
    """The host's own prompt: a team wants to be asked, and nothing is known to be lost."""
    PHRASE = "phrase"
    """The retyped phrase, because another hook could answer the host's prompt unseen."""


class Risk:
    def __init__(
        self,
        grade: Grade,
        rule: str,
        what: str,
        safer: str = "",
        *,
        approvable: bool = True,
        consent: Consent = Consent.BY_LOSS,
    ) -> None:
        self.grade = grade
        self.rule = rule
        self.what = what
        """A sentence without its full stop."""
        self.safer = safer
        """A command that passes."""
        self.safer_in_powershell = ""
        """The same in PowerShell's words, for a command that names files."""
        self.approvable = approvable
        self.consent = consent
        self.paths: list[str] = []
        """Local files and folders that would be lost, for the snapshot."""
        self.uncommitted: list[str] = []
        """Those of them that are changed or untracked files of this project, as paths from its root."""
        self.targets: list[str] = []
        """All that the command removes, which is saved too when there is room."""
        self.refs: list[tuple[str, str, str]] = []
        """The checkout, name and commit of each branch or stash that would be lost."""
        self.staged: list[tuple[str, str]] = []
        """The checkout and path of each staged version that differs from the file."""
        self.subject = ""
        """What an approval of it covers beyond the one call, such as a branch."""
        self.is_unchecked = False
        """Whether the guard could not find out what would be lost."""
        self.beyond_undo = False
        """Whether it destroys something that no snapshot can hold."""

    @property
    def takes_a_yes(self) -> bool:
        """Whether the host's own prompt is enough, provided that its `paths` and `refs` have been saved."""
        if self.consent == Consent.BY_LOSS:
            return bool(self.paths or self.refs) and not (self.beyond_undo or self.is_unchecked)
        return self.consent == Consent.YES


def beyond_undo(grade: Grade, rule: str, what: str, safer: str = "") -> Risk:
    risk = Risk(grade, rule, what, safer)
    risk.beyond_undo = True
    return risk


def unchecked(what: str) -> Risk:
    """A removal that was not graded needs approval: an unknown loss is never no loss."""
    risk = Risk(R2, "unreadable", what, "git status")
    risk.is_unchecked = True
    return risk


def quote(word: str) -> str:
    plain = word and all(char.isalnum() or char in "_-./=:@+," for char in word)
    return word if plain else "'" + word.replace("'", "'\\''") + "'"
