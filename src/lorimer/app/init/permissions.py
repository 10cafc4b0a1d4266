"""Carries what one agent's own settings deny or ask about over to all agents, as constraints."""

import re
from dataclasses import dataclass, field

from lorimer import hosts
from lorimer.checkpoints.regenerable import CACHES
from lorimer.constraints.examples import failed_examples
from lorimer.constraints.file import fault_of
from lorimer.constraints.model import Access, CommandConstraint, Constraint, Mode, PathConstraint
from lorimer.core import globs, wildcard
from lorimer.core.path_index import index_of
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE
from lorimer.core.wildcard import match_name
from lorimer.hosts.discover import repository_paths
from lorimer.hosts.ignore_files import ignored_by_agents
from lorimer.hosts.permissions import IS_NO_COMMAND, Answer, Permission, Target
from lorimer.hosts.table import CHANNELS
from lorimer.source.checkout import ignored_paths
from lorimer.source.constraints import add_constraints, load_constraints

_ACCESS = {
    Target.READ: (Access.READ,),
    Target.WRITE: (Access.WRITE,),
    Target.READ_AND_WRITE: (Access.READ, Access.WRITE),
}
_BULK = (
    *CACHES,
    *"dist build out target coverage vendor bin obj generated tmp temp cache log logs .git .idea .vscode".split(),
    *"*.log *.tmp *.lock *-lock.* *.lockb go.sum *.min.* *.map *.snap *.pyc *.class *.o *.egg-info *.swp".split(),
    *(f"*.{end}" for end in "png jpg jpeg gif webp svg ico mp3 mp4 wav ogg ttf otf woff woff2 jar so dll exe".split()),
)
"""What an ignore file lists to save the model's context, and not because it is private."""
_PRIVATE = re.compile(r"secret|credential|private|confidential|passw|token|key|cert|\.pem|\.env", re.IGNORECASE)
_MANY_FILES = 20
_INSTRUCTIONS = (f"{SOURCE}/rules", *(each.path for each in CHANNELS if each.kind not in ("mcp", "hooks")))


@dataclass(frozen=True)
class LeftPermission:
    file: str
    entry: str
    why: str


@dataclass
class Carried:
    constraints: list[Constraint] = field(default_factory=list)
    """Those that this run adds."""
    left: list[LeftPermission] = field(default_factory=list)
    entries: list[Permission] = field(default_factory=list)
    """All that the team's files hold."""


def team_permissions(plan: Plan) -> list[Permission]:
    """A file that git ignores is one person's own."""
    found = [*(each for adapter in hosts.adapters() for each in adapter.permissions(plan)), *ignored_by_agents(plan)]
    private = ignored_paths(plan.root, sorted({each.file for each in found})) if found else set()
    return [each for each in found if each.file not in private]


def carry_permissions(plan: Plan) -> Carried:
    """An entry that has its constraint already is left to whoever has edited that since."""
    carried = Carried(entries=team_permissions(plan))
    restrictions = [each for each in carried.entries if each.answer != Answer.ALLOW]
    known = load_constraints(plan) if restrictions else []
    origins = {(each.file, each.sentence) for each in known}
    meanings, ids = {_meaning(each) for each in known}, {each.id for each in known}
    files = sorted(repository_paths(plan)) if any(each.hides_only for each in restrictions) else []
    for entry in (each for each in restrictions if (each.file, each.text) not in origins):
        found = _obstacle(entry) or _constraint(entry, _new_id(entry, ids), files)
        if isinstance(found, str):
            carried.left.append(LeftPermission(entry.file, entry.text, found))
        elif _meaning(found) not in meanings:
            carried.constraints.append(found)
            meanings.add(_meaning(found))
            ids.add(found.id)
    if carried.constraints:
        add_constraints(plan, carried.constraints)
    return carried


def _meaning(constraint: Constraint) -> str:
    return repr(constraint.replace(id="", file="", sentence="", catches=(), passes=()))


def _obstacle(entry: Permission) -> str:
    if entry.obstacle or not entry.hides_only or _PRIVATE.search(entry.text):
        return entry.obstacle
    rooted = globs.rooted_all(entry.patterns)
    if any(wildcard.selects(rooted, path) for path in _INSTRUCTIONS):
        return "hides instructions, which the other agents must be able to read"
    name = entry.patterns[0].rstrip("/*").rpartition("/")[2]
    is_bulk = any(match_name(pattern, name) for pattern in _BULK)
    return "only keeps bulk out of the model's context, and agents may need to read it" if is_bulk else ""


def _new_id(entry: Permission, taken: set[str]) -> str:
    subject = [] if entry.target in (Target.COMMAND, Target.TOOL) else [str(entry.target)]
    words = re.findall(r"[^\W_]+", entry.patterns[0].lower())
    plain = "-".join(["ask" if entry.answer == Answer.ASK else "no", *subject, *words])[:60].rstrip("-")
    numbered = (f"{plain}-{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (plain, *numbered) if name not in taken)


def _constraint(entry: Permission, name: str, files: list[str]) -> Constraint | str:
    """The constraint, or why there can be none. A command's must catch its own example."""
    asks = entry.answer == Answer.ASK
    example = re.sub(r"[*?]+", "x", entry.patterns[0])
    constraint: Constraint
    if entry.target == Target.COMMAND:
        constraint = CommandConstraint(
            id=name, run=entry.patterns, unless=entry.exceptions, bare=entry.is_exact, approval=asks
        )
    elif entry.target == Target.TOOL:
        if any(match_name(entry.patterns[0], other) for other in entry.exceptions):
            return "has exceptions, which a constraint on MCP tools cannot state"
        constraint = CommandConstraint(id=name, tools=entry.patterns, approval=asks)
    else:
        paths = (*entry.patterns, *(f"!{path}" for path in entry.exceptions))
        constraint = PathConstraint(id=name, paths=paths, no=_ACCESS[entry.target], approval=asks)
        example = _path_example(entry)
    if fault := fault_of(constraint):
        return fault
    constraint = constraint.replace(file=entry.file, sentence=entry.text)
    if entry.hides_only and _is_much_of_the_project(entry, files):
        constraint = constraint.replace(mode=Mode.ADVISE)
    tried = constraint.replace(catches=(example,))
    if not failed_examples(tried):
        return tried
    return IS_NO_COMMAND if entry.target == Target.COMMAND and not entry.exceptions else constraint


def _path_example(entry: Permission) -> str:
    pattern = entry.patterns[0]
    path = re.sub(r"[*?]+", "x", pattern.replace("**/", "") + ("*" if pattern.endswith("/") else ""))
    path = path.removeprefix("/")
    return f"echo x > {path}" if entry.target == Target.WRITE else f"cat {path}"


def _is_much_of_the_project(entry: Permission, files: list[str]) -> bool:
    """People hide a package or the docs from one agent to keep it focused. That must not lock the others out."""
    hidden = index_of(files).selected(globs.rooted_all(entry.patterns))
    return not _PRIVATE.search(entry.text) and any(count >= _MANY_FILES for count, _ in enumerate(hidden, 1))
