"""Readies a throwaway HOME for an agent. Nothing is copied from the person's own; keys come from variables."""

import json
import os

from lorimer.core.files import write_atomic


def _write(home: str, path: str, content: object) -> None:
    write_atomic(os.path.join(home, path), (content if isinstance(content, str) else json.dumps(content)).encode())


def ready_home(host: str, home: str, repo: str, env: dict[str, str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Make the agent trust `repo`, and keep it from updating itself. Returns variables and arguments for its run."""
    if host == "claude-code":
        return {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}, ()
    if host == "codex":
        lines = ["check_for_update_on_startup = false", "analytics.enabled = false"]
        lines.append(f'projects.{json.dumps(repo)}.trust_level = "trusted"')
        if url := env.get("OPENAI_BASE_URL"):
            provider = f'name = "own", base_url = {json.dumps(url)}, env_key = "OPENAI_API_KEY", wire_api = "responses"'
            lines += ['model_provider = "own"', f"model_providers.own = {{ {provider} }}"]
        _write(home, ".codex/config.toml", "\n".join(lines) + "\n")
        key = env.get("CODEX_API_KEY") or env.get("OPENAI_API_KEY")
        # The only hooks in this HOME and repository are the ones that were just written.
        return {"CODEX_API_KEY": key} if key else {}, ("--dangerously-bypass-hook-trust",)
    if host == "gemini":
        auth = {"selectedType": "vertex-ai" if "GOOGLE_GENAI_USE_VERTEXAI" in env else "gemini-api-key"}
        quiet = {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
        _write(home, ".gemini/settings.json", {"security": {"auth": auth}} | quiet)
        _write(home, ".gemini/trustedFolders.json", {repo: "TRUST_FOLDER"})
        return {}, ()
    if host == "copilot":
        _write(home, ".copilot/config.json", {"trustedFolders": [repo]})
        return {"COPILOT_AUTO_UPDATE": "false"}, ()
    return {"OPENCODE_DISABLE_AUTOUPDATE": "1"}, ()
