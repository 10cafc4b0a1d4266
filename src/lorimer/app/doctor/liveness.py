"""Whether the guards would run for each target, going by what doctor found."""

from dataclasses import dataclass
from typing import Literal

from lorimer.app.doctor.wiring import Wiring
from lorimer.core.finding import Finding
from lorimer.hook.flags import Flags

_STOPPING = ("disabled", "settings", "trust", "hooks", "fire", "subdirectory", "subfolder")


@dataclass
class AgentGuards:
    host: str
    state: Literal["live", "off", "not_installed", "no_hooks"]
    """With `not_installed`, its hooks answer, but the agent is not on this machine to be asked about trust."""
    reason: str = ""


def guards_by_agent(
    wiring: Wiring, fired: dict[str, int], findings: list[Finding]
) -> tuple[list[AgentGuards], list[Finding]]:
    """With the findings that it gives as reasons. `fired` counts the hooks that answered, by file."""
    stopping = [finding for finding in findings if finding.severity == "error" and finding.check in _STOPPING]
    installed = [adapter.row.name for adapter in wiring.installed()]
    is_all_off = Flags(wiring.project).all_off
    found, cited = [], []
    for name in wiring.names:
        channel = wiring.channel_of(name)
        if channel is None:
            found.append(AgentGuards(name, "no_hooks"))
        elif is_all_off:
            found.append(AgentGuards(name, "off", "every flag is off"))
        elif fault := _fault_of(name, channel.path, stopping):
            found.append(AgentGuards(name, "off", f"{fault.place}: {fault.message}" if fault.place else fault.message))
            cited.append(fault)
        elif not fired.get(channel.path):
            found.append(AgentGuards(name, "off", f"no hook in {channel.path} answered"))
        else:
            found.append(AgentGuards(name, "live" if name in installed else "not_installed"))
    return found, cited


def _fault_of(name: str, file: str, stopping: list[Finding]) -> Finding | None:
    """A missing or changed entry stops every agent that reads its file."""
    return next((f for f in stopping if f.host == name or (f.check == "hooks" and f.file == file)), None)
