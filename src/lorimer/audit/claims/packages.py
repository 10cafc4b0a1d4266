"""What manifests and version files say of a project: its name, its version, and what it depends on."""

import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lorimer.audit.claims.roles import is_sample
from lorimer.audit.context import json_table, table
from lorimer.audit.moment import Moment
from lorimer.audit.tree import ancestors, join
from lorimer.code.languages import extension

_MAX_MANIFESTS = 150
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=~!(][^;#]*)?(?:[;#@].*)?$")
_ALIASES = {"nodejs": "node", "golang": "go", "jdk": "java", "msrv": "rust", "postgresql": "postgres"}
_ALIASES |= {"nextjs": "next", "vuejs": "vue", "reactjs": "react", "expressjs": "express", "tailwind": "tailwindcss"}
_ALIASES |= {
    "antdesign": "antd",
    "sveltejskit": "sveltekit",
    "materialui": "muimaterial",
    "net": "dotnet",
    "rustedition": "edition",
}
_ALIASES |= {"angularcore": "angular", "nestjscore": "nestjs", "laravelframework": "laravel", "biomejsbiome": "biome"}


@lru_cache(maxsize=16384)
def key_of(name: str) -> str:
    """The same for `Next.js` and `next`, and for `Tailwind CSS` and `tailwindcss`."""
    key = re.sub(r"[\W_]", "", name.lower().removesuffix(".js"))
    return _ALIASES.get(key, key)


class VersionedName(NamedTuple):
    name: str
    spec: str
    """Such as `^5.1` or `>=3.11`."""
    is_dependency: bool = True
    """Otherwise it is a language, a toolchain or an image."""

    @property
    def versions(self) -> list[str]:
        """The lowest one of each alternative."""
        lower = re.sub(r"(?:<=?|!=)\s*[\d.*]+", "", self.spec)
        return [found[0] for part in lower.split("||") if "/" not in part and (found := _NUMBER.search(part))]

    @property
    def is_open(self) -> bool:
        return ">=" in self.spec or self.spec.startswith(">") or self.name in ("go", "msrv")


@dataclass
class Package:
    path: str
    name: str = ""
    version: str = ""
    repository: str = ""
    manager: str = ""
    programs: list[str] = field(default_factory=list)
    requirements: dict[str, list[VersionedName]] = field(default_factory=dict)
    """By `key_of` their names."""
    is_readable: bool = True

    def require(self, pairs: Iterable[tuple[str, object]], *, is_dependency: bool = True) -> None:
        for name, spec in pairs:
            version = table(spec).get("version", "") if isinstance(spec, dict) else spec
            self.requirements.setdefault(key_of(name), []).append(
                VersionedName(name, str(version or ""), is_dependency)
            )

    def run_on(self, name: str, spec: object) -> None:
        if spec:
            self.require([(name, spec)], is_dependency=False)


def _node_or_php(package: Package, text: str) -> None:
    data = json_table(text)
    package.is_readable = bool(data) or text.strip() == "{}"
    package.name, package.version = str(data.get("name", "")), str(data.get("version", ""))
    package.repository = str(table(data, "repository").get("url") or data.get("repository", ""))
    package.programs = [package.name.rpartition("/")[2]] if isinstance(data.get("bin"), str) else [*table(data, "bin")]
    for key in (
        "dependencies",
        "devDependencies",
        "peerDependencies",
        "optionalDependencies",
        "require",
        "require-dev",
    ):
        package.require(table(data, key).items())
    package.require([*table(data, "engines").items(), *table(data, "volta").items()], is_dependency=False)
    package.manager, _, version = str(data.get("packageManager", "")).partition("@")
    package.run_on(package.manager, version)


def _pip(package: Package, lines: Iterable[object]) -> None:
    package.require((found[1], found[2]) for line in lines if (found := _REQUIREMENT.match(str(line))))


def _python(package: Package, text: str) -> None:
    data = tomllib.loads(text)
    poetry = table(data, "tool", "poetry")
    project = poetry | table(data, "project")
    package.name, package.version = str(project.get("name", "")), str(project.get("version", ""))
    package.repository = " ".join(map(str, [project.get("repository", ""), *table(project, "urls").values()]))
    package.programs = [*table(project, "scripts"), package.name.replace("-", "_")]
    package.run_on("python", project.get("requires-python"))
    groups = [*table(project, "optional-dependencies").values(), *table(data, "dependency-groups").values()]
    for group in [project.get("dependencies"), table(data, "tool", "uv").get("dev-dependencies"), *groups]:
        _pip(package, group if isinstance(group, list) else [])
    for group in [poetry, *table(poetry, "group").values()]:
        package.require([*table(group, "dependencies").items(), *table(group, "dev-dependencies").items()])


def _cargo(package: Package, text: str) -> None:
    data = tomllib.loads(text)
    fields = [*table(data, "workspace", "package").items(), *table(data, "package").items()]
    own = {key: value for key, value in fields if isinstance(value, str)}
    package.name, package.version, package.repository = (own.get(key, "") for key in ("name", "version", "repository"))
    package.programs = [package.name, *re.findall(r'\[\[bin\]\][^\[]*?\bname = "(.+)"', text)]
    package.run_on("msrv", own.get("rust-version"))
    package.run_on("edition", own.get("edition"))
    for section in [data, table(data, "workspace"), *table(data, "target").values()]:
        for key in ("dependencies", "dev-dependencies", "build-dependencies"):
            package.require(table(section, key).items())


def _go(package: Package, text: str) -> None:
    module = "".join(re.findall(r"^module (\S+?)(?:/v\d+)?$", text, re.MULTILINE))
    package.repository, package.name = module, module.rpartition("/")[2]
    package.programs = [package.name]
    for version in re.findall(r"^(?:go |toolchain go)(\S+)", text, re.MULTILINE):
        package.run_on("go", version)
    package.require(re.findall(r"^(?:require |\t)\S*?/([\w.-]+?)(?:/v\d+)? (v\S+)$", text, re.MULTILINE))


def _version_catalog(package: Package, text: str) -> None:
    package.require(table(tomllib.loads(text), "versions").items(), is_dependency=False)


def _lines(pattern: str, *, is_dependency: bool = False) -> Callable[[Package, str], None]:
    """A file in which each match gives a name and a version."""
    return lambda package, text: package.require(re.findall(pattern, text, re.MULTILINE), is_dependency=is_dependency)


def _only_version(name: str, pattern: str = r"\A\D{0,10}(\d\S*)") -> Callable[[Package, str], None]:
    return lambda package, text: package.require(((name, v) for v in re.findall(pattern, text)), is_dependency=False)


def _own_version(package: Package, text: str) -> None:
    package.version = "".join(re.findall(r"(?im)^(?:version(?:_?name)?\s*=\s*|v)?(\d+\.\d\S*)$", text)[:1])


def _maven(package: Package, text: str) -> None:
    _only_version("java", r"<maven\.compiler\.(?:release|source)>(\d\d)<")(package, text)
    _lines(r"<([\w-]+)\.version>(\d[^<]*)<")(package, text)
    _lines(r"<artifactId>([\w.-]+?)(?:-starter-parent)?</artifactId>\s*<version>(\d[^<]*)<")(package, text)


def _gradle(package: Package, text: str) -> None:
    _only_version("java", r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_)(\d\d)")(package, text)
    _lines(r"(kotlin)\(\"\w+\"\) version \"(\d[^\"]*)")(package, text)
    for version in re.findall(r"springframework\.boot\W+version [\"'](\d[\w.]*)", text):
        package.run_on("spring-boot", version)
    _lines(r"[\"'][\w-]+(?:\.[\w-]+)+:([\w-]+?)(?:-core|-bom)?:(\d[\w.-]*)[\"']", is_dependency=True)(package, text)


def _dotnet(package: Package, text: str) -> None:
    for frameworks in re.findall(r"<TargetFrameworks?>([^<]*)", text):
        package.require((("dotnet", v) for v in re.findall(r"net(\d+\.\d+)", frameworks)), is_dependency=False)
    package.require(re.findall(r'<Package(?:Reference|Version) Include="([\w.]+)"(?: Version="([^"]*))?', text))
    package.version = "".join(re.findall(r"<Version(?:Prefix)?>(\d[^<]*)", text)[:1])


def _gems(package: Package, text: str) -> None:
    _lines(r"^\s*gem [\"']([\w-]+)[\"'](?:, *[\"']([^\"']+))?", is_dependency=True)(package, text)
    _lines(r"^(ruby) [\"']([^\"']+)")(package, text)


def _dart(package: Package, text: str) -> None:
    package.version = "".join(re.findall(r"(?m)^version: (\d[\d.]*)", text))
    for block in re.findall(r"(?m)^(?:dev_)?dependencies:\s*\n((?:(?:[ #].*)?\n)*)", text):
        package.require(re.findall(r"(?m)^  (\w+): *[\"']?([^\"'\s]*)", block))
    _only_version("dart", r"\n  sdk: [\"']?([\^>=]*\d[\d.]*)")(package, text)


def _swift(package: Package, text: str) -> None:
    _only_version("swift", r"swift-tools-version: ?([\d.]+)")(package, text)
    for platform, version in re.findall(r"\.(\w+OS)\([.v\"]+(\d[\d_.]*)", text):
        package.run_on(platform, f">={version.replace('_', '.')}")
    package.require(re.findall(r"/([\w.-]+?)(?:\.git)?\",\s*[^\"\n]*\"(\d[\d.]*)", text))


def _elixir(package: Package, text: str) -> None:
    package.require(re.findall(r"\{:(\w+), \"([^\"]*)", text))
    _lines(r"\b(elixir): \"([^\"]*)")(package, text)


def _version_constant(package: Package, text: str) -> None:
    package.version = "".join(re.findall(r"(?im)^\s*(?:const |var )?_*version_* = [\"']v?(\d+\.\d[\w.]*)", text)[:1])


_PYTHON_REQUIRED = _only_version("python", r"python_requires\s*=\s*[\"']?([>~=]+ ?[\d.]+)")
_IMAGES = _lines(r"^\s*(?:FROM(?: --\S+)?|image:) +[\"']?(?:\S+/)?([\w.-]+):v?(\d[\w.-]*)")
_MISE = _lines(r"^([\w-]+) = \"(\d[^\"]*)\"")
_READERS: dict[str, Callable[[Package, str], None]] = {
    "package.json": _node_or_php,
    "composer.json": _node_or_php,
    "pnpm-workspace.yaml": _lines(r"^ +[\"']?([@\w./-]+)[\"']?: [\"']?([\^~]?\d[\w.-]*)"),
    "pyproject.toml": _python,
    "requirements.txt": lambda package, text: _pip(package, text.split("\n")),
    "requirements-dev.txt": lambda package, text: _pip(package, text.split("\n")),
    "Cargo.toml": _cargo,
    "go.mod": _go,
    "Gemfile": _gems,
    "setup.py": _PYTHON_REQUIRED,
    "setup.cfg": _PYTHON_REQUIRED,
    "*.csproj": _dotnet,
    "Directory.Build.props": _dotnet,
    "Directory.Packages.props": _dotnet,
    "Package.swift": _swift,
    "pubspec.yaml": _dart,
    "mix.exs": _elixir,
    ".pre-commit-config.yaml": _lines(r"^\s*-\s+id: ([a-z0-9]+)()$", is_dependency=True),
    **dict.fromkeys(("version.py", "_version.py", "__about__.py", "version.rb", "version.go"), _version_constant),
    "pom.xml": _maven,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "libs.versions.toml": _version_catalog,
    "gradle-wrapper.properties": _lines(r"/(gradle)-([\d.]+)-"),
    "gradle.properties": _own_version,
    "VERSION": _own_version,
    ".nvmrc": _only_version("node"),
    ".node-version": _only_version("node"),
    ".python-version": _only_version("python"),
    ".ruby-version": _only_version("ruby"),
    "rust-toolchain.toml": _only_version("rust", r"channel = \"(\d[^\"]*)"),
    ".tool-versions": _lines(r"^([\w-]+) +(\d\S*)"),
    "mise.toml": _MISE,
    ".mise.toml": _MISE,
    "Dockerfile": _IMAGES,
    "docker-compose.yml": _IMAGES,
    "docker-compose.yaml": _IMAGES,
    "compose.yaml": _IMAGES,
    "compose.yml": _IMAGES,
}


@lru_cache(maxsize=2048)
def _read(path: str, text: str) -> Package:
    package = Package(path)
    name = posixpath.basename(path)
    try:
        _READERS[name if name in _READERS else f"*.{extension(name)}"](package, f"{text}\n")
    except (ValueError, RecursionError):
        package.is_readable = False
    return package


def packages_by_folder(at: Moment, folders: set[str], limit: int = _MAX_MANIFESTS) -> dict[str, list[Package]]:
    """Those in and under each folder, the nearest first, then those above it. Tests and examples have their own."""
    under: dict[str, list[str]] = {folder: [] for folder in folders}
    directly_in: dict[str, list[str]] = {}
    for path in sorted((path for name in _READERS for path in at.ending(name)), key=lambda p: (p.count("/"), p)):
        directly_in.setdefault(posixpath.dirname(path), []).append(path)
        for folder in folders.intersection(ancestors(posixpath.dirname(path))):
            if not is_sample(path[len(folder) :].lstrip("/")):
                under[folder].append(path)
    for folder, paths in under.items():
        paths += (path for above in ancestors(folder)[1:] for path in directly_in.get(above, []))
    at.prefetch({path for paths in under.values() for path in paths[:limit]})
    return {folder: [_read(path, at.read(path) or "") for path in paths[:limit]] for folder, paths in under.items()}


def packages_of(at: Moment) -> list[Package]:
    return packages_by_folder(at, {""})[""]


def package_in(at: Moment, folder: str) -> Package | None:
    """By the first manifest that the folder holds."""
    paths = (join(folder, name) for name in _READERS)
    return next((_read(path, at.read(path) or "") for path in paths if at.is_file(path)), None)
