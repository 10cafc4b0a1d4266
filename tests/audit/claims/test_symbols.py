import pytest

from lorimer.audit.claims.symbols.names import CommandOption, Subcommand, Symbol
from tests.audit.claims.changed import after_change, said
from tests.audit.samples import report

CHECK = "symbol_exists"
PROGRAM = {"pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop:main"\n'}
MONEY = {"src/money.py": "def round_cents(x): ...\n"}
GONE = {"src/money.py": "def quantize(x): ...\n"}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "async def the_name(x):"),
        ("a.py", "class A:\n    the_name: Path = HOME\n"),
        ("a.py", "\ufeffthe_name = 1\r\n"),
        ("a.ts", "export const the_name = () => 1"),
        ("a.ts", "class A {\n  the_name(x: number): void {\n"),
        ("a.ts", "interface A {\n  the_name?: Date;\n"),
        ("a.ts", 'server.registerTool("the_name", {'),
        ("a.go", "func (s *Shop) the_name(x int) {"),
        ("a.go", '\tName string `yaml:"the_name,omitempty"`'),
        ("a.rs", "pub(crate) async fn the_name<T>() {"),
        ("a.rs", "    pub the_name: Option<u8>,"),
        ("a.rs", "pub enum Mode {\n    Other,\n    the_name(u8),\n}"),
        ("A.java", "  public static List<String> the_name(int x) {"),
        ("a.kt", "fun <T> Flow.the_name() {"),
        ("a.rb", "  def self.the_name"),
        ("a.c", "static int the_name(void) {"),
        ("a.sh", "the_name() {"),
        ("a.py", 'x = os.environ.get("THE_NAME")'),
        ("a.js", "if (process.env.THE_NAME) {"),
        ("a.rs", 'let x = env::var("THE_NAME");'),
    ],
)
def test_declarations(path, code):
    assert Symbol("THE_NAME" if "THE_NAME" in code else "the_name").is_declared(path, code.encode())


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "from library import the_name"),
        ("a.py", "call(\n    the_name=1,\n)"),
        ("a.py", "# def the_name():"),
        ("a.py", 'def a():\n    """\n    def the_name():\n    """'),
        ("a.py", "def the_name_too():"),
        ("a.ts", "import { type the_name } from 'a'"),
        ("a.ts", "use({\n  the_name: 5,\n})"),
        ("a.ts", "  const the_name = 1"),
        ("a.rs", "use library::{\n    the_name,\n};"),
        ("a.js", "const the_name = require('a')"),
        ("a.js", "  the_name('adds', () => {"),
        ("a.py", 'os.environ["THE_NAME"] = "1"'),
    ],
)
def test_uses_of_what_others_declare(path, code):
    assert not Symbol("THE_NAME" if "THE_NAME" in code else "the_name").is_declared(path, code.encode())


@pytest.mark.parametrize(
    "code",
    [
        'p = sub.add_parser("tidy-up")\np.add_argument("-n", "--dry-run")',
        '@cli.command()\n@click.option("--dry-run")\ndef tidy_up(dry_run): ...',
        "@app.command()\ndef tidy_up(\n    dry_run: bool = typer.Option(False),\n): ...",
        "program.command('tidy-up <dir>').option('-n, --dry-run', 'x')",
        'c := &cobra.Command{\n\tUse: "tidy-up [dir]",\n}\nc.Flags().BoolVar(&n, "dry-run", false, "")',
        "#[derive(Subcommand)]\nenum C {\n    TidyUp {\n        #[arg(short, long)]\n        dry_run: bool,\n    },\n}",
    ],
)
def test_command_lines(code):
    assert Subcommand("tidy-up").is_declared("a", code.encode())
    assert CommandOption("--dry-run").is_declared("a", code.encode())
    assert not Subcommand("tidy").is_declared("a", code.encode())


@pytest.mark.parametrize(
    "text",
    [
        "Round with `round_cents()`.",
        "Round with `money.round_cents(x, 2)`.",
        "Call `mcp__shop__round_cents`.",
        "금액은 round_cents로 처리합니다.",
        "```py\ntotal = round_cents(x)\n```",
    ],
)
def test_a_function_that_is_gone_is_told_with_its_commit(box, text):
    [finding] = after_change(box, text, MONEY, GONE)
    assert (finding["check"], finding["severity"], finding["commit"]["subject"]) == (CHECK, "error", "The change")
    assert finding["message"] == "`round_cents` was declared in src/money.py, and is gone from the code"


@pytest.mark.parametrize(
    "leftover",
    [
        {"tests/test_money.py": "assert round_cents(1)\n"},
        {"CHANGELOG.md": "Removed round_cents\n"},
        {"src/other.py": '# like round_cents\ndef a():\n    """See round_cents."""\n'},
        {"src/other.py": 'HELP = """\n- round_cents(x)\n"""\nfail("Call round_cents first")\n'},
        {"notes/tasks.json": '{"title": "Remove round_cents soon"}'},
    ],
)
def test_a_leftover_keeps_nothing_alive(box, leftover):
    assert len(said(after_change(box, "Use `round_cents()`.", MONEY, GONE | leftover), CHECK)) == 1


@pytest.mark.parametrize(
    "home",
    [
        {"src/other.py": "def round_cents(x): ...\n"},
        {"src/other.py": "from library import round_cents\n"},
        {"tests/helpers.py": "def round_cents(x): ...\n"},
        {"src/other.py": 'run("""\nSELECT round_cents(x)\n""")\n'},
        {"config.yml": "step: round_cents\n"},
    ],
)
def test_a_name_that_moved_or_is_used_is_alive(box, home):
    assert said(after_change(box, "Use `round_cents()`.", MONEY, GONE | home), CHECK) == []


def test_a_name_that_was_never_ours_is_silent(box):
    assert after_change(box, "Use `useMemo()`.", {"a.js": "import { useMemo } from 'react'\n"}, {"a.js": ""}) == []


def test_a_removal_that_is_not_committed_yet_counts(box):
    box.commit(MONEY | {"CLAUDE.md": "Use `round_cents()`.\n"})
    box.write(GONE)
    assert len(said(report(box)["findings"], CHECK)) == 1


def test_a_skill_about_a_library_matches_only_by_chance(box):
    text = "Use `round_cents()`.\n" + "".join(f"Use `library_call_{n}()`.\n" for n in range(8))
    assert said(after_change(box, text, MONEY, GONE, document=".claude/skills/money/SKILL.md"), CHECK) == []


def test_a_folders_document_speaks_of_that_folder(box):
    before = MONEY | {"web/a.js": ""}
    assert after_change(box, "Use `round_cents()`.", before, GONE, document="web/CLAUDE.md") == []


def test_own_subcommands_and_options_but_not_another_programs(box):
    cli = 'sub.add_parser("serve")\n'
    before = PROGRAM | {"cli.py": cli + 'sub.add_parser("push").add_argument("--dry-run")\n'}
    text = "Run `git push --dry-run`.\nRun `uv run shop push`.\nRun `shop serve --dry-run`."
    findings = after_change(box, text, before, {"cli.py": cli + "queue.push(1)\n"})
    assert [(f["line"], f["message"].partition(" was")[0]) for f in findings if f["check"] == CHECK] == [
        (4, "the subcommand `push`"),
        (5, "the option `--dry-run`"),
    ]


def test_a_setting_is_its_words_together(box):
    config = "export const config = {\n  stats: {\n    %s: 1,\n  },\n  mail: {\n    provider: 1,\n  },\n}\n"
    text = "Set `stats.provider`.\nSet `mail.provider`."
    findings = after_change(box, text, {"site.ts": config % "provider"}, {"site.ts": config % "providers"})
    assert [finding["line"] for finding in findings] == [3]


def test_a_key_that_a_library_derives_from_a_field(box):
    code = '#[serde(rename_all = "kebab-case")]\npub struct S {\n    pub max_depth: u8,\n%s}\n'
    text = "Set `max-depth = 3`.\nSet `list.show-all`."
    findings = after_change(box, text, {"a.rs": code % "    pub show_all: bool,\n"}, {"a.rs": code % ""})
    assert [finding["line"] for finding in findings] == [4]


def test_a_variable_that_a_library_derives_is_alive(box):
    before = {"a.py": 'os.getenv("SHOP_LOG_LEVEL")\nos.getenv("SHOP_OLD_MODE")\n'}
    after = {"a.py": 'class S:\n    prefix = "SHOP_"\n    log_level: str\n'}
    assert [f["line"] for f in after_change(box, "Set `SHOP_LOG_LEVEL`.\nSet `SHOP_OLD_MODE`.", before, after)] == [4]


def test_a_file_name_that_the_code_no_longer_reads(box):
    before, after = ({"a.rs": f'let p = home.join("{name}");\n'} for name in ("mirrors.toml", "sources.toml"))
    assert len(said(after_change(box, "Mirrors are in `~/.shop/mirrors.toml`.", before, after), CHECK)) == 1


@pytest.mark.parametrize(("left", "count"), [("", 1), ("from other import round_cents\n", 0)])
def test_a_name_that_left_the_file_beside_it(box, left, count):
    after = {"src/money.py": left + "x = 1\n", "src/other.py": MONEY["src/money.py"]}
    findings = after_change(box, "`round_cents()` in `src/money.py` rounds.", MONEY, after)
    assert said(findings, CHECK) == [("error", "`round_cents` is no longer in src/money.py")] * count


def test_more_names_start_no_more_processes(box):
    def processes(count):
        box.commit({"CLAUDE.md": "".join(f"Call `library_call_{count}_{n}()`.\n" for n in range(count))})
        box.lorimer("audit", "--journal", str(box.home / "journal"))
        return (box.home / "journal").read_text().count('"git"')

    box.commit(MONEY)
    assert processes(2) >= processes(200) > 0


def test_a_folder_of_a_repository_is_audited_with_its_history(box):
    box.commit({"shop/money.py": "def round_cents(x): ...\n", "shop/CLAUDE.md": "Use `round_cents()`.\n"})
    box.commit({"shop/money.py": ""})
    assert said(report(box, "shop")["findings"], CHECK) == [
        ("error", "`round_cents` was declared in money.py, and is gone from the code")
    ]


def test_a_pull_request_is_told_only_of_what_it_removed(box):
    box.commit({"a.py": "def old_one(): ...\ndef new_one(): ...\n", "CLAUDE.md": "Use `old_one`.\nUse `new_one`.\n"})
    box.commit({"a.py": "def new_one(): ...\n"})
    box.commit({"a.py": ""})
    assert [finding["line"] for finding in report(box, "--base", "HEAD~")["findings"]] == [2]


@pytest.mark.parametrize(("text", "count"), [("- **round_cents** rounds", 1), ("Each round_cents* helper rounds", 0)])
def test_a_name_in_bold_is_no_pattern(box, text, count):
    assert len(said(after_change(box, text, MONEY, GONE), CHECK)) == count


@pytest.mark.parametrize(("span", "count"), [("project sync-config", 1), ("cloud sync-config", 0)])
def test_a_subcommand_may_be_named_by_its_group_alone(box, span, count):
    before = {"src/project.py": '@project_app.command("sync-config")\ndef push(): ...\n'}
    found = after_change(box, f"The command `{span}` needs a login.", before, {"src/project.py": "pass\n"})
    assert len(said(found, CHECK)) == count


def test_a_subcommand_lives_in_a_table_of_lazy_imports():
    code = b'defineCommand({\n  subCommands: {\n    fsck: () => import("./a.ts"),\n  },\n})\n'
    assert Subcommand("fsck").is_alive("cli.ts", code)
    assert not Subcommand("dump").is_alive("cli.ts", code)
