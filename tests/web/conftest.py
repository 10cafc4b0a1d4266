from playwright.sync_api import expect

from tests.support.browser import chromium

__all__ = ["chromium"]
expect.set_options(timeout=30_000)
