"""Rules arrive before the write, in the five real agents."""

import pytest

from tests.support.agents import HOSTS, run_agent
from tests.support.sandbox import BIN

pytestmark = pytest.mark.agents

WRITE = ("write", "api/new.py", "x = 1\n")
APPEND = ("shell", 'f=web/log.txt; printf x >> "$f"')


def rule(folder, text):
    return f"---\npaths: [{folder}/]\n---\n{text}\n"


@pytest.fixture
def team(box):
    box.commit({"web/log.txt": "", "api/old.py": ""})
    box.init(files={".claude/rules/api.md": rule("api", "MK-API 규칙"), ".claude/rules/web.md": rule("web", "MK-WEB")})
    return box


def decisions(box):
    return [row["decision"] for row in box.log() if row["event"] == "before_tool" and row["tool"] != "Agent"]


@pytest.mark.parametrize("host", HOSTS)
def test_a_write_and_an_append_wait_for_their_rules(team, host):
    look = ("shell", "ls api; wc -c web/log.txt")
    requests = run_agent(team, host, [WRITE, look, WRITE, APPEND, APPEND])
    assert "MK-API" not in requests[0] and "MK-API 규칙" in requests[1]
    assert "old.py\\n0 web/log.txt" in requests[2].replace("\\\\n", "\\n") and "new.py\\nold.py" not in requests[2]
    assert "MK-WEB" not in requests[3] and "MK-WEB" in requests[4]
    assert (team.read("api/new.py"), team.read("web/log.txt")) == ("x = 1\n", "x")
    assert decisions(team) == ["deny", "none", "none", "deny", "none"]


@pytest.mark.parametrize("host", HOSTS)
def test_parallel_writes_are_both_denied_and_a_stop_is_reminded(team, host):
    team.lorimer("flags", "on", "verification")
    both = [WRITE, ("write", "api/other.py", "y = 2\n")]
    requests = run_agent(team, host, [both, both])
    assert decisions(team) == ["deny", "deny", "none", "none"] and team.exists("api/other.py")
    assert ("last successful check" in requests[-1]) == (host != "opencode")


def test_claude_code_needs_the_rule_again_in_a_subagent_and_after_compaction(team):
    task = {"description": "t", "prompt": "Write.", "subagent_type": "general-purpose", "run_in_background": False}
    other = ("write", "api/sub.py", "z = 3\n")
    run_agent(team, "claude-code", [WRITE, WRITE, ("tool", "Agent", task), other, other])
    assert decisions(team) == ["deny", "none", "deny", "none"]
    later = [("write", f"api/later{n}.py", "") for n in (1, 2)]
    run_agent(team, "claude-code", later[:1], resume=True)
    run_agent(team, "claude-code", prompt="/compact", resume=True)
    run_agent(team, "claude-code", [later[1], later[1]], resume=True)
    assert decisions(team)[4:] == ["none", "deny", "none"]


def test_claude_codes_own_loading_counts(team):
    run_agent(team, "claude-code", [("read", "api/old.py"), ("shell", "sleep 1"), WRITE])
    assert decisions(team) == ["none", "none", "none"]


def test_claude_code_gets_21_rules_of_40000_characters_whole(box):
    texts = [f"MK-{n}-START " + f"rule {n:02} " * 236 + f"MK-{n}-END" for n in range(21)]
    assert sum(map(len, texts)) >= 40_000
    box.init(files={f".claude/rules/r{n}.md": rule("api", text) for n, text in enumerate(texts)})
    requests = run_agent(box, "claude-code", [WRITE, WRITE])
    assert all(text in requests[1] for text in texts) and decisions(box) == ["deny", "none"]


@pytest.mark.parametrize("host", HOSTS)
def test_a_type_error_reaches_the_model_beside_a_judged_hook(box, host):
    box.init()
    judged = '[[judged]]\nname = "scope"\nprompt = "In scope?"\ntools = "NotebookEdit"\n'
    box.write({".lorimer/config.toml": box.read(".lorimer/config.toml") + judged})
    box.lorimer("sync", "--apply")
    box.lorimer("flags", "on", "lint_gate")
    (box.repo / ".venv").mkdir()
    (box.repo / ".venv/bin").symlink_to(BIN)
    requests = run_agent(box, host, [("write", "a.py", "x: int = 'one'\n")])
    assert "critical: a.py:1" in requests[1]
