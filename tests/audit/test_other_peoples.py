"""What only looks like this repository's own: samples, shipped files, generated code and other checkouts."""

import pytest

from tests.audit.aged import severities
from tests.audit.samples import errors, report


def places(box):
    return [(file, line) for _, file, line in errors(box)]


def test_an_argument_that_no_file_was_ever_named_like_is_a_sample(old):
    old.commit({"CLAUDE.md": "`finder related src/auth.py`\n`finder related src/core.py`\n`python src/seed.py`\n"})
    assert places(old) == [("CLAUDE.md", 2), ("CLAUDE.md", 3)]


@pytest.mark.parametrize(
    ("path", "opening", "is_reported"),
    [
        (".claude/commands/check.md", "", True),
        (".claude/commands/check.md", "First run `git clone URL`.", False),
        (".claude/agents/expert.md", "", False),
    ],
)
def test_a_script_that_was_never_declared_may_be_another_projects(old, path, opening, is_reported):
    text = f"---\nname: expert\ndescription: Checks\n---\n{opening}\nRun `npm run test:e2e` on `src/color_string.go`.\n"
    old.commit({"package.json": {"scripts": {"test:e2e:ci": "", "test": ""}}, path: text})
    assert severities(old) == ["advice"] * is_reported


@pytest.mark.parametrize(("opening", "is_reported"), [("# Using the tool", False), ("# Our assets", True)])
def test_an_instruction_file_among_assets_is_for_the_projects_users(old, opening, is_reported):
    old.commit({"assets/AGENTS.md": f"{opening}\n\nSee `src/setup_notes.py`.\n"})
    assert bool(places(old)) == is_reported


def test_a_command_in_a_linked_folder_exists(box):
    box.commit({".claude/commands/spec/run.md": "Run it.\n", "CLAUDE.md": "Start with `/spec:run`.\n"})
    box.git("mv", ".claude/commands/spec", "spec")
    box.commit()
    assert places(box) == [("CLAUDE.md", 1)]
    (box.repo / ".claude/commands").mkdir(parents=True, exist_ok=True)
    (box.repo / ".claude/commands/spec").symlink_to("../../spec")
    assert places(box) == []


def test_a_dependency_of_a_nested_documents_own_tests_is_alive(box):
    manifest = '[project]\nname = "shop"\ndependencies = ["pytest-playwright"]\n'
    box.commit({"tests/e2e/AGENTS.md": "It needs `pytest-playwright`.\n", "tests/e2e/pyproject.toml": manifest})
    assert places(box) == []


@pytest.mark.parametrize(
    "files",
    [
        {"src/client/api.ts": "// This file is auto-generated\nlet a: any\n"},
        {"src/api.gen.ts": "let a: any\n"},
        {"src/client/api.ts": "let a: any\n", ".gitattributes": "src/client/** linguist-generated\n"},
        {"src/client/api.ts": "let a: any\n", "biome.json": {"files": {"includes": ["**", "!src/client/**"]}}},
        {"public/editor.ts": "let a: any;" + "f();" * 500},
        {"src/match.ts": "const found = /^(all|any)/.test(text)\n"},
    ],
)
def test_a_convention_binds_only_code_that_people_wrote(box, files):
    box.commit(files | {"CLAUDE.md": "Never use `any`.\n", "src/own.ts": "let b: any = 4 /2\n"})
    assert places(box) == [("src/own.ts", 1)]


def test_a_link_definition_counts_once_a_link_uses_it(box):
    box.commit({"CLAUDE.md": "Hello.\n", "README.md": "See [shown].\n\n[shown]: docs/a.md\n[unused]: docs/b.md\n"})
    assert [finding["line"] for finding in report(box)["findings"] if finding["severity"] == "advice"] == [3]


def test_a_dissolved_folder_is_not_safely_renamed_to_the_one_above(box):
    box.commit({"src/cli/probe.py": "probe = 1\n", "CLAUDE.md": "Probes go in `src/cli/`.\n"})
    box.git("mv", "src/cli/probe.py", "src/probe.py")
    (box.repo / "src/cli").rmdir()
    box.commit()
    assert [finding["fix"]["safe"] for finding in report(box)["findings"]] == [False]


def test_a_sentence_that_tells_of_a_move_knows_that_the_name_is_gone(box):
    box.commit({"src/a.py": "def round_cents(): ...\n", "CLAUDE.md": "Use `round_cents`.\n"})
    box.commit({"src/a.py": ""})
    assert places(box) == [("CLAUDE.md", 1)]
    box.commit({"CLAUDE.md": "Step two changed `round_cents`; step three moved `Ledger` out.\n"})
    assert places(box) == []


def test_an_agents_whole_folder_may_be_a_link(box):
    box.commit({".claude/commands/spec/run.md": "Run it.\n", "CLAUDE.md": "Start with `/spec:run`.\n"})
    box.git("mv", ".claude", ".agents")
    (box.repo / ".claude").symlink_to(".agents")
    box.commit()
    assert places(box) == []


def test_a_value_that_is_not_to_be_hard_coded_is_still_defined_somewhere(box):
    box.commit({"CLAUDE.md": "Don't hardcode `claude-code`.\n", "src/ids.ts": "export const ID = 'claude-code'\n"})
    assert places(box) == []


@pytest.mark.parametrize(("described", "advice"), [("reviewer", 0), ("other", 1)])
def test_settings_may_hold_a_subagents_description(box, described, advice):
    settings = {"agent": {described: {"description": "Reviews"}}}
    box.commit({".opencode/agents/reviewer.md": "---\nmode: subagent\n---\nReview.\n", "opencode.json": settings})
    assert sum("description" in finding["message"] for finding in report(box)["findings"]) == advice


def test_the_keys_of_an_agents_report_are_not_the_codes(box):
    path = ".claude/commands/review.md"
    text = "Read `usage_count` first.\n\n## Output format\n\nJSON with `overall_score`.\n"
    box.commit({path: text, "src/a.py": "usage_count = 1\noverall_score = 2\n"})
    box.commit({"src/a.py": ""})
    assert places(box) == [(path, 1)]


def test_a_skills_lowest_version_is_its_subjects(box):
    skill = "---\nname: boards\ndescription: Boards\n---\nIt needs React 18+.\n"
    files = {".claude/skills/boards/SKILL.md": skill, "CLAUDE.md": "We need React 18+.\n"}
    box.commit(files | {"package.json": {"dependencies": {"react": "^18.0.0"}}})
    box.commit({"package.json": {"dependencies": {"react": "^19.0.0"}}})
    assert places(box) == [("CLAUDE.md", 1)]


@pytest.mark.parametrize(
    ("rule", "is_reported"),
    [
        ("## Files\n\nUse `files.Temp()` instead of `os.MkdirTemp()`.", True),
        ("## Benchmarks\n\nUse `b.TempDir()` instead of `os.MkdirTemp()`.", False),
        ("In the `cli` package, use `files.Temp()` instead of `os.MkdirTemp()`.", False),
    ],
)
def test_a_ban_for_one_part_of_the_code_does_not_bind_the_rest(box, rule, is_reported):
    box.commit({"CLAUDE.md": f"# Notes\n\n{rule}\n", "backup/a.go": 'package a\n\nvar d = os.MkdirTemp("")\n'})
    assert bool(places(box)) == is_reported


def test_an_import_in_a_readme_is_only_shown(box):
    box.commit({"CLAUDE.md": "Hello.\n", "README.md": "Setup adds @SHOP.md to your instructions.\n"})
    assert report(box)["findings"] == []


def test_commands_that_are_written_for_short_are_declared(old):
    members = {f"packages/{name}/package.json": {"scripts": {"ci:unit": ""}} for name in "abc"}
    text = "Run `make format/lint`.\nRun `yarn ci:unit`.\nRun `make format/gone`.\n"
    old.commit(members | {"Makefile": "format:\nlint:\n", "package.json": {"scripts": {"a": ""}}, "CLAUDE.md": text})
    assert places(old) == [("CLAUDE.md", 3)]


def test_a_sample_in_another_language_names_nothing_of_a_python_package(box):
    box.commit({"shop/config.py": "def configure(): ...\n", "CLAUDE.md": "```rust\nshop::configure()\n```\n"})
    assert places(box) == []


def test_where_something_would_go_need_not_exist(old):
    old.commit({"CLAUDE.md": "Jobs would go under `src/jobs/`.\n\nViews are under `src/views/`.\n"})
    assert [(f["severity"], f["line"]) for f in report(old)["findings"]] == [("advice", 3)]


def test_an_expression_of_sed_is_no_folder(box):
    box.commit({"web/s/page.ts": "", "CLAUDE.md": "```bash\ngit branch | sed 's/^ //'\n```\n"})
    box.git("rm", "-r", "web")
    box.commit()
    assert report(box)["findings"] == []


@pytest.mark.parametrize(
    ("path", "ignored", "is_reported"),
    [
        ("src/engine.py", "", True),
        (".venv/lib/python3.9/site-packages/orm/engine.py", "", False),
        ("out/engine.py", "out/\n", False),
    ],
)
def test_what_was_committed_by_mistake_declared_nothing(box, path, ignored, is_reported):
    box.commit({"CLAUDE.md": "Call `open_context()`.\n", path: "def open_context():\n    pass\n"})
    box.git("rm", path)
    box.commit({".gitignore": ignored})
    assert bool(places(box)) == is_reported


@pytest.mark.parametrize(
    ("sample", "is_reported"), [("- Updated src/notes.py with retries", False), ("src/notes.py  # the notes", True)]
)
def test_a_message_that_a_task_shows_how_to_write_names_any_file(box, sample, is_reported):
    box.commit({".claude/commands/commit.md": f"Go on:\n\n```\n{sample}\n```\n", "src/notes.py": "", "src/a.py": ""})
    box.git("rm", "src/notes.py")
    box.commit()
    assert bool(places(box)) == is_reported


@pytest.mark.parametrize(("path", "is_reported"), [("memory/feedback_deploy.md", False), ("memory/store.py", True)])
def test_notes_under_a_folders_usual_name_may_be_kept_outside_the_repository(old, path, is_reported):
    files = {"src/memory/a.md": "", "src/memory/a.py": ""}
    old.commit(files | {"CLAUDE.md": f"See `memory/a.md` and `memory/a.py`.\nSee `{path}`.\n"})
    assert bool(places(old)) == is_reported


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Screenshots are in `docs/shots/`.", False),
        ("The parts are in `src/parts/`.", True),
        ("The last run is `runs/full/last.md`.", False),
        ("The guide is `docs/guide.md`.", True),
        ("`finder related docs/app.py`", False),
    ],
)
def test_what_a_run_makes_need_never_have_been_committed(old, text, is_reported):
    old.commit({"CLAUDE.md": f"{text}\n", "src/ui/parts/a.py": "", "runs/.gitkeep": "", "runs/full/first.md": ""})
    assert bool(severities(old)) == is_reported


@pytest.mark.parametrize(
    ("declaration", "remark", "is_reported"),
    [("export type", "", True), ("type", "", False), ("type", "From options.tsx:", True)],
)
def test_a_listing_matches_a_files_private_name_by_chance(old, declaration, remark, is_reported):
    listing = f"{remark}\n\n```tsx\nasync function submit(values: FormValues) {{}}\n```\n"
    old.commit({"CLAUDE.md": listing, "src/options.tsx": f"{declaration} FormValues = {{}}\n"})
    old.commit({"src/options.tsx": "export {}\n"})
    assert bool(places(old)) == is_reported


def test_a_command_that_became_a_skill_of_the_same_name_is_still_there(box):
    box.commit({"CLAUDE.md": "Run `/shop:push` last.\n", ".claude/commands/shop/push.md": "Push it.\n"})
    box.git("rm", "-r", ".claude/commands")
    box.commit({".claude/skills/push/SKILL.md": "---\nname: shop:push\ndescription: Use to push\n---\nPush it.\n"})
    assert places(box) == []


@pytest.mark.parametrize(("path", "is_reported"), [(".claude/skills/add-entry/SKILL.md", False), ("CLAUDE.md", True)])
def test_a_task_that_names_what_had_gone_already_may_bring_it_back(old, path, is_reported):
    old.commit({path: "---\ndescription: Adds it\n---\nThe merge has `src/legacy/core.py`.\n"})
    assert bool(places(old)) == is_reported


def test_an_agents_own_memory_is_outside_the_repository(old):
    old.commit({"CLAUDE.md": "See `memory/lessons.md`.\n", "memory/smoke.md": ""})
    assert places(old) == []


def test_the_plugins_root_may_be_any_plugin_of_the_repository(box):
    command = "Run `${CLAUDE_PLUGIN_ROOT}/scripts/runs.sh`.\n"
    box.commit({".claude/commands/check.md": command, "scripts/runs.sh": "ls\n", "kit/.claude-plugin/plugin.json": {}})
    box.git("mv", "scripts", "kit/scripts")
    box.commit()
    assert places(box) == []


@pytest.mark.parametrize(("heading", "is_reported"), [("Compatibility with v2", False), ("Options", True)])
def test_a_shipped_skill_names_what_its_users_have_to_remove(box, heading, is_reported):
    skill = f"---\nname: shop\ndescription: Use for Shop\n---\n## {heading}\n\nSee `enable_graph()`.\n"
    box.commit({"skills/shop/SKILL.md": skill, "src/a.py": "def enable_graph():\n    pass\n"})
    box.commit({"src/a.py": "pass\n"})
    assert bool(places(box)) == is_reported


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        ({"CLAUDE.md": "Line.\n" * 1001}, True),
        ({"web/CLAUDE.md": "Line.\n" * 1001}, False),
        ({".claude/agents/words.md": "# Words\n"}, True),
        ({".claude/agents/translator/words.md": "# Words\n"}, False),
        ({".cursor/rules/a.mdc": "Be brief.\n"}, True),
        ({".cursor/rules/a.mdc": "---\ndescription:\nglobs:\nalwaysApply: false\n---\nBe brief.\n"}, False),
        ({"web/.mcp.json": {"mcpServers": {"a": {"command": "not-installed"}}}}, True),
        ({"examples/.mcp.json": {"mcpServers": {"a": {"command": "not-installed"}}}}, False),
        ({"AGENTS.md": "Word.\n" * 900, "web/AGENTS.md": "A word or two.\n" * 2000}, True),
        ({"AGENTS.md": "Word.\n" * 900, "agent_templates/AGENTS.md": "A word or two.\n" * 2000}, False),
    ],
)
def test_a_file_gets_a_word_only_where_somebody_would_act(box, files, needed):
    box.commit(files)
    assert any(f["severity"] in ("error", "advice") for f in report(box)["findings"]) == needed


def test_a_hook_does_not_run_what_it_searches_for(box):
    hook = {"type": "command", "command": "cat | grep -q 'query.sh' || sh gone.sh"}
    box.commit({"CLAUDE.md": "Hi.\n", ".claude/settings.json": {"hooks": {"Stop": [{"hooks": [hook]}]}}})
    assert [f["message"] for f in report(box)["findings"]] == ["a hook runs `gone.sh`, which is missing"]


@pytest.mark.parametrize(
    ("folder", "is_reported"),
    [("skills/legacy-import", True), ("db-backup/skills/a", True), ("skills-deprecated/a", False)],
)
def test_a_skill_that_was_put_away_is_not_audited(box, folder, is_reported):
    box.commit({f"{folder}/SKILL.md": "---\ndescription: Imports\n---\nSee [more](more.md).\n"})
    assert bool(places(box)) == is_reported


@pytest.mark.parametrize(("end", "is_reported"), [("...", False), ("", True)])
def test_the_start_of_a_private_key_is_no_secret(box, end, is_reported):
    box.commit({"CLAUDE.md": f"-----BEGIN {'PRIVATE'} KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC{end}\n"})
    assert bool(places(box)) == is_reported
