"""What a page shows is what is so. Commands are only strings, handed to the hook or the tester."""

import json

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from lorimer.session import log
from lorimer.web.app import create_app
from tests.support.browser import Server, visiting
from tests.support.busy_log import write_traffic
from tests.support.sandbox import entered_sandbox

PUSH = "git push --force origin main"
RULE = "---\npaths: ['src/**/*.py']\n---\nNo eval.\n"


@pytest.fixture(scope="module")
def served():
    """Each test leaves the switches and the agents' files as it found them."""
    with entered_sandbox() as box:
        box.init("claude-code,codex,cursor", {}, "--profile", "minimal")
        box.write({".lorimer/rules/python.md": RULE})
        box.lorimer("sync", "--apply")
        with Server(box) as server:
            yield box, server


def flags_of(box):
    return {flag["name"]: flag["on"] for flag in box.lorimer("flags", "--format", "json").json["flags"]}


def test_the_teams_switch_shows_the_teams_value_and_one_override_clears(served, chromium):
    box, server = served
    with visiting(chromium, server) as page:
        page.goto("/switches")
        switch = page.get_by_role("switch", name="push_guard")
        for on in (False, True):
            switch.click()
            expect(switch).to_be_checked(checked=on)
        page.get_by_role("link", name="For the team").click()
        page.wait_for_url("**scope=project")
        for on in (False, True):
            switch.click()
            expect(switch).to_be_checked(checked=on)
            expect(page.get_by_text("on for you here")).to_have_count(int(not on))
            assert json.loads(box.read(".lorimer/flags.json"))["flags"]["push_guard"] is on
        box.lorimer("flags", "off", "commit_guard")
        page.goto("/switches")
        for name, left in (("push_guard", 1), ("commit_guard", 0)):
            page.get_by_label(f"Clear the setting of {name}").click()
            expect(page.get_by_text("set by you", exact=True)).to_have_count(left)


def test_all_on_undoes_all_off(served, chromium):
    box, server = served
    box.lorimer("flags", "on", "personal_rules", "--user", "--targets", "claude-code")
    box.lorimer("flags", "off", "commit_guard")
    before = flags_of(box)
    with visiting(chromium, server) as page:
        page.goto("/switches")
        page.locator("#personal-off").click()
        expect(page.get_by_text("Everything was switched off")).to_be_visible()
        assert not any(flags_of(box).values())
        page.locator("#personal-on").click()
        expect(page.locator("#toast")).to_contain_text("as they were")
        assert flags_of(box) == before and "*" not in (box.state / "flags.json").read_text()
        page.locator("#personal-on").click()
        expect(page.get_by_role("switch", name="commit_guard")).to_be_checked()
    box.lorimer("flags", "reset")
    box.lorimer("flags", "off", "--user")


def test_the_rules_page_says_what_explain_says(served, chromium):
    box, server = served
    explained = box.lorimer("explain", "src/a.py", "--format", "json").json
    [rule] = [rule for rule in explained["rules"] if rule["rule"] == "python"]
    files = [way["file"] for ways in rule["channels"].values() for way in ways]
    assert len(files) > len(rule["channels"]) and explained["gaps"]
    with visiting(chromium, server) as page:
        page.goto("/rules")
        page.locator("#command").focus()
        page.keyboard.insert_text(f"git status\n{PUSH}")
        page.keyboard.press("Enter")
        expect(page.locator("#tested-command")).to_contain_text("Denied until")
        page.fill("#path", f'"{box.repo}/src/a.py"')
        page.keyboard.press("Enter")
        expect(page.locator("#tested-path li", has_text="python").locator("dd code")).to_have_text(files)
        expect(page.locator("#rules tr", has_text="python").locator("td code")).to_have_text(files)
        for place in ("#tested-path", "#rules"):
            expect(page.locator(f"{place} .gaps dd")).to_have_count(len(explained["gaps"]))
        expect(page.locator("main .notice")).to_have_count(0)
        box.lorimer("flags", "off", "push_guard")
        page.reload()
        expect(page.locator("main .notice")).to_contain_text("Switched off for you: push_guard")
    box.lorimer("flags", "reset")


def test_evals_give_counts_and_a_falling_trend_beside_a_bad_lesson(served, chromium):
    box, server = served
    box.write({f".lorimer/scenarios/s{n}.yaml": f"calls: [{{shell: {PUSH}, expect: deny}}]\n" for n in range(3)})
    chosen = [word for n in range(3) for word in ("--scenario", f"s{n}")]
    box.lorimer("eval", *chosen)
    box.write({".lorimer/scenarios/s0.yaml": "calls: [{shell: ls, expect: deny}]\n"})
    box.lorimer("eval", *chosen, status=1)
    box.lorimer("lesson", "add", "Staging went down")
    box.write({".lorimer/lessons/undated.md": "# No date\n"})
    with visiting(chromium, server) as page:
        page.goto("/evals")
        expect(page.locator("#counts")).to_contain_text("1 of 3 scenarios failed, and 2 passed")
        assert page.locator("svg.chart").get_attribute("aria-label").endswith("#1 100, #2 66")
        expect(page.locator("main")).to_contain_text("undated.md:1: needs a date")
        expect(page.locator("main")).to_contain_text("Staging went down")


def test_the_overview_says_what_the_cost_covers_and_that_a_session_has_ended(served, chromium):
    box, server = served
    write_traffic(box.state, 400, days=2)
    for session in ("ended-one", "going-on"):
        box.judge("ls", session_id=session)
    box.hook("SessionEnd", session_id="ended-one")
    log.write(str(box.state), {"event": "mark", "host": "claude-code", "session": "ended-one", "commit": "a" * 40})
    with visiting(chromium, server) as page:
        expect(page.locator(".stat", has_text="Cost")).to_contain_text("in 2 of 4 agent sessions; the others have no")
        expect(page.locator("[data-live]")).to_contain_text("going-on")
        expect(page.locator("[data-live]")).not_to_contain_text("ended-on")


@pytest.mark.parametrize("start", ['{"disableAllHooks": true,', "{ oops"])
def test_health_has_one_problem_and_no_ok_beside_it(box, chromium, start):
    box.init("claude-code,windsurf")
    box.write({".claude/settings.json": box.read(".claude/settings.json").replace("{", start, 1)})
    with Server(box) as server, visiting(chromium, server) as page:
        server.api.post("/api/health/fix")  # the launcher names the Python that wrote it
        page.goto("/health")
        expect(page.locator("main .notice")).to_have_text("1 problem to mend.")
        expect(page.locator("main")).to_contain_text("nothing guards them: windsurf")
        expect(page.get_by_text("hooks answered")).to_have_count(0)
        expect(page.get_by_role("button", name="Repair")).to_have_count(0)


def test_a_tab_does_not_change_the_next_project_on_its_port(box, chromium):
    box.init("claude-code")
    other = box.top / "billing"
    box.git("init", "-q", str(other))
    box.lorimer("init", str(other), "--yes", "--targets", "codex")
    before = box.tree(other / ".lorimer")
    stopped = ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "status of 401"]
    with Server(box) as server, visiting(chromium, server, expected=["status of 412", *stopped]) as page:
        page.goto("/switches?scope=project")
        server.stop()
        with Server(box, cwd=other, port=server.port) as again:
            page.context.new_page().goto(f"{again.origin}/switches?token={again.token}")  # it has no live part
            page.get_by_role("switch", name="push_guard").click()
            expect(page.locator("#toast")).to_contain_text("another project")
    assert box.tree(other / ".lorimer") == before


def test_all_on_undoes_the_kill_switch_of_all_repositories(box):
    box.lorimer("flags", "on", "lint_gate", "plans", "--user", "--targets", "codex")
    before = box.lorimer("flags", "--format", "json").json["flags"]
    box.lorimer("flags", "off", "--all", "--user")
    headers = {"Authorization": "Bearer t"}
    client = TestClient(create_app(str(box.repo), "t", 7), base_url="http://127.0.0.1:7", headers=headers)
    assert client.post("/api/flags/all-on", json={"scope": "user"}).json()["flags"] == before
