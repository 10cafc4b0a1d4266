"""The names in a document that may be the repository's own. History tells which of them were."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from lorimer.audit.claims.model import Claim
from lorimer.audit.claims.symbols.names import (
    CommandOption,
    HyphenatedKey,
    Member,
    Method,
    RuntimeFile,
    SampleKey,
    SettingKey,
    Subcommand,
    Symbol,
)
from lorimer.audit.outline import Line, blanked
from lorimer.audit.snippets import Snippet
from lorimer.code.languages import DOCUMENTS, extension, is_code

_COMPOUND = re.compile(
    r"(?<![\w/.-])(?:\w+\.)*(_*[A-Za-z][A-Za-z0-9]*(?:(?:_+[A-Za-z0-9]+)+|(?<=[a-z0-9])[A-Z][a-z]\w*))(?![\w/-]|\*(?!\*)|\*\*[\w/.]\w)",
    re.ASCII,
)
"""A name of several words, such as `round_to_cents` or `RetryPlanner`."""
_CHAIN = re.compile(
    r"[<@$.#:]?\{?((?:[A-Za-z_]\w*(?:\(\))?(?:\.|::|#|->))*[A-Za-z_]\w*)(?:$|[(<!?=:}>\[]| /?>| =|/\d$)", re.ASCII
)
_PART = re.compile(r"\w{3,}", re.ASCII)
_KEY = re.compile(r"[a-z]\w+(?:\.[a-z]\w+)+", re.ASCII)
_HYPHENATED = re.compile(r"\[?(?:[a-z][a-z-]*\.)*([a-z][a-z0-9]*(?:-[a-z0-9]+)+)\]?(?: ?[=:] .*)?")
_OPTION = re.compile(r"--[a-z][a-z0-9]+(?:-[a-z0-9]+)*(?![\w*-])")
_HOME_FILE = re.compile(r"(?:~|\$\{?\w+\}?|%\w+%)/(?:\S+/)?([\w-]{3,}\.[a-z]{2,6})", re.ASCII)
_STATE_FILE = re.compile(r"\.[a-z0-9]+(?:[-_][a-z0-9]+)+\.(?:json|db|sqlite|log)")
_WORD = re.compile(r"[a-z][a-z0-9:-]*[a-z0-9]")
_GROUPED = re.compile(r"([a-z]{3,}) ([a-z]+(?:-[a-z]+)+)")
"""A subcommand after its group, without the program."""
_URL = re.compile(r"\w+://\S+|\]\([^)]*\)")
_CALLED = re.compile(r"(?:(?:\.|::)\w+)?\(")
_IMPORTS_OR_DRAWS = re.compile(r"^\s*(?:import|from|use) |[─│→]")
"""Any other name in a fence may be one that its example made up."""
_SIGNATURE = re.compile(r"\s*(?:public|private|protected|internal) [\w<>\[\], ?]*")
_SELECTS = re.compile(r"\b(?:cargo (?:test|bench|nextest)|go test|pytest .*-k) ")
_MEMBER = re.compile(r"\b([a-z]\w+)::([a-z]{3,})\(", re.ASCII)
_NOUN = re.compile(
    r"`\** (?:helper|function|method|hook|fixture|decorator|macro|field|table|setting|key|tool|middleware|module)\b"
)
"""It makes a name of a single word in lower case."""
_EXTENSIONS = {
    "python": "py",
    "typescript": "ts",
    "javascript": "js",
    "rust": "rs",
    "ruby": "rb",
    "kotlin": "kt",
    "csharp": "cs",
}
_SETTINGS_FENCES = ("yaml", "yml", "toml", "json", "jsonc")
_SAMPLE_KEY = re.compile(r"[\s-]*\"?([a-z]+(?:(?:_[a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+))\"?(?::| =)", re.ASCII)
_SUFFIX = re.compile(r"\.\w+(?:\.\w+)?")
_DATA = ("json", "jsonc", "yml", "yaml", "toml", "xml", "html", "lock", "env", "ini", "cfg", "log", "db", "csv")
_RUNNERS = ("uv", "run", "uvx", "npx", "bunx", "pnpm", "yarn", "exec", "poetry", "bundle", "-m")
_INTERPRETERS = ("python", "python3", "node", "tsx", "bun", "ruby", "bash", "sh")
_DEPTH = 3


@dataclass(eq=False)
class SymbolClaim(Claim):
    symbol: Symbol


class NameAt(NamedTuple):
    line: Line
    start: int
    symbol: Symbol


def _is_file(name: str) -> bool:
    return is_code(name) or extension(name) in (*DOCUMENTS, *_DATA)


def is_listing(line: Line) -> bool:
    """In a fence of source code, other than a shell's."""
    return line.fence not in (None, "sh", "bash") and is_code(f"x.{_EXTENSIONS.get(line.fence or '', line.fence)}")


def is_invoked(line: Line, start: int, end: int) -> bool:
    """Called, imported, or used as a decorator or a tag. A listing that declares it makes up its own."""
    before = line.text[:start]
    if _SIGNATURE.fullmatch(before):
        return False
    is_tag = re.search(r"(?<!\w)[<@]$", before)
    return bool(is_tag or _CALLED.match(line.text, end) or _IMPORTS_OR_DRAWS.search(line.text))


def _compounds(line: Line, text: str) -> Iterator[NameAt]:
    for found in _COMPOUND.finditer(blanked(_URL, text)):
        suffix = _SUFFIX.match(text, found.end())
        is_a_stand_in = text.endswith("/<", 0, found.start())
        if not (suffix and _is_file(f"x{suffix[0]}")) and not is_a_stand_in:
            name = re.sub(r"^mcp__\w+?__", "", found[1]) or found[1]  # how agents spell a server's tool
            yield NameAt(line, found.end(1) - len(name), Symbol(name))


def _in_span(line: Line, start: int, code: str) -> Iterator[NameAt]:
    if found := _OPTION.match(code):
        yield NameAt(line, start, CommandOption(found[0]))
    elif found := _HOME_FILE.fullmatch(code):
        yield NameAt(line, start + found.start(1), RuntimeFile(found[1]))
    elif _STATE_FILE.fullmatch(code):
        yield NameAt(line, start, RuntimeFile(code))
    elif _WORD.fullmatch(code) and re.match(r"`\** (?:sub-?)?command\b", line.text[start + len(code) :]):
        yield NameAt(line, start, Subcommand(code))
    elif (found := _GROUPED.fullmatch(code)) and found[1] not in _RUNNERS and "command" in line.without_code:
        yield NameAt(line, start + found.start(2), Subcommand(found[2], found[1]))
    elif found := _HYPHENATED.fullmatch(code):
        yield NameAt(line, start + found.start(1), HyphenatedKey(found[1]))
    elif (found := _CHAIN.match(code)) and not _is_file(found[1]):
        if _KEY.fullmatch(found[1]) and "(" not in code:
            yield NameAt(line, start + found.start(1), SettingKey(found[1]))
        if method := re.match(r"([A-Z]\w+)(?:\.|::|#)([a-z]{3,})(?:\(|$)", code):
            yield NameAt(line, start + method.start(2), Method(method[2], method[1]))
            yield NameAt(line, start, Symbol(method[1]))
            return
        is_marked = code.startswith("@") or code.endswith("!") or _NOUN.match(line.text, start + len(code))
        for word in _PART.finditer(code, *found.span(1)):
            is_word = word[0].islower() and "_" not in word[0]
            if not is_word or code.startswith("(", word.end()) or (is_marked and word[0] == found[1]):
                yield NameAt(line, start + word.start(), Symbol(word[0]))


def in_lines(lines: list[Line]) -> Iterator[NameAt]:
    fenced = "\n".join(line.text for line in lines if line.fence is not None)
    # An example's own variables and functions are not the repository's.
    local = set(
        re.findall(r"\b(?:const|let|var|val|def|fn|func|function|class|struct|enum|interface|trait) (\w+)", fenced)
    )
    local |= set(re.findall(r"^\s*([a-z]\w+) :?= ", fenced, re.MULTILINE))
    local |= set(re.findall(r"\b([A-Z_]+)=\"?\$\(", fenced))
    for line in lines:
        for span in line.spans:
            yield from _in_span(line, span.start, span.code)
        for found in _MEMBER.finditer(line.text):
            yield NameAt(line, found.start(2), Member(found[2], found[1]))
        if line.fence in _SETTINGS_FENCES and (key := _SAMPLE_KEY.match(line.text)):
            yield NameAt(line, key.start(1), SampleKey(key[1]))
        for name in _compounds(line, line.text):
            text = name.symbol.text
            is_called = _CALLED.match(line.text, name.start + len(text)) or line.text[: name.start].strip() == "@"
            is_type = text[0].isupper() and is_listing(line)
            is_meant = (
                is_called
                or is_type
                or text.isupper()
                or _IMPORTS_OR_DRAWS.search(line.text)
                or _SELECTS.search(line.text)
            )
            if line.fence is None or (is_meant and text not in local):
                yield name


def heading_items(lines: list[Line], names: Container[str]) -> Iterator[NameAt]:
    """Single words that head a list item, as in a list of modules."""
    spans = ((line, line.spans[0]) for line in lines if line.spans)
    for line, span in spans:
        if span.code in names and span.code.isalpha() and line.starts_item(span.start):
            yield NameAt(line, span.start, Symbol(span.code))


def with_commands(
    names: list[NameAt], snippets: list[Snippet], programs: set[str], *, is_general: bool
) -> list[NameAt]:
    """An option that stands alone is another program's if the document gives it to one.

    So is one as usual as `--verbose`, in a document on a topic of its own that runs no program of this repository.
    """
    own: list[NameAt] = []
    others: set[Symbol] = set()
    for snippet in snippets:
        found = list(_in_command(snippet, programs))
        own += found
        if not found and snippet.words[0] not in (*_RUNNERS, "npm") and snippet.words[0][:1] != "-":
            others.update(CommandOption(word.partition("=")[0]) for word in snippet.words if word.startswith("--"))
    if not own and not is_general:
        others.update(name.symbol for name in names if re.fullmatch("--[a-z]+", name.symbol.text))
    return [name for name in names if name.symbol not in others] + own


def _in_command(snippet: Snippet, programs: set[str]) -> Iterator[NameAt]:
    """The subcommands and options of one of the repository's own programs."""
    words = list(snippet.words)
    if words[:2] == ["cargo", "run"] and "--" in words:
        words = ["./", *words[words.index("--") + 1 :]]
    elif words[:2] == ["go", "run"]:
        words = ["./", *words[3:]]
    while len(words) > 1 and words[0] in (*_RUNNERS, *_INTERPRETERS) and words[0] not in programs:
        del words[0]
    is_script = words[0].startswith(("./", "bin/", "script")) and not words[0].endswith(("gradlew", "mvnw"))
    is_script |= is_code(words[0]) and snippet.words[0] != words[0]
    is_script &= not words[0].endswith("manage.py")  # its commands are Django's
    if not is_script and re.split("[@.]", words[0].rpartition("/")[2])[0] not in programs:
        return
    symbols: list[Symbol] = []
    for word in takewhile(_WORD.fullmatch, words[1 : 1 + _DEPTH]):
        symbols.append(Subcommand(word, symbols[-1].text if symbols else ""))
    own = words[: words.index("--")] if "--" in words else words
    symbols += [CommandOption(found[0]) for word in own if (found := _OPTION.match(word.lstrip("[")))]
    for symbol in symbols:
        if (start := snippet.column(symbol.text)) >= 0:
            yield NameAt(snippet.line, start, symbol)
