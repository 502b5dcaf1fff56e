import itertools
import threading
from concurrent.futures import Future

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.runs.stream import HOLD_BACK, as_finished, in_order


def at_once(item):
    future = Future()
    future.set_result(-item)
    return item, future


@given(st.permutations(range(30)))
def test_values_come_in_order(indices):
    assert list(in_order((index, index) for index in indices)) == list(range(30))


def test_a_straggler_holds_back_only_so_many():
    arrivals = [*range(1, 3 * HOLD_BACK), 0, 3 * HOLD_BACK]
    assert list(in_order((index, index) for index in arrivals)) == arrivals


def test_an_endless_source_is_read_no_further_than_the_window():
    source = itertools.count()
    stream = as_finished(at_once, source, 4)
    assert list(itertools.islice(stream, 10)) == [(item, -item) for item in range(10)]
    stream.close()
    assert next(source) <= 14


def test_a_source_that_waits_delays_no_value():
    more = threading.Event()

    def source():
        yield 1
        yield 2 if more.wait(30) else 0

    stream = as_finished(at_once, source(), 4)
    assert next(stream) == (1, -1)
    more.set()
    assert list(stream) == [(2, -2)]


def test_started_work_is_finished_before_the_error_of_the_source():
    def source():
        yield 1
        raise KeyError("source")

    stream = as_finished(at_once, source(), 4)
    assert next(stream) == (1, -1)
    with pytest.raises(KeyError):
        next(stream)
