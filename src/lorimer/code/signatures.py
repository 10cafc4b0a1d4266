"""The exported functions of a source file, with their signatures."""

import re

from lorimer.code.comments import extension, without_comments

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


def signatures(path: str, text: str) -> dict[str, str]:
    """By name; a Python method as `Class.method`. Overloads take a line each, and layout makes no difference."""
    kind = "" if _TEST_FILE.search(path) else extension(path)
    code, owner = without_comments(path, text), ""
    found: dict[str, list[str]] = {}
    for start in re.finditer(_STARTS[kind], code, re.MULTILINE) if kind in _STARTS else ():
        name, is_nested = next(filter(None, start.groups()), ""), kind == "py" and start[0][0] in " \t"
        if not is_nested:
            owner = start[0].split()[1] if start[0].startswith("class") else ""
        if name and (not is_nested or owner[:1].isalpha()):
            end = _closing(code, start.end())
            is_constant = "const" in start[0].split() and not re.search(r"\bfunction\b", start[0])
            if (
                kind not in ("py", "java", "go")
                and is_constant
                and not code[end : end + 80].lstrip().startswith(("=>", ":"))
            ):
                continue  # a value in brackets
            returns = re.split(r":\s|:$" if kind == "py" else r"\{|=>|;", code[end : end + 200].partition("\n")[0])[0]
            before = start[0] if kind == "java" else "async " * ("async" in start[0].split()) + f"{name}("
            signature = " ".join(f"{before}{code[start.end() : end]} {returns}".split())
            signature = re.sub(r",? ?\)", ")", signature.replace("( ", "("))
            found.setdefault(f"{owner}.{name}" if is_nested else name, []).append(signature)
    return {name: "\n".join(sorted(spellings)) for name, spellings in found.items()}


def changed(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """What was removed or changed. A new function, or a new overload, breaks no caller."""
    return [name for name, old in before.items() if not set(old.split("\n")) <= set(after.get(name, "").split("\n"))]
