"""Decides which files in place are one thing, and which agents are to get each thing."""

import difflib
import posixpath
import re
from collections.abc import Sequence
from itertools import chain, count

from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from lorimer.core.text import folded, plural, some
from lorimer.hosts.places.listing import is_named
from lorimer.hosts.places.pieces import Piece
from lorimer.hosts.table import HOSTS, owners
from lorimer.prose import markdown
from lorimer.source.config import CONFIG
from lorimer.source.model import Agent, Harness, Home, Item, Rule, Skill, essence
from lorimer.source.packs import PACKS

_EVERYONE = frozenset(HOSTS)
_COMMENT = re.compile(r"^<!--(?:(?!-->).)*-->[ \t]*$", re.MULTILINE)
_POINTER_LINES = 6
_SHOWN_LINES = 6
_SHARE_OF_A_COPY = 0.3


def add_pieces(plan: Plan, harness: Harness, pieces: list[Piece]) -> None:
    for piece in pieces:
        names = tuple(file.path for file in piece.names)
        readers = dict(piece.readers)
        piece.item.home = Home(names, readers, frozenset(readers), piece.base, is_instructions=piece.kind == "root")
    _follow_imports(plan, pieces)
    folders: dict[str, list[Piece]] = {}
    for piece in pieces:
        if piece.kind == "root":
            folders.setdefault(piece.base, []).append(piece)
    for own in folders.values():
        _share_instructions(harness, own)
    own_items: dict[str, Sequence[Item]] = {
        "rules": harness.rules,
        "skills": harness.skills,
        "commands": harness.commands,
        "agents": harness.agents,
    }
    kept = [piece for own in folders.values() for piece in own]
    for kind, items in own_items.items():
        kept += _merge(harness, items, [piece for piece in pieces if piece.kind == kind])
    _pair_with_skills(kept)
    _add(harness, kept)


def _said(text: str) -> str:
    """Without blank lines, or lines that are only a comment, such as a generator's stamp."""
    return essence(_COMMENT.sub("", text) if "<!--" in text else text)


def _home(item: Item) -> Home:
    """An item of .lorimer/ gets one when a copy of it is found in place."""
    item.home = item.home or Home((), {})
    return item.home


def _keep_to_its_readers(home: Home) -> None:
    home.not_for, home.is_one_agents = _EVERYONE - home.read_by.keys(), True


def _follow_imports(plan: Plan, pieces: list[Piece]) -> None:
    """An agent that follows `@path` in its instructions already has that file."""
    by_file = {piece.item.file: piece for piece in pieces}
    for piece in (piece for piece in pieces if piece.kind == "root"):
        following = {host: name for host, name in piece.readers.items() if HOSTS[host].follows_imports}
        for target in markdown.imports(piece.item.body):
            path = plan.resolve(posixpath.join(posixpath.dirname(piece.names[0].path), target))
            if path in by_file and path != piece.item.file:
                home = _home(by_file[path].item)
                home.read_by = following | home.read_by
                _home(piece.item).imports.append(path)


def _is_pointer(piece: Piece, siblings: list[Piece]) -> bool:
    """Whether it sends its reader on to another instruction file of its folder, whatever it adds."""
    others = [other for other in siblings if other is not piece]
    if any(other.item.file in _home(piece.item).imports for other in others):
        return True
    text = _said(piece.item.body)
    longer = (other for other in others if len(other.item.body) > len(piece.item.body))
    names = (posixpath.basename(file.path) for other in longer for file in other.names)
    return text.count("\n") < _POINTER_LINES and (not text or any(name in text for name in names))


def _share_instructions(harness: Harness, pieces: list[Piece]) -> None:
    """An agent with a file of its own in a folder gets no other. One without gets the folder's main file."""
    settings = harness.config.settings.source
    served = frozenset(host for piece in pieces for host in piece.readers)
    unshared = [piece for piece in pieces if _is_listed(piece, settings.unshared)]
    whole = [piece for piece in pieces if piece not in unshared and not _is_pointer(piece, pieces)]
    for piece in pieces:
        home = _home(piece.item)
        is_twin = piece in whole[1:] and _said(whole[0].item.body) == _said(piece.item.body)
        is_same_agents = piece in whole and owners(piece.names[0].channel) == owners(whole[0].names[0].channel)
        home.is_main = is_same_agents and not is_twin
        if is_twin:
            _fold(whole[0].item, piece.item)
        if _is_listed(piece, settings.shared):
            continue
        if home.is_main:
            home.not_for = served - home.read_by.keys()
        else:
            _keep_to_its_readers(home)
        if piece not in whole or home.is_main or is_twin:
            continue
        main = whole[0].item
        if _overlap(main.body, piece.item.body) >= _SHARE_OF_A_COPY:
            _report(harness, main, piece.item)
        else:
            message = f"stays with {_titles(piece)}, and other agents get {main.file} or a file of their own"
            remedy = f"To give it to every agent, add it to `source.shared` in {CONFIG}."
            harness.findings.append(Finding("unshared", "advice", message, piece.item.file, remedy=remedy))


def _titles(piece: Piece) -> str:
    return some([HOSTS[name].title for name in owners(piece.names[0].channel)[:1]]) or "its agent"


def _is_listed(piece: Piece, patterns: list[str]) -> bool:
    return any(is_named(path, patterns) for path in (piece.item.file, *(file.path for file in piece.names)))


def _overlap(one: str, other: str) -> float:
    first, second = (set(_said(text).split("\n")) for text in (one, other))
    return len(first & second) / min(len(first), len(second))


def _differing_assets(one: Item, other: Item) -> list[str]:
    if not (isinstance(one, Skill) and isinstance(other, Skill)):
        return []
    both = sorted(one.assets.keys() & other.assets.keys())
    return [name for name in both if one.assets[name].data.split() != other.assets[name].data.split()]


def _merge(harness: Harness, own: Sequence[Item], pieces: list[Piece]) -> list[Piece]:
    """The pieces that are things of their own. A copy only tells the first which agents have the thing already."""
    by_name = {("", folded(item.slug)): item for item in own if not item.file.startswith(f"{PACKS}/")}
    by_text: dict[tuple[str, str], Item] = {}
    kept = []
    for piece in pieces:
        item, text = piece.item, _said(piece.item.body)
        name, home = (piece.base, folded(item.slug)), _home(item)
        is_local = bool(piece.base) and piece.kind in ("commands", "agents")
        first = by_name.get(name) or (by_text.get((piece.base, text)) if isinstance(item, Rule) and text else None)
        if first and _is_another_skill(first, item):
            item.slug = posixpath.dirname(piece.names[0].inner).replace("/", "-")
            name, first = (piece.base, folded(item.slug)), None
        is_blank = isinstance(item, Rule) and not text
        if is_local or is_blank or _is_listed(piece, harness.config.settings.source.unshared):
            _keep_to_its_readers(home)
            if first:
                _home(first).not_for |= home.read_by.keys() - _home(first).read_by.keys()
            by_name.setdefault(name, item)
            kept.append(piece)
        elif first is None or _home(first).is_one_agents:
            home.not_for = frozenset(_home(first).read_by.keys() - home.read_by.keys()) if first else frozenset()
            by_name[name] = by_text[piece.base, text] = item
            kept.append(piece)
        elif _said(first.body) == text and not _differing_assets(first, item):
            _fold(first, item)
        else:
            _home(first).not_for |= home.read_by.keys() - _home(first).read_by.keys()
            _keep_to_its_readers(home)
            _report(harness, first, item)
            kept.append(piece)
    return kept


def _pair_with_skills(pieces: list[Piece]) -> None:
    """A team ports a command or a rule to another agent as a skill. Whoever has either form needs no other.

    A skill would also hide the command of its name.
    """
    skills = [piece for piece in pieces if piece.kind == "skills" and not piece.base]
    by_name = {folded(piece.item.slug): piece.item for piece in skills}
    by_text = {_said(piece.item.body): piece.item for piece in skills if piece.item.body}
    for piece in (piece for piece in pieces if piece.kind in ("commands", "rules") and not piece.base):
        namesake = by_name.get(folded(piece.item.slug)) if piece.kind == "commands" else None
        if skill := namesake or by_text.get(_said(piece.item.body)):
            one, other = _home(skill), _home(piece.item)
            if piece.kind == "commands":
                one.not_for |= other.read_by.keys() - one.read_by.keys()
                other.not_for = _EVERYONE - other.read_by.keys()
            else:
                other.read_by = one.read_by | other.read_by
                one.not_for = _EVERYONE - one.read_by.keys()


def _is_another_skill(first: Item, item: Item) -> bool:
    """Two group folders of one place may each hold a skill of the same name."""
    if not isinstance(item, Skill) or _said(first.body) == _said(item.body):
        return False
    return "/skills/" in posixpath.commonpath([first.file, item.file]) + "/"


def _fold(first: Item, copy: Item) -> None:
    home = _home(first)
    home.read_by = _home(copy).read_by | home.read_by
    home.twins.append(copy.file)
    home.not_for -= home.read_by.keys()
    if isinstance(first, Rule) and isinstance(copy, Rule):
        first.forbid = tuple(dict.fromkeys([*first.forbid, *copy.forbid]))
        if first.load == copy.load == "paths" and not first.folder and not any(p[0] == "!" for p in copy.paths):
            first.paths = tuple(dict.fromkeys([*first.paths, *copy.paths]))


def _report(harness: Harness, first: Item, other: Item) -> None:
    lines = difflib.unified_diff(_said(first.body).split("\n"), _said(other.body).split("\n"), n=0, lineterm="")
    changed = [line for line in list(lines)[2:] if not line.startswith("@@")]
    where = [plural(len(changed), "line")] if changed else []
    where += _differing_assets(first, other)
    shown = [f"  {line[:110]}" for line in changed[:_SHOWN_LINES]]
    if len(changed) > _SHOWN_LINES:
        shown.append(f"  ... `git diff --no-index {first.file} {other.file}` shows all of it.")
    sync = harness.scope.sync_command
    choice = f"Choose with `{sync} --apply --prefer FILE`, or add one to `source.unshared` to keep both."
    message = (
        f"differs from {first.file} in {some(where)}. Each agent keeps its own, and one with neither gets the latter"
    )
    remedy = "\n".join([*shown, choice])
    harness.findings.append(Finding("diverged", "advice", message, other.file, remedy=remedy, runs_sync=True))
    _home(first).rivals.append(other.file)


def _add(harness: Harness, pieces: list[Piece]) -> None:
    """What lies in place comes first. It takes the place of a pack's skill, command or subagent, but of no rule."""
    rules, taken = [], {folded(rule.slug) for rule in harness.rules}
    for piece in pieces:
        item = piece.item
        if isinstance(item, Rule):
            stem = f"{item.slug}-{piece.names[0].channel.label}"
            candidates = chain([item.slug, stem], (f"{stem}-{number}" for number in count(2)))
            item.slug = next(slug for slug in candidates if folded(slug) not in taken)
            taken.add(folded(item.slug))
            rules.append(item)
    harness.rules[:0] = rules
    found = [piece.item for piece in pieces if not isinstance(piece.item, Rule)]
    names = {(type(item), folded(item.slug)) for item in found if not _home(item).base}

    def stays(item: Item) -> bool:
        return not item.file.startswith(f"{PACKS}/") or (type(item), folded(item.slug)) not in names

    harness.skills = [*filter(stays, harness.skills), *(item for item in found if isinstance(item, Skill))]
    harness.agents = [*filter(stays, harness.agents), *(item for item in found if isinstance(item, Agent))]
    harness.commands = [*filter(stays, harness.commands), *(item for item in found if type(item) is Item)]
