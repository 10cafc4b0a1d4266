from pathlib import Path

from lorimer.core.aside import Aside, unlabelled_copies


def test_there_is_no_folder_until_something_is_kept(tmp_path):
    aside = Aside(str(tmp_path))
    assert (aside.folder, list(tmp_path.iterdir())) == ("", [])
    assert Path(aside.keep("a/b.md", b"mine")) == Path(aside.folder, "a", "b.md")


def test_two_occasions_in_one_moment_keep_both_copies(tmp_path, monkeypatch):
    monkeypatch.setattr("lorimer.core.aside.timestamp", lambda: "2026-01-01T00:00:00.000Z")
    copies = [Aside(str(tmp_path), "sync").keep("a.md", data) for data in (b"first", b"second")]
    assert [Path(copy).read_bytes() for copy in copies] == [b"first", b"second"]


def test_labelled_copies_are_not_listed(tmp_path):
    Aside(str(tmp_path), "task-1Z").keep("theirs.md", b"")
    copy = Aside(str(tmp_path)).keep("rules/a.md", b"")
    assert unlabelled_copies(str(tmp_path)) == {copy: "rules/a.md"}
