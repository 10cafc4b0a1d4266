"""`sync --user`: one person's own skills, commands, subagents and servers reach all their agents."""

import json
import os
import tomllib

import pytest

from lorimer.source.model import SourceScope
from lorimer.sync.reconcile import Conflict

OWN = ".config/lorimer"
SKILL = "---\nname: notes\ndescription: Use for notes\n---\nRun ${CLAUDE_SKILL_DIR}/take.sh once.\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
CLAUDE_JSON = '{\n  "numStartups": 3,\n  "mcpServers": {}\n}\n'
SOURCE = {
    f"{OWN}/skills/notes/SKILL.md": SKILL,
    f"{OWN}/commands/greet.md": "Greet $0.\n",
    f"{OWN}/agents/reader.md": "---\ndescription: Reads\ntools: Read\n---\nRead it.\n",
    f"{OWN}/mcp.json": {"mcpServers": {"docs": {"command": "docs-server"}}},
    f"{OWN}/rules/tone.md": "Be brief.\n",
}


@pytest.fixture
def home(box):
    """With the folders of five agents, two of them with settings of the person's own."""
    for folder in (".claude", ".gemini", ".copilot", ".config/opencode"):
        (box.home / folder).mkdir(parents=True)
    box.write({".claude.json": CLAUDE_JSON, ".codex/config.toml": 'model = "mine"  # kept\n\n\n'}, box.home)
    return box.home


def everything(box):
    """The files and folders at home, without Lorimer's state."""
    folders = {str(path.relative_to(box.home)): None for path in box.home.rglob("*") if path.is_dir()}
    return {k: v for k, v in (folders | box.tree(box.home)).items() if not k.startswith((".local", "projects"))}


def test_the_source_reaches_every_agent_only_when_applied_and_goes_without_a_trace(box, home):
    box.write(SOURCE, home)
    before = everything(box)
    preview = box.lorimer("sync", "--user").out
    assert "+++ b/.gemini/commands/greet.toml" in preview and "lorimer sync --user --apply" in preview
    box.lorimer("sync", "--user", "--check", status=1)
    assert everything(box) == before
    box.lorimer("sync", "--user", "--apply")
    box.lorimer("sync", "--user", "--check")
    assert "Run ~/.agents/skills/notes/take.sh" in (home / ".agents/skills/notes/SKILL.md").read_text()
    assert "Greet $1." in (home / ".config/opencode/commands/greet.md").read_text()
    written = ".claude/skills/notes/SKILL.md .claude/commands/greet.md .copilot/agents/reader.agent.md"
    assert all((home / path).is_file() for path in written.split())
    settings = ".claude.json .codex/config.toml .config/opencode/opencode.json .copilot/mcp-config.json"
    assert set(box.holding("docs-server", home)) == {*settings.split(), ".gemini/settings.json", f"{OWN}/mcp.json"}
    assert box.holding("Be brief", home) == [f"{OWN}/rules/tone.md"] and box.tree() == {}
    assert not (home / ".lorimer").exists() and not (home / ".copilot/mcp-config.json").stat().st_mode & 0o077
    box.lorimer("uninstall", "--user")
    assert everything(box) == before


def test_a_projects_sync_leaves_them_alone(box, home):
    box.write(SOURCE, home)
    before = everything(box)
    box.init("claude-code,codex")
    box.lorimer("sync", "--apply")
    assert everything(box) == before and not box.holding("notes")


def test_what_one_agent_has_stays_its_source(box, home):
    mine = {".claude/skills/notes/SKILL.md": SKILL, ".claude/skills/notes/.env": "A=1\n"}
    mine[".codex/skills/.system/bundled/SKILL.md"] = "---\nname: bundled\n---\nTheirs\n"
    mine[".claude.json"] = {"mcpServers": {"docs": {"command": "d"}, "hub": {"command": "h", "env": {"TOKEN": TOKEN}}}}
    box.write(mine, home)
    before = everything(box)
    said = box.lorimer("sync", "--user").out + box.lorimer("sync", "--user", "--apply").out
    assert "literal secret" in said and TOKEN not in said and box.holding(TOKEN, home) == [".claude.json"]
    assert list(tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]) == ["docs"]
    assert os.listdir(home / ".agents/skills") == ["notes"] and os.listdir(home / ".agents/skills/notes") == [
        "SKILL.md"
    ]
    assert all(everything(box)[name] == before[name] for name in mine)
    box.write({".claude/skills/notes/SKILL.md": SKILL.replace("once", "twice")}, home)
    box.lorimer("sync", "--user", "--apply")
    assert "twice" in (home / ".agents/skills/notes/SKILL.md").read_text()
    (home / ".claude/skills/notes/SKILL.md").unlink()
    box.lorimer("sync", "--user", "--apply")
    assert not (home / ".agents").exists()


def test_an_edit_is_never_lost(box, home):
    box.write(SOURCE, home)
    box.lorimer("sync", "--user", "--apply")
    copy = home / ".agents/skills/notes/SKILL.md"
    copy.write_text(copy.read_text().replace("once", "twice"))
    assert "lorimer sync --user --adopt" in " ".join(box.lorimer("sync", "--user", "--apply", status=1).out.split())
    box.lorimer("uninstall", "--user", status=1)
    box.lorimer("sync", "--user", "--adopt")
    assert (home / OWN / "skills/notes/SKILL.md").read_text() == SKILL.replace("once", "twice")
    copy.write_text("Mine now\n")
    aside = box.lorimer("uninstall", "--user", "--yes", "--format", "json").json["set_aside"]
    assert (home / aside / ".agents/skills/notes/SKILL.md").read_text() == "Mine now\n"


def test_a_servers_edit_goes_back_and_the_agents_own_changes_stay(box, home):
    box.write(SOURCE, home)
    box.lorimer("sync", "--user", "--apply")
    file = home / ".claude.json"
    file.write_text(file.read_text().replace("docs-server", "docs-2").replace(": 3", ": 4"))
    box.lorimer("sync", "--user", "--adopt")
    assert "docs-2" in (home / OWN / "mcp.json").read_text()
    box.lorimer("uninstall", "--user")
    assert json.loads(file.read_text()) == {"numStartups": 4}


def test_a_persons_file_of_the_same_name_is_not_replaced(box, home):
    box.write(SOURCE | {".claude/commands/greet.md": "My own greeting.\n"}, home)
    box.lorimer("sync", "--user", "--apply")
    box.lorimer("uninstall", "--user")
    assert (home / ".claude/commands/greet.md").read_text() == "My own greeting.\n"


def test_settings_choose_the_agents_and_what_stays(box, home):
    config = 'targets = ["claude-code", "kimi"]\n[source]\nplaces = ["!.claude/skills/private"]\n'
    box.write({f"{OWN}/config.toml": config, ".claude/skills/private/SKILL.md": SKILL} | SOURCE, home)
    box.lorimer("sync", "--user", "--apply")
    assert (home / ".kimi-code/mcp.json").exists() and not (home / ".gemini/commands").exists()
    assert os.listdir(home / ".agents/skills") == ["notes"]


def test_moved_folders_and_dotfile_links_are_followed(box, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.top / "claude"))
    box.write(SOURCE | {"dotfiles/gemini.json": "{}\n"}, home)
    (box.top / "claude").mkdir()
    (home / ".gemini/settings.json").symlink_to(home / "dotfiles/gemini.json")
    box.lorimer("sync", "--user", "--apply")
    assert (box.top / "claude/skills/notes/SKILL.md").exists() and "docs" in (
        box.top / "claude/.claude.json"
    ).read_text()
    assert (home / ".gemini/settings.json").is_symlink() and "docs" in (home / "dotfiles/gemini.json").read_text()
    box.lorimer("uninstall", "--user")
    assert (home / "dotfiles/gemini.json").read_text() == "{}\n" and os.listdir(box.top / "claude") == []


def test_with_nothing_of_ones_own_nothing_is_written(box, home):
    assert box.lorimer("sync", "--user", "--apply", "--format", "json").json["changes"] == []


def test_settings_that_cannot_be_read_stop_it(box, home):
    box.write(SOURCE | {".gemini/settings.json": "{ broken"}, home)
    before = everything(box)
    assert ".gemini/settings.json:1" in box.lorimer("sync", "--user", "--apply", status=2).err
    assert everything(box) == before


def test_remedies_name_the_command_and_the_settings_of_this_scope():
    scope = SourceScope("lorimer sync --user", "~/config.toml", has_init=False)
    remedies = {kind: Conflict(kind, "a.md", "").finding(scope).remedy for kind in ("edited", "foreign")}
    assert remedies["edited"].startswith("`lorimer sync --user --adopt` moves")
    assert remedies["foreign"] == "`sync.keep` in ~/config.toml leaves it alone."
