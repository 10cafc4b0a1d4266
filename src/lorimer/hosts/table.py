"""Every host, and the files that it reads. A new files-only host is one more entry here."""

from collections.abc import Iterable
from dataclasses import replace

from lorimer.core.errors import LorimerError
from lorimer.hosts.model import Channel, Channels, Host
from lorimer.source.config import did_you_mean

AGENTS_MD = Channel("root", "AGENTS.md", shared=True)
CLAUDE_MD = Channel("root", "CLAUDE.md")
GEMINI_MD = Channel("root", "GEMINI.md", "pointer")
COPILOT_MD = Channel("root", ".github/copilot-instructions.md")
CLAUDE_RULES = Channel("rules", ".claude/rules", "claude")
COPILOT_RULES = Channel("rules", ".github/instructions", "copilot", ".instructions.md")
AGENT_SKILLS = Channel("skills", ".agents/skills", shared=True)
CLAUDE_SKILLS = Channel("skills", ".claude/skills")
CODEX_SKILLS = Channel("skills", ".codex/skills")
GITHUB_SKILLS = Channel("skills", ".github/skills")
CLAUDE_COMMANDS = Channel("commands", ".claude/commands", "claude")
COPILOT_PROMPTS = Channel("commands", ".github/prompts", "copilot", ".prompt.md")
CLAUDE_AGENTS = Channel("agents", ".claude/agents", "claude")
CODEX_AGENTS = Channel("agents", ".codex/agents", "codex", ".toml")
COPILOT_AGENTS = Channel("agents", ".github/agents", "copilot", ".agent.md")
MCP_JSON = Channel("mcp", ".mcp.json", "claude")
CLAUDE_HOOKS = Channel("hooks", ".claude/settings.json", "claude-code")


def _host(name: str, title: str, skills: Channels = (), rules: Channel | None = None) -> Host:
    """A host that reads AGENTS.md. Without a rule format of its own, it takes scoped rules as skills."""
    scoped = (rules,) if rules else skills
    return Host(name, title, (AGENTS_MD,), folder=scoped, paths=scoped, demand=skills, skills=skills)


def _with_all_loads(name: str, title: str, skills: Channels, rules: Channel) -> Host:
    """A host whose rule files can state every way of loading."""
    one = (rules,)
    return replace(_host(name, title, skills, rules), folder=(AGENTS_MD, rules), demand=one, manual=one, commands=one)


def _skills(folder: str, *, shared: bool = False) -> Channels:
    return (AGENT_SKILLS,) * shared + (Channel("skills", folder),)


def _one(*fields: str) -> Channels:
    return (Channel(*fields),)  # type: ignore[arg-type]


_CODEX_SKILLS = (AGENT_SKILLS, CODEX_SKILLS)
_GEMINI_COMMANDS = _one("commands", ".gemini/commands", "gemini", ".toml")
_OPENCODE_SKILLS = _skills(".opencode/skills", shared=True)
_OPENCODE_COMMANDS = _one("commands", ".opencode/commands", "opencode")
_COPILOT_SKILLS = (AGENT_SKILLS, GITHUB_SKILLS, CLAUDE_SKILLS)
_QWEN_COMMANDS = _one("commands", ".qwen/commands", "qwen")
_CONTINUE_RULES = Channel("rules", ".continue/rules", "continue")

_HOSTS = (
    Host(
        "claude-code",
        "Claude Code",
        always=(CLAUDE_MD,),
        folder=(CLAUDE_MD,),
        paths=(CLAUDE_RULES,),
        demand=(CLAUDE_SKILLS,),
        manual=(CLAUDE_COMMANDS,),
        skills=(CLAUDE_SKILLS,),
        commands=(CLAUDE_COMMANDS,),
        agents=(CLAUDE_AGENTS,),
        mcp=(MCP_JSON,),
        hooks=(CLAUDE_HOOKS,),
        legacy=_one("root", ".claude/CLAUDE.md"),
        program="claude",
        measured=True,
        hides_skills=True,
    ),
    replace(
        _host("codex", "Codex", _CODEX_SKILLS),
        folder=(AGENTS_MD, *_CODEX_SKILLS),
        manual=(CODEX_SKILLS,),
        commands=(CODEX_SKILLS,),
        agents=(CODEX_AGENTS,),
        mcp=_one("mcp", ".codex/config.toml", "codex"),
        hooks=_one("hooks", ".codex/hooks.json", "codex"),
        program="codex",
        measured=True,
        hides_skills=True,
        reads_nested=False,
        root_limit=32_768,
        hidden_by=("AGENTS.override.md",),
    ),
    replace(
        _host("gemini", "Gemini CLI", _skills(".gemini/skills", shared=True)),
        always=(GEMINI_MD,),
        folder=(GEMINI_MD,),
        manual=_GEMINI_COMMANDS,
        commands=_GEMINI_COMMANDS,
        agents=_one("agents", ".gemini/agents", "gemini"),
        mcp=_one("mcp", ".gemini/settings.json", "gemini"),
        hooks=_one("hooks", ".gemini/settings.json", "gemini"),
        program="gemini",
        measured=True,
    ),
    Host(
        "copilot-github",
        "Copilot on github.com and in other editors",
        always=(COPILOT_MD,),
        folder=(COPILOT_RULES,),
        paths=(COPILOT_RULES,),
        demand=(GITHUB_SKILLS, CLAUDE_SKILLS),
        manual=(COPILOT_PROMPTS,),
        skills=(GITHUB_SKILLS, CLAUDE_SKILLS),
        commands=(COPILOT_PROMPTS,),
        agents=(COPILOT_AGENTS,),
        folds=("skills",),
        hides_skills=True,
    ),
    Host(
        "copilot",
        "Copilot CLI and VS Code",
        always=(AGENTS_MD,),
        folder=(AGENTS_MD, CLAUDE_MD),
        paths=(COPILOT_RULES, CLAUDE_RULES),
        demand=_COPILOT_SKILLS,
        manual=(GITHUB_SKILLS, CLAUDE_COMMANDS),
        skills=_COPILOT_SKILLS,
        commands=(GITHUB_SKILLS, CLAUDE_COMMANDS),
        agents=(COPILOT_AGENTS, CLAUDE_AGENTS),
        mcp=(MCP_JSON, Channel("mcp", ".vscode/mcp.json", "vscode")),
        hooks=(Channel("hooks", ".github/hooks/lorimer.json", "copilot"), CLAUDE_HOOKS),
        also_reads=(GEMINI_MD,),
        legacy=(COPILOT_MD, Channel("mcp", ".github/mcp.json", "claude")),
        signs=(COPILOT_MD.path, COPILOT_RULES.path, COPILOT_PROMPTS.path, COPILOT_AGENTS.path, GITHUB_SKILLS.path),
        program="copilot",
        measured=True,
        folds=("root", "skills"),
        hides_skills=True,
    ),
    replace(
        _host("opencode", "opencode", _OPENCODE_SKILLS),
        folder=(AGENTS_MD, CLAUDE_MD),
        demand=(*_OPENCODE_SKILLS, CLAUDE_SKILLS),
        skills=(*_OPENCODE_SKILLS, CLAUDE_SKILLS),
        manual=_OPENCODE_COMMANDS,
        commands=_OPENCODE_COMMANDS,
        agents=_one("agents", ".opencode/agents", "opencode"),
        mcp=_one("mcp", "opencode.json", "opencode"),
        hooks=_one("hooks", ".opencode/plugins/lorimer.js", "opencode"),
        legacy=(
            Channel("commands", ".opencode/command", "opencode"),
            Channel("agents", ".opencode/agent", "opencode"),
            Channel("skills", ".opencode/skill"),
            Channel("mcp", "opencode.jsonc", "opencode"),
        ),
        program="opencode",
        measured=True,
        folds=("root", "skills"),
    ),
    replace(
        _with_all_loads(
            "cursor",
            "Cursor",
            (*_skills(".cursor/skills", shared=True), CLAUDE_SKILLS),
            Channel("rules", ".cursor/rules", "cursor", ".mdc"),
        ),
        commands=_one("commands", ".cursor/commands", "cursor"),
        agents=(Channel("agents", ".cursor/agents", "cursor"), CLAUDE_AGENTS),
        mcp=_one("mcp", ".cursor/mcp.json", "cursor"),
        hooks=(Channel("hooks", ".cursor/hooks.json", "cursor"), CLAUDE_HOOKS),
        also_reads=(CLAUDE_MD, CODEX_SKILLS, CODEX_AGENTS),
        legacy=_one("root", ".cursorrules"),
        program="cursor",
        folds=("agents",),
        hides_skills=True,
    ),
    replace(
        _with_all_loads(
            "windsurf", "Windsurf", _skills(".devin/skills", shared=True), Channel("rules", ".devin/rules", "trigger")
        ),
        mcp=_one("mcp", ".devin/mcp_config.json", "windsurf"),
        legacy=_one("rules", ".windsurf/rules", "trigger")
        + _one("root", ".windsurfrules")
        + _skills(".windsurf/skills"),
        rule_limit=12_000,
    ),
    replace(
        _host("cline", "Cline", _skills(".cline/skills"), Channel("rules", ".clinerules", "paths")),
        legacy=_one("root", ".clinerules"),
    ),
    replace(
        _host("kilo", "Kilo Code", _skills(".kilo/skills")),
        mcp=_one("mcp", "kilo.jsonc", "opencode"),
        legacy=_one("rules", ".kilocode/rules", "paths"),
    ),
    replace(
        _with_all_loads("kiro", "Kiro", _skills(".kiro/skills"), Channel("rules", ".kiro/steering", "kiro")),
        mcp=_one("mcp", ".kiro/settings/mcp.json", "kiro"),
    ),
    replace(
        _host("zed", "Zed", (AGENT_SKILLS,)),
        mcp=_one("mcp", ".zed/settings.json", "zed"),
        legacy=_one("root", ".rules"),
        hidden_by=(".rules", ".cursorrules", ".windsurfrules", ".clinerules", COPILOT_MD.path, "AGENT.md"),
    ),
    replace(
        _host("amp", "Amp", (AGENT_SKILLS,)),
        mcp=_one("mcp", ".amp/settings.json", "amp"),
        legacy=_one("root", "AGENT.md"),
    ),
    replace(_host("aider", "Aider"), signs=(".aider.conf.yml",)),
    Host(
        "continue",
        "Continue",
        always=_one("root", ".continue/rules/lorimer.md"),
        folder=(_CONTINUE_RULES,),
        paths=(_CONTINUE_RULES,),
        demand=(_CONTINUE_RULES,),
        mcp=_one("mcp", ".continue/mcpServers", "continue", ".yaml"),
    ),
    replace(
        _host("junie", "Junie", _skills(".junie/skills")),
        mcp=_one("mcp", ".junie/mcp/mcp.json", "junie"),
        legacy=_one("root", ".junie/guidelines.md") + _one("root", ".junie/AGENTS.md"),
        hidden_by=(".junie/AGENTS.md",),
    ),
    replace(
        _host("qwen", "Qwen Code", _skills(".qwen/skills"), Channel("rules", ".qwen/rules", "paths")),
        always=_one("root", "QWEN.md"),
        manual=_QWEN_COMMANDS,
        commands=_QWEN_COMMANDS,
        mcp=_one("mcp", ".qwen/settings.json", "gemini"),
    ),
    replace(
        _host("openclaw", "OpenClaw", (AGENT_SKILLS,)),
        root_limit=20_000,
        note="reads these files only when this repository is its workspace",
    ),
    replace(
        _host("hermes", "Hermes"),
        folder=(AGENTS_MD, CLAUDE_MD),
        legacy=_one("root", ".hermes.md"),
        folds=("root",),
        root_limit=20_000,
        hidden_by=(".hermes.md", "AGENTS.override.md"),
    ),
    replace(
        _with_all_loads("antigravity", "Antigravity", (AGENT_SKILLS,), Channel("rules", ".agents/rules", "trigger")),
        mcp=_one("mcp", ".agents/mcp_config.json", "antigravity"),
        also_reads=(GEMINI_MD,),
        legacy=_one("rules", ".agent/rules", "trigger"),
        root_limit=24_000,
        rule_limit=12_000,
    ),
    Host("plain", "Plain Markdown", always=_one("root", "AGENT-RULES.md", "plain")),
)
HOSTS = {host.name: host for host in _HOSTS}
_WORKFLOWS = (f"{folder}/workflows" for folder in (".windsurf", ".devin", ".kilocode", ".agent", ".agents"))
UNOWNED = (
    Channel("rules", ".roo/rules", "paths"),
    Channel("mcp", ".roo/mcp.json", "cursor"),
    Channel("agents", ".github/chatmodes", "copilot", ".chatmode.md"),
    *(Channel("commands", folder, "cursor") for folder in (".roo/commands", *_WORKFLOWS)),
)
"""Places that no target is written to. They are imported and left as they are."""
CHANNELS = tuple(dict.fromkeys([channel for host in _HOSTS for channel in host.own] + [*UNOWNED]))
_ALIASES = {"claude": "claude-code", "gemini-cli": "gemini", "vscode": "copilot", "devin": "windsurf"}


def owners(channel: Channel) -> list[str]:
    """The hosts whose files these are, as opposed to hosts that also read them."""
    names = [host.name for host in _HOSTS if channel in host.own]
    if names[:1] == ["copilot-github"]:
        return [name for name in names if name.startswith("copilot")]
    return names if channel.shared else names[:1]


def find_hosts(names: Iterable[str], file: str = "", line: int = 0) -> list[Host]:
    """The named hosts, in the table's order."""
    wanted = [_ALIASES.get(name.strip().lower(), name.strip().lower()) for name in names]
    for name in wanted:
        if name not in HOSTS:
            remedy = did_you_mean(name, HOSTS) or f"The hosts are {', '.join(HOSTS)}."
            raise LorimerError(f"unknown host `{name}`", file=file, line=line, remedy=remedy)
    return [host for host in _HOSTS if host.name in wanted]
