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
