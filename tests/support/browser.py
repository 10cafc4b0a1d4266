"""Runs `lorimer ui` for real, and Chromium against it."""

import contextlib
import shutil
import subprocess

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.support.outside import require
from tests.support.sandbox import BIN

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Server:
    def __init__(self, box, cwd=None, port=0):
        command = [f"{BIN}/lorimer", "ui", "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(command, cwd=cwd or box.repo, env=box.env, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.origin, _, self.token = self.url.partition("/?token=")
        self.port = int(self.origin.rpartition(":")[2])
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx.Client(base_url=self.origin, headers=headers, timeout=120, trust_env=False)

    def stop(self):
        self.api.close()
        self.process.terminate()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        if self.process.returncode is None:
            self.stop()


@pytest.fixture(scope="module")
def chromium():
    require(CHROMIUM, "needs Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


@contextlib.contextmanager
def visiting(chromium, server, *, expected=(), **options):
    """A page that is signed in. On the way out, no console error but those `expected`, and no outside request."""
    context, faults = chromium.new_context(base_url=server.origin, **options), []
    context.set_default_timeout(30_000)
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", lambda request: request.url.startswith(server.origin) or faults.append(request.url))
    page = context.new_page()
    page.goto(server.url)
    try:
        yield page
    finally:
        context.close()
    assert [fault for fault in faults if not any(text in fault for text in expected)] == []
