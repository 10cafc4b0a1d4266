"""What the words around a path say of it."""

import pytest

from tests.audit.aged import TREE, delete_after, severities
from tests.audit.samples import report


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
    ("text", "expected"),
    [
        ("| Name | Note |\n|---|---|\n| `src/plan_b.py` | Moved to `src/app.py` |", []),
        ("| Name | Note |\n|---|---|\n| `src/plan_b.py` in core | Removed — see the worker |", []),
        ("- `src/plan_b.py`: replaced by `src/app.py`", []),
        ("| Name | Note |\n|---|---|\n| `src/plan_b.py` | Merged into the settings at startup |", ["error"]),
    ],
)
def test_a_description_may_open_with_what_became_of_it(old, text, expected):
    assert delete_after(old, {"CLAUDE.md": f"{text}\n"}, "src/plan_b.py") == expected


@pytest.mark.parametrize(("lead", "expected"), [("Tests are `test_<case>`", []), ("Reuse a check", ["error"])])
def test_an_example_of_a_template_only_shows_its_form(old, lead, expected):
    old.commit({"CLAUDE.md": f"{lead} (e.g. `test_refund`).\n", "src/checks.py": "def test_refund(): ...\n"})
    old.commit({"src/checks.py": "pass\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("name", "expected"), [("foo.ts", []), ("ledger.ts", ["advice"])])
def test_a_placeholder_matches_a_long_deleted_file_by_chance(old, name, expected):
    delete_after(old, {}, f"src/{name}")
    old.commit({"CLAUDE.md": f"Pass it `{name}`.\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Never hardcode values such as ports that belong in `src/plan_b.py`.",
        "Ids have a fixed format, such as `ord_123`, and are parsed in `src/plan_b.py`.",
        "Handlers are named `on_<event>` (e.g. the ones in `src/plan_b.py`).",
    ],
)
def test_a_name_that_only_follows_an_example_is_meant(old, text):
    assert delete_after(old, {"CLAUDE.md": f"{text}\n"}, "src/plan_b.py") == ["error"]


def test_your_script_is_still_this_projects(old):
    old.commit({"CLAUDE.md": "Run your `npm run db:seeds` first.\n"})
    assert severities(old) == ["error"]
