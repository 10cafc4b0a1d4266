"""What programs print, as far as it can be known by looking."""

from __future__ import annotations

from lorimer.core.files import read_bytes
from lorimer.shell.effects import LOCAL, READ, UNKNOWN, Run, is_known, text_of
from lorimer.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell

MAX_FILE_BYTES = 256 * 1024


def file_text(shell: Shell, run: Run, word: str) -> Text:
    """A file's text, which is read only if something turns out to depend on it."""
    path = run.path(word)
    if word == "-":
        return UNKNOWN if run.stdin is None else run.stdin
    if path in shell.world.files or path == "/dev/null":
        return shell.world.files.get(path, "")

    def read() -> str:
        data = read_bytes(path, MAX_FILE_BYTES) if run.place.kind == LOCAL and is_known(path) else None
        return UNKNOWN if data is None or len(data) == MAX_FILE_BYTES else data.decode("utf-8", "replace")

    return read


def cat(shell: Shell, run: Run) -> Text:
    operands = Options(run.args).operands or ["-"]
    for word in operands:
        shell.touch(READ, run, word)
    texts = [file_text(shell, run, word) for word in operands]
    return lambda: "".join(map(text_of, texts))
