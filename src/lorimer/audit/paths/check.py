"""Claims that a path exists: in prose, links, commands, diagrams and drawn trees."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.claims.roles import FileRole, role_of
from lorimer.audit.claims.symbols.occurrences import is_used
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import TASKS, AuditedDocument, is_ours
from lorimer.audit.moment import Moment
from lorimer.audit.paths import drawn
from lorimer.audit.paths.evidence import (
    Neighbours,
    PathEvidence,
    is_ambiguous,
    is_elsewhere,
    is_needed,
    is_output,
    never_there,
)
from lorimer.audit.paths.mentions import (
    CODE,
    PLAIN_FENCES,
    Mention,
    alternatives,
    anchored,
    in_command,
    in_diagram,
    in_passing,
    in_prose,
    written_by,
)
from lorimer.audit.paths.repair import repair
from lorimer.audit.paths.resolve import Lookup, Resolver, find_endings
from lorimer.audit.tree import Tree, ancestors, join, within
from lorimer.audit.wording import is_placeholder, wording
from lorimer.code.languages import is_code
from lorimer.core.wildcard import has_wildcard

CHECK = "path_exists"
_USUAL = 4
_RESULTS = ("csv", "jsonl", "html", "txt", "png", "pdf")
_KEEPS_A_FOLDER = (".gitkeep", ".keep")


@dataclass(eq=False)
class PathClaim(Claim):
    lookup: Lookup
    former: list[str]
    """The deleted paths that it could mean, likeliest first."""
    evidence: PathEvidence | None = None
    """What today's files show."""
    among_strangers: bool = False
    """Whether its document mostly names what this repository has never had."""


def gone_with(tree: Tree, path: str) -> str:
    """The topmost missing folder: everything under it went for one reason."""
    return next((above for above in reversed(ancestors(path)) if above not in tree), path)


def _as_code_has_it(mention: Mention) -> set[str]:
    """In `pkg/run_job`, the last part may be a function. Code also joins a data file's name to its folder."""
    name = mention.token.rpartition("/")[2]
    is_function = re.fullmatch(r"[A-Za-z]+(?:_[a-z]+|[A-Z][a-z]+)+", name)
    is_data = mention.extension not in (*CODE, "md") and re.fullmatch(r"\.[\w.-]{4,}|\w+[_-][\w-]+\.\w+", name)
    return {mention.path, name} if is_function or is_data else {mention.path}


def _is_an_unused_definition(claim: PathClaim) -> bool:
    """People see nothing of `[name]: target` until a link uses the name."""
    label = re.fullmatch(r"\s*(\[[^\]]+\]):\s+", claim.line.text[: claim.start])
    return bool(label and claim.document.kind == "prose" and claim.document.text.lower().count(label[1].lower()) < 2)


def _may_be_state(mention: Mention) -> bool:
    """What a run leaves behind: a file of results, or a folder under a dot."""
    is_hidden_folder = mention.path.startswith(".") and mention.token.endswith("/")
    return "/" in mention.path and not mention.is_link and (is_hidden_folder or mention.extension in _RESULTS)


def _is_sample_text(claim: PathClaim) -> bool:
    """A word of what a program prints, or of a message or a report that a task shows how to write."""
    line, kind = claim.line, claim.document.kind
    if claim.lookup.mention.form != "passing" or line.fence is None:
        return False
    is_markdown = line.fence in ("markdown", "md") or re.match(r"\s*[-*] [A-Z][a-z]+ ", line.text)
    return kind == "prose" or (kind in TASKS and bool(is_markdown))


def _without_probed(claims: list[PathClaim]) -> list[PathClaim]:
    """A document that once asks whether a file exists knows that it may not."""
    probed = {claim.name for claim in claims if Signal.PROBED in wording(claim.line, claim.start, claim.end)}
    return [claim for claim in claims if claim.name not in probed or claim.lookup.mention.is_link]


class PathClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._tree = context.tree
        self._history = context.history
        self._doubtful: set[str] = set()

    @cached_property
    def _own_names(self) -> set[str]:
        return {str(self._context.json("package.json").get("name")), os.path.basename(self._tree.reader.root).lower()}

    def _mentions(self, document: AuditedDocument, resolver: Resolver) -> Iterator[Mention]:
        lines = self._context.outlines[document.path]
        trees = [] if document.is_shipped else list(drawn.trees(lines))
        for entries in trees:
            yield from drawn.mentions(self._context, resolver, entries)
        drawings = {entries[0].line.group for entries in trees}
        for line in lines:
            yield from anchored(line)
            if line.fence is None:
                yield from in_prose(line)
        for snippet in self._context.snippets[document.path]:
            if snippet.line.group not in drawings and (not snippet.folders or resolver.after_cd(snippet.folders)):
                yield from in_command(snippet)
        made_up = {entries[0].line.group for entries in trees if drawn.is_made_up(self._context, entries)}
        for line in (line for line in lines if line.group not in made_up):
            yield from in_diagram(line)
            yield from in_passing(line, self._history.deleted.by_name)

    def claims(self, document: AuditedDocument) -> list[PathClaim]:
        """Only those that do not resolve."""
        resolver = Resolver(self._tree, document)
        taken: dict[int, list[Mention]] = {}
        for mention in self._mentions(document, resolver):
            others = taken.setdefault(mention.line.number, [])
            if not any(mention.start < other.end and other.start < mention.end for other in others):
                others.append(mention)
        lookups = [resolver.look_up(mention) for mentions in taken.values() for mention in mentions]
        lookups += [resolver.look_up(one) for whole in lookups if whole.found for one in alternatives(whole.mention)]
        self._context.discussed[document.path] = {lookup.found[0] for lookup in lookups if len(lookup.found) == 1}
        neighbours = Neighbours(lookups)
        claims = [claim for lookup in lookups if (claim := self._claim(document, lookup, neighbours))]
        known = [(lookup.mention.path, lookup.found[0]) for lookup in lookups if lookup.found]
        known += [(claim.lookup.mention.path, claim.former[0]) for claim in claims if claim.former]
        self._context.grounding.note_paths(document, known)
        claims = _without_probed(claims)
        if self._history.is_long and document.kind != "root" and self._are_strangers(lookups, claims):
            for claim in claims:
                claim.among_strangers = True
        return [claim for claim in claims if claim.former or claim.evidence]

    def _are_strangers(self, lookups: list[Lookup], claims: list[PathClaim]) -> bool:
        known = {lookup.mention.path for lookup in lookups if lookup.found}
        known |= {claim.lookup.mention.path for claim in claims if claim.former}
        unknown = {
            claim.lookup.mention.path
            for claim in claims
            if claim.lookup.mention.extension
            and not claim.lookup.elsewhere
            and not wording(claim.line, claim.start, claim.end)
        }
        return len(unknown - known) > max(2, len(known))

    def _claim(self, document: AuditedDocument, lookup: Lookup, neighbours: Neighbours) -> PathClaim | None:
        mention = lookup.mention
        if (lookup.found and not lookup.is_loose) or is_elsewhere(self._tree, document, lookup):
            return None
        if mention.form == "import" and document.kind == "prose":
            return None  # no agent follows it there, so it only shows what an import looks like
        if mention.form == "passing" and mention.path.lower() in self._own_names:
            return None  # a product that is named like a file
        written = mention.line.text[mention.start : mention.end]
        claim = PathClaim(document, mention.line, mention.start, mention.end, written, lookup, self._former(lookup))
        if lookup.found:
            return claim if claim.former else None
        if mention.form != "passing" and not is_output(self._tree, lookup):
            claim.evidence = never_there(self._context, document, lookup, neighbours)
        if claim.evidence and not mention.is_link:
            self._doubtful.update(_as_code_has_it(mention))
        if claim.former and _may_be_state(mention):
            self._doubtful.add(mention.path)
        return claim

    def _former(self, lookup: Lookup) -> list[str]:
        tree, history, mention = self._tree, self._history, lookup.mention
        exact = [path for candidate in lookup.candidates for path in history.gone(candidate)]
        if lookup.found:  # it resolves only from a folder that the text does not name
            is_specific = "/" in mention.path and mention.extension and not has_wildcard(lookup.globs[0])
            is_usual = len(lookup.found) >= _USUAL  # such as each crate's `src/lib.rs`
            return [path for path in exact if is_specific and not is_usual and not tree.is_ignored(path)]
        fixed, *stand_in = re.split(r"[<{$]", mention.path, maxsplit=1)
        if stand_in and "," not in mention.path and "/" in fixed and tree.ending(posixpath.dirname(fixed)):
            return []  # what `changes/<name>/` stands for comes and goes
        if lookup.elsewhere:  # another file of that name is no evidence against this one having gone from here
            if mention.path.partition("/")[2] in ("*", "**"):  # `src/**` is whichever `src` the sentence is about
                return []
            exact = [path for path in exact if within(path, lookup.scope)]
        endings = [] if mention.is_rooted or mention.is_link else find_endings(history.deleted, lookup)
        endings = [
            path for path in endings if path not in tree and (within(path, lookup.scope) or not lookup.elsewhere)
        ]
        # A file that is ignored today has only stopped being committed.
        found = [path for path in dict.fromkeys(exact + endings) if is_ours(path) or path in exact]
        if found:
            return [path for path in found[:50] if not tree.is_ignored(path)]
        # What was never committed, such as an output, still needs the folders that the text spells out.
        depth = 0 if mention.token.startswith("/") or is_placeholder(mention.path) else mention.path.count("/")
        if mention.extension:  # a file under one common name, such as `scripts/`, is as often an example
            depth -= 1
        homes = ((path, gone_with(tree, path)) for path in lookup.candidates)
        return [
            home
            for path, home in homes
            if home in ancestors(path)[1 : depth + 1] and home in history.deleted and not tree.is_ignored(home)
        ]

    def test(self, claims: Sequence[PathClaim], at: Moment) -> list[Answer]:
        if at.commit is None:
            return [Truth.FALSE if self._is_missing(claim) else Truth.UNCLEAR for claim in claims]
        return [next((Witness(path) for path in claim.former if path in at), Truth.FALSE) for claim in claims]

    def _is_missing(self, claim: PathClaim) -> bool:
        """Git lists neither an empty folder nor what the person's own settings ignore."""
        path = claim.former[0] if claim.former or not claim.evidence else claim.evidence.path
        return has_wildcard(path) or self._context.reader.stat(path) == "missing"

    @cached_property
    def _spelled_in_code(self) -> dict[str, list[str]]:
        """A path that the code itself spells out is one that the program makes, or looks for somewhere else."""
        return self._context.reader.containing(sorted(self._doubtful), filter(is_code, self._tree.files))

    def _is_the_programs_state(self, mention: Mention) -> bool:
        """It was committed for a while, and the program still writes or reads it."""
        files = self._spelled_in_code.get(mention.path, []) if _may_be_state(mention) else []
        sources = [path for path in files if role_of(path) is FileRole.SOURCE]
        return any(is_used(mention.path, path, data) for path, data in self._context.reader.contents(sources))

    @cached_property
    def _made(self) -> dict[str, set[str]]:
        """By document, the paths that its commands write."""
        outlines = self._context.outlines
        return {path: {made for line in lines for made in written_by(line)} for path, lines in outlines.items()}

    def _is_made(self, mention: Mention, documents: Iterable[str]) -> bool:
        names = {mention.path, posixpath.basename(mention.path)}
        return any(names & self._made[document] for document in documents)

    def explain(self, claim: PathClaim, held: Witness | None) -> Account | None:
        lookup, mention = claim.lookup, claim.lookup.mention
        has_home = held is None or (held.path.endswith(mention.path) and posixpath.dirname(held.path) in self._tree)
        if has_home and not mention.is_link and self._is_made(mention, [claim.document.path] if held else self._made):
            return None
        former = held.path if held else "".join(claim.former[:1])
        if held or (former and not lookup.found and mention.form not in ("passing", "diagram") and not claim.evidence):
            path, signals = former, self._signals_of_history(claim, former)
            why = "was deleted or moved"
        elif claim.evidence:
            path, why = claim.evidence.path, claim.evidence.why
            signals = self._signals_of_today(claim, claim.evidence)
            if path in claim.former:
                signals |= self._signals_of_history(claim, path)
                why = "was deleted or moved"
        else:
            return None
        if _is_sample_text(claim) or _is_an_unused_definition(claim) or self._is_the_programs_state(mention):
            return None
        # A task for any project may attach files that this one lacks, but its own pages have to be there.
        is_its_own = mention.form == "link" and within(path, claim.document.folder)
        if mention.is_link and (is_its_own or not self._context.fits_any_project(claim.document)):
            signals.add(Signal.MUST_RESOLVE)
        elif claim.among_strangers:
            signals.add(Signal.FOREIGN)
        is_named = posixpath.basename(path) == posixpath.basename(mention.path)
        if path == former and not is_named and not has_wildcard(lookup.globs[0]):
            why = f"went with {path}"
        fix, remedy = repair(self._context, claim.document, lookup, path) if is_named else (None, "")
        return Account(f"`{mention.token}` {why}", gone_with(self._tree, path), frozenset(signals), remedy, fix)

    def _signals_of_history(self, claim: PathClaim, path: str) -> set[Signal]:
        lookup, mention = claim.lookup, claim.lookup.mention
        is_exact = any(within(candidate, path) for candidate in lookup.candidates) or has_wildcard(lookup.globs[0])
        signals = set()
        if lookup.found:
            signals.add(Signal.RESOLVES_ELSEWHERE)
        if is_ambiguous(claim.document, lookup, is_exact=is_exact):
            signals.add(Signal.AMBIGUOUS)
        if path not in lookup.candidates and is_exact and not has_wildcard(lookup.globs[0]):
            return signals  # only a folder above it was ever there
        # A pattern that matched nothing when it was written is about what may come.
        if is_output(self._tree, lookup) or (
            has_wildcard(lookup.globs[0]) and claim.document.kind not in ("root", "rules")
        ):
            return signals
        if "/" in mention.path or mention.is_link or mention.form == "drawn" or (is_exact and claim.document.base):
            if (is_exact or mention.extension) and not self._may_come_back(claim, path):
                signals.add(Signal.EXISTED_ONCE)
            if is_exact and mention.extension:
                signals.add(Signal.EXACT)
        elif not is_exact and mention.extension not in CODE:
            signals.add(Signal.BY_NAME_ONLY)
        elif mention.extension in CODE:
            signals.add(Signal.WEAK_EVIDENCE)
        return signals

    def _may_come_back(self, claim: PathClaim, path: str) -> bool:
        """A task or a rule that names what had been deleted already often brings it back, or keeps it uncommitted."""
        if claim.document.kind in ("root", "import") or claim.lookup.mention.is_link or not self._history.is_long:
            return False
        if not self._context.writing.last_changed(claim.document.path, claim.line.text):
            return False
        is_source = claim.lookup.mention.extension in CODE and claim.document.kind == "rules"
        return not is_source and not self._history.renamed_to(path)

    def _was_under(self, home: str, name: str) -> bool:
        namesakes = [*self._tree.by_name.get(name, []), *self._history.deleted.by_name.get(name, [])]
        return any(within(other, home) for other in namesakes)

    def _need_not_exist(self, mention: Mention, path: str) -> bool:
        """An argument stands for any file. A run makes folders away from the code, and fills one with a `.gitkeep`.

        Each is drift all the same if its name is, or was, somewhere under the folder that lacks it.
        """
        home = next(above for above in ancestors(posixpath.dirname(path)) if above in self._tree)
        is_given = mention.form == "argument" or (mention.anchor and mention.line.fence not in (None, *PLAIN_FENCES))
        marks = (join(folder, name) for folder in ancestors(path)[1:-1] for name in _KEEPS_A_FOLDER)
        is_filled = mention.extension not in CODE and any(mark in self._tree.files for mark in marks)
        is_made = mention.token.endswith("/") and not any(map(is_code, self._tree.files_under(home)))
        if mention.is_link or is_needed(mention) or not (is_given or is_filled or is_made):
            return False
        return not self._was_under(home, posixpath.basename(path))

    def _signals_of_today(self, claim: PathClaim, evidence: PathEvidence) -> set[Signal]:
        if evidence.is_misspelled:
            return {Signal.STRONG_EVIDENCE}
        mention = claim.lookup.mention
        is_aside = claim.document.kind == "skills" and mention.form == "prose" and self._history.is_long
        # A command that is meant for any project attaches each usual file that it may find.
        is_aside |= claim.document.kind == "commands" and mention.form == "import" and "/" not in mention.path
        if not evidence.strong or is_aside or (self._history.is_long and self._need_not_exist(mention, evidence.path)):
            return set()
        if not mention.is_link and mention.form != "drawn" and _as_code_has_it(mention) & self._spelled_in_code.keys():
            return set()
        return {Signal.STRONG_EVIDENCE}
