"""Inputs on which a fuzz target once failed, and the targets' own seeds."""

import importlib

import pytest

from fuzz import NAMES
from lorimer.core import frontmatter, jsonc
from lorimer.core.patch import patch_edits

FAILURES = [
    ("frontmatter", "a\x85b"),
    ("frontmatter", "globs: *sage\n"),
    ("frontmatter", "-" * 60 + "\n"),
    ("frontmatter", "---\nglobs: **,{*y: \u2028se\n---\nBody\n"),
    ("jsonc", "[//c\n\n\t2 // one\r\n\t,\n\t1 // one\r\n, 2\r\n]"),
    ("jsonc", '{"a": /*" */ "x"}'),
    ("patch", "*** Delete File: b"),
    ("shell", "go6 fm"),
    ("shell", "readlink -e $'\\0'"),
]


@pytest.mark.parametrize(("name", "text"), FAILURES)
def test_an_input_that_failed(name, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    importlib.import_module(f"fuzz.{name}").check(text.encode())


@pytest.mark.parametrize("name", NAMES)
def test_the_seeds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target = importlib.import_module(f"fuzz.{name}")
    seeds = list(target.seeds())[:40]
    assert seeds
    for seed in seeds:
        target.check(seed)


def test_a_key_that_is_given_twice_is_removed():
    document = jsonc.Document('{"a": 1, "b": 2, "a": 3}')
    document.remove(["a"])
    assert document.value == {"b": 2}


def test_an_indented_patch_still_names_each_file():
    edits = patch_edits("  *** Update File: a\n  @@\n  -x\n  *** Delete File: b\n", "/repo")
    assert [(edit.path, edit.delete) for edit in edits] == [("/repo/a", False), ("/repo/b", True)]


def test_prose_between_rules_stays_prose():
    assert not frontmatter.parse("---\nModel: the thing that we train\n---\nText\n").fields
