"""Mass kills that only their numbers give away."""

from __future__ import annotations

from lorimer.guards.call import Call
from lorimer.guards.risk import R2, beyond_undo
from lorimer.shell.effects import THROWAWAY
from lorimer.shell.options import Options


def check(call: Call) -> None:
    for run in call.effects.runs:
        if run.program == "kill":
            signal = 2 if run.args[:1] in (["-s"], ["-n"]) else len(run.args) > 1 and run.args[0].startswith("-")
            everything = bool({"-1", "1"} & set(run.args[signal:])) and run.args[0] not in ("-0", "-l")
        else:
            options = Options(run.args, "-u -U --user --uid --signal -s")
            everything = (
                run.program in ("pkill", "killall") and options.has("-u -U --user --uid") and not options.operands
            )
        if everything and run.place.kind != THROWAWAY:
            what = f"`{run.display}` ends every process in reach, with their unsaved work"
            call.risks.append(beyond_undo(R2, "processes", what, "pgrep -a NAME"))
