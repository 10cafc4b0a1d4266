"""Claims that a rule's own `paths:` select a file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lorimer.audit import fixes
from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.outline import Line
from lorimer.audit.paths.check import CHECK
from lorimer.audit.paths.former import gone_with
from lorimer.audit.paths.repair import is_plain_move
from lorimer.core import globs
from lorimer.core.finding import Fix
from lorimer.core.wildcard import has_wildcard


@dataclass(eq=False)
class PatternClaim(Claim):
    pattern: str
    fixed: str
    """The file or folder before its first wildcard."""
    has_live_sibling: bool


def _fixed_part(pattern: str) -> str:
    glob = globs.rooted(pattern)[0]
    glob = glob.removeprefix("**/") if pattern.endswith("/**") else glob
    return posixpath.dirname(re.split(r"[*?\[]", glob)[0]) if has_wildcard(glob) else glob


class PatternClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._tree = context.tree
        self._history = context.history

    def claims(self, document: AuditedDocument) -> Iterator[PatternClaim]:
        """Only those that select nothing."""
        patterns = [pattern for pattern in document.patterns if pattern[0] != "!"]
        dead = [pattern for pattern in patterns if not any(self._tree.selected(globs.rooted(pattern)))]
        head, first = document.lines[: document.parsed.body_line - 1], document.patterns_line
        for pattern in dead:
            fixed = _fixed_part(pattern)
            if fixed and self._tree.is_ignored(fixed):
                continue
            name = (fixed or pattern.strip("/*")).rpartition("/")[2]
            number = next((n for n, text in enumerate(head, 1) if n >= first and name in text), first)
            # The rest of its line is other patterns, and no wording.
            line = Line(number, document.lines[number - 1], (), 0, fence="yaml")
            yield PatternClaim(document, line, 0, len(line.text), name, pattern, fixed, len(dead) < len(patterns))

    def test(self, claims: Sequence[PatternClaim], at: Moment) -> list[Answer]:
        if at.commit is None:
            return [Truth.FALSE for _ in claims]
        return [self._selected_at(claim, at) for claim in claims]

    def _selected_at(self, claim: PatternClaim, at: Moment) -> Answer:
        former = self._history.deleted.selected(globs.rooted(claim.pattern))
        return next((Witness(path) for path in former if at.is_file(path)), Truth.FALSE)

    def explain(self, claim: PatternClaim, held: Witness | None) -> Account | None:
        tree, fixed, glob = self._tree, claim.fixed, globs.rooted(claim.pattern)[0]
        # A rule that does load may list, to be safe, files that this project has not got.
        is_spare = claim.has_live_sibling and self._history.is_long
        is_missing = bool(fixed) and fixed not in tree
        if is_spare and not is_missing and has_wildcard(glob.rpartition("/")[2]):
            return None
        changed = "." in glob.rpartition("/")[2] and any(tree.selected([glob.rpartition(".")[0] + ".*"]))
        is_beside_others = is_missing and posixpath.dirname(fixed) in tree.children
        is_dormant = not fixed and self._history.is_long  # a rule for a language that is not used yet
        signals = set() if claim.has_live_sibling or is_dormant else {Signal.WEAK_EVIDENCE}
        if is_missing and fixed in self._history.deleted:
            signals |= {Signal.EXISTED_ONCE, Signal.EXACT}
        elif (is_beside_others and not is_spare) or (fixed and changed and len(claim.document.patterns) == 1):
            signals.add(Signal.STRONG_EVIDENCE)
        elif claim.has_live_sibling and not fixed:
            signals.add(Signal.AMBIGUOUS)
        cause = gone_with(tree, fixed) if is_missing else f"patterns of {claim.document.path}"
        message = f"the rule's pattern `{claim.pattern}` matches no file"
        return Account(message, cause, frozenset(signals), fix=self._renaming(claim) if is_missing else None)

    def _renaming(self, claim: PatternClaim) -> Fix | None:
        """Without it, a fix of the rule's text would leave a rule that never loads."""
        old, line = claim.fixed, claim.line
        new = self._history.renamed_to(old) if old in self._history.deleted else None
        if not new or line.text.count(old) != 1:
            return None
        return fixes.replace_token(
            line.number, line.text.index(old), old, new, safe=is_plain_move(self._context, old, new)
        )
