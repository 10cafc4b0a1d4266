"""In a long history many names have come and gone, so a match needs more to stand on."""

import pytest

from tests.audit.aged import GUIDE, OURS, delete_after, severities
from tests.audit.samples import SKILL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Totals are in `src/totals.py`.", ["error"]),
        ("- `src/totals.py`: the totals", ["error"]),
        ("| Totals | `src/totals.py` |", ["error"]),
        ("Cover it with `docs/intro.md` and `src/totals.py` alike.", ["advice"]),
        ("Cover it with `docs/intro.md` and `src/deep.py` alike.", ["error"]),
        ("Each part may grow its own, beside `docs/intro.md` and `src/totals.py`.", []),
        ("3. Write the safety tests (`src/test_safety.py`)", []),
    ],
)
def test_a_path_that_was_never_here_is_an_error_if_it_is_said_to_exist(old, text, expected):
    old.commit({"CLAUDE.md": f"{text}\n", "src/inner/deep.py": ""})
    assert severities(old) == expected


def test_a_wrong_path_is_an_error_until_it_is_committed(old):
    old.write({"CLAUDE.md": "Cover it with `docs/intro.md` and `src/totals.py` alike.\n"})
    assert severities(old) == ["error"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Totals are in `src/totals.py`.", ["advice"]),
        ("It needs a `src/totals.py` adapter.", []),
        ("- `pages/more.md`: the rest", ["error"]),
    ],
)
def test_a_task_is_surest_of_its_own_files(old, text, expected):
    old.commit({GUIDE: f"{OURS}{text}\n", ".claude/skills/ops/pages/first.md": "First.\n"})
    assert severities(old) == expected


def test_a_name_like_a_placeholder_is_meant_if_the_repository_has_it_elsewhere(old):
    old.commit({"CLAUDE.md": "See [it](src/forms/NewOrderForm.tsx).\n", "src/ui/NewOrderForm.tsx": ""})
    assert severities(old) == ["error"]


@pytest.mark.parametrize(
    ("reworded", "expected"),
    [("The seam is `Reads`, replacing `RecordStore`.", []), ("Every query goes through `RecordStore`.", ["error"])],
)
def test_a_line_that_was_written_afterwards_may_tell_of_the_change(old, reworded, expected):
    old.commit({"CLAUDE.md": "Use `RecordStore`.\n", "src/store.py": "class RecordStore: ...\n"})
    old.commit({"CLAUDE.md": f"{reworded}\n", "src/store.py": "class Reads: ...\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```python\nemit(Key.OLD_COUNT, 1)\n```", []),
        ("Emit `OLD_COUNT`:\n\n```python\nemit(Key.OLD_COUNT, 1)\n```", ["error", "error"]),
        ("```python\nold_emit(1)\n```", ["advice"]),
        ("Call `old_emit`:\n\n```python\nold_emit(1)\n```", ["error", "error"]),
        ("- Constants: `snake_case` in capitals, as `OLD_COUNT`", []),
        ("| Kind | Example |\n|---|---|\n| Metric | `OLD_COUNT` |", []),
        ("| Kind | Key |\n|---|---|\n| Metric | `OLD_COUNT` |", ["error"]),
    ],
)
def test_a_samples_values_could_be_any_others(old, text, expected):
    old.commit({GUIDE: f"{OURS}These are our keys.\n\n{text}\n", "src/keys.py": "OLD_COUNT = 1\ndef old_emit(): ...\n"})
    old.commit({"src/keys.py": "pass\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("kept", "expected"), [({"deploy/base.yml": ""}, []), ({}, ["error"])])
def test_a_pattern_for_folders_names_whichever_there_are(old, kept, expected):
    old.commit(kept | {"CLAUDE.md": "Clean up `deploy/branch-*`.\n", "deploy/branch-a/app.yml": ""})
    old.git("rm", "-r", "deploy/branch-a")
    old.commit()
    assert severities(old) == expected


def test_two_stars_before_an_extension_mean_any_depth(old):
    old.commit({"CLAUDE.md": "Specs are `spec/**.md`.\n", "spec/a.md": "", "spec/unit/b.md": "b"})
    old.git("rm", "spec/a.md")
    old.commit()
    assert severities(old) == []


@pytest.mark.parametrize(("pattern", "expected"), [("src/jobs-*", []), ("src/jobs-mail.py", ["error"])])
def test_a_rule_that_still_loads_may_keep_a_spare_pattern(old, pattern, expected):
    rule = f"---\npaths:\n  - docs/**\n  - {pattern}\n---\nBe brief.\n"
    old.commit({".claude/rules/jobs.md": rule, "src/jobs-mail.py": ""})
    old.git("rm", "src/jobs-mail.py")
    old.commit()
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("Merge with merge_stock.py first.", []), ("## merge_stock.py", ["error"])]
)
def test_a_name_in_a_sentence_gives_no_place(old, text, expected):
    old.commit({"src/utils/CLAUDE.md": f"{text}\n", "src/utils/merge_stock.py": "merge = 1\n"})
    old.git("mv", "src/utils/merge_stock.py", "docs/merge_stock.py")
    old.commit()
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("listing", "home", "expected"),
    [
        ("allPosts()", "src/posts.ts", ["error"]),
        ("// Good\nallPosts()", "src/posts.ts", []),
        ("it('lists', () => {\n  allPosts()\n})", "src/posts.ts", []),
        ("it('lists', () => {\n  allPosts()\n})", "tests/helpers.ts", ["error"]),
    ],
)
def test_a_sample_of_a_style_or_a_test_may_be_about_anything(old, listing, home, expected):
    old.commit({"CLAUDE.md": f"```ts\n{listing}\n```\n", home: "export function allPosts() {}\n"})
    old.commit({home: "export {}\n"})
    assert severities(old) == expected


def test_an_example_that_was_written_afterwards_gets_advice(old):
    old.commit({"CLAUDE.md": "See `docs/351.md`.\n", "docs/351.md": "Added.\n"})
    old.git("rm", "docs/351.md")
    old.commit({"CLAUDE.md": "Name it for its change, such as `docs/351.md`.\n"})
    assert severities(old) == ["advice"]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [("Bets are simple.", ["error"]), ("Here is a hypothetical bet.", []), ("Save it as `bet.py`.", [])],
)
def test_a_section_may_have_made_the_file_up(old, opening, expected):
    old.commit({"CLAUDE.md": f"## Bets\n\n{opening}\n\nThe endpoint is in `src/bet.py`.\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("name", "expected"), [("gone.py", ["error"]), ("snippets/", ["advice"])])
def test_a_drawn_folder_may_be_empty(old, name, expected):
    old.commit({"CLAUDE.md": f"```\nsrc/\n├── app.py\n├── color_string.go\n└── {name}\n```\n"})
    assert severities(old) == expected


def test_a_nested_documents_path_starts_in_its_own_folder(old):
    old.commit({"core/AGENTS.md": "| Commands | `lib/command/define.ts` |\n", "core/lib/cli.ts": ""})
    assert severities(old) == ["error"]


@pytest.mark.parametrize(("reworded", "expected"), [("Jest loads Vite 6 too.", []), ("- Bundler: Vite 6", ["error"])])
def test_a_sentence_that_was_written_after_an_upgrade_knows_of_it(old, reworded, expected):
    old.commit({"CLAUDE.md": "We use Vite 6.\n", "package.json": {"dependencies": {"vite": "^6.0.0"}}})
    old.commit({"CLAUDE.md": f"{reworded}\n", "package.json": {"dependencies": {"vite": "^7.0.0"}}})
    assert severities(old) == expected


def test_a_rule_for_a_language_that_was_never_here_does_no_harm(old):
    old.commit({".claude/rules/dart.md": "---\npaths:\n  - '**/*.dart'\n---\nBe brief.\n"})
    assert severities(old) == []


@pytest.mark.parametrize(
    ("plugins", "expected"), [("a", ["error"]), ("abc", []), (["en/a", "ko/a", "zh/a"], ["error"])]
)
def test_a_name_that_many_files_had_is_a_convention(old, plugins, expected):
    paths = [f"plugins/{name}/register_hooks.py" for name in plugins]
    assert delete_after(old, {"CLAUDE.md": "The loader reads `register_hooks.py`.\n"}, *paths) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (GUIDE, f"{OURS}## Steps\n\nIt reads `src/plan_b.py`.\n", ["error"]),
        (GUIDE, f"{OURS}## Example run\n\nIt reads `src/plan_b.py`.\n", []),
        (GUIDE, f"{OURS}## src/plan_b.py\n\n```python\na = 1\n```\n", []),
        ("CLAUDE.md", "```python\n# src/plan_b.py\na = 1\n```\n", []),
        ("CLAUDE.md", "```python\n# Copied from src/plan_b.py\na = 1\n```\n", ["error"]),
        ("CLAUDE.md", "Cite a `file:line` format (e.g., `src/plan_b.py:45`).\n", []),
        ("plans/AGENTS.md", "Decide in `plan_b.py`.\n", ["error"]),
        ("openspec/AGENTS.md", "Decide in `plan_b.py`.\n", []),
    ],
)
def test_a_worked_example_a_caption_and_a_kits_manual_name_any_file(old, path, text, expected):
    assert delete_after(old, {path: text}, "src/plan_b.py") == expected


@pytest.mark.parametrize(("name", "expected"), [("ActionPeer", []), ("`ActionPeer`", ["error"])])
def test_an_unmarked_name_may_have_stayed_on_as_an_idea(old, name, expected):
    old.commit({"CLAUDE.md": "Use `ActionPeer`.\n", "src/peer.py": "class ActionPeer: ...\n"})
    old.commit({"CLAUDE.md": f"Replies go through the {name} loop.\n", "src/peer.py": "pass\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("command", "expected"), [("change", []), ("run change", ["error"]), ("lint", ["error"])])
def test_a_word_after_a_package_manager_may_be_its_own_command(old, command, expected):
    old.commit({"CLAUDE.md": f"Run `pnpm {command}`.\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ([["notes/a.md", "notes/b.md"]], ["error"]),
        ([["notes/a.md"], ["notes/b.md"]], []),
        ([["notes/2026-01-02-a.md"]], []),
        ([["notes/a.py"], ["notes/b.md"]], ["error"]),
    ],
)
def test_a_folder_of_working_notes_may_stand_empty(old, rounds, expected):
    for paths in rounds:
        old.commit({"CLAUDE.md": "Plans are in `notes/`.\n"} | {path: path for path in paths})
        for path in paths:
            old.git("rm", path)
            old.commit()
    assert severities(old) == expected


@pytest.mark.parametrize(("program", "expected"), [("shop import --file", []), ("python", ["advice"])])
def test_a_readmes_argument_is_its_readers_own_file(old, program, expected):
    documents = {"CLAUDE.md": "Hello.\n", "README.md": f"```sh\n{program} docs/plan.py\n```\n"}
    assert delete_after(old, documents, "docs/plan.py") == expected


def test_a_route_is_not_the_folder_that_had_gone_before(old):
    old.commit({"CLAUDE.md": "Swagger is at `/web`.\n"})
    assert severities(old) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The loop is in `src/entry.py`.", ["error"]),
        ("It lifts the loop out of `src/entry.py`.", []),
        ("El bucle que vivía en `src/entry.py` se retiró.", []),
    ],
)
def test_a_line_that_never_held_may_tell_of_the_past(old, text, expected):
    old.commit({"CLAUDE.md": f"{text}\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(("opening", "expected"), [("", []), ("See `src/color_string.go`.", ["advice"])])
def test_a_copied_skills_further_pages_are_not_ours_to_mend(old, opening, expected):
    old.commit({GUIDE: f"{SKILL}Read more.md. {opening}\n", ".claude/skills/ops/more.md": "[Top](#nowhere)\n"})
    assert severities(old) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Framework: React 18", ["advice"]),
        ("- React 20 is next", []),
        ("Many guides assume React 17.", []),
        ("## Stopping (React 18+)", []),
        ("- Node 18+", ["advice"]),
        ("- Node 18+ already bundles it", []),
        ("- Node 18+: do not polyfill it", []),
        ("- resolver v3, edition 2024", []),
        ("- `Cargo.toml` 0.1.0", []),
    ],
)
def test_a_list_of_versions_that_was_always_behind_gets_advice(old, text, expected):
    manifests = {
        "package.json": {"dependencies": {"react": "^19.0.0"}, "engines": {"node": ">=22"}},
        "Cargo.toml": '[package]\nedition = "2024"\n[dependencies]\ncargo_toml = "0.21"\n',
    }
    old.commit(manifests | {"CLAUDE.md": f"{text}\n"})
    assert severities(old) == expected


def test_settings_that_the_root_had_too_are_no_convention(old):
    paths = [f"{folder}jest.config.js" for folder in ("", "a/", "b/")]
    assert delete_after(old, {"CLAUDE.md": "Tests are set up in `jest.config.js`.\n"}, *paths) == ["error"]


def test_a_pattern_for_files_has_to_match_one(old):
    documents = {"CLAUDE.md": "Deploy with `scripts/deploy-*`.\n", "scripts/build.sh": ""}
    assert delete_after(old, documents, "scripts/deploy-prod.sh") == ["error"]


def test_a_worked_example_still_has_to_run(old):
    documents = {GUIDE: f"{OURS}## Example usage\n\n```sh\npython src/plan_b.py\n```\n"}
    assert delete_after(old, documents, "src/plan_b.py") == ["error"]


def test_a_caption_follows_a_rename(old):
    old.commit({"CLAUDE.md": "```python\n# src/plan_b.py\na = 1\n```\n", "src/plan_b.py": "a = 1\n"})
    old.git("mv", "src/plan_b.py", "src/plan_c.py")
    old.commit()
    assert severities(old) == ["error"]


@pytest.mark.parametrize("text", ["Use `RecordStore`; do NOT write SQL", "Usa `RecordStore` para las consultas"])
def test_touching_a_stale_line_does_not_hide_it(old, text):
    old.commit({"CLAUDE.md": f"{text}\n", "src/store.py": "class RecordStore: ...\n"})
    old.commit({"CLAUDE.md": f"{text}.\n", "src/store.py": "pass\n"})
    assert severities(old) == ["error"]


def test_a_version_after_a_v_keeps_its_first_mention(old):
    old.commit({"CLAUDE.md": "- Vite v6\n", "package.json": {"dependencies": {"vite": "^6.0.0"}}})
    old.commit({"CLAUDE.md": "- Vite v6, for the app\n", "package.json": {"dependencies": {"vite": "^7.0.0"}}})
    assert severities(old) == ["error"]
