import pytest

from tests.audit.aged import severities
from tests.audit.samples import PROJECT, SKILL, errors, lines


@pytest.mark.parametrize(
    ("quiet", "drift"),
    [
        ("- `src/app.py`: a\n- `_string.go`: b\n", "- `src/app.py`: a\n- `_number.go`: b\n"),
        ("Look for a glossary:\n- `docs/terms.md`\n", "Read the glossary:\n- `docs/terms.md`\n"),
        ("Recommended layout:\n- `docs/terms.md`\n", "Layout:\n- `docs/terms.md`\n"),
        ("The `src/boot.py` is obsolete.\n", "The `src/boot.py` is central.\n"),
        ("`src/boot.py` was 900 lines long.\n", "`src/boot.py` is 900 lines long.\n"),
        ("`src/boot.py` はリネームされました。\n", "`src/boot.py` を参照。\n"),
        ("腳本會產生 `docs/terms.md`。\n", "詳見 `docs/terms.md`。\n"),
        ("```\n/inspect src/boot.py\n```\n", "```\npython src/boot.py\n```\n"),
        ("```\npnpm install → links (pnpm v9)\n```\n", "```\npnpm run link-all → links\n```\n"),
        ("```\nsrc/\n├── app.py\n└── uv.lock\n```\n", "```\nsrc/\n├── app.py\n└── boot.py\n```\n"),
        ("State is in `src/.parked/`.\n", "State is in `src/parked/`.\n"),
    ],
)
def test_wording_and_shape_decide(box, quiet, drift):
    box.write(PROJECT | {"CLAUDE.md": quiet})
    assert errors(box) == []
    box.write({"CLAUDE.md": drift})
    assert len(errors(box)) == 1


@pytest.mark.parametrize(("top", "expected"), [("plugin-name", []), ("project-name", [4])])
def test_a_tree_under_a_pattern_is_not_this_folder(box, top, expected):
    box.write(PROJECT | {"src/AGENTS.md": f"```\n{top}/\n├── app.py\n└── hooks.py\n```\n"})
    assert lines(box) == expected


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [("kit", "", [2, 3]), ("template", "", [2]), ("kit", "<!-- Managed by a central tool -->", [2])],
)
def test_a_shared_rule_errs_only_on_what_was_here(old, base, head, expected):
    old.write({f"{base}/.claude/rules/a.md": f"{head}\nSee `src/entry.py`.\nSee `src/theirs.py`.\n"})
    assert lines(old) == expected


def test_only_a_skill_about_this_project_gets_advice_on_what_was_never_here(old):
    text = "See `src/urls.py`, `src/wsgi.py` and `src/admin.py`.\nSee `src/index.ts`.\n"
    old.write({".claude/skills/ops/SKILL.md": SKILL + text})
    assert severities(old) == []
    old.write({".claude/skills/ops/SKILL.md": SKILL + "See `src/urls.py` and `src/color_string.go`.\n"})
    assert severities(old) == ["advice"]


@pytest.mark.parametrize(
    ("patterns", "expected"), [("src/**, pages/**", []), ("pages/**", [2]), ("src/**, src/legacy/**", [2])]
)
def test_a_spare_pattern_is_not_drift(old, patterns, expected):
    old.write({".claude/rules/a.md": f"---\npaths: [{patterns}]\n---\nBe brief.\n"})
    assert lines(old) == expected


@pytest.mark.parametrize(
    ("quiet", "drift"),
    [
        ("See `{src/app.py,docs/intro.md}`.", "See `src/{app,boot}.py`."),
        ("`mkdir web && cd web`", "`cd web && ls`"),
        ("Log to `${CLAUDE_PROJECT_DIR}/docs/log.md`.", "Read `${CLAUDE_PROJECT_DIR}/docs/log.md`."),
        ("Get `/docs/openapi.json`.", "Read `/docs/design.md`."),
        ("```text\nNode.js -> app.py\n```", "```text\nboot.py -> app.py\n```"),
        (
            "```\nAll\n└── Code (/src/)\n    └── app.py\n```",
            "```\nAll\n└── Code (/src/)\n    ├── app.py\n    └── b.py\n```",
        ),
        ("Do not put helpers in `src/misc.py`.", "Never edit `src/misc.py`."),
        ("The script generates `docs/api.md`.", "To generate the site, read `docs/api.md`."),
        ("`python -m http.server`", "`python -m shop.server`"),
    ],
)
def test_without_history_only_strong_evidence_is_an_error(box, quiet, drift):
    box.write(PROJECT | {"shop/__init__.py": "", "CLAUDE.md": quiet + "\n"})
    assert errors(box) == []
    box.write({"CLAUDE.md": drift + "\n"})
    assert len(errors(box)) == 1


@pytest.mark.parametrize(("when", "is_reported"), [("on 2026-03-26", False), ("often", True)])
def test_a_dated_sentence_tells_of_a_file_that_had_gone_by_then(old, when, is_reported):
    old.commit({"CLAUDE.md": f"The fault showed {when} in `src/entry.py`.\n"})
    assert bool(errors(old)) == is_reported


def test_a_path_in_the_wrong_case_is_an_error_even_if_code_spells_it_so(old):
    files = {"docs/pr_template.md": "", "src/find.py": 'NAMES = ["docs/PR_TEMPLATE.md"]\n'}
    old.commit(files | {"CLAUDE.md": "Fill in `docs/PR_TEMPLATE.md`.\n"})
    assert "differs in case from docs/pr_template.md" in old.lorimer("audit", status=1).out


def test_a_file_that_had_left_for_another_repository_is_named_on_purpose(box):
    box.commit({"ios/App/Main.swift": "import UIKit\n", "server/main.go": ""})
    box.git("rm", "-r", "ios")
    box.commit({"CLAUDE.md": "The app lives in the acme/ios repository. It starts in `ios/App/Main.swift`.\n"})
    assert errors(box) == []
