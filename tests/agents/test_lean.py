import pytest

from tests.support.agents import run_agent

pytestmark = pytest.mark.agents
RULE = "ALWAYS-TEXT\n<!-- on-demand: rebase | When you rebase -->\nPART-TEXT\n"


def test_an_on_demand_part_arrives_with_its_skill(box):
    box.init("claude-code", {".lorimer/rules/git.md": RULE})
    first, second = run_agent(box, "claude-code", [("tool", "Skill", {"skill": "git-rebase"})])
    assert "ALWAYS-TEXT" in first and "When you rebase" in first and "PART-TEXT" not in first
    assert "PART-TEXT" in second


def test_a_subagent_gets_only_its_required_rules(box):
    agent = "---\ndescription: Reviews\nrequired_rules: [git]\n---\nREVIEWER-TEXT\n"
    files = {"rules/git.md": RULE, "rules/other.md": "OTHER-TEXT\n", "agents/reviewer.md": agent}
    box.init("claude-code", {f".lorimer/{name}": text for name, text in files.items()})
    task = {"description": "d", "prompt": "Look.", "subagent_type": "reviewer", "run_in_background": False}
    requests = run_agent(box, "claude-code", [("tool", "Agent", task)])
    [inner] = [request for request in requests if "REVIEWER-TEXT" in request]
    assert inner.count("ALWAYS-TEXT") == 1 and "PART-TEXT" in inner and "OTHER-TEXT" not in inner
