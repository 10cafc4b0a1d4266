"""The branches for macOS and Windows, as far as Linux can run them. Commands are only handed to the guards."""

import signal
import time
import unicodedata

import pytest

from lorimer.app.explain import explain_command
from lorimer.core import deadline
from lorimer.core.project import Project
from lorimer.core.windows import native_path
from lorimer.guards.loss import names, spelling


@pytest.mark.parametrize(
    ("word", "path"),
    [
        ("src/a.py", r"C:\work\shop\src\a.py"),
        (r"..\other", r"C:\work\other"),
        ("/d/김 개발/notes", r"D:\김 개발\notes"),
        ("/c", "C:\\"),
        ("/tmp/out.log", r"C:\Temp\out.log"),
        ("/dev/null", "/dev/null"),
        ("//server/share/a", r"\\server\share\a"),
    ],
)
def test_git_bash_paths(monkeypatch, word, path):
    monkeypatch.setenv("TEMP", r"C:\Temp")
    assert native_path(word, r"C:\work\shop") == path


def test_a_file_is_found_under_another_case_on_macos(box, monkeypatch):
    box.write({"Drafts/Notes.txt": "The only copy.\n", unicodedata.normalize("NFD", "메모.txt"): "x"})
    monkeypatch.setattr(spelling, "IS_FORGIVING", True)
    assert explain_command(Project("."), "rm drafts/NOTES.txt", ".", "bash").grade == "R2"
    decomposed = str(box.repo / unicodedata.normalize("NFD", "메모.txt"))
    assert spelling.as_git_spells(decomposed, str(box.repo)) == str(box.repo / "메모.txt")


def test_the_folders_that_macos_links_to():
    assert names.is_system("/private/etc/hosts")
    assert all(names.is_temporary(f"/private/{top}/a", "/Users/a/shop") for top in ("tmp", "var/tmp", "var/folders"))


def test_a_time_limit_without_alarms(monkeypatch):
    monkeypatch.setattr(deadline, "set_deadline", deadline._ThreadAlarm().set)
    before = signal.signal(signal.SIGTERM, deadline._expire)
    try:
        lifted = deadline.within(0.05, lambda: "done")
        time.sleep(0.1)
        reached = deadline.within(0.05, lambda: [time.sleep(0.01) for _ in range(1000)])
    finally:
        signal.signal(signal.SIGTERM, before)
    assert (lifted, reached) == ("done", None)
