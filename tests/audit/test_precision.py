"""What is not drift, each beside the nearest thing that is."""

import pytest

from tests.audit.test_checks import errors, report

PROJECT = {
    "src/app.py": "",
    "src/color_string.go": "",
    "docs/intro.md": "",
    "package.json": {"scripts": {"db:seed": "", "db:reset": ""}},
}
SKILL = "---\nname: ops\ndescription: Use to operate\n---\n"


def lines(box):
    return [line for _, _, line in errors(box)]


@pytest.fixture
def old(box):
    """A repository with enough history for "it was never here" to mean something."""
    box.commit(PROJECT | {"src/legacy/core.py": "core", "web/src/index.ts": "index", "src/entry.py": "entry"})
    box.git("rm", "-r", "src/legacy", "web", "src/entry.py")
    for _ in range(20):
        box.git("commit", "--allow-empty", "-m", "Work")
    return box


@pytest.mark.parametrize(
    ("quiet", "drift"),
    [
        ("- `src/app.py`: a\n- `_string.go`: b\n", "- `src/app.py`: a\n- `_number.go`: b\n"),
        ("Look for a glossary:\n- `docs/terms.md`\n", "Read the glossary:\n- `docs/terms.md`\n"),
        ("Recommended layout:\n- `docs/terms.md`\n", "Layout:\n- `docs/terms.md`\n"),
        ("The `src/boot.py` is obsolete.\n", "The `src/boot.py` is central.\n"),
        ("`src/boot.py` was 900 lines long.\n", "`src/boot.py` is 900 lines long.\n"),
        ("`src/boot.py` はリネームされました。\n", "`src/boot.py` を参照。\n"),
        ("腳本會產生 `docs/terms.md`。\n", "詳見 `docs/terms.md`。\n"),
        ("```\n/inspect src/boot.py\n```\n", "```\npython src/boot.py\n```\n"),
        ("```\npnpm install → links (pnpm v9)\n```\n", "```\npnpm run link-all → links\n```\n"),
        ("```\nsrc/\n├── app.py\n└── uv.lock\n```\n", "```\nsrc/\n├── app.py\n└── boot.py\n```\n"),
        ("State is in `src/.parked/`.\n", "State is in `src/parked/`.\n"),
    ],
)
def test_wording_and_shape_decide(box, quiet, drift):
    box.write(PROJECT | {"CLAUDE.md": quiet})
    assert errors(box) == []
    box.write({"CLAUDE.md": drift})
    assert len(errors(box)) == 1


@pytest.mark.parametrize(("top", "expected"), [("plugin-name", []), ("project-name", [4])])
def test_a_tree_under_a_pattern_is_not_this_folder(box, top, expected):
    box.write(PROJECT | {"src/AGENTS.md": f"```\n{top}/\n├── app.py\n└── hooks.py\n```\n"})
    assert lines(box) == expected


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [("kit", "", [2, 3]), ("template", "", [2]), ("kit", "<!-- Managed by a central tool -->", [2])],
)
def test_a_shared_rule_errs_only_on_what_was_here(old, base, head, expected):
    old.write({f"{base}/.claude/rules/a.md": f"{head}\nSee `src/entry.py`.\nSee `src/theirs.py`.\n"})
    assert lines(old) == expected


def test_a_skill_about_other_projects_gets_advice(old):
    text = "See `src/urls.py`, `src/wsgi.py` and `src/admin.py`.\nSee `src/index.ts`.\n"
    old.write({".claude/skills/ops/SKILL.md": SKILL + text})
    assert errors(old) == []
    old.write({".claude/skills/ops/SKILL.md": SKILL + "See `src/urls.py` and `src/app.py`.\n"})
    assert lines(old) == [5]


@pytest.mark.parametrize(
    ("patterns", "expected"), [("src/**, pages/**", []), ("pages/**", [2]), ("src/**, src/legacy/**", [2])]
)
def test_a_spare_pattern_is_not_drift(old, patterns, expected):
    old.write({".claude/rules/a.md": f"---\npaths: [{patterns}]\n---\nBe brief.\n"})
    assert lines(old) == expected


@pytest.mark.parametrize(("others", "expected"), [("", []), ("`npm run db:seed`, `npm run db:reset`", [5])])
def test_a_skill_with_this_projects_commands_is_held_to_them(old, others, expected):
    old.write({".claude/skills/ops/SKILL.md": f"{SKILL}Run `npm run visual`.\n{others}\n"})
    assert lines(old) == expected


def test_an_oversized_chain_is_reported_where_it_overflows(box):
    box.write({"AGENTS.md": "Be brief.\n" * 4000, "src/AGENTS.md": "Be kind.\n"})
    assert [file for _, file, _ in errors(box)] == ["AGENTS.md"]


@pytest.mark.parametrize(("key", "severity"), [("tools", "error"), ("persona", "advice")])
def test_a_nameless_subagent_is_one_finding(box, key, severity):
    box.write({".claude/agents/a.md": f"---\n{key}: Read\n---\nx\n"})
    assert [f["severity"] for f in report(box)["findings"] if f["check"] == "harness"] == [severity]


def test_a_nested_lock_file_vouches_for_a_skill(box):
    box.write({"CLAUDE.md": "Use the `charts` skill.\n", "web/skills-lock.json": {"skills": {"charts": {}}}})
    assert errors(box) == []


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "include" + " Makefile" * 40 + "\n"},
        {"Taskfile.yml": "includes:\n" + "".join(f"  a{n}: Taskfile.yml\n" for n in range(40))},
        {"Taskfile.yml": "includes:\n  a: {taskfile: b.yml, aliases: 3}\n"},
        {".lorimer/lock.json": {"files": 3, "entries": 3}},
    ],
)
def test_a_manifest_that_cannot_be_read_whole_accuses_nothing(box, files):
    box.write(files | {"CLAUDE.md": "Run `make zap` and `task zap`.\n"})
    assert errors(box) == []


def test_fixes_past_the_last_diff_are_still_applied(box):
    box.write(PROJECT | {"CLAUDE.md": "# Files\n" + "".join(f"- `src/gone{n}.py`\n" for n in range(105))})
    assert sum(bool(finding["fix"]["diff"]) for finding in report(box)["findings"]) == 100
    box.lorimer("audit", "--fix")
    assert box.read("CLAUDE.md") == "# Files\n"


def test_unclosed_comments_and_runs_of_cd_hide_nothing(box):
    text = "<!-- `src/hidden.py` -->\n```sh\n" + "cd src\n" * 300 + "npm run zap\n```\nSee `src/boot.py`.\n"
    box.write(PROJECT | {"CLAUDE.md": text + "\n<!-- a" * 300})
    assert lines(box) == [303, 305]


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
    box.lorimer("audit", "--fix")
    assert box.read(".claude/rules/a.md") == "See [it](src/net/client.py).\n"


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u3000"])
def test_a_command_is_read_whatever_space_the_editor_put_in_it(box, space):
    box.commit(PROJECT | {"CLAUDE.md": "Run `npm run db:seed`.\n\nRun `npm run nope`.\n".replace(" ", space)})
    assert lines(box) == [3]


@pytest.mark.parametrize(("elsewhere", "is_safe"), [("docs/pages/ui.md", True), ("src/pack/rules/ui.md", False)])
def test_a_namesake_far_away_is_no_safe_fix(box, elsewhere, is_safe):
    box.commit(PROJECT | {elsewhere: "", "CLAUDE.md": "Read `docs/ui.md` first.\n"})
    [finding] = box.lorimer("audit", "--format", "json", status=1).json["findings"]
    assert elsewhere in str(finding) and bool(finding["fix"] and finding["fix"]["safe"]) == is_safe
