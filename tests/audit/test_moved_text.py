"""Findings follow a text that moves, and a command's output claims nothing."""

import pytest

pytestmark = pytest.mark.slow


def errors(box):
    found = box.lorimer("audit", "--format", "json", status=None).json["findings"]
    return [(finding["check"], finding["file"]) for finding in found if finding["severity"] == "error"]


def test_a_stale_name_is_still_found_after_its_rule_has_moved_to_the_central_source(box):
    rule = "---\nalwaysApply: true\n---\nRound with `round_cents()`.\n"
    box.write({".cursor/rules/money.mdc": rule, "CLAUDE.md": "Use `round_cents()` for prices.\n"})
    box.commit({"src/money.py": "def round_cents(x):\n    return x\n"})
    box.commit({"src/money.py": "def to_cents(x):\n    return x\n"})
    before = errors(box)
    box.init("claude-code,cursor")
    box.commit()
    assert len(before) == len(errors(box)) == 2


def test_only_the_prompted_lines_of_a_session_are_commands(box):
    session = "```console\n$ cat src/a.py src/b.py\nsee src/a.py src/printed.py\n$ cat src/a.py src/gone.py\n```\n"
    box.commit({"CLAUDE.md": session, "src/a.py": "", "src/b.py": "", "src/gone.py": "1"})
    box.git("rm", "-q", "src/gone.py")
    box.commit()
    said = box.lorimer("audit", status=1).out
    assert "`src/gone.py`" in said and "printed.py" not in said


def test_the_fix_of_a_renamed_command_in_a_folder_keeps_its_colon(box):
    box.commit({"CLAUDE.md": "Run `/git:ship` to release.\n", ".claude/commands/git/ship.md": "Push and tag it.\n"})
    box.git("mv", ".claude/commands/git/ship.md", ".claude/commands/git/deliver.md")
    box.commit()
    box.lorimer("audit", "--fix")
    assert box.read("CLAUDE.md") == "Run `/git:deliver` to release.\n"


@pytest.mark.parametrize(
    ("pattern", "old", "new", "expected"),
    [
        ("src/ui/a.js", "src/ui/a.js", "src/ui/b.js", "src/ui/b.js"),
        ("src/ui/**/*.js", "src/ui", "src/view", "src/view/**/*.js"),
        ("src/ui/**/*.js", "src/ui", "src/legacy", "src/ui/**/*.js"),
    ],
)
def test_a_rules_own_paths_follow_a_rename(box, pattern, old, new, expected):
    rule = '---\npaths: ["{}"]\n---\nKeep it small.\n'
    box.commit({".claude/rules/ui.md": rule.format(pattern), "src/ui/a.js": "let a = 1;\n", "src/main.py": ""})
    box.git("mv", old, new)
    box.commit()
    box.lorimer("audit", "--fix", status=None)
    assert box.read(".claude/rules/ui.md") == rule.format(expected)


@pytest.mark.parametrize("origin", ["CLAUDE.md", ".rulesync/skills/ops/SKILL.md", ".agents/rules/ops.mdc"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_line_that_was_reworded_and_then_moved_keeps_its_history(box, origin, is_committed):
    box.commit({origin: "Totals go through `round_to_cents()`.\n", "src/money.py": "def round_to_cents():\n    pass\n"})
    box.commit({"src/money.py": "pass\n"})
    reworded = "Every total goes through `round_to_cents()` first.\n"
    box.commit({origin: reworded})
    box.git("rm", origin)
    box.write({"AGENTS.md": reworded})
    if is_committed:
        box.commit()
    assert errors(box) == [("symbol_exists", "AGENTS.md")]
