"""What today's files show of a path that does not resolve. Not resolving is not enough for an error."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.paths.mentions import CODE, Mention
from lorimer.audit.paths.resolve import Lookup
from lorimer.audit.tree import Tree, ancestors, join
from lorimer.audit.wording.samples import is_placeholder
from lorimer.code.languages import extension, is_code
from lorimer.core.wildcard import has_wildcard
from lorimer.hosts.known_files import INSTRUCTION_NAMES
from lorimer.hosts.table import CHANNELS

_COMPOUND = re.compile(r"\w+[-_]\w|\w*[a-z][A-Z]")
_POINTS_TO = re.compile(
    r"(?i)(?:\b(?:see|read|edit|update|follow|refer to|from|is|are|in|at|under)|\*\*:|:\*\*) [`*]*$"
)
_OUTPUTS = frozenset(
    "node_modules dist build out target coverage .venv venv tmp temp .tmp logs .cache .next __pycache__ .git bin "
    "generated .env output outputs vendor".split()
)
_AGENTS_MEMORY = re.compile(r"memory/[\w-]+\.md")
"""An agent keeps its own notes so, in the home folder."""
_MAKES_A_FOLDER = re.compile(r"\b(?:clone|mkdir|create-|init|new|tar|unzip|worktree)\b")
_CONVENTIONS = {channel.path for channel in CHANNELS}
"""Places that agents look in, which are named whether or not a project has them."""
_WORKING_NOTES = ("plan.md", "todo.md", "notes.md", "tasks.md", "spec.md")
_COMMON_NAMES = frozenset(
    "index main mod lib config settings package readme setup __init__ types utils test app plan todo notes tasks spec "
    "requirements skill changelog manifest schema data helpers constants common".split()
) | {name.removesuffix(".md") for name in INSTRUCTION_NAMES}


@dataclass
class PathEvidence:
    why: str
    path: str
    """The path from the root that is meant."""
    strong: bool = True
    is_misspelled: bool = False
    """The file is plainly here under another spelling, so no other reading of the text is sought."""


class Neighbours:
    """What the other paths of one document show."""

    def __init__(self, lookups: list[Lookup]) -> None:
        self.live_folders = {posixpath.dirname(lookup.tails[0]) for lookup in lookups if lookup.found}
        self.live_kinds = {(posixpath.dirname(each.tails[0]), each.mention.extension) for each in lookups if each.found}
        self._rooted = {
            (posixpath.dirname(lookup.mention.path), lookup.mention.extension)
            for lookup in lookups
            if lookup.found and not lookup.is_loose and lookup.mention.token.startswith("/")
        }
        self._found_less_missing = Counter[int]()
        for lookup in (lookup for lookup in lookups if lookup.mention.heads_item or lookup.mention.form == "diagram"):
            self._found_less_missing[lookup.mention.line.group] += 1 if lookup.found else -1

    def is_rooted_like(self, mention: Mention) -> bool:
        """Whether a file of the same folder and type resolves with a leading slash, so that this is no route."""
        return bool(mention.extension) and (posixpath.dirname(mention.path), mention.extension) in self._rooted

    def mostly_exist(self, group: int) -> bool:
        """Whether at least half of the paths that head the items of a list, or make up a diagram, resolve."""
        return self._found_less_missing[group] >= 0


def is_output(tree: Tree, lookup: Lookup) -> bool:
    parts = lookup.tails[0].split("/")
    if any(part in _OUTPUTS and part not in tree.by_name for part in parts) or ".local." in parts[-1]:
        return True
    return any(not path.startswith("..") and tree.is_ignored(path) for path in lookup.candidates)


def is_elsewhere(tree: Tree, document: AuditedDocument, lookup: Lookup) -> bool:
    """Whether it lies where this repository's files can say nothing of it."""
    mention = lookup.mention
    if all(path.startswith("..") for path in lookup.candidates):
        return True
    above = (path for candidate in lookup.candidates for path in ancestors(candidate)[1:])
    if any(path in tree.files for path in above):
        return True  # inside a submodule or a linked folder
    if mention.path in _CONVENTIONS or (mention.path.startswith(".") and mention.path.endswith("/mcp.json")):
        return True
    # A shipped skill speaks of its users' projects, except for its own files.
    is_own = "/" in mention.path and posixpath.dirname(join(document.folder, mention.path)) in tree.children
    return document.is_shipped and mention.form != "link" and not (is_own and mention.extension)


def is_ambiguous(document: AuditedDocument, lookup: Lookup, *, is_exact: bool) -> bool:
    """A root file's `config.json` or `data/` is as often another project's as this one's, unless it was just there."""
    mention = lookup.mention
    folder, name = posixpath.split(mention.path)
    is_a_runs_note = mention.path.lower() in _WORKING_NOTES and document.kind not in GENERAL
    if (is_exact and not is_a_runs_note) or lookup.scope:
        return False
    is_common = folder in ("", "src", "lib", "app") and name.partition(".")[0].lower() in _COMMON_NAMES
    return is_common or not (folder or "." in name[1:])


def _family(kind: str) -> str:
    return "code" if kind in CODE else {"mdx": "md", "rst": "md", "yml": "yaml", "jsonc": "json"}.get(kind, kind)


def _new_extension(tree: Tree, lookup: Lookup) -> PathEvidence | None:
    if not lookup.mention.extension or not lookup.globs[0].rpartition(".")[0].strip("*/"):
        return None
    for candidate in lookup.candidates[: 1 if "/" not in lookup.mention.path and lookup.scope else None]:
        others = [path for path in tree.matching(candidate.rpartition(".")[0] + ".*") if path in tree.files]
        if has_wildcard(posixpath.basename(candidate)):  # `docs/*.md` has not become the pictures beside it
            others = [path for path in others if _family(extension(path)) == _family(lookup.mention.extension)]
        if others and ("/" in lookup.mention.path or lookup.scope):
            return PathEvidence(f"now has another extension, as in {others[0]}", candidate)
    return None


def _new_suffix(tree: Tree, lookup: Lookup) -> PathEvidence | None:
    """For `e2e/**/*.cy.js`, when all the code in that folder has one other suffix, such as `.spec.ts`."""
    glob = lookup.candidates[0]
    shape = re.fullmatch(r"([^*?\[]+)/(?:\*\*/)?\*\.\w+\.\w+", glob)
    names = [posixpath.basename(path) for path in tree.files_under(shape[1]) if is_code(path)] if shape else []
    suffixes = {name.partition(".")[2] for name in names}
    if len(suffixes) != 1 or "." not in min(suffixes):
        return None
    return PathEvidence(f"matches no file: those there end in .{min(suffixes)}", glob)


def _without_its_folder(tree: Tree, lookup: Lookup) -> PathEvidence | None:
    """For `db/queries/*.sql`, when `db/` holds code but no `queries/`."""
    shape = re.fullmatch(r"(([^*?\[]+)/[^*?\[/]+)/(?:\*\*/)?\*\.\w+", lookup.candidates[0])
    if not shape or lookup.mention.extension not in CODE or lookup.elsewhere or shape[1] in tree:
        return None
    has_code = any(map(is_code, tree.files_under(shape[2])))
    return PathEvidence(f"matches no file: {shape[2]}/ has no such folder", shape[1]) if has_code else None


def _in_another_case(tree: Tree, lookup: Lookup) -> PathEvidence | None:
    """It opens on a Mac, and nowhere else."""
    mention = lookup.mention
    if not mention.extension or not ("/" in mention.path or mention.is_link):
        return None
    for candidate in lookup.candidates:
        folder, name = posixpath.split(candidate)
        others = [other for other in tree.children.get(folder, []) if other.lower() == name.lower()]
        if others:
            return PathEvidence(f"differs in case from {join(folder, others[0])}", candidate, is_misspelled=True)
    return None


def is_misplaced(tree: Tree, path: str) -> bool:
    """Its top folder holds, somewhere else, the one source file with that name of several words."""
    name = posixpath.basename(path)
    others = tree.by_name.get(name, []) if is_code(name) and _COMPOUND.match(name) else []
    return len(others) == 1 and others[0].partition("/")[0] == path.partition("/")[0]


def is_needed(mention: Mention) -> bool:
    """The reader is told to run it, or to read it."""
    before = mention.line.text[: mention.start]
    if mention.extension == "md":
        return bool(re.search(r"(?i)\b(?:read|see|follow) `$", before)) and not posixpath.dirname(mention.path)
    if mention.token.startswith("./") and before.endswith("go run "):
        return True
    is_run = mention.form == "program" or re.search(r"\b(?:(?:python3?|node|bash|sh|ruby|tsx) |[Rr]un `)$", before)
    return bool(is_run) and mention.extension in CODE and "/" in mention.path


def is_stated_to_exist(mention: Mention) -> bool:
    """It is an entry in a map of the code, or the text says that something is to be found there."""
    before = mention.line.text[: mention.start]
    is_entry = mention.heads_item or before.rstrip("`* ").endswith("|")
    if mention.form == "drawn":
        return not mention.token.endswith("/")  # git knows nothing of an empty folder
    return "/" in mention.path and bool(is_entry or _POINTS_TO.search(before))


def _from_surroundings(tree: Tree, lookup: Lookup, neighbours: Neighbours, *, has_history: bool) -> PathEvidence | None:
    mention = lookup.mention
    name, parent = posixpath.basename(mention.path), posixpath.dirname(lookup.tails[0])
    is_concrete = bool(mention.extension) or mention.token.endswith("/") or mention.form == "program"
    if mention.form in ("link", "import"):
        # Some agents' links are written from the root, and a fix has to keep to that.
        meant = (path for path in lookup.candidates if parent and posixpath.dirname(path) in tree.children)
        path = next(meant, lookup.candidates[0])
        return PathEvidence("is missing", path, strong=is_concrete)
    if not has_history and not lookup.elsewhere and is_needed(mention):
        return PathEvidence("is missing", lookup.candidates[0])
    if not parent:
        if (
            mention.heads_item
            and is_concrete
            and neighbours.mostly_exist(mention.line.group)
            and not (lookup.elsewhere and has_history)
        ):
            return PathEvidence(
                "is missing, while the files listed beside it exist",
                lookup.candidates[0],
                strong=not has_history or mention.extension in CODE,
            )
        if (
            not lookup.elsewhere
            and mention.extension in CODE
            and mention.form in ("span", "program")
            and name.islower()
        ):
            same_kind = any(other.endswith(f".{mention.extension}") for other in tree.by_name)
            return PathEvidence("is nowhere in the repository", mention.path, not has_history) if same_kind else None
        return None
    if lookup.elsewhere:
        return None
    sibling = parent in neighbours.live_folders
    for candidate in lookup.candidates:
        folder = posixpath.dirname(candidate)
        # `toolkit/react` in the package `toolkit` is what its users import.
        if folder and folder in tree.children and (is_concrete or folder != lookup.scope):
            is_state = name.startswith(".") and mention.token.endswith("/")  # a tool makes it on first use
            strong = (is_concrete or sibling or mention.path.count("/") > 1 or is_needed(mention)) and not is_state
            return PathEvidence(
                f"is missing from {folder}/",
                candidate,
                strong
                and (
                    mention.form != "argument"
                    or bool(mention.extension)
                    or is_needed(mention)
                    or mention.line.text.startswith("...", mention.end)
                ),
            )
    # A data file that is named beside source files is as often what they write.
    is_alike = mention.extension in ("", *CODE) or (parent, mention.extension) in neighbours.live_kinds
    if sibling and is_alike and (is_concrete or parent != posixpath.basename(lookup.scope)):
        # Those neighbours are in some other folder of that name, and notes are often kept outside the repository.
        is_sure = not has_history or mention.extension in CODE or mention.token.endswith("/")
        return PathEvidence("is missing, while its neighbours exist", lookup.candidates[0], is_sure)
    first, _, rest = mention.path.partition("/")
    twins = (
        [path for path in tree.ending(rest) if path.count("/") == mention.path.count("/")]
        if first not in tree.by_name
        else []
    )
    if twins and is_concrete and mention.form == "span":
        alike = first.lower().rstrip("s") == twins[0].partition("/")[0].lower().rstrip("s")
        return PathEvidence(f"is missing, but {twins[0]} exists", lookup.candidates[0], strong=alike or not has_history)
    return _under_a_known_folder(tree, lookup, is_concrete=is_concrete)


def _under_a_known_folder(tree: Tree, lookup: Lookup, *, is_concrete: bool) -> PathEvidence | None:
    """Its first folder is one of this repository's, however many of those between have gone."""
    mention = lookup.mention
    first, name = mention.path.partition("/")[0], posixpath.basename(mention.path)
    base = next((base for base in lookup.bases if first != ".." and join(base, first) in tree.children), None)
    if base is None or not (is_concrete or (len(tree.by_name.get(name, [])) == 1 and _COMPOUND.match(name))):
        return None
    path = join(base, mention.path)
    existing = tree.home_of(path)
    is_strong = name in tree.by_name or "/" in existing or bool(mention.extension)
    return PathEvidence(f"is missing from {existing}/", path, is_strong)


def _in_drawing(context: AuditContext, document: AuditedDocument, mention: Mention) -> PathEvidence | None:
    name, tree = mention.token, context.tree
    parent = mention.place[: -len(mention.path)].rstrip("/")
    if parent not in tree.children or not ("." in name or name.endswith("/")):
        return None
    is_likely = not context.history.is_long or posixpath.basename(mention.place) in tree.by_name
    is_lock = name.endswith((".lock", "-lock.json", "-lock.yaml"))  # the first install makes it
    strong = (is_likely or document.kind == "root") and not is_lock
    return PathEvidence(f"is drawn in {parent + '/' if parent else 'the root'} but is not there", mention.place, strong)


def _from_the_root(tree: Tree, lookup: Lookup, neighbours: Neighbours) -> PathEvidence | None:
    """With a leading slash it may be a route, unless files like it lie in that very folder."""
    mention, path = lookup.mention, lookup.candidates[-1]
    folder = posixpath.dirname(path)
    is_source = mention.extension in (*CODE, "md") and any(
        name.endswith(f".{mention.extension}") for name in tree.children.get(folder, [])
    )
    is_meant = (folder and is_source) or neighbours.is_rooted_like(mention)
    return PathEvidence(f"is missing from {folder or 'the root'}", path) if is_meant and not lookup.elsewhere else None


def _entered(context: AuditContext, document: AuditedDocument, lookup: Lookup) -> PathEvidence | None:
    """A folder that `cd` enters, unless a command before it may have made it."""
    line, parent = lookup.mention.line, posixpath.dirname(lookup.candidates[0])
    earlier = (other.text for other in context.outlines[document.path] if other.number <= line.number)
    if lookup.elsewhere or any(map(_MAKES_A_FOLDER.search, earlier)) or document.kind != "root":
        return None
    is_sure = not context.history.is_long or bool(parent and parent in context.tree.children)
    is_project = lookup.mention.path.lower() in context.reader.root.lower().rpartition("/")[2]
    return PathEvidence("is no folder", lookup.candidates[0]) if is_sure and not is_project else None


def never_there(
    context: AuditContext, document: AuditedDocument, lookup: Lookup, neighbours: Neighbours
) -> PathEvidence | None:
    mention, tree = lookup.mention, context.tree
    misplaced = (path for path in lookup.candidates if mention.is_link and is_misplaced(tree, path))
    is_made_up = is_placeholder(mention.path) and not any(misplaced)
    if is_made_up or (context.history.is_long and _AGENTS_MEMORY.fullmatch(mention.path)):
        return None
    if mention.place:
        return _in_drawing(context, document, mention)
    if document.is_shipped and mention.form != "link":
        return PathEvidence("is missing from the skill", join(document.folder, mention.path))
    if mention.anchor:
        is_read = mention.extension in CODE or (mention.extension and mention.line.fence is None)
        in_folder = (path for path in lookup.candidates if posixpath.dirname(path) in tree.children)
        path = next(in_folder, "") if is_read else ""
        return PathEvidence("is missing", path) if path else None
    if mention.token.startswith("/"):
        return _from_the_root(tree, lookup, neighbours)
    if mention.form == "entered":
        return _entered(context, document, lookup)
    if mention.form == "diagram":
        is_sure = mention.extension in CODE and mention.path.islower() and not context.history.is_long
        if not (is_sure and neighbours.mostly_exist(mention.line.group)) or lookup.elsewhere:
            return None
        return PathEvidence("is missing, while the files that it is drawn with exist", lookup.candidates[0])
    if evidence := _in_another_case(tree, lookup) or _new_extension(tree, lookup):
        return evidence
    if any(map(has_wildcard, lookup.globs)):
        return _new_suffix(tree, lookup) or _without_its_folder(tree, lookup)
    return _from_surroundings(tree, lookup, neighbours, has_history=context.history.is_long)
