"""Claims that a path exists: in prose, links, commands, diagrams and drawn trees."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument, is_ours
from lorimer.audit.moment import Moment
from lorimer.audit.paths import drawn
from lorimer.audit.paths.evidence import (
    Neighbours,
    PathEvidence,
    is_ambiguous,
    is_elsewhere,
    is_misplaced,
    is_needed,
    is_output,
    is_stated_to_exist,
    never_there,
)
from lorimer.audit.paths.excuses import Excuses, is_a_caption, is_an_unused_definition, is_sample_text
from lorimer.audit.paths.mentions import (
    CODE,
    Mention,
    alternatives,
    anchored,
    in_command,
    in_diagram,
    in_passing,
    in_prose,
)
from lorimer.audit.paths.repair import repair
from lorimer.audit.paths.resolve import Lookup, Resolver, find_endings
from lorimer.audit.tree import Tree, ancestors, within
from lorimer.audit.wording import is_placeholder, wording
from lorimer.core.wildcard import has_wildcard

CHECK = "path_exists"
_USUAL = 4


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
        self._excuses = Excuses(context)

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
        if (
            self._history.is_long
            and (document.kind != "root" or document.base)
            and self._are_strangers(lookups, claims)
        ):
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
        if mention.form == "argument" and document.path.endswith("README.md") and not is_needed(mention):
            return None  # its reader's own file
        if mention.form == "import" and document.kind == "prose":
            return None  # no agent follows it there, so it only shows what an import looks like
        if mention.form == "passing" and mention.path.lower() in self._context.grounding.own_names:
            return None  # a product that is named like a file
        written = mention.line.text[mention.start : mention.end]
        claim = PathClaim(document, mention.line, mention.start, mention.end, written, lookup, self._former(lookup))
        if lookup.found:
            return claim if claim.former else None
        if mention.form != "passing" and not is_output(self._tree, lookup):
            claim.evidence = never_there(self._context, document, lookup, neighbours)
        self._excuses.expect(mention, has_evidence=bool(claim.evidence), was_deleted=bool(claim.former))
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
        is_in_a_sentence = mention.form == "passing" and mention.line.fence is None and mention.line.text[0] != "#"
        if lookup.elsewhere and is_in_a_sentence and "/" not in mention.token and not mention.heads_item:
            return []  # a file of that name is still here, and the words give no place
        if lookup.elsewhere:  # another file of that name is no evidence against this one having gone from here
            if mention.path.partition("/")[2] in ("*", "**"):  # `src/**` is whichever `src` the sentence is about
                return []
            exact = [path for path in exact if within(path, lookup.scope)]
        is_whole = mention.is_rooted or mention.is_link or is_output(tree, lookup)
        endings = [] if is_whole else find_endings(history.deleted, lookup)
        endings = [
            path for path in endings if path not in tree and (within(path, lookup.scope) or not lookup.elsewhere)
        ]
        # A file that is ignored today has only stopped being committed.
        found = [path for path in dict.fromkeys(exact + endings) if is_ours(path) or path in exact]
        if found:
            return [path for path in found[:50] if not tree.is_ignored(path)]
        if self._history.is_long and not mention.extension:
            return []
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

    def explain(self, claim: PathClaim, held: Witness | None) -> Account | None:
        lookup, mention = claim.lookup, claim.lookup.mention
        has_home = held is None or (held.path.endswith(mention.path) and posixpath.dirname(held.path) in self._tree)
        if has_home and self._excuses.is_written_by(mention, [claim.document] if held else self._context.documents):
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
        if is_sample_text(claim.document, mention) or is_an_unused_definition(claim.document, mention):
            return None
        if self._excuses.is_a_convention(mention) or self._excuses.is_an_empty_tray(mention, path):
            return None
        if self._excuses.is_the_programs_state(mention) or self._excuses.comes_and_goes(lookup, held=bool(held)):
            return None
        # A task for any project may attach files that this one lacks, but its own pages have to be there.
        is_its_own = mention.form == "link" and within(path, claim.document.folder)
        if mention.is_link and (is_its_own or not self._context.fits_any_project(claim.document)):
            signals.add(Signal.MUST_RESOLVE)
        elif claim.among_strangers:
            signals.add(Signal.FOREIGN)
        if is_a_caption(claim.document, mention):
            signals.add(Signal.ILLUSTRATES)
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
            has_wildcard(lookup.globs[0]) and (claim.document.kind not in ("root", "rules") or "<" in mention.path)
        ):
            return signals
        if mention.token.startswith("/") and not mention.extension:
            return signals  # as often a route
        if "/" in mention.path or mention.is_link or mention.form == "drawn" or (is_exact and claim.document.base):
            is_sure = is_exact or (mention.extension and (mention.is_link or not self._history.is_long))
            if is_sure and not self._excuses.may_come_back(claim.document, mention, path):
                signals.add(Signal.EXISTED_ONCE)
            if is_exact and mention.extension:
                signals.add(Signal.EXACT)
        elif not is_exact and mention.extension not in CODE:
            signals.add(Signal.BY_NAME_ONLY)
        elif mention.extension in CODE:
            signals.add(Signal.WEAK_EVIDENCE)
        return signals

    def _signals_of_today(self, claim: PathClaim, evidence: PathEvidence) -> set[Signal]:
        if evidence.is_misspelled:
            return {Signal.STRONG_EVIDENCE}
        mention = claim.lookup.mention
        is_aside = claim.document.kind == "skills" and mention.form == "prose" and self._history.is_long
        # A command that is meant for any project attaches each usual file that it may find.
        is_aside |= claim.document.kind == "commands" and mention.form == "import" and "/" not in mention.path
        if not evidence.strong or is_aside or self._excuses.need_never_have_existed(mention, evidence.path):
            return set()
        if self._excuses.is_spelled_in_code(mention):
            return set()
        if is_misplaced(self._tree, evidence.path):
            return {Signal.STRONG_EVIDENCE, Signal.EXACT}
        return self._weighed(claim, evidence.path)

    def _weighed(self, claim: PathClaim, path: str) -> set[Signal]:
        """A line that was never true, and has stood through a long history, often tells of what is yet to be made."""
        document, mention = claim.document, claim.lookup.mention
        if self._history.is_long and not mention.is_link and self._excuses.is_imagined(document, mention):
            return set()
        is_settled = self._history.is_long and self._context.writing.last_changed(document.path, claim.line.text)
        if not is_settled or mention.is_link or is_needed(mention) or self._excuses.is_a_slip(path):
            return {Signal.STRONG_EVIDENCE}
        if not mention.extension and re.search(r"\w\.\w+$", mention.token):
            return set()  # a type of file that programs write, and people do not
        speaks_for_it = document.kind in GENERAL or within(path, document.folder)
        if speaks_for_it and is_stated_to_exist(mention):
            return {Signal.STRONG_EVIDENCE}
        is_placed = "/" in mention.token and (mention.extension or mention.token.endswith("/"))
        return {Signal.WEAK_EVIDENCE} if is_placed and (speaks_for_it or is_stated_to_exist(mention)) else set()
