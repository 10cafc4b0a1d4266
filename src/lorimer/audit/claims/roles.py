"""What a file's path says about the names in it."""

import re
from enum import Enum, auto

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
_UNREAD = re.compile(
    rf"(?:^|/)(?:{'|'.join(map(re.escape, DEPENDENCY_FOLDERS))})/"
    r"|(?:^|/)(?:dist|\.yarn|\.changeset|__snapshots__|cassettes|test-?data)/"
    r"|(?:^|/)(?:change-?log|changes|history|release[-_]?notes)(?:\.\w+)?$|changelogs?/|[-.]lock\.\w+$|\.min\.\w+$",
    re.IGNORECASE,
)
_SAMPLE = re.compile(
    r"(?:^|/)(?:test_[^/]*|[^/]*(?:[._-](?:tests?|stories|e2e)|[.-]spec|[a-z]Tests?)\.\w+)$"
    r"|_spec\.(?:rb|lua|cr|sh|[jt]sx?)$"
    r"|^(?:(?!src/)[^/]+/)*(?:_*fixtures?_*|[Ee]xamples?|[Ss]amples?|docs?|references|playgrounds?|demos)/"
)
_SUPPORT = re.compile(
    r"(?:^|/)(?:_*tests?_*|test-[\w-]+|[\w-]+[-_]tests?|[\w.]*Tests|spec|e2e|__mocks__)/|conftest\.py$"
)
_DECLARING = re.compile(r"(?:^|[/.])env\.(?:example|sample|template|dist)$|schema\.json$|\.(?:prisma|graphql|pkl)$")
_OWN_SETTINGS = re.compile(
    r"(?:[^./][^/]*/)*(?:(?:conf|config|settings)/[^/]+|(?:config|settings|defaults?|application|appsettings)\b[^/]*"
    r"|[^/]+\.(?:example|sample|default))\.(?:ya?ml|toml|json|ini|properties)"
)


def is_own_settings(path: str) -> bool:
    """Its keys are the project's own, where those of `tsconfig.json` are a tool's."""
    return bool(_OWN_SETTINGS.fullmatch(path))


def is_sample(path: str) -> bool:
    return bool(_SAMPLE.search(path) or _SUPPORT.search(path) or _UNREAD.search(path))


def role_of(path: str) -> FileRole | None:
    """None for a file that says nothing of what exists: a document, a changelog, a lock file, another's code."""
    kind = extension(path)
    if kind in DOCUMENTS or kind in _NOT_TEXT or _UNREAD.search(path):
        return None
    declares = is_code(path) or bool(_DECLARING.search(path)) or is_own_settings(path)
    if _SAMPLE.search(path):
        return FileRole.SAMPLE if declares else None
    if _SUPPORT.search(path):
        return FileRole.SUPPORT if declares else None
    return FileRole.SOURCE if declares else FileRole.SETTINGS
