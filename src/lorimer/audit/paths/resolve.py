"""Looks for a mentioned path from each place that it could be relative to."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from lorimer.audit.documents import AuditedDocument
from lorimer.audit.outline import Line
from lorimer.audit.paths.mentions import Mention
from lorimer.audit.snippets import Snippet
from lorimer.audit.tree import Paths, Tree, ancestors, join, within
from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.hosts.formats import LINKS_BY_NAME
from lorimer.hosts.known_files import PLUGIN_FOLDER

_FOLDER_WORD = re.compile(r"[\w.{}<>-]*[\w}>](?:/[\w.{}<>-]+)*/?", re.ASCII)


def as_globs(path: str) -> list[str]:
    """A placeholder stands for any name, and `...` for any depth."""
    try:
        spelled = globs.expand_braces(path) if "," in path else [path]
    except LorimerError:
        spelled = [path]
    spelled += [unicodedata.normalize(form, one) for one in spelled if not one.isascii() for form in ("NFC", "NFD")]
    found = [
        re.sub(r"\$?\{[^}]*\}|<[^>]*>|\$\w+", "*", re.sub(r"(?<![^/])(?:\.\.\.|…)(?![^/])", "**", one))
        for one in spelled
    ]
    found = [re.sub(r"\*\*(?=[^/*])", "**/*", one) for one in found]  # people write `docs/**.md` for any depth
    return list(dict.fromkeys(found + [re.sub(r"\[[^\]]*\]", "*", one) for one in found]))


@dataclass
class Lookup:
    mention: Mention
    globs: list[str]
    bases: list[str]
    """The folders that it may be written from, likeliest first."""
    scope: str
    """The folder that the text around it is about."""
    found: list[str] = field(default_factory=list)
    elsewhere: list[str] = field(default_factory=list)
    """Paths outside the scope that end the same way."""
    is_loose: bool = False
    """Whether what was found only ends like it."""

    @cached_property
    def candidates(self) -> list[str]:
        return list(dict.fromkeys(join(base, glob) for base in self.bases for glob in self.globs))

    @property
    def tails(self) -> list[str]:
        return [re.sub(r"^(?:\.\./)+", "", glob) for glob in self.globs]


class Resolver:
    def __init__(self, tree: Tree, document: AuditedDocument) -> None:
        self.tree = tree
        self.document = document
        own = [document.folder] if document.kind in ("skills", "prose", "import") else []
        self.homes = list(dict.fromkeys([document.base, *own, *ancestors(document.base)]))
        self._named: dict[str, list[str]] = {}
        self._after: dict[tuple[str, ...], list[str]] = {}

    def folders_named(self, text: str) -> list[str]:
        """The existing folders that a heading or a sentence names with a slash, or in code."""
        if text not in self._named:
            found: list[str] = []
            words = list(_FOLDER_WORD.finditer(text)) if "/" in text or "`" in text else []
            for word in words:
                if "/" in word[0] or text[word.start() - 1 : word.start()] == "`":
                    paths = [
                        p for home in self.homes for g in as_globs(word[0]) for p in self.tree.matching(join(home, g))
                    ]
                    paths = paths or self.tree.ending(word[0].rstrip("/"))
                    found += [path for path in paths[:8] if path in self.tree.children]
            self._named[text] = found
        return self._named[text]

    def context(self, line: Line, before: int | None = None) -> list[str]:
        texts = [line.text[:before], line.parent, line.lead, *reversed(line.headings)]
        return list(dict.fromkeys(folder for text in texts for folder in self.folders_named(text)))

    def after_cd(self, folders: tuple[str, ...]) -> list[str]:
        """Where a run of `cd`s may lead. A document often lists commands that each start from the top."""
        if folders not in self._after:
            self._after[folders] = self._follow(folders)
        return self._after[folders]

    def _follow(self, folders: tuple[str, ...]) -> list[str]:
        places = list(self.homes)
        for step in folders:
            places = [p for place in [*places, *self.homes] for p in self.tree.matching(join(place, as_globs(step)[0]))]
            places = list(dict.fromkeys(places)) or self.tree.ending(step.removeprefix("./").rstrip("/"))
        return places

    def working_folders(self, snippet: Snippet) -> list[str]:
        """Where a command may be meant to run."""
        if snippet.folders:
            places = self.after_cd(snippet.folders)
            is_on_its_line = f"cd {snippet.folders[-1]} &&" in snippet.line.text
            return [*places, self.document.base] if places and not is_on_its_line else places
        return [self.document.base, *self.context(snippet.line), *self.homes]

    def look_up(self, mention: Mention) -> Lookup:
        document, tree = self.document, self.tree
        context = self.context(mention.line, mention.start)
        if mention.place:
            found = [mention.place] if exists(tree, mention.place) else []
            return Lookup(mention, [mention.place], [""], posixpath.dirname(mention.place), found)
        if mention.anchor == "own":
            plugins = map(posixpath.dirname, tree.by_name.get(PLUGIN_FOLDER, []))
            bases = [*ancestors(document.folder), *plugins]
        elif mention.is_rooted:
            bases = [document.base, ""]
        elif mention.form in ("link", "import") and not document.is_source_rule:
            bases = [document.folder, *self.homes]
        else:
            after_cd = self.after_cd(mention.folders)[:8] if mention.folders else []
            bases = [*after_cd, *context, *self.homes]
            if mention.token.startswith(".") and (mention.is_link or not document.is_source_rule):
                bases.append(document.folder)
        nearest = self.context(mention.line, 0)[:1] if mention.heads_item else []
        lookup = Lookup(
            mention, as_globs(mention.path.lstrip("/")), list(dict.fromkeys(bases)), "".join(nearest) or document.base
        )
        lookup.found = [path for candidate in lookup.candidates for path in tree.matching(candidate)]
        if mention.anchor:
            return lookup
        if not lookup.found and mention.form == "link" and not mention.extension:  # a site's page, by its address
            lookup.found = [page for path in lookup.candidates for page in tree.matching(f"{path}.md*")]
        if not lookup.found and mention.form not in ("link", "import"):
            endings = find_endings(tree, lookup)
            places = [lookup.scope, *self.folders_named(mention.line.text[mention.end :])] if endings else []
            lookup.found = [path for path in endings if any(within(path, place) for place in places)]
            lookup.is_loose = True
            lookup.elsewhere = [] if lookup.found else endings
        elif not lookup.found and (
            not mention.extension or (document.format in LINKS_BY_NAME and "/" not in mention.path)
        ):
            lookup.found = find_endings(tree, lookup)
        return lookup


def exists(tree: Tree, path: str) -> bool:
    """A drawing may leave the extension off."""
    return any(tree.matching(glob) or tree.matching(glob + ".*") for glob in as_globs(path))


def find_endings(paths: Paths, lookup: Lookup) -> list[str]:
    """Also with an extension left off, or with a symbol added, as in `pkg/wire.Encode`."""
    found = [path for tail in lookup.tails for path in paths.ending(tail)]
    if not found and re.fullmatch(r"_[a-z]\w*\.\w+", lookup.mention.path):  # a suffix, as in `_test.go`
        found = paths.ending(f"*{lookup.mention.path}")
    is_whole = lookup.mention.extension or lookup.mention.token.endswith("/") or lookup.mention.form == "passing"
    if not found and not is_whole:
        for tail in lookup.tails:
            module = posixpath.join(posixpath.dirname(tail), posixpath.basename(tail).partition(".")[0])
            found += paths.ending(module) + paths.with_any_extension(module)
    return found
