"""Programs that pack files, and may remove them afterwards."""

from __future__ import annotations

import os

from lorimer.shell.effects import APPEND, COPY, DELETE, REPLACE, WRITES, FileEffect, Run, text_of
from lorimer.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell

_TAR_OPTIONS = "-f --file -C --directory --exclude -X --exclude-from -T --files-from -I --use-compress-program"


def _pack(shell: Shell, run: Run, archive: str, members: list[str], *, removing: bool) -> None:
    """`archive` is an absolute path, or empty when the archive is not known to be kept."""
    for member in members:
        if archive and not archive.startswith("/dev/"):
            shell.touch(COPY, run, member, recursive=True, other=f"{archive}/{os.path.basename(member)}")
        if removing:
            shell.touch(DELETE, run, member, recursive=True)


def _redirection(shell: Shell, run: Run) -> str:
    files = (step for step in shell.world.effects.steps[-10:] if isinstance(step, FileEffect))
    return next((file.path for file in files if file.run is run and file.kind in WRITES), "")


def tar(shell: Shell, run: Run) -> Text | None:
    args = run.args
    if args and not args[0].startswith("-"):
        args = ["-" + args[0].replace("f", "") + "f" * ("f" in args[0]), *args[1:]]
    options = Options(args, _TAR_OPTIONS)
    if not options.has("-c -r -u --create --append --update"):
        shell.world.builds = True
        return None
    name, members = options.value("-f --file") or "-", options.operands
    removing = any(option.startswith("--remove") for option in options.given)
    for listing in options.values("-T --files-from") if removing else []:
        from lorimer.shell.streams import file_text

        members += text_of(file_text(shell, run, listing)).replace("\0", "\n").splitlines()
    archive = _redirection(shell, run) if name == "-" else run.path(name)
    shell.touch(REPLACE if options.has("-c --create") else APPEND, run, name)
    inside = run.child(run.words, cwd=run.path(options.value("-C --directory") or "."))
    _pack(shell, inside, archive, members, removing=removing)
    return None


def zip_files(shell: Shell, run: Run) -> Text | None:
    """zip and 7z."""
    options = Options(run.args, "-x -i -P")
    is_zip = run.program == "zip"
    if not is_zip and options.operands[:1] not in (["a"], ["u"]):
        shell.world.builds = True
        return None
    name, *members = options.operands[0 if is_zip else 1 :] or ["-"]
    archive = _redirection(shell, run) if name == "-" else run.path(name)
    shell.touch(APPEND, run, name)
    _pack(shell, run, archive, members, removing=options.has("-m --move") if is_zip else "-sdel" in run.args)
    return None
