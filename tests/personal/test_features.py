"""The user-scope features: a person's settings, and what the hooks say."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from lorimer.core.project import Project
from lorimer.hook.flags import Flags
from lorimer.hosts import adapter
from lorimer.personal import user_hooks
from lorimer.personal.places import worktree_home
from lorimer.personal.statuses import session_statuses
from tests.support.sandbox import FIVE, Answer

RULES = ".config/lorimer/rules"
SETTINGS = (".claude/settings.json", ".gemini/settings.json", ".codex/hooks.json")
THEIRS = {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "PreToolUse": []}
SAVED = [
    None,
    b"",
    b"{}",
    b"{ }\n\n",
    b"// only a comment",
    b'{"model":"opus","hooks":{ },"permissions":{"allow":[\n]}}',
    b'\xef\xbb\xbf{\r\n\t"a": 1, // why\r\n\t"hooks": {\r\n\t\t// none yet\r\n\t},\r\n}',
    '{\n  "이름": "값" // 주석\n}\n'.encode("utf-16"),
    json.dumps({"hooks": THEIRS, "permissions": {"allow": ["Bash(ls)"]}, "context": {}}, indent=4).encode(),
    json.dumps({"hooks": THEIRS}).encode(),
]


def settings(box):
    own = (".local", "projects", ".config/lorimer/templates")
    files = {name: data for name, data in box.tree(box.home).items() if not name.startswith(own)}
    return files, sorted(path.name for path in box.home.glob(".c[lo][adp]*")), (box.home / ".config/opencode").exists()


def fire(box, event, **fields):
    payload = {"session_id": "s1", "cwd": str(box.repo)} | fields
    return Answer(box.fire(adapter("claude-code").hooks.personal_entry(event)["hooks"][0]["command"], payload))


def write(box, name):
    return fire(box, "PreToolUse", tool_name="Write", tool_input={"file_path": str(box.repo / name), "content": ""})


@pytest.mark.parametrize("saved", SAVED, ids=range(len(SAVED)))
def test_on_twice_and_off_leaves_settings_as_they_were(box, saved):
    box.write({} if saved is None else dict.fromkeys(SETTINGS, saved), box.home)
    before = settings(box)
    for name in ("plans", "personal_rules", "session_status", "worktree_location"):
        box.lorimer("flags", "on", name, "--user", "--targets", FIVE)
    once = settings(box)
    assert len(once[0]) == 7
    assert box.lorimer("flags", "on", "--all", "--user", "--format", "json").json["changes"] == []
    assert settings(box) == once
    box.lorimer("flags", "off", "plans", "--user")
    assert "templates" not in str(settings(box)) and "LORIMER_PERSONAL" in str(settings(box))
    box.lorimer("flags", "off", "--user")
    assert settings(box) == before


@pytest.mark.parametrize("with_features", [False, True])
@pytest.mark.parametrize("saved", SAVED, ids=range(len(SAVED)))
def test_the_guards_entries_come_out_without_a_trace_too(box, saved, with_features):
    box.write({} if saved is None else dict.fromkeys(SETTINGS, saved), box.home)
    before = settings(box)
    for host in user_hooks.HOSTS:
        assert user_hooks.set_user_hooks(host, on=True) and user_hooks.has_user_hooks(host)
        assert user_hooks.set_user_hooks(host, on=True) is None
    if with_features:
        box.lorimer("flags", "on", "--user", "--targets", "claude-code,gemini")
    box.lorimer("uninstall", "--user-hooks")
    assert settings(box) == before
    assert not list(box.home.glob(".local/state/lorimer/personal/settings-*"))


def test_setting_the_guards_entries_again_keeps_what_the_person_added_to_their_group(box):
    user_hooks.set_user_hooks("claude-code", on=True)
    file = box.home / SETTINGS[0]
    edited = json.loads(file.read_text())
    [group] = edited["hooks"]["PreToolUse"]
    group["matcher"] = "Bash|Write"
    file.write_text(json.dumps(edited).replace('"timeout": 120', '"timeout": 5'))
    user_hooks.set_user_hooks("claude-code", on=True)
    assert json.loads(file.read_text()) == edited


def test_the_guards_entries_come_out_of_a_file_that_escapes_its_slashes(box):
    box.write({SETTINGS[0]: {"model": "opus"}}, box.home)
    user_hooks.set_user_hooks("claude-code", on=True)
    file = box.home / SETTINGS[0]
    file.write_text(file.read_text().replace("/", "\\/"))
    box.lorimer("uninstall", "--user-hooks")
    assert json.loads(file.read_text()) == {"model": "opus"}


@pytest.mark.parametrize("guards_first", [True, False])
def test_switching_off_keeps_user_hooks_later_edits_and_links(box, guards_first):
    box.write({"dotfiles/claude.json": {"model": "opus"}}, box.home)
    link = box.home / SETTINGS[0]
    link.parent.mkdir()
    link.symlink_to(box.home / "dotfiles/claude.json")
    steps = [lambda: box.init("claude-code", None, "--user-hooks"), lambda: box.lorimer("flags", "on", "--user")]
    for step in steps if guards_first else reversed(steps):
        step()
    link.write_text(link.read_text().replace("opus", "haiku"))
    box.lorimer("flags", "off", "--user")
    assert json.loads(link.read_text()) == {"model": "haiku", "hooks": json.loads(box.read(SETTINGS[0]))["hooks"]}
    box.lorimer("flags", "on", "--user")
    box.lorimer("uninstall", "--user-hooks")
    assert link.is_symlink() and link.read_text() == '{\n  "model": "haiku"\n}\n'


def test_a_broken_settings_file_stops_switching_on_but_never_the_kill_switch(box):
    box.write({SETTINGS[0]: "{}", SETTINGS[1]: '{"a": '}, box.home)
    before = settings(box)
    assert "settings.json:1" in box.lorimer("flags", "on", "--user", status=2).err and settings(box) == before
    box.write({SETTINGS[1]: "{}"}, box.home)
    box.lorimer("flags", "on", "--user")
    box.write({SETTINGS[1]: (box.home / SETTINGS[1]).read_text() + "}"}, box.home)
    result = box.lorimer("flags", "off", "--all", "--user", "--format", "json").json
    assert not any(flag["on"] for flag in result["flags"]) and ".gemini" in result["warnings"][0]
    assert (box.home / SETTINGS[0]).read_text() == "{}"


def test_only_the_person_switches_them_on(box):
    box.init("claude-code")
    box.write({"a.md": "MK-A"}, box.home / RULES)
    box.lorimer("flags", "on", "plans", "--project", status=2)
    box.write({".lorimer/flags.json": {"flags": {"personal_rules": True}}})
    assert box.hook("SessionStart").context == ""
    flags = box.lorimer("flags", "on", "--all", "--user", "--format", "json").json["flags"]
    assert [flag["on"] for flag in flags] == [flag["default"] or flag["personal"] for flag in flags]
    assert "MK-A" in box.hook("SessionStart").context
    box.lorimer("flags", "off", "--all")
    assert fire(box, "SessionStart", session_id="s2").context == ""


@pytest.mark.slow
def test_racing_hooks_open_each_context_once(box):
    box.init("claude-code")
    box.write({"a.md": "MK-A"}, box.home / RULES)
    box.lorimer("flags", "on", "personal_rules", "--user")

    def heard(event, **fields):
        with ThreadPoolExecutor(2) as pool:
            answers = [pool.submit(box.hook, event, **fields), pool.submit(fire, box, event, **fields)]
        return sum(answer.result().context.count("MK-A") for answer in answers)

    assert [heard("SessionStart"), heard("UserPromptSubmit"), heard("SubagentStart", agent_id="a")] == [1, 0, 1]
    assert [heard("SessionStart", source="compact"), heard("PostCompact"), heard("UserPromptSubmit")] == [1, 0, 0]
    assert heard("SessionStart", source="resume") == 0
    box.write({"a.md": "MK-A, changed"}, box.home / RULES)
    assert heard("SessionStart", source="resume") == 1


@pytest.mark.slow
def test_a_path_rule_is_delivered_or_else_stated_and_a_broken_one_is_named(box):
    rules = {"py.md": "---\r\npaths: [src/]\r\n---\r\nMK-PY 규칙".encode("utf-16"), "bad.md": b"\xff\x00"}
    box.write(rules | {"other.md": "---\nhosts: [codex]\n---\nMK-CODEX"}, box.home / RULES)
    box.lorimer("flags", "on", "personal_rules", "--user")
    start = fire(box, "SessionStart")
    assert start.context == "" and "bad.md" in start.notice
    assert not write(box, "a.py").denied and "MK-PY 규칙" in write(box, "src/a.py").reason
    fire(box, "PostToolBatch")
    assert not write(box, "src/a.py").denied
    box.lorimer("flags", "off", "rule_delivery")
    assert "match `src/`:\nMK-PY" in fire(box, "SessionStart", session_id="s2").context


@pytest.mark.slow
def test_doctor_warns_before_the_limit_and_past_it_no_rule_is_cut(box):
    box.init("claude-code", {"INTENT.md": "word " * 2000})
    box.lorimer("flags", "on", "continuity", "personal_rules")
    box.write({"a.md": "a" * 3000}, box.home / RULES)
    assert "personal rules" not in box.lorimer("doctor", status=None).text
    box.write({"b.md": "b" * 3000}, box.home / RULES)
    assert "personal rules take" in box.lorimer("doctor", status=None).text
    box.write({"c.md": "c" * 3000}, box.home / RULES)
    start = box.hook("SessionStart")
    assert len(start.context) <= 10_000 and "b" * 3000 in start.context and "ccc" not in start.context
    assert start.context.endswith("c.md") and "limit" in start.notice


@pytest.mark.slow
def test_a_session_s_status_follows_its_events(box):
    box.lorimer("flags", "on", "session_status", "--user")
    for event, fields, wanted in (
        ("UserPromptSubmit", {}, ["working"]),
        ("Notification", {"notification_type": "permission_prompt"}, ["waiting"]),
        ("PostToolUse", {}, ["working"]),
        ("PreToolUse", {"tool_name": "AskUserQuestion"}, ["waiting"]),
        ("Stop", {}, ["done"]),
        ("Notification", {"notification_type": "idle_prompt"}, ["done"]),
        ("SessionEnd", {}, []),
    ):
        assert fire(box, event, **fields).raw == {}
        assert [row.status for row in session_statuses()] == wanted
        assert ("claude-code" in box.lorimer("flags", "--user").out) == bool(wanted)


@pytest.mark.parametrize(
    ("location", "wanted"),
    [("~/trees", "trees/shop"), (".trees", "projects/shop/.trees"), ("../{repo}-t", "projects/shop-t")],
)
def test_worktrees_go_where_the_person_keeps_them(box, location, wanted):
    box.lorimer("flags", "on", "worktree_location", "--user", "--location", location)
    assert worktree_home(Project("."), Flags(Project("."))) == str(box.home / wanted)
    assert str(box.home / wanted) in fire(box, "SessionStart").context
    box.lorimer("flags", "off", "worktree_location", "--user")
    assert worktree_home(Project("."), Flags(Project("."))) == f"{box.repo}.worktrees"
