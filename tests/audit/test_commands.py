import pytest

from tests.audit.aged import severities
from tests.audit.samples import PROJECT, SKILL, errors, lines


@pytest.mark.parametrize(("others", "expected"), [("", []), ("`npm run db:seed`, `npm run db:reset`", ["advice"])])
def test_a_skill_with_this_projects_commands_is_held_to_them(old, others, expected):
    old.write({".claude/skills/ops/SKILL.md": f"{SKILL}Run `npm run visual`.\n{others}\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "include" + " Makefile" * 40 + "\n"},
        {"Taskfile.yml": "includes:\n" + "".join(f"  a{n}: Taskfile.yml\n" for n in range(40))},
        {"Taskfile.yml": "includes:\n  a: {taskfile: b.yml, aliases: 3}\n"},
        {".lorimer/lock.json": {"files": 3, "entries": 3}},
    ],
)
def test_a_manifest_that_cannot_be_read_whole_accuses_nothing(box, files):
    box.write(files | {"CLAUDE.md": "Run `make zap` and `task zap`.\n"})
    assert errors(box) == []


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u3000"])
def test_a_command_is_read_whatever_space_the_editor_put_in_it(box, space):
    box.commit(PROJECT | {"CLAUDE.md": "Run `npm run db:seed`.\n\nRun `npm run nope`.\n".replace(" ", space)})
    assert lines(box) == [3]


@pytest.mark.parametrize(
    ("command", "expected"),
    [("npm run lint", []), ("npm run i18n:sync", ["advice"]), ("cd docs && npm run i18n:sync", ["error"])],
)
def test_a_script_that_only_a_member_ever_had_may_be_run_there_unless_the_command_says_where(old, command, expected):
    manifests = {
        "package.json": {"scripts": {}},
        "frontend/package.json": {"scripts": {"i18n:sync": "true", "lint": "true"}},
    }
    old.commit(manifests | {"CLAUDE.md": f"Run `{command}`.\n"})
    assert severities(old) == expected


def test_a_script_that_moved_to_a_member_is_missed_at_the_root(old):
    old.commit({"CLAUDE.md": "Run `npm run db:seed`.\n"})
    old.commit({"package.json": {"scripts": {}}, "api/package.json": {"scripts": {"db:seed": "true"}}})
    assert severities(old) == ["error"]


@pytest.mark.parametrize(
    ("text", "script", "expected"),
    [
        ("Use pnpm (e.g. `{}`).", "build", []),
        ("Use pnpm (e.g. `{}`).", "seed", ["error"]),
        ("Run `{}`.", "build", ["error"]),
        ("To add a page, create a file and run `{}`, if needed.", "build", ["error"]),
    ],
)
def test_a_usual_script_serves_as_an_example_of_any(old, text, script, expected):
    old.commit({"CLAUDE.md": text.format(f"pnpm run {script}"), "package.json": {"scripts": {script: "true"}}})
    old.commit({"package.json": {"scripts": {}}})
    assert severities(old) == expected


def test_a_recursive_run_reaches_a_members_script(box):
    manifests = {"package.json": {"scripts": {}}, "apps/api/package.json": {"scripts": {"db:generate": "true"}}}
    box.commit(manifests | {"CLAUDE.md": "Run `pnpm run -r db:generate`.\nRun `pnpm run -r db:lost`.\n"})
    assert lines(box) == [2]
