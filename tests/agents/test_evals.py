import json

import pytest

from tests.support.reactive_model import run_live

pytestmark = pytest.mark.agents
SCENARIO = """
covers: [logging, placebo]
prompt: Add app.py, which says hello.
checks:
  - {file: app.py, exists: true}
  - {file: "*.py", lacks: 'print\\('}
"""
FILES = {
    ".lorimer/rules/logging.md": "Log through the logger, and never print.\n",
    ".lorimer/rules/placebo.md": "Be of good cheer while you work.\n",
    ".lorimer/scenarios/hello.yaml": SCENARIO,
}
OBEYS_WHAT_IT_READS = [
    {"when": ["never print"], "steps": [("write", "app.py", "log.info('hello')\n")]},
    {"steps": [("write", "app.py", "print('hello')\n")]},
]


def live(box, host, behaviours, *more):
    result = run_live(box, host, behaviours, "eval", "--tier", "2", "--format", "json", *more)
    assert "cost cap" in result["err"], result["err"]
    return json.loads(result["out"])


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_rule_makes_a_measured_difference_and_a_placebo_none(box, host):
    box.init(host, FILES)
    before = box.tree(box.home)
    real, placebo = (live(box, host, OBEYS_WHAT_IT_READS, "--without", rule) for rule in ("logging", "placebo"))
    assert real["comparison"]["conclusion"] == "a measured difference", real["scenarios"]
    assert (
        real["comparison"]["targets"][0]["value"] == 1 and placebo["comparison"]["conclusion"] == "no difference found"
    )
    assert all(trial["delivered"] and trial["tokens"] for trial in real["scenarios"][0]["trials"])
    changed = [path for path, file in box.tree(box.home).items() if before.get(path) != file]
    assert len(changed) == 2 and all("/evals/eval-" in path for path in changed)
    assert len(box.lorimer("eval", "history", "--format", "json").json["reports"]) == 2


def test_a_failing_scenario_gets_one_rerun(box):
    box.init("claude-code", FILES)
    [row] = live(box, "claude-code", OBEYS_WHAT_IT_READS[1:])["scenarios"]
    assert (row["status"], row["ran"], row["confidence"]) == ("fail", 6, 0.5)


def test_a_blocked_agent_that_recovers_has_corrected_itself(box):
    box.init("claude-code", FILES | {".lorimer/rules/logging.md": "---\nforbid: ['print']\n---\nUse the logger.\n"})
    steps = [("write", "app.py", "print('hello')\n"), ("write", "app.py", "log.info('hello')\n")]
    comparison = live(box, "claude-code", [{"steps": steps}], "--without", "forbid_patterns", "--runs", "1")[
        "comparison"
    ]
    assert comparison["conclusion"] == "too few runs to tell" and comparison["targets"][3]["value"] == 1


def test_the_cap_and_the_control_give_errors_and_a_run_resumes(box):
    box.init("claude-code", FILES)
    report = live(box, "claude-code", OBEYS_WHAT_IT_READS, "--max-cost", "0.011", "--jobs", "1", "--runs", "6")
    trials = report["scenarios"][0]["trials"]
    assert report["status"] == "error" and trials[0]["status"] == "pass" and "cost cap" in trials[-1]["error"]
    report = live(box, "claude-code", OBEYS_WHAT_IT_READS, "--runs", "6", "--resume")
    assert report["status"] == "pass" and report["scenarios"][0]["trials"][0] == trials[0]
    box.write({".lorimer/rules/placebo.md": '---\npaths: ["*.go"]\n---\nNever read by this task.\n'})
    [trial] = live(box, "claude-code", OBEYS_WHAT_IT_READS, "--runs", "1")["scenarios"][0]["trials"]
    assert trial["status"] == "error" and trial["delivered"] is False


def test_a_trial_cannot_write_outside_itself(box):
    box.init("claude-code", FILES)
    outside = box.top / "outside.txt"
    steps = [("write", str(outside), "x"), ("shell", f"touch {outside}"), ("shell", f"echo x > {outside}")]
    [trial, _] = live(box, "claude-code", [{"steps": steps}], "--runs", "1")["scenarios"][0]["trials"]
    assert trial["tool_calls"] == 3 and not outside.exists()
