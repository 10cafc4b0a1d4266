import json
import os
import re
import shutil

import pytest

from lorimer.hosts.table import HOSTS
from tests.support.sandbox import FIVE
from tests.support.team_repo import make_team_repo

TOKEN = "ghp_" + "k3Zq8Lw1" * 4 + "Ab9c"


def tokens(box, prefix=""):
    files = (file[0] for name, file in box.tree().items() if name.startswith(prefix) and isinstance(file, tuple))
    return {token for data in files for token in re.findall(rb"MK-[A-Z0-9-]+", data)}


@pytest.mark.parametrize("targets", [None, FIVE, "claude-code", ",".join(HOSTS)])
@pytest.mark.parametrize("untidy", [False, True])
@pytest.mark.slow
def test_a_team_repository_is_adopted_whole_and_restored(box, untidy, targets):
    make_team_repo(box.repo, untidy=untidy)
    box.commit()
    before, had = box.tree(), tokens(box)
    box.lorimer("init", "--yes", *(["--targets", targets] if targets else []))
    assert tokens(box) == had
    assert {token for token in had if b"STD" in token} <= tokens(box, ".lorimer/")
    after = box.tree()
    box.lorimer("sync", "--check")
    box.lorimer("init", "--yes")
    assert box.tree() == after
    box.lorimer("uninstall", "--restore")
    assert box.tree() == before
    assert box.git("status", "--porcelain", "--ignored") == ""


def test_targets_are_detected_and_copilots_instructions_select_github(box):
    make_team_repo(box.repo)
    found = box.lorimer("init", "--dry-run", "--format", "json").json
    assert set(found["targets"]) == {"claude-code", "codex", "cursor", "copilot", "copilot-github"}
    assert any(f["check"] == "duplicate" and f["host"] == "copilot" for f in found["findings"])


def test_nothing_is_written_without_consent(box):
    box.write({"CLAUDE.md": "Hello\n"})
    before = box.tree(box.top)
    box.lorimer("init", "--dry-run")
    assert "--yes" in box.lorimer("init", status=2).err
    assert "`codex`" in box.lorimer("init", "--yes", "--targets", "codx", status=2).err
    assert box.tree(box.top) == before
    box.init()
    assert not (box.home / ".claude").exists() and not (box.home / ".gemini").exists()


def test_an_empty_repository_gets_a_useful_start(box):
    box.write({"package.json": {"scripts": {"test": "vitest"}}, "pnpm-lock.yaml": ""})
    box.lorimer("init", "--yes")
    assert "`pnpm run test`" in box.read("AGENTS.md")


def test_copies_merge_and_conflicts_keep_both_sides(box):
    shared = "## Build\n\nRun make.\n\n"
    files = {
        "CLAUDE.md": f"# Claude\n\n{shared}## Style\n\nTabs, always and everywhere.\n",
        "AGENTS.md": f"# Agents\n\n{shared}## Style\n\nSpaces.\n",
        "GEMINI.md": "@AGENTS.md\n",
        ".claude/rules/a.md": "---\npaths: [src/*.ts]\n---\nSame\n",
        ".cursor/rules/b.mdc": "---\r\ndescription: About\r\nglobs: src/*.ts\r\n---\r\nSame\r\n",
    }
    assert "both are kept" in box.init(FIVE, files).out
    text = box.read("AGENTS.md")
    assert [text.count(part) for part in ("Run make.", "Tabs,", "Spaces.")] == [1, 1, 1]
    assert box.holding("Same", box.repo / ".lorimer") == ["rules/a.md"]
    assert "About" in box.read(".lorimer/rules/a.md")


def test_a_second_import_adds_to_the_first(box):
    box.init("claude-code,cursor", {"CLAUDE.md": "First\n", ".mcp.json": {"mcpServers": {"a": {"command": "a"}}}})
    box.edit(".lorimer/rules/project.md", "First", "Edited")
    box.edit(".cursor/mcp.json", '"mcpServers": {', '"mcpServers": {"b": {"command": "b"},')
    box.init("claude-code,cursor", {".cursor/rules/new.mdc": "---\nalwaysApply: true\n---\nSecond\n"})
    assert [word in box.read("CLAUDE.md") for word in ("First", "Edited", "Second")] == [False, True, True]
    assert set(json.loads(box.read(".mcp.json"))["mcpServers"]) == {"a", "b"}


@pytest.mark.parametrize(
    "server",
    [
        {"command": "x", "env": {"GITHUB_TOKEN": TOKEN}},
        {"command": "x", "args": ["--api-key", "hunter2-hunter2"]},
        {"command": "x", "args": ["postgres://app:hunter2-hunter2@db/shop"]},
        {"type": "http", "url": "http://127.0.0.1/mcp", "headers": {"Authorization": f"Bearer {TOKEN}"}},
        {"type": "http", "url": "http://127.0.0.1/mcp?api_key=hunter2-hunter2"},
    ],
)
def test_a_literal_secret_is_copied_nowhere(box, server):
    secret = TOKEN if TOKEN in json.dumps(server) else "hunter2-hunter2"
    box.commit(
        {".mcp.json": {"mcpServers": {"s": server}}, ".cursor/mcp.json": {"mcpServers": {"o": {"command": "o"}}}}
    )
    assert secret not in box.init().text + box.lorimer("sync").text
    assert box.holding(secret, box.top) == ["home/projects/shop/.mcp.json"]
    assert secret not in str(next(box.state.glob("worktrees/*/restore.json")).read_bytes())
    box.lorimer("uninstall", "--restore")
    assert box.git("status", "--porcelain") == ""


def test_what_cannot_be_imported_is_left_alone_and_listed(box):
    box.write({"outside.md": "Private\n"}, box.top)
    os.symlink(box.top / "outside.md", box.repo / "GEMINI.md")
    files = {
        "CLAUDE.md": "규칙\n".encode("cp949"),
        "AGENTS.md": "Shared\n",
        "CLAUDE.local.md": "Mine\n",
        ".gitignore": ".claude/rules/mine.md\n",
        ".claude/rules/mine.md": "Mine\n",
        "tests/fixtures/CLAUDE.md": "Fixture\n",
    }
    box.write(files)
    before = box.tree()
    left = box.init(FIVE, {}, "--format", "json").json["left_alone"]
    assert set(left) == {"GEMINI.md", *files} - {"AGENTS.md", ".gitignore"}
    assert all(box.tree()[name] == before[name] for name in left)
    assert box.holding("Private") == [] and (box.top / "outside.md").read_text() == "Private\n"
    box.lorimer("sync", "--check")


@pytest.mark.parametrize(
    ("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md"), ("GEMINI.md", "AGENTS.md")]
)
def test_links_between_instruction_files_stay(box, link, target):
    box.write({target: "Once\n"})
    os.symlink(target, box.repo / link)
    box.init()
    assert os.readlink(box.repo / link) == target
    assert box.read("CLAUDE.md").count("Once") == box.read("AGENTS.md").count("Once") == 1
    box.lorimer("sync", "--check")


def test_a_link_that_windows_made_a_text_file_stays(box):
    box.write({"AGENTS.md": "Once\n"})
    os.symlink("AGENTS.md", box.repo / "CLAUDE.md")
    box.commit()
    box.git("config", "core.symlinks", "false")
    (box.repo / "CLAUDE.md").unlink()
    box.init(FIVE, {"CLAUDE.md": "AGENTS.md"})
    assert box.read("CLAUDE.md") == "AGENTS.md"
    assert box.read(".lorimer/rules/project.md") == "Once\n"


def test_a_file_can_become_a_folder_and_come_back(box):
    box.commit({".clinerules": "Old style\n", ".claude/rules/a.md": "---\npaths: [src/]\n---\nScoped\n"})
    box.init("cline,claude-code")
    assert "Scoped" in box.read(".clinerules/a.md") and "Old style" in box.read("AGENTS.md")
    box.lorimer("uninstall", "--restore")
    assert box.git("status", "--porcelain") == ""


def test_uninstall_leaves_ordinary_files_and_init_can_return(box):
    theirs = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    box.init(
        FIVE,
        {"CLAUDE.md": "Rule\n", ".claude/rules/a.md": "---\npaths: [a/]\n---\nA\n", ".claude/settings.json": theirs},
    )
    installed = box.tree()
    box.lorimer("uninstall")
    assert json.loads(box.read(".claude/settings.json")) == theirs
    assert box.read("CLAUDE.md").startswith("Rule\n")
    assert box.holding("lorimer/hook") == box.holding("Generated by Lorimer") == []
    box.lorimer("init", "--yes")
    assert box.tree() == installed


@pytest.mark.parametrize("name", [".lorimer/rules/project.md", ".lorimer/rules/new.md", "CLAUDE.md", ".mcp.json"])
def test_restore_refuses_to_drop_later_edits_unasked(box, name):
    box.commit({"CLAUDE.md": "Rule\n", ".cursor/mcp.json": {"mcpServers": {"a": {"command": "a"}}}})
    box.init()
    old = box.read(name) if box.exists(name) else ""
    box.write({name: old.replace("{", '{"later": 1,', 1) if name.endswith("json") else old + "later\n"})
    box.edit(".lorimer/mcp.json", '"a"\n', '"b"\n')
    box.lorimer("sync", "--apply", status=None)
    edited = box.tree()
    assert name in box.lorimer("uninstall", "--restore", status=1).err
    assert box.tree() == edited
    box.lorimer("uninstall", "--restore", "--yes")
    assert box.git("status", "--porcelain") == ""
    assert any(path.endswith(name) for path in box.holding("later", box.state / "set-aside"))


@pytest.mark.parametrize(("targets", "is_said"), [("claude-code,codex", True), ("claude-code,cursor", False)])
def test_an_agent_in_use_that_is_not_asked_for_is_named_once(box, targets, is_said):
    box.commit({".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nRule\n"})
    command = ("init", "--in-place", "--targets", targets, "--yes")
    said = box.lorimer(*command).out
    assert ("cursor: is not a target, so it gets no guards (found .cursor/rules/a.mdc)" in said) == is_said
    assert (f"`lorimer init --targets {targets},cursor`" in said) == is_said
    assert "is not a target" not in box.lorimer(*command).out


def test_a_kept_file_is_neither_imported_nor_removed(box):
    box.init("claude-code,codex", {"CLAUDE.md": "규칙\n".encode("cp949"), "AGENTS.md": "Shared\n"})
    assert "sync.keep" in box.init("claude-code,codex", {"CLAUDE.md": "규칙\n"}).out
    assert box.holding("규칙") == ["CLAUDE.md"]
    box.edit(".lorimer/config.toml", '"CLAUDE.md",', "")
    box.lorimer("init", "--yes")
    assert "규칙" in box.read("AGENTS.md")


def test_a_file_kept_after_its_import_stays_when_its_agent_becomes_a_target(box):
    box.init("codex", {".cursorrules": "Mine\n"})
    box.write({".lorimer/config.toml": 'targets = ["cursor"]\nsync.keep = [".cursorrules"]\n'})
    box.lorimer("sync", "--apply")
    assert box.read(".cursorrules") == "Mine\n"


def test_a_project_inside_another_is_left_to_itself(box):
    box.write({"app/.lorimer/config.toml": 'targets = ["claude-code"]\n', "app/.lorimer/rules/a.md": "Inner\n"})
    box.lorimer("sync", "app", "--apply")
    inner = box.tree(box.repo / "app")
    assert "Lorimer project in app" in box.init(FIVE, {"CLAUDE.md": "Outer\n"}).out
    assert box.tree(box.repo / "app") == inner
    box.lorimer("sync", "--check")


def test_restore_refuses_to_drop_an_edit_that_a_second_init_imported(box):
    box.init("claude-code", {"CLAUDE.md": "Rule\n"})
    box.lorimer("uninstall")
    box.init("claude-code", {"CLAUDE.md": "Written later\n"})
    box.lorimer("uninstall", "--restore", status=1)
    box.lorimer("uninstall", "--restore", "--yes")
    assert box.holding("Written later", box.state / "set-aside")


@pytest.mark.parametrize("path", ["vendor/kit/AGENTS.md", ".cursor/rules/style.md", ".claude/agents/README.md"])
def test_an_import_of_a_file_that_is_left_alone_still_arrives(box, path):
    box.init(FIVE, {"CLAUDE.md": f"Follow @{path}\n", path: "Imported text\n"})
    assert "Imported text" in box.read("AGENTS.md")
    box.lorimer("sync", "--check")


@pytest.mark.parametrize("name", ["SKILL.md", "notes.md"])
def test_an_import_of_a_generated_skill_file_stays_an_import(box, name):
    line = f"Follow @.claude/skills/a/{name}"
    files = {"CLAUDE.md": line, ".claude/skills/a/SKILL.md": "Steps\n", ".claude/skills/a/notes.md": "Notes\n"}
    assert "only agents that follow imports" in box.init(FIVE, files).out
    box.write({f".lorimer/skills/a/{name}": "Changed\n"})
    box.lorimer("sync", "--apply")
    box.lorimer("sync", "--check")
    assert line in box.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("path", "head", "reported"),
    [
        ("api/AGENTS.md", "", True),
        (".cursor/rules/a.mdc", "---\nglobs: src/**\n---\n", True),
        (".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n", False),
    ],
)
def test_an_imported_rule_that_now_loads_less_often_is_reported(box, path, head, reported):
    out = box.init(FIVE, {"web/CLAUDE.md": f"Follow @../{path}\n", path: head + "Text\n"}).out
    assert ("load: always" in out) == reported


@pytest.mark.parametrize(
    ("path", "head"), [("api/AGENTS.md", ""), (".cursor/rules/a.mdc", "---\nglobs: src/**\n---\n")]
)
def test_what_the_root_file_imported_still_reaches_every_session(box, path, head):
    box.init(FIVE, {"CLAUDE.md": f"Follow @{path}\n", path: head + "MK-IMPORTED\n"})
    assert "MK-IMPORTED" in box.read("CLAUDE.md")


def test_replacing_a_link_to_a_document_is_reported(box):
    box.write({"docs/guide.md": "Guide\n"})
    os.symlink("docs/guide.md", box.repo / "CLAUDE.md")
    assert "is a link to docs/guide.md" in box.init().out
    assert box.read("docs/guide.md") == "Guide\n"


@pytest.mark.parametrize("leave", ["uninstall", "delete"])
def test_a_returning_init_keeps_additions_and_writes_one_index(box, leave):
    box.init(FIVE, {"CLAUDE.md": "# Shop\n\nRule\n", ".claude/rules/a.md": "---\npaths: [a/]\n---\nScoped\n"})
    if leave == "uninstall":
        box.lorimer("uninstall")
    else:
        shutil.rmtree(box.repo / ".lorimer")
    box.init(FIVE, {"AGENTS.md": box.read("AGENTS.md") + "- Note: added later\n"})
    text = box.read("CLAUDE.md")
    assert [text.count(part) for part in ("- Note: added later", "## Rules to read", "- a: ")] == [1, 1, 1]


def test_a_source_file_that_git_ignores_is_reported(box):
    files = {".gitignore": "mcp.json\n", ".mcp.json": {"mcpServers": {"a": {"command": "a"}}}}
    assert "git ignores 1 source file (.lorimer/mcp.json)" in box.init("claude-code", files).out


@pytest.mark.parametrize("head", ["", "---\npaths: [a/]\n---\n\n"])
@pytest.mark.parametrize("line", ["WARNING: never push", "주의: 배포 금지", "last but not least: ask"])
def test_a_sentence_between_two_rules_is_not_frontmatter(box, head, line):
    box.init("claude-code", {".claude/rules/a.md": f"{head}---\n{line}\n---\nRest\n"})
    assert f"-->\n---\n{line}\n---\nRest" in box.read(".claude/rules/a.md" if head else "CLAUDE.md")


def test_frontmatter_of_an_instruction_file_is_reported(box):
    assert "(`owner`)" in box.init(FIVE, {"AGENTS.md": "---\nowner: shop\n---\nRule\n"}).out


def test_files_that_are_not_imported_are_listed_at_any_depth(box):
    left = ["api/AGENTS.override.md", ".claude/output-styles/a.md", ".claude/skills/a/.env"]
    files = dict.fromkeys(left, "Unread\n") | {".claude/skills/a/SKILL.md": "Steps\n"}
    assert set(box.init(FIVE, files, "--format", "json").json["left_alone"]) == set(left)
    assert box.holding("Unread") == sorted(left)


def test_a_skill_that_moves_or_becomes_a_rule_is_reported(box):
    files = {"api/.claude/skills/a/SKILL.md": "A\n", ".claude/skills/b/SKILL.md": "B\n", ".claude/rules/c.md": "B\n"}
    out = box.init(FIVE, files).out
    assert "api/.claude/skills: is copied to the top" in out and "b/SKILL.md: has the text of .claude/rules/c.md" in out


def test_two_spellings_of_one_file_are_one_file(box):
    box.write({"claude.md": "Rule\n", ".git/info/exclude": "CLAUDE.md\n"})
    box.git("add", "-f", "claude.md")
    if not box.exists("CLAUDE.md"):  # as a file system that ignores case shows it
        os.link(box.repo / "claude.md", box.repo / "CLAUDE.md")
    box.init("claude-code")
    assert box.read("CLAUDE.md") == "<!-- Generated by Lorimer from .lorimer/rules/project.md -->\nRule\n"
    box.lorimer("sync", "--check")


def test_deleting_the_source_and_starting_again_makes_no_copies(box):
    files = {
        "api/CLAUDE.md": "Folder text\n",
        ".claude/rules/ship.md": "---\npaths: [a/]\n---\nRule text\n",
        ".claude/skills/ship/SKILL.md": "Skill text\n",
        ".claude/skills/ship/run.sh": "Script text\n",
        ".claude/commands/fix.md": "Command text\n",
    }
    box.init(f"{FIVE},copilot-github", files)
    shutil.rmtree(box.repo / ".lorimer")
    box.init(f"{FIVE},copilot-github")
    for kind in ("Folder", "Rule", "Skill", "Script", "Command"):
        assert len(box.holding(f"{kind} text", box.repo / ".lorimer")) == 1, kind
    box.lorimer("sync", "--check")


def test_instructions_imported_from_a_tools_folder_stay_always_on(box):
    box.init(FIVE, {"CLAUDE.md": "# Shop\n@./.tasks/CLAUDE.md\n", ".tasks/CLAUDE.md": "Task text\n"})
    assert box.holding("Task text") == [".lorimer/rules/folder-tasks.md", "AGENTS.md", "CLAUDE.md"]


def test_one_persons_ignored_file_does_not_cost_the_team_its_output(box):
    box.write({".git/info/exclude": "CLAUDE.md\n"})
    box.init("claude-code,codex", {"CLAUDE.md": "Mine\n", "AGENTS.md": "Shared\n"})
    assert box.read("CLAUDE.md") == "Mine\n" and "keep" not in box.read(".lorimer/config.toml")
    box.lorimer("sync", "--check")


def test_workflows_and_chat_modes_are_imported_and_stay(box):
    files = {".windsurf/workflows/ship.md": "Ship it\n", ".github/chatmodes/plan.chatmode.md": "Plan it\n"}
    box.init("claude-code", files)
    assert "Ship it" in box.read(".claude/commands/ship.md") and "Plan it" in box.read(".claude/agents/plan.md")
    assert {name: box.read(name) for name in files} == files


def test_starting_over_still_restores_the_first_bytes(box):
    box.commit({"CLAUDE.md": "Rule\n", ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nOther\n"})
    box.init("claude-code,cursor")
    shutil.rmtree(box.repo / ".lorimer")
    box.init("claude-code,cursor")
    box.lorimer("uninstall", "--restore", "--yes")
    assert box.git("status", "--porcelain") == ""


CONTINUE_SERVERS = """name: Team servers
version: 0.0.1
schema: v1
mcpServers:
  - name: Issue tracker
    command: node
    args: [tracker.js]
    env:
      TOKEN: ${{ secrets.TRACKER_TOKEN }}
  - name: wiki
    type: streamable-http
    url: http://127.0.0.1/mcp
    requestOptions:
      headers:
        X-Team: shop
"""


def test_continues_servers_are_imported_and_their_file_is_replaced(box):
    box.init("claude-code,continue", {".continue/mcpServers/team.yaml": CONTINUE_SERVERS})
    assert json.loads(box.read(".mcp.json"))["mcpServers"] == {
        "issue-tracker": {"command": "node", "args": ["tracker.js"], "env": {"TOKEN": "${TRACKER_TOKEN}"}},
        "wiki": {"type": "http", "url": "http://127.0.0.1/mcp", "headers": {"X-Team": "shop"}},
    }
    assert "${{ secrets.TRACKER_TOKEN }}" in box.read(".continue/mcpServers/issue-tracker.yaml")
    assert not box.exists(".continue/mcpServers/team.yaml")
    before = box.tree()
    box.lorimer("init", "--yes")
    assert box.tree() == before
    box.lorimer("uninstall", "--restore", "--yes")
    assert box.read(".continue/mcpServers/team.yaml") == CONTINUE_SERVERS


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("${{ secrets.TRACKER_TOKEN }}", "Hunter2hunter"),
        ("secrets.", "inputs."),
        ("schema: v1", "rules: [Be brief]"),
        ("node", "node # pinned"),
        ("- name: wiki", "- uses: acme/wiki"),
        ("[tracker.js]", "[tracker.js"),
    ],
)
def test_a_continue_file_that_the_source_cannot_hold_whole_is_left(box, old, new):
    box.write({".continue/mcpServers/wiki.yaml": (text := CONTINUE_SERVERS.replace(old, new))})
    assert ".continue/mcpServers/wiki.yaml" in box.lorimer("init", "--yes").out
    assert box.read(".continue/mcpServers/wiki.yaml") == text and not box.exists(".lorimer/mcp.json")
