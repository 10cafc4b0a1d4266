"""What a project's manifests declare. They are only read, never run."""

import posixpath
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import yaml

from lorimer.audit.claims.model import Witness
from lorimer.audit.context import json_table, table
from lorimer.audit.documents import is_ours
from lorimer.audit.moment import Moment
from lorimer.audit.tree import ancestors, join
from lorimer.core import globs
from lorimer.core.wildcard import match_name

_MAX_INCLUDE_DEPTH = 6
_MAX_INCLUDES = 200
_MAX_MANIFESTS = 500
_MISE_TASKS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
ManifestKind = Literal["npm", "make", "just", "task", "python", "cargo", "deno", "composer", "mise"]
FILES: dict[ManifestKind, tuple[str, ...]] = {
    "npm": ("package.json",),
    "make": ("GNUmakefile", "Makefile", "makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"),
    "python": ("pyproject.toml",),
    "cargo": ("Cargo.toml",),
    "deno": ("deno.json", "deno.jsonc"),
    "composer": ("composer.json",),
    "mise": ("mise.toml", ".mise.toml"),
}


Noun = Literal[
    "script", "program", "target", "recipe", "task", "entry point", "feature", "package",
    "bin", "example", "test", "bench", "extra", "group",
]  # fmt: skip
CARGO_TARGETS: dict[Noun, str] = {"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}
"""With the folder in which cargo finds each by itself."""


@dataclass
class ProjectManifest:
    path: str
    commands: set[str] = field(default_factory=set)
    """Its scripts, targets, recipes, tasks, entry points or features; `*` is a wildcard."""
    others: dict[Noun, set[str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The names that a file declares by existing, with that file."""
    title: str = ""
    dependencies: set[str] = field(default_factory=set)
    is_workspace: bool = False
    open_ended: bool = False
    """Whether it may declare more than can be seen by reading."""
    texts: dict[str, str] = field(default_factory=dict)
    """Itself and what it includes."""
    files_read: int = 0

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    def names(self, noun: Noun) -> set[str]:
        return self.others.get(noun, self.commands)

    def declares(self, noun: Noun, name: str) -> bool:
        names = self.names(noun)
        return name in names or any(match_name(pattern, name) for pattern in names if "*" in pattern)

    def witness(self, noun: Noun, name: str) -> Witness:
        if name in self.files and noun != "feature":
            return Witness(self.files[name])
        return next((Witness(path, name) for path, text in self.texts.items() if name in text), Witness(self.path))


def normalized(name: str) -> str:
    """As Python's packaging compares extras and groups."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _aliases(entry: object) -> list[object]:
    return _list(table(entry).get("aliases"))


class Manifests:
    def __init__(self, at: Moment) -> None:
        self.at = at
        self.load = cache(self._load)
        self.every = cache(self._every)

    def nearest(self, kind: ManifestKind, folder: str) -> ProjectManifest | None:
        """Make looks only in its own folder; the others search upwards."""
        places = [folder] if kind == "make" else ancestors(folder)
        paths = (join(place, name) for place in places for name in FILES[kind])
        return next((self.load(kind, path) for path in paths if self.at.is_file(path)), None)

    def _every(self, kind: ManifestKind) -> list[ProjectManifest]:
        paths = [path for name in FILES[kind] for path in self.at.ending(name)[:_MAX_MANIFESTS] if is_ours(path)]
        self.at.prefetch(paths)
        return [self.load(kind, path) for path in paths]

    def _load(self, kind: ManifestKind, path: str) -> ProjectManifest:
        manifest = ProjectManifest(path)
        readers: dict[ManifestKind, Callable[[ProjectManifest, str], None]] = {
            "npm": self._npm,
            "make": self._make,
            "just": self._just,
            "task": self._task,
            "python": self._python,
            "cargo": self._cargo,
            "deno": self._npm,
            "composer": self._npm,
            "mise": self._mise,
        }
        readers[kind](manifest, path)
        return manifest

    def _text(self, manifest: ProjectManifest, path: str, depth: int = 0) -> str:
        manifest.files_read += 1
        within_limits = depth < _MAX_INCLUDE_DEPTH and manifest.files_read <= _MAX_INCLUDES
        text = self.at.read(path) if within_limits else None
        manifest.open_ended |= text is None
        manifest.texts[path] = text or ""
        return text or ""

    def _toml(self, manifest: ProjectManifest, path: str) -> dict[str, object]:
        try:
            return tomllib.loads(self._text(manifest, path))
        except (tomllib.TOMLDecodeError, RecursionError):
            manifest.open_ended = True
            return {}

    def _npm(self, manifest: ProjectManifest, path: str) -> None:
        """Deno and Composer keep their tasks and scripts in the same way."""
        data = json_table(self._text(manifest, path))
        manifest.commands, manifest.title = {*table(data, "scripts"), *table(data, "tasks")}, str(data.get("name", ""))
        manifest.open_ended = not data
        for key in ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "bin"):
            manifest.dependencies.update(table(data, key))

    def _mise(self, manifest: ProjectManifest, path: str) -> None:
        data = self._toml(manifest, path)
        for name, task in table(data, "tasks").items():
            manifest.commands.update([name, *globs.split_patterns(table(task).get("alias"))])
        folders = [*_MISE_TASKS, *globs.split_patterns(table(data, "task_config").get("includes"))]
        for top in (join(manifest.folder, folder) for folder in folders):
            for included in (file for file in self.at.matching(top) if file.endswith(".toml")):
                tasks = self._toml(manifest, included)
                aliases = [globs.split_patterns(table(task).get("alias")) for task in tasks.values()]
                manifest.commands.update(tasks, *aliases)
            for file in filter(self.at.is_file, self.at.matching(f"{top}/**/*")):
                name = posixpath.splitext(file[len(top) + 1 :])[0].removesuffix("/_default")
                manifest.files[name.replace("/", ":")] = file
        manifest.commands.update(manifest.files)

    def _make(self, manifest: ProjectManifest, path: str, depth: int = 0) -> None:
        text = self._text(manifest, path, depth).replace("\\\n", " ")
        for targets in re.findall(r"^([^\s#:=](?:\\:|[^#:=\n])*+)::?(?!=)", text, re.MULTILINE):
            for target in targets.replace("\\:", ":").split():
                manifest.open_ended |= bool(re.fullmatch(r"\$[({][^)}]*[)}]", target)) and "S" in target
                if pattern := re.sub(r"%|\$[({][^)}]*[)}]", "*", target).strip() if target[0] != "$" else "":
                    manifest.commands.add(pattern)
        manifest.open_ended |= "$(eval" in text or ".DEFAULT:" in text
        for names in re.findall(r"^[-s]?include\s+(.+)$", text, re.MULTILINE):
            for name in names.split():
                found = self.at.matching(join(manifest.folder, name))
                if not found and ".env" not in name:  # a missing file of variables declares no targets
                    found = [name]
                for included in found:
                    self._make(manifest, included, depth + 1)

    def _just(self, manifest: ProjectManifest, path: str, depth: int = 0) -> None:
        text = self._text(manifest, path, depth)
        manifest.commands.update(re.findall(r"^@?([A-Za-z_][\w-]*)[^\n]*?:(?!=)", text, re.MULTILINE))
        manifest.commands.update(re.findall(r"^alias\s+([\w-]+)", text, re.MULTILINE))
        manifest.commands.update(
            name + end for name in re.findall(r"^mod\??\s+([\w-]+)", text, re.MULTILINE) for end in ("", "::*")
        )
        manifest.open_ended |= "set fallback" in text
        for name in re.findall(r"""^import\??\s+['"](.+?)['"]""", text, re.MULTILINE):
            self._just(manifest, join(posixpath.dirname(path), name), depth + 1)

    def _task(self, manifest: ProjectManifest, path: str, depth: int = 0, prefix: str = "") -> None:
        try:
            data = yaml.load(self._text(manifest, path, depth), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except (yaml.YAMLError, RecursionError, ValueError):
            manifest.open_ended = True
            return
        for name, task in table(data, "tasks").items():
            manifest.commands.update(f"{prefix}{alias}" for alias in [name, *_aliases(task)])
        for space, include in table(data, "includes").items():
            target = join(posixpath.dirname(path), str(table(include).get("taskfile", include)))
            target = next((join(target, name) for name in FILES["task"] if self.at.is_file(join(target, name))), target)
            for alias in [space, *_aliases(include)]:
                manifest.commands.add(f"{prefix}{alias}")
                self._task(
                    manifest, target, depth + 1, prefix if table(include).get("flatten") else f"{prefix}{alias}:"
                )

    def _python(self, manifest: ProjectManifest, path: str) -> None:
        data = self._toml(manifest, path)
        manifest.title = str(table(data, "project").get("name") or table(data, "tool", "poetry").get("name") or "")
        for keys in (
            ("project", "scripts"),
            ("project", "gui-scripts"),
            ("tool", "poetry", "scripts"),
            ("tool", "pdm", "scripts"),
        ):
            manifest.commands.update(table(data, *keys))
        manifest.is_workspace = bool(table(data, "tool", "uv", "workspace"))
        extras = [*table(data, "project", "optional-dependencies"), *table(data, "tool", "poetry", "extras")]
        groups = ["dev", "main", *table(data, "dependency-groups"), *table(data, "tool", "poetry", "group")]
        manifest.others = {"extra": set(map(normalized, extras)), "group": set(map(normalized, groups))}
        if "optional-dependencies" in str(table(data, "project").get("dynamic")) or not manifest.title:
            manifest.others["extra"].add("*")
        text = self._text(manifest, path).lower()
        manifest.dependencies.update(
            re.findall(r"""(?:^|["'])([a-z][\w.-]*)\s*(?:[\[<>=~!;"']|$)""", text, re.MULTILINE)
        )
        manifest.dependencies -= {manifest.title.lower(), *manifest.commands}

    def _cargo(self, manifest: ProjectManifest, path: str) -> None:
        data = self._toml(manifest, path)
        manifest.title = str(table(data, "package").get("name", ""))
        manifest.commands = {"default", *table(data, "features")}
        manifest.is_workspace = "workspace" in data
        for noun, folder in CARGO_TARGETS.items():
            found = {
                posixpath.basename(p).removesuffix(".rs"): p for p in self.at.children(join(manifest.folder, folder))
            }
            manifest.others[noun] = {*found, *(str(table(target).get("name")) for target in _list(data.get(noun)))}
            manifest.files |= found
        manifest.others["bin"].add(manifest.title)
        for section in [data, *table(data, "target").values()]:
            manifest.commands.update(
                name for name, spec in table(section, "dependencies").items() if table(spec).get("optional")
            )
