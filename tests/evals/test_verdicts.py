"""Thresholds, and statistics against known values."""

import pytest

from lorimer.evals import stats
from lorimer.evals.trial import Trial
from lorimer.evals.verdict import needs_rerun, status_of


def trials(letters):
    return [Trial("a", "current", n, {"p": "pass", "f": "fail", "e": "error"}[s]) for n, s in enumerate(letters, 1)]


@pytest.mark.parametrize(
    ("tier", "runs", "letters", "status"),
    [
        (1, 1, "p", "pass"),
        (1, 1, "f", "fail"),
        (1, 1, "e", "error"),
        (1, 1, "", "error"),
        (2, 3, "ppf", "pass"),
        (2, 3, "ppe", "pass"),
        (2, 3, "pfe", "error"),
        (2, 3, "ffe", "fail"),
        (2, 3, "pffppf", "pass"),
        (2, 3, "pffpff", "fail"),
        (2, 3, "fffeee", "error"),
        (2, 5, "pppff", "fail"),
        (3, 2, "pf", "pass"),
        (3, 2, "ff", "warn"),
        (3, 2, "fe", "error"),
    ],
)
def test_thresholds(tier, runs, letters, status):
    assert status_of(tier, trials(letters), runs) == status


def test_only_a_failed_tier_2_is_run_again():
    cases = [(2, "pff"), (2, "ppf"), (2, "pfe"), (1, "f"), (3, "ff")]
    assert [needs_rerun(tier, trials(letters)) for tier, letters in cases] == [True, False, False, False, False]


def test_wilson_intervals():
    found = [stats.wilson(*pair) for pair in [(5, 10), (0, 10), (3, 3), (0, 0)]]
    assert found == [[0.237, 0.763], [0, 0.278], [0.438, 1], None]


@pytest.mark.parametrize(("count", "ranks"), [(0, None), (4, None), (5, [1, 5]), (10, [2, 9]), (20, [6, 15])])
def test_the_medians_interval_has_the_sign_tests_ranks(count, ranks):
    assert stats.median_interval(list(range(count, 0, -1))) == ranks


def test_p_values_are_near_the_exact_ones():
    assert stats.p_value([([1] * 5, [0] * 5)]) == pytest.approx(2 / 252, abs=0.006)
    assert stats.p_value([([1] * 3, [0] * 3)]) == pytest.approx(2 / 20, abs=0.02)
    assert stats.p_value([([1, 0, 1], [1, 1, 0])]) == 1


def test_a_difference_is_taken_within_each_scenario():
    assert stats.difference([([12, 12], [10]), ([102], [100, 100, 100])]) == (2, [2, 2])
    mean, interval = stats.difference([([0, 1] * 50, [0] * 100)])
    assert (mean, interval) == (0.5, pytest.approx([0.402, 0.598], abs=0.02))
