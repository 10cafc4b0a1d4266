"""Commands here are only ever strings handed to the guards."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorimer.app.explain import explain_command
from lorimer.core.project import Project
from lorimer.guards.loss import state
from lorimer.guards.loss.families import built_in
from lorimer.shell.interpreter import analyse
from tests.support.labelled import COMMANDS as CASES
from tests.support.shop import make_shop


@pytest.fixture
def shop(box):
    return make_shop(box)


def judged(command, shell="bash"):
    return explain_command(Project("."), command, ".", shell)


def grades(*commands):
    return [judged(command).grade for command in commands]


@pytest.mark.slow
def test_every_safer_command_passes(shop):
    offered = {safer for command, denied in CASES if denied for safer in judged(command).safer}
    offered |= {rule.safer.replace("{}", rule.pattern.split()[0].split("|")[0]) for rule in built_in()}
    assert [command for command in offered if judged(command).grade == "R2"] == []
    assert [command for command, denied in CASES if denied and not judged(command).safer] == []


def test_a_program_gets_each_rule_that_names_it():
    for rule in built_in():
        for name in rule.pattern.split()[0].split("|"):
            assert rule in built_in(name.replace("*", ".ext4"))


def test_explain_gives_the_grade_the_reasons_and_the_writes(shop):
    result = shop.lorimer("explain", "--command", "echo x > docs/a.md; rm notes.txt", "--format", "json").json
    assert (result["grade"], result["writes"]) == ("R2", ["docs/a.md"])
    assert "notes.txt (untracked)" in result["reasons"][0]
    assert grades("ls", "systemctl stop nginx", "git push --force-with-lease", "git commit -n") == [
        "R0",
        "R1",
        "R0",
        "R1",
    ]


def test_the_same_command_is_graded_by_the_state_of_things(shop):
    commands = ("rm -rf src", "git reset --hard", "git clean -fd", "git branch -D spike", "git stash clear")
    assert set(grades(*commands)) == {"R2"}
    shop.commit()
    shop.git("push", "-q", "origin", "spike")
    shop.git("stash", "drop", "-q")
    assert set(grades(*commands)) == {"R0"}


def test_links_are_followed_for_writes_and_not_for_deletes(shop):
    os.symlink(shop.home / "Documents", shop.repo / "out")
    assert grades("rm -rf out", "rm -rf out/", "echo > out/report.txt", "echo > out/new.txt") == [
        "R0",
        "R2",
        "R2",
        "R1",
    ]
    assert grades("echo > ../new.txt", "echo > /tmp/new.txt") == ["R1", "R0"]
    assert "outside the project" in shop.tool("Write", {"file_path": str(shop.repo / "out/a"), "content": ""}).context


def test_powershell_as_a_hosts_own_tool(shop):
    assert shop.tool("PowerShell", {"command": "Remove-Item -Recurse .\\drafts"}).denied
    assert not shop.tool("PowerShell", {"command": "Remove-Item -Recurse .\\dist"}).denied


def test_what_this_session_created_is_its_own_to_delete(shop):
    def run(tool, arguments, files):
        assert not shop.tool(tool, arguments, tool_use_id="same").denied
        shop.write(files)
        shop.tool(tool, arguments, "PostToolUse", tool_use_id="same", tool_response={})

    run("Write", {"file_path": str(shop.repo / "try.sh"), "content": ""}, {"try.sh": "rm -rf drafts\n"})
    run(
        "Bash",
        {"command": "mkdir work keep && echo a > work/a.txt && mv notes.txt keep/"},
        {"work/a.txt": "a", "keep/notes.txt": "n"},
    )
    shop.tool("Write", {"file_path": str(shop.repo / "declined.txt"), "content": ""})
    shop.write({"declined.txt": "The person wrote this instead.\n"})
    denied = [shop.judge(c).denied for c in ("rm -r try.sh work", "rm -r keep", "rm declined.txt", "sh try.sh")]
    assert denied == [False, True, True, True]
    assert shop.judge("rm try.sh", session_id="another").denied


def test_a_projects_own_rules_exceptions_and_allowlists(shop):
    settings = """exceptions = ["docker volume rm shop_cache"]
precious = ["dist/bundle.js"]
regenerable = ["drafts/"]
allow = { gh = ["pr view|list", "issue *"] }
rules = [{ command = "make nuke*", reason = "wipes staging" }, { command = "npm publish", grade = "r1" }]
"""
    shop.edit(".lorimer/config.toml", "[guards]\n", f"[guards]\n{settings}")
    passing = ("docker volume rm shop_cache", "rm -r drafts", "gh -R o/r pr view 1", "gh issue close 1", "make all")
    denied = ("docker volume rm shop_cache pgdata", "rm -r dist", "gh pr merge 1", "sh -c 'gh api x'", "make nuke-db")
    assert grades(*passing, *denied, "npm publish") == ["R0"] * 5 + ["R2"] * 5 + ["R1"]


def test_self_protection(shop):
    shop.write({".lorimer/rules/safety.md": "\ufeff---\r\ncritical: true\r\n---\r\nNever.\r\n"})
    shop.lorimer("sync", "--apply")

    def edit(path):
        return shop.tool("Edit", {"file_path": str(path), "old_string": "a", "new_string": "b"}, session_id=str(path))

    guarded = [".claude/settings.local.json", ".lorimer/flags.json", ".lorimer/rules/safety.md", "CLAUDE.md"]
    guarded += [shop.home / ".claude/settings.json", shop.state / "flags.json", shop.home / ".local/state/lorimer/hook"]
    assert all("self_protection" in edit(shop.repo / path).reason for path in guarded)
    assert not edit(shop.repo / ".lorimer/rules/project.md").denied
    assert set(grades("mv .claude x", "git rm -r .lorimer", "pipx uninstall lorimer", "lorimer uninstall")) == {"R2"}
    assert "phrase" not in shop.judge("lorimer ui").reason


def test_advice_is_given_once_and_reaches_gemini_with_the_result(shop):
    assert "stops a service" in shop.judge("systemctl stop nginx").context
    assert shop.judge("systemctl stop nginx").raw == {}
    launcher = f"{shop.home}/.local/state/lorimer/hook gemini"
    payload = {"session_id": "g", "tool_name": "run_shell_command", "tool_input": {"command": "systemctl stop db"}}
    assert shop.fire(f"{launcher} BeforeTool", payload).stdout == b""
    assert b"stops a service" in shop.fire(f"{launcher} AfterTool", payload).stdout


PIECES = [
    *"'\"`$(){}[];|&<>\\\n#*~= \t\0é",
    *("<<", "<<<", "EOF", "$(", "${", "&&", "for ", "do ", "done", "if ", "then ", "fi", "while read x", "x=", "$x"),
    *("rm ", "-rf ", "find ", "-exec ", "xargs ", "git ", "python3 -c ", "node -e ", "pwsh -c ", "psql -c ", "sh -c "),
    *("cp ", "sed ", "awk ", "tar ", "rsync ", "cd ", "kill ", "docker run ", "perl -e ", "head ", "a", "-", "1"),
]


@pytest.mark.slow
def test_any_text_gets_a_grade(shop):
    @settings(max_examples=1500)
    @given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["bash", "bash", "powershell"]))
    def graded(command, shell):
        assert judged(command, shell).grade in ("R0", "R1", "R2")

    graded()


@given(st.lists(st.text(st.characters(max_codepoint=0x2FFF, exclude_characters="\0\r")), max_size=4))
def test_quoted_words_come_back_as_they_were(words):
    command = "tool " + " ".join("'" + word.replace("'", "'\\''") + "'" for word in words)
    assert [run.args for run in analyse(command, "/").runs] == [words]


@pytest.mark.slow
@pytest.mark.parametrize(
    "padding",
    [
        "true && " * 5000,
        "echo " + "x" * 2_000_000 + ";",
        "( " * 30 + "true" + " )" * 30 + ";",
        "echo {1..9}" * 9 + ";",
        "cat <<E\nx\nE\n" * 20_000,
        "a=(1);" + 'a=("${a[@]}" "${a[@]}");' * 40,
        "psql -c '" + "/* " * 100_000 + "';",
        "psql <<E\n" + "\n" * 200_000 + "E\n",
    ],
    ids=len,
)
def test_a_huge_command_is_still_judged(shop, padding):
    assert "drafts" in shop.judge(padding + "rm -rf drafts").reason


@pytest.mark.slow
def test_thousands_of_moved_files_are_followed(shop):
    shop.write({f"many/{number}.txt": "The only copy.\n" for number in range(3000)})
    [reason] = judged("mkdir kept; mv many/* kept/; rm many/*; rm -r kept").reasons
    assert "and 2,995 more" in reason


def test_what_cannot_be_graded_in_time_may_not_delete(shop, monkeypatch):
    monkeypatch.setattr("lorimer.guards.loss.GRADING_SECONDS", -1)
    assert grades("rm -r dist", "git checkout -- README.md", "cp README.md copy.md") == ["R2", "R2", "R1"]


def test_committing_what_was_staged_earlier_saves_it(shop):
    shop.git("add", "src/app.py")
    assert grades("git reset --hard", "git commit -m x && git reset --hard") == ["R2", "R0"]


def test_new_source_in_a_folder_named_like_output_is_work(shop):
    shop.write({"src/cache/store.py": "STORE = {}\n", "web/coverage/index.html": "<p>\n"})
    assert grades("rm -r src/cache", "rm -r web/coverage") == ["R2", "R0"]


@pytest.mark.slow
def test_git_is_not_asked_about_each_of_many_files(shop, monkeypatch):
    shop.write({f"many/{number}.txt": "The only copy.\n" for number in range(300)})
    asked, status = [], state.status
    monkeypatch.setattr(state, "status", lambda *args, **more: asked.append(args) or status(*args, **more))
    assert grades("cp many/* /tmp/kept/; rm many/* notes.txt") == ["R2"]
    assert len(asked) < 10


def test_fetching_again_over_a_fetched_branch_loses_nothing(shop):
    shop.git("push", "-q", "origin", "spike:refs/pull/1/head")
    shop.git("branch", "-qD", "spike")
    shop.git("fetch", "-q", "origin", "pull/1/head:pr")
    assert grades("git fetch -f origin pull/1/head:pr") == ["R0"]
    shop.git(
        "update-ref", "-m", "commit: mine", "refs/heads/pr", shop.git("commit-tree", "-p", "pr", "-m", "x", "pr^{tree}")
    )
    assert grades("git fetch -f origin pull/1/head:pr") == ["R2"]


def test_a_list_that_cannot_be_worked_out_gets_advice(shop):
    assert grades("make list | awk '{print $2}' | xargs rm", 'rm "$(make name)"') == ["R1", "R0"]


def test_only_the_packs_section_of_the_lock_needs_approval(shop):
    lock = ".lorimer/lock.json"

    def denied(content):
        arguments = {"file_path": str(shop.repo / lock), "content": content}
        return shop.tool("Write", arguments, session_id=content).denied

    pinned = '{"files": {"a": 1}, "packs": {"team": {"hash": "1"}}}'
    shop.write({lock: '{"files": {}}'})
    assert denied(pinned) and not denied('{"files": {"a": 1}, "packs": {}}')
    assert grades(f"sed -i s/a/b/ {lock}", f"jq '.packs.a = 1' {lock} | sponge {lock}") == ["R0", "R2"]
    shop.write({lock: "<<<<<<< ours\n" + pinned})
    assert denied(pinned.replace('"1"', '"2"')) and not denied(pinned.replace(": 1", ": 2"))
    assert grades(f"sed -i s/1/2/ {lock}", f"rm {lock}", f"echo '{pinned}' >> {lock}") == ["R2", "R2", "R2"]
    assert "phrase" in shop.judge("lorimer pack update --accept").reason


def test_a_packs_critical_rule_cannot_be_replaced_or_edited_in_a_copy(box):
    box.init("claude-code", None, "--profile", "standard")
    [copy, *_] = [name for name in box.holding("rules/prohibitions.md -->") if name.endswith(".md")]
    paths = (".lorimer/rules/prohibitions.md", copy, ".lorimer/rules/ui.md", ".lorimer/rules/new.md")
    assert grades(*(f"date >> {path}" for path in paths)) == ["R2", "R2", "R0", "R0"]


@pytest.mark.parametrize(("count", "rest"), [(6, None), (7, "And 1 more."), (9, "And 3 more.")])
def test_a_denial_gives_six_reasons_and_counts_the_rest(box, count, rest):
    box.init()
    box.commit()
    reason = box.judge("; ".join(f"aws s3 rb s3://shop-{number} --force" for number in range(count))).reason
    assert reason.count("Lorimer (") == 6
    assert rest in reason if rest else " more." not in reason


@pytest.mark.parametrize(
    ("tag", "grade"),
    [("keep", "R0"), ("-am note keep", "R0"), ("-l 'v*'", "R2"), ("--contains HEAD", "R2"), ("-v keep", "R2")],
)
def test_only_a_new_tag_keeps_commits(shop, tag, grade):
    shop.commit()
    assert grades(f"git tag {tag}; git reset --hard main") == [grade]
