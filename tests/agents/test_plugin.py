"""The exported plugin in real Claude Code, installed from its marketplace into a scratch HOME."""

import shutil

import pytest

from tests.support.agents import run_agent
from tests.support.plugin import FORCE_PUSH, HARNESS, LONG, build_plugin, claude

pytestmark = pytest.mark.agents

WRITE = ("write", "api/new.py", "x = 1\n")
TASK = {"description": "t", "prompt": "Look.", "subagent_type": "general-purpose", "run_in_background": False}


@pytest.fixture
def installed(box):
    folder = build_plugin(box)
    claude(box, "plugin", "marketplace", "add", str(folder))
    claude(box, "plugin", "install", "acme@acme")
    return box


def test_it_passes_strict_validation(box):
    config = 'profile = "standard"\n[[judged]]\nname = "scope"\nprompt = "In scope?"\n'
    servers = {"mcpServers": {"docs": {"command": "docs-server"}}}
    folder = build_plugin(box, {".lorimer/config.toml": config, ".lorimer/mcp.json": servers})
    for target in (folder, folder / ".claude-plugin/plugin.json"):
        assert "Validation passed" in claude(box, "plugin", "validate", "--strict", str(target))


def test_it_delivers_rules_and_denies_a_force_push_without_a_source(installed):
    box = installed
    box.commit({"a.txt": "one\n"})
    box.add_remote()
    pushed = box.git("rev-parse", "HEAD")
    box.git("commit", "--amend", "-qm", "rewritten")
    steps = [WRITE, WRITE, ("shell", FORCE_PUSH), ("tool", "Skill", {"skill": "acme:release"})]
    first, denied, _, pushing, skilled = run_agent(box, "claude-code", steps)
    assert first.count("MK-ALWAYS 규칙") == 1 and all(first.count(line) == 1 for line in LONG)
    assert "MK-API" not in first and denied.count("MK-API") == 1 and box.read("api/new.py") == "x = 1\n"
    assert "push_guard" in pushing and box.git("rev-parse", "main", cwd=box.top / "origin.git") == pushed
    assert "acme:reviewer" in first and "MK-SKILL" not in pushing and "MK-SKILL" in skilled
    assert not box.exists(".lorimer") and not box.exists(".claude")


def test_each_context_holds_the_rules_once(installed):
    box = installed
    _, subagent, _ = run_agent(box, "claude-code", [("tool", "Agent", TASK)])
    [resumed] = run_agent(box, "claude-code", resume=True)
    run_agent(box, "claude-code", prompt="/compact", resume=True)
    [compacted] = run_agent(box, "claude-code", resume=True)
    assert "Go on." not in subagent and "continued from a previous conversation" in compacted
    assert [request.count("MK-ALWAYS") for request in (subagent, resumed, compacted)] == [1, 1, 1]


def test_beside_the_projects_own_hooks_nothing_arrives_twice(installed):
    box = installed
    box.init("claude-code")
    box.write({name: HARNESS[name] for name in (".lorimer/rules/tone.md", ".lorimer/rules/api.md")})
    box.lorimer("sync", "--apply")
    web = ("write", "web/a.js", "x\n")
    requests = run_agent(box, "claude-code", [WRITE, web, web])
    assert [requests[-1].count(mark) for mark in ("MK-ALWAYS", "MK-API", "MK-WEB", LONG[0])] == [1, 1, 1, 1]
    assert box.exists("web/a.js") and not box.exists("api/new.py")


def test_a_rebuild_arrives_as_an_update_and_a_part_waits_for_its_skill(installed):
    box = installed
    build_plugin(box, {".lorimer/rules/tone.md": "MK-NEW\n<!-- on-demand: more | When writing -->\nMK-PART\n"})
    claude(box, "plugin", "marketplace", "update", "acme")
    claude(box, "plugin", "update", "acme@acme")
    first, second = run_agent(box, "claude-code", [("tool", "Skill", {"skill": "acme:tone-more"})])
    assert "MK-NEW" in first and "MK-ALWAYS" not in first and "MK-PART" not in first and "MK-PART" in second


def test_without_lorimer_the_rules_still_arrive_and_work_goes_on(installed):
    shutil.rmtree(installed.home / ".local/state/lorimer")
    first, _ = run_agent(installed, "claude-code", [WRITE])
    assert [first.count(mark) for mark in ("MK-ALWAYS", "MK-API", "for files that match api/")] == [1, 1, 1]
    assert installed.exists("api/new.py")
