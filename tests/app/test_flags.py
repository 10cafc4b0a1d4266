"""The kill switch of all repositories, and the ways back from it."""

import contextlib

import pytest

from lorimer.hook.flags import ALL, PERSONAL_FLAGS
from lorimer.personal.install import HOSTS, is_installed


def flags(box, *args):
    return box.lorimer("flags", *args, "--format", "json").json


def choices(box):
    """What is on, and the agents that have the personal features."""
    return {flag["name"] for flag in flags(box)["flags"] if flag["on"]}, list(filter(is_installed, HOSTS))


@pytest.fixture
def chosen(box):
    flags(box, "on", "lint_gate", "plans", "--user", "--targets", "codex")
    flags(box, "off", "push_guard", "--user")
    on, hosts = choices(box)
    assert {"lint_gate", "plans"} <= on and not {"push_guard", "personal_rules"} & on and hosts == ["codex"]
    flags(box, "off", "--all", "--user")
    assert choices(box) == (set(), [])
    return on


def test_the_way_back_gives_what_was_there_from_any_folder(box, chosen):
    flags(box, "off", "--all", "--user")
    with contextlib.chdir(box.home):
        warnings = flags(box, "reset", "--user")["warnings"]
    assert choices(box) == (chosen, ["codex"])
    assert not any("still off" in warning for warning in warnings)


def test_what_was_switched_since_stays(box, chosen):
    flags(box, "on", "push_guard", "--user")
    box.lorimer("uninstall", "--user-hooks")
    flags(box, "reset", "--user")
    assert choices(box) == (chosen - {"plans"} | {"push_guard"}, [])


@pytest.mark.parametrize("command", ["on", "on --all"])
def test_switching_the_personal_features_on_keeps_the_other_choices(box, chosen, command):
    flags(box, *command.split(), "--user", "--targets", "gemini")
    on, hosts = choices(box)
    assert on == chosen | set(PERSONAL_FLAGS) and sorted(hosts) == ["codex", "gemini"]


def test_all_on_gives_the_personal_features_after_the_released_kill_switch(box):
    box.write({".config/lorimer/flags.json": {"schema": 1, "flags": {ALL: False}}}, box.home)
    assert choices(box) == (set(), [])
    result = flags(box, "on", "--all", "--user", "--targets", "codex")
    assert all(flag["on"] == (flag["default"] or flag["personal"]) for flag in result["flags"])
    assert choices(box)[1] == ["codex"] and "folders" in result


def test_a_second_reset_forgets_the_choices(box, chosen):
    flags(box, "reset", "--user")
    assert all(flag["on"] == flag["default"] for flag in flags(box, "reset", "--user")["flags"])


def test_a_broken_settings_file_does_not_keep_the_guards_off(box, chosen):
    box.write({".codex/hooks.json": "{"}, box.home)
    assert ".codex" in flags(box, "reset", "--user")["warnings"][0]
    assert choices(box) == (chosen, [])
