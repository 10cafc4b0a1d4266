import pytest

from tests.audit.samples import SKILL, errors, report


def test_an_oversized_chain_is_reported_where_it_overflows(box):
    box.write({"AGENTS.md": "Be brief.\n" * 4000, "src/AGENTS.md": "Be kind.\n"})
    assert [file for _, file, _ in errors(box)] == ["AGENTS.md"]


@pytest.mark.parametrize(("key", "severity"), [("tools", "error"), ("persona", "advice")])
def test_a_nameless_subagent_is_one_finding(box, key, severity):
    box.write({".claude/agents/a.md": f"---\n{key}: Read\n---\nx\n"})
    assert [f["severity"] for f in report(box)["findings"] if f["check"] == "harness"] == [severity]


RULES = "".join(
    f"- Rule {letter * 3} is long enough to count as a line that is repeated.\n" for letter in "abcdefghijk"
)


@pytest.mark.parametrize(("command", "lines"), [("make test", []), ("make check", [12])])
def test_a_copy_gets_advice_only_once_it_has_drifted(box, command, lines):
    last = "- Before each commit, always run `{}`.\n"
    box.write({"AGENTS.md": RULES + last.format("make test"), "CLAUDE.md": RULES + last.format(command) + "- More.\n"})
    assert [f["line"] for f in report(box)["findings"] if f["check"] == "harness"] == lines


def test_the_arguments_of_a_hooks_script_are_not_scripts(box):
    hooks = [{"type": "command", "command": f"python3 {script} start.sh"} for script in ("run.py", "gone.py")]
    box.write({"run.py": "", ".claude/settings.json": {"hooks": {"Stop": [{"hooks": hooks}]}}})
    assert [f["message"] for f in report(box)["findings"]] == ["a hook runs `gone.py`, which is missing"]


@pytest.mark.parametrize("folder", ["templates/web", "examples/bot", "archive/2024", ".remote-cache/x"])
def test_instructions_for_another_project_or_time_are_left_alone(box, folder):
    box.write({"package.json": {"scripts": {"a": "b"}}, f"{folder}/CLAUDE.md": "Run `npm run lint`.\n"})
    assert errors(box) == []


def test_a_document_about_its_own_template_is_audited(box):
    text = "# `templates/web`\n\nRun `npm run lint`.\n"
    box.write({"package.json": {"scripts": {"a": "b"}}, "templates/web/CLAUDE.md": text})
    assert errors(box) == [("command_runs", "templates/web/CLAUDE.md", 3)]


@pytest.mark.parametrize("path", ["CLAUDE.md", ".cursor/rules/a.mdc", ".lorimer/constraints.toml"])
def test_a_merge_conflict_is_an_error_at_its_first_marker(box, path):
    box.write({path: "# One\n" + "<" * 7 + " ours\n# Two\n" + "=" * 7 + "\n# Three\n" + ">" * 7 + " theirs\n"})
    found = [f for f in report(box)["findings"] if f["severity"] == "error"]
    assert [(f["file"], f["line"], f["message"][:19]) for f in found] == [(path, 2, "has merge conflicts")]


@pytest.mark.parametrize(("pattern", "is_too_wide"), [("src/**", True), ("**/*.py", False)])
def test_only_a_glob_that_takes_any_file_is_too_wide(box, pattern, is_too_wide):
    rule = f'---\npaths: ["{pattern}"]\n---\nSee `src/db/a.py` and `src/db/b.py`.\n'
    box.write({f"src/ui/{number}.py": "" for number in range(50)})
    box.write({".claude/rules/db.md": rule, "src/db/a.py": "", "src/db/b.py": ""})
    assert any("while it discusses" in f["message"] for f in report(box)["findings"]) == is_too_wide


def test_a_file_that_the_root_links_to_counts_once_towards_the_limit(box):
    box.write({"docs/AGENTS.md": "Be brief.\n" * 2000})
    (box.repo / "AGENTS.md").symlink_to("docs/AGENTS.md")
    assert errors(box) == []


@pytest.mark.parametrize(("globs", "count"), [("**/*.{ts,tsx}", 0), ("*.ts", 0), ("src/**/*.ts", 1)])
def test_always_apply_gets_advice_only_beside_a_folders_globs(box, globs, count):
    box.commit({".cursor/rules/style.mdc": f"---\nglobs: {globs}\nalwaysApply: true\n---\nBe brief.\n", "src/a.ts": ""})
    assert sum("alwaysApply" in finding["message"] for finding in report(box)["findings"]) == count


@pytest.mark.parametrize(("path", "count"), [("ops/references/skill.md", 0), ("other/skill.md", 1)])
def test_a_skills_page_about_skills_is_no_skill(box, path, count):
    box.commit({".claude/skills/ops/SKILL.md": SKILL, f".claude/skills/{path}": "# On skills\n"})
    assert sum("no `description`" in finding["message"] for finding in report(box)["findings"]) == count


def test_a_link_to_a_file_that_has_moved_loads_nothing(box):
    box.write({"CLAUDE.md": "Be brief.\n", ".cursor/rules/other.mdc": "---\nalwaysApply: true\n---\nBe kind.\n"})
    (box.repo / ".cursor/rules/main.mdc").symlink_to("../../CLAUDE.md")
    box.commit()
    assert errors(box) == []
    box.git("mv", "CLAUDE.md", "AGENTS.md")
    box.commit()
    assert [(f["severity"], f["file"]) for f in report(box)["findings"]] == [("error", ".cursor/rules/main.mdc")]
    assert "It is now `AGENTS.md`" in box.lorimer("audit", status=1).out
    assert errors(box, "--base", "HEAD~1") == [("harness", ".cursor/rules/main.mdc", 1)]
    box.commit({"a.py": ""})
    assert errors(box, "--base", "HEAD~1") == []


def test_a_whole_folder_may_be_a_dead_link(box):
    box.write({"shared/skills/ops/SKILL.md": SKILL, ".claude/settings.json": {}})
    (box.repo / ".claude/skills").symlink_to("../shared/skills")
    box.commit()
    box.git("mv", "shared", "common")
    box.commit()
    assert errors(box) == [("harness", ".claude/skills", 1)]


@pytest.mark.parametrize(("files", "count"), [({}, 1), ({".gitmodules": '[submodule "a"]\npath = .ai\n'}, 0)])
def test_what_a_checkout_gets_later_may_be_linked_and_run(box, files, count):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash .ai/stop.sh"}]}]}}
    box.write(files | {".claude/settings.json": hooks})
    (box.repo / "CLAUDE.md").symlink_to(".ai/GUIDE.md")
    box.commit()
    assert [file for _, file, _ in errors(box)] == [".claude/settings.json"] * count


def test_a_long_file_at_the_top_is_one_cause_for_all_that_it_crowds_out(box):
    below = {f"{name}/AGENTS.md": f"{name} keeps its own notes.\n" * 200 for name in ("api", "web")}
    box.commit(below | {"AGENTS.md": f"{'Keep it simple. ' * 10}\n" * 200})
    [finding] = report(box)["findings"]
    assert (finding["severity"], finding["file"], len(finding["also"])) == ("advice", "api/AGENTS.md", 1)
    assert finding["message"].endswith("when it starts in api/")


@pytest.mark.parametrize(("skill", "count"), [({"react/SKILL.md": SKILL.replace("ops", "react")}, 0), ({}, 1)])
def test_a_skills_page_is_no_instruction_file_whatever_its_name(box, skill, count):
    box.commit(skill | {"react/AGENTS.md": f"{'Keep it simple. ' * 10}\n" * 300})
    assert sum("bytes of instructions" in finding["message"] for finding in report(box)["findings"]) == count
