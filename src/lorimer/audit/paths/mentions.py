"""Finds what looks like a path in a document."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from lorimer.audit.outline import Line, blanked
from lorimer.audit.snippets import Snippet
from lorimer.core import globs
from lorimer.core.errors import LorimerError
from lorimer.prose.inline import Link, masked

CODE = frozenset(
    "py pyi js jsx mjs cjs ts tsx mts go rs rb java kt kts scala swift c h cc cpp hpp cs php ex exs vue svelte "
    "dart lua sh bash ps1 zig sql proto cts hs ml clj cljs erl elm fs jl nim sol gd groovy cxx cu".split()
)
EXTENSIONS = CODE | frozenset(
    "md mdx mdc rst txt json jsonc json5 jsonl yml yaml toml ini cfg conf xml html css scss erb gradle lock env nix tf "
    "csv png svg jpg pdf ipynb graphql prisma tmpl j2 properties snap mod bat nu astro csproj "
    "fsproj sln props plist xcconfig cmake bzl hcl tfvars gemspec rake cabal hbs ejs twig liquid less sass adoc".split()
)
PLAIN_FENCES = ("", "text", "txt", "plain", "plaintext", "tree", "bash", "sh", "shell", "console")
_LINKS_AND_URLS = re.compile(r"\[[^\[\]]*\]\([^()]*\)|^\s*\[[^\]]+\]:\s+\S+$|\b\w++://\S+")
_IMPORT = re.compile(r"(?<![^\s(])@([\w.~][\w./-]*\.\w+)", re.ASCII)
_BARE = re.compile(
    r"(?<![\w./@:~$<>{}*\\-])(?:\.{0,2}/)?[\w.-]+(?:/[\w.-]+)+/?(?![\w/*{<])"
    r"|(?<=\*\*)(?<![\w/]\*\*)[\w.][\w./-]*(?:\.\w+|/)(?=:?\*\*(?![\w/.*]))",
    re.ASCII,
)
_SHAPE = re.compile(r"[\w.*{\[<$/][\w./*{},\[\]<>$@+()-]*")
_SUFFIX = re.compile(r"(?:::.*|#.*|:L?\d[\d,:L-]*|(?<=\.\w\w):\w+(?:\(\))?|\?.*)$")
_ANCHORED = re.compile(
    r"""(?:\$\{?(?P<name>\w*(?:PROJECT_(?:DIR|ROOT)|REPO_ROOT|SKILL_DIR|PLUGIN_ROOT)|workspaceFolder)(?::-[^}]*)?\}?"""
    r"""|\$\(git rev-parse --show-toplevel\)|<(?:repo|project)[-_ ]root>)["']?/"""
    r"""(?P<path>[\w.][\w./-]*[\w/])(?![\w./-]*[$<{*])"""
)
_WINDOWS = re.compile(r"(?:[\w.-]+\\)+[\w-]+\.\w+")
_ARROW = re.compile(r"[-=]>|[→⇒⟶▶►]")
_COMMENT = re.compile(r"\s*(?://|#|/?\*|--|<!--)")
_PASSING = re.compile(r"(?<![\w./@:~$<>{}*\\-])/?[\w.][\w./-]*[\w/](?![\w/*{<(-])", re.ASCII)
_CALLED_A_FOLDER = re.compile(r"`\** (?:sub)?(?:directory|folder|dir)\b")
_WRITTEN = re.compile(
    r"(?: >>? ?|\b(?:touch|tee|mkdir(?: -p)?|(?:cp|mv)(?: -\w+)? \S+) )[\"']?([\w./-]*[\w-])/?[\"']?(?!\S)"
)
_TO_MAKE = re.compile(
    r"\b(?:(?:Create|(?<=: )create|Delete)(?: an?| the)?(?: file)? "
    r"|(?:[Ww]rite|[Ss]ave) (?:\w+ )?(?:plan|notes|report|results|summary|findings) to (?=\S+\.md`)"
    r"|(?:Create|Generate|Produce|Write) an? [\w *-]{1,40}\((?=\S+\.\w+`\)))`([\w./-]+)`"
)
_RELAYS = re.compile(r"\b(?:npm|pnpm|yarn|bun|make|just|task|turbo|nx|mise) ")
_SHORTEST = 3
"""`s/` is sed's."""
_CREATING = frozenset("mkdir touch git gh curl wget docker echo tee rm cp mv ln kubectl printf".split())

Form = Literal["span", "link", "import", "prose", "argument", "program", "entered", "drawn", "diagram", "passing"]
"""`passing` is any other word that is spelled like a deleted path. Only history can show it to be a claim."""
Anchor = Literal["", "root", "own"]
"""A variable before the path, which stands for the project's root or for the document's own skill."""


@dataclass
class Mention:
    token: str
    line: Line
    start: int
    form: Form
    length: int = 0
    folders: tuple[str, ...] = ()
    anchor: Anchor = ""
    place: str = ""
    """Its path from the root, when a drawn tree gives that."""

    def __post_init__(self) -> None:
        self.length = self.length or len(self.token)

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def path(self) -> str:
        return self.token.removeprefix("./").rstrip("/")

    @property
    def extension(self) -> str:
        name = self.path.rpartition("/")[2]
        found = name.rpartition(".")[2].lower() if "." in name[1:] else ""
        return found if found in EXTENSIONS else ""

    @property
    def is_relayed(self) -> bool:
        """It is an argument of a script, which may run in another folder."""
        return self.form == "argument" and bool(_RELAYS.search(self.line.text, 0, self.start))

    @property
    def is_link(self) -> bool:
        return self.form in ("link", "import")

    @property
    def is_rooted(self) -> bool:
        return bool(self.anchor or self.place) or self.token.startswith("/")

    @property
    def heads_item(self) -> bool:
        return self.line.starts_item(self.start)


def _tidy(text: str) -> str:
    """The path in a piece of text, or nothing."""
    text = _SUFFIX.sub("", text)
    if (
        "://" in text
        or "</" in text
        or not _SHAPE.fullmatch(text)
        or not re.search(r"[^\W\d_]", text)
        or text.count("(") != text.count("/(")
    ):
        return ""
    first, name = text.partition("/")[0], text.rpartition("/")[2]
    is_host = "/" in text and re.search(r"\.(?:com|org|io|dev|net|ai|app|sh|in|co)$", first[1:])
    has_extension = "." in name[1:] and name.rpartition(".")[2].lower() in EXTENSIONS
    return text if not is_host and text[0] != "$" and ("/" in text or (has_extension and text[0] not in ".*")) else ""


def _in_link(line: Line, link: Link) -> Mention | None:
    has_more = link.is_definition and line.text[link.start :] != link.target
    is_escaped = line.text.endswith("\\](", 0, link.start)
    if has_more or is_escaped or re.search(r"[()\s<>]", link.target):
        return None
    written = link.target.removeprefix("mdc:").removeprefix("@")  # how editors mention a file
    start = link.start + len(link.target) - len(written)
    target = _SUFFIX.sub("", written)
    if ":" in target or target.startswith(("//", "~", "$")) or not re.search(r"[./]", target):
        return None
    return Mention(unquote(target), line, start, "link", len(target))


def in_prose(line: Line) -> Iterator[Mention]:
    if "/" not in line.text and "." not in line.text.rstrip("."):
        return
    yield from filter(None, (_in_link(line, link) for link in line.links))
    text = blanked(_LINKS_AND_URLS, line.text)
    for span in line.spans:
        code = text[span.start : span.end]
        code = code.removeprefix("@") if code.startswith("@.") else code
        if token := _tidy(code.replace("\\", "/") if _WINDOWS.fullmatch(code) else code):
            yield Mention(token, line, span.end - len(code), "span")
    text = masked(text, line.spans)
    for found in _IMPORT.finditer(text):
        if _tidy(found[1]) and found[1].rpartition(".")[2] in EXTENSIONS:
            yield Mention(found[1], line, found.start(1), "import")
    for found in _BARE.finditer(text):
        mention = Mention(_tidy(found[0].rstrip(".")), line, found.start(), "prose")
        if mention.token and (mention.extension or mention.token.endswith("/")):
            yield mention


def in_command(snippet: Snippet) -> Iterator[Mention]:
    program, *args = snippet.words
    if re.fullmatch(r"/[\w:-]+", program):  # a slash command, whose arguments are the user's to choose
        return
    if (
        program == "cd"
        and args
        and re.fullmatch(r"(?:\./)?\w[\w./-]*", args[0])
        and (column := snippet.column(args[0])) >= 0
    ):
        yield Mention(args[0], snippet.line, column, "entered", folders=snippet.folders)
    is_command = re.fullmatch(r"[a-z][\w.+-]*|\.", program) and (snippet.line.fence != "" or "/" not in program)
    named = [program] if program.startswith("./") or (snippet.line.fence and "/" in program) else []
    if (is_command or named) and program not in _CREATING:
        outputs = {
            after
            for flag, after in zip(args, args[1:], strict=False)
            if re.fullmatch(r"-o|--?\w*(?:out|dest|target|dir|report|log)[\w-]*", flag)
        }
        named += [word for word in args if word not in outputs and ("/" in word or word.rpartition(".")[2] in CODE)]
    elif program == "docker":
        named += [value for flag, value in zip(args, args[1:], strict=False) if flag in ("-f", "--file")]
    for word in named:
        token = _tidy(word.removesuffix("..."))
        if token and (column := snippet.line.text.find(token, snippet.start)) >= 0:
            yield Mention(
                token, snippet.line, column, "program" if word is program else "argument", folders=snippet.folders
            )


def anchored(line: Line) -> Iterator[Mention]:
    for found in _ANCHORED.finditer(line.text):
        is_own = (found["name"] or "").endswith(("SKILL_DIR", "PLUGIN_ROOT"))
        yield Mention(found["path"], line, found.start("path"), "span", anchor="own" if is_own else "root")


def in_diagram(line: Line) -> Iterator[Mention]:
    """Files that arrows connect."""
    if line.fence in (*PLAIN_FENCES, "mermaid") and _ARROW.search(line.text):
        mentions = (Mention(found[0], line, found.start(), "diagram") for found in _PASSING.finditer(line.text))
        yield from (mention for mention in mentions if mention.extension)


def in_passing(line: Line, deleted: Container[str]) -> Iterator[Mention]:
    """In a diagram, a comment or plain words. `deleted` holds the names of deleted files and folders."""
    is_code = line.fence not in (None, *PLAIN_FENCES, "mermaid")
    for found in _PASSING.finditer(line.text):
        word = found[0]
        if len(word) < _SHORTEST or word.rstrip("/").rpartition("/")[2] not in deleted:
            continue
        mention = Mention(word, line, found.start(), "passing")
        if is_code:
            is_path = bool(mention.extension) and "/" in word and bool(_COMMENT.match(line.text))
        else:
            is_span = any((span.start, span.end) == found.span() for span in line.spans)
            is_named = re.search(r"\.[a-z]|\wfile$", word) or _CALLED_A_FOLDER.match(line.text, found.end())
            is_distinct = re.fullmatch(r"(?:\.\w+|[A-Z][a-z]+file)\.[\w.]+", word)  # `.env.local`, `Dockerfile.dev`
            is_marked = is_span or line.text[: found.start()].lstrip(" │|").startswith(("├", "└"))
            is_path = bool(mention.extension or (is_marked and is_named)) or word.endswith("/") or bool(is_distinct)
        if is_path and not any(link.start > found.start() for link in line.links):
            yield mention


def written_by(line: Line) -> list[str]:
    """The files that a command on the line writes, or that the reader is told to make or to delete."""
    texts = [span.code for span in line.spans] if line.fence is None else [line.text]
    paths = [path for text in texts for path in _WRITTEN.findall(text)]
    return [path.removeprefix("./") for path in paths + _TO_MAKE.findall(line.text)]


def alternatives(mention: Mention) -> list[Mention]:
    """`src/{a,b}.ts` names both."""
    try:
        tokens = globs.expand_braces(mention.token) if "," in mention.token else []
    except LorimerError:
        return []
    return [replace(mention, token=token) for token in tokens if "*" not in token]
