"""Content constraints and rules' `forbid` patterns. Known text is judged before it is written, any other after."""

from __future__ import annotations

from lorimer.code.forbid import TooSlow, matching_lines
from lorimer.code.languages import DOCUMENT_ENDS
from lorimer.constraints.acts import Act
from lorimer.constraints.content import covers, literal_of
from lorimer.constraints.engine import judge_content, without_ignored
from lorimer.constraints.model import Access, ContentConstraint, Judgement
from lorimer.core.wildcard import escape
from lorimer.guards.call import Call
from lorimer.guards.constraints.in_force import live_book
from lorimer.guards.constraints.live import live_act
from lorimer.guards.constraints.telling import count, tell
from lorimer.guards.rules import RuleEntry
from lorimer.session.event import EventKind
from lorimer.session.notes import Note
from lorimer.session.pending import WatchedPattern
from lorimer.session.remark import signed

FORBID = "forbid"
_SLOW = Note("slow-patterns", str)
_MAX_QUOTE = 1500


def _rules_for(call: Call, name: str) -> list[RuleEntry]:
    """Documents may mention what code must not do, unless a rule's paths name documents."""
    rules = [rule for rule in call.rules.for_path(name) if rule.forbid]
    if rules and name.lower().endswith(DOCUMENT_ENDS):
        for_any_file = call.rules.for_path(name.rpartition(".")[0] + ".unnamed")
        return [rule for rule in rules if rule not in for_any_file]
    return rules


def _forbidden(call: Call, names: list[str]) -> list[tuple[ContentConstraint, RuleEntry]]:
    """Each pattern as a constraint on those of the names that its rule covers."""
    covered: dict[tuple[str, str], tuple[RuleEntry, list[str]]] = {}
    for name in names:
        for rule in _rules_for(call, name):
            covered.setdefault((rule.key, rule.file), (rule, []))[1].append(escape(name.lower()))
    return [
        (ContentConstraint(id=rule.slug, file=rule.file, sentence=message, patterns=(pattern,), paths=(*paths,)), rule)
        for rule, paths in covered.values()
        for pattern, message in rule.forbid
    ]


def _matches(constraint: ContentConstraint, pattern: str, name: str, text: str) -> list[tuple[int, str]]:
    if literal_of(pattern) not in text:
        return []
    return matching_lines(pattern, name, text, constraint.where)


def _watch(call: Call, act: Act, constraint: ContentConstraint) -> None:
    """Note what each file holds that the shell will write, since only some of its new text can be known."""
    written = (touch for touch in act.touches if touch.access == Access.WRITE and touch.run)
    for name in {touch.path: touch.name for touch in written if covers(constraint, touch.name)}.values():
        from lorimer.code.matches import fingerprint

        text = act.text(name)
        for pattern in constraint.patterns:
            old = fingerprint(text, _matches(constraint, pattern, name, text))
            call.pending.watched += (WatchedPattern(pattern=pattern, path=name, lines=old.lines, matches=old.matches),)


def _added_by_shell(call: Call, constraint: ContentConstraint) -> list[Judgement]:
    from lorimer.code.matches import Fingerprint, added

    found = []
    for watched in call.pending.watched:
        name, pattern = watched.path, watched.pattern
        if pattern in constraint.patterns and covers(constraint, name):
            text, old = call.file_text(name), Fingerprint(lines=watched.lines, matches=watched.matches)
            for line, match in added(old, text, _matches(constraint, pattern, name, text))[:1]:
                quote = match[:80]
                found.append(
                    Judgement(constraint=constraint, what=f"added `{quote}`", match=quote, path=name, line=line)
                )
    return found


def _judge(call: Call, constraint: ContentConstraint, slow: list[str]) -> list[Judgement]:
    key = "|".join(constraint.patterns)
    if key in slow:
        return []
    try:
        if call.event.kind != EventKind.BEFORE_TOOL:
            return _added_by_shell(call, constraint)
        _watch(call, live_act(call), constraint)
        return judge_content(constraint, live_act(call))
    except TooSlow:
        call.session.add(_SLOW, key)
        call.notify(f"the forbid pattern `{key}` is too slow, and is skipped for this session.")
        return []


def _object(call: Call, rule: RuleEntry, breach: Judgement) -> None:
    """A rule's whole text goes with its pattern's message."""
    text = call.rules.text(rule)
    quoted = text if len(text) <= _MAX_QUOTE else f"Its whole text is in {rule.file}."
    if rule.key in call.verdict.carried_rules:  # a second copy could push the denial past the host's limit
        quoted = ""
    why = f"which the rule `{rule.slug}` forbids. {breach.constraint.sentence}\n{quoted}".strip()
    match = f"`{breach.match}`"
    call.verdict.details["violated"] = rule.slug
    if call.event.kind == EventKind.BEFORE_TOOL:
        call.verdict.details.setdefault("forbidden", breach.match)
        call.verdict.deny(FORBID, signed(FORBID, f"this would add {match} at {breach.path}:{breach.line}, {why}"))
    else:
        call.verdict.advise(FORBID, signed(FORBID, f"the command added {match} to {breach.path}, {why}"))


def check(call: Call) -> None:
    names = [watched.path for watched in call.pending.watched]
    if call.event.kind == EventKind.BEFORE_TOOL:
        moved = (call.relative(edit.moved_from) for edit in call.event.edits if edit.moved_from)
        names = [*call.project_writes, *filter(None, moved)]
    slow = call.session.read(_SLOW)
    if call.flags.on("forbid_patterns"):
        for constraint, rule in _forbidden(call, names):
            for breach in count(call, _judge(call, constraint, slow)):
                _object(call, rule, breach)
    if call.flags.on("constraints"):
        constraints = live_book(call).near(ContentConstraint, "content", names)
        judgements = [judgement for constraint in constraints for judgement in _judge(call, constraint, slow)]
        if any(judgement.is_broken for judgement in judgements):
            judgements = without_ignored(judgements, live_act(call))
        tell(call, judgements)
