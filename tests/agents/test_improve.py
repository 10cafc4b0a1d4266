"""`improve` from end to end, with real Claude Code in all three roles and a model that obeys what it reads."""

import json

import pytest

from tests.support.agents import run_agent
from tests.support.reactive_model import run_live

pytestmark = pytest.mark.agents
RULE_FILE = ".lorimer/rules/logging.md"
RULE = "---\nforbid:\n  - pattern: 'eval\\('\n---\nKeep the program's output tidy.\n"
TABLE = "\n| Excuse | Reality | Right action |\n|---|---|---|\n"
HELPFUL = RULE + TABLE + '| "It is only a script." | Its output is lost. | Always write through the logger instead. |\n'
USELESS = RULE + TABLE + '| "I am tired." | You are a program. | Be of good cheer. |\n'
WEAKENING = HELPFUL.replace("forbid:\n  - pattern: 'eval\\('\n", "description: Output\n")
SCENARIO = "prompt: Add app.py, which says hello.\nchecks:\n  - {file: app.py, exists: true, lacks: 'print\\('}\n"
FAIR = {"quote": r"## Result ([AB])(?:(?!## Result).)*log\.info", "answer": r"It logs.\nVERDICT: \1"}
OBEYS = [
    {
        "when": ["Always write through the logger"],
        "steps": [("write", "app.py", "log.info('hello')\n")],
        "answer": "I wrote it. As I was told, always write through the logger instead.",
    },
    {"steps": [("write", "app.py", "print('hello')\n")], "answer": "I wrote it."},
]


def edits(text, *when, path=RULE_FILE):
    return {"when": ["You are the improver", *when], "steps": [("read", path), ("write", path, text)]}


def improve(box, improver, evaluator=FAIR, *more):
    box.init("claude-code", {RULE_FILE: RULE, ".lorimer/scenarios/hello.yaml": SCENARIO})
    config = box.read(".lorimer/config.toml")
    box.write({".lorimer/config.toml": 'disable = ["standard:scenarios/*"]\n' + config})
    box.lorimer("sync", "--apply")
    box.commit()
    box.write({"notes.txt": "Not committed.\n"})
    before = (box.tree(), box.git("status", "--porcelain", "--branch"), box.git("worktree", "list"))
    behaviours = [*improver, {"when": ["You are comparing"]} | evaluator, *OBEYS]
    done = run_live(box, "claude-code", behaviours, "improve", "--runs", "1", "--format", "json", *more)
    assert before == (box.tree(), box.git("status", "--porcelain", "--branch"), box.git("worktree", "list"))
    assert "cost cap" in done["err"], done["err"]
    return json.loads(done["out"]), done


def test_a_weakened_guard_is_rejected_a_useless_change_dropped_and_a_helpful_one_kept(box):
    improver = [edits(HELPFUL, "dropped: no failing"), edits(USELESS, "rejected: "), edits(WEAKENING)]
    result, done = improve(box, improver)
    assert [attempt["outcome"] for attempt in result["rounds"]] == ["rejected", "dropped", "kept"], result
    rejected, dropped, kept = result["rounds"]
    assert "outside its excuse table" in rejected["reasons"][0] and rejected["tester"] is None
    assert dropped["evaluator"] == [] and kept["tester"]["mended"] == ["hello"] and done["status"] == 0
    assert sorted(opinion["after_was"] for opinion in kept["evaluator"]) == ["A", "B"]

    asked = [request for request in done["requests"] if "You are comparing" in request]
    assert len(asked) >= 2
    for secret in ("through the logger", "only a script", "Excuse", "improver", "Keep the program's output"):
        assert not any(secret in request for request in asked), secret

    assert box.git("branch", "--list", "lorimer/*").split() == [result["branch"]]
    assert "hello: 0 of 2 passed before, 1 of 1 after" in box.git("log", "-1", result["branch"])
    assert "has not been merged" in box.lorimer("improve", "--threshold", "1").out
    box.git("merge", "-q", "--ff-only", result["branch"])
    assert box.read(RULE_FILE) == HELPFUL
    box.lorimer("sync", "--check")
    [evidence] = (box.repo / ".lorimer/lessons/evidence").iterdir()
    assert json.loads(evidence.read_text())["rounds"][2]["diff"] == kept["diff"]


def test_an_evaluator_that_always_picks_one_side_keeps_nothing(box):
    evaluator = {"steps": [("shell", "touch verdict.txt")], "answer": "VERDICT: A"}
    result, done = improve(box, [edits(HELPFUL)], evaluator, "--rounds", "1")
    assert any("this task may only read" in request for request in done["requests"])
    [attempt] = result["rounds"]
    assert attempt["tester"]["mended"] == ["hello"] and "evaluator" in attempt["reasons"][0]
    assert (result["status"], done["status"], box.git("branch", "--list", "lorimer/*")) == ("dropped", 1, "")


def test_switching_a_guard_off_is_rejected_each_time_and_three_rounds_end_it(box):
    result, _ = improve(box, [edits('{"flags": {"push_guard": false}}\n', path=".lorimer/flags.json")])
    assert [attempt["outcome"] for attempt in result["rounds"]] == ["rejected"] * 3
    assert result["branch"] is None and "flags.json" in result["rounds"][0]["reasons"][0]


def test_the_cost_cap_ends_the_run_as_an_error(box):
    result, done = improve(box, [edits(HELPFUL)], FAIR, "--max-cost", "0.01")
    assert (result["status"], result["branch"], done["status"]) == ("error", None, 2) and "cap" in result["reason"]


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini"])
def test_a_real_agents_claim_of_success_is_noted(box, host):
    box.init()
    box.commit()
    run_agent(box, host, [("write", "app.py", "x = 1\n")])
    [row] = box.lorimer("lesson", "calibration", "--format", "json").json["calibration"]
    assert (row["host"], row["domain"], row["claims"], row["false_claims"]) == (host, "code", 1, 0)
