"""An agent may not loosen its own guards without a person's word."""

from __future__ import annotations

import json
import os
import re

from lorimer import constraints, hosts
from lorimer.core.files import read_bytes
from lorimer.core.folders import config_home, home, is_inside, state_home
from lorimer.core.project import SOURCE
from lorimer.guards.call import GENERATED, Call, as_text
from lorimer.guards.risk import R2, Consent, Risk
from lorimer.session.notes import AGREED
from lorimer.shell.effects import APPEND, COPY, READ, FileEffect, Run, is_known, text_of
from lorimer.shell.options import Options, asks_for_help

_ONLY_A_PERSON = ("approve", "ui", "hook")
_INSTALLERS = ("pip", "pip3", "pipx", "uv")
_LOCK = f"{SOURCE}/lock.json"
_TEAM_ENTRIES = "the team's hooks and permissions"


def _guarded(call: Call) -> list[str]:
    own = [
        call.project.path(f"{SOURCE}/{name}")
        for name in ("config.toml", "flags.json", constraints.NAME, "packs", "profiles")
    ]
    personal = [
        state_home(),
        os.path.join(home(), ".local", "state", "lorimer"),
        os.path.join(config_home(), "lorimer", "flags.json"),
    ]
    return [os.path.realpath(path) for path in [*own, *personal, *hosts.hook_settings(call.project.root)]]


def _is_critical(path: str) -> bool:
    return _says_critical(read_bytes(path, 1 << 20) or b"")


def _says_critical(data: bytes) -> bool:
    if b"critical" not in data.lower().replace(b"\0", b""):
        return False
    from lorimer.core import frontmatter

    meta = frontmatter.parse(as_text(data)).meta
    return any(key.lower() == "critical" and frontmatter.truthy(value) for key, value in meta.items())


def _critical_in_packs(call: Call) -> dict[str, str]:
    """The slug of each critical rule that the packs bring, by its file."""
    from lorimer.core.errors import LorimerError
    from lorimer.core.plan import Plan
    from lorimer.source.compose import Composition

    try:
        rules = [block for block in Composition.of(Plan(call.project.root)).chosen() if block.kind == "rules"]
        return {block.file: block.slug.casefold() for block in rules if _says_critical(block.text.encode())}
    except LorimerError:
        return {}


def _holds_critical_rule(call: Call, path: str) -> bool:
    rules = call.project.path(f"{SOURCE}/rules")
    if is_inside(path, rules) or is_inside(rules, path):
        slug = path[len(rules) + 1 :].rpartition(".")[0].replace(os.sep, "/").casefold()
        if slug and slug in _critical_in_packs(call).values():  # a file of the same name replaces the pack's
            return True
        top = path if is_inside(path, rules) else rules
        return any(
            map(
                _is_critical,
                [top, *(os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)],
            )
        )
    if not path.endswith((".md", ".mdc")):
        return False
    parts = (call.project.relative(path) or "").split("/")
    if {"rules", "instructions"}.intersection(parts) and any(part[:1] == "." for part in parts) and _is_critical(path):
        return True  # a rule that is read in place
    # `init` would import a host's own rule file under its name, and so over the pack's.
    is_hosts = len(parts) == 3 and parts[0].startswith(".") and parts[1] in ("rules", "instructions")
    if is_hosts and parts[2].partition(".")[0].casefold() in _critical_in_packs(call).values():
        return True
    sources = [
        os.fsdecode(part.partition(b" -->")[0])
        for part in (read_bytes(path, 1 << 20) or b"").split(GENERATED.encode())[1:]
    ]
    if any(source.startswith(".lorimer/rules/") and _is_critical(call.project.path(source)) for source in sources):
        return True
    packed = {source for source in sources if source.startswith(".lorimer/packs/")}
    return bool(packed and packed & set(_critical_in_packs(call)))


def _pins(text: str) -> list[object]:
    """A lock's `packs` section. It is found in a lock with a merge conflict elsewhere, too."""

    def section(start: int) -> object:
        try:
            return json.JSONDecoder().raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            return text[start:]

    whole = section(len(text) - len(text.lstrip()))
    if isinstance(whole, dict):
        return list(filter(None, [whole.get("packs")]))
    return list(filter(None, (section(found.end()) for found in re.finditer(r'"packs"\s*:\s*', text))))


def _changes_pins(call: Call, path: str) -> bool:
    """The lock records which copy of each pack is trusted, and what the person has consented to."""
    if os.path.realpath(path) != os.path.realpath(call.project.path(_LOCK)):
        return False
    before, after = _pins(call.file_text(_LOCK)), _text_after(call, path, _LOCK)
    if after is None or not (call.event.edits or after.lstrip().startswith("{")):
        return bool(before) or "packs" in (call.event.command or "")
    return before != _pins(after)


def _text_after(call: Call, path: str, name: str) -> str | None:
    """A file as the call would leave it; None when that is not known."""
    if (edited := call.edited_text(name)) is not None:
        return edited
    written = text_of(call.effects.contents.get(path))
    return written if is_known(written) and path not in call.effects.paths(APPEND) else None


def _is_the_teams_business(call: Call, path: str) -> bool:
    """Whether the call changes only a team's own entries in a settings file, and leaves Lorimer's working."""
    name = call.project.relative(path)
    if not name or not name.endswith((".json", ".toml")) or (after := _text_after(call, path, name)) is None:
        return False
    from lorimer.hosts.team_entries import changes_only_team_entries

    return changes_only_team_entries(name, call.file_text(call.relative(path)), after)


def _ask_once(call: Call, path: str) -> None:
    if _TEAM_ENTRIES not in call.session.read(AGREED):
        what = (
            f"This changes {_TEAM_ENTRIES} in {call.project.relative(path)}, and leaves Lorimer's as they are. One "
            "approval covers such edits for the rest of this session"
        )
        risk = Risk(R2, "self_protection", what, consent=Consent.YES)
        risk.subject = _TEAM_ENTRIES
        call.risks.append(risk)


def _loosening(what: str, safer: str, *, approvable: bool = True) -> Risk:
    return Risk(R2, "self_protection", what, safer, approvable=approvable, consent=Consent.PHRASE)


def _touched(call: Call) -> list[tuple[str, bool]]:
    """Each changed path, and whether all that is under it changes too."""
    found = [(edit.path, False) for edit in call.event.edits]
    for step in call.effects.steps:
        if isinstance(step, FileEffect) and step.kind not in (READ, COPY) and not step.remote and is_known(step.path):
            found.append((step.path, step.recursive))
        elif isinstance(step, Run) and step.program == "git" and {"rm", "checkout", "restore"} & set(step.args):
            from lorimer.shell.gitcall import GitCall

            git = GitCall.of(step)
            replaces = git.name == "rm" or git.has("-s --source") or (git.name == "checkout" and len(git.operands) > 1)
            if replaces and not git.has("--cached --staged -n --dry-run"):
                paths = (os.path.normpath(os.path.join(git.folder, word)) for word in git.operands)
                found += [(path, path != call.project.root) for path in paths]
    return list(dict.fromkeys(found))


def check(call: Call) -> None:
    touched = _touched(call)
    guarded = _guarded(call) if touched else []
    for path, whole in touched:
        real = os.path.realpath(path)
        if whole and is_inside(call.project.root, real) and any(risk.grade == R2 for risk in call.risks):
            continue  # the loss of the whole project has been said already
        if is_inside(real, os.path.realpath(call.project.private_plans)):
            continue  # plans live in the state of a repository that was never set up
        hit = next(
            (g for g in guarded if is_inside(real, g) or (whole and is_inside(g, real) and os.path.lexists(g))), None
        )
        if hit and not whole and _is_the_teams_business(call, path):
            _ask_once(call, path)
            continue
        hit = hit or (path if _changes_pins(call, path) else None)
        if hit or ((whole or not os.path.isdir(real)) and _holds_critical_rule(call, real)):
            name = call.project.relative(path) or path
            what = f"This changes {name}, which " + (
                "controls the agent's guards" if hit else "holds or replaces a critical rule"
            )
            risk = _loosening(what + ". Describe the change, and let the person make it", "lorimer doctor")
            is_state = is_inside(state_home(), real) or is_inside(real, state_home())
            if os.path.lexists(real) and not is_state:
                risk.paths = [real]
            call.risks.append(risk)
    for run in call.effects.runs:
        _check_command(call, run)


def _check_command(call: Call, run: Run) -> None:
    if run.program in _INSTALLERS and "uninstall" in run.args and "lorimer" in run.args:
        call.risks.append(_loosening(f"`{run.display}` removes the agent's guards", "lorimer doctor"))
    is_launcher = run.words[0].endswith("lorimer/hook")
    if (run.program != "lorimer" and not is_launcher) or asks_for_help(run.args):
        return
    options = Options(run.args, "--format --mode")
    command, action = [*(["hook"] if is_launcher else options.operands), "", ""][:2]
    if command in _ONLY_A_PERSON:
        what = f"`lorimer {command}` is for a person at a terminal, not for an agent"
        call.risks.append(_loosening(what, "lorimer flags", approvable=False))
    elif command in ("pack", "init") and options.has("--dry-run"):
        return
    elif command == "enforce" and options.has("--accept --accept-all") and options.value("--mode") in (None, "deny"):
        what = f"`{run.display}` accepts constraints for the whole team, which is for a person to decide"
        call.risks.append(Risk(R2, "self_protection", what, "lorimer enforce", consent=Consent.YES))
    elif command == "pack" and options.has("--accept"):
        what = f"`{run.display}` consents to a pack's hooks, servers and weaker guards, which is for a person to do"
        call.risks.append(_loosening(what, "lorimer pack list"))
    elif command == "pack" and action in ("add", "update") and options.has("-y --yes"):
        what = f"`{run.display}` can replace the rules and settings that bind the agent"
        call.risks.append(_loosening(what, "lorimer pack update --dry-run"))
    elif (
        command == "uninstall"
        or (command, action) in (("flags", "off"), ("flags", "reset"), ("breaker", "reset"), ("pack", "remove"))
        or (command == "init" and options.has("--no-commit-guard --targets --share-allowed"))
        or (command == "init" and options.has("--profile --pack") and call.project.has_source)
        or (command == "enforce" and options.has("--mode"))
        or (command == "rollback" and options.has("--apply"))
        or (command == "undo" and options.has("--force"))
    ):
        call.risks.append(_loosening(f"`{run.display}` loosens the agent's guards", "lorimer flags"))
