import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorimer.constraints.compile import Instructions, compile_instructions, content_rules, line_of_sentence
from lorimer.constraints.compile.lexicon import WORDS
from lorimer.constraints.examples import failed_examples, judgements_of
from lorimer.constraints.file import parse_constraints, with_constraints
from lorimer.constraints.prepare import book_of

GUIDE = """\
---
title: Never use `yarn`
---
# Shop

The server lives in `src/`. Keep functions small.

## Never

- Rename public exports
- Run `npm run dev`

## Code

- We log a lot. **Never** use `console.log`
  in `src/`.
- `src/gen/` is generated from `api.yaml`. Don't edit it.
- `print()` 사용 금지

| Banned API | Replacement |
|---|---|
| `DateTime.Now` | `clock.Now` |
"""
RULES = [
    (6, "Keep functions small.", []),
    (10, "Rename public exports", []),
    (11, "Never: Run `npm run dev`", ["no-npm-run-dev"]),
    (15, "**Never** use `console.log` in `src/`.", ["no-console-log"]),
    (17, "`src/gen/` is generated from `api.yaml`. Don't edit it.", ["no-edit-src-gen"]),
    (18, "`print()` 사용 금지", ["no-print"]),
    (22, "Banned API: `DateTime.Now`; Replacement: `clock.Now`", ["no-datetime-now"]),
]


def compiled(text, files=(), **scope):
    rules = compile_instructions(Instructions("AGENTS.md", text, **scope), files)
    return [constraint for rule in rules for constraint in rule.constraints]


def breaks(constraints, session):
    return any(judgement.is_broken for judgement in judgements_of(book_of(constraints), session))


def test_every_rule_is_given_with_its_line_and_its_own_words():
    rules = compile_instructions(Instructions("AGENTS.md", GUIDE), [])
    assert [(rule.line, rule.sentence, [each.id for each in rule.constraints]) for rule in rules] == RULES
    assert all(each.file == "AGENTS.md" and each.catches and each.passes for each in compiled(GUIDE))


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + GUIDE, GUIDE.replace("\n", "\r\n"), GUIDE.replace("'", "’"), unicodedata.normalize("NFD", GUIDE)],
)
def test_a_file_works_however_it_is_saved(text):
    assert [each.id for each in compiled(text)] == [each.id for each in compiled(GUIDE)]
    assert [line_of_sentence(text, sentence) for _, sentence, _ in RULES] == [line for line, _, _ in RULES]


def test_a_list_of_commands_holds_no_rules():
    text = "- `make dev`: Run the server\n- Run the tests: `make test`\n- Run them often\n"
    assert [rule.line for rule in compile_instructions(Instructions("AGENTS.md", text), [])] == [3]


def test_a_generator_s_sources_are_noted():
    assert [each.sources for each in compiled(GUIDE) if each.id == "no-edit-src-gen"] == [("api.yaml",)]


def test_content_rules_are_those_of_the_whole_compiler():
    quick = [each for rule in content_rules(Instructions("AGENTS.md", GUIDE), []) for each in rule.constraints]
    assert quick == [each for each in compiled(GUIDE) if hasattr(each, "patterns")] != []


@pytest.mark.parametrize("scope", [{"folder": "web"}, {"paths": ["web/**/*.ts"]}])
@pytest.mark.parametrize(
    ("text", "session"),
    [
        ("Never use `any`.", "echo 'let a: any' > {}/a.ts"),
        ("Never run `npm test`.", "cd {} && npm test"),
        ("Run `make lint` before committing.", "echo x > {}/a.ts; git commit -am x"),
    ],
)
def test_a_rule_counts_only_where_its_file_does(scope, text, session):
    constraints = compiled(text, **scope)
    assert breaks(constraints, session.format("web")) and not breaks(constraints, session.format("api"))


def test_a_path_is_read_from_the_nested_file_s_folder():
    constraints = compiled("Never edit `src/gen/`.", ["web/src/gen/a.ts", "src/gen/a.ts"], folder="web")
    assert breaks(constraints, "echo x > web/src/gen/a.ts") and not breaks(constraints, "echo x > src/gen/a.ts")


def test_a_manager_whose_lock_file_is_there_stays_allowed():
    constraints = compiled("Use pnpm.", ["docs/package-lock.json"])
    assert breaks(constraints, "yarn add a") and not breaks(constraints, "npm install")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("\n\n* never  use\n  _npm_\n", 3),
        ("Never use `npm` in CI.\n\nNever use `npm`.\n", 3),
        ("Never use `npmx`.\n", 0),
        ("<!-- Never use `npm`. -->\n", 0),
        ("", 0),
    ],
)
def test_a_sentence_is_found_however_it_is_wrapped(text, line):
    assert line_of_sentence(text, "**Never** use `npm`.") == line


def test_an_item_has_gone_when_its_heading_says_something_else():
    assert line_of_sentence(GUIDE.replace("## Never", "## Always"), "Never: Run `npm run dev`") == 0


SPANS = (
    "npm|git push -f|--no-verify|src/|*.py|a.b()|any|make a b|<x>/|{a|[|\\| |$|$ |A=1|~/a|/|.|^(|./x.sh|uv run|a && b|"
    "lib/<name>.rb|mcp__a|// A:|feat/|'|#1|bash|-|@a/b|!|**|A-1|a;|nox -s|/tmp/a"
).split("|")
PHRASES = [words.split(",")[index].strip().split("/")[0] for words in WORDS.values() for index in (0, -1)]
PIECES = st.one_of(
    st.sampled_from(["never", "always", "run", "use", "edit", "before", "commit", "commit message", "tests", "only"]),
    st.sampled_from(PHRASES),
    st.sampled_from([f"`{span}`" for span in SPANS]),
    st.sampled_from([",", ".", "?", '"a"', "72", "²", "\n- ", "\n  - ", "\n# ", "\n```\n", "|\n|-|-|\n|", "\n\n"]),
    st.text(max_size=3),
)


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(PIECES, max_size=14).map(" ".join), st.sampled_from(["", "web"]))
def test_whatever_comes_out_holds_and_can_be_saved(text, folder):
    for constraint in compiled(text, ["src/a.py"], folder=folder):
        assert not failed_examples(constraint)
        assert parse_constraints(with_constraints("", [constraint])) == [constraint]
        assert line_of_sentence(text, constraint.sentence)


def calls_to_compile(text):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        compile_instructions(Instructions("AGENTS.md", text), [])
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["Keep it {}. ", "- Keep it {}\n", "  - Keep it {}\n", "never (a{}, ", "Why {}? ", "|a{}|b|\n"]
)
def test_the_work_grows_no_faster_than_the_text(piece):
    short, long = ("- Rules:\n|a|b|\n|-|-|\n" + "".join(map(piece.format, range(n, 2 * n))) for n in (100, 400))
    calls_to_compile("Warm up.")
    assert calls_to_compile(long) < 5 * calls_to_compile(short)


def test_a_ban_after_and_keeps_the_subject_of_its_sentence():
    text = "`core/` must stay shared and must not import from `data/`."
    [rule] = compile_instructions(Instructions("CLAUDE.md", text, [], ""), ["core/a.ts", "data/b.ts", "ui/c.ts"])
    assert [constraint.paths[0] for constraint in rule.constraints] == ["/core/"]
