import pytest

from tests.support.constraints import NO_NPM, commit_at, constrain, past_session

pytestmark = pytest.mark.slow
RULES = {"AGENTS.md": "# Rules\n\nUse pnpm, never npm.\n"}


def status(box):
    return box.lorimer("status", "--format", "json").json


def states(box):
    return {each["host"]: each["state"] for each in status(box)["guards"]}


@pytest.fixture
def shop(box):
    commit_at(box, 30, RULES)
    (box.home / ".claude").mkdir()
    box.lorimer("init", "--yes", "--in-place", "--targets", "claude-code,codex,gemini,zed")
    return box


def test_before_init_it_changes_nothing_and_leads_to_init(box):
    commit_at(box, 30, RULES)
    past_session(box, "bad", "npm i", "npm test")
    before, found = box.tree(), status(box)
    assert (found["is_set_up"], found["guards"], found["audit"]) == (False, None, {"score": 100, "errors": 0})
    assert found["week"]["broken"] == [{"rule": "no-npm", "times": 2, "is_enforced": False}]
    assert "lorimer init" in found["next_step"] and box.tree() == before


def test_an_empty_folder_is_not_praised(box):
    said = box.lorimer("status").out
    assert "no instruction file" in said and "no agent session" in said and "100" not in said


def test_each_agent_has_its_own_state(shop):
    (shop.home / ".codex").mkdir()
    assert states(shop) == {"claude-code": "live", "codex": "off", "gemini": "not_installed", "zed": "no_hooks"}
    said = shop.lorimer("status").out
    assert "OFF for Codex" in said and "trust" in said and len(said.splitlines()) <= 24
    assert said.count("Next:") == 1


def test_one_agents_fault_leaves_another_of_the_same_file_live(box):
    for folder in (".claude", ".copilot"):
        (box.home / folder).mkdir()
    box.init("claude-code,copilot", RULES)
    assert states(box) == {"claude-code": "live", "copilot": "off"}


@pytest.mark.parametrize("settings", ['{"disableAllHooks": true}', "{}", "{"])
def test_hooks_that_would_not_run_are_never_live(shop, settings):
    local = "disableAllHooks" in settings
    shop.write({".claude/settings.local.json" if local else ".claude/settings.json": settings})
    assert states(shop)["claude-code"] == "off" and status(shop)["next_step"]


def test_the_kill_switch_shows(shop):
    shop.lorimer("flags", "off", "--all")
    assert "live" not in states(shop).values() and "flags reset" in status(shop)["next_step"]


def test_a_broken_configuration_is_unknown_and_not_current(shop):
    shop.write({".lorimer/config.toml": "targets = ["})
    found = status(shop)
    assert (found["guards"], found["stale_outputs"]) == (None, None) and "config.toml" in found["next_step"]
    assert "current" not in shop.lorimer("status").out


def test_the_next_step_names_the_fault_before_its_remedy(shop):
    shop.write({"AGENTS.md": "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n"})
    assert status(shop)["next_step"] == "AGENTS.md:1: has merge conflicts. Resolve them."


def test_the_next_steps_lead_to_a_quiet_screen(shop):
    shop.commit({"src/old.py": "TOTAL = 0\n", "AGENTS.md": RULES["AGENTS.md"] + "\nTotals are in `src/old.py`.\n"})
    shop.git("mv", "src/old.py", "src/new.py")
    shop.commit()
    assert "CLAUDE.md" in status(shop)["stale_outputs"] and "lorimer sync --apply" in status(shop)["next_step"]
    shop.lorimer("sync", "--apply")
    assert status(shop)["audit"]["errors"] == 1 and "lorimer audit" in status(shop)["next_step"]
    shop.lorimer("audit", "--fix")
    assert status(shop)["next_step"] is None and "Nothing needs you." in shop.lorimer("status").out


def test_a_waiting_approval_comes_first_and_its_phrase_is_not_shown(shop):
    phrase = shop.judge("git push --force origin main").reason.rpartition("approve ")[2].splitlines()[0]
    shop.write({"AGENTS.md": "Changed.\n"})
    said = shop.lorimer("status").out
    assert "1 waiting: git push --force origin main" in said and "`lorimer approve`" in said and phrase not in said


def test_the_week_counts_a_breach_once_and_leaves_out_older_ones(shop):
    past_session(shop, "old", "npm i", days_ago=9)
    assert status(shop)["week"]["broken"] == []
    past_session(shop, "new", "npm i", days_ago=0.001)
    assert "lorimer enforce" in status(shop)["next_step"]
    constrain(shop, NO_NPM | {"mode": "watch"})
    shop.judge("npm i")
    assert status(shop)["week"]["broken"] == [{"rule": "no-npm", "times": 1, "is_enforced": True}]
