"""A path that is missing may have gone, or never come, without harm to the text that names it."""

import pytest

from tests.audit.aged import GUIDE, OURS, delete_after, severities


@pytest.mark.parametrize(("command", "expected"), [("pnpm test", []), ("cat", ["error"])])
def test_a_script_may_run_its_argument_in_a_member(old, command, expected):
    manifest = {"package.json": {"scripts": {"test": "pnpm -r test"}}}
    old.commit(manifest | {"CLAUDE.md": f"```sh\n{command} src/grep.test.ts\n```\n", "src/grep.test.ts": "test"})
    old.write({"packages/core/src/index.ts": ""})
    old.git("mv", "src/grep.test.ts", "packages/core/src")
    old.commit()
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `docs/lessons.md`.", ["error"]),
        ("After a correction, update `docs/lessons.md`.", ["advice"]),
        ("- `src/inner/sessions/`: the sessions", ["advice"]),
    ],
)
def test_a_folder_or_a_page_of_notes_is_made_when_it_is_needed(old, text, expected):
    old.commit({"CLAUDE.md": f"{text}\n", "src/inner/deep.py": ""})
    assert severities(old) == expected


@pytest.mark.parametrize(("kept", "expected"), [({"packages/api/index.ts": ""}, ["error"]), ({}, [])])
def test_a_file_can_leave_each_folder_that_a_stand_in_names(old, kept, expected):
    documents = kept | {"CLAUDE.md": "Each has its `packages/<name>/NOTES.md`.\n", "packages/README.md": ""}
    assert delete_after(old, documents, "packages/api/NOTES.md") == expected


@pytest.mark.parametrize(("names", "expected"), [("a", ["error"]), ("ab", ["error", "error"]), ("abc", [])])
def test_a_tree_with_several_files_that_were_never_here_is_a_sketch(old, names, expected):
    entries = "".join(f"├── {name}_form.py\n" for name in names)
    old.commit(
        {"CLAUDE.md": f"```\nsrc/\n{entries}├── app.py\n├── tax.py\n└── color_string.go\n```\n", "src/tax.py": ""}
    )
    assert severities(old) == expected


@pytest.mark.parametrize(("name", "expected"), [("app.py", []), ("gone.py", ["error"])])
def test_a_links_target_may_be_an_editors_mention(old, name, expected):
    old.commit({".windsurf/rules/map.md": f"---\ntrigger: always_on\n---\nSee [it](@src/{name}:16:0-64:12).\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("code", "expected"), [('write(".zed/rules/shop.md")', []), ("pass", ["error"])])
def test_the_program_may_write_a_file_into_its_users_projects(old, code, expected):
    documents = {"CLAUDE.md": "Zed gets `.zed/rules/shop.md`.\n", "src/install.py": f"{code}\n"}
    assert delete_after(old, documents, ".zed/rules/shop.md") == expected


@pytest.mark.parametrize(("path", "expected"), [("site/docs/gallery.md", ["error"]), ("site/gallery.md", [])])
def test_a_shipped_skill_means_a_long_path_that_was_here(old, path, expected):
    assert delete_after(old, {"skills/ops/SKILL.md": f"{OURS}List it in `{path}`.\n"}, path) == expected


@pytest.mark.parametrize(("name", "expected"), [("example", []), ("threads", ["error"])])
def test_a_placeholder_matches_the_end_of_a_path_by_chance(old, name, expected):
    assert delete_after(old, {"CLAUDE.md": f"It is in `api/{name}.ts`.\n"}, f"shop/api/{name}.ts") == expected


@pytest.mark.parametrize(("heading", "expected"), [("gateway-proxy", []), ("Code", ["error"])])
def test_a_section_on_a_submodule_names_its_files(old, heading, expected):
    modules = {".gitmodules": '[submodule "a"]\npath = libs/gateway-proxy\n'}
    old.commit(modules | {"CLAUDE.md": f"# Shop\n\n## {heading}\n\n- `src/auth.py`: tokens\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("lead", "expected"), [("Write the plan to", []), ("Write design decisions to", ["error"] * 2)]
)
def test_a_page_that_the_reader_writes_need_not_be_there(old, lead, expected):
    text = f"1. {lead} `tasks/steps.md`.\n2. Tick off `tasks/steps.md`.\n"
    assert delete_after(old, {"CLAUDE.md": text, "tasks/lessons.md": ""}, "tasks/steps.md") == expected


@pytest.mark.parametrize(("path", "expected"), [(GUIDE, ["advice"]), ("CLAUDE.md", ["error"])])
def test_a_tasks_page_of_a_common_name_may_be_one_runs_own(old, path, expected):
    assert delete_after(old, {path: f"{OURS}The table is in `plan.md`.\n"}, "plan.md") == expected


@pytest.mark.parametrize(("owner", "expected"), [("your", []), ("the", ["advice"])])
def test_a_readme_may_speak_of_its_readers_file(old, owner, expected):
    documents = {"CLAUDE.md": "Hello.\n", "README.md": f"Set it in {owner} `metro.config.js`.\n"}
    assert delete_after(old, documents, "metro.config.js") == expected


@pytest.mark.parametrize(("folder", "expected"), [("evals", []), ("pages/evals", ["advice"])])
def test_what_a_skill_is_tested_on_is_not_audited(old, folder, expected):
    old.commit({GUIDE: OURS, f".claude/skills/ops/{folder}/one.md": "See [the rest](rest.md).\n"})
    assert severities(old) == expected
