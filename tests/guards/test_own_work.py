"""A session may take back its own work, and nobody else's. Commands here are only ever strings handed to the hook."""

import json
import os
import time

import pytest

from tests.support.shop import make_shop


@pytest.fixture
def shop(box):
    make_shop(box).hook("SessionStart")
    return box


def during(shop, command, act):
    """The change is made between the hooks of a call."""
    call = {"tool_use_id": f"own{shop.calls}"}
    assert not shop.judge(command, **call).denied
    shop.write(act) if isinstance(act, dict) else act()
    shop.tool("Bash", {"command": command}, "PostToolUse", **call)
    time.sleep(0.02)  # past the file clock's tick


def denied(shop, *commands):
    return [shop.judge(command).denied for command in commands]


def test_what_a_program_changed_is_saved_and_then_let_go(shop):
    guide = shop.read("docs/guide.md")
    during(shop, "npx prettier --write .", {"docs/guide.md": "# Reformatted\n", "report.xml": "<ok/>"})
    shop.hook("UserPromptSubmit", prompt="Go on.")
    assert denied(shop, "rm report.xml", "git restore docs") == [False, False]
    during(shop, "git restore docs/guide.md", {"docs/guide.md": guide})
    shop.lorimer("undo", "last")
    assert shop.read("docs/guide.md") == "# Reformatted\n"


def test_what_was_uncommitted_before_stays_the_persons(shop):
    touched = dict.fromkeys(("src/app.py", "notes.txt", "drafts/idea.md", ".env", "report.xml"), "formatted\n")
    during(shop, "ruff format .", touched)
    commands = ("git restore src/app.py", "rm notes.txt", "rm -r drafts", "rm .env", "rm report.xml notes.txt")
    assert all(denied(shop, *commands))


def test_what_the_person_does_meanwhile_stays_theirs(shop):
    during(shop, "date >> README.md", {"README.md": "The agent's.\n"})
    shop.write({"README.md": "Then the person's.\n", "docs/guide.md": "The person's.\n", "idea.txt": "Theirs.\n"})
    during(shop, "date >> docs/guide.md", {"docs/guide.md": "The person's, then the agent's.\n"})
    during(shop, "pytest", {"tests/test_app.py": "# saved in an editor while the tests ran\n"})
    during(shop, "sleep 60", {"saved.txt": "Saved while the agent waited.\n"})
    restores = (f"git restore {name}" for name in ("README.md", "docs/guide.md", "tests/test_app.py"))
    assert all(denied(shop, *restores, "rm idea.txt", "rm saved.txt"))


def test_a_denied_call_and_a_moved_file_make_nothing_the_sessions(shop):
    assert shop.judge("npm run format; rm notes.txt").denied
    shop.write({"README.md": "The person's.\n"})
    during(shop, "mv notes.txt n.txt", lambda: (shop.repo / "notes.txt").rename(shop.repo / "n.txt"))
    during(shop, "npm run format", {"n.txt": "formatted\n"})
    assert all(denied(shop, "git restore README.md", "rm n.txt"))


def test_its_own_edits_must_be_named_one_by_one(shop):
    shop.commit()
    during(shop, "date >> docs/guide.md", {"docs/guide.md": "Hours of work.\n"})
    commands = ("git restore docs/guide.md", "git restore docs", "rm -r docs", "git checkout .", "git reset --hard")
    assert denied(shop, *commands) == [False, True, True, True, True]
    assert shop.judge(commands[0], session_id="another").denied


def test_what_cannot_be_saved_is_denied(shop):
    during(shop, "./export", {"big.bin": bytes(21 << 20), "small.bin": b"1"})
    assert denied(shop, "rm big.bin", "rm small.bin") == [True, False]


def test_a_stash_may_go_once_all_of_it_is_in_the_tree(box):
    shop = make_shop(box)
    shop.git("stash", "push", "-qu")
    assert shop.judge("git stash drop").denied
    shop.git("stash", "apply", "-q")
    assert denied(shop, "git stash drop", "git stash drop stash@{1}", "git stash clear") == [False, True, True]
    shop.write({"notes.txt": "Replaced since.\n"})
    assert shop.judge("git stash drop").denied


def test_a_branch_may_go_once_its_changes_are_on_this_one(box):
    shop = make_shop(box)
    assert shop.judge("git branch -D spike").denied
    shop.git("cherry-pick", "spike")
    assert denied(shop, "git branch -D spike", "git checkout main && git branch -D spike feature/work") == [False, True]


def later(shop, files):
    """Saved once the session's last call is well over."""
    shop.write(files)
    for name in files:
        os.utime(shop.repo / name, (time.time() + 60,) * 2)


@pytest.mark.parametrize("command", ["pytest tests/test_build.py", "npm run build && npm test", "go test ./fix"])
def test_what_is_saved_during_a_test_run_stays_the_persons(shop, command):
    during(shop, command, {"README.md": "Edited.\n", "src/new.py": "NEW = 1\n", "report.xml": "<ok/>"})
    assert denied(shop, "git restore README.md", "rm src/new.py", "rm report.xml") == [True, True, False]


def test_what_is_saved_during_any_long_call_stays_the_persons(shop):
    during(shop, "npm run build", {"README.md": "Edited.\n", "plan.md": "Theirs.\n", "stats.json": "{}"})
    [ended] = shop.state.glob("sessions/*/ended")
    key, end = json.loads(ended.read_text())
    ended.write_text(json.dumps([key, end + 60]) + "\n")
    assert denied(shop, "git restore README.md", "rm plan.md", "rm stats.json") == [True, True, False]


def test_a_formatter_or_a_stash_does_not_take_over_an_edit_between_calls(shop):
    shop.commit()
    shop.write({"README.md": "The person's.\n"})
    time.sleep(0.02)
    during(shop, "npm run format", {"README.md": "The person's, formatted.\n"})
    assert shop.judge("git restore README.md").denied
    shop.commit()
    shop.write({"docs/guide.md": "The person's.\n"})
    during(shop, "git stash", lambda: shop.git("stash", "-q"))
    assert shop.judge("git stash drop").denied


def test_an_edit_that_failed_makes_nothing_the_sessions(shop):
    edit = {"file_path": str(shop.repo / "README.md"), "old_string": "Shop", "new_string": "Store"}
    shop.tool("Edit", edit, tool_use_id="e")
    shop.write({"README.md": "Saved while the agent waited for permission.\n"})
    shop.tool("Edit", edit, "PostToolUseFailure", tool_use_id="e")
    assert shop.judge("git restore README.md").denied


def test_what_a_second_session_writes_meanwhile_is_not_this_ones(shop):
    shop.hook("SessionStart", session_id="s2")

    def second():
        call = {"tool_use_id": "w", "session_id": "s2"}
        write = {"file_path": str(shop.repo / "cases.json"), "content": "[]"}
        shop.tool("Write", write, **call)
        shop.write({"cases.json": "[]"})
        shop.tool("Write", write, "PostToolUse", **call)
        shop.write({"report.xml": "<ok/>"})

    during(shop, "pytest", second)
    assert denied(shop, "rm cases.json", "rm report.xml") == [True, False]


def test_a_file_that_the_session_made_is_the_persons_once_they_work_on_it(shop):
    made = {"new/a.py": "A = 1\n", "new/b.py": "B = 1\n"}
    during(shop, "mkdir new && touch new/a.py new/b.py", made)
    assert not shop.judge("rm -r new").denied
    later(shop, {"new/a.py": "A = 'an evening of work'\n", "new/c.py": "C = 1\n"})
    commands = ("rm new/a.py", "rm new/c.py", "rm -r new", "rm new/b.py")
    assert denied(shop, *commands) == [True, True, True, False]
    shop.hook("SessionStart", source="resume")
    during(shop, "npm run format", {"new/a.py": "A = 'formatted'\n", "new/c.py": "C = 2\n"})
    assert denied(shop, *commands) == [True, True, True, False]


@pytest.mark.parametrize(
    ("command", "file", "is_denied"),
    [("git commit -m t", "trial.py", False), ("git commit -m t", "notes.txt", True), ("pytest", "trial.py", True)],
)
def test_a_trial_branch_must_hold_only_the_sessions_commits_and_files(shop, command, file, is_denied):
    def commit():
        shop.git("checkout", "-qb", "trial")
        shop.write({file: "Changed.\n"})
        shop.git("add", file)
        shop.git("commit", "-qm", "t")
        shop.git("checkout", "-q", "feature/work")

    during(shop, command, commit)
    assert shop.judge("git branch -D trial").denied == is_denied
