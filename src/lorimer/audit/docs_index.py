"""Part of `file_referenced`: does the docs index lead to every page, and only to pages that exist?"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

from lorimer.audit import fixes
from lorimer.audit.context import AuditContext
from lorimer.audit.documents import is_ours
from lorimer.audit.outline import Line, outline
from lorimer.audit.tree import Paths, ancestors, join, within
from lorimer.core.finding import Fix
from lorimer.hosts.known_files import INSTRUCTION_NAMES

CHECK = "file_referenced"
MARKER = "<!-- lorimer-docs-index: `lorimer audit` checks that this page leads to every page in its folder. -->"
FOLDERS = ("docs", "doc", "documentation")
INDEXES = ("readme.md", "index.md")
_MARKED = re.compile(r"\s*<!--\s*lorimer-docs-index\b")
_HREF = re.compile(r"""\bhref=["']([^"']+)""")
_SITE = re.compile(
    r"mkdocs\.ya?ml|book\.toml|_config\.yml|conf\.py|\.vitepress|\.vuepress|(?:docs|mint)\.json|_sidebar\.md|summary\.md"
    r"|(?:docusaurus|astro)\.config\.\w+|hugo\.\w+|zensical\.toml|docfx\.json|_quarto\.yml"
)
_NOT_PAGES = (*INSTRUCTION_NAMES, "skill.md", "pull_request_template.md", "issue_template.md")
_MAX_FINDINGS = 20
_LINKED_FOR_EACH_LOST = 20


def site_settings(tree: Paths, folder: str) -> str:
    """The file that shows the docs to be a generated site, which has navigation of its own."""
    paths = (join(base, name) for base in (folder, "", "website") for name in tree.children.get(base, []))
    return next((path for path in paths if _SITE.fullmatch(posixpath.basename(path).lower())), "")


def pages(tree: Paths, folder: str) -> list[str]:
    return sorted(
        path
        for path in tree.files
        if within(path, folder)
        and path.lower().endswith((".md", ".mdx", ".markdown"))
        and is_ours(inner := path[len(folder) :])
        and not re.search(r"(?:^|/)[._]", inner)
        and posixpath.basename(path).lower() not in _NOT_PAGES
    )


def _prose(text: str) -> list[Line]:
    return [line for line in outline(text) if line.fence is None]


def _target(folder: str, written: str) -> str:
    name = unquote(re.split(r"[#?]", written)[0])
    if not name:
        return ""
    return join("" if name.startswith("/") else folder, name.lstrip("/"))


def links(path: str, text: str) -> Iterator[tuple[Line, int, str, str]]:
    """Each link to a file: its line and column, as it is written, and its path from the root."""
    return _links_in(path, _prose(text))


def _links_in(path: str, lines: list[Line]) -> Iterator[tuple[Line, int, str, str]]:
    for line in lines:
        targets = [(link.start, link.target) for link in line.links]
        targets += [(found.start(1), found[1]) for found in _HREF.finditer(line.without_code)]
        for column, written in sorted(targets):
            if not re.match(r"[a-zA-Z][\w+.-]*:|//", written) and (to := _target(posixpath.dirname(path), written)):
                yield line, column, written, to


def unlisted(index: str, candidates: Iterable[str], read: Callable[[str], str | None]) -> list[str]:
    """The pages that no chain of links from the index reaches. A link to a subfolder or its README covers it."""
    top, left, todo = posixpath.dirname(index), set(candidates) - {index}, [index]
    for path in todo:  # the list grows as pages are reached
        lines, folder = _prose(read(path) or ""), posixpath.dirname(path)
        named = {to for *_, to in _links_in(path, lines)}
        spans = (span.code for line in lines for span in line.spans)
        named |= {join(base, span) for span in spans for base in (folder, "")}
        named |= {posixpath.dirname(to) for to in named if posixpath.basename(to).lower() in INDEXES}
        named = {to for to in named if to != top and within(to, top)}
        found = sorted(page for page in left if named & {page.rpartition(".")[0], *ancestors(page)})
        left.difference_update(found)
        todo += found
    return sorted(left)


def entry(index: str, path: str, text: str = "") -> str:
    """A line of the index for a page, or for a folder given with a final slash."""
    relative = posixpath.relpath(path, posixpath.dirname(index) or ".")
    if path.endswith("/"):
        relative += "/"
    headings = (found[1] for line in _prose(text) if (found := re.match(r"# +(\w[\w ,:'-]{0,80})$", line.text)))
    title = next(headings, "").strip() or re.sub(r"([\[\]<>`*\\])", r"\\\1", " ".join(relative.split()))
    target = re.sub(r"[^\w./-]", lambda char: quote(char[0], errors="replace"), relative)
    return f"- [{title}]({target})"


def check(context: AuditContext) -> None:
    tree = context.tree
    for index in (path for path in tree.files if path.lower().endswith(INDEXES) and "/" in path):
        folder, name = posixpath.split(index)
        is_docs = posixpath.basename(folder).lower() in FOLDERS or folder.count("/") < 2
        if is_docs and name.lower() in INDEXES and is_ours(index) and "templates" not in folder.split("/"):
            lines = (context.reader.read(index) or "").split("\n")
            if marked := next((number for number, line in enumerate(lines, 1) if _MARKED.match(line)), 0):
                _check_marked(context, index, marked)
            elif folder.lower() in FOLDERS and not site_settings(tree, folder):
                _check_unmarked(context, index)


def _check_marked(context: AuditContext, index: str, marker_line: int) -> None:
    tree, reader = context.tree, context.reader
    text, renamed = reader.read(index) or "", set()
    is_audited = any(document.path == index and document.kind != "prose" for document in context.documents)
    unchecked = [] if is_audited else list(links(index, text))
    for line, column, written, target in unchecked:
        is_there = target in tree or f"{target}.md" in tree or tree.is_ignored(target)
        if is_there or target.startswith("..") or reader.stat(target) != "missing":
            continue
        row, fix = reader.last_row, None
        if new := context.history.renamed_to(target):
            renamed.add(new)
            spelled = posixpath.relpath(new, posixpath.dirname(index)).replace(" ", "%20")
            fix = fixes.replace_link(line.number, line.text, column, written.partition("#")[0], spelled, safe=True)
        message = f"the docs index links to `{written}`, which does not exist"
        remedy = "" if fix else "Restore the page, or remove its line."
        context.report(CHECK, "error", index, line.number, message, tree.row, row, cause=target, fix=fix, remedy=remedy)
    missing = unlisted(index, pages(tree, posixpath.dirname(index)), reader.read)
    missing = [page for page in missing if not renamed & set(ancestors(page))]
    for order, page in enumerate(missing[:_MAX_FINDINGS]):
        fix = _append(entry(index, page, reader.read(page) or ""), (text.count("\n") + 2, -order))
        message = f"the docs index does not lead to `{page}`"
        if order + 1 == _MAX_FINDINGS < len(missing):
            message += f", nor to {len(missing) - _MAX_FINDINGS:,} more"
        context.report(CHECK, "error", index, marker_line, message, tree.row, cause=page, fix=fix)


def _check_unmarked(context: AuditContext, index: str) -> None:
    """Nobody has promised that it is complete. It gets advice only when it links to nearly every page itself."""
    every = set(pages(context.tree, posixpath.dirname(index))) - {index}
    linked = every & {to for *_, to in links(index, context.reader.read(index) or "")}
    if len(linked) >= 4 and len(linked) * 5 >= len(every) * 4:
        found = unlisted(index, every, context.reader.read)
        found = [page for page in found if not any(page in document.text for document in context.instructions)]
        if len(found) > max(1, len(linked) // _LINKED_FOR_EACH_LOST):
            return  # it is a selection
        for page in found[:_MAX_FINDINGS]:
            message = f"links to {len(linked)} pages of its folder, but does not lead to `{page}`"
            context.report(CHECK, "advice", index, 1, message, context.tree.row, cause=page)


def _append(line: str, place: tuple[int, int]) -> Fix:
    def edit(raw: str) -> str:
        end = "\r\n" if "\r\n" in raw else "\n"
        last = raw.rstrip("\r\n").rpartition("\n")[2]
        ends_in_list = re.match(r"[-*+] |\s+\S", last)
        gap = end if ends_in_list else end + end
        return raw.rstrip("\r\n") + gap + line + end

    return Fix(f"Add `{line}`", True, edit, place)
