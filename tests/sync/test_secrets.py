import json

import pytest

from lorimer.sync.secrets import lift_secrets

SECRET = "Hunter2hunter"
RANDOM = "0a1b2c3d4e5f60718293a4b5c6d7e8f9"


@pytest.mark.parametrize(
    "server",
    [
        {"args": ["-e", f"GITHUB_PAT={SECRET}"]},
        {"args": [f"--key={SECRET}"]},
        {"args": ["--header", f"Authorization: Token {SECRET}"]},
        {"args": ["--config", json.dumps({"key": SECRET})]},
        {"args": [f"Server=db;Pwd={SECRET};"]},
        {"args": [f"postgres://app:p@ss{SECRET}@db/shop"]},
        {"url": f"http://127.0.0.1/mcp?a=b&key={SECRET}"},
        {"env": {"PGPASSWORD": SECRET}},
        {"env": {"SECRET_KEY_BASE": SECRET}},
        {"env": {"AUTHTOKEN": SECRET}},
        *({"env": {"DB_PASSWORD": first + SECRET}} for first in "$-/"),
        {"env": {"DB_PASSWORD": 20481024}},
        {"env": {"DSN": f"https://{RANDOM}@127.0.0.1/1"}},
        {"env": {"API_TOKEN": f"${{API_TOKEN:-{RANDOM}}}"}},
    ],
    ids=str,
)
def test_a_secret_becomes_a_variable(server):
    clean, lifted = lift_secrets("s", server)
    assert len(lifted) == 1 and not any(secret in str(clean) for secret in (SECRET, RANDOM, "20481024"))
    assert lift_secrets("s", clean) == (clean, {})


@pytest.mark.parametrize(
    "server",
    [
        {"args": ["--auth", "oauth", "--no-auth", "serve", "--token", "--verbose"]},
        {"args": ["-e", "GITHUB_TOKEN", "images/auth:latest"]},
        {"env": {"JIRA_PROJECT_KEY": "SHOP", "GOOGLE_APPLICATION_CREDENTIALS": "keys/shop.json"}},
        {"env": {"TENANT_ID": RANDOM, "SSH_KEY": "C:\\keys\\shop"}},
        {"env": {"API_TOKEN": "${API_TOKEN:-local}", "DB_PASSWORD": "$DB_PASSWORD"}},
        {"args": ["postgres://app:${PW}@db/shop", "--header", "Authorization:${AUTH}"]},
    ],
    ids=str,
)
def test_an_ordinary_setting_stays(server):
    assert lift_secrets("s", server) == (server, {})


def test_two_secrets_never_share_a_variable(box):
    passwords = {"staging": SECRET, "live": SECRET[::-1], "copy": SECRET}
    servers = {name: {"command": name, "env": {"DB_PASSWORD": value}} for name, value in passwords.items()}
    box.init("claude-code,cursor", {".mcp.json": {"mcpServers": servers}, ".cursor/mcp.json": {"mcpServers": servers}})
    source = json.loads(box.read(".lorimer/mcp.json"))["mcpServers"]
    variables = [server["env"]["DB_PASSWORD"] for server in source.values()]
    assert variables == ["${DB_PASSWORD}", "${LIVE_DB_PASSWORD}", "${DB_PASSWORD}"]


def test_a_preview_does_not_show_a_secret_beside_the_change(box):
    box.init("claude-code", {".mcp.json": {"mcpServers": {"s": {"command": "s", "args": ["--api-key", SECRET]}}}})
    box.edit(".lorimer/mcp.json", '"mcpServers": {', '"mcpServers": {"new": {"command": "new"},')
    for shown in (box.lorimer("sync").out, box.lorimer("sync", "--format", "json").out):
        assert "[redacted]" in shown and SECRET not in shown


@pytest.mark.parametrize(
    "files",
    [
        {
            ".claude/skills/a/mcp.json": {"s": {"command": "s", "env": {"API_KEY": SECRET}}},
            ".claude/skills/a/SKILL.md": "Use s\n",
        },
        {".claude/agents/a.md": f"---\nmcpServers:\n  - s:\n      env:\n        API_KEY: {SECRET}\n---\nUse s\n"},
        {".codex/agents/a.toml": f'developer_instructions = "Use s"\n[mcp_servers.s.env]\nAPI_KEY = "{SECRET}"\n'},
    ],
)
def test_a_secret_in_the_servers_of_a_skill_or_subagent_is_not_copied(box, files):
    left = box.init("claude-code,codex", files, "--format", "json").json["left_alone"]
    assert set(left) == set(files)
    assert box.holding(SECRET) == [next(iter(files))]


def test_an_added_secret_is_not_adopted_and_the_remedy_keeps_it(box):
    box.init("claude-code", {".mcp.json": {"mcpServers": {"s": {"command": "s"}}}})
    box.write({".mcp.json": {"mcpServers": {"s": {"command": "s", "env": {"API_KEY": SECRET}}}}})
    assert '".mcp.json#s"' in box.lorimer("sync", "--adopt", status=1).err
    box.write({".lorimer/config.toml": 'targets = ["claude-code"]\nsync.keep = [".mcp.json#s"]\n'})
    box.lorimer("sync", "--apply")
    assert box.holding(SECRET) == [".mcp.json"]
