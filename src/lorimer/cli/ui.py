"""`lorimer ui`."""

import contextlib
import os
import threading
import webbrowser

import click

from lorimer.core.errors import missing_extra


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="The port on 127.0.0.1; 0 for any free one. Default: 7461.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def ui(port: int | None, no_browser: bool) -> None:
    """Open the web app for this repository, on this machine only. The address holds its key: keep it to yourself."""
    try:
        from lorimer.web.app import serve
    except ImportError:
        raise missing_extra("the web app", "web") from None

    def ready(url: str) -> None:
        click.echo(url)
        click.echo("Ctrl-C stops it.", err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        serve(os.getcwd(), port, ready)
