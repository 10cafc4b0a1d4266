"""What a file's path says about the names in it."""

import re
from enum import Enum, auto
from functools import lru_cache

from lorimer.code.languages import DOCUMENTS, extension, is_code
from lorimer.hosts.discover import DEPENDENCY_FOLDERS


class FileRole(Enum):
    SOURCE = auto()
    """The product's code. It declares names, and any use keeps one alive."""
    SETTINGS = auto()
    """Configuration, CI and data. Any use keeps a name alive."""
    SUPPORT = auto()
    """Helpers of tests. They declare names, but a use in them is a leftover."""
    SAMPLE = auto()
    """Tests and examples. Only a declaration of their own keeps a name alive."""


_NOT_TEXT = frozenset(
    "png jpg jpeg gif webp avif ico icns svg pdf mp3 mp4 mov wav webm woff woff2 ttf otf eot zip gz tgz jar wasm bin "
    "so dll exe db sqlite lock lockb sum snap map csv tsv jsonl ipynb log po patch diff har".split()
)
_UNREAD_FOLDER = re.compile(
    rf"(?:^|/)(?:{'|'.join(map(re.escape, DEPENDENCY_FOLDERS))})/"
    r"|(?:^|/)(?:dist|\.yarn|\.changeset|__snapshots__|cassettes|test-?data)/|changelogs?/",
    re.IGNORECASE,
)
_UNREAD_NAME = re.compile(
    r"(?:change-?log|changes|history|release[-_]?notes)(?:\.\w+)?|.*(?:[-.]lock|\.min)\.\w+", re.IGNORECASE
)
_SAMPLE_FOLDER = re.compile(
    r"(?:(?!src/)[^/]+/)*(?:_*fixtures?_*|[Ee]xamples?|[Ss]amples?|docs?|references|playgrounds?|demos)/"
)
_SAMPLE_NAME = re.compile(
    r"test_.*|.*(?:[._-](?:tests?|stories|e2e)|[.-]spec|[a-z]Tests?)\.\w+|.*_spec\.(?:rb|lua|cr|sh|[jt]sx?)"
)
_SUPPORT_FOLDER = re.compile(r"(?:^|/)(?:_*tests?_*|test-[\w-]+|[\w-]+[-_]tests?|[\w.]*Tests|spec|e2e|__mocks__)/")
_DECLARING = re.compile(r"(?:^|[/.])env\.(?:example|sample|template|dist)$|schema\.json$|\.(?:prisma|graphql|pkl)$")
_OWN_SETTINGS = re.compile(
    r"(?:[^./][^/]*/)*(?:(?:conf|config|settings)/[^/]+|(?:config|settings|defaults?|application|appsettings)\b[^/]*"
    r"|[^/]+\.(?:example|sample|default))\.(?:ya?ml|toml|json|ini|properties)"
)


def is_own_settings(path: str) -> bool:
    """Its keys are the project's own, where those of `tsconfig.json` are a tool's."""
    return bool(_OWN_SETTINGS.fullmatch(path))


@lru_cache(maxsize=4096)
def _role_of_folder(folder: str) -> FileRole | None:
    if _UNREAD_FOLDER.search(folder):
        return None
    if _SAMPLE_FOLDER.match(folder):
        return FileRole.SAMPLE
    return FileRole.SUPPORT if _SUPPORT_FOLDER.search(folder) else FileRole.SOURCE


def _role_by_place(path: str) -> FileRole | None:
    """Whatever its type is."""
    folder, slash, name = path.rpartition("/")
    role = _role_of_folder(folder + slash)
    if role is None or _UNREAD_NAME.fullmatch(name):
        return None
    if role is FileRole.SAMPLE or _SAMPLE_NAME.fullmatch(name):
        return FileRole.SAMPLE
    return FileRole.SUPPORT if name.endswith("conftest.py") else role


def is_sample(path: str) -> bool:
    return _role_by_place(path) is not FileRole.SOURCE


def role_of(path: str) -> FileRole | None:
    """None for a file that says nothing of what exists: a document, a changelog, a lock file, another's code."""
    kind = extension(path)
    if kind in DOCUMENTS or kind in _NOT_TEXT or (role := _role_by_place(path)) is None:
        return None
    if is_code(path) or _DECLARING.search(path) or is_own_settings(path):
        return role
    return FileRole.SETTINGS if role is FileRole.SOURCE else None
