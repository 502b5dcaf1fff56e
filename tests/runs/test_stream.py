import itertools
import threading
from concurrent.futures import Future

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.runs.stream import HOLD_BACK, PutOff, as_finished, in_order


def at_once(item):
    future = Future()
    future.set_result(-item)
    yield future
    yield item, future.result()


@given(st.permutations(range(30)))
def test_values_come_in_order(indices):
    assert list(in_order((index, index) for index in indices)) == list(range(30))


def test_a_straggler_holds_back_only_so_many():
    arrivals = [*range(1, 3 * HOLD_BACK), 0, 3 * HOLD_BACK]
    assert list(in_order((index, index) for index in arrivals)) == arrivals


def test_an_endless_source_is_read_no_further_than_the_window():
    source = itertools.count()
    stream = filter(None, as_finished(at_once, source, 4, 2))
    assert list(itertools.islice(stream, 10)) == [(item, -item) for item in range(10)]
    assert next(source) <= 14


def test_a_source_that_waits_delays_no_value():
    more = threading.Event()

    def source():
        yield 1
        yield 2 if more.wait(30) else 0

    stream = filter(None, as_finished(at_once, source(), 4, 2))
    assert next(stream) == (1, -1)
    more.set()
    assert list(stream) == [(2, -2)]


def test_started_work_is_finished_before_the_error_of_the_source():
    def source():
        yield 1
        raise KeyError("source")

    stream = filter(None, as_finished(at_once, source(), 4, 2))
    assert next(stream) == (1, -1)
    with pytest.raises(KeyError):
        next(stream)


def test_what_is_put_off_comes_last_and_smallest_first():
    def work(item):
        if item > 10:
            yield PutOff(item)
        yield from at_once(item)

    done = filter(None, as_finished(work, [99, 1, 50, 2, 3], 2, 1))
    assert [item for item, _ in done] == [1, 2, 3, 50, 99]


def test_what_is_put_off_does_not_wait_for_a_source_that_waits_for_it():
    answered = threading.Event()

    def source():
        yield 99
        answered.wait(60)
        yield 1 if answered.is_set() else 0

    stream = filter(None, as_finished(lambda item: itertools.chain([PutOff(item)], at_once(item)), source(), 2, 1))
    assert next(stream) == (99, -99)
    answered.set()
    assert list(stream) == [(1, -1)]


def test_finished_values_wait_only_so_long_for_an_earlier_one():
    arrivals = [(1, "b"), (2, "c"), None, (0, "a")]
    assert ["".join(in_order(arrivals, patience)) for patience in (None, -1)] == ["abc", "bca"]
