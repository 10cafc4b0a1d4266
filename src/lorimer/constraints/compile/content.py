"""Clauses that keep something out of the code."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lorimer.code.spans import Region
from lorimer.constraints.compile.command_lines import is_command
from lorimer.constraints.compile.constructs import BY_SPAN, DIRECTIVE, FUNCTIONS, VALUE, construct_of
from lorimer.constraints.compile.lexicon import Tag
from lorimer.constraints.compile.phrases import JOINTS, ParsedClause, Phrase
from lorimer.constraints.compile.scope import Patterns, narrowed, sample, wildcards
from lorimer.constraints.compile.setting import ClauseSetting, is_idle, slug, writing
from lorimer.constraints.compile.things import (
    CONSTRUCTS,
    DOCUMENTS,
    FILES,
    TESTS,
    Construct,
    without,
)
from lorimer.constraints.compile.tokens import Token
from lorimer.constraints.model import ContentConstraint

_VERBS = (Tag.USE, Tag.CALL, Tag.IMPORT, Tag.PUT, Tag.ADD, Tag.WRITE, Tag.READ, Tag.SILENCE, Tag.COMMIT, Tag.PASS)
_WORDS = (*_VERBS, Tag.SPAN, Tag.QUOTE, Tag.CONSTRUCT, Tag.COMMENTS, Tag.PACKAGE, Tag.PURPOSE, Tag.NEW, Tag.ARGUMENTS)
_POINTING = ("these files", "those files", "that file")
_NOT_ENGLISH = Construct("", (), r"[\u3040-\u9fff\uac00-\ud7af]{2}", "/* 수정 */ # 수정", (), Region.COMMENTS)


def _places(setting: ClauseSetting, adjuncts: list[Phrase]) -> tuple[Patterns, Patterns] | None:
    """Where it is banned, and where it is not."""
    clause, scope = setting.clause, setting.scope
    inside: Patterns = ()
    outside: Patterns = setting.allowed_files
    for phrase in [clause.subject, *adjuncts]:
        if phrase.role is Tag.IN and phrase.is_only(Tag.IMPORT):
            continue
        if (phrase.is_only() and phrase.role is not Tag.AFTER) or is_idle(phrase):
            continue
        place = scope.place(phrase, Tag.NEW, Tag.COMMENTS, Tag.COMMIT, Tag.TEXT, Tag.WRITE, Tag.EDIT)
        if place is None or phrase.role not in (None, Tag.IN, Tag.TO, Tag.EXCEPT, Tag.AFTER, Tag.FOR):
            return None
        is_general = phrase.has(Tag.HOLDER, Tag.COMMENTS) and phrase.role in (None, Tag.IN, Tag.TO)
        if not place and not is_general:
            return None
        if phrase.role is Tag.EXCEPT:
            outside += place
        elif not (is_general and phrase.has(Tag.OR, Tag.AND, Tag.COMMA) and set(place) <= set(DOCUMENTS)):
            is_a_list = clause.has(Tag.OR, Tag.ANYWHERE) and set(place) <= set(DOCUMENTS) and len(adjuncts) > 1
            inside = inside if is_a_list else narrowed(inside, place)
    return inside, outside


def _replacements(setting: ClauseSetting) -> Patterns:
    """The replacement is usually built on the very thing that it replaces, so its own file is left out."""
    scope = setting.scope
    files = [scope.path(span) for span in setting.wanted if "." in span or "/" in span.rstrip("/")]
    tokens = [token for token in setting.nearby if token.tag not in (Tag.FILLER, Tag.KIND, Tag.UNKNOWN)]
    pairs = [pair for pair in pairwise(tokens) if {token.tag for token in pair} & {Tag.USE, Tag.WITH, Tag.CALL}]
    used = [token.text for pair in pairs for token in pair if token.text in setting.wanted]
    names = [re.split(r"[.(]", span.rpartition("/")[2])[0] for span in used if "." not in scope.path(span)]
    own = [f"{name}.*" for name in names if name.isidentifier() and scope.has_module(name)]
    return tuple(
        dict.fromkeys(path for path in (*files, *own) if path and path[0] != "~" and path not in setting.topic)
    )


def _constraint(
    setting: ClauseSetting, name: str, construct: Construct, inside: Patterns, outside: Patterns
) -> ContentConstraint:
    clause = setting.clause
    is_named = any(path[0] != "!" for path in inside)
    paths = (
        inside if is_named and clause.has(Tag.SPAN) and "/" in inside[0][1:] else narrowed(setting.scope.base, inside)
    )
    if not is_named:
        paths = narrowed(paths, setting.topic)
    where = construct.where
    if where is Region.ANYWHERE and clause.has(Tag.COMMENTS) and not clause.has(Tag.HOLDER, Tag.FILES):
        where = Region.COMMENTS
    elif where is Region.ANYWHERE and clause.has(Tag.HOLDER) and not clause.has(Tag.FILES, Tag.ANYWHERE):
        outside += DOCUMENTS
    replacements = [path for path in _replacements(setting) if path not in inside]
    paths = wildcards((*narrowed(paths, construct.paths), *without((*outside, *replacements))))
    file = sample(paths, "ts")
    line = f"/* {construct.sample} */ # {construct.sample}" if where is not construct.where else construct.sample
    return ContentConstraint(
        id=slug("no", name)
        if slug(name)
        else slug("no", next((key for key, each in CONSTRUCTS.items() if each is construct), "code")),
        patterns=(construct.pattern, *construct.others),
        paths=tuple(dict.fromkeys(paths)),
        where=where,
        catches=(writing(file, line),),
        passes=(writing(file),),
    )


def _waivers(adjuncts: list[Phrase]) -> tuple[tuple[str, ...], list[Phrase]]:
    """What "without a `// SAFETY:` comment on the line above" asks for, and the other adjuncts."""
    for index, phrase in enumerate(adjuncts):
        spans = phrase.texts(Tag.SPAN)
        is_a_comment = len(spans) == 1 and (phrase.has(Tag.COMMENTS) or spans[0].startswith(("// ", "# ")))
        if (
            phrase.role in (Tag.WITHOUT, Tag.UNLESS)
            and is_a_comment
            and (text := re.split("[<…]|\\.\\.\\.", spans[0])[0].strip("/#* "))
        ):
            return (text,), adjuncts[:index]
    return (), adjuncts


def _is_too_common(clause: ParsedClause, span: str) -> bool:
    """A mild word against a call such as `.optional()` is about one library or one place, whichever the text is on."""
    found = re.fullmatch(r"\.?([a-z]+)\(\)", span)
    is_mild = clause.moods.get(Tag.NOT, "no") in ("no", "avoid", "don't", "do not") and not clause.with_role(
        Tag.IN, Tag.EXCEPT
    )
    return is_mild and found is not None and found[1] not in FUNCTIONS and span not in BY_SPAN


def _bans(setting: ClauseSetting, phrase: Phrase, adjuncts: list[Phrase]) -> Iterator[ContentConstraint]:
    waivers, adjuncts = _waivers(adjuncts)
    places = _places(setting, adjuncts)
    is_about_more = bool({"log", "install", "dependencies", "dependency", "deps"} & set(phrase.texts(Tag.PURPOSE)))
    is_passed_on = phrase.has(Tag.PASS) and not all(map(VALUE.fullmatch, phrase.texts(Tag.SPAN)))
    if places is None or not phrase.is_only(*_WORDS) or is_about_more or is_passed_on:
        return
    is_about_talk = not adjuncts and any(token.tag is Tag.TEXT for token in setting.reading.topics)
    permitted = [token.text for token in setting.reading.allowed]
    for token in phrase.things:
        if token.text in permitted and not setting.allowed_files:
            continue
        if _is_too_common(setting.clause, token.text):
            continue
        construct = construct_of(setting, token, phrase)
        if construct and not (construct.where is Region.ANYWHERE and is_about_talk):
            yield _constraint(setting, token.text, construct, *places).replace(unless=waivers)


def _confined(setting: ClauseSetting) -> Iterator[ContentConstraint]:
    """ "X may be used only in Y", and "only Y may use X"."""
    clause = setting.clause
    homes = [phrase for phrase in (clause.subject, *clause.with_role(Tag.IN)) if phrase.things]
    has_order = bool(clause.moods) or (bool(clause.core.tokens) and clause.core.tokens[0].tag in (*_VERBS, Tag.ONLY))
    is_limited = any(text.endswith(" to") for text in clause.texts(Tag.ONLY))
    if len(homes) != 1 or len(clause.adjuncts) > 1 or not has_order or not clause.core.is_only(*_WORDS):
        return
    is_other_use = (
        clause.core.has(Tag.ONLY) and clause.core.tokens[0].tag is not Tag.ONLY and not (clause.moods or is_limited)
    )
    home = setting.scope.place(homes[0])
    for token in clause.core.things:
        if home and not is_other_use and (construct := construct_of(setting, token, clause.core)):
            outside = (*home, *(() if home == FILES["tests"][1] else TESTS))
            yield _constraint(setting, token.text, construct, (), outside)


def _object_of(clause: ParsedClause) -> tuple[Phrase, list[Phrase]]:
    """ "Do not silence the compiler with X" bans X, and so does "never pass X to Y"."""
    core, means = clause.core, clause.with_role(Tag.WITH)
    if (core.has(Tag.SILENCE, Tag.SKIP) or core.texts(Tag.UNKNOWN) == ["cast"]) and means and not core.has(Tag.SPAN):
        return means[0], [phrase for phrase in clause.adjuncts if phrase is not means[0]]
    if core.has(Tag.PASS):
        return core, [phrase for phrase in clause.adjuncts if not (phrase.role is Tag.TO and phrase.is_only(Tag.SPAN))]
    if core.has(Tag.SILENCE) and not all(map(DIRECTIVE.fullmatch, core.texts(Tag.SPAN))):
        return Phrase(), []
    return core, clause.adjuncts


def _before_next_pair(contrast: Phrase) -> list[Token]:
    """In "use A instead of B, C instead of D", C is wanted."""
    joints = [index for index, token in enumerate(contrast.tokens) if token.tag in JOINTS]
    ends = [index for index in joints if Phrase(None, contrast.tokens[index:]).things]
    return contrast.tokens[: ends[-1]] if ends else contrast.tokens


def _contrasts(setting: ClauseSetting) -> Iterator[ContentConstraint]:
    """ "Use A, not B". Where A comes from limits nothing."""
    clause = setting.clause
    contrasts, core = clause.with_role(Tag.INSTEAD_OF), clause.core
    others = [phrase for phrase in clause.adjuncts if phrase not in contrasts]
    homes = [phrase for phrase in others if phrase.role is Tag.IN and phrase.is_only(Tag.SPAN, Tag.QUOTE)]
    homes = [
        phrase for phrase in homes if phrase.word == "from" or re.search(r"\.\w+$", "".join(phrase.texts(Tag.SPAN)))
    ]
    if core.has(Tag.IMPORT) and len(core.things) > 1 and homes:
        return  # in "import A and B from X, not Y", Y may have other things to give
    is_an_order = core.has(Tag.USE, Tag.IMPORT, Tag.CALL) and Tag.MAY not in clause.moods and not setting.mentions_names
    opens = core.tokens[:1] and core.tokens[0].tag is not Tag.UNKNOWN
    is_an_order = is_an_order or (
        core.has(Tag.ONLY) and not clause.moods and core.verbs <= {Tag.START} and len(core.texts(Tag.UNKNOWN)) <= 1
    )
    if is_an_order and (opens or core.has(Tag.ONLY)) and len(core.texts(Tag.UNKNOWN)) <= 2:
        verbs = [token for token in core.tokens if token.tag in (Tag.IMPORT, Tag.CALL)]
        for phrase in contrasts:
            tokens = phrase.tokens if phrase is contrasts[-1] else _before_next_pair(phrase)
            yield from _bans(setting, Phrase(None, [*verbs, *tokens]), [each for each in others if each not in homes])


def content_constraints(setting: ClauseSetting) -> Iterator[ContentConstraint]:
    clause, reading = setting.clause, setting.reading
    if reading.is_remark or (reading.is_example and is_command("".join(clause.texts(Tag.SPAN)))):
        return
    if any(token.text in _POINTING for token in setting.nearby) and not clause.with_role(Tag.IN):
        return  # the files that it means were named somewhere else
    if not setting.scope.base and any(token.tag is Tag.SPAN and token.text[:1] == "@" for token in reading.topics):
        return  # it speaks for a package, whose folder is not known
    if {"anywhere else", "everywhere else", "elsewhere"} & set(clause.texts(Tag.ANYWHERE)) and not _replacements(
        setting
    ):
        return
    if clause.is_ban:
        yield from _bans(setting, *_object_of(clause))
    elif clause.with_role(Tag.INSTEAD_OF):
        yield from _contrasts(setting)
    elif clause.texts(Tag.FORM) == ["english"] and clause.has(Tag.COMMENTS) and Tag.MAY not in clause.moods:
        if all(
            phrase.is_only(Tag.FORM, Tag.COMMENTS, Tag.WRITE, Tag.USE, Tag.HOLDER, Tag.TEXT)
            for phrase in clause.phrases
        ):
            yield _constraint(setting, "comments-but-in-english", _NOT_ENGLISH, (), ())
    elif clause.has(Tag.ONLY):
        yield from _confined(setting)
