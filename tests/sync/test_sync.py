import json
import os
import subprocess
import sys
import time
import tomllib

import pytest
import yaml

from lorimer.core import frontmatter
from lorimer.hosts.table import HOSTS
from tests.support.sandbox import FIVE

SOURCE = {
    ".lorimer/rules/project.md": "Always one\n\nAlways two\n",
    ".lorimer/rules/style.md": "Style rule\n",
    ".lorimer/rules/api.md": '---\ndescription: "API: shape"\npaths: ["*.{ts,tsx}", "/src/*.py"]\n---\nScoped body\n',
    ".lorimer/rules/perf.md": "---\ndescription: Tuning\nload: demand\n---\nDemand body\n",
    ".lorimer/rules/legal.md": "---\nload: manual\n---\nManual body\n",
    ".lorimer/skills/ship/SKILL.md": "---\nname: ship\ndescription: Release\n---\nProcedure body\n",
    ".lorimer/skills/ship/run.sh": "echo ship\n",
    ".lorimer/commands/git/fix.md": "Fix $ARGUMENTS\n",
    ".lorimer/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews\ntools: Read, Grep\n---\nAgent body\n",
    ".lorimer/mcp.json": {
        "mcpServers": {
            "db": {"command": "db", "args": ["x"], "env": {"DB_URL": "${DB_URL}"}},
            "wiki": {"type": "http", "url": "http://127.0.0.1/mcp", "headers": {"Authorization": "Bearer ${T}"}},
        }
    },
}


def synced(box, targets=FIVE, files=None):
    box.write(SOURCE | (files or {}) | {".lorimer/config.toml": f"targets = {json.dumps(targets.split(','))}\n"})
    return box.lorimer("sync", "--apply", "--format", "json").json["findings"]


def meta(box, name):
    return frontmatter.parse(box.read(name)).meta


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_gets_everything_or_is_said_not_to(box, host):
    said = " ".join(finding["message"] for finding in synced(box, host))
    generated = {name: file[0].decode() for name, file in box.tree().items() if not name.startswith(".lorimer/")}
    bodies = {"Scoped": "api", "Demand": "perf", "Manual": "legal", "Procedure": "ship", "Agent": "reviewer"}
    assert sum(text.count("Always one") for text in generated.values()) == 1
    for body, slug in bodies.items():
        assert sum(text.count(f"{body} body") for text in generated.values()) == 1 or slug in said, body
    if host != "plain":
        assert not any("Always one" in text and " body" in text for text in generated.values())
    box.lorimer("sync", "--check")


def test_the_four_ways_of_loading_stay_distinct(box):
    synced(box, "claude-code,cursor,kiro,windsurf,codex,gemini")
    assert "\nglobs: **/*.ts,**/*.tsx,src/*.py\n" in box.read(".cursor/rules/api.mdc")
    assert meta(box, ".cursor/rules/perf.mdc") == {"description": "Tuning", "globs": None, "alwaysApply": False}
    assert meta(box, ".cursor/rules/legal.mdc")["description"] is None
    assert [meta(box, f".kiro/steering/{n}.md")["inclusion"] for n in ("api", "perf", "legal")] == [
        "fileMatch",
        "auto",
        "manual",
    ]
    assert meta(box, ".devin/rules/perf.md")["trigger"] == "model_decision"
    assert meta(box, ".claude/rules/api.md")["paths"] == ["*.{ts,tsx}", "/src/*.py"]
    assert meta(box, ".claude/commands/legal.md")["disable-model-invocation"] is True
    assert "allow_implicit_invocation: false" in box.read(".codex/skills/legal/agents/openai.yaml")
    assert "Fix {{args}}" in tomllib.loads(box.read(".gemini/commands/git/fix.toml"))["prompt"]
    assert "legal" not in box.read("AGENTS.md")


def test_five_agents_get_the_measured_layout(box):
    assert not [finding for finding in synced(box) if finding["check"] == "duplicate"]
    assert box.read("CLAUDE.md") == box.read("AGENTS.md") and box.read("GEMINI.md") == "@./AGENTS.md\n"
    skills = [f".{host}/skills/api/SKILL.md" for host in ("codex", "gemini", "opencode")]
    assert set(box.holding("Scoped body")) == {".claude/rules/api.md", ".lorimer/rules/api.md", *skills}
    assert not box.exists(".github") and "API: shape" in box.read("AGENTS.md")
    assert box.holding(str(box.home)) == box.holding(sys.prefix) == []


def test_a_rule_and_a_skill_of_one_slug_merge_procedure_first(box):
    synced(box, files={".lorimer/rules/ship.md": "---\npaths: [release/]\n---\nShape body\n"})
    for folder in (".codex/skills/ship", ".gemini/skills/ship", ".opencode/skills/ship-rules"):
        text = box.read(f"{folder}/SKILL.md")
        assert text.index("Procedure body") < text.index("Shape body") and box.exists(f"{folder}/run.sh")
    assert "Shape body" not in box.read(".claude/skills/ship/SKILL.md")


def test_variables_and_tool_limits_are_translated_or_reported(box):
    said = [finding["message"] for finding in synced(box, f"{FIVE},cursor") if finding["host"] == "codex"]
    assert tomllib.loads(box.read(".codex/config.toml"))["mcp_servers"] == {
        "db": {"command": "db", "args": ["x"], "env_vars": ["DB_URL"]},
        "wiki": {"url": "http://127.0.0.1/mcp", "bearer_token_env_var": "T"},
    }
    assert json.loads(box.read("opencode.json"))["mcp"]["db"]["environment"] == {"DB_URL": "{env:DB_URL}"}
    assert json.loads(box.read(".cursor/mcp.json"))["mcpServers"]["db"]["env"] == {"DB_URL": "${env:DB_URL}"}
    assert "httpUrl" in json.loads(box.read(".gemini/settings.json"))["mcpServers"]["wiki"]
    assert meta(box, ".gemini/agents/reviewer.md")["tools"] == ["read_file", "grep_search"]
    assert meta(box, ".opencode/agents/reviewer.md")["tools"] == {"*": False, "read": True, "grep": True}
    assert any("read-only" in message for message in said)


def test_the_index_stays_within_codexs_limit_and_loses_no_rule(box):
    rules = {
        f".lorimer/rules/r{n}.md": f"---\ndescription: {'설명 ' * 30}\npaths: [a{n}/]\n---\nBody\n" for n in range(200)
    }
    synced(box, "codex", rules)
    assert 30_000 < len(box.read("AGENTS.md").encode()) <= 32_768
    assert all(f"- r{n}:" in box.read(".agents/rule-index.md") for n in range(200))
    synced(box, "codex", {".lorimer/rules/big.md": "line of text\n" * 3000})
    assert tomllib.loads(box.read(".codex/config.toml"))["project_doc_max_bytes"] >= len(box.read("AGENTS.md").encode())


def test_preview_shows_a_diff_and_writes_nothing(box):
    synced(box)
    box.edit(".lorimer/rules/style.md", "Style rule", "New style")
    before = box.tree(box.top)
    out = box.lorimer("sync").out
    assert "-Style rule\n+New style" in out and "+1" in out and ".lorimer/rules/style.md" in out
    assert "stale" in box.lorimer("sync", "--check", status=1).out
    assert box.tree(box.top) == before


def test_orphans_fail_the_check_and_go_while_the_teams_files_stay(box):
    synced(box, files={".claude/skills/own/SKILL.md": "Theirs\n"})
    (box.repo / ".lorimer/rules/api.md").unlink()
    box.write({".lorimer/mcp.json": {"mcpServers": {}}})
    assert "orphaned" in box.lorimer("sync", "--check", status=1).out
    box.lorimer("sync", "--apply")
    assert box.holding("Scoped body") == box.holding("DB_URL") == [] and not box.exists(".codex/skills/api")
    assert box.read(".claude/skills/own/SKILL.md") == "Theirs\n"


def test_settings_keep_their_order_comments_and_line_ends(box):
    theirs = {
        ".gemini/settings.json": '\ufeff{\r\n\t// theme\r\n\t"ui": {"url": "http://x//y"}, // why\r\n}\r\n',
        ".codex/config.toml": '# top\r\nmodel = "m" # why\r\n\r\n[mcp_servers.own]\r\ncommand = "c"\r\n',
        ".aider.conf.yml": "# notes\nread:\n  - OWN.md # why\nmodel: m\n",
    }
    synced(box, "gemini,codex,aider", theirs)
    assert all(
        "\n" not in box.read(name).replace("\r\n", "") and "DB_URL" in box.read(name) for name in list(theirs)[:2]
    )
    assert yaml.safe_load(box.read(".aider.conf.yml"))["read"] == ["AGENTS.md", "OWN.md"]
    synced(box, "plain")
    assert {name: box.read(name) for name in theirs} == theirs


def test_nothing_is_written_when_only_line_ends_differ(box):
    synced(box)
    box.write({name: file[0].replace(b"\n", b"\r\n") for name, file in box.tree().items() if not name.endswith(".sh")})
    stamps = {name: os.stat(name).st_mtime_ns for name in box.tree()}
    box.lorimer("sync", "--apply")
    assert {name: os.stat(name).st_mtime_ns for name in box.tree()} == stamps


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        (".gemini/settings.json", '{"a": ', 2),
        (".claude/settings.json", '{"hooks": []}', 2),
        (".codex/config.toml", "a = [", 2),
        (".lorimer/rules/bad.md", "---\nload: sometimes\n---\n", 2),
        (".lorimer/rules/bad.md", "---\nfolder: ../..\n---\nx", 2),
        ("AGENTS.md", "Somebody's own\n", 1),
        (".mcp.json", '{"mcpServers": {"db": {"command": "theirs"}}}', 1),
    ],
)
def test_bad_or_foreign_files_stop_everything(box, name, text, status):
    box.write(SOURCE | {name: text, ".lorimer/config.toml": f"targets = {json.dumps(FIVE.split(','))}"})
    before = box.tree()
    assert name in box.lorimer("sync", "--apply", status=status).text
    assert box.tree() == before


def test_a_linked_folder_leads_no_write_outside(box):
    (box.top / "outside").mkdir()
    os.symlink(box.top / "outside", box.repo / ".claude")
    box.write(SOURCE | {".lorimer/config.toml": 'targets = ["claude-code"]'})
    assert "outside the repository" in box.lorimer("sync", "--apply", status=1).out
    assert box.tree(box.top / "outside") == {}


@pytest.mark.parametrize(
    ("name", "old", "new", "source"),
    [
        ("CLAUDE.md", "Always two", "Always EDIT", "rules/project.md"),
        ("AGENTS.md", "Style rule", "Style rule\nEDIT", "rules/style.md"),
        ("GEMINI.md", ".md\n", ".md\nEDIT\n", "rules/notes.md"),
        (".cursor/rules/api.mdc", "src/*.py", "EDIT/*.py", "rules/api.md"),
        (".codex/skills/api/SKILL.md", "Scoped", "EDIT", "rules/api.md"),
        (".claude/skills/ship/SKILL.md", "Release", "EDIT", "skills/ship/SKILL.md"),
        (".agents/skills/ship/run.sh", "ship", "EDIT", "skills/ship/run.sh"),
        (".gemini/commands/git/fix.toml", "Fix", "EDIT", "commands/git/fix.md"),
        (".codex/agents/reviewer.toml", "Agent body", "EDIT", "agents/reviewer.md"),
        (".codex/config.toml", '"x"', '"EDIT"', "mcp.json"),
    ],
)
def test_an_edit_stops_apply_and_adopt_moves_it_into_the_source(box, name, old, new, source):
    synced(box, f"{FIVE},cursor")
    box.edit(name, old, new)
    edited = box.tree()
    box.lorimer("sync", "--check", status=1)
    assert "--adopt" in box.lorimer("sync", "--apply", status=1).out
    assert box.tree() == edited
    box.lorimer("sync", "--adopt")
    assert box.holding("EDIT", box.repo / ".lorimer") == [source] and len(box.holding("EDIT")) > 2
    box.lorimer("sync", "--check")


def test_adopt_merges_separate_edits_and_refuses_clashing_ones(box):
    synced(box)
    box.edit("CLAUDE.md", "Always one", "From Claude")
    box.edit("AGENTS.md", "Always two", "From Codex")
    box.write({"AGENTS.md": box.read("AGENTS.md") + "\nAppended\n", ".lorimer/rules/style.md": "From the source\n"})
    box.lorimer("sync", "--adopt")
    assert all(text in box.read("CLAUDE.md") for text in ("From Claude", "From Codex", "Appended", "From the source"))
    box.edit("CLAUDE.md", "From Claude", "One way")
    box.edit(".lorimer/rules/project.md", "From Claude", "Another way")
    clashing = box.tree()
    box.lorimer("sync", "--adopt", status=1)
    assert box.tree() == clashing
    box.lorimer("sync", "--apply", "--force")
    assert box.holding("One way") == [] and box.holding("One way", box.state)


def test_watch_follows_the_source_through_an_error(box):
    synced(box, "claude-code")
    with subprocess.Popen(
        [sys.executable, "-m", "lorimer", "sync", "--watch"], stderr=subprocess.PIPE, text=True
    ) as watcher:
        try:
            watcher.stderr.readline()
            box.write({".lorimer/rules/style.md": "---\nload: never\n---\n"})
            assert "style.md:2" in watcher.stderr.readline()
            box.write({".lorimer/rules/style.md": "Watched\n"})
            patience = time.monotonic() + 120
            while "Watched" not in box.read("CLAUDE.md") and time.monotonic() < patience:
                time.sleep(0.05)
        finally:
            watcher.terminate()
    assert "Watched" in box.read("CLAUDE.md")


def test_explain_names_each_rules_channel_and_each_hosts_load(box):
    synced(box, files={".claude/rules/theirs.md": "Not ours\n"})
    rules = {
        rule["rule"]: rule["channels"]
        for rule in box.lorimer("explain", "web/new.tsx", "--format", "json").json["rules"]
    }
    assert list(rules) == ["project", "api", "style"]
    assert rules["api"]["copilot"] == [{"file": ".claude/rules/api.md", "when": "path"}]
    assert rules["api"]["codex"] == [{"file": ".codex/skills/api/SKILL.md", "when": "listed"}]
    view = box.lorimer("explain", "--host", "claude-code", "--format", "json").json
    at_start = {file["path"]: file["bytes"] for file in view["files"] if file["when"] == "start"}
    assert at_start == {"CLAUDE.md": len(box.read("CLAUDE.md").encode()), ".claude/rules/theirs.md": 9}
    assert view["always_on"]["bytes"] == sum(at_start.values()) + view["listing"]["bytes"]


@pytest.mark.parametrize("source_changed", [False, True])
def test_adopting_a_server_never_undoes_a_change_in_its_source(box, source_changed):
    box.init("claude-code", {".mcp.json": {"mcpServers": {"a": {"type": "stdio", "command": "old", "args": ["v1"]}}}})
    box.edit(".mcp.json", '"old"', '"new"')
    if source_changed:
        box.edit(".lorimer/mcp.json", "v1", "v2")
    box.lorimer("sync", "--adopt", status=int(source_changed))
    server = json.loads(box.read(".lorimer/mcp.json"))["mcpServers"]["a"]
    assert server == ({"command": "old", "args": ["v2"]} if source_changed else {"command": "new", "args": ["v1"]})


def test_adopting_a_line_keeps_its_import(box):
    box.init(FIVE, {"CLAUDE.md": "See @docs/style.md first.\n", "docs/style.md": "Use tabs.\n"})
    box.edit("AGENTS.md", "first", "before you start")
    box.lorimer("sync", "--adopt")
    assert box.read(".lorimer/rules/project.md") == "See @docs/style.md before you start.\n"
    assert "Use tabs." in box.read("AGENTS.md")


def test_merge_conflicts_reach_neither_the_agents_nor_the_source(box):
    box.init(FIVE, {"CLAUDE.md": "Base\n"})
    box.commit()
    for branch in ("theirs", "ours"):
        box.git("checkout", "-qb", branch, "main")
        box.write({".lorimer/rules/project.md": f"From {branch}\n"})
        box.lorimer("sync", "--apply")
        box.commit()
    assert subprocess.run(["git", "merge", "theirs"], capture_output=True).returncode == 1
    box.git("checkout", "--ours", ".lorimer/lock.json")
    assert "project.md:1: has merge conflicts" in box.lorimer("sync", "--apply", "--force", status=2).err
    box.write({".lorimer/rules/project.md": "From ours\n"})
    assert "CLAUDE.md: has merge conflicts" in box.lorimer("sync", "--adopt", status=1).out
    box.lorimer("sync", "--apply", "--force")
    assert box.holding("<<<<<<<") == []


def test_conflict_markers_in_a_code_fence_are_an_example(box):
    box.init(FIVE, {"CLAUDE.md": "```\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```\n"})
    assert "<<<<<<< ours" in box.read("AGENTS.md")


def test_check_finds_a_generated_file_that_the_lock_has_lost(box):
    box.init("claude-code", {"api/CLAUDE.md": "Folder rule\n"})
    os.rename(box.repo / "api", box.repo / "server")
    box.lorimer("sync", "--apply")
    assert "server/CLAUDE.md" in box.lorimer("sync", "--check", status=1).out
    box.edit(".lorimer/rules/folder-api.md", "folder: api", "folder: server")
    box.lorimer("sync", "--apply")
    box.lorimer("sync", "--check")
    assert not box.exists("api")


def test_explain_finds_the_servers_in_opencodes_other_settings_file(box):
    box.init("opencode", {"opencode.jsonc": '{"mcp": {"ledger": {"type": "local", "command": ["node"]}}}'})
    assert "ledger" in box.lorimer("explain", "--host", "opencode").out
