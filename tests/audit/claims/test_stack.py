import pytest

from tests.audit.aged import GUIDE, OURS, severities
from tests.audit.claims.changed import after_change, said
from tests.audit.samples import lines

CHECK = "stack_current"


def npm(**dependencies):
    return {"package.json": {"name": "shop", "dependencies": dependencies}}


def python(line):
    return {"pyproject.toml": f'[project]\nname = "shop"\n{line}\n'}


def test_a_replaced_tool_names_its_successor(box):
    [finding] = after_change(box, "Prettier formats the code.", npm(prettier="3"), npm(oxfmt="1"))
    assert (finding["severity"], finding["remedy"]) == ("error", "The project has oxfmt.")
    assert finding["commit"]["subject"] == "The change"


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Black formats the code.", {".pre-commit-config.yaml": "- repo: https://example.com/psf/black\n"}),
        ("Fetch with `requests`.", {"a.py": "import requests\n"}),
        ("Queue all requests.", {}),
    ],
)
def test_a_dependency_that_is_still_used_or_not_meant(box, text, after):
    assert after_change(box, text, python('dependencies = ["black", "requests>=2"]'), python("") | after) == []


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("Run `npm ci`.", ["error"]),
        ("- Package manager: npm", ["error"]),
        ("Run `npm test`.", ["advice"]),
        ("People run `npm install -g shop`, or `npm install shop`.", []),
        ("- With package-lock.json: `npm ci`\n- With yarn.lock: `yarn`", []),
        ("Run `pnpm install` where you ran `npm install`.", []),
    ],
)
def test_a_replaced_package_manager(box, text, severities):
    before = {"package.json": {"scripts": {"test": "x"}}, "package-lock.json": "{}"}
    findings = after_change(box, text, before, {"package-lock.json": None, "pnpm-lock.yaml": ""})
    assert [severity for severity, _ in said(findings, CHECK)] == severities


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Built on Next.js 14 with the router.", npm(next="^14.2.1"), npm(next="^15.0.0")),
        ("| Tailwind CSS | v3 |", npm(tailwindcss="3.4.0"), npm(tailwindcss="4.0.0")),
        ("Python 3.10+ is required.", python('requires-python = ">=3.10"'), python('requires-python = ">=3.12,<4"')),
        ("The module targets Go 1.21.", {"go.mod": "go 1.21.0\n"}, {"go.mod": "go 1.24.0\n"}),
        ("It needs Go 1.21+.", {"go.mod": "go 1.21.0\n"}, {"go.mod": "go 1.24.0\n"}),
        ("Use Node 20.", {".nvmrc": "v20.1.0\r\n"}, {".nvmrc": "\ufeff22\r\n"}),
        ("It builds on `ruby:3.1-slim`.", {"Dockerfile": "FROM ruby:3.1-slim\n"}, {"Dockerfile": "FROM ruby:3.3\n"}),
        ("**Version**: 2.3.0", python('version = "2.3.0"'), python('version = "2.6.1"')),
        ("Shop Server v2.3 sells things.", python('version = "2.3.0"'), python('version = "2.6.1"')),
    ],
)
def test_a_version_that_was_left_behind(box, text, before, after):
    [finding] = after_change(box, text, before, after)
    assert (finding["check"], finding["severity"], finding["commit"]["subject"]) == (CHECK, "error", "The change")


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("We use React 18.", npm(react="18.0.0"), npm(react="18.3.1")),
        ("We use React 18.1+.", npm(react="18.1.0"), npm(react="18.3.1")),
        ("React 18 batches updates.", npm(react="18.0.0"), npm(react="19.0.0")),
        ("Batching came in React 18.", npm(react="18.0.0"), npm(react="19.0.0")),
        ("We use React 17.", npm(react="18.0.0"), npm(react="19.0.0")),
        ("We use React 18.", npm(react="18.0.0"), {"package.json": "{ broken"}),
        ("Use Python 3.12.", python('requires-python = ">=3.12"'), python('requires-python = ">=3.10"')),
        ("Quiet mode arrived in v2.3.0.", python('version = "2.3.0"'), python('version = "2.6.1"')),
    ],
)
def test_a_version_that_still_holds_or_never_did(box, text, before, after):
    assert said(after_change(box, text, before, after), CHECK) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Only the binary carries the release version (currently `2.3.0`).", 1),
        ("It is published as `@acme/shop` (v2.3.0).", 1),
        ("The wire protocol is currently 2.3.0.", 0),
        ("The format changed in 2.3.0.", 0),
        ('The manifest pins `"vite": "6.0.1"`.', 1),
    ],
)
def test_a_version_may_be_called_current_or_be_quoted_from_the_manifest(box, text, count):
    before = {"package.json": {"name": "@acme/shop", "version": "2.3.0", "dependencies": {"vite": "6.0.1"}}}
    after = {"package.json": {"name": "@acme/shop", "version": "2.4.0", "dependencies": {"vite": "6.2.0"}}}
    assert len(said(after_change(box, text, before, after), "stack_current")) == count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Vite 6", ["error"]),
        ("## Migrating to the new schema\n\n- Vite 6", ["error"]),
        ("## Upgrade guide\n\n- Vite 6", []),
        ("The site is served by Vite 6's dev server.", []),
        ("Write its name and version (e.g., `vite@6`).", []),
    ],
)
def test_a_version_may_be_an_example_or_a_step_of_an_upgrade(old, text, expected):
    old.commit({"CLAUDE.md": f"# Shop\n\n{text}\n", "package.json": {"dependencies": {"vite": "^6.0.0"}}})
    old.commit({"package.json": {"dependencies": {"vite": "^7.0.0"}}})
    assert severities(old) == expected


@pytest.mark.parametrize(("path", "expected"), [("skills/ops/SKILL.md", []), (GUIDE, ["error"])])
def test_a_shipped_skill_names_its_users_dependencies(old, path, expected):
    old.commit({path: f"{OURS}Use `expo-image`.\n", "package.json": {"dependencies": {"expo-image": "^2.0.0"}}})
    old.commit({"package.json": {"dependencies": {}}})
    assert severities(old) == expected


def test_a_version_in_a_tasks_sample_is_of_that_sample(old):
    text = f"{OURS}Builds use Vite 6.\n\n## Message\n\n```\nchore: pin vite 6\n```\n"
    old.commit({GUIDE: text, "package.json": {"dependencies": {"vite": "^6.0.0"}}})
    old.commit({"package.json": {"dependencies": {"vite": "^7.0.0"}}})
    assert lines(old) == [7]


@pytest.mark.parametrize(("first", "expected"), [("3.11", ["error"]), ("3.9", [])])
def test_the_oldest_supported_version_can_be_lowered(old, first, expected):
    old.commit({"CLAUDE.md": "Target Python 3.11 or higher.\n"} | python(f'requires-python = ">={first}"'))
    old.commit(python('requires-python = ">=3.10"'))
    assert severities(old) == expected


def test_a_pin_that_moves_leaves_the_oldest_supported_version_alone(old):
    old.commit({"CLAUDE.md": "- Python 3.11+\n", ".python-version": "3.11\n"} | python('requires-python = ">=3.9"'))
    old.commit({".python-version": "3.12\n"})
    assert severities(old) == []
