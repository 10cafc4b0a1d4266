"""Reads the public functions and the imports of a Python file with `ast`."""

import ast
import re
import warnings
from collections.abc import Iterator

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_IMPORT = re.compile(r"^[ \t]*+((?:from[ \t]++[\w.]++[ \t]++)?import\b[ \t]*+(?:\([^()]*+\)|[^\n]*+))", re.MULTILINE)


def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _signature(function: _Function, lines: list[str]) -> str:
    """As it is written, which `ast.unparse` would not keep."""
    first = function.body[0]
    decorators = getattr(first, "decorator_list", [])
    end = decorators[0].lineno if decorators else first.lineno
    before_body = lines[end - 1].encode()[: first.col_offset].decode(errors="ignore")
    head = "\n".join([*lines[function.lineno - 1 : end - 1], before_body])
    if "#" in head:
        from lorimer.code.comments import without_comments

        head = without_comments("source.py", head)
    prefix = "async " if isinstance(function, ast.AsyncFunctionDef) else ""
    head = re.sub(r"\)\s*->\s*", ") -> ", head[head.index("(") : head.rindex(":")].replace("\\\n", " "))
    return prefix + function.name + head


def _definitions(node: ast.AST) -> Iterator[_Function | ast.ClassDef]:
    """The functions and classes of a module or a class."""
    return (child for child in ast.iter_child_nodes(node) if isinstance(child, _Function | ast.ClassDef))


def python_functions(text: str) -> list[tuple[str, str]] | None:
    """Each one's name and signature. None when this interpreter cannot parse the text."""
    module = _parse(text)
    if module is None:
        return None
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    found = []
    for definition in _definitions(module):
        if definition.name.startswith("_"):
            continue
        if not isinstance(definition, ast.ClassDef):
            found.append((definition.name, _signature(definition, lines)))
            continue
        for method in _definitions(definition):
            is_public = method.name == "__init__" or not method.name.startswith("_")
            if is_public and not isinstance(method, ast.ClassDef):
                found.append((f"{definition.name}.{method.name}", _signature(method, lines)))
    return found


def _modules(text: str) -> list[ast.Module]:
    """Syntax trees that hold all of a file's imports."""
    candidates = list(_IMPORT.finditer(text))
    if not candidates:
        return []
    # Imports are usually at the top, and the rest then need not be parsed.
    if module := _parse(text[: candidates[-1].end()]) or _parse(text):
        return [module]
    # The file is broken, or is written for a newer Python. Its import statements can still be read one by one.
    from lorimer.code.comments import without_comments

    code = without_comments("source.py", text, strings_too=True).replace("\\\n", " ")
    return [module for statement in _IMPORT.findall(code) if (module := _parse(statement))]


def python_imports(text: str) -> Iterator[tuple[int, str, str]]:
    """For each imported name: the number of leading dots, the module after `from` if any, and the name."""
    todo: list[ast.AST] = [statement for module in _modules(text) for statement in module.body]
    while todo:
        node = todo.pop()
        if isinstance(node, ast.Import):
            yield from [(0, "", alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            yield from [(node.level, node.module or "", alias.name) for alias in node.names]
        else:
            todo += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
