"""Commands are only strings handed to the hook; the tests then remove or change scratch files by themselves."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.shop import make_shop

DELETE = "rm notes.txt"


@pytest.fixture
def shop(box):
    return make_shop(box)


def phrase_of(answer):
    assert answer.denied
    return re.search(r"^approve \w+ \w+ \d+$", answer.reason, re.MULTILINE)[0]


def say(box, text, **fields):
    return box.hook("UserPromptSubmit", prompt=text, **fields)


def approved(box, command, effect, **fields):
    """Get a command approved, then stand in for it."""
    say(box, phrase_of(box.judge(command, **fields)), **fields)
    assert not box.judge(command, tool_use_id="run", **fields).denied
    effect()
    box.tool("Bash", {"command": command}, "PostToolUse", tool_use_id="run", **fields)


def test_an_approval_covers_one_command_folder_and_session_once(shop):
    denial = shop.judge(DELETE)
    assert "notes.txt (untracked)" in denial.reason and "git stash push" in denial.reason
    assert phrase_of(shop.judge(DELETE)) == phrase_of(denial)
    say(shop, f"  {phrase_of(denial).upper()}.\n")
    assert shop.judge("rm -f notes.txt").denied and shop.judge(DELETE, session_id="other").denied
    shop.write({"src/notes.txt": "Other notes\n"})
    assert shop.judge(DELETE, cwd=shop.repo / "src").denied
    assert [shop.judge(DELETE, tool_use_id=call).denied for call in ("a", "a", "b")] == [False, False, True]
    assert phrase_of(denial) not in json.dumps(shop.log())


def test_only_the_person_can_grant(shop):
    phrase = phrase_of(shop.judge(DELETE))
    say(shop, f"<task-notification>{phrase}</task-notification>")
    say(shop, f"do not {phrase}")
    say(shop, phrase, agent_id="sub")
    say(shop, phrase, session_id="other")
    assert "terminal" in shop.lorimer("approve", *phrase.split(), status=2).err
    assert shop.hook("Stop").raw == {}
    assert phrase_of(shop.judge(DELETE)) == phrase
    shop.tool("ScheduleWakeup", {"prompt": phrase.title()}, session_id="other")
    say(shop, phrase)
    assert phrase_of(shop.judge(DELETE)) != phrase


def test_approvals_expire(shop):
    say(shop, phrase_of(shop.judge(DELETE)))
    path = shop.state / "approvals/requests.json"
    stored = json.loads(path.read_text())
    stored["requests"][0]["until"] -= 601
    path.write_text(json.dumps(stored))
    assert shop.judge(DELETE).denied


def test_the_fourth_request_is_refused(shop):
    reasons = [shop.judge(f"{DELETE} # {n}").reason for n in range(4)]
    assert ["\napprove " in reason for reason in reasons] == [True, True, True, False]


def test_approve_on_a_terminal(shop):
    phrase = phrase_of(shop.judge(DELETE))
    ours, theirs = pty.openpty()
    os.write(ours, phrase.encode() + b"\n")
    assert subprocess.run([sys.executable, "-m", "lorimer", "approve"], stdin=theirs, stdout=theirs).returncode == 0
    assert b"notes.txt (untracked)" in os.read(ours, 4096)
    assert not shop.judge(DELETE).denied


def test_parallel_hooks_spend_an_approval_once_and_lose_no_log_line(shop):
    say(shop, phrase_of(shop.judge(DELETE)))
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda n: shop.judge(DELETE, tool_use_id=f"p{n}"), range(32)))
    assert sum(not answer.denied for answer in answers) == 1
    assert len({row["call"] for row in shop.log() if row.get("call", "").startswith("p")}) == 32


def test_undo_brings_back_untracked_ignored_and_modified_files(shop):
    (shop.repo / "drafts/idea.md").chmod(0o755)
    os.symlink("idea.md", shop.repo / "drafts/link")
    before, git_before = shop.tree(), shop.tree(shop.repo / ".git")

    def destroy():
        assert shop.tree(shop.repo / ".git") == git_before
        for folder in ("src", "drafts", "data"):
            shutil.rmtree(shop.repo / folder)
        shop.write({".env": "overwritten\n"})

    approved(shop, "rm -rf src drafts data; echo overwritten > .env", destroy)
    assert all(path.stat().st_mode & 0o077 == 0 for path in (shop.state / "snapshots").rglob("*"))
    [listed] = shop.lorimer("undo", "--format", "json").json["snapshots"]
    shop.lorimer("undo", listed["id"])
    assert shop.tree() == before


def test_undo_never_overwrites_newer_work_unasked(shop):
    original = shop.read("src/app.py")
    approved(shop, "git checkout -- src", lambda: shop.write({"src/app.py": shop.git("show", "HEAD:src/app.py")}))
    shop.write({"src/app.py": "Newer work\n"})
    assert "src/app.py" in shop.lorimer("undo", "last", status=1).err
    shop.lorimer("undo", "last", "--force")
    assert shop.read("src/app.py") == original
    shop.lorimer("undo", "last", "--force")
    assert shop.read("src/app.py") == "Newer work\n"


def test_undo_brings_back_a_branch_and_a_stash_whose_objects_are_gone(shop):
    spike = shop.git("rev-parse", "spike")
    objects = [spike, shop.git("rev-parse", "stash")]

    def destroy():
        for name in (
            "refs/heads/spike",
            "refs/stash",
            "logs/refs/stash",
            *(f"objects/{o[:2]}/{o[2:]}" for o in objects),
        ):
            (shop.repo / ".git" / name).unlink()

    approved(shop, "git branch -D spike; git stash clear", destroy)
    shop.lorimer("undo", "last")
    assert shop.git("rev-parse", "spike") == spike and "A stashed paragraph" in shop.git("stash", "show", "-p")


def test_the_person_learns_beforehand_what_cannot_be_saved(shop):
    shop.write({".lorimer/config.toml": shop.read(".lorimer/config.toml") + "[undo]\nsnapshot_megabytes = 1\n"})
    assert "No snapshot can" in shop.judge("docker volume rm data").reason
    denial = shop.judge(DELETE)
    assert "snapshot is taken first" in denial.reason
    say(shop, phrase_of(denial))
    shop.write({"notes.txt": "x" * 2_000_000})
    again = shop.judge(DELETE)
    assert "too large" in again.reason
    say(shop, phrase_of(again))
    assert not shop.judge(DELETE).denied


def test_snapshots_are_bounded_in_age_and_size(shop):
    shop.write({".lorimer/config.toml": shop.read(".lorimer/config.toml") + "[undo]\ntotal_megabytes = 1\n"})
    shop.write({"notes.txt": "x" * 600_000})
    for session in "ab":
        approved(shop, DELETE, lambda: None, session_id=session)
    [manifest] = (shop.state / "snapshots").glob("*/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"created": 0}))
    assert shop.lorimer("undo", "--format", "json").json["snapshots"] == [] and not manifest.exists()


@pytest.mark.parametrize("command", ["git add -A && git reset --hard", "git stash -u && git stash drop"])
def test_untracked_files_that_pass_through_git_are_in_the_snapshot(shop, command):
    approved(shop, command, (shop.repo / "notes.txt").unlink)
    shop.lorimer("undo", "last")
    assert "nowhere else" in shop.read("notes.txt")


def test_undo_restores_nothing_while_a_file_stands_where_a_folder_was(shop):
    approved(shop, "rm -r data drafts", lambda: [shutil.rmtree(shop.repo / name) for name in ("data", "drafts")])
    shop.write({"drafts": "Newer work.\n"})
    assert "now a file" in shop.lorimer("undo", "last", "--force", status=1).err
    assert not shop.exists("data") and shop.read("drafts") == "Newer work.\n"


def test_undo_takes_a_links_name_for_the_link(shop):
    os.symlink("idea.md", shop.repo / "drafts/link")
    approved(shop, "rm -r drafts", lambda: shutil.rmtree(shop.repo / "drafts"))
    for _ in range(2):
        shop.lorimer("undo", "last", "drafts/link")
    assert os.listdir(shop.repo / "drafts") == ["link"]


def test_undo_brings_back_a_deleted_project(shop):
    before = shop.git("for-each-ref"), shop.read("notes.txt")
    command = "rm -rf ../shop"
    say(shop, phrase_of(shop.judge(command)))
    assert not shop.judge(command).denied
    shutil.rmtree(shop.repo)
    shop.repo.mkdir()
    os.chdir(shop.repo)
    shop.lorimer("undo", "last")
    assert (shop.git("for-each-ref"), shop.read("notes.txt")) == before
