import pickle
from decimal import Decimal

import pytest

from reducer.errors import InputError
from reducer.partition import Instance, check_groups, prepare


def test_the_target_defaults_to_the_sum_over_s():
    assert Instance([4, 4, 4, 4, 4, 6]).target == 13
    assert Instance(["0.1", 0.2, Decimal("0.30")]).target == Decimal("0.6")


def test_whole_numbers_are_ints_however_they_are_spelled():
    instance = Instance(["5.0", 5.0, "0.5e1"], "15.00")
    assert [type(number) for number in (*instance.numbers, instance.target)] == [int] * 4
    assert pickle.loads(pickle.dumps(instance)) == instance == Instance([5, 5, 5], 15)


@pytest.mark.parametrize(
    ("numbers", "target", "cause"),
    [
        ([], None, "no numbers"),
        ([4, 4, 4, 4], 13, "count of numbers is 4"),
        ([4, 4, 4, 4, 4, 5], 13, "sum to 25, but s x T = 2 x 13 = 26"),
        ([4, 4, 4, 4, 4, 5], None, "sum to 25, which cannot be shared"),
        ([4, 0, 9], 13, "number 2 is 0"),
        ([4, -1, 10], 13, "number 2 is -1"),
        ([4, True, 8], 13, "'True' is not a number"),
        ([4, float("nan"), 8], 13, "'nan' is not a number"),
        ([4, None, 8], 13, "missing"),
        (["1e999999999", 1, 1], None, "limit of 2,000 digits"),
        (["1e-999999999", 1, 1], None, "limit of 2,000 digits"),
        ([10**5000, 1, 1], None, "limit of 2,000 digits"),
        ([1] * 300_003, None, "the limit is s = 100,000"),
    ],
)
def test_what_is_no_instance_is_refused(numbers, target, cause):
    with pytest.raises(InputError, match=cause):
        Instance(numbers, target)


def test_decimals_are_cleared_before_the_shift_off_a_quarter():
    prepared = prepare(Instance(["25.0", "36.6", "38.4"], 100))
    assert (prepared.numbers, prepared.target, prepared.bounded) == ((251, 367, 385), 1003, True)
    assert ["by 10" in prepared.steps[0], "T/4" in prepared.steps[1]] == [True, True]


def test_long_decimals_are_not_rounded():
    tail = "0" * 60
    assert prepare(Instance([f"1.{tail}1", 1, 1])).numbers[0] == 10**61 + 1
    with pytest.raises(InputError, match="sum to"):
        Instance([f"1.{tail}1", 1, 1], 3)


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [([2, 5, 5], "number 1 is 2, .* above T/4 = 3,"), ([3, 3, 6], "number 3 is 6, .* below T/2 = 6,")],
)
def test_a_bound_that_bin_packing_breaks_is_named_with_its_place(numbers, cause):
    with pytest.raises(InputError, match=f"^here: {cause}"):
        prepare(Instance(numbers, place="here", origin={"kind": "bin-packing"}))


def test_out_of_bounds_shifts_nothing():
    prepared = prepare(Instance([3, 4, 5]), allow_out_of_bounds=True)
    assert (prepared.numbers, prepared.steps, prepared.bounded) == ((3, 4, 5), (), False)


def test_check_groups():
    numbers = [4, 5, 5, 4, 4, 4]
    assert check_groups(numbers, 13, [[0, 1, 3], [2, 4, 5]]) is None
    assert "group 1 (4 + 5 + 5)" in check_groups(numbers, 13, [[0, 1, 2], [3, 4, 5]])
    for groups in ([[0, 1, 3]], [[0, 1, 3]] * 2, [[0, 1, 3], [2, 4, -1]], [[0, 1, 3], [2, 4, "5"]]):
        assert "exactly once" in check_groups(numbers, 13, groups)
    assert "empty" in check_groups(numbers, 13, [[0, 1, 3], [2, 4, 5], []])
