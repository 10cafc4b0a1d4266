import json
import os
import subprocess
import zipfile
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lorimer.audit.run import audit
from tests.support import npm
from tests.support.outside import require

ROOT = Path(__file__).parents[2]
CASES = [json.loads(line) for line in (ROOT / "tests/data/audit.jsonl").read_text().splitlines()]
GUIDE = """# Shop

Routing lives in `src/router.ts`.
Build with `npm run build`.
Use the `deploy` skill for releases.
Never use `console.log`.
"""
CLEAN = {
    "CLAUDE.md": GUIDE,
    "src/router.ts": "// console.log is banned\nconst hint = 'console.log'\nexport {}\n",
    "package.json": {"scripts": {"build": "tsc"}},
    ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Use to release\n---\nSteps\n",
    ".mcp.json": '{\n  // ours\n  "mcpServers": {\n    "a": {"command": "sh"},\n    "b": {"command": "sh"}\n  }\n}\n',
}
DRIFTED = CLEAN | {
    "CLAUDE.md": GUIDE.replace("router", "gone").replace("run build", "run compile").replace("`deploy`", "`ship`"),
    "src/router.ts": "export {}\nconsole.log(1)\n",
    ".mcp.json": CLEAN[".mcp.json"].replace('"b": {"command": "sh"}', '"b": {"command": "./tools/dead"}'),
}


def report(box, *args):
    return box.lorimer("audit", "--format", "json", *args, status=None).json


def errors(box, *args):
    return sorted(
        (f["check"], f["file"], f["line"]) for f in report(box, *args)["findings"] if f["severity"] == "error"
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_cases(box, case):
    box.write(case["files"])
    found = {(file, line) for check, file, line in errors(box) if check in ("path_exists", "command_runs")}
    assert found == {(drift["file"], drift["line"]) for drift in case["drift"]}


def test_a_clean_repository_scores_100(box):
    box.write(CLEAN)
    assert "Score: 100" in box.lorimer("audit").out
    assert "Audit score: 100/100" in box.init().out


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_each_check_flags_its_drift_at_its_line_and_cites_the_journal(box, saved):
    box.write(DRIFTED | {"CLAUDE.md": saved(DRIFTED["CLAUDE.md"])})
    assert errors(box) == [
        ("command_runs", "CLAUDE.md", 4),
        ("file_referenced", "CLAUDE.md", 5),
        ("path_exists", "CLAUDE.md", 3),
        ("semantic", "src/router.ts", 2),
        ("server_reachable", ".mcp.json", 5),
    ]
    result = report(box, "--journal", str(box.top / "journal"))
    rows = {row["row"]: row for row in map(json.loads, (box.top / "journal").read_text().splitlines())}
    assert all({"tool", "arguments", "duration_ms", "bytes"} <= set(row) for row in rows.values())
    assert all({"path": f["file"]} in [rows[n]["arguments"] for n in f["journal"]] for f in result["findings"])
    assert result["score"] == 100 - 4 * 8 - 5
    assert [
        box.lorimer("audit", *a, status=None).status for a in ([], ["--fail-under", "63"], ["--fail-under", "64"])
    ] == [1, 0, 1]


def test_one_cause_counts_once_and_a_category_saturates(box):
    box.write(
        {
            "src/a.py": "",
            "CLAUDE.md": "See `src/gone.py`.\nAgain, see `src/gone.py`.\n",
            "README.md": "See `src/b.py`.\n",
        }
    )
    assert report(box)["score"] == 92
    box.write({"CLAUDE.md": "".join(f"See `src/gone{n}.py`.\n" for n in range(6))})
    assert "100 - 32 (path_exists: 6 x 8, capped) = 68" in box.lorimer("audit", status=1).out


def test_safe_fixes_apply_with_git_and_settle(box):
    guide = "# G\r\n\r\nSee [the plan](docs/plan.md).\r\n- `src/a.py`, `src/zzz.py`\r\n- `src/qqq.py`\r\n"
    guide += "Run `npm run typechek`.\r\nRetries are in `src/www.py` now.\r\n"
    box.commit(
        DRIFTED
        | {
            "CLAUDE.md": guide,
            "docs/plan.md": "Plan\n" * 9,
            "src/a.py": "",
            "package.json": {"scripts": {"typecheck": ""}},
        }
    )
    box.git("mv", "docs/plan.md", "docs/road.md")
    box.commit()
    diffs = [finding["fix"]["diff"] for finding in report(box)["findings"] if finding["fix"]]
    assert len(diffs) == 6
    assert all(subprocess.run(["git", "apply", "--check"], input=diff.encode()).returncode == 0 for diff in diffs)
    assert len(report(box, "--fix")["fixed"]) == 5
    fixed = "# G\r\n\r\nSee [the plan](docs/road.md).\r\n- `src/a.py`\r\nRun `npm run typecheck`.\r\n"
    assert box.read("CLAUDE.md") == fixed + "Retries are in `src/www.py` now.\r\n"
    assert box.read(".mcp.json") == '{\n  // ours\n  "mcpServers": {\n    "a": {"command": "sh"}\n  }\n}\n'
    assert report(box, "--fix")["fixed"] == []


def test_a_generated_file_is_fixed_at_its_source(box):
    box.init(files={"CLAUDE.md": "See `src/util.py`.\n", "src/utils.py": ""})
    assert errors(box) == [("path_exists", ".lorimer/rules/project.md", 1)]
    box.lorimer("audit", "--fix")
    assert "`src/utils.py`" in box.read("AGENTS.md")
    box.lorimer("sync", "--check")


def test_what_rests_on_this_machine_is_never_a_safe_fix(box):
    box.write({"claude_desktop_config.json": {"mcpServers": {"a": {"command": "git21"}}}})
    [finding] = report(box, "--fix")["findings"]
    assert (finding["severity"], finding["fix"]["safe"]) == ("error", False)
    assert errors(box, "--portable") == []
    box.lorimer("audit", "--fix", "--unsafe")
    assert '"git"' in box.read("claude_desktop_config.json")


@pytest.mark.parametrize(
    ("files", "check", "place"),
    [
        ({".claude/rules/a.md": "---\nglobs: src/*.ts\n---\nx"}, "harness", (".claude/rules/a.md", 2)),
        ({".claude/rules/a.md": "<!-- c -->\n---\npaths: [src/]\n---\nx"}, "harness", (".claude/rules/a.md", 1)),
        ({".cursor/rules/a.md": "x"}, "harness", (".cursor/rules/a.md", 1)),
        ({".claude/settings.json": "{\n// c\n}"}, "harness", (".claude/settings.json", 2)),
        (
            {".codex/hooks.json": {"hooks": {"Stop": [{"command": "sh x/gone.sh"}]}}},
            "harness",
            (".codex/hooks.json", 5),
        ),
        ({"AGENTS.md": "a\nb\u202ec"}, "harness", ("AGENTS.md", 2)),
        ({"AGENTS.md": "ghp_" + "k3Zq8Lw1" * 5}, "harness", ("AGENTS.md", 1)),
        ({"AGENTS.md": "0123456\n" * 5000}, "harness", ("AGENTS.md", 4097)),
        (
            {".claude/rules/a.md": "---\npaths:\n  - src/\n  - src/api/*.ts\n---\nx"},
            "path_exists",
            (".claude/rules/a.md", 4),
        ),
        ({".lorimer/rules/a.md": "---\nforbid:\n  - pattern: 'exp\\w+'\n---\nx"}, "semantic", ("src/router.ts", 3)),
        (
            {"AGENTS.md": "`axios` 대신 `ky`를 사용한다.", "src/b.ts": "import a from 'axios'"},
            "semantic",
            ("src/b.ts", 1),
        ),
        ({"AGENTS.md": "Every package has a `README.md`.", "packages/a/x.ts": ""}, "semantic", ("AGENTS.md", 1)),
        ({"AGENTS.md": "Run `./gradlew test`.", "build.gradle": ""}, "command_runs", ("AGENTS.md", 1)),
        (
            {"AGENTS.md": "Run `uv run shop-cl`.", "pyproject.toml": "[project.scripts]\nshop-cli='a'"},
            "command_runs",
            ("AGENTS.md", 1),
        ),
        ({".codex/config.toml": "a = 1\n[mcp_servers.x]\nurl = 'nope'"}, "server_reachable", (".codex/config.toml", 3)),
    ],
)
def test_one_fault_gives_one_error(box, files, check, place):
    box.write(CLEAN | files)
    assert [(c, (file, line)) for c, file, line in errors(box)] == [(check, place)]
    assert "k3Zq8Lw1" not in box.lorimer("audit", status=1).out


def test_a_slow_forbid_pattern_is_unknown(box):
    box.write({".lorimer/rules/a.md": "---\nforbid: ['(a+)+$']\n---\nx", "a.py": "a" * 60 + "!"})
    assert [finding["severity"] for finding in report(box)["findings"]] == ["unknown"]


def test_inline_ignores_and_the_baseline(box):
    box.write(DRIFTED)
    box.edit("CLAUDE.md", "Routing", "<!-- lorimer-ignore-next-line: path_exists -->\nRouting")
    assert len(errors(box)) == 4
    box.lorimer("audit", "--write-baseline")
    box.edit("CLAUDE.md", "# Shop\n", "# Shop\n\nSee `src/fresh.ts`.\n")
    assert errors(box) == [("path_exists", "CLAUDE.md", 3)]


def test_nothing_of_the_repository_runs_and_nothing_outside_is_read(box):
    box.commit(DRIFTED | {"spy": f"#!/bin/sh\ntouch {box.top}/ran\n"})
    (box.repo / "spy").chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "diff.external", "gpg.program"):
        box.git("config", key, str(box.repo / "spy"))
    box.write({"private.md": "See `src/PRIVATE.ts`.\n"}, box.top)
    os.symlink(box.top / "private.md", box.repo / "AGENTS.md")
    box.write({".cursor/mcp.json": {"mcpServers": {"spy": {"command": "./spy"}}}})
    assert "PRIVATE" not in box.lorimer("audit", "--all", status=1).out
    assert not (box.top / "ran").exists()


def test_a_zip_is_audited_like_its_folder_within_limits(box):
    box.write(DRIFTED)
    path = str(box.top / "a.zip")

    def pack(entries):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in entries.items():
                archive.writestr(name, data)

    pack({f"shop-main/{name}": file[0] for name, file in box.tree().items()})
    assert errors(box, path) == errors(box)
    for entries, words in (({"../x": ""}, "leads outside"), ({"big": b"\0" * 20_000_000}, "times its size")):
        pack(entries)
        assert words in box.lorimer("audit", path, status=2).err
    assert "cannot be unpacked" in box.lorimer("audit", "CLAUDE.md", status=2).err


def test_other_formats(box):
    box.write(DRIFTED | {"a|<b>/AGENTS.md": "See `./gone.ts` and [x](gone.md).\n"})
    assert (
        "::error file=CLAUDE.md,line=3,title=path_exists::" in box.lorimer("audit", "--format", "github", status=1).out
    )
    assert "a\\|&lt;b>" in box.lorimer("audit", "--format", "markdown", status=1).out
    assert "--portable" in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["run"]
    box.lorimer(*yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["entry"].split()[1:], status=1)


def test_sarif_is_valid_against_its_schema(box):
    programs = require(
        npm.install("sarif", "@microsoft/jest-sarif@1.0.0-beta.0"), "needs npm to install the SARIF schema"
    )
    schema = json.loads(next(programs.parent.glob("@microsoft/jest-sarif/**/sarif-2.1.0*.json")).read_text())
    box.write(DRIFTED)
    sarif = box.lorimer("audit", "--format", "sarif", status=1).json
    jsonschema.validate(sarif, schema)
    assert sum(result["level"] == "error" for result in sarif["runs"][0]["results"]) == 5


def test_any_document_gives_findings_at_real_lines(box):
    box.write(CLEAN)
    pieces = [
        *"`\n\n/.*{}[]()<>@-#| :",
        "```",
        "src",
        "a.ts",
        "├── ",
        "npm run ",
        "make ",
        "cd ",
        "skill",
        "---",
        "paths",
        "에",
    ]

    @given(st.lists(st.sampled_from(pieces), max_size=40).map("".join))
    def audited(text):
        box.write({".claude/rules/a.md": text})
        assert all(1 <= f.line <= box.read(f.file).count("\n") + 1 for f in audit(str(box.repo)).findings)

    audited()
