"""What the one table promises, whichever other signals a claim has."""

import random

import pytest

from lorimer.audit.claims.decision import TABLE, decide
from lorimer.audit.claims.model import Signal
from tests.audit.aged import GUIDE, OURS, TREE, delete_after, severities
from tests.audit.samples import SKILL

HELD = {Signal.HELD_WHEN_WRITTEN, Signal.HELD_AT_FIRST_MENTION}
EVIDENCE = HELD | {Signal.EXISTED_ONCE, Signal.STRONG_EVIDENCE, Signal.WEAK_EVIDENCE}


def samples():
    chance = random.Random(7)
    return [set(chance.sample(list(Signal), chance.randint(0, 5))) for _ in range(30_000)]


def test_nothing_is_said_without_evidence():
    assert not any(decide(signals - EVIDENCE) for signals in samples())


@pytest.mark.parametrize("signal", [Signal.DENIED, Signal.PAST])
def test_only_a_link_is_reported_against_a_denial_or_the_past_tense(signal):
    assert not any(decide(signals - {Signal.MUST_RESOLVE, Signal.IS_A_DENIAL} | {signal}) for signals in samples())


def test_a_readme_never_gets_an_error():
    rulings = filter(None, (decide(signals - {Signal.SUPPORTING} | {Signal.FOR_PEOPLE}) for signals in samples()))
    assert {ruling.severity for ruling in rulings} == {"advice"}


def test_high_confidence_needs_a_line_that_was_true():
    sure = [signals for signals in samples() if (ruling := decide(signals)) and ruling.confidence == "high"]
    assert sure
    assert all(Signal.HELD_WHEN_WRITTEN in signals for signals in sure)


def test_every_row_decides_some_case():
    first = {next(index for index, row in enumerate(TABLE) if row.fits(signals)) for signals in samples()}
    assert first == set(range(len(TABLE)))


@pytest.mark.parametrize(
    ("path", "text", "home", "expected"),
    [
        (GUIDE, "Call `openLedger`.", "src/books.ts", ["advice"]),
        (GUIDE, "Call `openLedger` to see the books.", "src/books.ts", ["error"]),
        (GUIDE, "Call `openLedger` to see the books.", "src/books/index.ts", ["error"]),
        (GUIDE, "Call `openLedger` to see the index.", "src/books/index.ts", ["advice"]),
        ("CLAUDE.md", "Call `openLedger`.", "src/books.ts", ["error"]),
    ],
)
def test_a_tasks_name_is_ours_if_the_task_also_names_its_module(old, path, text, home, expected):
    old.commit({path: f"{OURS}{text}\n", home: "export function openLedger() {}\n"})
    old.commit({home: "export {}\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("path", "name", "expected"),
    [(GUIDE, "openLedger", ["advice"]), (GUIDE, "src/books.ts", ["error"]), ("CLAUDE.md", "openLedger", ["error"])],
)
def test_a_line_that_a_task_kept_through_the_removal_may_be_meant(old, path, name, expected):
    text = f"{OURS}Use `{name}` for the books.\n"
    old.commit({path: text, "src/books.ts": "export function openLedger() {}\n"})
    old.git("rm", "src/books.ts")
    old.commit({path: f"{text}Keep them tidy.\n"})
    assert severities(old) == expected
    assert severities(old, "--base", "HEAD^") == ["error"]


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
