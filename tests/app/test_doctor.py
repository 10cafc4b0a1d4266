import json

import pytest

SETTINGS = ".claude/settings.json"


def problems(box, *args):
    result = box.lorimer("doctor", "--format", "json", *args, status=None)
    errors = [finding for finding in result.json["findings"] if finding["severity"] == "error"]
    assert result.status == bool(errors)
    return {finding["check"] for finding in errors}


@pytest.mark.slow
def test_a_healthy_repository_fires_every_hook(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")  # as when an agent runs doctor
    box.init()
    logged = box.log()
    fired = box.lorimer("doctor", "--format", "json").json["fired"]
    assert fired == {
        SETTINGS: 14,
        ".codex/hooks.json": 11,
        ".gemini/settings.json": 9,
        ".opencode/plugins/lorimer.js": 9,
    }
    assert box.log() == logged


@pytest.mark.parametrize(
    "entry",
    [
        {"matcher": {"tool": "Bash"}, "hooks": []},
        {"matcher": "Bash"},
        {"hooks": [{"type": "command", "command": "x", "timeout": "5"}]},
    ],
)
@pytest.mark.slow
def test_one_malformed_entry_is_found(box, entry):
    box.init("claude-code", {SETTINGS: {"hooks": {"PreToolUse": [entry]}}})
    assert problems(box) == {"settings"}


@pytest.mark.parametrize(
    ("files", "check"),
    [
        ({".claude/settings.local.json": {"disableAllHooks": True}}, "disabled"),
        ({"../../.gemini/settings.json": {"hooksConfig": {"enabled": False}}}, "disabled"),
        ({"../../.codex/config.toml": ""}, "trust"),
        ({"../../.copilot/config.json": {"trustedFolders": ["/elsewhere"]}}, "trust"),
        ({"../../.gemini/trustedFolders.json": {}}, "trust"),
        ({".opencode/plugins/lorimer.js": "syntax error("}, "hooks"),
        ({".codex/hooks.json": "{"}, "settings"),
    ],
)
@pytest.mark.slow
def test_silent_failures_are_found(box, files, check):
    box.init()
    box.write(files)
    assert check in problems(box)


@pytest.mark.slow
def test_copilot_needs_its_hooks_at_the_top_of_the_repository(box, monkeypatch):
    box.init("copilot")
    [file] = box.lorimer("doctor", "--format", "json").json["fired"]
    box.commit()
    (box.repo / "service").mkdir()
    box.git("mv", *box.git("ls-tree", "--name-only", "HEAD").split(), "service")
    monkeypatch.chdir(box.repo / "service")
    assert "not installed here: copilot" in box.lorimer("doctor").out
    box.write({".copilot/config.json": {"trustedFolders": [str(box.repo)]}}, box.home)
    assert problems(box) == {"subfolder"}
    assert f"Copy {file} there" in box.lorimer("doctor", status=1).out
    box.write({file: json.loads(box.read(f"service/{file}")) | {"other": 1}})
    assert problems(box) == set()


@pytest.mark.slow
def test_blocks_that_the_same_profiles_have_share_a_row(box):
    box.init("codex", {}, "--profile", "standard")
    found = box.lorimer("doctor", "--format", "json").json
    kinds = {tuple(block in profile["blocks"] for profile in found["profiles"]) for block in found["blocks"]}
    lines = box.lorimer("doctor").out.splitlines()
    assert sum(line.endswith((" x", " -")) for line in lines) == len(kinds) < len(found["blocks"]) / 3
    assert lines[-1] == "No problems."


@pytest.mark.slow
def test_a_subdirectory_needs_user_scope_hooks_which_come_out_cleanly(box, monkeypatch):
    theirs = '{\n    "model": "opus"\n}'
    box.write({SETTINGS: theirs}, box.home)
    box.init("claude-code", {"src/a": ""})
    monkeypatch.chdir("src")
    assert problems(box, "--fix") == {"subdirectory"}
    assert problems(box, "--fix", "--user-hooks") == set()
    assert json.loads((box.home / SETTINGS).read_text())["hooks"] == json.loads(box.read(SETTINGS))["hooks"]
    box.lorimer("uninstall", "--user-hooks")
    assert (box.home / SETTINGS).read_text() == theirs


@pytest.mark.slow
def test_fix_repairs_the_launcher_and_our_entries_and_runs_nothing_foreign(box):
    box.init("claude-code")
    good = box.read(SETTINGS)
    settings = json.loads(good)
    settings["hooks"]["Stop"] *= 2
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] += "; touch ran"
    box.write({SETTINGS: settings})
    (box.home / ".local/state/lorimer/hook").unlink()
    assert {"launcher", "duplicate", "hooks", "fire"} <= problems(box)
    assert not box.exists("ran")
    assert problems(box, "--fix") == set()
    assert json.loads(box.read(SETTINGS)) == json.loads(good)


@pytest.mark.slow
def test_copilot_gets_its_own_hook_file_while_it_cannot_read_claude_codes(box):
    box.init(
        "claude-code,copilot", {SETTINGS: {"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}}
    )
    result = box.lorimer("doctor", "--format", "json").json
    assert result["fired"] == {SETTINGS: 14, ".github/hooks/lorimer.json": 11}
    assert "duplicate" not in {finding["check"] for finding in result["findings"]}
    box.edit(SETTINGS, '"type": "prompt"', '"type": "command", "command": "true"')
    box.lorimer("sync", "--apply")
    assert not box.exists(".github")


@pytest.mark.slow
def test_the_traceback_of_a_failed_hook_is_pointed_to(box):
    box.init("claude-code")
    box.respond("claude-code", "PreToolUse", b"not json")
    [finding] = [f for f in box.lorimer("doctor", "--format", "json").json["findings"] if f["check"] == "failure"]
    assert finding["severity"] == "advice"
    assert "Traceback" in box.read(finding["message"].rpartition(" is in ")[2])


@pytest.mark.slow
def test_the_remedy_for_the_teams_kill_switch_works(box):
    box.init("claude-code")
    box.lorimer("flags", "off", "--all", "--project")
    said = box.lorimer("doctor", status=1).out
    assert "`lorimer flags reset --project`" in said and "answered" not in said
    box.lorimer("flags", "reset", "--project")
    assert problems(box) == set()


@pytest.mark.slow
def test_a_remedy_that_sync_would_refuse_says_what_comes_first(box):
    box.init("claude-code")
    settings = json.loads(box.read(SETTINGS))
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] += "; true"
    box.write({SETTINGS: settings, ".lorimer/rules/bad.md": "---\nload: never\n---\n"})
    findings = box.lorimer("doctor", "--format", "json", status=1).json["findings"]
    [changed] = [finding for finding in findings if finding["check"] == "hooks"]
    assert changed["remedy"].startswith("Mend .lorimer/rules/bad.md:2 first.")


def test_a_finding_has_no_keys_that_are_only_for_lorimer(box):
    box.init("claude-code")
    box.write({".claude/settings.json": "{"})
    findings = box.lorimer("doctor", "--format", "json", status=1).json["findings"]
    [broken] = [finding for finding in findings if finding["file"] == ".claude/settings.json"]
    assert broken["message"].endswith(", so none of its hooks run")
    assert not {"restates", "runs_sync", "names_host"} & broken.keys()
