"""Whether a name only illustrates something, and whether its document has more to say of it."""

import re

from lorimer.audit.claims.model import Claim, Signal
from lorimer.audit.claims.symbols.mentions import is_listing
from lorimer.audit.outline import Line
from lorimer.audit.snippets import SHELL_FENCES

_WORKED_EXAMPLE = re.compile(
    r"(?i)\b(?:(?:example|sample) (?:output|execution|run|session|usage|report)|worked example)"
)


def _is_worked_example(line: Line) -> bool:
    return any(map(_WORKED_EXAMPLE.search, line.sections))


def _is_shown_by_a_task(line: Line, signals: set[Signal]) -> bool:
    """A task's worked example or printed output tells of one run. Its further pages are often a library's manual."""
    is_output = line.fence is not None and Signal.IN_PASSING in signals
    is_output |= Signal.SUPPORTING in signals and is_listing(line)
    return Signal.IN_A_TASK in signals and (is_output or _is_worked_example(line))


def _is_discussed(claim: Claim, lines: list[Line]) -> bool:
    others = (line for line in lines if line.fence is None and claim.name in line.text)
    return any(line.group != claim.line.group and not _is_worked_example(line) for line in others)


def illustration(claim: Claim, lines: list[Line], signals: set[Signal]) -> set[Signal]:
    """`signals` are those that the claim has so far, and `lines` those of its document."""
    found = set()
    if Signal.ILLUSTRATES in signals or _is_shown_by_a_task(claim.line, signals):
        found.add(Signal.ILLUSTRATES)
    is_shell = bool(claim.line.fence) and claim.line.fence in SHELL_FENCES
    if claim.line.fence is not None and not is_shell and Signal.DRAWN not in signals:
        found.add(Signal.FENCED)
    if found and Signal.IN_PASSING not in signals and _is_discussed(claim, lines):
        found.add(Signal.DISCUSSED)
    return found
