import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.sandbox import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture
def box(monkeypatch):
    """An empty git repository and a scratch HOME, which this process uses too."""
    top = Path(tempfile.mkdtemp(prefix="lorimer-test-"))
    sandbox = Sandbox(top.resolve())
    for name in list(os.environ):
        if name not in ("CI", "PYTEST_CURRENT_TEST"):
            monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(sandbox.repo)
    yield sandbox
    monkeypatch.undo()
    shutil.rmtree(top, ignore_errors=True)
