"""Finds the methods that are public without saying so: those of exported classes, and of interfaces."""

import re
from collections.abc import Iterator
from itertools import islice

MAX_TYPES = 200
_GENERICS = r"<(?:=>|[^<>]|<(?:=>|[^<>]|<[^<>]*+>)*+>)*+>"
_SCRIPT_TYPE = re.compile(
    rf"^(export\s+)?(?:(?:default|declare|abstract)\s+)*(?:class|interface)\s+(\w+)(?:[^{{<;]|{_GENERICS}){{0,400}}\{{",
    re.MULTILINE,
)
_EXPORTS = re.compile(
    r"^(?:export\s+(?:type\s+)?\{[^}]*|export\s+default\s+\w+|module\.exports\b[^;\n]*)", re.MULTILINE
)
_SCRIPT_METHOD = re.compile(
    r"(?:^|(?<=[;{},]))[ \t]*+((?:(?:public|protected|private|static|abstract|override|async|readonly|get|set) +)*+)"
    rf"\*? *([A-Za-z$][\w$]*+)\??(?:{_GENERICS})? *([=:] *(?:async *)?(?:{_GENERICS})?)?\(",
    re.MULTILINE,
)
_JAVA_TYPE = re.compile(
    r"^[ \t]*+(?:(?:public|protected|static|sealed|non-sealed|@\w+) +)*+interface\s+\w+[^{;]{0,400}\{", re.MULTILINE
)
_JAVA_METHOD = re.compile(r"(?<=[;{}])\s*+([^=;(){}]{1,400}?\s(\w+)\s*\()")
_ANNOTATION = re.compile(r"@[\w.]+(?:\(\0*\))?")
_BRACKET = re.compile(r"[(){}\[\]]")


def _outline(code: str, start: int) -> str:
    """A body from its opening brace, in the same columns, without its annotations and what is in inner brackets."""
    parts, depth, at = [], 0, start
    for bracket in _BRACKET.finditer(code, start):
        between = code[at : bracket.start()]
        parts.append(between if depth <= 1 else "\0" * len(between))
        is_opening, at = bracket[0] in "({[", bracket.end()
        depth += 1 if is_opening else -1
        parts.append(bracket[0] if depth - is_opening <= 1 else "\0")
        if not depth:
            break
    return _ANNOTATION.sub(lambda found: " " * len(found[0]), "".join(parts))


def script_methods(code: str) -> Iterator[tuple[str, str, int]]:
    """Each method's name, its text up to its parameters, and where those start. `code` has no comments or strings."""
    exported = set(re.findall(r"\w+", " ".join(_EXPORTS.findall(code))))
    for owner in (
        owner for owner in islice(_SCRIPT_TYPE.finditer(code), MAX_TYPES) if owner[1] or owner[2] in exported
    ):
        body = _outline(code, owner.end() - 1)
        for method in _SCRIPT_METHOD.finditer(body):
            words, name = method[1].split(), method[2]
            continues = body[max(0, method.start() - 80) : method.start()].rstrip().endswith((*"=?:|&+", "=>"))
            is_value = method[3] and not body[body.find(")", method.end()) + 1 :][:80].lstrip().startswith(("=>", ":"))
            if "private" not in words and not continues and not is_value:
                kept = [word for word in words if word in ("protected", "static", "async", "get", "set")]
                yield f"{owner[2]}.{name}", " ".join([*kept, f"{name}("]), owner.end() - 1 + method.end()


def interface_methods(code: str) -> Iterator[tuple[str, str, int]]:
    """The same for Java. `public` and `default` make no difference to a caller there."""
    for owner in islice(_JAVA_TYPE.finditer(code), MAX_TYPES):
        for method in _JAVA_METHOD.finditer(_outline(code, owner.end() - 1)):
            words = [word for word in method[1].split() if word not in ("public", "abstract", "default")]
            if not {"private", "record"} & set(words):
                yield method[2], " ".join(words), owner.end() - 1 + method.end()
