import pytest

TARGETS = "claude-code,copilot,copilot-github,cursor"
RULE = "---\npaths: [api/]\n---\nReturn DTOs.\n"


@pytest.mark.parametrize("stem", ["r" * 246, "r" * 252, "규" * 84])
def test_a_rule_whose_name_is_near_the_limit_reaches_the_agents_that_it_can(box, stem):
    name = f".claude/rules/{stem}.md"
    box.write({name: RULE, ".github/instructions/other.instructions.md": "Be brief.\n"})
    before = box.tree()
    assert "over 255 bytes" in box.init(TARGETS).out
    box.lorimer("sync", "--check")
    box.edit(name, "DTOs", "an edit by hand")
    box.lorimer("sync", "--apply", "--force")
    assert "DTOs" in box.read(name) and box.holding("an edit by hand", box.state)
    box.lorimer("uninstall", "--restore")
    assert box.tree() == before
