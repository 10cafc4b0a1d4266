"""Where a name stands in a file, and whether it is declared there.

The words around it on its line decide, in any language. A parser would cost a hundred times as much, for every
version of every file.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lorimer.audit.claims.roles import is_own_settings
from lorimer.code.languages import SCRIPTS, TEMPLATES, is_code, language

_REACH = 200
_MAX_OCCURRENCES = 50
_WORD = re.compile(rb"\w")
_COMMENT = re.compile(r"\s*(?:#(?![\[!]|define|if)|/?\*(?:\s|\*)|--\s|<!--)|.*(?:(?:^|\s)//|\s#\s)")
_QUERY = re.compile(rb"\s*(?:[A-Z]{4,}\s|(?:select|insert|update|create|query|mutation) |#!|[{<])")
_SENTENCE = re.compile(r"(?:^|\s)[A-Za-z]+[,:]? [`']?$")
_SETTINGS_MODULE = re.compile(r"(?:^|/)(?:config|settings|defaults)\.(?:py|rb|php)$")
_MODIFIER = r"(?:public|private|protected|internal|static|async|abstract|final|readonly|virtual|get|set)"
_KEYWORD = (
    r"(?:def|defp|defmodule|class|function\*?|func|fn|fun|struct|enum|trait|interface|type|typealias|module|object|"
    r"record|protocol|macro_rules!|#define|message|rpc|model)"
)
# Each is what comes before the name on its line, and what comes after it.
_SHAPES = (
    (rf"(?!\s*import\b)[\w\s()@]*(?<!\w){_KEYWORD}\s+(?:<.*>\s*)?(?:\w+\.)?", r"(?!\s*,|\s+as\b|\.\w)"),
    (r"func \(.*\) ", r"[(\[]"),
    # A variable, unless it is local.
    (r"(?:export |pub\S* |declare )*(?:const|let|var|val|static(?: mut)?) ", r"(?!.*\b(?:require|import)\()"),
    (r"\s+(?:pub\S* |public |internal |static |const )+(?:const|let|var|val) ", r""),
    (r"", r"\s*(?::[^=]+)?=(?!=)|\(\)\s*\{"),
    # A method or a field.
    (rf"\s*(?:{_MODIFIER}\s+)+(?:[\w.<>\[\],?]+\s+){{0,3}}", r"\s*(?:[(<=;:{]|\?:)"),
    (r"\s+|(?:[\w:<>]+[\s*&]+){1,4}", r"(?:<.*>)?\([^()\"']*\)\s*(?::[^=;]+|const\s*|throws .*)?\{\s*$"),
    (r"\s+(?:pub\S*|val|var) ", r":"),
    (r"\s+", r"\??: (?:[^=]+;|[A-Z][\w\[\], |.]*[\w\]](?: = .*[^,])?)$"),
    (r"\t| {2}", r" +[\w*\[\].?]+(?: +[`@].*)?$|(?: +\w+)? += (?:iota|\"|errors\.New)"),
    (r"\s+self\.", r"(?:: [^=]+)? = "),
    (r"\s+", r"\??: (?:z\.|(?:string|number|boolean)\b|(?:str|int|bool|float|Optional|Literal)\b.*[^,]$|.*= Field\()"),
    (r"\s*(?:attr_(?:accessor|reader) .*|(?:scope|has_many|has_one|belongs_to|field) ):", r""),
    (r"\s*(?!return|await|new|throw|else)[\w<>\[\]?,]+ ", r"\([^()\"']*\) (?:async )?(?:\{|=>)"),
    (r"\s+", r"(?::| =) (?:async )?\([^()]*\)(?:: [^=]+)? =>"),
    (r"(?:module\.)?exports\.", r" = "),
    (r"(?i:\s*create (?:table|view) (?:if not exists )?)[\"`]?", r""),
    (r"(?:\s+(?:__tablename__|db_table) = |\s*create_table |.*\b(?:\w+Table|Schema::create|@@map)\()[\"':]", r""),
    # A setting that the code reads.
    (r"(?i:.*(?:conf|config|cfg|settings|prefs|viper)\w*(?:\.(?:get|fetch)\w*\(|\[))[\"':]", r""),
    (r".*\b(?:json|yaml|toml|mapstructure|env):\"", r"[\",]"),
    # A tool or an action that is registered by name.
    (r"(?:.*\b(?:\w*[tT]ool|register\w*)\(\s*(?:name\s*=\s*)?|\s*name\s*[:=]\s*|.*\brename = )[\"']", r"[\"']"),
)
_CONSTANT_SHAPES = (
    (r"\s*(?:(?:const|static|val) )?", r"\s*(?::[^=]+)?\s=(?!=)"),
    (r"(?i:.*\b\w*env\w*(?:\.get|\.fetch|::var(?:_os)?)?(?:\.|\s*[(\[=]\s*[\"']))", r"(?![\"'\]]*\s*=[^=])"),
    (r".*\$\{", r":-"),
    (r"\s*const \{.*", r".*\} = (?:process\.)?env\b"),
)


class Occurrence(NamedTuple):
    offset: int
    before: str
    after: str


def occurrences(name: str, path: str, data: bytes) -> Iterator[Occurrence]:
    """As a whole word, outside comments and long texts."""
    needle, start = name.encode(), -1
    for _ in range(_MAX_OCCURRENCES):
        if (start := data.find(needle, start + 1)) < 0:
            return
        end = start + len(needle)
        if (start and _WORD.match(data, start - 1)) or _WORD.match(data, end):
            continue
        before = data[max(0, start - _REACH) : start].rpartition(b"\n")[2].decode("utf-8", "replace").lstrip("\ufeff")
        if not _COMMENT.match(before) and not (path.endswith(".py") and _in_long_text(data, start)):
            after = data[end : end + _REACH].partition(b"\n")[0].decode("utf-8", "replace")
            yield Occurrence(start, before, after.rstrip())
    yield Occurrence(start, "?", "?")  # so many that one may well be a use


def _in_long_text(data: bytes, offset: int) -> bool:
    """Python's docstrings, prompts and help texts. A query is code, and so is a placeholder."""
    if data.count(b'"""', 0, offset) % 2 == 0 or data[offset - 1] in b"{$":
        return False
    if b'\'"""' in data[:offset]:  # three quotes inside a string throw the count off
        return False
    return not _QUERY.match(data, data.rfind(b'"""', 0, offset) + 3)


def _in_sentence(found: Occurrence) -> bool:
    """Such as a message that still names what was removed."""
    text = found.before.rpartition('"')[2]
    return found.before.count('"') % 2 == 1 and bool(_SENTENCE.search(text)) and not _QUERY.match(text.encode())


def is_used(name: str, path: str, data: bytes) -> bool:
    found = occurrences(name, path, data)
    if path.endswith(".json") and not path.endswith("package.json"):  # its sentences are notes and translations
        return any(not each.before.endswith((" ", "`")) for each in found)
    if not is_code(path):  # settings go on listing files that have gone
        found = (each for each in found if not (each.before.endswith("/") and re.match(r"\.\w+[\"']", each.after)))
    is_program = is_code(path) and language(path) not in (*TEMPLATES, "sh", "jsx", "tsx")
    return any(not (is_program and _in_sentence(each)) for each in found)


def _is_enum_member(found: Occurrence, data: bytes) -> bool:
    if not found.before.isspace() or not re.match(r"[,(]| [{=]|$", found.after):
        return False
    opening = data.rfind(b"{", 0, found.offset)
    is_open = opening > data.rfind(b"}", 0, found.offset)
    return is_open and bool(re.search(rb"\benum (?:class )?\w+ $", data[max(0, opening - _REACH) : opening]))


def _opens_method(found: Occurrence, data: bytes) -> bool:
    """One whose parameters take a line each."""
    if not found.before.isspace() or found.after != "(":
        return False
    closing = re.compile(rb"\n" + found.before.encode() + rb"(?:\)(?::[^\n;]+)? \{\s*\n|(?=\S))")
    end = closing.search(data, found.offset, found.offset + 5 * _REACH)
    return bool(end and end[0].strip())


def _overrides(found: Occurrence, data: bytes) -> bool:
    """The name is then its base class's, which may be a library's."""
    return "override " in found.before or b"@Override" in data[max(0, found.offset - 80) : found.offset]


def is_key(name: str, path: str, data: bytes) -> bool:
    """In a file of settings, or in code that spells one out."""
    return any(
        re.fullmatch(r"(?:[\s-]*|.*[{,]\s*)[\"']?|\[(?:[\w.]+\.)?", at.before)
        and re.match(r"[\"']?\s*[:=]|\]$", at.after)
        for at in occurrences(name, path, data)
    )


def is_declared(name: str, path: str, data: bytes) -> bool:
    holds_settings = is_own_settings(path) or (_SETTINGS_MODULE.search(path) and not name.isalpha())
    if holds_settings and is_key(name, path, data):
        return True
    if path.endswith(".json"):
        return any(found.after.startswith('": {') for found in occurrences(name, path, data))
    shapes = _SHAPES + _CONSTANT_SHAPES if name.isupper() else _SHAPES
    return any(
        _is_enum_member(found, data)
        or _opens_method(found, data)
        or any(re.match(after, found.after) and re.fullmatch(before, found.before) for before, after in shapes)
        for found in occurrences(name, path, data)
        if not _overrides(found, data)
    )


def is_private(name: str, path: str, data: bytes) -> bool:
    """Declared at the top of a JavaScript or TypeScript file, and never exported."""
    if language(path) not in SCRIPTS or re.search(rb"\bexport \{|\bmodule\.exports\b", data):
        return False
    return any(
        re.fullmatch(rf"(?:async )?(?:{_KEYWORD}|const|let) ", at.before) for at in occurrences(name, path, data)
    )
