import signal

import pytest

from lorimer.core import deadline


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="Windows has no alarm")
def test_a_limit_that_runs_out_as_its_work_ends_does_not_escape(monkeypatch):
    real = deadline.set_deadline

    def ringing(seconds):
        real(seconds)  # an alarm that rings is spent
        signal.raise_signal(signal.SIGALRM)

    def work():
        monkeypatch.setattr(deadline, "set_deadline", ringing)
        return "done"

    assert deadline.within(60, work) is None
    assert real(0) == 0


def test_the_outer_limit_still_ends_its_work():
    inner = []

    def work():
        inner.append(deadline.within(60, lambda: "done"))
        while True:
            pass

    assert deadline.within(0.05, work) is None
    assert inner == ["done"]


def test_an_error_passes_through_and_lifts_the_limit():
    with pytest.raises(ZeroDivisionError):
        deadline.within(60, lambda: 1 / 0)
    assert deadline.set_deadline(0) == 0
