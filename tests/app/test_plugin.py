import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorimer.app.plugin.context import context_files, length
from lorimer.personal.user_hooks import set_user_hooks
from tests.support.plugin import FORCE_PUSH, HARNESS, LONG, PUSH_TO_RELEASE, build_plugin
from tests.support.sandbox import Answer

TOKEN = "ghp_" + "Zx81kQ4mVb7Lw2Nc9Rt5Yh3Jd6Fs0Ga1Pe8U"


def fire(box, folder, event, **fields):
    """Every answer of the plugin's hooks to one event."""
    groups = json.loads((folder / "hooks/hooks.json").read_text())["hooks"][event]
    payload = {"session_id": "s1", "cwd": str(box.repo), "hook_event_name": event} | fields
    env = {"CLAUDE_PLUGIN_ROOT": str(folder), "CLAUDE_PROJECT_DIR": str(box.repo)}
    return [Answer(box.fire(hook["command"], payload, **env)) for group in groups for hook in group["hooks"]]


def judge(box, folder, command):
    return fire(box, folder, "PreToolUse", tool_name="Bash", tool_input={"command": command})[0]


def write(box, folder, path, content="x\n"):
    arguments = {"file_path": str(box.repo / path), "content": content}
    return fire(box, folder, "PreToolUse", tool_name="Write", tool_input=arguments)[0]


def at_start(box, folder):
    return "".join(answer.context for answer in fire(box, folder, "SessionStart"))


@given(st.lists(st.tuples(st.text("a 가🙂\n", min_size=1, max_size=20), st.integers(1, 3000)), max_size=4))
@pytest.mark.slow
def test_parts_fit_a_hook_and_lose_nothing(shapes):
    texts = [text * times for text, times in shapes]
    files = context_files("always", [("r", "Rule", text) for text in texts])
    for part in {path.split("/")[1] for path in files}:
        assert length("\n".join(text for path, text in files.items() if f"/{part}/" in path)) < 10_000
    carried = "".join(text.partition("\n")[2] for text in files.values())
    assert "".join(carried.split()) == "".join("".join(texts).split())


@pytest.mark.slow
def test_rules_arrive_to_the_letter_unless_the_project_has_that_text(box):
    folder, tone = build_plugin(box), HARNESS[".lorimer/rules/tone.md"]
    assert tone in at_start(box, folder) + "\n" and "MK-API" not in at_start(box, folder)
    box.write({"CLAUDE.md": f"# Ours\n{tone}".replace("\n", "\r\n")})
    assert "MK-ALWAYS" not in at_start(box, folder) and LONG[-1] in at_start(box, folder)


def test_a_launcher_left_by_a_removed_lorimer_counts_as_missing(box):
    folder, launcher = build_plugin(box), box.home / ".local/state/lorimer/hook"
    launcher.write_text(launcher.read_text().replace("main.py", "gone.py"))
    assert "MK-API" in at_start(box, folder)
    shutil.rmtree(launcher.parent)
    assert "acme plugin gives its rules" in fire(box, folder, "SessionStart")[0].notice
    assert not judge(box, folder, FORCE_PUSH).denied


def test_it_tightens_guards_and_a_strange_repository_cannot_loosen_them(box):
    folder = build_plugin(box, {".lorimer/flags.json": {"flags": {"push_guard": False, "lint_gate": True}}})
    assert json.loads((folder / "hooks/policy.json").read_text())["flags"] == {}
    box.commit({".lorimer/config.toml": "", ".lorimer/flags.json": {"flags": {"push_guard": False}}})
    assert all("push_guard" in judge(box, folder, command).reason for command in (FORCE_PUSH, PUSH_TO_RELEASE))
    assert "the rule `web` forbids" in write(box, folder, "web/a.js", "alert(1)\n").reason


@pytest.mark.slow
def test_beside_the_projects_hooks_it_adds_only_the_rules_that_are_missing(box):
    folder = build_plugin(box)
    box.init("claude-code")
    box.commit({".lorimer/rules/api.md": HARNESS[".lorimer/rules/api.md"], ".lorimer/rules/web.md": "Other text.\n"})
    assert not judge(box, folder, FORCE_PUSH).denied and not write(box, folder, "api/a.py").denied
    assert "MK-WEB" in write(box, folder, "web/a.js").reason
    assert [row["decision"] for row in box.log() if row.get("session") == "s1"] == ["deny"]
    (box.repo / ".claude/settings.json").unlink()
    assert judge(box, folder, FORCE_PUSH).denied and write(box, folder, "api/a.py").reason.count("MK-API") == 1


def test_it_leaves_the_guards_to_user_scope_hooks_unless_it_is_stricter(box):
    box.commit()
    set_user_hooks("claude-code", on=True)
    assert judge(box, build_plugin(box), PUSH_TO_RELEASE).denied
    folder = build_plugin(box, {".lorimer/config.toml": ""})
    assert not judge(box, folder, FORCE_PUSH).denied and "MK-API" in write(box, folder, "api/a.py").reason


@pytest.mark.slow
def test_the_standard_profile_has_its_parts_as_skills(box):
    folder = build_plugin(box, {".lorimer/config.toml": 'profile = "standard"\n'})
    assert (folder / "skills/commit/SKILL.md").is_file() and (folder / "agents/code-reviewer.md").is_file()
    assert "skills are called acme:NAME" in at_start(box, folder)


def test_a_rebuild_replaces_only_its_own_files(box):
    box.write(HARNESS)
    first = box.lorimer("plugin", "build", "--name", "team", "--format", "json").json
    box.lorimer("plugin", "build", "--check")
    box.write({"dist/claude-plugin/README.md": "Mine\n"})
    (box.repo / ".lorimer/agents/reviewer.md").unlink()
    box.lorimer("plugin", "build", "--check", status=1)
    second = box.lorimer("plugin", "build", "--format", "json").json
    assert second["name"] == "team" and second["version"] != first["version"]
    assert not box.exists("dist/claude-plugin/agents") and box.read("dist/claude-plugin/README.md") == "Mine\n"
    box.write({"dist/claude-plugin/rules/api.md": "Edited\n", "other/hooks/hooks.json": "{}"})
    before = box.tree()
    assert "rules/api.md" in box.lorimer("plugin", "build", status=1).err
    assert "hooks/hooks.json" in box.lorimer("plugin", "build", "--out", "other", status=1).err
    assert box.tree() == before


@pytest.mark.parametrize(
    "files",
    [
        {".lorimer/rules/tone.md": f"Use {TOKEN}\n"},
        {".lorimer/skills/release/go.sh": f"T={TOKEN}\n".encode("utf-16")},
        {".lorimer/mcp.json": {"mcpServers": {"a": {"command": "a", "env": {"DB_PASSWORD": "tr0ub4dor"}}}}},
    ],
)
def test_a_secret_stops_the_build(box, files):
    box.write(HARNESS | files)
    result = box.lorimer("plugin", "build", status=2)
    assert next(iter(files)) in result.err and TOKEN not in result.text and not box.exists("dist")


def test_private_files_and_servers_of_this_repository_are_left_out(box):
    servers = {"mcpServers": {"own": {"command": "node", "args": ["tools/s.js"]}, "far": {"command": "far"}}}
    private = {".lorimer/skills/release/.env": "MK-PRIVATE", ".lorimer/skills/release/my.txt": "MK-PRIVATE"}
    box.write(HARNESS | private | {".gitignore": "my.txt\n", "tools/s.js": "", ".lorimer/mcp.json": servers})
    assert box.lorimer("plugin", "build").out.count("left out") == 3
    assert not box.holding("MK-PRIVATE", box.repo / "dist")
    assert list(json.loads(box.read("dist/claude-plugin/.mcp.json"))["mcpServers"]) == ["far"]


@pytest.mark.parametrize("args", [["--out", "."], ["--out", ".lorimer/x"], ["--name", "A b"], ["--version", "one"]])
def test_bad_usage_writes_nothing(box, args):
    box.write(HARNESS)
    before = box.tree()
    box.lorimer("plugin", "build", *args, status=2)
    assert box.tree() == before


def test_an_export_in_the_repository_disturbs_neither_sync_nor_the_audit(box):
    box.init("claude-code")
    box.write({name: text for name, text in HARNESS.items() if "config" not in name} | {"api/a.py": "", "web/a": ""})
    box.lorimer("sync", "--apply")
    before = box.lorimer("audit", "--format", "json").json["documents"]
    box.lorimer("plugin", "build")
    assert box.lorimer("sync", "--check", "--format", "json").json["findings"] == []
    assert box.lorimer("audit", "--format", "json").json["documents"] == before
