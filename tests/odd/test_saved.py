"""Every file that a person writes reads the same however it was saved, or is refused with a remedy."""

import os
import re
import unicodedata

import pytest

from lorimer.core.errors import LorimerError
from tests.odd.written import FILES

_KEY = re.compile(r'(?m)^([ \-"\[]*)([a-z][\w.-]*)(?="?:| =|\]+$)')
SAME = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "two BOMs": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "spaces at line ends": lambda text: (
        text.replace("\n", " \t\n") if "calls:" not in text else text.replace("\n", " \n")
    ),
}
WITH_KEYS = "config rule skill agent command profile pack scenario lesson plan session personal-rule settings alerts"


@pytest.fixture
def read(box):
    def read(name, content=None, path=None):
        written = FILES[name]
        box.write({".lorimer/config.toml": 'targets = ["codex"]\n'})
        box.write({path or written.path: written.text if content is None else content})
        try:
            return repr(written.read(box))
        except LorimerError as error:
            return str(error)

    return read


@pytest.mark.parametrize("name", FILES)
def test_encodings_line_ends_and_spaces_change_nothing(read, name):
    clean = read(name)
    assert FILES[name].proof in clean
    assert {way: read(name, save(FILES[name].text)) for way, save in SAME.items()} == dict.fromkeys(SAME, clean)


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"flags", "session"}))
def test_a_legacy_encoding_is_named_as_the_cause(read, name):
    text = FILES[name].text
    for data in (text.encode("cp949"), re.sub("[가-힣]", "é", text).encode("cp1252")):
        assert "Save it as UTF-8." in read(name, data)


@pytest.mark.parametrize("name", WITH_KEYS.split())
@pytest.mark.parametrize("case", [str.capitalize, str.upper])
def test_the_case_of_a_key_changes_nothing(read, name, case):
    # A variable's or a channel's name is the person's own.
    text = _KEY.sub(lambda key: key[0] if key[2] == "team" else key[1] + case(key[2]), FILES[name].text)
    assert text != FILES[name].text
    assert read(name, text) == read(name)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("config", '"solo"', '" Solo "'),
        ("config", '"codex"', '"Codex "'),
        ("config", '"main"', '" main"'),
        ("config", "true", '"True"'),
        ("config", "200", '"200"'),
        ("config", "protected_branches", "protected-branches"),
        ("servers", '"stdio"', '"STDIO "'),
        ("scenario", "expect: pass", "expect: ' Pass'"),
        ("rule", "critical: true", "critical : TRUE"),
        ("rule", "  - pattern: print\n    message: ", "\xa0\xa0-\xa0pattern:\xa0print\n\xa0\xa0\xa0\xa0message:\xa0"),
    ],
)
def test_a_value_may_be_typed_loosely(read, name, old, new):
    assert old in FILES[name].text
    assert read(name, FILES[name].text.replace(old, new)) == read(name)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("config", '"solo"', "“solo”", "config.toml:3: is not valid TOML: Invalid value (found U+201C, left double"),
        ("servers", '"command": ', '"command":\xa0', "mcp.json:5: is not valid JSON: expected a value (found U+00A0"),
        ("scenario", "id: ", "id:\xa0", "no-break space"),
        ("servers", '"args"', '"Args"', "mcp.json:6: has the key `Args`. Write `args`."),
        ("servers", "mcpServers", "mcpservers", "Write `mcpServers`."),
    ],
)
def test_what_is_refused_is_named(read, name, old, new, said):
    assert said in read(name, FILES[name].text.replace(old, new))


@pytest.mark.parametrize(
    "name", ["rule", "skill", "agent", "command", "profile", "scenario", "lesson", "personal-rule"]
)
def test_the_case_of_a_file_name_changes_nothing(box, read, name):
    clean, (folder, file) = read(name), os.path.split(FILES[name].path)
    (box.repo / FILES[name].path).unlink()
    assert read(name, path=f"{folder}/{file.swapcase()}") == clean


def test_a_name_that_linux_would_pass_over_is_reported(box):
    box.init("codex", {".lorimer/config.toml": 'targets = ["codex"]\n'})
    box.write({".lorimer/Skills/a/SKILL.md": "Text.\n", ".lorimer/MCP.json": "{}", ".WorktreeInclude": ".env\n"})
    said = box.lorimer("sync", status=None).text
    assert all(f"Rename it to {name}." in said for name in ("skills", "mcp.json", ".worktreeinclude"))


def test_a_table_in_capitals_survives_an_edit(box):
    box.init("codex")
    box.write({"one/rules/one.md": "Rule one.\n", "two/rules/two.md": "Rule two.\n"})
    box.lorimer("pack", "add", "./one")
    box.edit(".lorimer/config.toml", "[packs", "[Packs")
    box.lorimer("pack", "add", "./two")
    box.lorimer("sync", "--apply")
    assert "Rule one." in box.read("AGENTS.md") and "Rule two." in box.read("AGENTS.md")


def test_names_that_are_one_file_on_macos_are_refused(box, read):
    box.write({".lorimer/rules/한글.md": "One.\n"})
    assert "has the same name as" in read("rule", path=unicodedata.normalize("NFD", ".lorimer/rules/한글.md"))
