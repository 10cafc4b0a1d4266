"""The default branch under its former name. A clone has no history of branches, but its CI workflows do."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from lorimer.audit.claims.model import Account, Answer, Claim, Truth, Witness
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment

_NAME = re.compile(r"(?<![\w.-])(?:main|master|develop|dev|trunk)(?![\w/-]|\.\w)")
_BEFORE = re.compile(r"(?:\borigin[/ ]|--base[ =]|\bgit (?:checkout|switch|rebase|merge|diff|log)\b[\w =-]* )$")
_TOWARDS = re.compile(
    r"(?i)\b(?:push|merg|commit|rebas|branch|PR|pull request)\w*(?: \w+)? (?:to|into|onto|from|off|against) $"
)
_ABOUT_BRANCHES = re.compile(r"(?i)branch|\bPRs?\b|pull request|\b(?:merge|push|rebase|commit)|브랜치|ブランチ|分支")
_OTHER_REPOSITORY = re.compile(r"://|\bupstream\b|\b(?:of|in|from) `?(?!origin/)[\w-]+/[\w.-]+")
_TRIGGER = re.compile(r"\bbranches:[ \t]*(\S.*|(?:\n[ \t]*[-#].*)+)")


class DefaultBranch:
    check = "fact_holds"

    def __init__(self, context: AuditContext) -> None:
        self._context = context

    def claims(self, document: AuditedDocument) -> Iterator[Claim]:
        if not self._context.instructs(document) or document.is_shipped:
            return
        for line in self._context.outlines[document.path]:
            named = list(_NAME.finditer(line.text))
            if len({found[0] for found in named}) != 1 or _OTHER_REPOSITORY.search(line.text):
                continue
            for found in named:
                before, after = line.text[: found.start()], line.text[found.end() :]
                is_quoted = before.endswith(("`", " ")) and after.startswith(("`", " branch"))
                is_quoted &= found[0] != "dev" or "branch" in line.text  # it is also a script and a server
                is_plain = _TOWARDS.search(before) and re.match(r"[.,;)]|$", after)
                if _BEFORE.search(before) or is_plain or (is_quoted and _ABOUT_BRANCHES.search(line.text)):
                    yield Claim(document, line, *found.span(), found[0])
                    break

    @cached_property
    def _remote_head(self) -> str:
        target = self._context.reader.git("for-each-ref", "--format=%(symref)", "refs/remotes/origin/HEAD")
        return (target or "").strip().removeprefix("refs/remotes/origin/")

    def _built(self, at: Moment) -> dict[str, str]:
        """Each usual name that starts a workflow, with that workflow."""
        paths = at.children(".github/workflows")
        at.prefetch(paths)
        return {name: path for path in paths for name in _NAME.findall(" ".join(_TRIGGER.findall(at.read(path) or "")))}

    @cached_property
    def _in_steps(self) -> set[str]:
        now = self._context.now
        texts = (now.read(path) or "" for path in now.children(".github/workflows"))
        return {name for text in texts for name in re.findall(r"\b(?:origin|refs/heads)/(\w+)", text)}

    def test(self, claims: Sequence[Claim], at: Moment) -> list[Answer]:
        built = self._built(at)
        otherwise = Truth.FALSE if built else Truth.UNCLEAR
        return [Witness(built[claim.name], claim.name) if claim.name in built else otherwise for claim in claims]

    def explain(self, claim: Claim, held: Witness | None) -> Account | None:
        if held is None or claim.name == self._remote_head:
            return None
        built = self._built(self._context.now)
        current = self._remote_head if self._remote_head in built else min(built)
        if f"`{current}`" in claim.document.text and claim.name in self._in_steps:
            return None  # each has a part, as when releases go from one to the other
        return Account(f"CI has moved from the branch `{claim.name}` to `{current}`", f"branch {claim.name}")
