import itertools
import json
from collections import Counter

import known
import pytest

from reducer.errors import InputError
from reducer.partition import (
    all_instances,
    format_instances,
    hard_no,
    hard_yes,
    pairs,
    planted,
    prepare,
    read_instances,
    solve,
    uniform,
)
from reducer.partition.patterns import find_patterns, stranded
from reducer.partition.relaxation import Relaxation
from reducer.system.budget import Budget, OutOfBudget


@pytest.mark.parametrize("kind", [planted, uniform, hard_yes, hard_no])
def test_a_seed_gives_the_same_bytes_and_a_larger_count_appends(kind):
    def text(**options):
        return "".join(format_instances(kind(12, **options)))

    one = text(seed=5)
    assert text(count=2, seed=5).startswith(one)
    assert json.loads(one)["numbers"] != json.loads(text(seed=6))["numbers"]


@pytest.mark.parametrize("kind", [planted, uniform])
@pytest.mark.parametrize("target", [3, 6, 7, 9, 10, 41, 10**30])
def test_random_instances_lie_strictly_within_the_bounds(kind, target):
    for instance in kind(4, target, count=3):
        assert (instance.s, instance.target, prepare(instance).steps) == (4, target, ())
        assert instance.expected in (None, solve(instance).answer)


def test_uniform_is_uniform():
    counts = Counter(instance.numbers for instance in uniform(2, 13, count=1050))
    assert len(counts) == 21  # 15 orders of 4 4 4 4 5 5, and 6 of 4 4 4 4 4 6
    assert sum((count - 50) ** 2 / 50 for count in counts.values()) < 45  # chi-squared at 20 degrees, p = 0.001


def test_all_is_every_multiset_once():
    every = [c for c in itertools.combinations_with_replacement(range(7, 13), 9) if sum(c) == 75]
    assert [instance.numbers for instance in all_instances(3, 25)] == every
    assert sum(1 for _ in all_instances(4)) == 14_888


@pytest.mark.parametrize(("s", "target"), [(8, None), (30, None), (12, 1001), (12, 1000)])
def test_hard_no_survives_the_cheap_proofs(s, target):
    instance = next(hard_no(s, target))
    prepared = prepare(instance)
    patterns = find_patterns(prepared, Budget())
    assert (prepared.steps, stranded(prepared.numbers, patterns)) == ((), None)
    assert Relaxation(prepared, patterns, Budget()).search(1).answer == "unknown"
    assert solve(instance, method="ilp").answer == instance.expected == "no"


@pytest.mark.parametrize("s", [2, 3, 4, 8])
def test_a_pair_differs_by_one_in_two_places(s):
    for yes, no in pairs(s, count=2):
        assert sorted(a - b for a, b in zip(yes.numbers, no.numbers, strict=True) if a != b) == [-1, 1]
        assert [solve(each, method="ilp").answer for each in (yes, no)] == [yes.expected, no.expected] == ["yes", "no"]
        assert s == 2 or solve(no).method != "no-group"


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: planted(2, 8), "use 3, 6, 7, or 9 and up"),
        (lambda: all_instances(0), "from 1 to 100,000"),
        (lambda: hard_no(2), "use --groups 8"),
        (lambda: hard_no(8, 12), "use --target 500"),
        (lambda: pairs(1), "use --groups 2"),
        (lambda: pairs(2, 12), "use --target 26"),
    ],
)
def test_an_impossible_request_says_what_would_work(monkeypatch, make, advice):
    monkeypatch.setattr("reducer.partition.hard.HARD_NO_TRIES", 20)
    with pytest.raises(InputError, match=advice):
        next(make())


def test_a_timeout_confirms_nothing():
    with pytest.raises(OutOfBudget):
        next(hard_no(30, timeout=1e-6))


def test_the_stored_hard_instances_are_what_their_origin_makes():
    stored = list(read_instances(known.ROOT / "instances" / "hard"))
    kinds = {"hard-yes": hard_yes, "hard-no": hard_no}
    assert {instance.origin["kind"] for instance in stored} == set(kinds)
    for instance in stored:
        origin = instance.origin
        if origin["kind"] == "hard-yes" or instance.s <= 30:
            *_, made = kinds[origin["kind"]](instance.s, instance.target, count=origin["index"], seed=origin["seed"])
            assert made == instance


@pytest.mark.parametrize("kind", [planted, uniform, hard_yes, hard_no, pairs])
@pytest.mark.parametrize("s", [8, 20])
def test_distinct_numbers(kind, s):
    made = list(kind(s, count=2, distinct=True))
    for instance in itertools.chain.from_iterable(made) if kind is pairs else made:
        assert (len(set(instance.numbers)), prepare(instance).steps, instance.origin["distinct"]) == (3 * s, (), True)
        assert instance.expected in (None, solve(instance).answer)


def test_all_distinct_is_all_without_the_repeats():
    every = [each.numbers for each in all_instances(2, up_to=50) if len(set(each.numbers)) == 6]
    assert [each.numbers for each in all_instances(2, up_to=50, distinct=True)] == every != []
    assert len({each.numbers for each in uniform(2, 43, count=30, distinct=True)}) > 25


@pytest.mark.parametrize("kind", [planted, uniform, hard_yes, hard_no, pairs, all_instances])
def test_a_target_with_too_few_values(kind):
    with pytest.raises(InputError, match="use --target"):
        next(kind(8, 100, distinct=True))
