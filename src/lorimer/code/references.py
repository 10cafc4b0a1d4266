"""Reads from a syntax tree what a JavaScript, TypeScript, Java or Go file imports, and the names that it uses."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from lorimer.code.trees import ParsedFile

_SPECIFIER = re.compile(rb"""\b(?:from|import|require)\b(?=\s*+\(?\s*+(?:['"]|/[/*]))""")
_QUOTED = re.compile(r"""\b(?:from|import|require)\b\s*+\(?\s*+(?=('[^'\\\n]*+'|"[^"\\\n]*+"|['"]|/[/*]))""", re.ASCII)
_GO_SPECS = ("const_spec", "var_spec", "type_spec", "type_alias", "function_declaration", "method_declaration")


def script_imports(kind: str, text: str) -> Iterator[str]:
    """The specifiers after `from` and `import`, and in `import()` and `require()`."""
    file = ParsedFile(kind, text)
    for keyword in file.leaves(_SPECIFIER, file.root):
        if file.text(keyword) not in ("from", "import", "require"):
            continue  # the word is inside a comment or a string
        holder = keyword.parent
        if holder and holder.type == "import":
            holder = holder.parent
        if holder and holder.type == "call_expression":
            holder = holder.child_by_field_name("arguments")
        if holder:
            yield from [file.text(child)[1:-1] for child in holder.named_children if child.type == "string"][:1]


def possible_script_imports(kind: str, text: str) -> list[str]:
    """All of `script_imports`, and what only looks like one, as in a comment. It seldom has to parse."""
    found = _QUOTED.findall(text)
    if all(len(quoted) > 1 and quoted[0] != "/" for quoted in found):
        return [quoted[1:-1] for quoted in found]
    return list(script_imports(kind, text))


def java_imports(file: ParsedFile) -> Iterator[tuple[str, bool]]:
    """The file's package and each imported name, and whether all that is under the name may be used."""
    for node in file.root.named_children:
        if node.type in ("package_declaration", "import_declaration"):
            is_whole = node.type == "package_declaration" or any(part.type == "asterisk" for part in node.children)
            for part in node.named_children:
                if part.type in ("identifier", "scoped_identifier"):
                    yield file.text(part), is_whole


def _go_specs(nodes: list[Node]) -> Iterator[Node]:
    """What the declarations at the top of a file declare, alone or in brackets."""
    for node in nodes:
        if node.type in _GO_SPECS or node.type == "import_spec":
            yield node
        elif node.type.endswith(("_declaration", "_spec_list")):
            yield from _go_specs(node.named_children)


def go_imports(file: ParsedFile) -> list[str]:
    specs = (spec for spec in _go_specs(file.root.named_children) if spec.type == "import_spec")
    return [file.text(spec.child_by_field_name("path"))[1:-1] for spec in specs]


def go_declared(file: ParsedFile) -> set[str]:
    specs = (spec for spec in _go_specs(file.root.named_children) if spec.type != "import_spec")
    return {file.text(name) for spec in specs for name in spec.children_by_field_name("name")} - {"init", "main", "_"}


def used_words(file: ParsedFile) -> set[str]:
    return set(re.findall(r"\w+", file.code(file.root)))
