"""Reads SQL, and the scripts of MongoDB's shell, for statements that destroy data."""

from __future__ import annotations

import re

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|'(?:[^'\\]|\\.|'')*+'|\$(\w*)\$|"[^"]*"|`[^`]*`|[\w.\ue000-\ue002]+|[^\s]""",
    re.DOTALL,
)
_HOLDERS = ("database", "schema", "table", "keyspace", "owned", "tablespace", "collection")
_KEEPS_DATA = ("constraint", "index", "key", "default", "not", "primary", "foreign", "check", "identity", "expression")
_ALWAYS = [text.split() for text in ("true", "1", "1 = 1", "id > 0", "id > = 0", "id is not null")]
_MONGO = re.compile(r"\.\s*(dropDatabase\s*\(|drop\s*\(|(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)])")
_JS_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|//[^\n]*""")


def _statements(text: str) -> list[list[str]]:
    """Lower-case words and signs, with every string as a single quote mark."""
    statements: list[list[str]] = [[]]
    for match in _TOKEN.finditer(re.sub(r"(?m)^[ \t]*[\\.]\w+[^\n;]*", ";", text)):
        token = match[0]
        if token == ";" or match[1] is not None or token.lower() == "go":
            statements.append([])
        elif not token.startswith(("--", "/*")):
            statements[-1].append("'" if token[0] == "'" else token.strip('"`').lower())
    return [words for words in statements if words]


def _name(words: list[str]) -> str:
    skipped = ("if", "not", "exists", "only", "table", "from", "temp", "temporary", "(")
    return next((word for word in words if word not in skipped), "")


def _has_condition(words: list[str]) -> bool:
    depth = 0
    for index, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if depth < 0:
            break
        if depth == 0 and word in ("where", "limit", "join", "using"):
            return word != "where" or [w for w in words[index + 1 :] if w != ")"] not in _ALWAYS
    return False


def _loss(words: list[str]) -> tuple[str, str] | None:
    """What a statement destroys, and that thing's name."""
    if words[0] == "explain":
        words = words if "analyze" in words[:3] else ["select"]
    if words[0] in ("with", "explain", "begin"):
        starts = [
            i
            for i, w in enumerate(words)
            if w in ("delete", "update", "truncate", "drop") and words[i - 1] not in ("for", "do")
        ]
        words = words[starts[0] :] if starts else words
    verb, rest = words[0], words[1:]
    if verb == "drop" and rest and rest[0] in _HOLDERS:
        return f"drops the {rest[0]}", _name(rest[1:])
    if verb == "drop" and rest[:1] in (["type"], ["domain"], ["extension"]) and "cascade" in rest:
        return "drops every column that uses", _name(rest[1:])
    if verb == "truncate" or (verb == "delete" and not _has_condition(rest)):
        return "deletes every row of", _name(rest)
    if verb == "update" and "set" in rest and not _has_condition(rest):
        return "overwrites every row of", _name(rest)
    if verb == "alter" and any(
        word == "drop" and after not in _KEEPS_DATA for word, after in zip(rest, rest[1:], strict=False)
    ):
        return "drops a column of", _name(rest)
    return None


def destroyed(text: str) -> list[tuple[str, str]]:
    """What a script destroys. What it has made itself, and what it rolls back, does not count."""
    found: list[tuple[str, str]] = []
    made: set[str] = set()
    transaction = None
    for words in _statements(text):
        if words[0] in ("begin", "start") and len(words) <= 2:
            transaction = len(found)
        elif words[0] in ("commit", "rollback") and transaction is not None:
            del found[transaction if words[0] == "rollback" else len(found) :]
            transaction = None
        elif words[0] == "create" and "table" in words[:3] and "exists" not in words[:6]:
            made.add(_name(words[1:]))
        elif (loss := _loss(words)) and loss[1] not in made:
            found.append(loss)
    return found


def destroyed_in_mongo(text: str) -> list[tuple[str, str]]:
    found = _MONGO.findall(_JS_STRING.sub("''", text))
    return [("drops", "the database") if "Database" in call else ("empties", "a collection") for call in found]
