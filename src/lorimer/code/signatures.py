"""The exported functions of a source file, with their signatures."""

import re
from collections.abc import Iterator

from lorimer.code.comments import extension, without_comments
from lorimer.code.members import interface_methods, script_methods

_JS = (
    r"^export\s+(?:default\s+)?(?:declare\s+)?(?:(?:async\s+)?function\s*\*?\s*(\w+)|"
    r"const\s+(\w+)\s*(?::[^=\n]+)?=\s*(?:async\s*)?(?:function\s*)?)\s*(?:<[^(\n]*>)?\s*\("
)
_STARTS = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), _JS),
    "java": r"^[ \t]*(?:public|protected)\s[^=;(){}\n]*?(\w+)\s*\(",
    "go": r"^func\s+(?:\([^)\n]*\)\s*)?([A-Z]\w*)(?:\[[^\]\n]*\])?\(",
    "py": r"^(?:(?: {4}|\t)?(?:async\s+)?def\s+([A-Za-z]\w*|__init__)(?:\[[^\]\n]*\])?\(|(?:class|def)\s+\w+)",
}
LANGUAGES = tuple(f".{name}" for name in _STARTS)
_MAX_SIGNATURE = 4000
_TEST_FILE = re.compile(r"(?:^|/)test_[^/]*\.py$|_test\.(?:py|go)$|Tests?\.java$")


def _closing(text: str, at: int) -> int:
    depth = 1
    for found in re.finditer(r"[()]", text[at : at + _MAX_SIGNATURE]):
        depth += 1 if found[0] == "(" else -1
        if not depth:
            return at + found.end()
    return at


def _functions(kind: str, code: str) -> Iterator[tuple[str, str, int]]:
    """Each one's name, its text up to its parameters, and where those start."""
    owner = ""
    for start in re.finditer(_STARTS[kind], code, re.MULTILINE):
        name, is_nested = next(filter(None, start.groups()), ""), kind == "py" and start[0][0] in " \t"
        if not is_nested:
            owner = start[0].split()[1] if start[0].startswith("class") else ""
        if not name or (is_nested and not owner[:1].isalpha()):
            continue
        if _STARTS[kind] is _JS and "const" in start[0].split() and not re.search(r"\bfunction\b", start[0]):
            end = _closing(code, start.end())
            if not code[end : end + 80].lstrip().startswith(("=>", ":")):
                continue  # a value in brackets
        head = start[0] if kind == "java" else "async " * ("async" in start[0].split()) + f"{name}("
        yield f"{owner}.{name}" if is_nested else name, head, start.end()


def signatures(path: str, text: str) -> dict[str, str]:
    """By name; a Python or TypeScript method as `Class.method`. Overloads take a line each, whatever their layout."""
    kind = extension(path)
    if kind not in _STARTS or _TEST_FILE.search(path):
        return {}
    code = without_comments(path, text)
    starts = list(_functions(kind, code))
    if kind not in ("py", "go"):
        methods = interface_methods if kind == "java" else script_methods
        starts += methods(without_comments(path, text, strings_too=True))
    found: dict[str, list[str]] = {}
    for name, head, start in {each[2]: each for each in starts}.values():
        end = _closing(code, start)
        returns = re.split(r":\s|:$" if kind == "py" else r"\{|=>|;", code[end : end + 200].partition("\n")[0])[0]
        signature = " ".join(f"{head}{code[start:end]} {returns}".split())
        found.setdefault(name, []).append(re.sub(r",? ?\)", ")", signature.replace("( ", "(")))
    return {name: "\n".join(sorted(spellings)) for name, spellings in found.items()}


def changed(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """What was removed or changed. A new function, or a new overload, breaks no caller."""
    return [name for name, old in before.items() if not set(old.split("\n")) <= set(after.get(name, "").split("\n"))]
