"""Inline ignores and the baseline, which let a team adopt the audit gradually."""

import json
import re

from lorimer.audit.reader import Reader
from lorimer.core import jsonc
from lorimer.core.digest import digest
from lorimer.core.errors import LorimerError
from lorimer.core.finding import Finding

BASELINE = ".lorimer-audit-baseline.json"
_IGNORE = re.compile(r"lorimer-ignore(-next-line|-file)?(?::\s*([a-z_, ]+))?")


def is_ignored(reader: Reader, finding: Finding) -> bool:
    for file, line in filter(None, [(finding.file, finding.line), finding.related]):
        text = reader.read(file) or ""
        for found in _IGNORE.finditer(text):
            number = text.count("\n", 0, found.start()) + 1 + (found[1] == "-next-line")
            if (found[1] == "-file" or number == line) and (not found[2] or finding.check in found[2]):
                return True
    return False


def fingerprint(finding: Finding) -> str:
    """Without the line number, so that it survives edits elsewhere in the file."""
    return digest(f"{finding.check} {finding.file} {finding.cause} {finding.quote}")


def baseline_text(findings: list[Finding]) -> str:
    rows = {fingerprint(f): f"{f.file}: {f.message}" for f in findings if f.severity != "skipped"}
    stored = {"schema": 1, "findings": dict(sorted(rows.items(), key=lambda row: row[::-1]))}
    return json.dumps(stored, indent=2, ensure_ascii=False) + "\n"


def parse_baseline(text: str, file: str) -> set[str]:
    document = jsonc.Document(text, file)
    if document.get(["schema"]) != 1 or not isinstance(document.get(["findings"]), dict):
        raise LorimerError("is not an audit baseline", file=file, remedy="Write it again with --write-baseline.")
    return set(document.get(["findings"]))
