"""Words that place a name in another project, or among the branches."""

import re
from collections.abc import Iterator

from lorimer.audit.claims.model import Signal
from lorimer.audit.wording.surroundings import Surroundings

_OTHER_PROJECT = re.compile(
    r"\b(?:their|user'?s'?|consumer'?s?|target|downstream|upstream|other|another|sibling|separate|external|generated|new"
    r"|client'?s) (?:own )?(?:project|repo\w*|app\w*|workspace|machine|checkout|codebase)s?\b"
    r"|`[\w.]+[/-][\w./-]+` (?:\w+ )?repo|\bthe (?:docs|examples|website|infra) repo"
    r"|\bin the (?!(?:main|same|current|whole|entire|full|git|root|local|source|project|public)\b)"
    r"\w+ repo(?:sitory)?\b(?! root)"
    r"|\bthe [\w.-]+/[\w.-]+ repo|\b(?!this|the|our)\w+ repo(?:sitory)?'s",
    re.IGNORECASE,
)
_IN_THEIRS = re.compile(
    rf"\b(?:in|inside|within) (?:the |an? |each |that )?(?:{_OTHER_PROJECT.pattern})", re.IGNORECASE
)
_REPOSITORY_IN_TITLE = re.compile(r"/ \([\w-]+/[\w-]+\)")
_NAMING_BRANCHES = re.compile(r"(?i)(?=.*\bbranch)(?=.*\b(?:prefix|nam(?:e[sd]?|ing)\b|start\w* with))")


def signals(around: Surroundings) -> Iterator[Signal]:
    line = around.line
    is_a_branch = re.fullmatch(r"[\w-]+/", around.name) and _NAMING_BRANCHES.match(around.sentence)
    if is_a_branch or _IN_THEIRS.search(around.clause.before):
        yield Signal.NOT_ABOUT_HERE
    is_under_another = any(map(_REPOSITORY_IN_TITLE.search, line.sections[-1:]))
    if is_under_another or _OTHER_PROJECT.search(line.text if line.fence is None else line.lead):
        yield from (Signal.FOREIGN, Signal.RECOUNTED)
