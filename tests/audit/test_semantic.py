import pytest

from tests.audit.aged import severities
from tests.audit.samples import errors, report


@pytest.mark.slow
def test_a_slow_forbid_pattern_is_unknown(box):
    box.write({".lorimer/rules/a.md": "---\nforbid: ['(a+)+$']\n---\nx", "a.py": "a" * 60 + "!"})
    assert [finding["severity"] for finding in report(box)["findings"]] == ["unknown"]


def test_a_ban_may_open_with_its_folder(box):
    box.write({"CLAUDE.md": "Code under `app/core/` must not import `requests`.\n"})
    box.write({f"app/{folder}/a.py": "import requests\n" for folder in ("core", "http")})
    assert errors(box) == [("semantic", "app/core/a.py", 1)]


def test_a_type_s_name_in_a_string_is_no_type(box):
    box.write({"CLAUDE.md": "Never use `any`.\n", "a.ts": "const key = `${op}:any`\nlet a: any\n"})
    assert errors(box) == [("semantic", "a.ts", 2)]


@pytest.mark.parametrize(
    ("rule", "file", "text"),
    [
        ("Never use `console.log`.", "a.ts", "// eslint-disable-next-line\nconsole.log(1)\n"),
        ("Never use `console.log`.", "scripts/a.ts", "console.log(1)\n"),
        ("Never use `console.log` in new code.", "a.ts", "console.log(1)\n"),
        ("Never use `console.log`. It is fine in `cli/`.", "cli/a.ts", "console.log(1)\n"),
        ("Use `say()` instead of `console.log`.", "a.ts", "function say(a) { console.log(a) }\n"),
        ("Never use `todo!()`.", "src/a.rs", "#[cfg(test)]\nmod tests { fn a() { todo!() } }\n"),
        ("Never use `current_user`.", "a.rb", "current_user\n"),
        ("When you write a worker:\n- Never use `console.log`.", "a.ts", "console.log(1)\n"),
    ],
)
def test_what_a_ban_leaves_alone(box, rule, file, text):
    box.write({"CLAUDE.md": rule, file: text, "cli/b.ts": ""})
    assert errors(box) == []


def test_a_rule_that_two_files_state_is_reported_once(box):
    box.write({"CLAUDE.md": "Never use `eval()`.\n", "AGENTS.md": "Do not call `eval()`.\n", "a.py": "eval(a)\n"})
    assert errors(box) == [("semantic", "a.py", 1)]


def findings_on_the_ban(box):
    found = report(box)["findings"]
    return [(f["severity"], f["file"]) for f in found if f["check"] == "semantic" and f["severity"] != "skipped"]


def test_a_ban_that_held_when_it_was_written_gets_advice_on_later_breaches(old):
    old.commit({"CLAUDE.md": "Never use `console.log`.\n", "src/a.ts": "export {}\n"})
    old.commit({"src/a.ts": "console.log(1)\n", "src/b.ts": "console.log(2)\n"})
    assert findings_on_the_ban(old) == [("advice", "src/a.ts")]


def test_a_ban_that_never_held_has_exceptions_that_its_writer_knew(old):
    old.commit({"CLAUDE.md": "Never use `console.log`.\n", "src/a.ts": "console.log(1)\n"})
    old.commit({"src/b.ts": "console.log(2)\n"})
    assert findings_on_the_ban(old) == []


def test_a_ban_never_held_if_the_file_that_broke_it_has_only_moved(old):
    old.commit({"CLAUDE.md": "Never use `console.log`.\n", "src/main.ts": "console.log(1)\n"})
    old.git("mv", "src/main.ts", "main.ts")
    old.commit()
    assert findings_on_the_ban(old) == []


@pytest.mark.parametrize(
    ("path", "argument", "expected"),
    [("src/a.ts", "", ["advice"]), ("src/a.ts", "clock.now()", []), ("evals/a.ts", "", [])],
)
def test_a_ban_spares_evals_and_a_use_of_its_replacement(old, path, argument, expected):
    old.commit({"CLAUDE.md": "Use `clock.now()` instead of `Date.parse()`.\n", "src/b.ts": ""})
    old.commit({path: f"Date.parse({argument})\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("document", "expected"), [("AGENTS.md", ["error"]), ("libs/AGENTS.md", [])])
def test_a_nested_document_speaks_of_the_packages_under_it(box, document, expected):
    crates = {"libs/a/Cargo.toml": "", "libs/a/README.md": "", "apps/b/Cargo.toml": ""}
    box.commit(crates | {document: "Every crate has a `README.md`.\n"})
    assert severities(box) == expected
