import sys
import tomllib

import pytest
import yaml

from tests.support.sandbox import FIVE


@pytest.mark.parametrize(
    "odd", [{"hosts": "x"}, {"hosts": {"codex": [1]}}, {"env": {"A": None}}, {"args": [{}]}, {"cwd": {"a": 1}}], ids=str
)
def test_a_malformed_server_is_left_alone_on_import_and_named_in_the_source(box, odd):
    servers = {"mcpServers": {"s": {"command": "s"} | odd}}
    assert ".mcp.json#s" in box.init(FIVE, {".mcp.json": servers}, "--format", "json").json["left_alone"]
    box.write({".lorimer/mcp.json": servers})
    assert ".lorimer/mcp.json:3: server `s` has" in box.lorimer("sync", status=2).err


def test_numbers_become_strings_and_toml_gets_no_null(box):
    server = {"command": "s", "args": [80], "env": {"DEBUG": True}, "hosts": {"codex": {"cwd": None}}}
    command = "---\nhosts: {gemini: {a: [null]}}\n---\nGo\n"
    box.init(FIVE, {".lorimer/mcp.json": {"mcpServers": {"s": server}}, ".claude/commands/a.md": command})
    written = tomllib.loads(box.read(".codex/config.toml"))["mcp_servers"]["s"]
    assert written == {"command": "s", "args": ["80"], "env": {"DEBUG": "true"}}


def test_servers_outside_their_key_are_listed(box):
    assert "not under `mcpServers`" in box.init(FIVE, {".mcp.json": {"s": {"command": "s"}}}).out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".codex/config.toml", '[[mcp_servers]]\nname = "a"\n'),
        (".aider.conf.yml", "{model: a}\n"),
        (".aider.conf.yml", "read: {a: b}\n"),
    ],
)
def test_a_settings_file_that_cannot_take_an_entry_stops_the_run(box, name, text):
    box.write({name: text, "AGENTS.md": "Rule\n", ".mcp.json": {"mcpServers": {"s": {"command": "s"}}}})
    before = box.tree()
    assert name in box.lorimer("init", "--yes", "--targets", "codex,aider", status=2).err
    assert box.tree() == before


def test_a_null_yaml_list_is_replaced(box):
    box.init("aider", {".aider.conf.yml": "read: null\n"})
    assert yaml.safe_load(box.read(".aider.conf.yml")) == {"read": ["AGENTS.md"]}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_left_alone(box):
    assert "?.md: has a name" in box.init(FIVE, {".claude/rules/\udcb1.md": "Rule\n"}).out
    box.lorimer("sync", "--check")
    box.write({".lorimer/rules/\udcb1.md": "Rule\n"})
    assert "Rename it" in box.lorimer("sync", status=2).err


def test_a_deep_folder_gets_a_rule(box):
    folder = "/".join(["아주-긴-폴더-이름"] * 12)
    box.init(FIVE, {f"{folder}/CLAUDE.md": "Deep\n"})
    assert "Deep" in box.read(f"{folder}/CLAUDE.md") and box.holding("Deep", box.repo / ".lorimer")
