"""The grammar. A clause is a mood, a core of verbs and objects, and adjuncts such as a place, a time or an exception.

Order matters little, so the same rules read English, Korean, Japanese and Chinese.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from lorimer.constraints.compile.lexicon import IMPERATIVES, Tag
from lorimer.constraints.compile.phrases import JOINTS, MOODS, ROLES, THINGS, VERBS, ParsedClause, Phrase
from lorimer.constraints.compile.segments import MAX_GLOSS, meaningful, segments_of, without_asides
from lorimer.constraints.compile.tokens import Token, tokens_of

_NOUNS = THINGS | JOINTS | {Tag.HOLDER, Tag.ROOT, Tag.UNKNOWN, Tag.COMMENTS, Tag.PACKAGE, Tag.BRANCH, Tag.ARGUMENTS}


def _says_something(adjunct: Phrase) -> bool:
    """ "In it" and "for agents" do not, but "for this" does."""
    is_empty = adjunct.is_only(Tag.IT) if adjunct.role is Tag.IN else adjunct.role is Tag.FOR and adjunct.is_only()
    return not is_empty or adjunct.has(Tag.EVERY, Tag.ANYWHERE)


def _share_adjuncts(first: ParsedClause, second: ParsedClause) -> None:
    """What ends "run A and fix B before committing", or "never A or B unless asked", holds for both clauses."""
    if second.is_ban and second.moods[Tag.NOT] == "or":
        first.adjuncts += second.with_role(Tag.UNLESS, Tag.WITHOUT, Tag.AFTER, Tag.BEFORE, Tag.FOR)
        first.moods |= {tag: word for tag, word in second.moods.items() if tag is Tag.HEDGE}
    elif second.joint is Tag.AND and first.core.has(Tag.RUN) and not (first.is_ban or second.is_ban):
        first.adjuncts += [] if first.with_role(Tag.BEFORE, Tag.AFTER) else second.with_role(Tag.BEFORE)


def _names_a_place(token: Token) -> bool:
    return token.tag in (Tag.HOLDER, Tag.FILES) or (token.tag is Tag.SPAN and token.text.endswith(("/", "*")))


def _share_subject(first: ParsedClause, second: ParsedClause) -> None:
    """In "`core/` stays pure and never imports X", the ban holds only in `core/`."""
    if second.joint is Tag.AND and second.is_ban and not second.subject.tokens and not first.is_ban:
        second.subject = Phrase(None, list(takewhile(_names_a_place, first.subject.tokens or first.core.tokens)))


class _Parser:
    """Reads one segment, which may hold several clauses."""

    def __init__(self, joint: Tag | None, tokens: list[Token]) -> None:
        self.clauses = [ParsedClause(joint)]
        self._tokens = tokens
        self._open: Phrase | None = None
        self._before_mood: int | None = None

    @property
    def _clause(self) -> ParsedClause:
        return self.clauses[-1]

    def parse(self) -> list[ParsedClause]:
        is_behind = False
        for index, token in enumerate(self._tokens):
            if token.tag is Tag.BEHIND:
                is_behind = True
            elif is_behind:
                is_behind = False
                self._close_behind(token.tag)
            else:
                self._take(token, self._tokens[index + 1 : index + 12])
        self._finish()
        for second, first in pairwise(reversed(self.clauses)):
            _share_adjuncts(first, second)
            _share_subject(first, second)
        return self.clauses

    def _take(self, token: Token, rest: list[Token]) -> None:
        clause, tag, ahead = self._clause, token.tag, [each.tag for each in rest]
        phrase = self._open or clause.core
        if tag is Tag.CLOSE:
            self._open = None
        elif tag in MOODS:
            self._mood(token, ahead)
        elif tag in ROLES:
            self._start_adjunct(token, phrase, ahead)
        elif tag in JOINTS and self._starts_clause(tag, rest):
            self._next_clause(tag, ahead)
        elif tag is Tag.COMMA and self._open and not self._continues_list(ahead):
            self._open = None
        elif tag in VERBS and self._open and not token.text.endswith("ing") and self._ends_adjunct(tag):
            self._open = None
            clause.core.tokens.append(token)
        elif (
            tag is Tag.SPAN
            and phrase.tokens[-1:]
            and phrase.tokens[-1].tag is Tag.SPAN
            and token.text[:1] != "-"
            and self._before_mood != len(phrase.tokens)
        ):
            phrase.tokens += [Token(Tag.UNKNOWN, ""), token]  # two spans with no joint play different parts
        else:
            phrase.tokens.append(token)

    def _ends_adjunct(self, verb: Tag) -> bool:
        """As in "before committing run X", and in "a change to X needs Y"."""
        phrase = self._open
        if verb is Tag.NEED and phrase and phrase.role in (Tag.IN, Tag.TO):
            return True
        if not phrase or not phrase.tokens or phrase.tokens[-1].tag in JOINTS or self._clause.core.verbs:
            return False
        if verb in (Tag.COMMIT, Tag.PUSH, Tag.FINISH):
            return False
        return bool(phrase.verbs) or phrase.role is not Tag.AFTER or verb is not Tag.EDIT

    def _mood(self, token: Token, ahead: list[Tag]) -> None:
        clause, tag = self._clause, token.tag
        latest = (self._open or clause.core).tokens[-1:]
        follows_a_choice = bool(clause.core.verbs or (clause.core.things and latest and latest[0].tag in JOINTS))
        if token.text in ("never", "no") and not clause.is_ban and follows_a_choice and set(ahead[:1]) & THINGS:
            self._open = Phrase(Tag.INSTEAD_OF)
            clause.adjuncts.append(self._open)
            return
        is_waived = clause.is_ban and token.text in ("required", "mandatory")
        if is_waived or (tag is Tag.NOT and Tag.MAY in clause.moods):
            tag = Tag.HEDGE
        if not clause.moods or (tag is not Tag.NOT and not clause.core.verbs and set(ahead[:1]) & VERBS):
            self._before_mood = len(clause.core.tokens)
        clause.moods.setdefault(tag, token.text)
        self._open = None

    def _start_adjunct(self, token: Token, phrase: Phrase, ahead: list[Tag]) -> None:
        """ "Files in X" and "changes to X" are X."""
        last = phrase.tokens[-1].tag if phrase.tokens else None
        holds = (
            last in (Tag.HOLDER, Tag.CHANGES)
            or (last is Tag.EDIT and token.tag is Tag.TO)
            or (phrase.has(Tag.NEW) and phrase.has(Tag.EVERY))
        )
        holds = holds or (last is Tag.EDIT and phrase.role is Tag.WITHOUT)
        is_open = not phrase.things or any(each.tag in JOINTS for each in phrase.tokens[-2:-1])
        if token.tag in (Tag.IN, Tag.TO) and holds and is_open and ahead[:1] == [Tag.SPAN]:
            return
        if token.tag is Tag.IN and ahead[:1] == [Tag.NUMBER]:
            phrase.tokens.append(Token(Tag.LIMIT, token.text))
        elif (
            token.tag is Tag.IN
            and phrase.role in (Tag.EXCEPT, Tag.IN)
            and not phrase.things
            and last in (None, *JOINTS)
        ):
            return
        else:
            self._open = Phrase(token.tag, word=token.text)
            self._clause.adjuncts.append(self._open)

    def _close_behind(self, role: Tag) -> None:
        clause = self._clause
        if self._open:
            if self._open.role is Tag.IN:
                self._open.role = role
            self._open = None
            return
        tokens = clause.core.tokens
        start = 0
        if role not in (Tag.BEFORE, Tag.AFTER):
            start = len(tokens)
            while start and tokens[start - 1].tag in _NOUNS | {Tag.COMMIT, Tag.REQUEST}:
                start -= 1
        if tokens[start:]:
            clause.adjuncts.append(Phrase(role, tokens[start:]))
            del tokens[start:]

    def _continues_list(self, ahead: list[Tag]) -> bool:
        phrase = self._open
        if not phrase or not ahead or (ahead[0] is Tag.AND and set(ahead[1:2]) & (VERBS | MOODS)):
            return False
        if self._clause.core.verbs or self._clause.moods:
            return ahead[0] not in VERBS - {Tag.COMMIT, Tag.PUSH}
        end = next((index for index, tag in enumerate(ahead) if tag not in THINGS | JOINTS), len(ahead))
        return bool(phrase.things) and end > 0 and (ahead[end - 1] is Tag.COMMA or ahead[0] in JOINTS)

    def _starts_clause(self, joint: Tag, rest: list[Token]) -> bool:
        clause, core = self._clause, self._clause.core
        following = [token for token in rest if token.tag not in (Tag.INSTEAD, Tag.ONLY, Tag.DIRECTLY, *JOINTS)]
        if clause.is_ban and core.things and joint is Tag.COMMA and rest and rest[0].tag is Tag.ONLY:
            return True
        if not following or (len(rest) == 1 and rest[0].tag is Tag.MUST):
            return False
        first, second = following[0], [token.tag for token in following[1:2]]
        is_an_order = bool(core.verbs or clause.moods)
        if first.tag in MOODS and not is_an_order:
            is_a_description = core.has(Tag.UNKNOWN, Tag.GENERATED, Tag.ONLY) or bool(set(second) & VERBS)
            return bool(core.tokens) and is_a_description and not (core.things and set(second) & THINGS)
        if not is_an_order or not (clause.adjuncts or not core.is_only(*VERBS)):
            return False
        if first.tag in MOODS:
            return clause.is_ban or first.text not in ("never", "no") or not set(second) & THINGS
        if first.tag in THINGS:
            if core.things and core.tokens[-1].tag in VERBS and joint is not Tag.OR and not self._open:
                return True  # the verb came last, so the clause is whole
            has_its_own_time = bool(self._open and self._open.verbs) and Tag.BEFORE in second
            return has_its_own_time or (
                clause.is_ban and joint is Tag.COMMA and self._before_mood == len(core.tokens) and not self._open
            )
        if first.tag is Tag.UNKNOWN and first.text in IMPERATIVES:
            return joint is not Tag.OR and (bool(core.things) or not clause.is_ban)
        if joint is Tag.OR and core.things and core.tokens[-1].tag in VERBS:
            return False
        if first.tag not in VERBS or (self._open and self._open.verbs and joint is not Tag.COMMA):
            return False
        if self._open and first.tag in (Tag.COMMIT, Tag.PUSH):
            return False
        return clause.is_ban or first.tag not in {*core.verbs, Tag.PASS}

    def _next_clause(self, joint: Tag, ahead: list[Tag]) -> None:
        """A ban reaches over "never run A, edit B, or commit C"."""
        self._finish()
        is_a_series = any(tag is Tag.OR and following in VERBS for tag, following in pairwise([joint, *ahead]))
        is_ban = self._clause.is_ban and (joint is Tag.OR or (joint is Tag.COMMA and is_a_series))
        subject = Phrase(None, list(self._clause.subject.tokens) if is_ban else [])
        self.clauses.append(ParsedClause(joint, {Tag.NOT: "or"} if is_ban else {}, subject))
        self._open, self._before_mood = None, None

    def _finish(self) -> None:
        clause, tokens = self._clause, self._clause.core.tokens
        cut = self._before_mood or next((index for index, token in enumerate(tokens) if token.tag is Tag.NEED), 0)
        before, after = Phrase(None, tokens[:cut]), Phrase(None, tokens[cut:])
        if cut and (after.things or after.has(Tag.NEED)):
            clause.subject, clause.core = before, after
        clause.adjuncts = list(filter(_says_something, clause.adjuncts))
        if clause.is_ban and clause.core.has(Tag.ONLY) and not clause.core.has(Tag.COMMA):
            clause.moods[Tag.HEDGE] = "not only"
        if clause.is_ban and not (clause.core.has(Tag.UNKNOWN) and before.has(Tag.UNKNOWN)):
            clause.core.tokens = list(_known_conjuncts(clause.core.tokens))


def _known_conjuncts(tokens: list[Token]) -> Iterator[Token]:
    """ "Never commit secrets or `.env`" bans `.env`, whatever secrets are."""
    conjuncts: list[list[Token]] = [[]]
    for token in tokens:
        if token.tag in JOINTS:
            conjuncts.append([])
        conjuncts[-1].append(token)
    has_choice = any(token.tag is Tag.OR for token in tokens) and bool(Phrase(None, tokens).things)
    for conjunct in conjuncts:
        phrase = Phrase(None, conjunct)
        is_vague = (
            has_choice and phrase.has(Tag.UNKNOWN) and not phrase.has(Tag.SPAN) and len(conjunct) <= MAX_GLOSS + 1
        )
        yield from (token for token in conjunct if not is_vague or (token.tag in VERBS and token is tokens[0]))


def clauses_of(text: str) -> list[ParsedClause]:
    segments = segments_of(without_asides(meaningful(tokens_of(text))))
    return [clause for joint, tokens in segments if tokens for clause in _Parser(joint, tokens).parse()]
