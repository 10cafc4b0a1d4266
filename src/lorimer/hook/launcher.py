"""The per-user script that hook entries start. It holds this machine's paths, so that committed settings need none."""

import importlib.util
import os
import shlex
import sys

from lorimer.core import files
from lorimer.core.project import config_home, home, state_home
from lorimer.hosts.dialects import LAUNCHER
from lorimer.hosts.hooks import MISSING


def launcher_path() -> str:
    return os.path.join(home(), *LAUNCHER.split("/"))


def _package_folder(name: str) -> str:
    spec = importlib.util.find_spec(name)
    assert spec is not None and spec.origin is not None
    return os.path.dirname(os.path.dirname(spec.origin))


def _scripts() -> dict[str, str]:
    # `-S` skips `site`, which takes as long as starting Python, so the folders to import from are spelled out.
    packages = ("lorimer", "tree_sitter", "tree_sitter_bash", "yaml", "bracex")
    folders = list(dict.fromkeys(map(_package_folder, packages)))
    code = f"import sys; sys.path += {folders!a}; from lorimer.hook.main import main; main(sys.argv[1:])"
    python, entry = shlex.quote(sys.executable), shlex.quote(os.path.join(folders[0], "lorimer", "hook", "main.py"))
    posix = f"""#!/bin/sh
# Written by Lorimer, which keeps it current. It always exits 0: other statuses block every call on some agents.
[ -n "$XDG_STATE_HOME" ] || export XDG_STATE_HOME={shlex.quote(os.path.dirname(state_home()))}
[ -n "$XDG_CONFIG_HOME" ] || export XDG_CONFIG_HOME={shlex.quote(config_home())}
if [ -x {python} ] && [ -f {entry} ]; then
    {python} -I -S -X utf8 -c {shlex.quote(code)} "$@"
elif command -v lorimer >/dev/null 2>&1; then
    lorimer hook "$@"
else
    case "$1 $2" in
    "opencode session.created") echo '{{"notice":"{MISSING}"}}' ;;
    *" SessionStart") echo '{{"systemMessage":"{MISSING}"}}' ;;
    *) echo '{{}}' ;;
    esac
fi
exit 0
"""
    quoted = [text.replace("'", "''") for text in (sys.executable, code)]
    powershell = (
        f"# Written by Lorimer, which keeps it current.\n& '{quoted[0]}' -I -S -X utf8 -c '{quoted[1]}' @args\nexit 0\n"
    )
    return {launcher_path(): posix, launcher_path() + ".ps1": powershell}


def is_current() -> bool:
    same = all(files.read_bytes(path) == os.fsencode(text) for path, text in _scripts().items())
    return same and os.access(launcher_path(), os.X_OK)


def install() -> None:
    if not is_current():
        for path, text in _scripts().items():
            files.write_atomic(path, os.fsencode(text), 0o700)
