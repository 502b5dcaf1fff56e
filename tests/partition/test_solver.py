import random
import subprocess
import sys

import known
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reducer.errors import InputError
from reducer.partition import (
    METHODS,
    Instance,
    all_instances,
    bundled_instances,
    check_groups,
    hard_yes,
    planted,
    read_instances,
    sat,
    solve,
    uniform,
)

LP_FEASIBLE_NO = [75, 76, 82, 82, 86, 90, 93, 93, 95, 97, 98, 99, 99, 104, 106, 108, 109, 113, 113, 119, 121]


def brute_force(numbers, rooms):
    """Put each number in each group in turn."""
    if not numbers:
        return True
    return any(
        brute_force(numbers[1:], [*rooms[:g], room - numbers[0], *rooms[g + 1 :]])
        for g, room in enumerate(rooms)
        if room >= numbers[0] and room not in rooms[:g]
    )


def assert_all_agree(instance, **options):
    truth = brute_force(sorted(instance.numbers, reverse=True), [instance.target] * instance.s)
    for method in METHODS:
        solution = solve(instance, method=method, **options)
        assert solution.answer == ("yes" if truth else "no"), method
        assert not truth or check_groups(instance.numbers, instance.target, solution.groups) is None


@settings(max_examples=50)
@given(st.integers(1, 4), st.integers(9, 80), st.integers(0, 999))
def test_ilp_sat_and_brute_force_agree(s, target, seed):
    assert_all_agree(next(uniform(s, target, seed=seed)))


@settings(max_examples=50)
@given(st.integers(1, 3).flatmap(lambda s: st.lists(st.integers(1, 12), min_size=3 * s, max_size=3 * s)))
def test_they_agree_out_of_bounds(numbers):
    numbers[0] += -sum(numbers) % (len(numbers) // 3)
    assert_all_agree(Instance(numbers), allow_out_of_bounds=True)


@pytest.mark.parametrize("numbers", [[3, 5, 3, 5, 3, 5], [3, 4, 5, 4, 4, 4], [3, 3, 3, 3, 5, 5, 5, 5, 4]])
def test_the_shift_off_a_quarter_keeps_the_answer(numbers):
    assert_all_agree(Instance(numbers, 12))


@pytest.mark.parametrize("last", [(5, 5), (4, 6)])
def test_huge_numbers_are_exact(last):
    assert_all_agree(Instance([10**30 + number for number in (4, 4, 4, 4, *last)]))
    big = 10**30
    assert_all_agree(Instance([big + last[0], big + last[1], big, big, 5, 5]), allow_out_of_bounds=True)


def test_the_ladder_and_the_bundled_instances_get_their_expected_answers():
    bundled = list(read_instances(bundled_instances()))
    assert sum(instance.expected == "no" for instance in bundled) >= 15
    assert {instance.s for instance in bundled} == {1, 2, 3, 4, 12, 20}
    for instance in [*bundled, *read_instances(known.CASES / "ladder.jsonl")]:
        assert {solve(instance, method=method).answer for method in ("auto", "ilp", "sat")} == {instance.expected}


@pytest.mark.parametrize(("s", "counts"), [(2, (977, 389, 0)), (3, (4281, 2396, 169))])
def test_the_census(s, counts):
    solutions = [solve(instance) for instance in all_instances(s)]
    noes = [solution for solution in solutions if solution.answer == "no"]
    assert (len(solutions), len(noes), sum(no.method != "no-group" for no in noes)) == counts


def test_auto_chooses_by_the_triples():
    assert solve(Instance([4, 4, 4, 4, 4, 6])).method == "no-group"
    assert (solve(Instance(LP_FEASIBLE_NO)).method, solve(Instance(LP_FEASIBLE_NO)).answer) == ("sat", "no")
    assert solve(next(hard_yes(45))).method == "sat"
    assert solve(next(planted(2000, 100))).method == "ilp"
    assert solve(Instance([1, 1, 1, 5, 6, 6]), allow_out_of_bounds=True).method == "no-group"
    assert "lp" in {solve(instance).method for instance in uniform(40, 900, count=2)}


def test_a_small_solve_does_not_import_pulp():
    code = "import sys; from reducer.partition import *; solve(Instance([4, 4, 5])); sys.exit('pulp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("method", METHODS)
def test_a_timeout_is_unknown(method):
    solution = solve(next(hard_yes(100)), method=method, timeout=0.1)
    assert (solution.answer, solution.groups, solution.reason) == ("unknown", None, "timeout after 0.1 s")


def test_a_wrong_witness_is_not_a_yes(monkeypatch):
    monkeypatch.setattr(sat, "to_groups", lambda numbers, chosen: ((0, 1, 2), (3, 4, 5)))
    solution = solve(Instance([4, 5, 5, 4, 4, 4]))
    assert (solution.answer, solution.groups) == ("unknown", None)
    assert "witness is wrong" in solution.reason


def test_size_limits_are_refused():
    for instance, method, cause in [
        (next(planted(4000, 10**9)), "auto", "different numbers"),
        (next(planted(3000, 16_000)), "auto", "more triples"),
        (next(planted(3000, 100)), "sat", "counter cells"),
        (next(planted(500, 100)), "assignment", "terms"),
    ]:
        with pytest.raises(InputError, match=f"^{instance.name}: .*{cause}"):
            solve(instance, method=method)
    rng = random.Random(0)
    with pytest.raises(InputError, match="partial sums"):
        solve(Instance([20 * rng.randint(1, 10**9) for _ in range(60)]), method="sat", allow_out_of_bounds=True)
