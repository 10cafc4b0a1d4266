"""A repeated step of set-up leaves what the real one left, and only the very same step is repeated."""

import os
from pathlib import Path

import pytest

from tests.support.replays import Replays, entries_under
from tests.support.sandbox import entered_sandbox
from tests.support.shop import make_shop

pytestmark = pytest.mark.skipif(os.name == "nt", reason="steps are not repeated on Windows")


@pytest.fixture
def memory(tmp_path):
    return Replays(tmp_path.resolve() / "top")


def in_place(box):
    box.write({"CLAUDE.md": "Be brief.\n", "run.sh": "true\n"})
    (box.repo / "run.sh").chmod(0o755)
    return box.init("claude-code,codex", None, "--in-place").out


@pytest.mark.parametrize("step", [in_place, lambda box: make_shop(box).git("status", "--short")], ids=["init", "shop"])
def test_a_repeated_step_leaves_the_same_files(memory, step):
    left = []
    for _ in range(2):
        with entered_sandbox(replays=memory) as box:
            said = step(box)
            files = {path: entry for path, entry in entries_under(box.top).items() if Path(path).name != "index"}
            left.append((said, files))
    assert left[0] == left[1]  # a real second run would differ in the repository's random token
    assert not memory.top.exists()


@pytest.mark.parametrize("difference", ["none", "file", "variable", "name", "patch"])
def test_any_difference_runs_the_step_again(memory, difference):
    runs = []
    for is_second in (False, True):
        with entered_sandbox(replays=memory) as box:
            changed = difference if is_second else "none"
            box.write({"a.txt": "b" if changed == "file" else "a"})
            os.environ["CHOICE"] = "b" if changed == "variable" else "a"
            memory.is_patched = lambda changed=changed: changed == "patch"
            box.prepare("other" if changed == "name" else "step", lambda: runs.append(True))
    assert len(runs) == (1 if difference == "none" else 2)
