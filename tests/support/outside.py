"""Tools that a machine may lack."""

import os

import pytest


def require(found, reason):
    """Skip the test when a tool is missing, except in CI, where that would hide a hole."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return found
