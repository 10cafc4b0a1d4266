"""How hard a loss is to get back."""

from enum import StrEnum


class Grade(StrEnum):
    """A graver grade sorts later."""

    R0 = "R0"
    """Read-only or trivially undone: silent."""
    R1 = "R1"
    """Recoverable with effort: advice."""
    R2 = "R2"
    """Irreversible: denied until a person confirms."""
