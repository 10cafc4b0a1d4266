"""`lorimer explain`."""

from dataclasses import asdict

import click

from lorimer.app.explain import WHEN, explain_host, explain_path, project_path
from lorimer.cli import show
from lorimer.core.project import Project
from lorimer.core.tokens import estimate_tokens


@click.command()
@click.argument("path", required=False)
@click.option("--host", metavar="HOST", help="Show everything that this agent loads.")
@show.format_option()
def explain(path: str | None, host: str | None, output: str) -> None:
    """Show which rules apply to PATH, and how each agent gets them."""
    if (path is None) == (host is None):
        raise click.UsageError("Give a PATH or --host.")
    if path is not None:
        project = Project(".")
        _path(project if project.has_source else Project(path), path, output)
    elif host is not None:
        _host(Project("."), host, output)


def _path(project: Project, path: str, output: str) -> None:
    relative = project_path(project, path)
    rules = explain_path(project, relative)
    if output == "json":
        show.as_json(path=relative, rules=[asdict(rule) for rule in rules])
        return
    show.line(f"Rules for {relative}" if rules else f"No rule applies to {relative}.", bold=True)
    for rule in rules:
        show.heading(f"{rule.rule}  ({rule.source}; {', '.join(rule.paths) if rule.load == 'paths' else 'always'})")
        rows = []
        for host, channels in rule.channels.items():
            rows += [(host, way["file"], WHEN[way["when"]]) for way in channels] or [(host, "-", "never")]
        show.table(rows)


def _host(project: Project, name: str, output: str) -> None:
    view = explain_host(project, name)
    size, tokens = view.always_on
    listing = {"bytes": len(view.listing.encode()), "tokens": estimate_tokens(view.listing)}
    if output == "json":
        show.as_json(**asdict(view) | {"listing": listing, "always_on": {"bytes": size, "tokens": tokens}})
        return
    basis = "" if view.measured else " (by its vendor's documentation)"
    show.line(f"{view.host}{basis} starts each session with {size:,} bytes, about {tokens:,} tokens", bold=True)
    for when, title in WHEN.items():
        rows = [
            (file.path + " (not generated)" * (not file.generated), f"{file.bytes:,} bytes", f"~{file.tokens:,} tokens")
            for file in view.files
            if file.when == when
        ]
        if when == "start" and view.listing:
            rows.append(
                ("the list of skills and subagents", f"{listing['bytes']:,} bytes", f"~{listing['tokens']:,} tokens")
            )
        if rows:
            show.heading(f"Loaded {title}")
            show.table(rows, right=(1, 2))
    for title, lines in (("MCP servers", view.servers), ("Hooks", view.hooks), ("Notes", view.notes)):
        if lines:
            show.heading(title)
            show.table([(text,) for text in lines])
