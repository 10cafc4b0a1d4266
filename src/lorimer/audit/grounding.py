"""Whether a skill, a command or a subagent was written for this repository.

Many are copied from elsewhere, and fit any project. When one of their names was once here too, that is by chance.
"""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from lorimer.audit.documents import TASKS, AuditedDocument
from lorimer.audit.tree import Tree, ancestors, join, stem

_USUAL_NAMES = frozenset(
    "api app apps assets backend build changelog client common components config constants contributing core data db "
    "dist doc docs e2e examples features frontend helpers hooks index integration lib license main manifest mod "
    "models package packages pages plan plans public readme routes schema scripts server services settings setup "
    "shared spec src styles tasks test tests todo tools tsconfig types ui unit utils web __init__ __tests__".split()
)
_KITS = re.compile(r"(?:^|/)[._]?(?:openspec|opsx|speckit|bmad|taskmaster)[/.-]")
"""These write their own manual into each project that uses them."""
_SHORTEST_NAME = 3
_DEEP = 4
"""So many usual names in a row are no longer usual."""


def _is_particular(written: str) -> bool:
    """A path that most projects lack. What is under a dot, such as `.github/`, is laid out by a tool."""
    parts = [part for part in written.lower().split("/") if part not in ("", ".", "..")]
    if not parts or parts[0].startswith("."):
        return False
    own = [part for part in parts if re.fullmatch(r"[\w.-]+", part) and stem(part) not in _USUAL_NAMES]
    is_compound = re.match(r"[^.]*(?:[a-z][A-Z]|\w[-_]\w)", written)
    return len(parts) >= _DEEP or bool(own and (len(parts) > 1 or is_compound))


def skill_folder(tree: Tree, document: AuditedDocument) -> str:
    """Empty for a document that is no part of a skill."""
    return next((folder for folder in ancestors(document.folder) if join(folder, "SKILL.md") in tree.files), "")


class Grounding:
    """The files of one skill stand or fall together."""

    def __init__(self, tree: Tree, project_name: str) -> None:
        self._tree = tree
        self.own_names = {os.path.basename(tree.reader.root).lower(), posixpath.basename(project_name).lower()}
        self._grounded: set[str] = set()

    def _unit(self, document: AuditedDocument) -> str:
        return skill_folder(self._tree, document) or document.path

    @cached_property
    def _own_name(self) -> re.Pattern[str]:
        spelled = (re.sub(r"[\W_]+", "[-_ .]?", name) for name in self.own_names if len(name) >= _SHORTEST_NAME)
        return re.compile(rf"\b(?:{'|'.join(spelled) or '(?!)'})\b", re.IGNORECASE)

    def add(self, document: AuditedDocument) -> None:
        self._grounded.add(self._unit(document))

    def note_paths(self, document: AuditedDocument, known: Iterable[tuple[str, str]]) -> None:
        """`known` pairs each path as the document writes it with the one that the repository has, or once had."""
        unit = self._unit(document)
        if any(_is_particular(written) and not path.startswith((".", f"{unit}/")) for written, path in known):
            self.add(document)

    def fits_any_project(self, document: AuditedDocument) -> bool:
        """It names neither this project nor any path or command that is particular to it."""
        if _KITS.search(document.path) and not any(name in document.path for name in self.own_names if name):
            return True
        unit = self._unit(document)
        is_task = document.kind in TASKS or (document.kind == "prose" and unit != document.path)
        return is_task and unit not in self._grounded and not self._own_name.search(document.text)
