import subprocess

import pytest

from lorimer.audit.fixes import plan_fixes, replace_token
from lorimer.core.finding import Finding
from lorimer.core.plan import Plan
from tests.audit.samples import DRIFTED, PROJECT, errors, report


def test_safe_fixes_apply_with_git_and_settle(box):
    guide = "# G\r\n\r\nSee [the plan](docs/plan.md).\r\n- `src/a.py`, `src/zzz.py`\r\n- `src/qqq.py`\r\n\r\n"
    guide += "Run `npm run typechek`.\r\nRetries are in `src/www.py` now.\r\n"
    box.commit(
        DRIFTED
        | {
            "CLAUDE.md": guide,
            "docs/plan.md": "Plan\n" * 9,
            "src/a.py": "",
            "package.json": {"scripts": {"typecheck": ""}},
        }
    )
    box.git("mv", "docs/plan.md", "docs/road.md")
    box.commit()
    diffs = [finding["fix"]["diff"] for finding in report(box)["findings"] if finding["fix"]]
    assert len(diffs) == 5
    assert all(subprocess.run(["git", "apply", "--check"], input=diff.encode()).returncode == 0 for diff in diffs)
    assert [finding["line"] for finding in report(box, "--fix")["fixed"]] == [3]
    assert box.read("CLAUDE.md") == guide.replace("plan.md", "road.md")
    assert len(report(box, "--fix", "--unsafe")["fixed"]) == 4
    fixed = "# G\r\n\r\nSee [the plan](docs/road.md).\r\n- `src/a.py`\r\n\r\nRun `npm run typecheck`.\r\n"
    assert box.read("CLAUDE.md") == fixed + "Retries are in `src/www.py` now.\r\n"
    assert box.read(".mcp.json") == '{\n  // ours\n  "mcpServers": {\n    "a": {"command": "sh"}\n  }\n}\n'
    assert report(box, "--fix", "--unsafe")["fixed"] == []


def test_a_generated_file_is_fixed_at_its_source(box):
    box.init(files={"CLAUDE.md": "See `src/util.py`.\n", "src/utils.py": ""})
    assert errors(box) == [("path_exists", ".lorimer/rules/project.md", 1)]
    box.lorimer("audit", "--fix", "--unsafe")
    assert "`src/utils.py`" in box.read("AGENTS.md")
    box.lorimer("sync", "--check")


def test_fixes_past_the_last_diff_are_still_applied(box):
    box.write(PROJECT | {"CLAUDE.md": "# Files\n" + "".join(f"- `src/gone{n}.py`\n" for n in range(105))})
    assert sum(bool(finding["fix"]["diff"]) for finding in report(box)["findings"]) == 100
    box.lorimer("audit", "--fix", "--unsafe")
    assert box.read("CLAUDE.md") == "# Files\n"


def test_a_rename_needs_more_than_a_survivor_or_a_look_alike(box):
    text = (
        "See `src/mail/`.\nSee `src/report_daily_sync.py`.\nSee [`docs/intro.md`](docs/intro.md).\nSee `src/jobs/`.\n"
    )
    names = "mail/a mail/b mail/z jobs/c jobs/d report_daily_sync report_daily_scan".split()
    box.commit(PROJECT | {f"src/{name}.py": name * 9 for name in names} | {"CLAUDE.md": text, "docs/intro.md": "Hi"})
    box.git("rm", "src/mail/a.py", "src/mail/b.py", "src/report_daily_sync.py")
    for old, new in [("src/mail", "src/chat"), ("src/jobs", "src/work"), ("docs/intro.md", "docs/start.md")]:
        box.git("mv", old, new)
    box.commit()
    box.lorimer("audit", "--fix", status=1)
    assert box.read("CLAUDE.md") == text.replace("intro", "start").replace("jobs", "work")


def test_a_link_from_the_root_is_fixed_from_the_root(box):
    box.write(PROJECT | {"src/net/client.py": "", ".claude/rules/a.md": "See [it](src/client.py).\n"})
    box.lorimer("audit", "--fix", "--unsafe")
    assert box.read(".claude/rules/a.md") == "See [it](src/net/client.py).\n"


@pytest.mark.parametrize("elsewhere", ["docs/pages/ui.md", "src/pack/rules/ui.md"])
def test_a_namesake_is_no_safe_fix(box, elsewhere):
    box.commit(PROJECT | {elsewhere: "", "CLAUDE.md": "Read `docs/ui.md` first.\n"})
    [finding] = box.lorimer("audit", "--format", "json", status=1).json["findings"]
    assert elsewhere in str(finding) and not (finding["fix"] and finding["fix"]["safe"])


@pytest.mark.parametrize(("old", "new"), [("deploy:preprod", "deploy:prod"), ("publish", "unpublish")])
def test_a_script_that_is_only_alike_is_left_alone(box, old, new):
    box.commit({"package.json": {"scripts": {old: "a"}}, "CLAUDE.md": f"Run `npm run {old}`.\n"})
    box.commit({"package.json": {"scripts": {new: "b"}}})
    assert report(box, "--fix")["fixed"] == []
    assert errors(box) == [("command_runs", "CLAUDE.md", 1)]


def test_only_a_fix_that_changed_something_is_counted(box):
    box.write({"CLAUDE.md": "Use `a`.\n"})
    fixes = [replace_token(1, 5, "a", "b"), replace_token(1, 5, "a", "b"), replace_token(1, 0, "Moved", "x")]
    findings = [Finding("path_exists", "error", str(n), "CLAUDE.md", 1, fix=fix) for n, fix in enumerate(fixes)]
    assert len(plan_fixes(Plan("."), findings)) == 1


def test_a_fix_that_waits_for_a_sync_says_so(box):
    box.init(files={"CLAUDE.md": "See `src/util.py`.\n", "src/utils.py": ""})
    box.write({".lorimer/rules/more.md": "Be brief.\n"})
    assert "only after `lorimer sync`" in box.lorimer("audit", "--fix", "--unsafe").err
    assert "`src/util.py`" in box.read("AGENTS.md")


def test_a_file_with_a_marked_block_is_fixed_as_the_persons_own(box):
    block = "<!-- Lorimer: begin -->\n<!-- Generated by Lorimer from .lorimer/rules/a.md -->\nSee `src/b/gone.py`.\n"
    text = f"See `src/old.py`.\n\n{block}<!-- Lorimer: end -->\n"
    box.commit({"AGENTS.md": text, "src/old.py": "old", ".lorimer/rules/a.md": "Be brief.\n"})
    box.git("mv", "src/old.py", "src/young.py")
    box.commit()
    box.lorimer("audit", "--fix")
    assert box.read("AGENTS.md") == text.replace("old", "young")


def test_a_source_in_place_is_fixed_where_it_is_and_synced(box):
    box.commit({"CLAUDE.md": "See `src/old.py`.\n", "src/old.py": "old"})
    box.lorimer("init", "--yes", "--in-place", "--targets", "claude-code,codex")
    box.commit()
    box.git("mv", "src/old.py", "src/young.py")
    box.commit()
    assert errors(box) == [("path_exists", "CLAUDE.md", 1)]
    box.lorimer("audit", "--fix")
    assert box.read("CLAUDE.md") == "See `src/young.py`.\n"
    box.lorimer("sync", "--check")


def test_a_move_into_an_archive_is_no_safe_fix(box):
    box.commit({"CLAUDE.md": "Follow `docs/plan.md`.\n", "docs/plan.md": "plan", "docs/archive/a.md": ""})
    box.git("mv", "docs/plan.md", "docs/archive")
    box.commit()
    assert [finding["fix"]["safe"] for finding in report(box)["findings"]] == [False]


@pytest.mark.parametrize(("home", "is_safe"), [("design", True), ("docs", False)])
def test_a_folder_that_was_emptied_into_an_older_one_was_not_renamed(box, home, is_safe):
    box.commit({"CLAUDE.md": "Mockups are in `web/mockups/`.\n", "web/mockups/a.html": "<p>A</p>\n", "docs/b.md": "B"})
    (box.repo / home).mkdir(exist_ok=True)
    box.git("mv", "web/mockups/a.html", f"{home}/a.html")
    (box.repo / "web/mockups").rmdir()
    box.commit()
    assert [finding["fix"]["safe"] for finding in report(box)["findings"] if finding["fix"]] == [is_safe]


@pytest.mark.parametrize(("kept", "is_safe"), [(95, True), (60, False)])
def test_a_file_that_was_split_has_no_one_new_name(box, kept, is_safe):
    lines = [f"export const mock{number} = {number}\n" for number in range(100)]
    box.commit({"CLAUDE.md": "Mocks are in `src/factory.ts`.\n", "src/factory.ts": "".join(lines)})
    box.git("rm", "src/factory.ts")
    box.commit({"src/tools.ts": "".join(lines[:kept]), "src/chat.ts": "".join(lines[kept:])})
    assert [finding["fix"]["safe"] for finding in report(box)["findings"] if finding["fix"]] == [is_safe]


def move_and_fix(box, text, old, new, later=None):
    box.commit({"CLAUDE.md": text, old: "def total():\n    pass\n" + "rate = 1\n" * 9})
    (box.repo / new).parent.mkdir(parents=True, exist_ok=True)
    box.git("mv", old, new)
    box.commit()
    if later:
        box.commit({new: later})
    box.lorimer("audit", "--fix", status=None)
    return new in box.read("CLAUDE.md")


@pytest.mark.parametrize(("later", "is_fixed"), [("def total(): ...\n", True), ("subtotal = 2\n", False)])
def test_a_rename_is_not_safe_once_the_name_beside_it_has_left_the_file(box, later, is_fixed):
    assert move_and_fix(box, "`total()` is in `src/cart.py`.\n", "src/cart.py", "src/basket.py", later) == is_fixed


@pytest.mark.parametrize(
    ("program", "new", "is_fixed"),
    [
        ("pnpm test", "src/b.py", True),
        ("pnpm test", "packages/a/src/b.py", False),
        ("pytest", "packages/a/src/b.py", True),
    ],
)
def test_a_script_may_run_its_argument_from_another_folder(box, program, new, is_fixed):
    assert move_and_fix(box, f"Run `{program} src/a.py`.\n", "src/a.py", new) == is_fixed


@pytest.mark.parametrize(("existing", "is_fixed"), [({}, True), ({"lib/work/other.py": ""}, False)])
def test_a_rules_pattern_does_not_safely_follow_files_into_a_wider_folder(box, existing, is_fixed):
    rule = ".claude/rules/jobs.md"
    box.commit(existing | {rule: "---\npaths:\n  - src/jobs/**\n---\nBe brief.\n", "src/jobs/a.py": "a = 1\n"})
    (box.repo / "lib/work").mkdir(parents=True, exist_ok=True)
    box.git("mv", "src/jobs/a.py", "lib/work/a.py")
    box.commit()
    box.lorimer("audit", "--fix", status=None)
    assert ("lib/work" in box.read(rule)) == is_fixed


def test_two_instruction_files_that_are_alike_are_both_fixed(box):
    box.write({"AGENTS.md": "See `src/cart.py`.\n"})
    assert move_and_fix(box, "See `src/cart.py`.\n", "src/cart.py", "src/basket.py")
    assert box.read("AGENTS.md") == box.read("CLAUDE.md")


@pytest.mark.parametrize(("home", "is_fixed"), [("src/session", True), ("src/config", False)])
def test_a_folder_whose_files_went_several_ways_has_no_safe_new_name(box, home, is_fixed):
    box.commit({f"src/tables/{name}.py": name * 20 for name in "abc"} | {"CLAUDE.md": "See `src/tables/`.\n"})
    box.git("rm", "-r", "src/tables")
    box.commit({"src/session/a.py": "a" * 20, "src/session/b.py": "b" * 20, f"{home}/c.py": "c" * 20})
    box.lorimer("audit", "--fix", status=None)
    assert ("src/session/" in box.read("CLAUDE.md")) == is_fixed


def test_a_rename_is_not_safe_if_the_name_beside_it_went_another_way(box):
    rest = "rate = 1\n" * 40
    box.commit({"CLAUDE.md": "`total()` is in `src/cart.py`.\n", "src/cart.py": f"def total(): ...\n{rest}"})
    box.git("rm", "src/cart.py")
    box.commit({"src/basket.py": rest, "src/sums.py": "def total(): ...\n"})
    assert [f["fix"]["safe"] for f in report(box)["findings"] if f["fix"]] == [False]


def test_a_rename_is_not_safe_while_the_next_line_keeps_the_old_name(box):
    box.write({"lib/cart.py": ""})
    assert not move_and_fix(
        box, "`src/cart.py` gets the label\n`cart.py` in the menu.\n", "src/cart.py", "src/basket.py"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[GUIDE.md](../docs/old/GUIDE.md)", "[MANUAL.md](../docs/new/MANUAL.md)"),
        ("[`docs/old/GUIDE.md`](../docs/old/GUIDE.md)", "[`docs/new/MANUAL.md`](../docs/new/MANUAL.md)"),
        ("[the guide](../docs/old/GUIDE.md)", "[the guide](../docs/new/MANUAL.md)"),
        ("[GUIDE.md, part 2](../docs/old/GUIDE.md)", "[GUIDE.md, part 2](../docs/old/GUIDE.md)"),
    ],
)
def test_a_safe_fix_leaves_no_label_with_the_old_name(box, before, after):
    box.commit({".github/copilot-instructions.md": f"See {before}.\n", "docs/old/GUIDE.md": "# Guide\n"})
    box.write({"docs/new/other.md": ""})
    box.git("mv", "docs/old/GUIDE.md", "docs/new/MANUAL.md")
    box.commit()
    box.lorimer("audit", "--fix", status=None)
    assert box.read(".github/copilot-instructions.md") == f"See {after}.\n"


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("[server](src/server)", "src/http", "[server](src/http)"),
        ("[server/](src/server/)", "src/http", "[http/](src/http/)"),
        ("[a.md](src/server/a.md)", "src/새 안내", "[a.md](src/새%20안내/a.md)"),
        ("[server/a.md](src/server/a.md)", "src/새 안내", "[새 안내/a.md](src/새%20안내/a.md)"),
        ("[server/a.md](src/server/a.md)", "http", "[server/a.md](src/server/a.md)"),
    ],
)
def test_only_a_label_that_is_a_path_follows_a_rename(box, before, new, after):
    box.commit({"CLAUDE.md": f"Start the {before} first.\n", "src/server/a.md": "# Server\n", "src/b.py": ""})
    box.git("mv", "src/server", new)
    box.commit()
    box.lorimer("audit", "--fix", status=None)
    assert box.read("CLAUDE.md") == f"Start the {after} first.\n"


@pytest.mark.parametrize(("new", "is_safe"), [("api/store", True), ("web/db", False)])
def test_a_move_out_of_the_documents_folder_is_no_safe_fix(box, new, is_safe):
    box.commit({"api/AGENTS.md": "Queries are in `db/`.\n", "api/db/rows.py": "ROWS = []\n", "web/index.ts": ""})
    box.git("mv", "api/db", new)
    box.commit()
    assert [finding["fix"]["safe"] for finding in report(box)["findings"]] == [is_safe]


@pytest.mark.parametrize(("other", "is_safe"), [("core/bots/run.py", False), ("src/app.py", True)])
def test_a_line_that_names_the_new_place_by_its_end_is_no_safe_fix(box, other, is_safe):
    text = f"See `{other}` (shim: `old/run.py`).\n"
    box.commit({"AGENTS.md": text, "old/run.py": "RUNS = 1\n", "src/app.py": "", "src/core/bots/base.py": ""})
    box.git("mv", "old/run.py", "src/core/bots/run.py")
    box.commit()
    assert [finding["fix"]["safe"] for finding in report(box)["findings"]] == [is_safe]
