"""What is cut has a count and a way to the rest, and what is live says when it is not. Commands are only strings."""

import re

import pytest
from playwright.sync_api import expect

from lorimer.insight.events import SEARCHED
from lorimer.session import log
from tests.support.browser import Server, visiting
from tests.support.busy_log import write_traffic
from tests.support.commits import agent_commits
from tests.support.sandbox import entered_sandbox

A4_WIDTH = 703
"""In CSS pixels, without the margins."""


def deny(box, rule, command, reason="Lorimer: no."):
    call = {"event": "before_tool", "host": "claude-code", "session": "s", "tool": "Bash", "command": command}
    log.write(str(box.state), call | {"decision": "deny", "rules": [rule], "reason": reason})


@pytest.fixture(scope="module")
def served():
    with entered_sandbox() as box:
        box.init("claude-code,codex,gemini,cursor,copilot,opencode", {}, "--profile", "standard")
        deny(box, "oldest", "echo needle")
        write_traffic(box.state, SEARCHED * 2 + 400, days=0)  # earlier ones could land in last month's file
        with Server(box) as server:
            yield box, server


def test_the_log_holds_whole_commands_and_every_reason_and_is_searched_as_shown(served, chromium):
    box, server = served
    for number in range(15):
        deny(box, f"Rule{number}", "ls")
    deny(box, "long", f"echo {'x ' * 200}the-end", "Lorimer (a): Drops `Été` for good.\nLorimer (b): A second reason.")
    with visiting(chromium, server) as page:
        page.goto("/activity")
        expect(page.locator(".heat").get_by_role("link", name=re.compile(r"^Rule\d"))).to_have_count(15)
        rows = page.locator("#events tbody tr")
        page.get_by_label("Search").fill("DROPS ÉTÉ for")
        expect(rows).to_have_count(1)
        expect(rows).to_contain_text("A second reason.")
        page.reload()
        expect(rows).to_have_count(1)
        rows.get_by_text("112 more characters").click()
        expect(rows.get_by_text("the-end")).to_be_visible()
        page.goto("/activity?rule=RULE14")
        expect(rows).to_have_count(1)


def test_a_search_says_where_it_stopped(served, chromium):
    with visiting(chromium, served[1]) as page:
        page.goto("/activity?text=needle")
        expect(page.locator("#events")).to_contain_text("The search stopped after 50,000 events")
        page.get_by_role("link", name="Search older events").click()
        expect(page.locator("#events tbody tr")).to_contain_text("echo needle")


def test_the_log_stays_live_with_focus_inside_and_after_a_failure(served, chromium):
    box, server = served
    deny(box, "live", "echo " + "y " * 200)
    with visiting(chromium, server, expected=["ERR_FAILED"]) as page:
        page.goto("/activity?rule=live")
        rows, more = page.locator("#events tbody tr"), page.locator("#events summary")
        more.press("Enter")
        page.route("**/activity/events*", lambda route: route.abort())
        expect(page.locator("#paused")).to_contain_text("Updates are paused")
        page.unroute("**/activity/events*")
        deny(box, "live", "echo next")
        expect(rows).to_have_count(2)
        expect(page.locator("#paused")).to_be_hidden()
        expect(more).to_be_focused()
        expect(page.locator("#events details")).to_have_attribute("open", "")
        rows.first.locator("pre").select_text()
        expect(page.locator("#paused")).to_contain_text("no text is selected")


def test_a_button_is_disabled_while_it_works(served, chromium):
    with visiting(chromium, served[1]) as page:
        page.goto("/switches")
        held, button = [], page.locator("#personal-reset")
        page.route("**/api/flags", lambda route: held.append(route))
        button.click()
        while not held:
            page.evaluate("0")  # lets Playwright deliver the request
        expect(button).to_be_disabled()
        held[0].continue_()
        expect(button).to_be_enabled()
        expect(button).to_be_focused()


def test_the_rules_table_is_searched_and_keeps_its_first_column(served, chromium):
    with visiting(chromium, served[1], viewport={"width": 800, "height": 700}) as page:
        page.goto("/rules")
        names = page.locator("#rules tbody th:visible")
        count, left = names.count(), names.first.bounding_box()["x"]
        assert page.locator("#rules .scroll").evaluate("box => (box.scrollLeft = 300, box.scrollLeft)") > 0
        assert names.first.bounding_box()["x"] == left
        page.get_by_label("Search the rules").fill("SECURITY")
        page.reload()
        expect(page.locator("#rules [role=status]")).to_have_text(re.compile(rf"^[1-3] of {count}$"))
        expect(names.first).to_contain_text("security")


def test_a_plans_findings_and_the_agents_commits_can_all_be_reached(served, chromium):
    box, server = served
    box.lorimer("plan", "new", "checkout", "--type", "feature")
    [tasks] = box.top.glob("**/plans/*checkout/tasks.md")
    tasks.write_text("".join(f"- [ ] Step {n} (R{90 + n})\n" for n in range(9)))
    box.commit()
    for number in range(21):
        agent_commits(box, f"part{number}.py")
    with visiting(chromium, server) as page:
        page.goto("/plans")
        page.get_by_text(re.compile(r"and \d+ more")).click()
        expect(page.get_by_text("R98")).to_be_visible()
        page.goto("/activity")
        expect(page.locator("#commits")).to_contain_text("of 21")
        page.get_by_label("Search").fill("kept")
        page.get_by_role("link", name="Older commits").click()
        expect(page.locator("#commits tbody tr")).to_have_count(1)
        expect(page.get_by_label("Search")).to_have_value("kept")


@pytest.mark.parametrize("options", [["--weekly"], ["--all-projects"]])
def test_the_html_report_has_dates_no_absolute_path_and_fits_a4(served, chromium, options):
    box, _ = served
    usage = {"event": "usage", "host": "codex", "session": "big", "model": "unpriced", "hour": "2026-01-05T12"}
    log.write(str(box.state), usage | dict.fromkeys(("input_tokens", "output_tokens"), 123_456_789_012_345))
    html = box.lorimer("report", *options, "--format", "html").out
    assert str(box.top) not in html and re.search(r"From 2026-01-0\d to \d{4}-\d\d-\d\d", html)
    page = chromium.new_page(viewport={"width": A4_WIDTH, "height": 1000})
    page.set_content(html)
    cut = "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth || b.scrollHeight > b.clientHeight + 2).length"
    assert page.locator(".stat").evaluate_all(cut) == 0
    page.emulate_media(media="print")
    assert page.locator(".card, .scroll").evaluate_all(cut) == 0
    rights = page.locator("main *").evaluate_all("all => all.map(one => one.getBoundingClientRect().right)")
    assert max(rights) <= A4_WIDTH
    page.close()
