"""Writes a monorepo with hand-made agent files, as a team would have it the day before adopting Lorimer.

N standards in the ratio 36:5:9 (path-scoped, procedure, mixed), every fifth in Korean. Each piece of content carries a
token MK-<NAME>, which shows what was kept, lost or doubled. `untidy` adds BOMs, CRLF, loose YAML, JSONC and a link.
"""

import json

SCOPES = [
    ("java-controller", ["backend/**/controller/**/*.java"]),
    ("java-service", ["backend/**/service/**/*.java"]),
    ("java-repository", ["backend/**/repository/**/*.java"]),
    ("java-test", ["backend/**/src/test/**/*.java"]),
    ("sql-migration", ["backend/**/db/migration/*.sql"]),
    ("gradle", ["**/*.gradle.kts"]),
    ("react-component", ["frontend/src/components/**/*.tsx"]),
    ("react-hook", ["frontend/src/hooks/**/*.ts", "frontend/src/hooks/**/*.tsx"]),
    ("react-test", ["frontend/**/*.test.ts", "frontend/**/*.test.tsx"]),
]
PROCEDURES = ["release", "db-rollback", "incident", "new-endpoint", "upgrade-deps"]
SOURCES = [
    "backend/build.gradle.kts",
    "backend/order/src/main/java/shop/controller/OrderController.java",
    "backend/order/src/main/java/shop/service/OrderService.java",
    "backend/order/src/main/java/shop/repository/OrderRepository.java",
    "backend/order/src/test/java/shop/OrderServiceTest.java",
    "backend/order/src/main/resources/db/migration/V1__init.sql",
    "frontend/src/components/Cart.tsx",
    "frontend/src/components/Cart.test.tsx",
    "frontend/src/hooks/useCart.ts",
    "frontend/src/hooks/useCart.test.ts",
]


def put(root, rel, text, executable=False):
    path = root / rel
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-8"))
    if executable:
        path.chmod(0o755)
    return rel


def dump(obj):
    return json.dumps(obj, indent=2, ensure_ascii=False) + "\n"


def body(name, token, korean, rules, steps):
    lines = [f"# {name} {'표준' if korean else 'standard'}", "", token, ""]
    if rules:
        lines.append("## 규칙" if korean else "## Rules")
        for k in range(1, 9):
            lines.append(
                f"- {name} 규칙 {k}: 입력은 경계에서 검증하고 예외를 삼키지 않는다."
                if korean
                else f"- {name} rule {k}: validate input at the boundary and never swallow exceptions."
            )
        lines += ["", "```tsx", f'<Box id="{name}" style={{{{ gap: 8 }}}} />', "```", ""]
    if steps:
        lines.append("## 절차" if korean else "## Procedure")
        for k in range(1, 7):
            lines.append(
                f"{k}. {name} {k}단계를 실행하고 결과를 티켓에 기록한다."
                if korean
                else f"{k}. Run step {k} of {name} and record the result in the ticket."
            )
        lines.append("")
    return "\n".join(lines)


def standards(root, n):
    """Spread the standards over three agents' folders; every sixth rule is in all three."""
    n_proc, n_mixed = round(n * 5 / 50), round(n * 9 / 50)
    kinds = ["scoped"] * (n - n_proc - n_mixed) + ["procedure"] * n_proc + ["mixed"] * n_mixed
    out = []
    for i, kind in enumerate(kinds):
        korean, token, files = i % 5 == 4, f"MK-STD{i:04d}", []
        topic, globs = SCOPES[i % len(SCOPES)]
        if kind == "procedure":
            topic, globs = PROCEDURES[i % len(PROCEDURES)], []
        name = f"{topic}-{i:03d}"
        desc = f"{name} 작업 시 사용" if korean else f"Use when working on {name}"
        text = body(name, token, korean, kind != "procedure", kind != "scoped")
        if kind == "procedure":
            base = f".claude/skills/{name}"
            head = f"---\nname: {name}\ndescription: {desc}\nallowed-tools: Bash(git *), Read\n---\n"
            files.append(put(root, f"{base}/SKILL.md", head + text + "\nRun `scripts/run.sh`.\n"))
            put(root, f"{base}/scripts/run.sh", f"#!/bin/sh\necho {name}\n", executable=True)
        else:
            homes = (0, 1, 2) if i % 6 == 0 else ((i + i // 3) % 3,)
            if 0 in homes:
                head = f"---\ndescription: {desc}\nglobs: {','.join(globs)}\nalwaysApply: false\n---\n"
                files.append(put(root, f".cursor/rules/{name}.mdc", head + text))
            if 1 in homes:
                head = f'---\ndescription: {desc}\napplyTo: "{",".join(globs)}"\n---\n'
                files.append(put(root, f".github/instructions/{name}.instructions.md", head + text))
            if 2 in homes:
                head = "---\npaths:\n" + "".join(f'  - "{g}"\n' for g in globs) + "---\n"
                files.append(put(root, f".claude/rules/{name}.md", head + text))
        out.append({"token": token, "name": name, "kind": kind, "globs": globs, "files": files})
    return out


SETTINGS = {
    "model": "sonnet",
    "env": {"TEAM": "MK-ENV"},
    "permissions": {
        "allow": ["Bash(./gradlew test:*)", "Bash(npm run lint)", "Read(docs/**)"],
        "ask": ["Bash(git push:*)"],
        "deny": ["Read(./.env)", "Bash(rm -rf:*)"],
    },
    "hooks": {
        "PreToolUse": [
            {
                "matcher": "Bash",
                "hooks": [
                    {
                        "type": "command",
                        "command": '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh MK-HOOK-PRE',
                        "timeout": 10,
                    }
                ],
            }
        ],
        "PostToolUse": [
            {
                "matcher": "Edit|Write",
                "hooks": [{"type": "command", "command": "./gradlew spotlessApply # MK-HOOK-POST"}],
            }
        ],
    },
    "statusLine": {"type": "command", "command": "echo MK-STATUS"},
}
CLAUDE_MD = """# Shop monorepo

MK-CLAUDE-ROOT Hand-edited over a year. Build with `./gradlew build` and `npm run build`.

@docs/architecture.md

<!-- MK-CLAUDE-COMMENT ask the platform team before changing this -->
## 팀 규칙
- 커밋 메시지는 한국어로 작성한다. MK-CLAUDE-KO
"""


def existing_files(root):
    for rel in SOURCES:
        put(root, rel, "// placeholder\n")
    put(root, ".gitignore", "node_modules/\nbuild/\n")
    put(root, "docs/architecture.md", "# Architecture\n\nMK-DOC-ARCH\n")
    put(root, "CLAUDE.md", CLAUDE_MD)
    put(root, "backend/CLAUDE.md", "# Backend\n\nMK-CLAUDE-NESTED Java 21, Spring Boot.\n")
    put(root, "frontend/AGENTS.md", "# Frontend\n\nMK-AGENTS-NESTED React 19, Vite.\n")
    put(root, ".github/copilot-instructions.md", "# Copilot\n\nMK-COPILOT-ROOT Prefer small pull requests.\n")
    put(root, ".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\nMK-CURSOR-ALWAYS Answer briefly.\n")
    put(
        root,
        ".cursor/rules/on-request.mdc",
        "---\ndescription: Use for performance tuning\nglobs:\nalwaysApply: false\n---\nMK-CURSOR-REQUESTED Profile first.\n",
    )
    put(
        root,
        ".cursor/rules/manual.mdc",
        "---\ndescription:\nglobs:\nalwaysApply: false\n---\nMK-CURSOR-MANUAL Only when mentioned.\n",
    )
    put(root, ".claude/settings.json", dump(SETTINGS))
    put(root, ".claude/hooks/guard.sh", "#!/bin/sh\nexit 0\n", executable=True)
    put(
        root,
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews diffs\ntools: Read, Grep\nmodel: sonnet\n---\nMK-SUBAGENT Never edit files.\n",
    )
    put(
        root,
        ".claude/commands/fix.md",
        "---\ndescription: Fix an issue\nargument-hint: <issue>\n---\nMK-COMMAND Fix issue $ARGUMENTS.\n",
    )
    put(
        root,
        ".mcp.json",
        dump(
            {
                "mcpServers": {
                    "db": {"command": "./tools/db-mcp", "args": ["MK-MCP-DB"], "env": {"DB_URL": "${DB_URL}"}},
                    "wiki": {
                        "type": "http",
                        "url": "http://127.0.0.1:8931/MK-MCP-WIKI",
                        "headers": {"Authorization": "Bearer ${WIKI_TOKEN}"},
                    },
                }
            }
        ),
    )
    put(
        root,
        ".cursor/mcp.json",
        dump({"mcpServers": {"design": {"command": "./tools/design-mcp", "args": ["MK-MCP-CURSOR"]}}}),
    )


STRESS = {
    ".cursor/rules/s-bom.mdc": "\ufeff---\ndescription: BOM\nglobs: backend/**/*.java\nalwaysApply: false\n---\nMK-S-BOM\n",
    ".claude/rules/s-bom-claude.md": '\ufeff---\npaths:\n  - "backend/**/*.java"\n---\nMK-S-CLBOM\n',
    ".cursor/rules/s-crlf.mdc": "---\r\ndescription: CRLF\r\nglobs: **/*.java\r\nalwaysApply: false\r\n---\r\nMK-S-CRLF\r\nline two\r\n",
    ".cursor/rules/s-unquoted.mdc": "---\ndescription: Unquoted\nglobs: *.ts,*.tsx\nalwaysApply: false\n---\nMK-S-UNQUOTED\n",
    ".cursor/rules/s-colon.mdc": "---\ndescription: API rules: use for REST\nglobs: backend/**/*.java\nalwaysApply: false\n---\nMK-S-COLON\n",
    ".cursor/rules/s-brace.mdc": "---\ndescription: Brace\nglobs: frontend/**/*.{ts,tsx}\nalwaysApply: false\n---\nMK-S-BRACE\n",
    ".github/instructions/s-brace-copilot.instructions.md": '---\napplyTo: "frontend/**/*.{ts,tsx}"\n---\nMK-S-CPBRACE\n',
    ".cursor/rules/s-same.mdc": "---\nglobs: frontend/**/*.tsx\nalwaysApply: false\n---\nMK-S-SAME-CURSOR\n",
    ".claude/rules/s-same.md": '---\npaths:\n  - "backend/**/*.java"\n---\nMK-S-SAME-CLAUDE\n',
    ".cursor/rules/sub/s-deep.mdc": "---\nglobs: backend/**/*.java\nalwaysApply: false\n---\nMK-S-SUBDIR\n",
    "frontend/.cursor/rules/s-nested.mdc": "---\nglobs: src/**/*.tsx\nalwaysApply: false\n---\nMK-S-NESTED\n",
    ".claude/rules/코딩-규칙.md": '---\npaths:\n  - "backend/**/*.java"\n---\nMK-S-KONAME1\n',
    ".claude/rules/보안-규칙.md": '---\npaths:\n  - "frontend/**/*.tsx"\n---\nMK-S-KONAME2\n',
    ".claude/skills/s-colon/SKILL.md": "---\nname: s-colon\ndescription: Deploy. Triggers: ship, release\n---\nMK-S-SKILLCOLON\n",
    ".vscode/mcp.json": '{\n  // MK-S-JSONC-MCP team servers\n  "inputs": [{"id": "key", "type": "promptString", "password": true}],\n'
    '  "servers": {\n    "local": {"command": "./tools/local-mcp", "args": ["MK-S-VSCODE"], "env": {"K": "${input:key}"}},\n  },\n}\n',
    ".gemini/settings.json": '{\n  // MK-S-JSONC-GEMINI\n  "ui": {"theme": "MK-S-THEME"}\n}\n',
    ".codex/config.toml": '# MK-S-TOML-COMMENT\nmodel = "MK-S-MODEL"\n\n[mcp_servers.own]\ncommand = "MK-S-CODEX-MCP"\n',
}


def stress(root):
    for rel, text in STRESS.items():
        put(root, rel, text)
    put(root, ".claude/settings.json", dump(SETTINGS).replace("{\n", "{\n  // MK-S-JSONC-CLAUDE\n", 1))
    (root / "CLAUDE.md").rename(root / "AGENTS.md")
    (root / "CLAUDE.md").symlink_to("AGENTS.md")


def make_team_repo(root, count=50, *, untidy=False):
    existing_files(root)
    made = standards(root, count)
    if untidy:
        stress(root)
    return made
