"""Tells the commits that a command made from those that a person made, pulled or merged while it ran."""

import os
import time

from lorimer.core.digest import digest
from lorimer.core.project import Checkout, Project, find_checkout
from lorimer.core.record import Record
from lorimer.guards.asking import git_in
from lorimer.guards.call import Call
from lorimer.session import provenance
from lorimer.session.commits import Commit, read_commit, read_commits, reflog, reflog_size
from lorimer.session.context import SEEN, main_session
from lorimer.session.event import EventKind
from lorimer.session.notes import Note
from lorimer.session.task import TASK
from lorimer.shell.effects import LOCAL, is_known
from lorimer.shell.gitcall import GitCall


class CommitPlace(Record):
    """A folder in which a command may commit."""

    folder: str
    git_dir: str
    offset: int
    """Where its reflog stands."""
    head: str
    """Where HEAD is, if there is no reflog."""
    subjects: list[str]
    """The messages to expect, hashed; an empty one cannot be known beforehand."""
    reverts: bool = False
    copies: bool = False


class Committing(Record):
    time: float
    places: list[CommitPlace]


_REPLAYING = ("SQUASH_MSG", "CHERRY_PICK_HEAD", "rebase-merge/stopped-sha", "rebase-apply")
"""While one of these exists, what is staged is another commit's change."""
_RECENT_SECONDS = 3600


def _stages_others(command: GitCall) -> bool:
    return (command.name in ("merge", "pull") and command.has("--squash")) or (
        command.name == "cherry-pick" and command.has("-n --no-commit")
    )


def _subject(command: GitCall) -> str:
    """The first line of the message, or nothing when it cannot be known beforehand."""
    messages = command.options.values("-m --message")
    if not messages and command.options.value("-F --file") == "-" and isinstance(command.run.stdin, str):
        messages = [command.run.stdin]
    subject = "".join(messages[:1]).strip().partition("\n")[0]
    return _words(subject) if is_known(subject) else ""


def _words(text: str) -> str:
    """The count and hash of a text's words. A message may hold a secret, so it is not stored."""
    words = text.split()
    return f"{len(words)} {digest(' '.join(words))}" if words else ""


def _says(commit: Commit, subject: str) -> bool:
    """Whether the message holds the subject. A commit-msg hook may have put a ticket before or after it."""
    count, words = subject.partition(" ")[0], commit.message.split()
    return count.isdecimal() and any(_words(" ".join(words[n : n + int(count)])) == subject for n in range(8))


def places(call: Call) -> list[CommitPlace]:
    found: dict[str, CommitPlace] = {}
    replaying, copying = set(), set()
    for command in (GitCall.of(run) for run in call.effects.runs if run.program == "git" and run.place.kind == LOCAL):
        folder = command.folder if is_known(command.folder) else call.event.cwd
        checkout = find_checkout(folder)
        git_dir = checkout.git_dir if checkout else ""
        key = git_dir if os.path.isdir(folder) else folder
        if _stages_others(command) or any(os.path.exists(os.path.join(git_dir, name)) for name in _REPLAYING):
            replaying.add(key)
        is_commit = command.name == "commit" or "commit" in command.shell_alias
        is_amend = command.has("--amend")
        if not (is_commit or command.name == "revert") or command.has("--dry-run"):
            continue
        if not is_amend and (key in replaying or command.has("-C -c --reuse-message --reedit-message")):
            replaying.discard(key)
            copying.add(key)
            continue
        if key not in found:
            offset = reflog_size(git_dir)
            head = (
                git_in(checkout.root).find("rev-parse", "--verify", "--quiet", "HEAD")
                if checkout and not offset
                else None
            )
            found[key] = CommitPlace(folder=folder, git_dir=git_dir, offset=offset, head=head or "", subjects=[])
        if is_commit:
            found[key].subjects.append(_subject(command))
        else:
            found[key].reverts = True
    return [place.replace(copies=key in copying) for key, place in found.items()]


def _moves(checkout: Checkout, place: CommitPlace, started: float) -> list[tuple[Commit, str, str]]:
    """The commits made in a checkout since the call began: each with HEAD before it, and the reflog's name for it."""
    is_same = place.git_dir == checkout.git_dir
    if not (size := reflog_size(checkout.git_dir)):  # no reflog: only a message or the output can vouch for a commit
        since = [f"^{place.head}"] if place.head else []
        recent = read_commits(checkout.root, "--first-parent", "-50", "--ignore-missing", "HEAD", *since)
        return [(commit, "", "") for commit in reversed(recent) if commit.authored >= int(started)]
    is_marked = is_same and place.offset <= size
    moves = []
    for move in reflog(checkout.git_dir, place.offset if is_marked else 0):
        is_made = move.action in (*provenance.NEW, provenance.AMEND) and (is_marked or move.time >= int(started))
        if is_made and (commit := read_commit(checkout.root, move.new)):
            moves.append((commit, move.old, move.action))
    return moves


def _printed(output: str) -> tuple[str, ...]:
    """The commits that git announced, as in `[main 1a2b3c4] Subject`."""
    heads = (line.partition("] ")[0] for line in output.split("\n") if line.startswith("[") and "] " in line)
    return tuple(sha for head in heads if len(sha := head.rpartition(" ")[2]) >= 4)


def _made(call: Call, moves: list[tuple[Commit, str, str]], place: CommitPlace) -> list[tuple[Commit, str]]:
    event = call.event
    printed = _printed(f"{event.result_text}\n{event.error}")
    subjects = list(filter(None, place.subjects))
    unnamed = place.subjects.count("")
    if unnamed and {"for", "while", "xargs"} & set((event.command or "").split()):
        unnamed = len(moves)
    if not (event.kind == EventKind.AFTER_TOOL and call.host.succeeded(event)):
        unnamed = 0
    made = []
    for commit, old, action in reversed(moves):
        if not (any(_says(commit, subject) for subject in subjects) or (action == "revert" and place.reverts)):
            is_vouched = commit.sha.startswith(printed) or (unnamed > 0 and not printed and action != "revert")
            if not (action and is_vouched) or place.copies:
                continue
            unnamed -= 1
        made.append((commit, old if action == provenance.AMEND else ""))
    return made[::-1]


def _without_note(call: Call) -> Committing:
    """When the event before the call was lost, only a commit that git's output names counts."""
    unmarked = [place.replace(git_dir="", subjects=[], reverts=False) for place in places(call)]
    return Committing(time=time.time() - _RECENT_SECONDS, places=unmarked)


def _maker(call: Call) -> provenance.Maker:
    from lorimer.session.log_reader import latest

    event = call.event
    maker = provenance.maker_in(
        latest(call.project.state, session=event.session[:200]),
        host=event.host,
        session=main_session(event)[:200],
        agent=event.agent[:200],
        task=os.environ.get(TASK, "")[:200],
    )
    names = os.listdir(call.session.folder) if os.path.isdir(call.session.folder) else []
    seen = {key for name in names if name.startswith(f"{SEEN.name}-") for key in call.session.read(Note(name, str))}
    loaded = [rule.slug for rule in call.rules.all() if rule.key in seen] if seen else []
    return maker.replace(model=event.model[:200] or maker.model, rules=sorted({*maker.rules, *loaded}))


def record(call: Call, note: Committing | None) -> None:
    note = note or _without_note(call)
    own, shas = call.project.checkout, []
    for place in note.places:
        checkout = find_checkout(place.folder)
        if not (own and checkout and checkout.common_dir == own.common_dir):
            continue
        if made := _made(call, _moves(checkout, place, note.time), place):
            there = Project(checkout.root + call.project.root[len(own.root) :], exact=True)
            shas += provenance.record(there, made, _maker(call))
    if shas:
        call.verdict.details["commits"] = shas
