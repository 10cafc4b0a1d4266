import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.replays import Replays
from tests.support.sandbox import entered_sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=40)

NOT_QUICK = ("slow", "agents", "browser")
MEMORY = "/dev/shm"


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=f"leave out the tests marked {', '.join(NOT_QUICK)}")
    parser.addoption("--real-hooks", action="store_true", help="treat every test as marked real_hooks")


def _can_work_in_memory():
    """A container often has only a few megabytes there, and may run no program from it."""
    if not os.access(MEMORY, os.W_OK):
        return False
    return shutil.disk_usage(MEMORY).free > 1 << 30 and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC


def pytest_configure(config):
    is_quick = config.getoption("--quick")
    settings.load_profile("quick" if is_quick else "seeded")
    if is_quick and "TMPDIR" not in os.environ and _can_work_in_memory():
        tempfile.tempdir = MEMORY
    gc.set_threshold(20_000)  # most garbage has no circles, so searching for them so often is wasted


def pytest_collection_finish():
    gc.freeze()  # or each full search goes through every test and module again


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker("browser")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--quick"):
        return
    kept, left_out = [], []
    for item in items:
        if any(item.get_closest_marker(name) for name in NOT_QUICK):
            left_out.append(item)
        else:
            kept.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.fixture(scope="session")
def replays(request):
    """None outside the quick tier, where every step runs."""
    if not request.config.getoption("--quick") or os.name == "nt":
        return None
    return Replays(Path(tempfile.gettempdir(), f"lorimer-test-{os.urandom(4).hex()}").resolve())


@pytest.fixture
def box(request, monkeypatch, replays):
    """An empty git repository and a scratch HOME, which this process uses too."""
    real_hooks = request.config.getoption("--real-hooks") or request.node.get_closest_marker("real_hooks") is not None
    if replays:
        replays.is_patched = lambda: any(vars(monkeypatch).values())
    with entered_sandbox(real_hooks, replays) as sandbox:
        yield sandbox
        monkeypatch.undo()  # the test's own patches go first, so that they cannot hinder the clean-up
