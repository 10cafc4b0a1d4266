"""Outputs as copies, as links, and ignored by git."""

import itertools
import os

import pytest

from lorimer.source import marked
from tests.support.placed import SKILL, TEAM, clone, in_place, link, set_outputs

MODES = ("copies", "links", "ignored")


def outputs(box):
    text = box.read(".lorimer/config.toml")
    return next((mode for mode in MODES if f'outputs = "{mode}"' in text), "copies")


def test_init_follows_a_habit_of_links(box):
    link(box, "CLAUDE.md", "AGENTS.md")
    in_place(box, {"AGENTS.md": "Root\n", "web/AGENTS.md": "Web\n", ".agents/skills/a/SKILL.md": SKILL.format("a")})
    assert outputs(box) == "links"
    assert box.tree()["web/CLAUDE.md"] == "AGENTS.md"
    assert box.tree()[".claude/skills/a"] == "../../.agents/skills/a"


def test_init_follows_a_habit_of_ignoring(box):
    files = {".gitignore": ".claude/skills/\n", "AGENTS.md": "Root\n", ".agents/skills/a/SKILL.md": SKILL.format("a")}
    in_place(box, files)
    assert outputs(box) == "ignored"
    assert "/CLAUDE.md\n" in box.read(".gitignore")
    assert "/.claude/skills/a" not in box.read(".gitignore")
    assert "CLAUDE.md" not in box.git("status", "--porcelain", "-uall")


def test_git_still_sees_a_new_skill_beside_ignored_ones(box):
    in_place(box, TEAM)
    set_outputs(box, "ignored")
    box.lorimer("sync", "--apply")
    box.write({".agents/skills/mine/SKILL.md": SKILL.format("mine")})
    status = box.git("status", "--porcelain", "-uall")
    assert ".agents/skills/mine" in status
    assert ".agents/skills/pdf" not in status


@pytest.mark.parametrize("mode", MODES)
def test_a_fresh_clone_is_in_sync_and_can_be_completed(box, mode):
    in_place(box, TEAM)
    set_outputs(box, mode)
    box.lorimer("sync", "--apply")
    folder = clone(box)
    assert ("this clone lacks" in box.lorimer("sync", "--check", str(folder)).out) == (mode == "ignored")
    box.lorimer("sync", "--apply", str(folder))
    assert box.tree(folder) == box.tree()
    assert box.git("status", "--porcelain", cwd=folder) == ""


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(MODES, 2)))
def test_the_setting_can_be_changed(box, first, second):
    in_place(box, TEAM)
    trees = {}
    for mode in (second, first, second):
        set_outputs(box, mode)
        box.lorimer("sync", "--apply")
        box.lorimer("sync", "--check")
        assert "Do pdf." in box.read(".agents/skills/pdf/SKILL.md")
        assert box.read(".claude/skills/pdf/SKILL.md") == TEAM[".claude/skills/pdf/SKILL.md"]
        assert os.path.islink(box.repo / "web/CLAUDE.md") == (mode == "links")
        assert trees.setdefault(mode, box.tree()) == box.tree()


def test_a_link_goes_with_its_source(box):
    in_place(box, TEAM)
    set_outputs(box, "links")
    box.lorimer("sync", "--apply")
    box.git("rm", "-rq", ".claude/skills/pdf", "web/AGENTS.md")
    box.lorimer("sync", "--apply")
    assert not box.exists(".agents/skills/pdf")
    assert not box.exists("web/CLAUDE.md")


def test_a_folder_with_a_persons_file_does_not_become_a_link(box):
    in_place(box, TEAM)
    box.write({".agents/skills/pdf/mine.md": "Mine\n"})
    set_outputs(box, "links")
    box.lorimer("sync", "--apply", status=1)
    assert box.read(".agents/skills/pdf/mine.md") == "Mine\n"


def test_one_clones_own_ignored_links_fail_no_check(box):
    in_place(box, {".gitignore": ".claude/skills/\n", ".agents/skills/a/SKILL.md": SKILL.format("a")})
    folder = clone(box)
    (folder / ".claude/skills").mkdir()
    os.symlink("../../.agents/skills/a", folder / ".claude/skills/a")
    box.lorimer("sync", "--check", str(folder))
    box.lorimer("sync", "--apply", str(folder))
    assert (folder / ".agents/skills/a/SKILL.md").read_text() == SKILL.format("a")


@pytest.mark.parametrize("way", ["--in-place", "--central"])
@pytest.mark.slow
def test_a_link_checked_out_as_text_is_reported_and_repaired(box, way, monkeypatch):
    link(box, "CLAUDE.md", "AGENTS.md")
    box.commit({"AGENTS.md": "MK-ROOT\n", ".agents/skills/a/SKILL.md": SKILL.format("a")})
    box.init("claude-code,codex", None, way)
    folder = clone(box, "-c", "core.symlinks=false")
    monkeypatch.chdir(folder)
    assert "checked out as text" in box.lorimer("sync", "--check").out
    assert "checked out as text" in box.lorimer("doctor", status=None).out
    assert "checked out as text" not in box.lorimer("doctor", "--fix", status=None).out
    assert "MK-ROOT" in (folder / "CLAUDE.md").read_text()
    assert (folder / ".claude/skills/a/SKILL.md").is_file()
    assert box.git("status", "--porcelain", cwd=folder) == ""


@pytest.mark.parametrize(("added", "status"), [("", 0), ("Mine\n", 1)])
def test_an_ignored_output_from_another_branch_is_no_edit(box, added, status):
    in_place(box, {"AGENTS.md": "Root\n"})
    set_outputs(box, "ignored")
    box.lorimer("sync", "--apply")
    box.commit()
    box.git("checkout", "-qb", "other")
    box.write({"AGENTS.md": "Root\nOther\n"})
    box.lorimer("sync", "--apply")
    box.commit()
    box.git("checkout", "-q", "-")
    box.write({"CLAUDE.md": box.read("CLAUDE.md") + added})
    box.lorimer("sync", "--apply", status=status)
    assert ("Other" in box.read("CLAUDE.md")) == bool(added)


def test_a_merge_conflict_across_the_end_of_the_block_is_named(box):
    in_place(box, {"AGENTS.md": "Root\n", ".claude/rules/a.md": "---\npaths: [src/**]\n---\nA\n"})
    end = "<!-- Lorimer: end -->\n"
    conflict = "<" * 7 + f" ours\n{end}Ours\n" + "=" * 7 + f"\n{end}Theirs\n" + ">" * 7 + " theirs\n"
    box.write({"AGENTS.md": box.read("AGENTS.md").replace(end, conflict)})
    assert "has merge conflicts across Lorimer's block" in box.lorimer("sync", "--apply", status=2).err


def test_a_merge_conflict_that_starts_on_the_blocks_first_line_lies_within_it():
    conflict = "<" * 7 + " ours\n/a.md\n" + "=" * 7 + "\n/b.md\n" + ">" * 7 + " theirs\n"
    assert marked.block_of(marked.with_block("", conflict, ".gitignore"), ".gitignore") == conflict
