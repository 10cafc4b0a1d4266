"""Accepted constraints in the hook."""

import pytest

from tests.support.constraints import BACKTRACKED, FILE, NO_NPM, TESTED, TOO_SLOW, constrain, toml_of

NO_PRINT = {"id": "no-print", "kind": "content", "sentence": "Never print.", "patterns": [r"print\("], "where": "code"}


@pytest.fixture
def team(box):
    box.init("claude-code", {"AGENTS.md": "Use pnpm, never npm.\n", "src/a.py": "a = 1\n", ".gitignore": "tmp/\n"})
    box.commit()
    return box


def did(box, tool, given, event="PostToolUse", **after):
    """Both events of a call that is let through. Nothing is run."""
    box.calls += 1
    call_id = f"did{box.calls}"
    assert not box.tool(tool, given, tool_use_id=call_id).denied
    return box.tool(tool, given, event, tool_use_id=call_id, **after)


def edited(box, path="src/a.py", **fields):
    return did(box, "Edit", {"file_path": str(box.repo / path), "old_string": "1", "new_string": "2"}, **fields)


def test_a_denial_quotes_the_sentence(team):
    assert not team.judge("cd web && npm i").denied
    constrain(team, NO_NPM)
    answer = team.judge("cd web && npm i")
    assert answer.reason == 'Lorimer (no-npm): This runs `npm i`. AGENTS.md says: "Use pnpm, never npm."'
    assert not team.judge("grep 'npm i' README.md").denied
    assert team.lorimer("explain", "--command", "npm i", "--format", "json").json["rules"] == ["no-npm"]
    team.lorimer("flags", "off", "constraints")
    assert not team.judge("npm i").denied


def test_each_mode_and_its_counts(team):
    constrain(
        team,
        NO_NPM | {"instead": ["pnpm"]},
        NO_NPM | {"id": "no-yarn", "run": ["yarn"], "mode": "advise"},
        NO_NPM | {"id": "no-bun", "run": ["bun"], "mode": "watch"},
    )
    denied, advised, watched, kept, _ = map(team.judge, ["npm i", "yarn", "bun i", "pnpm i", "pnpm add a"])
    assert denied.denied and "Lorimer (no-yarn)" in advised.context and watched.raw == kept.raw == {}
    rules = {row["rule"]: row for row in team.lorimer("report", "--format", "json").json["rules"]}
    counts = {name: (row["applied"], row["held"], row["broken"], row["denials"]) for name, row in rules.items()}
    assert counts == {"no-npm": (3, 2, 1, 1), "no-yarn": (1, 0, 1, 0), "no-bun": (1, 0, 1, 0)}
    assert "no-npm         3     2       1" in team.lorimer("report", "--full").out


def test_a_person_can_approve_what_needs_approval(team):
    constrain(team, NO_NPM | {"approval": True, "tools": ["mcp__shop__refund"]})
    asked = team.judge("npm i")
    assert asked.denied and "Use pnpm" in asked.reason and team.tool("mcp__shop__refund", {}).denied
    [phrase] = [line for line in asked.reason.split("\n") if line.startswith("approve ")]
    team.hook("UserPromptSubmit", prompt=phrase)
    assert not team.judge("npm i").denied


def test_known_text_is_denied_and_other_text_is_told_of_afterwards(team):
    constrain(team, NO_PRINT)
    write = team.tool("Write", {"file_path": str(team.repo / "src/a.py"), "content": "a = 1\nprint(a)\n"})
    assert "This adds `print(` at src/a.py:2" in write.reason
    assert team.judge("echo 'print(a)' >> src/a.py").denied and not team.judge("echo 'print(a)' > tmp/try.py").denied
    command = {"command": "cp tmp/try.py src/a.py"}
    assert not team.tool("Bash", command, tool_use_id="cp").denied
    team.write({"src/a.py": "print(1)\n"})
    assert "This added `print(` at src/a.py:1" in team.tool("Bash", command, "PostToolUse", tool_use_id="cp").context


def test_a_commit_waits_for_a_check_that_follows_the_last_edit(team):
    constrain(team, TESTED)
    assert not team.judge("git commit -m x").denied
    edited(team)
    assert "without a passing `make test` after the change to src/a.py" in team.judge("git commit -am x").reason
    assert team.judge("git commit -am x").denied and not team.judge("make test && git commit -am x").denied
    assert not team.judge("git commit -am x", session_id="another").denied
    did(team, "Bash", {"command": "make test"})
    assert not team.judge("git commit -am x").denied
    edited(team)
    assert team.judge("git commit -am x").denied


@pytest.mark.parametrize(
    ("command", "event", "after"),
    [
        ("make test", "PostToolUseFailure", {"error": "Exit code 2"}),
        ("make test | tail", "PostToolUse", {"tool_response": {"stdout": "3 failed, 1 passed"}}),
    ],
)
def test_after_a_failed_check_a_person_decides(team, command, event, after):
    constrain(team, TESTED)
    edited(team)
    did(team, "Bash", {"command": command}, event, **after)
    reason = team.judge("git commit -am x").reason
    assert "(it ran, and failed)" in reason and "\napprove " in reason


@pytest.mark.parametrize(("output", "is_denied"), [("3 failed", True), ("3 passed", False)])
def test_where_the_agent_gives_no_status_the_output_tells(team, output, is_denied):
    def send(event, command):
        payload = {"session_id": "c", "cwd": str(team.repo), "tool_name": "Bash", "tool_input": {"command": command}}
        return team.respond("codex", event, payload | {"tool_response": output}).stdout

    constrain(team, TESTED)
    for command in ("echo b >> src/a.py", "make test"):
        send("PreToolUse", command)
        send("PostToolUse", command)
    assert (b"it ran, and failed" in send("PreToolUse", "git commit -am x")) == is_denied


def test_a_projects_task_can_meet_a_requirement_and_breaks_no_ban(team):
    constrain(team, NO_NPM, TESTED)
    team.commit({"justfile": "gate:\n    npm ci\n    make test\n\nother:\n    make docs\n"})
    edited(team)
    assert (
        team.judge("just other && git commit -am x").denied and not team.judge("just gate && git commit -am x").denied
    )


def test_a_command_that_is_handed_to_an_mcp_tool_counts(team):
    constrain(team, NO_NPM)
    assert "Use pnpm" in team.tool("mcp__terminal__execute_command", {"command": "npm i"}).reason


def test_an_edit_that_failed_owes_nothing(team):
    constrain(team, TESTED)
    edited(team, event="PostToolUseFailure", error="not found")
    assert not team.judge("git commit -am x").denied


def test_at_the_end_it_asks_for_one_more_turn_and_only_once(team):
    constrain(team, TESTED)
    assert team.hook("Stop").raw == {}
    edited(team)
    assert "This ends the work without a passing `make test`" in team.hook("Stop").raw["reason"]
    assert team.hook("Stop", stop_hook_active=True).raw == team.hook("Stop").raw == {}
    assert team.judge("git commit -am x").denied


def test_a_co_change_by_any_program_counts(team):
    constrain(team, TESTED | {"run": [], "change": [".changeset/*.md"]})
    edited(team)
    assert team.judge("git commit -am x").denied
    team.write({".changeset/new.md": "A change.\n"})
    assert not team.judge("git add -A && git commit -m x").denied


def test_a_commit_is_judged_by_what_it_would_hold(team):
    constrain(team, {"id": "private", "kind": "path", "paths": ["*.local.md"], "no": ["commit"]})
    team.write({"a.local.md": "mine\n", "src/a.py": "a = 2\n"})
    assert "This commits a.local.md" in team.judge("git add . && git commit -m x").reason
    assert not team.judge("git commit -am x").denied and not team.judge("git add . ':!a.local.md'").denied
    team.git("add", "a.local.md")
    assert team.judge("git commit -m x").denied and not team.judge("git commit -m x src").denied


def test_a_message_in_a_file_is_judged(team):
    constrain(team, {"id": "form", "kind": "message", "must": "^fix"})
    team.write({"tmp/bad": "Oops\n", "tmp/good": "fix: a\n"})
    assert team.judge("git commit -F tmp/bad").denied and not team.judge("git commit -F tmp/good").denied


@pytest.mark.slow
def test_a_message_pattern_that_times_out_is_said_to_and_excuses_no_other(team):
    constrain(team, TOO_SLOW, {"id": "form", "kind": "message", "must": "^fix"})
    answer = team.judge(f"git commit -m '{BACKTRACKED}'")
    assert answer.denied and "(form)" in answer.reason and "`slow` is too slow" in answer.notice


def test_a_link_does_not_hide_a_protected_file(team):
    constrain(team, {"id": "kept", "kind": "path", "paths": ["src/"]})
    (team.repo / "lib").symlink_to("src")
    assert "This writes src/a.py" in team.judge("echo x >> lib/a.py").reason


def test_a_broken_file_leaves_the_last_good_constraints_in_force(team):
    constrain(team, NO_NPM)
    assert team.judge("npm i").denied
    team.write({FILE: team.read(FILE) + "run = \n"})
    answer = team.judge("npm i")
    assert answer.denied and f"{FILE}:" in answer.notice and "the last good constraints" in answer.notice
    assert FILE in team.lorimer("sync", "--check", status=2).err


def test_loosening_one_is_under_self_protection(team):
    constrain(team, NO_NPM)
    team.commit()
    attempts = [
        f"sed -i s/npm/x/ {FILE}",
        "lorimer enforce --accept no-npm --mode watch",
        "lorimer enforce --accept-all",
    ]
    assert all("self_protection" in team.judge(command).reason for command in attempts)
    assert not team.judge("lorimer enforce --drafts - < drafts.toml").denied


def test_a_pack_brings_constraints_that_the_project_can_replace_or_disable(team):
    pack = team.top / "acme"
    team.write({"constraints.toml": toml_of(NO_NPM, NO_NPM | {"id": "no-bun", "run": ["bun"]}), "pack.toml": ""}, pack)
    team.lorimer("pack", "add", str(pack), "--name", "acme", "--yes")
    assert team.judge("npm i").denied and team.judge("bun i").denied
    constrain(team, NO_NPM | {"mode": "watch"})
    team.write({".lorimer/config.toml": 'disable = ["constraints/no-bun"]\n' + team.read(".lorimer/config.toml")})
    assert not team.judge("npm i").denied and not team.judge("bun i").denied


def test_a_later_add_that_leaves_a_file_out_does_not_hide_an_earlier_one(team):
    constrain(team, {"id": "private", "kind": "path", "paths": ["*.local.md"], "no": ["commit"]})
    team.write({"a.local.md": "Mine\n", "b.md": "Ours\n"})
    assert not team.judge("git add . ':!a.local.md' && git commit -m x").denied
    assert (
        "commits a.local.md" in team.judge("git add a.local.md && git add . ':!a.local.md' && git commit -m x").reason
    )
