"""Claims on a Gradle or Maven build. Tasks come from plugins and cannot be listed, but wrappers and modules can."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from lorimer.audit.claims.model import Account, Answer, Claim, Signal, Truth, Witness
from lorimer.audit.commands.check import CHECK
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import AuditedDocument
from lorimer.audit.moment import Moment
from lorimer.audit.snippets import Snippet
from lorimer.audit.wording.samples import is_placeholder

_WRAPPERS = {"gradle": "gradlew", "mvn": "mvnw"}
_SETTINGS = {"gradlew": ("settings.gradle", "settings.gradle.kts"), "mvnw": ("pom.xml",)}
_BUILDS = {"gradlew": ("build.gradle", "build.gradle.kts", *_SETTINGS["gradlew"]), "mvnw": ("pom.xml",)}
_PROJECT_PATH = re.compile(r"(?<![\w:./-]):?[a-z][\w-]*(?::[A-Za-z][\w-]*)+(?![\w:/-]|\.\w)|(?<=`):[a-z][\w-]*(?=`)")


@dataclass(eq=False)
class BuildClaim(Claim):
    wrapper: str
    what: Literal["wrapper", "module", "mention"]
    """A `mention` is written like a module outside any command, where only history can show it to be one."""


def _modules(snippet: Snippet, wrapper: str) -> list[str]:
    words = snippet.words
    if wrapper == "gradlew":
        return [word.rpartition(":")[0] for word in words[1:] if re.fullmatch(r":?\w[\w-]*(?::[\w-]+)+", word)]
    listed = (value for flag, value in zip(words, words[1:], strict=False) if flag == "-pl")
    return [module for value in listed for module in value.split(",") if re.fullmatch(r"\w[\w/-]*", module)]


def _module(at: Moment, wrapper: str, name: str) -> Answer:
    module = name.lstrip(":")
    declared = re.compile(rf"""["'>]:?{re.escape(module)}["'<]""")
    settings = {path: at.read(path) or "" for file in _SETTINGS[wrapper] for path in at.ending(file)[:20]}
    if path := next((path for path, text in settings.items() if declared.search(text)), ""):
        return Witness(path, module)
    # Settings are a program, and may put the name together.
    is_there = any(map(at.is_folder, at.ending(module.replace(":", "/"))))
    last = re.split("[:/]", module)[-1]
    is_spelled = any(re.search(rf"""["']{re.escape(last)}["']""", text) for text in settings.values())
    return Truth.UNCLEAR if is_there or is_spelled or not settings else Truth.FALSE


class BuildClaims:
    check = CHECK

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._built = [wrapper for wrapper, files in _BUILDS.items() if any(map(context.tree.by_name.get, files))]

    def claims(self, document: AuditedDocument) -> Iterator[BuildClaim]:
        if document.is_shipped or not self._built:
            return
        named = set()
        for snippet in self._context.snippets[document.path]:
            program = snippet.words[0].removeprefix("./")
            if (wrapper := _WRAPPERS.get(program, program)) in self._built:
                place = document, snippet.line, snippet.start, snippet.end
                if program == wrapper:
                    yield BuildClaim(*place, wrapper, wrapper, "wrapper")
                for module in _modules(snippet, wrapper):
                    named.add((snippet.line.number, module))
                    yield BuildClaim(*place, module, wrapper, "module")
        if "gradlew" not in self._built:
            return
        for line in self._context.outlines[document.path]:
            for found in _PROJECT_PATH.finditer(line.text):
                for name in filter(None, [found[0], found[0].rpartition(":")[0]]):  # it may end in a task
                    if ":" in name and (line.number, name) not in named:
                        yield BuildClaim(document, line, *found.span(), name, "gradlew", "mention")

    def test(self, claims: Sequence[BuildClaim], at: Moment) -> list[Answer]:
        modules = {(claim.wrapper, claim.name) for claim in claims if claim.what != "wrapper"}
        answers = {key: _module(at, *key) for key in modules}
        for wrapper in self._built:
            answers[wrapper, wrapper] = next(map(Witness, at.ending(wrapper)), Truth.FALSE)
        return [answers[claim.wrapper, claim.name] for claim in claims]

    def explain(self, claim: BuildClaim, held: Witness | None) -> Account | None:
        name, tree = claim.name, self._context.tree
        if claim.what == "wrapper":
            strong = frozenset([Signal.STRONG_EVIDENCE])
            return (
                None
                if tree.is_ignored(name)
                else Account(f"the wrapper `{name}` is not in the repository", name, strong)
            )
        last = re.split("[:/]", name)[-1]
        is_strong = (
            claim.what == "module" and last not in tree.by_name and last != "module" and not is_placeholder(last)
        )
        signals = frozenset([Signal.STRONG_EVIDENCE] if is_strong else [])
        message = f"module `{name}` is {'no longer' if held else 'not'} part of the build"
        return Account(message, f":{name.lstrip(':')}" if claim.wrapper == "gradlew" else name, signals)
