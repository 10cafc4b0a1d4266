"""Programs that list or replace things other than files: processes, keys, scheduled jobs and buckets."""

from __future__ import annotations

from lorimer.shell.effects import DELETE, EVERYTHING, THROWAWAY, Hazard, Run, is_known
from lorimer.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lorimer.shell.effects import Text
    from lorimer.shell.interpreter import Shell


def ps(shell: Shell, run: Run) -> Text | None:
    options = Options(run.args, "-o -p -C -u -U --pid --ppid --sort")
    lists_all = options.has("-e -A -x -u -U") or "x" in "".join(options.operands[:1])
    return EVERYTHING if lists_all and not options.has("-p -C --pid --ppid") else None


def pgrep(shell: Shell, run: Run) -> Text | None:
    options = Options(run.args, "-u -U -P -g -s -t -d")
    matches_all = "".join(options.operands) in ("", ".", ".*", "^")
    return EVERYTHING if matches_all and not options.has("-P -g -s -t -n -o") else None


def redis(shell: Shell, run: Run) -> Text | None:
    options = Options(run.args, "-h -p -n -a -u --pattern --user --pass")
    scans_all = options.has("--scan") and options.value("--pattern") in (None, "*")
    return EVERYTHING if scans_all or [word.lower() for word in options.operands] == ["keys", "*"] else None


def crontab(shell: Shell, run: Run) -> Text | None:
    """Installing a table replaces the old one, which is an edit only if the command has read that first."""
    installs = Options(run.args, "-u").operands and run.place.kind != THROWAWAY
    if installs and not any(other.program == "crontab" and "-l" in other.args for other in shell.world.effects.runs):
        shell.note(Hazard("replaced crontab", run))
    return None


def bucket_sync(shell: Shell, run: Run) -> Text | None:
    """Mirroring a bucket into a local folder may delete anything in that folder."""
    shell.world.builds = True
    options = Options(run.args, "--exclude --include --profile --region --endpoint-url --filter -x")
    deletes = run.program == "rclone" or options.has("--delete -d")
    if {"sync", "rsync"} & set(options.operands[:2]) and deletes and not options.has("-n --dryrun --dry-run"):
        target = options.operands[-1]
        if ":" not in target and is_known(target) and len(options.operands) > 2:
            shell.touch(DELETE, run, target, recursive=True)
    return None
