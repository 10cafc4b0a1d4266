"""Programs that pack files, and may remove them afterwards, or unpack them over others."""

from __future__ import annotations

import os

from lorimer.shell.effects import APPEND, ARCHIVE, COPY, DELETE, LOCAL, REPLACE, WRITES, FileEffect, Run, text_of
from lorimer.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell

_TAR_OPTIONS = (
    "-f --file -C --directory --exclude -X --exclude-from -T --files-from -I --use-compress-program --strip-components"
)
_TAR_SPARES = (
    "-k --keep-old-files --skip-old-files --keep-newer-files --backup -O --to-stdout --one-top-level --transform "
    "--exclude -X --exclude-from -T --files-from"
)


def _pack(shell: Shell, run: Run, archive: str, members: list[str], without: list[str], *, removing: bool) -> None:
    """`archive` is an absolute path, or empty when the archive is not known to be kept."""
    is_device = archive.startswith("/dev/") and not archive.startswith("/dev/shm/")
    for member in members:
        if archive and not is_device:
            shell.touch(
                COPY, run, member, recursive=True, other=f"{archive}/{os.path.basename(member)}", without=without
            )
        if removing:
            shell.touch(DELETE, run, member, recursive=True)


def _redirection(shell: Shell, run: Run) -> str:
    files = (step for step in shell.world.effects.steps[-10:] if isinstance(step, FileEffect))
    return next((file.path for file in files if file.run is run and file.kind in WRITES), "")


def _unpack(shell: Shell, run: Run, archive: str, folder: str, members: list[str], strip: int = 0) -> None:
    """Records the files that an archive replaces, when the command line has made it and its names are known."""
    source = run.stdin if archive == "-" else shell.world.files.get(run.path(archive))
    if run.place.kind != LOCAL or not os.path.isdir(run.path(folder)):
        return
    outline = text_of(source)
    wanted = tuple(member.rstrip("/") + "/" for member in members) or ""
    if not outline.startswith(ARCHIVE):
        return
    for name in outline[len(ARCHIVE) :].split("\0"):
        path = os.path.join(folder, *name.split("/")[strip:])
        if f"{name}/".startswith(wanted) and os.path.isfile(run.path(path)):
            shell.touch(REPLACE, run, path)


def unzip(shell: Shell, run: Run) -> Text | None:
    shell.world.builds = True
    options = Options(run.args, "-d -P")
    if options.operands and options.has("-o") and not options.has("-l -t -p -c -x -j"):
        _unpack(shell, run, options.operands[0], options.value("-d") or ".", options.operands[1:])
    return None


def tar(shell: Shell, run: Run) -> Text | None:
    args = run.args
    if args and not args[0].startswith("-"):
        # In the old style, `tar cfz x`, the archive's name follows wherever the `f` stands.
        letters = args[0].replace("f", "") + "f" if "f" in args[0] else args[0]
        args = ["-" + letters, *args[1:]]
    options = Options(args, _TAR_OPTIONS)
    name, members = options.value("-f --file") or "-", options.operands
    if not options.has("-c -r -u --create --append --update"):
        shell.world.builds = True
        strip = options.value("--strip-components --strip") or "0"
        if options.has("-x --extract --get") and not options.has(_TAR_SPARES) and strip.isdecimal():
            _unpack(shell, run, name, options.value("-C --directory") or ".", members, int(strip[:3]))
        return None
    removing = any(option.startswith("--remove") for option in options.given)
    if removing:
        from lorimer.shell.streams import file_text

        for listing in options.values("-T --files-from"):
            members += text_of(file_text(shell, run, listing)).replace("\0", "\n").splitlines()
    archive = _redirection(shell, run) if name == "-" else run.path(name)
    shell.touch(REPLACE if options.has("-c --create") else APPEND, run, name)
    inside = run.child(run.words, cwd=run.path(options.value("-C --directory") or "."))
    is_filtered = options.has("-X --exclude-from --no-recursion --exclude-vcs-ignores --newer -N --newer-mtime")
    without = ["*"] if is_filtered else options.values("--exclude")
    _pack(shell, inside, archive, members, [] if removing else without, removing=removing)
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
    without = options.values("-x") if is_zip else [word.partition("!")[2] for word in run.args if word[:2] == "-x"]
    if is_zip and options.has("-x"):  # it takes every word that follows
        without = run.args[run.args.index("-x") + 1 :] if "-x" in run.args else without
        members = [member for member in members if member not in without]
    if is_zip and options.has("-i"):
        without = ["*"]
    if is_zip and not options.has("-r --recurse-paths"):
        members = [member for member in members if not os.path.isdir(run.path(member))]
    _pack(shell, run, archive, members, without, removing=options.has("-m --move") if is_zip else "-sdel" in run.args)
    return None
