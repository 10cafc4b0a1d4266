import pytest

from tests.audit.samples import SKILL, errors, report


def test_a_nested_lock_file_vouches_for_a_skill(box):
    box.write({"CLAUDE.md": "Use the `charts` skill.\n", "web/skills-lock.json": {"skills": {"charts": {}}}})
    assert errors(box) == []


def test_a_skill_gets_advice_only_where_its_agent_cannot_find_it(box):
    box.write({f".claude/skills/{folder}/SKILL.md": SKILL + folder for folder in ("alpha", "common/beta")})
    assert [finding["file"] for finding in report(box)["findings"]] == [".claude/skills/common/beta/SKILL.md"]


@pytest.mark.parametrize(("folder", "count"), [(".claude-plugin/skills", 0), ("skills", 0), ("other", 1)])
def test_a_plugins_skills_may_lie_beside_its_manifest(box, folder, count):
    manifest = {".claude-plugin/plugin.json": {"name": "shop", "skills": ["./skills/ops"]}}
    box.commit(manifest | {f"{folder}/ops/SKILL.md": SKILL, "CLAUDE.md": "Use the ops skill.\n"})
    assert sum("declares the skill" in finding["message"] for finding in report(box)["findings"]) == count
