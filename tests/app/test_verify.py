import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.constraints import BACKTRACKED, FILE, NO_NPM, TESTED, TOO_SLOW, constrain
from tests.support.sandbox import BIN

ROOT = Path(__file__).parents[2]
CONSTRAINTS = [
    NO_NPM,
    TESTED,
    {"id": "vendored", "kind": "path", "paths": ["vendor/"], "file": "AGENTS.md", "sentence": "Never edit vendor."},
    {"id": "generated", "kind": "path", "paths": ["gen/"], "generated": True, "sources": ["*.proto"]},
    {"id": "private", "kind": "path", "paths": ["*.local"], "no": ["commit"]},
    {"id": "no-print", "kind": "content", "patterns": [r"print\("], "paths": ["src/"], "where": "code"},
    {"id": "logged", "kind": "require", "paths": ["api/"], "change": ["CHANGES.md"], "before": ["push"]},
    {"id": "form", "kind": "message", "of": ["commit", "pull request title"], "must": r"\A(work|fix)"},
    {"id": "named", "kind": "message", "of": ["branch"], "must": "^feat/"},
]


@pytest.fixture
def team(box):
    constrain(box, *CONSTRAINTS)
    files = {"AGENTS.md": "# Rules\n\nNever edit vendor.\n", "src/a.py": "print(1)\n" + "a = 1\n" * 9}
    box.commit(files | {"vendor/a.go": "a\n", "gen/a.ts": "a\n", "tools/b.py": "print(2)\n"})
    box.git("switch", "-qc", "feat/x")
    return box


def found(box, *more):
    result = box.lorimer("verify", "--format", "json", *more, status=None)
    findings = result.json["findings"]
    assert result.status == int(any(each["severity"] == "error" for each in findings))
    return [(each["cause"], each["file"], each["line"]) for each in findings]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"vendor/a.go": "b\n"}, [("vendored", "vendor/a.go", 1)]),
        ({"src/한글 b.py": "# print(1)\r\nprint(1)\r\n"}, [("no-print", "src/한글 b.py", 2)]),
        ({"src/a.py": "b = 2\nprint(1)\n", "src/logo.png": b"\0print("}, []),
        ({"a.local": ""}, [("private", "a.local", 1)]),
        ({"api/a.py": ""}, [("logged", "api/a.py", 1)]),
        ({"api/a.py": "", "CHANGES.md": "A\n"}, []),
        ({"gen/a.ts": "b\n", "src/b.py": ""}, [("generated", "gen/a.ts", 1)]),
        ({"gen/a.ts": "b\n", "a.proto": ""}, []),
    ],
)
def test_a_change_when_staged_and_when_committed(team, files, expected):
    team.write(files)
    assert found(team, "--staged") == []
    team.git("add", "-A")
    assert found(team) == found(team, "--staged") == expected
    team.commit()
    assert found(team) == [] and found(team, "--base", "main") == expected


def test_what_main_did_meanwhile_is_not_the_changes(team):
    team.git("switch", "-q", "main")
    team.commit({"vendor/a.go": "b\n"})
    team.git("switch", "-q", "feat/x")
    assert found(team, "--base", "main") == []


def test_a_moved_file_brings_its_old_lines_along_within_the_constraints_paths(team):
    team.git("mv", "src/a.py", "src/c.py")
    team.git("mv", "tools/b.py", "src/b.py")
    team.git("mv", "vendor/a.go", "a.go")
    assert found(team, "--staged") == [("no-print", "src/b.py", 1), ("vendored", "vendor/a.go", 1)]


def test_messages_the_branch_and_the_title(team):
    team.git("commit", "--allow-empty", "-qm", "Oops")
    team.git("branch", "-m", "mine")
    text = team.lorimer("verify", "--base", "main", "--title", "Also wrong", status=1).out
    assert f"Commit {team.git('rev-parse', '--short', 'HEAD')} gives the commit message `Oops`" in text
    assert "branch name `mine`" in text and "title `Also wrong`" in text and "Only the hooks can check 2 more" in text
    team.write({"bad": "# fix this\nOops\n", "good": "\n# Say why\nfix: a\n"}, team.top)
    assert found(team, "--message-file", str(team.top / "bad")) == [("form", FILE, 1)]
    assert found(team, "--message-file", str(team.top / "good")) == []


@pytest.mark.slow
def test_a_message_pattern_that_times_out_is_unknown(box):
    constrain(box, TOO_SLOW)
    box.commit()
    box.write({"message": BACKTRACKED}, box.top)
    result = box.lorimer("verify", "--format", "json", "--message-file", str(box.top / "message"), status=None)
    assert [(each["severity"], each["cause"]) for each in result.json["findings"]] == [("unknown", "slow")]


def test_modes_doubt_and_a_loosened_constraint_are_advice(team):
    loose = {"id": "generated", "kind": "path", "paths": ["gen/"], "generated": True}
    constrain(team, CONSTRAINTS[2] | {"mode": "advise"}, loose, CONSTRAINTS[5] | {"mode": "watch"})
    team.write({"vendor/a.go": "b\n", "gen/a.ts": "b\n", "src/b.py": "print(1)\n"})
    text = team.lorimer("verify").out
    assert all(words in text for words in ("writes vendor/a.go", "a generator", "removes the constraint `private`"))
    assert "src/b.py" not in text and "0 errors" in text


def test_forbid_patterns_count_too(box):
    box.init("claude-code", {".lorimer/rules/log.md": "---\nforbid: ['print\\(']\n---\nLog.\n"})
    box.commit()
    box.write({"a.py": "print(1)\n"})
    assert found(box) == [("log", "a.py", 1)]


def test_the_audits_formats(team):
    team.write({"vendor/a|<b>.go": ""})
    [result] = json.loads(team.lorimer("verify", "--format", "sarif", status=1).out)["runs"][0]["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 3}
    assert "::error file=vendor/a|<b>.go,line=1," in team.lorimer("verify", "--format", "github", status=1).out
    assert "a\\|&lt;b>.go" in team.lorimer("verify", "--format", "markdown", status=1).out


def test_bad_input_and_nothing_to_check(box):
    assert "No constraint has been accepted" in box.lorimer("verify", "--staged").out
    box.commit()
    assert "fetch-depth" in box.lorimer("verify", "--base", "--output=x", status=2).err and not box.exists("x")


def test_in_gits_own_hook_it_sees_what_commit_all_stages(team):
    team.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {BIN}/lorimer verify --staged\n", "vendor/a.go": "b\n"})
    (team.repo / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(AssertionError, match="writes vendor"):
        team.git("commit", "-am", "fix")


def test_the_action_and_the_pre_commit_hooks(team):
    team.write({"vendor/a.go": "b\n"})
    team.git("add", "-A")
    hooks = {hook["id"]: hook["entry"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    team.lorimer(*hooks["lorimer-verify"].split()[1:], status=1)
    team.write({"message": "Oops\n"}, team.top)
    team.lorimer(*hooks["lorimer-verify-message"].split()[1:], str(team.top / "message"), status=1)
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][1]
    (team.top / "scripts").mkdir()
    (team.top / "scripts/lorimer").symlink_to(f"{BIN}/lorimer")
    env = team.env | {"GITHUB_ACTION_PATH": str(team.top), "FOLDER": ".", "BASE": "main", "TITLE": "$(Oops)"}
    done = subprocess.run(["bash", "-e", "-c", step["run"]], env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "file=vendor/a.go" in done.stdout and "`$(Oops)`" in done.stdout
