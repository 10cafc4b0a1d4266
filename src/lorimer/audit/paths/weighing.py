"""How much history and today's files show against a missing path, as signals."""

import re

from lorimer.audit.claims.model import Signal
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument
from lorimer.audit.paths.evidence import (
    PathEvidence,
    is_ambiguous,
    is_misplaced,
    is_needed,
    is_output,
    is_stated_to_exist,
)
from lorimer.audit.paths.excuses import Excuses
from lorimer.audit.paths.mentions import CODE, Mention
from lorimer.audit.paths.resolve import Lookup
from lorimer.audit.tree import within
from lorimer.audit.wording.samples import is_placeholder
from lorimer.core.wildcard import has_wildcard

_KEEPS = re.compile(r"(?i)\b(?:update|append to|record in|log to|write to) `?$")


class Scales:
    def __init__(self, context: AuditContext, excuses: Excuses) -> None:
        self._context = context
        self._tree = context.tree
        self._history = context.history
        self._excuses = excuses

    def of_history(self, document: AuditedDocument, lookup: Lookup, path: str) -> set[Signal]:
        mention = lookup.mention
        is_exact = any(within(candidate, path) for candidate in lookup.candidates) or has_wildcard(lookup.globs[0])
        signals = set()
        if lookup.found:
            signals.add(Signal.RESOLVES_ELSEWHERE)
        if is_ambiguous(document, lookup, is_exact=is_exact):
            signals.add(Signal.AMBIGUOUS)
        if path not in lookup.candidates and is_exact and not has_wildcard(lookup.globs[0]):
            return signals  # only a folder above it was ever there
        # A pattern that matched nothing when it was written is about what may come.
        if is_output(self._tree, lookup) or (
            has_wildcard(lookup.globs[0]) and (document.kind not in ("root", "rules") or "<" in mention.path)
        ):
            return signals
        if mention.token.startswith("/") and not mention.extension:
            return signals  # as often a route
        if "/" in mention.path or mention.is_link or mention.form == "drawn" or (is_exact and document.base):
            is_sure = is_exact or (mention.extension and (mention.is_link or not self._history.is_long))
            if is_sure and not self._excuses.may_come_back(document, mention, path):
                signals.add(Signal.EXISTED_ONCE)
            if is_exact and mention.extension:
                signals.add(Signal.EXACT)
        elif not is_exact and mention.extension not in CODE:
            signals.add(Signal.BY_NAME_ONLY)
            if mention.extension != "md" and self._history.is_long:  # a run or a release makes such files too
                signals.add(Signal.AMBIGUOUS)
        elif mention.extension in CODE and not is_placeholder(mention.path):
            signals.add(Signal.WEAK_EVIDENCE)
        return signals

    def of_today(self, document: AuditedDocument, mention: Mention, evidence: PathEvidence) -> set[Signal]:
        if evidence.is_misspelled:
            return {Signal.STRONG_EVIDENCE}
        is_aside = document.kind == "skills" and mention.form == "prose" and self._history.is_long
        # A command that is meant for any project attaches each usual file that it may find.
        is_aside |= document.kind == "commands" and mention.form == "import" and "/" not in mention.path
        if not evidence.strong or is_aside or self._excuses.need_never_have_existed(mention, evidence.path):
            return set()
        if self._excuses.is_spelled_in_code(mention):
            return set()
        if is_misplaced(self._tree, evidence.path):
            return {Signal.STRONG_EVIDENCE, Signal.EXACT}
        signals = self._of_wording(document, mention, evidence.path)
        is_its_own = document.kind == "skills" and mention.extension and within(evidence.path, document.folder)
        return signals | {Signal.SKILLS_OWN} if is_its_own and signals else signals

    def _of_wording(self, document: AuditedDocument, mention: Mention, path: str) -> set[Signal]:
        """A line that was never true, and has stood through a long history, often tells of what is yet to be made."""
        if self._history.is_long and not mention.is_link and self._excuses.is_imagined(document, mention):
            return set()
        is_settled = self._history.is_long and self._context.writing.last_changed(document.path, mention.line.text)
        if not is_settled or mention.is_link or is_needed(mention) or self._excuses.is_a_slip(path):
            return {Signal.STRONG_EVIDENCE}
        if not mention.extension and re.search(r"\w\.\w+$", mention.token):
            return set()  # a type of file that programs write, and people do not
        speaks_for_it = document.kind in GENERAL or within(path, document.folder)
        # A folder, or a page that the reader keeps, is made when it is first needed.
        is_kept = mention.extension == "md" and _KEEPS.search(mention.line.text, 0, mention.start)
        if speaks_for_it and is_stated_to_exist(mention) and mention.extension and not is_kept:
            return {Signal.STRONG_EVIDENCE}
        is_placed = "/" in mention.token and (mention.extension or mention.token.endswith("/"))
        return {Signal.WEAK_EVIDENCE} if is_placed and (speaks_for_it or is_stated_to_exist(mention)) else set()
