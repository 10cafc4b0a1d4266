"""`semantic`: does the source keep the rules? What can be checked mechanically is; the rest is for a model."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lorimer.audit import gone_sentences
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import GENERAL, AuditedDocument, is_ours
from lorimer.audit.outline import Line
from lorimer.audit.tree import join, within
from lorimer.audit.unwritten import Unwritten
from lorimer.code.forbid import TooSlow
from lorimer.code.languages import is_code
from lorimer.code.spans import Region
from lorimer.constraints.content import covers, judge_text, literal_of
from lorimer.constraints.model import ContentConstraint, Judgement
from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.hosts.discover import classify
from lorimer.source.rules import parse_rule

CHECK = "semantic"
MAX_SHOWN = 10
_ASKED_FILES = 200
_EVERY = re.compile(
    r"(?:every|each) (?P<unit>package|module|crate|service|app|folder|directory)(?: (?:in|under) `?(?P<place>[\w./*-]+?)`?)? "
    r"(?:has|(?:must|should) (?:have|contain|include)|contains|needs|includes) (?:an? |its own )?`?(?P<file>[\w./-]*\.\w+|\w+file)`?(?: file)?",
    re.IGNORECASE,
)
_CONVENTION = re.compile(
    r"\b(?:must|always|never|should|do not|don't|every|all \w+ (?:are|use))\b|해야|금지|반드시|必ず|禁止|必须",
    re.IGNORECASE,
)
_EXEMPT = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e|scripts?|examples?|samples?|demos?|docs?|bench\w*|evals?|tools|bin|migrations|\.[\w-]+)/|[._]test\.|\.spec\.|(?:^|/)test_|\.config\.|\.min\.|(?:^|/)build\.rs$|\.d\.ts$"
)
_WAIVERS = (
    "noqa",
    "eslint-disable",
    "biome-ignore",
    "oxlint-disable",
    "nolint",
    "rubocop:disable",
    "[allow",
    "lorimer-ignore",
)
_CODE = r"(?:`[^`\s]{2,80}`|\w\.\w\w|\w\(\))"
_MAY_BAN = re.compile(
    rf"(?:\b(?:never|avoid|do not|don['’]t|must not)(?:\W+(?:use|call|import|leave)\w*)?|, not|instead of|rather than|(?:^\W*|: )no|不要使用|禁止使用|不得使用|请勿使用|而不是|代替)\W*?(?:\w+ )??[\w.]*{_CODE}"
    rf"|{_CODE}[^`.]{{0,24}}(?:forbidden|banned|prohibited|not allowed|금지|지 ?[마말않]|대신|禁止|使わない|使用しない|ではなく|の代わりに)",
    re.IGNORECASE,
)
_HINT = re.compile(r"never|avoid|no|n['’]t|instead|rather|forbid|bann|prohib|[\u3040-\ud7af]")
_UNSURE = re.compile(r"(?i)\b(?:new|add|adding|introduc\w+|existing|legacy|hard-?cod\w+)\b|❌")
"""Old code cannot break a rule about new code, a value that is not to be hard-coded is still defined somewhere, and a
list of mistakes is about the example above it."""
_NARROWED = re.compile(r"(?i)\bonly\b|\bin (?:the )?`\w+` (?:package|module|crate|class)\b")
"""It holds for a part of the code that no glob names."""
_ADVISED = re.compile(r"(?i)\buse `([^`]{4,}\(\))`[^`]* (?:instead of|rather than) ")
_ABOUT_TESTS = re.compile(r"(?i)\b(?:test|bench|mock)")
_MAX_SENTENCE = 160
_QUALIFIED = re.compile(r"(?i)\b(?:except|unless|only|allowed|okay|ok|fine)\b")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "build.gradle.kts")


@dataclass
class Convention:
    document: AuditedDocument
    line: int
    text: str


@dataclass
class _Ban:
    document: AuditedDocument
    line: int
    constraint: ContentConstraint
    """Its paths are rooted."""
    files: list[str]
    is_stated: bool = False
    """A sentence is about code that people write. A `forbid` pattern holds for every file that it selects."""


def check(context: AuditContext) -> list[Convention]:
    """Returns the conventions that only a model could judge."""
    left: list[Convention] = []
    bans: list[_Ban] = []
    for document in (d for d in context.documents if d.kind in GENERAL):
        lines = [line for line in context.outlines[document.path] if line.fence is None]
        stated = list(_stated_bans(context, document, lines))
        bans += [*_forbidden(context, document), *stated]
        checked = {ban.line for ban in stated}
        for line in (line for line in lines if line.text[:1] != "#" and line.number not in checked):
            if (
                not _each_has(context, document, line)
                and _CONVENTION.search(line.text)
                and _CONVENTION.search(line.without_code)
            ):
                left.append(Convention(document, line.number, line.text.strip()))
    _search(context, bans)
    gone_sentences.check(context)
    return left


def _ban(context: AuditContext, document: AuditedDocument, line: int, constraint: ContentConstraint) -> _Ban:
    """Its files are only narrowed roughly here, since few of them will hold what is banned."""
    everything = ["**"] if all(path[0] == "!" for path in constraint.paths) else []
    rooted = [glob.lower() for glob in globs.rooted_all([*everything, *constraint.paths])]
    places = [re.split(r"[*?\[\]\\]", glob) for glob in rooted if glob[0] != "!"]
    starts, ends = (tuple({parts[index] for parts in places}) for index in (0, -1))
    near = sorted({path for glob in rooted if glob[0] != "!" for path in context.tree.index.candidates(glob)})
    files = [path for path in near if (name := path.lower()).endswith(ends) and name.startswith(starts)]
    return _Ban(
        document, line, constraint.replace(paths=tuple(rooted)), [path for path in files if within(path, document.base)]
    )


def _forbidden(context: AuditContext, document: AuditedDocument) -> Iterator[_Ban]:
    if "forbid" not in document.parsed.meta:
        return
    from lorimer.source.constraints import forbidding

    try:
        constraints = forbidding(parse_rule("", document.path, document.text, []))
    except LorimerError:
        return  # the harness check reports it
    for constraint in constraints:
        ban = _ban(
            context, document, document.parsed.line_of("forbid"), constraint.replace(paths=tuple(document.patterns))
        )
        ban.files = [path for path in ban.files if not classify(path)]
        yield ban


def _excerpt(document: AuditedDocument, lines: list[Line], hits: list[Line]) -> str:
    """The lines that may ban some code, with their headings, introductions and neighbours. They keep their numbers."""
    groups, parents = {hit.group for hit in hits}, {text for hit in hits for text in (hit.parent, hit.header)}
    near = {hit.number + distance for hit in hits for distance in range(-2, 4)}
    kept = {
        line.number: line.text
        for line in lines
        if line.text[:1] == "#"
        or (line.group in groups and (line.item < 0 or line.number in near or line.text in parents))
    }
    return "\n".join(kept.get(number, "") for number in range(1, len(document.lines) + 1))


def _is_sure(constraint: ContentConstraint) -> bool:
    """A plain name may be something else in another file. A call, a member, an import or a keyword is not."""
    sentence, pattern = constraint.sentence, constraint.patterns[0]
    is_a_plain_name = pattern.startswith("(?<!") and pattern.endswith(r"\b") and literal_of(pattern).isidentifier()
    is_code_only = constraint.where in (Region.CODE, Region.CODE_AND_STRINGS)
    is_plain = len(sentence) <= _MAX_SENTENCE and not _UNSURE.search(sentence) and not _NARROWED.search(sentence)
    return is_code_only and not is_a_plain_name and is_plain


def _stated_bans(context: AuditContext, document: AuditedDocument, lines: list[Line]) -> Iterator[_Ban]:
    """Tests, scripts and examples count only where the rule names them."""
    hits = [line for line in lines if _HINT.search(line.text.lower()) and _MAY_BAN.search(line.text)]
    if not hits:
        return
    from lorimer.constraints.compile import Instructions, content_rules

    instructions = Instructions(document.path, _excerpt(document, lines, hits), document.patterns, document.base)
    numbers = {hit.number for hit in hits} | {hit.number - 1 for hit in hits if hit.wraps}
    on_tests = {line.number for line in lines if any(map(_ABOUT_TESTS.search, line.sections[-1:]))}
    for rule in (rule for rule in content_rules(instructions, context.reader.files) if rule.line in numbers):
        for constraint in rule.constraints:
            if not isinstance(constraint, ContentConstraint) or not _is_sure(constraint):
                continue
            ban = _ban(context, document, rule.line, constraint)
            places = [glob for glob in ban.constraint.paths if glob[0] != "!"]
            if not (document.patterns or any(map(_EXEMPT.search, places))):
                if rule.line in on_tests:
                    continue
                ban.constraint = ban.constraint.replace(paths=(*ban.constraint.paths, "!**/tests/**/*"))
                ban.files = [path for path in ban.files if not _EXEMPT.search(path)]
            ban.files = list(filter(is_code, ban.files))
            ban.is_stated = True
            yield ban


def _search(context: AuditContext, bans: list[_Ban]) -> None:
    """Reads each file once, however many rules there are. A rule that two documents state is reported once."""
    words = [[literal_of(pattern) for pattern in ban.constraint.patterns] for ban in bans]
    files = dict.fromkeys(path for ban in bans for path in ban.files)
    holding = context.reader.containing(sorted({word for each in words for word in each}), filter(is_ours, files))
    unwritten = Unwritten(context.now)
    searched: set[tuple[tuple[str, ...], str]] = set()
    for ban, needed in zip(bans, words, strict=True):
        candidates = {path for word in needed for path in holding.get(word, [])}
        paths = [path for path in ban.files if path in candidates and covers(ban.constraint, path)]
        paths = [path for path in paths if not (ban.is_stated and path in unwritten)]
        try:
            unseen = [path for path in paths if (ban.constraint.patterns, path) not in searched]
            searched.update((ban.constraint.patterns, path) for path in unseen)
            texts = ((path, context.reader.read(path, keep=False) or "") for path in unseen)
            _report(context, ban, [found for path, text in texts for found in _violations(ban.constraint, path, text)])
        except TooSlow as slow:
            context.report(CHECK, "unknown", ban.document.path, ban.line, f"the pattern `{slow}` is too slow to check")


def _violations(constraint: ContentConstraint, path: str, text: str) -> list[Judgement]:
    """A linter's waiver holds here too, unless the rule is against that waiver."""
    waivers = [waiver for waiver in _WAIVERS if waiver not in "".join(constraint.patterns).replace("\\", "")]
    waivable = constraint.replace(unless=(*constraint.unless, *waivers))
    found = [judgement for judgement in judge_text(waivable, path, "", text) if judgement.is_broken]
    # The replacement is usually built on the very thing that it replaces.
    names = "|".join(re.findall(r"`(\w+)", constraint.sentence))
    is_the_replacement = found and names and re.search(rf"\b(?:def|func|function|fn|class) (?:{names})\b", text)
    if is_the_replacement or not found:
        return []
    if not (advised := _ADVISED.search(constraint.sentence)):
        return found
    lines = text.split("\n")
    # So may be a use of it: `WithCancel(t.Context())` keeps "use `t.Context()` instead of `WithCancel`".
    return [each for each in found if advised[1] not in lines[each.line - 1]]


def _was_broken_when_written(context: AuditContext, ban: _Ban, found: list[Judgement]) -> bool:
    """Then its writer knew of exceptions, or meant it for less than its words say."""
    line = ban.document.lines[ban.line - 1]
    written = context.writing.last_changed(ban.document.path, line) if context.history.is_long else None
    if written is None:
        return False
    then = context.at(written)
    today = list(dict.fromkeys(judgement.path for judgement in found))[:_ASKED_FILES]
    # A file that was not there yet may have been in another folder.
    moved = (other for path in today if not then.is_file(path) for other in then.ending(posixpath.basename(path)))
    paths = [*today, *(path for path in moved if path not in context.tree)][: 2 * _ASKED_FILES]
    then.prefetch(paths)
    return any(_violations(ban.constraint, path, then.read(path) or "") for path in paths)


def _report(context: AuditContext, ban: _Ban, found: list[Judgement]) -> None:
    file, rule = ban.document.path, ban.constraint.sentence.replace("**", "").rstrip(".。")
    if found and ban.is_stated and _was_broken_when_written(context, ban, found):
        return
    # Code that has grown under a sentence has exceptions that the sentence does not give.
    is_doubtful = ban.is_stated and context.history.is_long
    more = f" ({len(found)} places in all)" if len(found) > 1 else ""
    for judgement in found[:MAX_SHOWN]:
        message = f"`{judgement.match}` breaks the rule at {file}:{ban.line}: {rule}{more}"
        row, related = context.reader.row_of[file], (file, ban.line)
        context.report(
            CHECK,
            "advice" if is_doubtful else "error",
            judgement.path,
            judgement.line,
            message,
            row,
            cause=f"{file} {rule}",
            related=related,
            confidence="low" if is_doubtful else "high",
        )


def _each_has(context: AuditContext, document: AuditedDocument, line: Line) -> bool:
    """Checks "every package has a README.md", which no constraint can say. Returns whether the line said that."""
    if not re.search(r"(?i)every|each", line.text) or _QUALIFIED.search(line.text):
        return False
    text = re.sub(r"\*\*|__(?!\w*__)", "", line.text[max(0, line.item) :]).strip()
    sentences = [part.strip(" .!。") for part in re.split(r"(?<=[.!。;])\s+|;| [-–—] ", text)]
    checked = [sentence for sentence in sentences if _every(context, document, line, sentence)]
    return bool(checked)


def _every(context: AuditContext, document: AuditedDocument, line: Line, sentence: str) -> bool:
    found, tree = _EVERY.fullmatch(sentence), context.tree
    if not found:
        return False
    place = join(document.base, (found["place"] or found["unit"].lower() + "s").rstrip("/*"))
    if place in tree.children:
        units = [
            path
            for name in tree.children[place]
            if (path := join(place, name)) in tree.children and name[0] not in "._"
        ]
    elif found["place"] or found["unit"].lower() not in ("package", "crate"):
        return False
    else:
        marks = ("__init__.py",) if found["file"].endswith(".py") else _MANIFESTS
        units = [
            posixpath.dirname(p)
            for name in marks
            for p in tree.by_name.get(name, [])
            if "/" in p and within(p, document.base) and is_ours(p) and not _EXEMPT.search(p)
        ]
    if lacking := sorted({unit for unit in units if join(unit, found["file"]) not in tree}):
        message = (
            f"{', '.join(lacking[:MAX_SHOWN])} {'has' if len(lacking) == 1 else 'have'} no `{found['file']}`: "
            f"{sentence}"
        )
        context.report(
            CHECK, "error", document.path, line.number, message, tree.row, cause=f"{document.path} {sentence}"
        )
    return True
