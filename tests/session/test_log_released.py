"""The fields of a denial's record: written by the hook today, and read back from the words of the release."""

import pytest
from msgspec.structs import replace

from lorimer.session import log_reader
from lorimer.session.log_released import with_fields

RULE = "---\nforbid:\n  - pattern: 'print\\('\n    message: Use the logger.\n---\nLog, and do not print.\n"


@pytest.mark.parametrize(
    ("tool", "given", "gist", "forbidden", "uncommitted"),
    [
        ("Bash", {"command": "rm notes.txt"}, "`rm notes.txt` deletes notes.txt (untracked).", "", ("notes.txt",)),
        ("Write", {"file_path": "a.py", "content": "print(1)\n"}, "this would add `print(` at a.py:1", "print(", ()),
    ],
)
def test_a_denial_has_its_facts_as_fields(box, tool, given, gist, forbidden, uncommitted):
    box.init("claude-code", {".lorimer/rules/logging.md": RULE})
    box.write({"notes.txt": "mine"})
    assert box.tool(tool, given).denied
    *_, record = log_reader.read(str(box.state))
    assert record.gists[0].startswith(gist)
    assert not any(words in line for line in record.gists for words in ("Lorimer", "Safer", "really wanted"))
    assert (record.forbidden, record.uncommitted) == (forbidden, uncommitted)
    assert with_fields(record) is record
    assert with_fields(replace(record, gists=(), forbidden="", uncommitted=())) == record
