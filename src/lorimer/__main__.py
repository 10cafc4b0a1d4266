"""The `lorimer` program. A hook call is recognised before the command line library is imported."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from lorimer.hook.main import main as hook

        hook(sys.argv[2:])
    else:
        from lorimer.cli.main import main as cli

        cli()


if __name__ == "__main__":
    main()
