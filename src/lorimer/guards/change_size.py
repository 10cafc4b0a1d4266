"""Advice when a session's change grows large, or can break a caller. Optionally, a denial."""

from lorimer.code.call_shapes import CallShape, shape_of, takes_every_call
from lorimer.code.languages import SCRIPTS, extension
from lorimer.code.signature_edits import may_change_signatures
from lorimer.core.digest import digest
from lorimer.core.git import GitError
from lorimer.core.record import Record
from lorimer.core.wording import listed
from lorimer.guards.asking import git_in
from lorimer.guards.call import Call
from lorimer.guards.risk import R2, Consent, Risk
from lorimer.session.event import EventKind
from lorimer.session.notes import CHANGED, GATE, OVERRIDDEN, ChangedFile, Note
from lorimer.session.remark import signed

RULE = "change_size"
_MAX_NAMES = 5


class _Lines(Record):
    lines: list[str]


class _Signatures(Record):
    signatures: dict[str, list[CallShape]]


def _lines_note(path: str) -> Note[_Lines]:
    """A file as it was before the session first wrote to it."""
    return Note(f"before-{digest(path)}", _Lines)


def _signatures_note(path: str) -> Note[_Signatures]:
    return Note(f"call-shapes-{digest(path)}", _Signatures)


def _sizes(call: Call) -> dict[str, int]:
    return {changed.path: changed.lines for changed in call.session.read(CHANGED)}


def _hashes(text: str) -> list[str]:
    """Lines are remembered by hash, so that no file's content is stored."""
    return [digest(line, 3) for line in text.splitlines()]


def _signatures(path: str, text: str) -> dict[str, list[CallShape]] | None:
    """None while the file does not parse."""
    from lorimer.code.signatures import read_signatures

    found = read_signatures(path, text)
    if found is None:
        return None
    return {name: [shape_of(extension(path), line) for line in lines.split("\n")] for name, lines in found.items()}


def _changed_lines(before: list[str], text: str) -> int:
    """An edited line counts once."""
    remaining: dict[str, int] = {}
    for line in before:
        remaining[line] = remaining.get(line, 0) + 1
    added = 0
    for line in _hashes(text):
        if remaining.get(line):
            remaining[line] -= 1
        else:
            added += 1
    return max(added, sum(remaining.values()))


def _remember(call: Call, path: str) -> None:
    text = call.file_text(path)
    if call.session.once(_lines_note(path).name):
        call.session.add(_lines_note(path), _Lines(lines=_hashes(text)))
    if call.session.has(_signatures_note(path)) or not may_change_signatures(path, text, call.edited_text(path)):
        return
    [first, *_] = call.session.read(_lines_note(path)) or [_Lines(lines=[])]
    signatures = _signatures(path, text) if first.lines else {}  # what the session itself exported has no other callers
    if signatures is not None:
        call.session.add(_signatures_note(path), _Signatures(signatures=signatures))


def check(call: Call) -> None:
    if call.event.kind == EventKind.BEFORE_TOOL:
        for path in call.project_files:
            _remember(call, path)
        if call.flags.on("change_size_block") and "change_size_block" not in call.session.read(OVERRIDDEN):
            _block(call)
        return
    sizes = _sizes(call)
    skipped = git_in(call.project.root).ignored([path for path in call.written if path not in sizes])
    for path in (path for path in call.written if path not in skipped):
        if before := call.session.read(_lines_note(path)):
            text = call.file_text(path)
            sizes[path] = _changed_lines(before[0].lines, text)
            call.session.add(CHANGED, ChangedFile(path=path, lines=sizes[path]))
            _advise_on_signatures(call, path, text)
    _advise_on_size(call, sum(map(bool, sizes.values())), sum(sizes.values()))


def _advise_on_signatures(call: Call, path: str, text: str) -> None:
    before = call.session.read(_signatures_note(path))
    if not (before and before[0].signatures and call.flags.on(RULE)) or (after := _signatures(path, text)) is None:
        return
    broken = [
        name
        for name, overloads in before[0].signatures.items()
        if not all(any(takes_every_call(old, new) for new in after.get(name, ())) for old in overloads)
    ]
    for name in [name for name in broken if call.session.once(f"signature {path} {name}")][:_MAX_NAMES]:
        callers = _callers(call, name, path, text, is_gone=name not in after)
        if callers != []:
            deed = "no longer takes every call that it took" if name in after else "is gone"
            where = f"It is named in {listed(callers)}." if callers else "`lorimer impact` lists its callers."
            call.verdict.advise(RULE, signed(RULE, f"the exported `{name}` in {path} {deed}. {where}"))


def _callers(call: Call, name: str, path: str, text: str, *, is_gone: bool) -> list[str] | None:
    """The source files that use its name. None when git cannot say."""
    import re

    from lorimer.code.signatures import called_as

    word, kinds = called_as(name), SCRIPTS if extension(path) in SCRIPTS else [extension(path)]
    search = ("grep", "-lzwFI", "--untracked", "-e", word, "--", *(f"*.{kind}" for kind in kinds))
    try:
        found = git_in(call.project.root).output(*search, ok=(0, 1)).decode(errors="replace").split("\0")
    except GitError:
        return None
    own_uses = len(re.findall(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text))
    return [file for file in found if file and (file != path or is_gone or own_uses > 1)]


def _advise_on_size(call: Call, files: int, lines: int) -> None:
    """It speaks once, and then no more until the line limit is passed: many small edits are no large change."""
    policy, session = call.policy, call.session
    is_long, is_wide = lines >= policy.large_change_lines, files >= policy.very_large_change_files
    if not call.flags.on(RULE) or not (is_long or files >= policy.large_change_files):
        return
    if session.once("change is large"):
        session.add(GATE, RULE)
        if is_long and is_wide:
            session.once("change is very large")
    elif not (is_long and is_wide and session.once("change is very large")):
        return
    if is_wide:
        advice = "If those files hold more than one change, consider splitting it, or asking the person."
    else:
        advice = "It may be worth checking that all of it is needed for the task."
    lead = f"this session has changed {files} file(s) and {lines} line(s)."
    call.verdict.advise(RULE, signed(RULE, f"{lead} {advice}"))


def _block(call: Call) -> None:
    sizes = {path: lines for path, lines in _sizes(call).items() if lines}
    skipped = git_in(call.project.root).ignored(call.project_files)
    counted = [path for path in call.project_files if path not in skipped]
    for path in counted:
        before, after = call.session.read(_lines_note(path)), call.edited_text(path)
        if before and after is not None:
            sizes[path] = _changed_lines(before[0].lines, after)
    files, lines = len({*sizes, *counted}), sum(sizes.values())
    if counted and (files >= call.policy.very_large_change_files or lines >= call.policy.large_change_lines):
        what = (
            f"With this write the session's change reaches {files} file(s) and {lines} line(s), and needs the "
            "person's word"
        )
        call.session.add(GATE, "change_size_block")
        call.risks.append(Risk(R2, "change_size_block", what, "git diff --stat", consent=Consent.YES))
