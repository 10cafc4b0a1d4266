"""A task that fits any project shares a name with this one only by chance."""

import pytest

from tests.audit.samples import SKILL, errors

GUIDE = ".claude/skills/ops/SKILL.md"


def remove_the_function(box, documents):
    box.commit(documents | {"src/signing.py": "def verify_signature():\n    pass\n"})
    box.commit({"src/signing.py": "pass\n"})
    return [file for check, file, _ in errors(box) if check == "symbol_exists"]


@pytest.mark.parametrize(
    ("opening", "is_reported"),
    [
        ("Check each webhook.", False),
        ("Start from `package.json`, `src/` and `src/app.py`.", False),
        ("Read `references/more-checks.md`.", False),
        ("Start from `src/signing.py`.", True),
        ("Start from `color_string.go`.", True),
        ("Check each webhook of Corner Shop.", True),
    ],
)
def test_a_skill_is_about_this_project_once_it_names_something_particular(old, opening, is_reported):
    files = {
        GUIDE: f"{SKILL}{opening}\nCall `verify_signature()` after signing.\n",
        ".claude/skills/ops/references/more-checks.md": "More.\n",
        "package.json": {"name": "@acme/corner-shop"},
    }
    assert remove_the_function(old, files) == ([GUIDE] if is_reported else [])


def test_a_skills_other_files_are_as_grounded_as_the_skill(old):
    page = ".claude/skills/ops/more.md"
    files = {GUIDE: f"{SKILL}See `src/signing.py` and more.md.\n", page: "Call `verify_signature()` after signing.\n"}
    assert remove_the_function(old, files) == [page]


def test_an_instruction_file_is_always_about_this_project(old):
    assert remove_the_function(old, {"CLAUDE.md": "Call `verify_signature()`.\n"}) == ["CLAUDE.md"]


def test_in_a_short_history_a_match_is_no_accident(box):
    assert remove_the_function(box, {GUIDE: f"{SKILL}Call `verify_signature()`.\n"}) == [GUIDE]


def test_a_task_for_any_project_may_attach_that_projects_files_but_brings_its_own(old):
    old.commit({GUIDE: f"{SKILL}@.planning/STATE.md\n\nSee [more](references/more.md).\n"})
    assert errors(old) == [("path_exists", GUIDE, 7)]


@pytest.mark.parametrize(("name", "is_reported"), [("list-changes.sh", True), ("list-others.sh", False)])
def test_a_task_for_any_project_is_wrong_about_a_script_that_was_installed_elsewhere(old, name, is_reported):
    files = {".kit/scripts/setup.sh": "", ".kit/extensions/review/list-changes.sh": ""}
    old.commit(files | {GUIDE: f"{SKILL}Run `.kit/scripts/{name}`.\n"})
    assert bool(errors(old)) == is_reported
