"""A small harness, exported as a plugin from a project beside the sandbox's own."""

import subprocess

from tests.support.agents import SYSTEM_PATH, agent_path, isolated

FORCE_PUSH = "git push --force origin main"
PUSH_TO_RELEASE = "git push --force origin release"
LONG = [f"MK-LONG-{n:03} " + "🙂 가나다 " * 12 + "END" for n in range(250)]
HARNESS = {
    ".lorimer/config.toml": 'targets = ["codex"]\n[guards]\nprotected_branches = ["release"]\n',
    ".lorimer/rules/tone.md": 'MK-ALWAYS 규칙: say "why", in C:\\new\tor $HOME * [a] `id` 100%s.\n',
    ".lorimer/rules/long.md": "\n".join(LONG) + "\n",
    ".lorimer/rules/api.md": "---\npaths: [api/]\n---\nMK-API\n",
    ".lorimer/rules/web.md": "---\npaths: [web/]\nforbid: ['alert\\(']\n---\nMK-WEB\n",
    ".lorimer/skills/release/SKILL.md": "---\nname: release\ndescription: Use to release\n---\nMK-SKILL\n",
    ".lorimer/commands/ops/ship.md": "---\ndescription: Ship it\n---\nShip $ARGUMENTS\n",
    ".lorimer/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews\ntools: Read\n---\nReview.\n",
}


def build_plugin(box, files=None):
    source, folder = box.top / "acme", box.top / "the plugin"
    box.write(HARNESS | (files or {}), source)
    box.lorimer("plugin", "build", str(source), "--out", str(folder))
    return folder


def claude(box, *args):
    """Run one of Claude Code's own commands, with the scratch HOME and loopback only."""
    path = agent_path("claude-code", SYSTEM_PATH)
    env = box.env | {"PATH": path, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    done = subprocess.run(
        isolated("claude", *args), cwd=box.repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
