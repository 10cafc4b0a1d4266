"""What once held may have gone without harm to the text that names it."""

import pytest

from tests.audit.aged import GUIDE, OURS, delete_after, severities
from tests.audit.samples import SKILL, lines, report

TREE = "```\nsrc/\n├── app.py\n├── color_string.go\n└── plan_b.py{}\n```\n"


@pytest.mark.parametrize(
    ("path", "opening", "file", "expected"),
    [
        (GUIDE, OURS, "specs/login/notes.txt", ["advice"]),
        (GUIDE, OURS, "specs/login/check.py", ["error"]),
        ("CLAUDE.md", "", "specs/login/notes.txt", ["error"]),
    ],
)
def test_a_tasks_folder_without_code_fills_and_empties(old, path, opening, file, expected):
    assert delete_after(old, {path: f"{opening}The work is in `specs/login/`.\n"}, file) == expected


@pytest.mark.parametrize(("name", "expected"), [("upload-forms.md", ["advice"]), ("docs/upload-forms.md", ["error"])])
def test_a_tasks_bare_name_of_a_page_may_be_any_page(old, name, expected):
    assert delete_after(old, {GUIDE: f"{OURS}Open `{name}` first.\n"}, "docs/upload-forms.md") == expected


@pytest.mark.parametrize(("opening", "expected"), [(SKILL, ["advice"]), (OURS, ["error"])])
def test_a_task_for_any_project_is_never_sure_of_a_deleted_file(old, opening, expected):
    assert delete_after(old, {GUIDE: f"{opening}It opens `src/main.py`.\n"}, "src/main.py") == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (GUIDE, OURS + TREE.format(""), ["error"]),
        ("README.md", TREE.format(""), ["advice"]),
        ("README.md", "```\nChecked src/plan_b.py:3 -> src/app.py\n```\n", []),
    ],
)
def test_a_drawn_tree_is_meant_where_another_fence_is_a_sample(old, path, text, expected):
    assert delete_after(old, {"CLAUDE.md": "Hello.\n", path: text}, "src/plan_b.py") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TREE.format("   ← gitignored"), []),
        (TREE.format("   ← lists the untracked files"), ["error"]),
        ("Keys go in `src/plan_b.py` (not committed).\n", []),
        ("Generate a **short plan** (`src/plan_b.py`).\n", []),
        ("```sh\n[ -f src/plan_b.py ] && python src/plan_b.py\n```\n", []),
        ("- `src/plan_b.py`: untracked file detection\n", ["error"]),
        ("```sh\ngo test -x src/plan_b.py\n```\n", ["error"]),
        ("Write a test (`src/plan_b.py` is the model to copy).\n", ["error"]),
        ("Generate a plan with `src/plan_b.py`.\n", ["error"]),
    ],
)
def test_what_stays_out_of_git_or_is_to_be_made_need_not_be_there(old, text, expected):
    assert delete_after(old, {"CLAUDE.md": text}, "src/plan_b.py") == expected


@pytest.mark.parametrize(("command", "expected"), [("pnpm test", []), ("cat", ["error"])])
def test_a_script_may_run_its_argument_in_a_member(old, command, expected):
    manifest = {"package.json": {"scripts": {"test": "pnpm -r test"}}}
    old.commit(manifest | {"CLAUDE.md": f"```sh\n{command} src/grep.test.ts\n```\n", "src/grep.test.ts": "test"})
    old.write({"packages/core/src/index.ts": ""})
    old.git("mv", "src/grep.test.ts", "packages/core/src")
    old.commit()
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("command", "expected"), [("npm run i18n:sync", []), ("cd docs && npm run i18n:sync", ["error"])]
)
def test_a_script_that_only_a_member_ever_had_is_run_there_unless_the_command_says_where(old, command, expected):
    manifests = {"package.json": {"scripts": {}}, "frontend/package.json": {"scripts": {"i18n:sync": "true"}}}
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


@pytest.mark.parametrize(
    ("text", "is_safe"),
    [
        ("The provider is in `src/provider.py`.", True),
        ("Name a file after its subject, such as `src/provider.py`.", False),
        ("See [the provider](src/provider.py).", True),
        ("The old [provider.py](src/provider.py) was removed in March.", False),
    ],
)
def test_an_examples_name_is_not_changed_unseen(old, text, is_safe):
    old.commit({"CLAUDE.md": f"{text}\n", "src/provider.py": "class Provider: ...\n"})
    old.git("mv", "src/provider.py", "src/source.py")
    old.commit()
    assert [f["fix"]["safe"] for f in report(old)["findings"] if f["severity"] == "error"] == [is_safe]


@pytest.mark.parametrize(("where", "expected"), [("the warlock repo", []), ("the same repo", ["error"])])
def test_a_path_in_a_named_repository_is_not_ours(box, where, expected):
    box.commit({"CLAUDE.md": f"Tests live in {where} (`src/scan_test.py`).\n", "src/scan.py": ""})
    assert severities(box) == expected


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


def test_a_recursive_run_reaches_a_members_script(box):
    manifests = {"package.json": {"scripts": {}}, "apps/api/package.json": {"scripts": {"db:generate": "true"}}}
    box.commit(manifests | {"CLAUDE.md": "Run `pnpm run -r db:generate`.\nRun `pnpm run -r db:lost`.\n"})
    assert lines(box) == [2]


@pytest.mark.parametrize(("dependency", "expected"), [("@acme/frame", []), ("other", ["error"])])
def test_a_name_lives_on_in_a_package_that_became_a_dependency(old, dependency, expected):
    package = {"frame/package.json": {"name": "@acme/frame"}, "frame/host.ts": "export function createHost() {}\n"}
    old.commit(package | {"CLAUDE.md": "Call `createHost`.\n"})
    old.git("rm", "-r", "frame")
    old.commit({"package.json": {"dependencies": {dependency: "^1.0.0"}}})
    assert severities(old) == expected


@pytest.mark.parametrize(("kept", "expected"), [({"packages/api/index.ts": ""}, ["error"]), ({}, [])])
def test_a_file_can_leave_each_folder_that_a_stand_in_names(old, kept, expected):
    documents = kept | {"CLAUDE.md": "Each has its `packages/<name>/NOTES.md`.\n", "packages/README.md": ""}
    assert delete_after(old, documents, "packages/api/NOTES.md") == expected


@pytest.mark.parametrize(("names", "expected"), [("a", ["advice"]), ("ab", ["advice", "advice"]), ("abc", [])])
def test_a_tree_with_several_files_that_were_never_here_is_a_sketch(old, names, expected):
    entries = "".join(f"├── {name}_form.py\n" for name in names)
    old.commit(
        {"CLAUDE.md": f"```\nsrc/\n{entries}├── app.py\n├── tax.py\n└── color_string.go\n```\n", "src/tax.py": ""}
    )
    assert severities(old) == expected


@pytest.mark.parametrize(("module", "count"), [("view/mono", 0), ("other/mono", 3)])
def test_a_submodule_may_take_a_folders_place(old, module, count):
    text = "- ESLint checks it.\n- Call `useRows`.\n- See `use-rows.ts`.\n"
    old.commit(
        {
            "CLAUDE.md": text,
            "view/serve.py": "",
            "view/www/package.json": {"devDependencies": {"eslint": "^9.0.0"}},
            "view/www/use-rows.ts": "export function useRows() {}\n",
        }
    )
    old.git("rm", "-r", "view/www")
    old.commit()
    old.commit({".gitmodules": f'[submodule "mono"]\npath = {module}\n'})
    assert severities(old) == ["error"] * count


@pytest.mark.parametrize(("name", "expected"), [("app.py", []), ("gone.py", ["error"])])
def test_a_links_target_may_be_an_editors_mention(old, name, expected):
    old.commit({".windsurf/rules/map.md": f"---\ntrigger: always_on\n---\nSee [it](@src/{name}:16:0-64:12).\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Vite 6", ["error"]),
        ("## Migrating to the new schema\n\n- Vite 6", ["error"]),
        ("## Upgrade guide\n\n- Vite 6", []),
        ("Write its name and version (e.g., `vite@6`).", []),
    ],
)
def test_a_version_may_be_an_example_or_a_step_of_an_upgrade(old, text, expected):
    old.commit({"CLAUDE.md": f"# Shop\n\n{text}\n", "package.json": {"dependencies": {"vite": "^6.0.0"}}})
    old.commit({"package.json": {"dependencies": {"vite": "^7.0.0"}}})
    assert severities(old) == expected


@pytest.mark.parametrize(("lead", "expected"), [("Use relative imports:", []), ("For parser imports, use", ["error"])])
def test_a_rule_on_imports_may_quote_any(old, lead, expected):
    text = f"{lead} `import {{ parseRaw }} from './raw'`.\n"
    old.commit({"CLAUDE.md": text, "src/raw.ts": "export function parseRaw() {}\n"})
    old.commit({"src/raw.ts": "export {}\n"})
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


def test_a_submodule_at_the_top_replaces_no_other_folder(old):
    old.commit({"CLAUDE.md": "Call `invoice_total`.\n", "billing/rules.py": "def invoice_total(): ...\n"})
    old.git("rm", "-r", "billing")
    old.commit({".gitmodules": '[submodule "theme"]\npath = theme\n'})
    assert severities(old) == ["error"]


@pytest.mark.parametrize(("name", "expected"), [("logger.Fatal", ["error"]), ("t.Fatal", []), ("zap.Fatal", [])])
def test_a_single_word_belongs_to_its_owner(old, name, expected):
    old.commit({"CLAUDE.md": f"`{name}` ends the run.\n", "logger/log.go": "package logger\nfunc Fatal() {}\n"})
    old.commit({"logger/log.go": "package logger\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("strangers", "expected"), [(0, ["error"]), (6, [])])
def test_a_skills_page_may_be_a_librarys_manual(old, strangers, expected):
    page = "Call `registerReceiver` for the battery.\n" + "".join(
        f"Call `publishCluster{n}`.\n" for n in range(strangers)
    )
    documents = {GUIDE: f"{OURS}Read sdk.md.\n", ".claude/skills/ops/sdk.md": page}
    old.commit(documents | {"src/battery.ts": "export function registerReceiver() {}\n"})
    old.commit({"src/battery.ts": "export {}\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("script", "expected"), [("manage.py", []), ("cli.py", ["error"])])
def test_djangos_commands_are_not_the_repositorys(old, script, expected):
    files = {"manage.py": "", "cli.py": '@app.command("migrate")\ndef run(): ...\n'}
    old.commit(files | {"CLAUDE.md": f"Run `python {script} migrate`.\n"})
    old.commit({"cli.py": "pass\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("- Added `src/plan_b.py` for retries", "src/plan_b.py", []),
        ("- New package: create `src/plan_b.py` first", "src/plan_b.py", []),
        ("Attach `latest.json`.", "updates/latest.json", ["advice"]),
        ("Read `latest.md`.", "updates/latest.md", ["error"]),
    ],
)
def test_a_log_a_step_and_a_bare_data_file_are_not_sure_to_exist(old, text, path, expected):
    assert delete_after(old, {"CLAUDE.md": f"{text}\n"}, path) == expected


@pytest.mark.parametrize(
    ("path", "argument", "expected"),
    [("src/a.ts", "", ["advice"]), ("src/a.ts", "clock.now()", []), ("evals/a.ts", "", [])],
)
def test_a_ban_spares_evals_and_a_use_of_its_replacement(old, path, argument, expected):
    old.commit({"CLAUDE.md": "Use `clock.now()` instead of `Date.parse()`.\n", "src/b.ts": ""})
    old.commit({path: f"Date.parse({argument})\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("command", "expected"), [('ssh "$SSH_USER@host"', []), ("ssh host", ["error"])])
def test_a_tasks_own_commands_keep_a_variable_alive(old, command, expected):
    old.commit({GUIDE: f"{OURS}Set `SSH_USER` in `.env`.\n\n```sh\n{command}\n```\n", ".env.example": "SSH_USER=me\n"})
    old.commit({".env.example": "PORT=1\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("path", "expected"), [("skills/ops/SKILL.md", []), (GUIDE, ["error"])])
def test_a_shipped_skill_names_its_users_dependencies(old, path, expected):
    old.commit({path: f"{OURS}Use `expo-image`.\n", "package.json": {"dependencies": {"expo-image": "^2.0.0"}}})
    old.commit({"package.json": {"dependencies": {}}})
    assert severities(old) == expected


@pytest.mark.parametrize(("heading", "expected"), [("gateway-proxy", []), ("Code", ["error"])])
def test_a_section_on_a_submodule_names_its_files(old, heading, expected):
    modules = {".gitmodules": '[submodule "a"]\npath = libs/gateway-proxy\n'}
    old.commit(modules | {"CLAUDE.md": f"# Shop\n\n## {heading}\n\n- `src/auth.py`: tokens\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("path", "expected"), [("src/cli/gen.ts", []), ("src/lib/gen.ts", ["error"])])
def test_a_file_may_be_a_subcommand(old, path, expected):
    manifest = {"package.json": {"name": "shop", "bin": {"shop": "src/bin.ts"}}}
    old.commit(manifest | {"CLAUDE.md": "Run `shop gen`.\n", "src/bin.ts": "cli.command('gen', {})\n"})
    old.commit({"src/bin.ts": "cli.route()\n", path: "export default {}\n"})
    assert severities(old) == expected


def test_an_owner_is_known_before_the_removal_is_committed(old):
    old.commit({"CLAUDE.md": "`logger.Fatal` ends the run.\n", "src/out.go": "package logger\nfunc Fatal() {}\n"})
    old.write({"src/out.go": "package logger\n"})
    assert severities(old) == ["error"]
