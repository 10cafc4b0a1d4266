"""Mass kills that only their numbers give away."""

from __future__ import annotations

from lorimer.guards.call import Call
from lorimer.guards.risk import R2, beyond_undo
from lorimer.shell.effects import EVERYTHING, THROWAWAY, Run
from lorimer.shell.options import Options


def _kills_everything(run: Run) -> bool:
    if run.program != "kill":
        options = Options(run.args, "-u -U --user --uid --signal -s")
        return run.program in ("pkill", "killall") and options.has("-u -U --user --uid") and not options.operands
    if run.args[:1] in (["-0"], ["-l"]):
        return False
    targets = run.args
    if targets[:1] in (["-s"], ["-n"]):
        targets = targets[2:]
    elif len(targets) > 1 and targets[0].startswith("-"):
        targets = targets[1:]
    return bool({"-1", "1", EVERYTHING} & set(targets))


def check(call: Call) -> None:
    for run in call.effects.runs:
        if _kills_everything(run) and run.place.kind != THROWAWAY:
            what = f"`{run.display}` ends every process in reach, with their unsaved work"
            call.risks.append(beyond_undo(R2, "processes", what, "pgrep -a NAME"))
