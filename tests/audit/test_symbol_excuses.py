"""A name that has gone from the code may be another's, or live on elsewhere."""

import pytest

from tests.audit.aged import GUIDE, OURS, severities


@pytest.mark.parametrize(("dependency", "expected"), [("@acme/frame", []), ("other", ["error"])])
def test_a_name_lives_on_in_a_package_that_became_a_dependency(old, dependency, expected):
    package = {"frame/package.json": {"name": "@acme/frame"}, "frame/host.ts": "export function createHost() {}\n"}
    old.commit(package | {"CLAUDE.md": "Call `createHost`.\n"})
    old.git("rm", "-r", "frame")
    old.commit({"package.json": {"dependencies": {dependency: "^1.0.0"}}})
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


@pytest.mark.parametrize(("lead", "expected"), [("Use relative imports:", []), ("For parser imports, use", ["error"])])
def test_a_rule_on_imports_may_quote_any(old, lead, expected):
    text = f"{lead} `import {{ parseRaw }} from './raw'`.\n"
    old.commit({"CLAUDE.md": text, "src/raw.ts": "export function parseRaw() {}\n"})
    old.commit({"src/raw.ts": "export {}\n"})
    assert severities(old) == expected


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


@pytest.mark.parametrize(("command", "expected"), [('ssh "$SSH_USER@host"', []), ("ssh host", ["error"])])
def test_a_tasks_own_commands_keep_a_variable_alive(old, command, expected):
    old.commit({GUIDE: f"{OURS}Set `SSH_USER` in `.env`.\n\n```sh\n{command}\n```\n", ".env.example": "SSH_USER=me\n"})
    old.commit({".env.example": "PORT=1\n"})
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


@pytest.mark.parametrize(("rest", "expected"), [('include!("more.rs");', []), ("", ["error"])])
def test_a_file_holds_what_it_includes(old, rest, expected):
    old.commit({"CLAUDE.md": "See `src/ops.rs::eval_list`.\n", "src/ops.rs": "fn eval_list() {}\n"})
    old.commit({"src/ops.rs": f"{rest}\n", "src/more.rs": "fn eval_list() {}\n"})
    assert severities(old) == expected
