import pytest

from tests.audit.samples import errors, report


def test_what_rests_on_this_machine_is_never_a_safe_fix(box):
    box.write({"claude_desktop_config.json": {"mcpServers": {"a": {"command": "git21"}}}})
    [finding] = report(box, "--fix")["findings"]
    assert (finding["severity"], finding["fix"]["safe"]) == ("advice", False)
    assert errors(box) == [] and report(box, "--portable")["findings"][0]["fix"] is None
    box.lorimer("audit", "--fix", "--unsafe")
    assert '"git"' in box.read("claude_desktop_config.json")


@pytest.mark.parametrize(("folder", "count"), [("templates/go/", 0), ("", 2)])
def test_a_templates_servers_are_for_its_copies_to_provide(box, folder, count):
    servers = {"a": {"command": "no-such-program"}, "b": {"command": "sh", "args": []}, "c": {"command": "path/to/run"}}
    box.commit({"CLAUDE.md": "Hello.\n", f"{folder}.mcp.json": {"mcpServers": servers}})
    assert len(report(box)["findings"]) == count
