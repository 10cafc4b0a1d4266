"""`@path` in a rule. Most agents do not follow such imports, so the compiler puts the file's text after the rule."""

import os
import posixpath

from lorimer.core import frontmatter, markdown
from lorimer.core.errors import LorimerError
from lorimer.core.git import ignored
from lorimer.core.plan import Plan
from lorimer.core.redact import find_secrets
from lorimer.core.text import decode, trim
from lorimer.hosts.discover import classify, why_not
from lorimer.sync.output import Block

MAX_HOPS = 5
MAX_BYTES = 256 * 1024


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc", ".markdown"))


def find_import(plan: Plan, folder: str, target: str) -> str | None:
    """The repository file that an import names from a folder."""
    if target.startswith(("~", "/")) or len(target) > 1024:
        return None
    path = plan.resolve(posixpath.join(folder, target.partition("#")[0]))
    return path if path and os.path.isfile(plan.absolute(path)) else None


class Includes:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.skipped: dict[str, str] = {}
        """Imports that stay as they are, and why."""
        self._texts: dict[str, str | None] = {}

    def blocks(self, source: str, body: str, folder: str, seen: set[str], hops: int = 0) -> list[Block]:
        """A body's block, then a block for each file that it imports and that `seen` does not hold yet."""
        wanted: list[tuple[str, str]] = []

        def replace(target: str) -> str | None:
            path = find_import(self.plan, folder, target)
            if path is None or hops == MAX_HOPS:
                return None
            file = classify(path)
            kind = file.channel.kind if file and not why_not(self.plan, file) else ""
            if kind in ("root", "rules") or path.startswith(".lorimer/rules/"):
                return f"`{target}`"
            if kind:
                self.skipped[path] = "is a file that sync writes"
                return None
            if (text := self._text(path)) is None:
                return None
            wanted.append((path, text))
            return f"`{target}`"

        blocks = [Block(source, markdown.replace_imports(body, replace))]
        for path, text in wanted:
            if path not in seen:
                seen.add(path)
                blocks += self.blocks(path, text, posixpath.dirname(path), seen, hops + 1)
        return blocks

    def _text(self, path: str) -> str | None:
        if path not in self._texts:
            try:
                self._texts[path] = self._read(path)
            except LorimerError as error:
                self._texts[path], self.skipped[path] = None, error.message
        return self._texts[path]

    def _read(self, path: str) -> str:
        if os.path.getsize(self.plan.absolute(path)) > MAX_BYTES:
            raise LorimerError(f"is larger than {MAX_BYTES >> 10} KiB")
        if ignored(self.plan.root, [path]):
            raise LorimerError("is ignored by git")
        blob = self.plan.read(path)
        text = decode(blob.data if blob else b"")
        if any(secret.certain for secret in find_secrets(text)):
            raise LorimerError("holds a secret")
        return frontmatter.parse(text).body if is_markdown(path) else markdown.fenced(trim(text))
