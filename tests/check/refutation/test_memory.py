"""No ruling depends on what the checker has seen before."""

import copy
from dataclasses import replace

import pytest
from refutations import fault, line_with, lines_of, rebound, reduced

from reducer.check import memory
from reducer.check.refutation import windows
from reducer.system.budget import Budget, OutOfBudget


@pytest.fixture(scope="module")
def files():
    """A true refutation, and then forgeries that differ from it as little as can be."""
    game = reduced("journal2004", "no")
    true, slid = lines_of(game), reduced("journal2004", "yes")
    dropped = lines_of(reduced("journal2004", "yes", "hard-drop"))
    wrong_cell, no_windows, one_stretch, blind = (copy.deepcopy(true) for _ in range(4))
    next(line for line in wrong_cell if line.get("split"))["split"]["cell"] = [0, 0]
    no_windows = [line for line in no_windows if "picture" not in line]
    line_with(no_windows, "margins")["windows"] = 0
    line_with(blind, "margins")["margins"] = [1]
    line_with(one_stretch, "lengths")["lengths"] = [line_with(true, "prefix")["prefix"]]
    for lines in (no_windows, blind):
        line_with(lines, "lengths")["probe"] = 2
    forged = [(game, lines) for lines in (wrong_cell, no_windows, one_stretch, blind)]
    return [(game, true), (replace(slid, rules="hard-drop"), dropped)], [*forged, (slid, rebound(dropped, slid))]


def test_forgeries_after_true_refutations_and_the_reverse(files):
    true, forged = files
    memory.IDLE.clear()
    cold = [fault(*one) for one in forged]
    assert all(cold)
    assert [fault(*one) for one in true] == [None, None]
    assert [fault(*one) for one in forged] == cold
    memory.IDLE.clear()
    assert [fault(*one) for one in true] == [None, None]
    assert [fault(*one) for one in forged] == cold


def test_a_window_is_followed_once(files, monkeypatch):
    game, lines = files[0][0]
    assert fault(game, lines) is None
    monkeypatch.setattr(windows, "_Window", None)
    assert fault(game, lines) is None


def test_a_memory_is_lent_to_one_check_at_a_time_and_dropped_if_too_large_or_out_of_budget():
    with memory.remembering(Budget()) as first, memory.remembering(Budget()) as other:
        assert first is not other
    with memory.remembering(Budget()) as again:
        assert again is first
        first.size = memory.MOST_BYTES + 1
    with pytest.raises(OutOfBudget), memory.remembering(Budget(0)) as second:
        second.budget.check()
    with memory.remembering(Budget()) as third:
        assert len({first, second, third}) == 3
