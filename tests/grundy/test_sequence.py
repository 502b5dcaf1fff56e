import itertools
import random
from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.errors import InputError
from reducer.grundy import HeapRules, heap_values, kernels, sequence, sparse
from reducer.grundy.periods import prove_period
from reducer.system.budget import OutOfBudget

PUBLISHED = [  # OEIS, and A. Flammenkamp's tables: code, first values, period, last exception
    ("0.77", "0 1 2 3 1 4 3 2 1 4 2 6 4 1 2 7", 12, 70),
    ("0.137", "0 1 1 2 0 3 1 1 0 3 3 2 2 4 0 5", 34, 51),
    ("0.07", "0 0 1 1 2 0 3 1 1 0 3 3 2 2 4 0", 34, 52),
    ("0.177", "0 1 1 2 2 3 1 1 4 4 3", 20, 496),
    ("0.127", "0 1 0 2 2 1 0 4 4 1 2", 4, 46_577),
    ("0.16", "0 1 0 0 1 2 2 1 4 0 1", 149_459, 105_350),
]
SHORT_CODES = [f"{lead}.{a}{b}" for lead in "04" for a in range(8) for b in range(8)]
CODES = st.from_regex(r"[04]\.[0-7]{1,6}", fullmatch=True)


def by_definition(code, last):
    """Straight from the digits, with nothing in common with the package."""
    values = np.zeros(last + 1, int)
    for heap in range(1, last + 1):
        reached = np.zeros(2 * values.max() + 3, bool)
        for taken, digit in enumerate(map(int, code.replace(".", ""))):
            left = heap - taken
            if digit & 1 and left == 0:
                reached[0] = True
            if digit & 2 and left > 0:
                reached[values[left]] = True
            if digit & 4 and left > 1:
                reached[values[1:left] ^ values[left - 1 : 0 : -1]] = True
        values[heap] = reached.argmin()
    return values.tolist()


def guy_smith(values, most_taken):
    """The theorem's condition, tried for every period and start."""
    for period, start in itertools.product(range(1, len(values) // 2), repeat=2):
        if 2 * (start + period) + most_taken <= len(values) and values[start:-period] == values[start + period :]:
            return period, 0 if start == 1 and values[0] == values[period] else start
    return None


@pytest.mark.parametrize(("code", "first", "period", "last_exception"), PUBLISHED)
def test_published_values_and_periods(code, first, period, last_exception):
    found = heap_values(HeapRules.octal(code))
    assert " ".join(map(str, found.values[:16])).startswith(first)
    assert (found.period, found.preperiod, found.reason) == (period, last_exception + 1, None)


def test_grundys_game():
    found = heap_values(HeapRules.grundy(), 20_000)
    zeros = [heap for heap, value in enumerate(found.values) if value == 0]
    assert found.values[:16].tolist() == [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1]
    assert (len(zeros), zeros[-1], found.period) == (42, 1222, None)
    assert found == heap_values(HeapRules.grundy(), 20_000, method="quadratic")


def test_subtraction_games():
    assert heap_values(HeapRules.subtraction([7, 2, 5, 2])).period == 22
    found = heap_values(HeapRules.subtraction([1000]))
    assert (found.period, found.preperiod, found.value(10**18 + 1000)) == (2000, 0, 1)


def test_every_short_code_has_the_values_and_the_proof_of_the_definition():
    for code in SHORT_CODES:
        rules, expected = HeapRules.octal(code), by_definition(code, 250)
        assert heap_values(rules, 250).values.tolist() == expected, code
        early = heap_values(rules, 70)
        proof = guy_smith(expected[:71], len(code.replace(".", "")[1:].rstrip("0")))
        assert (early.period, early.preperiod) == (proof or (None, None)), code


@pytest.mark.parametrize("code", ["0.6", "0.104", "0.106", "0.205", "0.644", "0.04", "0.376", "4.045", "0.7070707"])
def test_the_sparse_method_equals_the_quadratic_one_on_long_runs(code):
    rules = HeapRules.octal(code)
    assert heap_values(rules, 8000) == heap_values(rules, 8000, method="quadratic")


@given(CODES, st.integers(0, 31))
def test_the_sparse_method_is_right_under_any_mask(code, mask):
    values = np.zeros(300, np.uint16)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse, "_MOST_RARE", 1)
        patch.setattr(sparse, "_walsh_hadamard", lambda counts: np.arange(32) != mask)
        list(sparse.fill(HeapRules.octal(code), values, 1, use_sparse=True))
    assert values.tolist() == by_definition(code, 299)


@pytest.mark.parametrize(("code", "most_rare"), [("0.16", 0.01), ("0.127", 0.1), ("0.56", 0.01)])
def test_the_chosen_mask_makes_few_heaps_rare(code, most_rare):
    rules = HeapRules.octal(code)
    values = np.asarray(heap_values(rules, 20_000).values)
    assert 1 - sparse.common_values(rules, values)[np.arange(len(values)) % 2, values].mean() < most_rare


@pytest.mark.parametrize(("code", "needed"), [("0.77", 167), ("0.7700", 167), ("0.177", 1036), ("0.0", 3), ("4", 5)])
def test_a_period_is_reported_from_the_very_heap_that_proves_it(code, needed):
    assert heap_values(HeapRules.octal(code), needed).period is not None
    assert heap_values(HeapRules.octal(code), needed - 1).period is None


def test_values_that_only_look_periodic_prove_nothing():
    found = heap_values(HeapRules.octal("0." + "0" * 49 + "7"), 49)
    assert (set(found.values), found.period) == ({0}, None)


def test_the_proof_is_not_fooled_by_bytes_that_repeat_across_values():
    chance = random.Random(0)
    for _ in range(2000):
        values = [chance.choice([0, 1, 256, 257]) for _ in range(chance.randrange(1, 5))] * 6
        values[chance.randrange(len(values))] = chance.choice([0, 1, 256])
        assert prove_period(array("H", values), 1) == guy_smith(values, 1)
    assert prove_period(array("H", [5, 1, 1, 1, 256, 256, 256, 0]), 1) is None


def test_a_search_stops_at_each_stated_limit_and_keeps_its_values(monkeypatch):
    rules = HeapRules.octal("0.6")
    expected = heap_values(rules, 3000).values
    monkeypatch.setattr(sequence, "SEARCH_HEAPS", 3000)
    stopped = {"3,000 heaps": heap_values(rules), "timeout": heap_values(rules, 3000, timeout=1e-9)}
    monkeypatch.setattr(sequence, "SEARCH_STEPS", 50_000)
    stopped["50,000 options"] = heap_values(rules)
    for cause, found in stopped.items():
        assert cause in found.reason
        assert (found.period, found.values) == (None, expected[: len(found.values)])
        with pytest.raises(OutOfBudget, match="no period proved by heaps 0 to"):
            found.value(10**6)


@pytest.mark.parametrize("use_sparse", [True, False])
def test_a_value_too_large_to_store_stops_the_run(use_sparse):
    values = np.arange(kernels.VALUE_BOUND + 1).astype(np.uint16)
    nim = tuple(range(1, len(values)))
    with pytest.raises(OutOfBudget, match="heap 65,536"):
        list(sparse.fill(HeapRules("nim", nim, nim, ()), values, kernels.VALUE_BOUND, use_sparse=use_sparse))


def test_progress_counts_up_to_the_last_heap():
    calls = []
    heap_values(HeapRules.octal("0.6"), 1000, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (1000, 1000)


@pytest.mark.parametrize(
    ("typed", "name"), [(".77", "0.77"), (" 0.7700 ", "0.77"), ("4.", "4.0"), ("4", "4.0"), ("0", "0.0")]
)
def test_ways_to_write_a_code(typed, name):
    assert HeapRules.octal(typed) == HeapRules.octal(name)
    assert HeapRules.octal(typed).name == name


@pytest.mark.parametrize("code", ["", ".", "0.8", "1.7", "77", "0,77", "-0.7", "0.7.7", "0.\u0667", "0." + "7" * 101])
def test_a_bad_code_is_refused(code):
    with pytest.raises(InputError, match="octal code"):
        HeapRules.octal(code)
