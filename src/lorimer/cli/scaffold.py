"""`lorimer scaffold`."""

import click

from lorimer.app.scaffold import scaffold as run_scaffold
from lorimer.cli import completers, show
from lorimer.core.project import Project
from lorimer.core.text import plural


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False))
@click.option(
    "--docs",
    metavar="FOLDER",
    shell_complete=completers.folders,
    help="The docs folder, from the root. Default: the one there is, else docs.",
)
@click.option("--dry-run", is_flag=True, help="Write nothing, and list what would be created.")
@show.format_option()
def scaffold(path: str, docs: str | None, dry_run: bool, output: str) -> int:
    """Create a docs index and its pages, a context contract and a pull request template, only where missing."""
    result = run_scaffold(Project(path), docs, write=not dry_run)
    if output == "json":
        findings = [finding.to_json() for finding in result.findings]
        show.as_json(applied=not dry_run, created=result.created, kept=result.kept, findings=findings)
        return 0
    show.table([("create", file) for file in result.created] + [("keep", file) for file in result.kept])
    show.findings(result.findings)
    count = plural(len(result.created), "file")
    if not result.created:
        show.line("Nothing to create.", "green")
    elif dry_run:
        show.line(f"{count} would be created.")
    else:
        show.line(f"Created {count}. Fill them in, then commit them.", "green")
    return 0
