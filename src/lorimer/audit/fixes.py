"""Fixes: the smallest edit that makes a finding go away."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import unquote

from lorimer.audit import removal
from lorimer.core.finding import Finding, Fix
from lorimer.core.plan import Change, Plan
from lorimer.core.text import load

SIMILARITY = 0.86
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def closest(word: str, choices: Iterable[str]) -> tuple[str, bool]:
    """The likeliest meaning of a word, and whether it is close enough, and alone enough, to be offered in its place."""
    near = difflib.get_close_matches(word, list(choices), 2, 0.6)
    ratios = [difflib.SequenceMatcher(None, word, choice).ratio() for choice in near]
    return "".join(near[:1]), [ratio >= SIMILARITY for ratio in ratios] in ([True], [True, False])


def _at(number: int, start: int, old: str, change: Callable[[list[str]], list[str]]) -> Callable[[str], str]:
    """An edit of a file's lines, which does nothing unless `old` still stands in its place."""

    def edit(raw: str) -> str:
        lines = _LINE.findall(raw)
        is_there = number <= len(lines) and lines[number - 1].startswith(old, start)
        return "".join(change(lines)) if is_there else raw

    return edit


def _replacing(number: int, start: int, old: str, new: str) -> Callable[[str], str]:
    def change(lines: list[str]) -> list[str]:
        line = lines[number - 1]
        return [*lines[: number - 1], line[:start] + new + line[start + len(old) :], *lines[number:]]

    return _at(number, start, old, change)


def replace_token(number: int, start: int, old: str, new: str, *, safe: bool = False) -> Fix:
    """A rename is safe only when git recorded that very rename. A name that is merely alike may mean the opposite."""
    return Fix(f"Change `{old}` to `{new}`", safe, _replacing(number, start, old, new), (number, start))


def replace_link(number: int, line: str, start: int, old: str, new: str, *, safe: bool = False) -> Fix:
    """A label that repeats the target, or the path at its end, changes with it. A plain word stays."""
    fix = replace_token(number, start, old, new, safe=safe)
    label = re.search(r"\[`?([^\[\]`]+)(`?\]\(<?)$", line[:start])
    if label is None or not re.search("[./]", label[1]) or not f"/{old}".endswith(f"/{label[1]}"):
        return fix
    left_out = old.removesuffix(label[1])
    if left_out and "/" not in label[1]:
        shown = new.rpartition("/")[2]
    elif new.startswith(left_out):
        shown = new.removeprefix(left_out)
    else:
        return replace(fix, safe=False)
    edit = _replacing(number, label.start(1), label[1] + label[2] + old, unquote(shown) + label[2] + new)
    return replace(fix, edit=edit, place=(number, label.start(1)))


def remove_token(number: int, line: str, start: int, end: int) -> Fix:
    """Never safe. It changes nothing where the Markdown would not stay whole, and the audit then offers no fix."""
    edit = _at(number, start, line[start:end], lambda lines: removal.remove(lines, number - 1, start, end))
    return Fix(f"Remove `{line[start:end]}`", False, edit, (number, start))


def plan_fixes(plan: Plan, findings: Iterable[Finding]) -> list[Finding]:
    """Returns those whose fix changed something. A file's later edits go first, so earlier ones keep their places."""
    fixes = {(finding.file, finding.fix.place): (finding, finding.fix) for finding in findings if finding.fix}
    applied = []
    for (file, _), (finding, fix) in sorted(fixes.items(), key=lambda pair: pair[0], reverse=True):
        if (blob := plan.read(file)) and not blob.link:
            saved = load(blob.data, file)
            if (edited := fix.edit(saved.raw)) != saved.raw:
                plan.write(file, saved.encode_raw(edited))
                applied.append(finding)
    return applied[::-1]


def change_of(plan: Plan, finding: Finding) -> Change | None:
    alone = plan.copy()
    plan_fixes(alone, [finding])
    return next(iter(alone.changes), None)
