"""What the hook says to an agent, with the part of it that the log keeps for a person."""


class Remark:
    def __init__(self, text: str, gist: str) -> None:
        self.text = text
        self.gist = gist
        """What it says, without its signature and without how the agent can go on."""


def signed(label: str, gist: str) -> Remark:
    """A remark that names Lorimer as its author. `label` is the guard or the rule that speaks, if any."""
    return Remark(f"Lorimer ({label}): {gist}" if label else f"Lorimer: {gist}", gist)
