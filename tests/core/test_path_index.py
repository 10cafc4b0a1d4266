"""An index answers as a look at every file would."""

import random

import pytest

from lorimer.constraints.model import Access, PathConstraint
from lorimer.constraints.places import reaches_into
from lorimer.constraints.prepare import book_of, prepared
from lorimer.core import path_index, wildcard
from lorimer.core.path_index import PathIndex, index_of
from lorimer.core.wildcard import selects

NAMES = ["src", "Src", "api", "a.py", "ab.py", "a.d.ts", "test_a.py", "[id]", "a*", "caf\u00e9", "cafe\u0301", "ΟΔΟΣ"]
WILD = ["**", "*", "*.py", "a*", "*.D.ts", "*st_*", "?b.py", "[a-c]*", "*[!x].py", "\\[id\\]", "a\\*", "caf*", "*Σ"]


def paths(rng, names, count):
    return list(dict.fromkeys("/".join(rng.choices(names, k=rng.randint(1, 4))) for _ in range(count)))


@pytest.mark.parametrize("few", [0, 500])
def test_it_selects_what_the_matcher_does(monkeypatch, few):
    monkeypatch.setattr(path_index, "_FEW", few)
    rng, hits = random.Random(few), 0
    files = paths(rng, NAMES, 150)
    index = PathIndex(files)
    for _ in range(200):
        rooted = [rng.choice(["", "", "", "!"]) + glob for glob in paths(rng, NAMES + WILD * 2, 2)]
        expected = [path for path in files if wildcard.selects(rooted, path)]
        assert sorted(index.selected(rooted)) == sorted(expected), rooted
        hits += bool(expected)
    assert hits > 50


def test_it_counts_the_paths_that_hold_a_text():
    rng = random.Random(1)
    files = paths(rng, NAMES, 300)
    index = PathIndex(files)
    texts = [".py\n", ".d.ts/", "/a.", "\n/\n", "//", "st_"]
    texts += [rng.choice(["/", "\n/"]) + path + rng.choice("/\n") for path in paths(rng, NAMES, 300)]
    assert [index.count(text) for text in texts] == [sum(text in f"\n/{path}\n" for path in files) for text in texts]


def test_a_glob_with_a_rare_part_is_tried_on_few_files():
    index = PathIndex([f"src/s{n}/api/step{n}_of_s{n}.py" for n in range(2000)])
    for glob in ("src/s7/**/*.py", "**/step7_*", "src/**/*_s7.py", "**/*p7_of*"):
        assert list(index.candidates(glob)) == ["src/s7/api/step7_of_s7.py"]


def test_only_the_same_list_shares_an_index():
    one, other = ["a"], ["b"]
    assert index_of(one) is index_of(one)
    assert list(index_of(other).selected(["*"])) == other


def test_a_book_finds_every_constraint_that_selects_a_path():
    rng = random.Random(2)
    patterns = paths(rng, NAMES + WILD, 120)
    constraints = [PathConstraint(id=f"c{n}", paths=(each,), no=(Access.WRITE,)) for n, each in enumerate(patterns)]
    book, ready, hits = book_of(constraints), list(map(prepared, constraints)), 0
    for name in paths(rng, NAMES, 120):
        selecting = {each.id for each in ready if selects(each.paths, name)}
        reaching = {each.id for each in ready if reaches_into(each.paths, name)}
        assert selecting <= {each.id for each in book.near(PathConstraint, Access.WRITE, [name])}
        assert selecting | reaching <= {each.id for each in book.near_folder(PathConstraint, Access.WRITE, name)}
        hits += len(selecting)
    assert hits > 100
