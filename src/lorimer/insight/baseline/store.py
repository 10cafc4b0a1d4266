"""The files in .lorimer/baselines/."""

import json
import os
import re
from dataclasses import asdict, dataclass, field, fields

from lorimer.core import jsonc
from lorimer.core.errors import LorimerError
from lorimer.core.plan import Plan
from lorimer.core.project import SOURCE, Project
from lorimer.session.shapes import NUMBER, fits
from lorimer.source.config import did_you_mean
from lorimer.source.files import read_text, read_through

FOLDER = f"{SOURCE}/baselines"
SCHEMA = 1
_NAME = re.compile(r"\w[\w.-]{0,99}(?<!\.)")
_TEXT = frozenset((str, type(None)))
_SHAPES = {
    "measured_at": str,
    "sample_size": int,
    "source": str,
    "metrics": {str: frozenset((NUMBER, type(None)))},
    "samples": {str: int},
    "commit": _TEXT,
    "tag": _TEXT,
    "harness": _TEXT,
    "harness_committed": bool,
}


@dataclass
class Baseline:
    name: str
    measured_at: str
    sample_size: int
    source: str
    metrics: dict[str, float | None]
    samples: dict[str, int] = field(default_factory=dict)
    commit: str | None = None
    tag: str | None = None
    harness: str | None = None
    harness_committed: bool = False
    """Whether `commit` holds the harness that was measured."""

    @property
    def file(self) -> str:
        return file_of(self.name)

    def encoded(self) -> bytes:
        return (json.dumps({"schema": SCHEMA} | asdict(self), indent=2, ensure_ascii=False) + "\n").encode()


def file_of(name: str) -> str:
    if not _NAME.fullmatch(name):
        remedy = "Use up to 100 letters, digits, dots and dashes, such as before-new-rules."
        raise LorimerError(f"`{name[:100]}` cannot name a baseline", remedy=remedy)
    return f"{FOLDER}/{name}.json"


def names(project: Project) -> list[str]:
    listed = os.listdir(project.path(FOLDER)) if os.path.isdir(project.path(FOLDER)) else []
    return sorted(name[:-5] for name in listed if name.endswith(".json") and _NAME.fullmatch(name[:-5]))


def _read(project: Project, name: str) -> Baseline:
    file, remedy = file_of(name), "Restore it from git, or capture it again."
    blob = read_through(Plan(project.root), file)
    stored = jsonc.Document(read_text(blob, file), file).value if blob and blob.data.strip() else None
    if not isinstance(stored, dict) or "schema" not in stored:
        raise LorimerError("is not a baseline", file=file, remedy=remedy)
    if stored["schema"] != SCHEMA:
        message = f"has schema {stored['schema']}, which this version cannot read"
        raise LorimerError(message, file=file, remedy="Upgrade Lorimer.")
    required = ("measured_at", "sample_size", "source", "metrics")
    for key, shape in _SHAPES.items():
        if (key in stored or key in required) and not fits(stored.get(key), shape):
            raise LorimerError(f"`{key}` is missing or of the wrong type", file=file, remedy=remedy)
    return Baseline(name, **{f.name: stored[f.name] for f in fields(Baseline)[1:] if f.name in stored})


def all_baselines(project: Project) -> list[Baseline]:
    """Oldest first."""
    return sorted((_read(project, name) for name in names(project)), key=lambda baseline: baseline.measured_at)


def load_baseline(project: Project, name: str = "") -> Baseline:
    """By its name, its file or its tag; with no name, the latest."""
    if (stem := os.path.basename(name).removesuffix(".json")) in names(project):
        return _read(project, stem)
    if found := [baseline for baseline in all_baselines(project) if name in ("", baseline.tag)]:
        return found[-1]
    remedy = did_you_mean(name, names(project)) or "`lorimer baseline capture` makes one."
    raise LorimerError(f"there is no baseline `{name[:100]}`" if name else "there is no baseline yet", remedy=remedy)
