"""The commit messages, branch names and pull requests that a call would make."""

from __future__ import annotations

import re

from lorimer.code.forbid import PATTERN_SECONDS, TooSlow
from lorimer.constraints.acts import Act
from lorimer.constraints.model import Judgement, MessageConstraint, Subject
from lorimer.core.deadline import within
from lorimer.shell.effects import UNKNOWN, Run, is_known, shown, text_of
from lorimer.shell.gitcall import GitCall
from lorimer.shell.options import Options

Message = tuple[Subject, str]
_WRITTEN_BY_GIT = ("Merge ", 'Revert "', 'Reapply "', "fixup! ", "squash! ", "amend! ")
_REQUEST_OPTIONS = "-t --title -b --body -F --body-file -d --description -B --base -H --head -R --repo -l --label"
_NOT_NAMING = "-d -D --delete -l --list -r -a -v -vv --contains --merged --no-merged -u --set-upstream-to --points-at"


def _file_text(act: Act, run: Run, word: str) -> str:
    if word == "-":
        return text_of(run.stdin)
    path = run.path(word)
    if path in act.effects.contents:
        return text_of(act.effects.contents[path])
    return act.ground.other_text(path) or UNKNOWN


def _commit_message(act: Act, git: GitCall) -> list[Message]:
    options = git.options
    parts = [*options.values("-m --message"), *(_file_text(act, git.run, word) for word in options.values("-F --file"))]
    if not parts or git.has("--dry-run --fixup --squash"):
        return []
    trailers = [
        trailer.replace("=", ": ", 1) if ":" not in trailer else trailer for trailer in options.values("--trailer")
    ]
    if git.has("-s --signoff"):
        trailers.append("Signed-off-by: Committer <committer@example.com>")
    return [(Subject.COMMIT, "\n\n".join([*parts, "\n".join(trailers)]).strip())]


def _of_git(act: Act, git: GitCall) -> list[Message]:
    name = None
    if git.name == "commit":
        return _commit_message(act, git)
    if git.name in ("checkout", "switch", "worktree") and not git.has("-t --track"):
        name = git.options.value("-b -B -c -C --create --force-create")
        start = git.operands[2:] if git.name == "worktree" else git.operands
        if name and "".join(start).endswith(f"/{name}"):
            name = None  # a copy of someone else's branch
    elif git.name == "branch" and git.operands and not git.has(_NOT_NAMING):
        name = git.operands[-1] if git.has("-m -M --move -c -C") else git.operands[0]
    return [(Subject.BRANCH, name)] if name else []


def _of_request(act: Act, run: Run) -> list[Message]:
    """`gh pr` and `glab mr`."""
    if run.args[:1] not in (["pr"], ["mr"]) or run.args[1:2] not in (["create"], ["new"], ["edit"], ["update"]):
        return []
    options = Options(run.args, _REQUEST_OPTIONS if run.program == "glab" else _REQUEST_OPTIONS.replace(" -d ", " "))
    bodies = options.values("-d --description" if run.program == "glab" else "-b --body")
    bodies += [_file_text(act, run, word) for word in options.values("-F --body-file")]
    titles = options.values("-t --title")
    return [*((Subject.TITLE, title) for title in titles), *((Subject.DESCRIPTION, body) for body in bodies)]


def _of_tool(tool: str, given: object) -> list[Message]:
    if not isinstance(given, dict) or not re.search(r"(?:create|update)_(?:pull|merge)_request$", tool):
        return []
    fields = ((Subject.TITLE, "title"), (Subject.DESCRIPTION, "body"), (Subject.DESCRIPTION, "description"))
    return [(subject, given[key]) for subject, key in fields if isinstance(given.get(key), str)]


def messages_of(act: Act) -> list[Message]:
    found = _of_tool(act.tool, act.tool_input)
    for run in act.runs:
        if run.program == "git":
            git = GitCall.of(run)
            found += _of_git(act, git) if act.ground.name(git.folder) else []
        elif run.program in ("gh", "glab"):
            found += _of_request(act, run)
    return found


def judge_message(constraint: MessageConstraint, subject: Subject, text: str) -> Judgement | None:
    """What a text lacks can be told only if all of it is known. Git's own messages keep their form.

    Raises `TooSlow`.
    """
    if subject not in constraint.of:
        return None
    needs = constraint.must if is_known(text) and not text.startswith(_WRITTEN_BY_GIT) else ""
    if not (needs or constraint.must_not):
        return None
    noun = {Subject.COMMIT: "commit message", Subject.BRANCH: "branch name"}.get(subject, subject.value)

    def fault() -> str:
        if found := constraint.must_not and re.search(constraint.must_not, text):
            return f"puts `{shown(found[0]).strip()[:80]}` in the {noun}"
        if needs and not re.search(needs, text):
            first = text.partition("\n")[0]
            return f"gives the {noun} `{first[:100]}`, which is not in the form asked for"
        return ""

    what = within(PATTERN_SECONDS, fault)
    if what is None:
        raise TooSlow(constraint.id)
    return Judgement(constraint=constraint, what=what)
