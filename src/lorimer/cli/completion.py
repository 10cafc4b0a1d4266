"""`lorimer completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script with which a shell completes commands, options, flags and hosts.

    The script asks `lorimer` each time, so it stays right after an upgrade. Bash must be 4.4 or later.
    """
    script = SHELLS[shell](ctx.find_root().command, {}, "lorimer", "_LORIMER_COMPLETE").source()
    # Click's fish script would cut a list of hosts at its first comma.
    click.echo(script.replace('string split ","', 'string split --max 1 ","'))
