import sys

import pytest

from tests.support.constraints import constrain

SLOW = {"typing", "dataclasses", "subprocess", "msgspec", "yaml"}


def imported_for(box, tool, **given):
    launcher = box.home / ".local/state/lorimer/hook"
    launcher.write_text(launcher.read_text().replace(" -I -S ", " -I -S -X importtime "))
    call = {"tool_name": tool, "tool_input": given, "cwd": str(box.repo)}
    report = box.fire(box.command("PreToolUse"), call).stderr.decode()
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_harmless_command_imports_nothing_slow(box):
    box.init("claude-code")
    box.judge("ls")  # compiles the policy
    imported = imported_for(box, "Bash", command="git status | head -3 && npm test")
    assert "lorimer.guards.loss" in imported and not imported & SLOW, sys.version


@pytest.mark.parametrize(("name", "is_near"), [("src/a.py", False), ("private/a.py", True)])
def test_a_read_loads_the_engine_only_near_a_constraint(box, name, is_near):
    box.init("claude-code")
    constrain(box, {"id": "private", "kind": "path", "paths": ["private/"], "no": ["read"]})
    assert box.tool("Read", {"file_path": str(box.repo / name)}).denied == is_near
    assert ("lorimer.constraints.engine" in imported_for(box, "Read", file_path=str(box.repo / name))) == is_near
