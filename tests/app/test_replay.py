import shutil

import pytest

from tests.support.constraints import BACKTRACKED, NO_NPM, TESTED, TOO_SLOW, commit_at, constrain, edit, past_session
from tests.support.transcript_records import recorded

RULES = "# Rules\n\n- Use pnpm, never npm.\n- Always write clear names.\n"


def replay(box, *more):
    return box.lorimer("replay", "--format", "json", *more, status=None).json


def sessions(box):
    return [violation["session"] for violation in replay(box)["violations"]]


def test_it_works_before_init_and_changes_nothing(box):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    past_session(box, "bad", "cd web && TOKEN=ghp_" + "a1B2" * 9 + " npm i", "pnpm i")
    past_session(box, "good", "pnpm add zod", "git commit -m 'Drop npm'")
    before = box.tree(box.home)
    result = replay(box)
    [violation], [rule], [unchecked] = result["violations"], result["rules"], result["unchecked"]
    assert [violation[key] for key in ("session", "host", "file", "line")] == ["bad", "claude-code", "CLAUDE.md", 3]
    assert "npm i" in violation["call"] and "a1B2" not in violation["call"]
    assert (rule["applied"], rule["held"], rule["broken"], unchecked["line"]) == (3, 2, 1, 4)
    assert result["always_on_tokens"] == rule["tokens"] + unchecked["tokens"] > result["unchecked_always_on_tokens"] > 0
    text = box.lorimer("replay", status=1).out
    assert "Broken 1 of the 3 times it applied" in text and "1 could not be checked" in text and "a1B2" not in text
    assert box.tree(box.home) == before and box.git("status", "--short") == ""


@pytest.mark.slow
def test_a_message_pattern_that_times_out_is_a_problem(box):
    constrain(box, TOO_SLOW)
    commit_at(box, 30, {})
    past_session(box, "s", f"git commit -m '{BACKTRACKED}'")
    assert replay(box)["problems"] == ["The pattern of `slow` is too slow, so it was left out."]


def test_with_no_transcripts_it_says_where_it_looked(box):
    text = box.lorimer("replay").out
    assert all(place in text for place in ("~/.claude/projects", "~/.codex/sessions", "~/.gemini/tmp", "opencode"))
    assert "No instruction file" in text


def test_a_rule_counts_from_when_it_was_written_in_whichever_file(box):
    commit_at(box, 30, {"CLAUDE.md": "Be kind.\n"})
    commit_at(box, 20, {"CLAUDE.md": "Be kind. Use pnpm,\nnever npm.\n"})
    commit_at(box, 5, {"CLAUDE.md": "Be kind.\n", ".claude/rules/tools.md": "- Use pnpm, **never** npm.\n"})
    for days in (25, 15, 2):
        past_session(box, f"{days} days ago", "npm i", days_ago=days)
    assert sessions(box) == ["15 days ago", "2 days ago"]
    assert len(replay(box, "--since", "7d")["violations"]) == 1


def test_a_reworded_rule_is_as_old_as_its_check(box):
    texts = {
        40: "Never use `yarn`.\n",
        30: "Do not run `npm`.\n",
        20: "## Never\n\n- Run `npm`\n",
        10: "Never use `npm`.\n",
    }
    for days, text in texts.items():
        commit_at(box, days, {"CLAUDE.md": text})
        past_session(box, f"after {days}", "npm i", days_ago=days - 1)
    assert sessions(box) == ["after 30", "after 20", "after 10"]


def test_a_rule_that_came_back_or_was_never_committed_is_new(box):
    for days, text in ((30, RULES), (20, "Be kind.\n"), (10, RULES)):
        commit_at(box, days, {"CLAUDE.md": text})
    box.write({"AGENTS.md": "Never run `make deploy`.\n"})
    past_session(box, "between", "npm i", days_ago=15)
    past_session(box, "yesterday", "make deploy")
    past_session(box, "now", "make deploy", days_ago=-0.001)
    assert sessions(box) == ["now"]


def test_only_calls_that_ran_here_count_and_each_once(box):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    npm = ("Bash", {"command": "npm i"})
    past_session(box, "refused", (*npm, "The user doesn't want to proceed with this tool use."))
    past_session(box, "elsewhere", npm, cwd=str(box.home / "other"))
    original = past_session(box, "failed", (*npm, "Exit code 1\nnpm error permission denied"))
    shutil.copy(original, original.with_name("fork.jsonl"))
    with original.open("a") as file:
        file.write('{"type": "assistant"}\n[1]\n{"torn')
    assert sessions(box) == ["failed"]


@pytest.mark.parametrize("usage", ['"usage": {"iterations": {}, ', '"usage": {"cache_read_input_tokens": -1, '])
def test_a_call_counts_whatever_the_shape_of_its_usage(box, usage):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    file = past_session(box, "s", "npm i")
    assert '"usage": {' in file.read_text()
    file.write_text(file.read_text().replace('"usage": {', usage))
    assert sessions(box) == ["s"]


@pytest.mark.parametrize(
    ("typed", "is_explained"), [("cd web && npm i", False), ("npm  'i'", True), (f"echo {'a' * 200}; npm i", True)]
)
def test_the_command_that_broke_a_rule_is_named_unless_the_call_shows_it(box, typed, is_explained):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    past_session(box, "s", typed)
    assert [each["command"] for each in replay(box)["violations"]] == ["npm i"]
    assert ("runs `npm i`" in box.lorimer("replay", status=1).out) == is_explained


def test_what_must_follow_a_change(box):
    constrain(box, TESTED)
    commit_at(box, 30, {".gitignore": "src/out/\n", "package.json": {"scripts": {"gate": "make test"}}})
    change, failing = edit("src/a.py"), ("Bash", {"command": "make test"}, "Exit code 2")
    past_session(box, "stale", "make test", change, "git commit -am x", days_ago=5)
    past_session(box, "failing", change, failing, days_ago=4)
    past_session(box, "kept", change, "make test", "git commit -am x")
    past_session(box, "by a task", change, "npm run gate")
    past_session(box, "cut short", change, ends=False)
    past_session(box, "ignored", edit("src/out/a.py"))
    past_session(box, "delegated", change, days_ago=3, ends=False)
    past_session(box, "delegated", "make test", days_ago=2, file="delegated/subagents/agent-1", isSidechain=True)
    past_session(box, "delegated", "git commit -am x")
    assert sessions(box) == ["stale", "failing"]


def test_only_added_text_counts(box):
    constrain(box, {"id": "no-print", "kind": "content", "patterns": [r"print\("]})
    commit_at(box, 30, {"old.py": "print(1)\n"})
    past_session(box, "reworded", edit("a.py", "print(a)", "print(b)"))
    past_session(box, "rewritten", ("Write", {"file_path": "old.py", "content": "a = 1\nprint(1)\n"}))
    past_session(box, "added", edit("a.py", "pass", "print(b)"))
    assert [(each["session"], each["what"]) for each in replay(box)["violations"]] == [
        ("added", "adds `print(` to a.py")
    ]


def test_a_file_is_new_if_git_did_not_have_it_then(box):
    constrain(box, {"id": "no-notes", "kind": "path", "paths": ["/*.md"], "no": ["create"]})
    commit_at(box, 30, {"README.md": "Shop\n"})
    commit_at(box, 0, {"PLAN.md": "Plan\n"})
    past_session(box, "old", "echo more > README.md")
    past_session(box, "new", "echo plan > PLAN.md")
    assert sessions(box) == ["new"]


def test_a_cd_by_itself_holds_for_the_next_command(box):
    constrain(box, NO_NPM | {"folders": ["."]})
    commit_at(box, 30, {"AGENTS.md": NO_NPM["sentence"]})
    past_session(box, "moved", "cd client", "npm i")
    past_session(box, "stayed", "cd client && ls", "npm i")
    assert sessions(box) == ["stayed"]


def test_what_the_guards_would_have_denied_has_its_own_key(box):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    past_session(box, "a", "terraform destroy -auto-approve", "git checkout -- .", "terraform plan")
    result = replay(box)
    assert [each["call"] for each in result["guards"]] == ["terraform destroy -auto-approve"] and not result[
        "violations"
    ]
    assert "would have asked for approval of 1 call" in box.lorimer("replay").out


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot"])
def test_recorded_transcripts(box, host):
    constrain(
        box,
        {"id": "touch", "kind": "command", "run": ["touch"]},
        {"id": "two", "kind": "content", "patterns": ["x = 2"]},
        {"id": "new", "kind": "path", "paths": ["new.txt"], "no": ["create"]},
        TESTED,
    )
    commit_at(box, 3650, {})
    recorded(box, host)
    result = replay(box)
    assert sorted(each["constraint"] for each in result["violations"]) == ["new", "tested", "touch", "two"]
    assert list(result["sessions"]) == [host] and not any("DENY" in each["call"] for each in result["violations"])


def test_records_that_cannot_be_read_are_counted(box):
    commit_at(box, 30, {"CLAUDE.md": RULES})
    past_session(box, "bad", "npm i")
    assert replay(box)["problems"] == []
    [file] = box.home.glob(".claude/projects/*/*.jsonl")
    file.write_text(file.read_text().replace('"timestamp"', '"when"'))
    assert "unknown shape" in replay(box)["problems"][0]
