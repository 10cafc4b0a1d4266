"""Claims that a path exists: in prose, links, commands, diagrams and drawn trees."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.paths import drawn
from lorimer.audit.paths.evidence import (
    Neighbours,
    PathEvidence,
    is_elsewhere,
    is_needed,
    is_output,
    never_there,
)
from lorimer.audit.paths.excuses import Excuses, is_an_unused_definition
from lorimer.audit.paths.former import former_paths, gone_with
from lorimer.audit.paths.mentions import (
    Mention,
    alternatives,
    anchored,
    in_command,
    in_diagram,
    in_passing,
    in_prose,
)
from lorimer.audit.paths.repair import repair
from lorimer.audit.paths.resolve import Lookup, Resolver
from lorimer.audit.paths.weighing import Scales
from lorimer.audit.tree import within
from lorimer.audit.wording import wording
from lorimer.core.wildcard import has_wildcard

CHECK = "path_exists"
_SEVERAL = 3


@dataclass(eq=False)
class PathClaim(Claim):
    lookup: Lookup
    former: list[str]
    """The deleted paths that it could mean, likeliest first."""
    evidence: PathEvidence | None = None
    """What today's files show."""
    among_strangers: bool = False
    """Whether its document, or its drawing, names much that this repository has never had."""


def _without_probed(claims: list[PathClaim]) -> list[PathClaim]:
    """A document that once asks whether a file exists knows that it may not."""
    probed = {claim.name for claim in claims if Signal.PROBED in wording(claim.line, claim.start, claim.end)}
    return [claim for claim in claims if claim.name not in probed or claim.lookup.mention.is_link]


def _sketched(lookups: list[Lookup], claims: list[PathClaim]) -> list[PathClaim]:
    """A drawn tree is a sketch, and no inventory, when several entries and a fifth of all were never here."""
    sizes = Counter(lookup.mention.line.group for lookup in lookups if lookup.mention.form == "drawn")
    never = [claim for claim in claims if claim.lookup.mention.form == "drawn" and not claim.former]
    counts = Counter(claim.line.group for claim in never)
    return [claim for claim in never if counts[claim.line.group] >= max(_SEVERAL, sizes[claim.line.group] / 5)]


class PathClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._tree = context.tree
        self._history = context.history
        self._excuses = Excuses(context)
        self._scales = Scales(context, self._excuses)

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
        is_the_main_file = document.kind == "root" and not document.base
        if self._history.is_long and not is_the_main_file and self._are_strangers(lookups, claims):
            for claim in claims:
                claim.among_strangers = True
        if self._history.is_long:
            for claim in _sketched(lookups, claims):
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
        # Even in a skill for other projects, a long path is no match by chance.
        was_here = document.is_shipped and mention.path.count("/") > 1 and mention.path in self._history.deleted.files
        if (lookup.found and not lookup.is_loose) or (is_elsewhere(self._tree, document, lookup) and not was_here):
            return None
        if mention.form == "argument" and document.path.endswith("README.md") and not is_needed(mention):
            return None  # its reader's own file
        if is_an_unused_definition(document, mention):
            return None
        if mention.form == "import" and document.kind == "prose":
            return None  # no agent follows it there, so it only shows what an import looks like
        if mention.form == "passing" and mention.path.lower() in self._context.grounding.own_names:
            return None  # a product that is named like a file
        written = mention.line.text[mention.start : mention.end]
        former = former_paths(self._tree, self._history, lookup)
        claim = PathClaim(document, mention.line, mention.start, mention.end, written, lookup, former)
        if lookup.found:
            return claim if claim.former and not mention.is_relayed else None
        if mention.form != "passing" and not was_here and not is_output(self._tree, lookup):
            claim.evidence = never_there(self._context, document, lookup, neighbours)
        self._excuses.expect(mention, has_evidence=bool(claim.evidence), was_deleted=bool(claim.former))
        return claim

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
        former = held.path if held else "".join(claim.former[:1])
        if held or (former and not lookup.found and mention.form not in ("passing", "diagram") and not claim.evidence):
            path, signals = former, self._scales.of_history(claim.document, lookup, former)
            why = "was deleted or moved"
        elif claim.evidence:
            path, why = claim.evidence.path, claim.evidence.why
            signals = self._scales.of_today(claim.document, mention, claim.evidence)
            if path in claim.former:
                signals |= self._scales.of_history(claim.document, lookup, path)
                why = "was deleted or moved"
        else:
            return None
        signals.update(self._excuses.signals(claim.document, lookup, path, has_held=held is not None))
        # A task for any project may attach files that this one lacks, but its own pages have to be there.
        is_its_own = mention.form == "link" and within(path, claim.document.folder)
        if mention.is_link and (is_its_own or not self._context.fits_any_project(claim.document)):
            signals.add(Signal.MUST_RESOLVE)
        elif claim.among_strangers:
            signals.add(Signal.FOREIGN)
        if mention.form == "drawn":
            signals.add(Signal.DRAWN)
        is_one_thing = Signal.EXACT in signals or (Signal.A_PLACE in signals and path in lookup.candidates)
        if held and is_one_thing and (is_needed(mention) or self._history.renamed_to(path)):
            signals.add(Signal.CONFIRMED)
        is_named = posixpath.basename(path) == posixpath.basename(mention.path)
        if path == former and not is_named and not has_wildcard(lookup.globs[0]):
            why = f"went with {path}"
        fix, remedy = repair(self._context, claim.document, lookup, path) if is_named else (None, "")
        return Account(f"`{mention.token}` {why}", gone_with(self._tree, path), frozenset(signals), remedy, fix)
