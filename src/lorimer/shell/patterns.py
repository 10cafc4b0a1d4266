"""Command patterns: the language of the built-in families, and of a project's rules, exceptions and allowlists.

kubectl delete ns|namespace     words in order, from the first; options and their values may stand between them
aws * delete-*                  `*` is a wildcard within a word, and `**` is any number of words
docker compose down -v|--volumes    an option must be there, anywhere; `--opt=value` also needs that value
git tag -d !--dry-run           `!` means that the option must not be there
"""

from __future__ import annotations

from functools import lru_cache

from lorimer.core.wildcard import match_name
from lorimer.shell.effects import Run


def has_option(args: list[str], wanted: str) -> bool:
    name, _, value = wanted.partition("=")
    for word, after in zip(args, [*args[1:], ""], strict=False):
        given, equals, attached = word.partition("=")
        is_cluster = len(name) == 2 and word[:1] == "-" and word[1:2] != "-"
        if value and (given.lower() == name.lower() or (is_cluster and word[:2] == name)):
            found = word[2:] if is_cluster and word != name else after
            if equals:
                found = attached
            if match_name(value.lower(), found.lower()):
                return True
        in_cluster = is_cluster and len(word) <= 5 and word[1:].isalnum() and name[1] in word[1:]
        named = given == name or (len(name) > 2 and given.lower() == name.lower())
        # `--forc` can only be short for an option, while `--force` is one of its own beside `--force-reset`.
        is_short = len(given) > 4 and given[:2] == "--" and name.startswith(given) and name[len(given) :][:1].isalpha()
        if not value and (in_cluster or named or is_short) and attached not in ("false", "$false"):
            return True
    return False


@lru_cache(maxsize=1024)
def _is_among(choices: str, word: str) -> bool:
    return any(match_name(choice, word) for choice in choices.lower().split("|"))


def _fits(wanted: str, word: str, run: Run) -> bool:
    if run.program in ("kubectl", "oc"):  # `pvc/data`, `deploy,pvc` and `deployments.apps` name kinds
        return any(_is_among(wanted, kind.partition("/")[0].partition(".")[0]) for kind in word.lower().split(","))
    return _is_among(wanted, word.lower())


def _words_match(wanted: list[str], run: Run, whole: bool) -> bool:
    """Runs the pattern as an automaton over the arguments, so that the time is linear."""
    states = {0}
    after_option = False
    for word in run.args:
        states |= {state + 1 for state in states if wanted[state : state + 1] == ["**"]}
        if len(wanted) in states and not whole:
            return True
        if word.startswith("-") and word != "-":
            after_option = "=" not in word
            continue
        stay = {state for state in states if (after_option and not whole) or wanted[state : state + 1] == ["**"]}
        states = stay | {state + 1 for state in states if state < len(wanted) and _fits(wanted[state], word, run)}
        if not states:
            return False
        after_option = False
    return len(wanted) in states or (wanted[-1:] == ["**"] and len(wanted) - 1 in states)


def matches(pattern: str, run: Run, *, whole: bool = False) -> bool:
    """With `whole`, the pattern must account for every word that is not an option."""
    program, *parts = pattern.split() or [""]
    if not _is_among(program, run.program):
        return False
    for part in parts:
        option = part.lstrip("!")
        is_banned = part.startswith("!")
        if option.startswith("-") and any(has_option(run.args, name) for name in option.split("|")) == is_banned:
            return False
    return _words_match([part for part in parts if part.lstrip("!")[:1] != "-"], run, whole)
