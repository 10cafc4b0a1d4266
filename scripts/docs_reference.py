"""Writes docs/reference/ from the command line, the settings, the flags, the command families and the checks."""

import inspect
import itertools
import json
import sys
from pathlib import Path

import click
from docs_picture import picture

from lorimer.audit.run import SUMMARIES
from lorimer.audit.score import PER_UNKNOWN, SATURATION, START, Category
from lorimer.cli.examples import examples_of
from lorimer.cli.main import COMMANDS, lorimer
from lorimer.guards.loss.families import built_in
from lorimer.hook.flags import FLAGS
from lorimer.source.settings import SETTINGS
from lorimer.sync.config_schema import config_schema

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "reference"
KINDS = {bool: "true or false", int: "number", str: "string", list: "list", dict: "table"}
# Where the manual explains a table of config.toml.
EXPLAINED = {
    "": "[Packs](source.md#packs), [budgets](source.md#budgets), [model-judged hooks](hooks.md#model-judged-hooks)",
    "source": "[In place](source.md#in-place)",
    "sync": "[Sync](source.md#what-sync-owns)",
    "guards": "[Grading](grading.md#a-projects-own-settings)",
    **dict.fromkeys(
        ("rules", "lint", "breaker", "change_size", "verification", "context"),
        "[Checks on writes](hooks.md#checks-on-writes)",
    ),
    "dispatch": "[Dispatch](tasks.md#dispatch)",
    "retention": "[Storage](figures.md#storage)",
    "undo": "[Limits of checkpoints](grading.md#limits-of-checkpoints)",
}


def table(heads, rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in [heads, *rows]]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def code(words, between=", "):
    return between.join(f"`{word}`" for word in words)


def page(title, *parts):
    return "\n\n".join([f"# {title}", "<!-- Written by scripts/docs. Change the code, and run it again. -->", *parts])


def command_parts(command, path):
    context = click.Context(command, info_name=" ".join(["lorimer", *path]))
    yield f"{'#' * (len(path) + 2)} {' '.join(path)}"
    yield code([" ".join([context.info_name, *command.collect_usage_pieces(context)]).strip()])
    yield inspect.cleandoc(command.help)
    options = [param.get_help_record(context) for param in command.params if isinstance(param, click.Option)]
    if rows := [(f"`{names}`", meaning) for names, meaning in filter(None, options)]:
        yield table(["Option", "Meaning"], rows)
    subcommands = getattr(command, "commands", {})
    theirs = {line for name in subcommands for line in examples_of([*path, name])}
    if own := [line for line in examples_of(path) if line not in theirs]:
        yield "\n".join(["```sh", *own, "```"])
    for name, subcommand in subcommands.items():
        yield from command_parts(subcommand, [*path, name])


def commands():
    parts = [
        "This page lists every command, with its options and examples. `lorimer COMMAND --help` shows the same. "
        "With `--format json`, as in `lorimer status --format json`, a command prints one object with a `schema` "
        "number, and nothing else. Nothing prompts without a terminal.",
        table(
            ["Exit status", "Meaning"],
            [
                ("0", "Fine"),
                ("1", "Findings, drift or a conflict"),
                ("2", "Bad usage or input"),
                ("3", "A bug"),
                ("130, 141", "Interrupted, or the pipe was closed"),
            ],
        ),
        table(
            ["Job", "Commands"],
            [(job, ", ".join(f"[`{name}`](#{name})" for name in names)) for job, names in COMMANDS.items()],
        ),
    ]
    for job, names in COMMANDS.items():
        parts.append(f"## Job: {job}")
        for name in names:
            parts += command_parts(lorimer.get_command(click.Context(lorimer), name), [name])
    return page("Commands", *parts)


def configuration():
    parts = [
        "This page lists the settings of `.lorimer/config.toml`. For example, this writes files for two agents, and "
        "protects one more branch:",
        '```toml\ntargets = ["claude-code", "codex"]\n\n[guards]\nprotected_branches = ["main", "release/*"]\n```',
        "All settings are optional, and an unknown one is ignored, with advice. Lorimer also accepts a name with "
        "capitals or hyphens, a number in quotes, and a list written as one string with commas.",
        "[`lorimer schema`](commands.md#schema) prints [a JSON Schema](config.schema.json), with which your editor can "
        "complete and check the file. The schema accepts only the spelling below.",
        "A setting marked † can only add protection. So Lorimer also takes it from a pack without asking for consent, "
        "from a plugin, and from a repository that you never set up.",
    ]
    sections = {}
    for key, setting in SETTINGS.items():
        section, _, name = key.rpartition(".")
        kind = "list of globs" if setting.globs else KINDS[type(setting.default)]
        default = "" if setting.default in ("", [], {}) else code([json.dumps(setting.default)])
        sections.setdefault(section, []).append(
            (code([name]) + (" †" if setting.tightens else ""), kind, default, setting.summary)
        )
    for section, rows in sections.items():
        parts.append(f"## `[{section}]`" if section else "## Above the first table")
        parts.append(table(["Setting", "Kind", "Default", "Meaning"], rows))
        if section in EXPLAINED:
            parts.append(f"See: {EXPLAINED[section]}.")
    return page("Configuration", *parts)


def guards():
    rows = [
        (
            code([name]),
            "On" if flag.default else "Off",
            flag.summary + (" ([personal](../personal.md))" if flag.personal else ""),
        )
        for name, flag in FLAGS.items()
    ]
    parts = [
        "This page lists every switch, and the commands that are graded by their words. For example, this lets your "
        "agents commit on `main` in one repository:",
        "```sh\nlorimer flags off commit_guard\n```",
        "## Flags",
        "[`lorimer flags`](../guards.md#switch-a-guard-off) switches each of these.",
        table(["Flag", "Default", "Effect"], rows),
        "## Command families",
        "`command_guard` grades the commands below by their words. A family is a group of "
        "related [patterns](grading.md#a-projects-own-settings), and reports count denials by its name. If several "
        "patterns match a command, the first decides.",
        "Many commands are not listed, because they are [graded by their effect](grading.md#grading) instead: those "
        "that change files or git, SQL, downloaded code, and any that apply a destructive verb to a store of data.",
    ]
    for family, rules in itertools.groupby(built_in(), lambda rule: rule.family):
        alike = itertools.groupby(rules, lambda rule: (rule.grade.name, rule.what))
        rows = [(grade, what, code((rule.pattern for rule in same), "<br>")) for (grade, what), same in alike]
        parts += [f"### {family}", table(["Grade", "What it does", "Patterns"], rows)]
    return page("Flags and command families", *parts)


def checks():
    """docs_checks.md is the text. Each check needs a section there, and gets its summary and its cost from the code."""
    opening = (
        "This page gives the exact rules and limits of each check that [`lorimer audit`](../audit.md) makes. "
        f"The score starts at {START}. Findings with one cause count once, an `unknown` costs {PER_UNKNOWN}, and "
        f"advice costs nothing. A check costs at most {SATURATION} errors, and is then shown as `capped`."
    )
    text = Path(__file__).with_name("docs_checks.md").read_text("utf-8").rstrip("\n")
    for name, summary in SUMMARIES.items():
        heading = f"## `{name}`\n\n"
        if heading not in text:
            sys.exit(f"scripts/docs_checks.md has no section for {name}")
        text = text.replace(heading, f"{heading}{summary} An error costs {Category(name, 1, 0).points} points.\n\n")
    return page("Audit checks", opening, text)


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a page is stale.")
def main(check):
    pages = {f"{write.__name__}.md": write() for write in (commands, configuration, guards, checks)}
    pages["config.schema.json"] = json.dumps(config_schema(), indent=2)
    pages["../images/status.svg"] = picture("lorimer status")
    for name, text in pages.items():
        path = FOLDER / name
        if path.exists() and path.read_text("utf-8") == text + "\n":
            continue
        if check:
            sys.exit(f"docs/reference/{name} is stale. Run scripts/docs.")
        path.write_text(text + "\n", "utf-8", newline="\n")
        print(f"Wrote docs/reference/{name}")


if __name__ == "__main__":
    main()
