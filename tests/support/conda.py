"""Finds a program on PATH, or else installs its pinned conda-forge package into the tests' cache."""

import fcntl
import shutil
import subprocess

from tests.support import npm

POWERSHELL = "powershell=7.6.6"
POWERSHELL_SETTINGS = {
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",  # so that it needs no ICU library
}
CACHE = npm.CACHE.parent / "conda"


def program(name, package):
    """The program's path, or None when it cannot be installed."""
    path = npm.ENVIRONMENT.get("PATH")
    if found := shutil.which(name, path=path):
        return found
    folder = CACHE / package.replace("=", "-")
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in parallel
        if not (folder / "installed").is_file():
            micromamba = shutil.which("micromamba", path=path)
            command = [micromamba, "create", "--yes", "--quiet", "--prefix", folder, "-c", "conda-forge", package]
            if not micromamba or subprocess.run(command, env=npm.ENVIRONMENT, stdin=subprocess.DEVNULL).returncode:
                return None
            (folder / "installed").touch()
    return str(folder / "bin" / name)
