"""Directory trees that are drawn in a fence, with box characters, by indentation or as a plain list of files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lorimer.audit.context import AuditContext
from lorimer.audit.outline import Line
from lorimer.audit.paths.mentions import PLAIN_FENCES, Mention
from lorimer.audit.paths.resolve import Resolver, exists
from lorimer.audit.tree import join

_ROW = re.compile(
    r"((?:[\s│|├└┣┗┃╰]|[`+\\](?=-)|[─━]|--++)*+)((?:[\w.@{<\[*(~$%]|/(?=(?:home|Users|usr|var|etc|opt|tmp)/))[^\s#]*+)(.*)"
)
_FILE_IN_A_FOLDER = re.compile(r"\w[\w./-]*/[\w.-]+\.\w+")
_LABELLED = re.compile(r"\((/?[\w.-]+(?:/[\w.-]+)*/)\)")
"""A branch that is named in words, with its folder after it."""


@dataclass
class DrawnPath:
    line: Line
    start: int
    name: str
    parts: tuple[str, ...]
    """Its name, after those of the entries above it."""
    note: str


def _continues_note(above: DrawnPath, indent: str) -> bool:
    note_column = len(above.line.text) - len(above.note.lstrip())
    return bool(above.note.strip()) and not indent.strip(" \t│|┃") and len(indent) >= note_column


def _entries(lines: list[Line]) -> list[DrawnPath]:
    entries: list[DrawnPath] = []
    above: dict[int, str] = {}
    for line in lines:
        row = _ROW.fullmatch(line.text)
        if row is None:
            continue
        depth, name, note = len(row[1]), row[2], row[3]
        if entries and _continues_note(entries[-1], row[1]):
            continue
        above = {level: title for level, title in above.items() if level < depth}
        is_name = not note.strip() or re.match(r"\s{2,}|\s*(?:#|//|[-–—←→(:]|<-)", note) or name.endswith("/")
        is_name = is_name and not name.startswith("/")  # like `~/.config/`, it lies outside the repository
        above[depth] = name.rstrip("/") if is_name and re.fullmatch(r"[\w.@{}<>\[\]*,/()+-]+", name) else "?"
        if not re.search("[./]", name) and (label := _LABELLED.search(note)):
            entries = [entry for entry in entries if "." in entry.name or "/" in entry.name]  # not a title above it
            above = {depth: label[1].strip("/")}
        elif "?" not in above.values() and name.strip("./"):
            entries.append(DrawnPath(line, depth, name, tuple(above.values()), note))
    drawn = any(re.search(r"[├└┣┗]|[|`+]--", line.text) for line in lines)
    indented = any(len(entry.parts) > 1 for entry in entries) and sum(e.name.endswith("/") for e in entries) > 1
    rows = [line for line in lines if line.text.strip()]
    is_a_list = len(rows) == len(entries) > 2 and all(_FILE_IN_A_FOLDER.fullmatch(entry.name) for entry in entries)
    return entries if drawn or indented or (is_a_list and lines[0].fence in ("", "text")) else []


def trees(lines: list[Line]) -> Iterator[list[DrawnPath]]:
    fences: dict[int, list[Line]] = {}
    for line in lines:
        if line.fence in PLAIN_FENCES:
            fences.setdefault(line.group, []).append(line)
    return filter(None, map(_entries, fences.values()))


def _place(context: AuditContext, resolver: Resolver, entries: list[DrawnPath]) -> list[tuple[DrawnPath, str]]:
    """Each entry's path, under the reading that fits the repository best. The top line may be the repository's name."""
    tree, deleted, top = context.tree, context.history.deleted, entries[0].parts[0]
    # `plugin-name/` stands for each of many folders, and not for the one that the document is in.
    is_pattern = re.search(r"(?<!project)(?<!repo)[-_]name\b", top, re.IGNORECASE)
    has_one_top = not is_pattern and all(entry.parts[0] == top for entry in entries)
    bases = [*resolver.homes, *resolver.context(entries[0].line, 0)]
    bases += [path[: -len(top)].rstrip("/") for path in tree.ending(top)[:20]]
    skips = (0, 1) if has_one_top else (0,)
    readings = [
        [(entry, join(base, "/".join(entry.parts[skip:]))) for entry in entries if entry.parts[skip:]]
        for skip in skips
        for base in dict.fromkeys(bases)
    ]
    best = max(readings, key=lambda reading: sum(exists(tree, path) for _, path in reading))
    present = sum(exists(tree, path) for _, path in best)
    if present * 2 >= len(best):
        return best
    # Little of it is there: either it shows some other project, or it shows this one as it used to be.
    best = max(readings, key=lambda reading: sum(exists(tree, path) or path in deleted for _, path in reading))
    return best if sum(exists(tree, path) or path in deleted for _, path in best) * 2 > len(best) else []


def is_made_up(context: AuditContext, entries: list[DrawnPath]) -> bool:
    """A third of its files were never here under any folder, so that a name which was is so by chance."""
    names = {entry.parts[-1].rpartition("/")[2] for entry in entries if "." in entry.parts[-1]}
    unknown = [
        name for name in names if name not in context.tree.by_name and name not in context.history.deleted.by_name
    ]
    return len(unknown) > 2 and len(unknown) * 3 >= len(names)


def mentions(context: AuditContext, resolver: Resolver, entries: list[DrawnPath]) -> Iterator[Mention]:
    """A tree that fits nowhere gives none: its names then count only in passing."""
    for entry, path in _place(context, resolver, entries):
        if not re.search(r"[*{<\[]|\.\.", path):
            yield Mention(entry.name, entry.line, entry.start, "drawn", place=path)
