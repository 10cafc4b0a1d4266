"""The one marked block that sync may keep in a file that a person wrote."""

import re

from lorimer.core.errors import LorimerError

BLOCK = "#block"
LINK = "#link"
"""Added to a file's path, these name its marked block, and the link that it is, in a plan and in the lock."""
_BEGIN = "Lorimer: begin. `lorimer sync` writes what follows; edit its sources instead."
_END = "Lorimer: end"
_OPENS = re.compile(r"^(?:<!--|#) Lorimer: begin\b.*\n", re.MULTILINE)
_CLOSES = re.compile(r"^[ \t]*(?:<!--|#) Lorimer: end\b.*\n?", re.MULTILINE)


def file_of(path: str) -> str:
    return path.removesuffix(BLOCK).removesuffix(LINK)


def _find(text: str, file: str) -> tuple[re.Match[str], re.Match[str]] | None:
    opening = _OPENS.search(text) if "Lorimer: begin" in text else None
    if opening is None:
        return None
    closing = _CLOSES.search(text, opening.end())
    if closing is None:
        line, remedy = text.count("\n", 0, opening.start()) + 1, f"Put `<!-- {_END} -->` back after its last line."
        raise LorimerError("Lorimer's block is never closed", file=file, line=line, remedy=remedy)
    inside = "\n" + text[opening.end() : closing.start()]
    if inside.count("\n<<<<<<< ") != inside.count("\n>>>>>>> "):
        line, remedy = text.count("\n", 0, opening.start()) + 1, "Resolve them, and keep the block from one side only."
        raise LorimerError("has merge conflicts across Lorimer's block", file=file, line=line, remedy=remedy)
    return opening, closing


def block_of(text: str, file: str) -> str | None:
    found = _find(text, file)
    return text[found[0].end() : found[1].start()].strip("\r\n") + "\n" if found else None


def without_block(text: str, file: str) -> str:
    """The text as it was before the block, and the blank line beside it, were added."""
    found = _find(text, file)
    if found is None:
        return text
    before, after = text[: found[0].start()], text[found[1].end() :]
    if not before:
        return re.sub(r"\A\r?\n", "", after)
    return re.sub(r"(?<=\n)\r?\n\Z", "", before) + after


def blanked(text: str) -> str:
    """With empty lines in place of the block, so that the other lines keep their numbers."""
    try:
        found = _find(text, "")
    except LorimerError:
        return text
    if found is None:
        return text
    start, end = found[0].start(), found[1].end()
    return text[:start] + "\n" * text.count("\n", start, end) + text[end:]


def with_block(text: str, block: str, file: str, newline: str = "\n") -> str:
    """A block stays wherever a person has moved it. A new one changes no line that is there."""
    if file.endswith(".gitignore"):
        whole = f"# {_BEGIN}\n{block}# {_END}\n"
    else:
        whole = f"<!-- {_BEGIN} -->\n\n{block}\n<!-- {_END} -->\n"
    whole = whole.replace("\r\n", "\n").replace("\n", newline)
    if found := _find(text, file):
        return text[: found[0].start()] + whole + text[found[1].end() :]
    if not text:
        return whole
    if text.endswith("\n"):
        return text + newline + whole
    # To git, ending the last line would change it. Frontmatter has to stay first, though.
    return text + newline * 2 + whole if text.startswith("---") else whole + newline + text
