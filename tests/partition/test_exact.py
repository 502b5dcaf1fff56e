import random
from collections import Counter

import pytest

from reducer.partition import METHODS, Instance, Solution, hard_no, ilp, planted, prepare, sat, solve, uniform
from reducer.partition.patterns import find_patterns
from reducer.partition.relaxation import Relaxation, outweighed
from reducer.system.budget import Budget

E16 = 10**16


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "numbers", [[80, 2 * E16 - 75, 71, 61, 35, 2 * E16 - 58], [E16 + d for d in (-4, 1, 3, 1, 2, -3)]]
)
def test_instances_that_highs_calls_infeasible(numbers, method):
    assert solve(Instance(numbers), method=method, allow_out_of_bounds=True).answer == "yes"


def planted_near(rng, size):
    """Numbers that differ only in their last digits, or all over; within the bounds, or with some tiny ones."""
    s, kind, target = rng.randint(2, 3), rng.randrange(4), size + rng.randrange(100)
    if kind == 0:
        return next(planted(s, target, seed=rng.randrange(10**6))).numbers
    draw = [lambda: target // 3 + rng.randint(-5, 5), lambda: rng.randint(1, 99), lambda: rng.randrange(1, size // 3)]
    pairs = [(draw[kind - 1](), draw[kind - 1]()) for _ in range(s)]
    return rng.sample([number for a, b in pairs for number in (a, b, target - a - b)], 3 * s)


@pytest.mark.parametrize("method", METHODS)
def test_planted_instances_with_large_numbers_are_a_yes(method):
    rng = random.Random(method)
    for digits in [*range(6, 31), *range(7, 31, 3)]:
        numbers = planted_near(rng, 10**digits)
        assert solve(Instance(numbers), method=method, allow_out_of_bounds=True).answer == "yes", numbers


@pytest.fixture(scope="module")
def truths():
    instances = [Instance([4, 5, 5, 4, 4, 4]), next(hard_no(8)), *uniform(6, 60, count=6)]
    return [(instance, solve(instance, method="sat").answer) for instance in instances]


@pytest.mark.parametrize("lie", [("no", None), ("unknown", None), ("yes", ((0, 1, 2), (3, 4, 5)))])
@pytest.mark.parametrize("method", ["ilp", "assignment"])
def test_whatever_highs_says_the_answer_is_right(monkeypatch, truths, method, lie):
    monkeypatch.setattr(ilp, "solve_program", lambda *arguments: Solution(lie[0], method, lie[1]))
    for instance, answer in truths:
        assert solve(instance, method=method).answer == answer


def test_an_lp_that_is_wrongly_called_infeasible_closes_nothing(monkeypatch):
    monkeypatch.setattr(ilp, "solve_program", lambda *arguments: Solution("no", "ilp"))
    monkeypatch.setattr(Relaxation, "_run", lambda *arguments: "kInfeasible")
    monkeypatch.setattr(Relaxation, "_weights", lambda self: {value: value**2 for value in self._counts})
    instance = next(planted(40, 900))
    assert solve(instance).answer == solve(instance, method="ilp").answer == "yes"
    monkeypatch.setattr(sat, "MAX_COUNTER_CELLS", 0)
    solution = solve(instance, method="ilp")
    assert (solution.answer, "unconfirmed" in solution.reason) == ("unknown", True)


def test_weights_are_judged_exactly():
    counts, allowed = Counter({4: 5, 5: 1}), [((4, 4, 5), 0, 2)]
    assert outweighed(counts, {4: 10**40, 5: -2 * 10**40}, allowed)
    assert not outweighed(Counter({4: 4, 5: 2}), {4: 10**40 + 1, 5: -2 * 10**40}, allowed)


def test_branch_and_bound_agrees_with_sat():
    answers = Counter()
    for instance in [*uniform(10, 100, count=25), *hard_no(10, count=5)]:
        prepared = prepare(instance)
        found = Relaxation(prepared, find_patterns(prepared, Budget()), Budget()).search(10_000)
        assert found.answer == solve(instance, method="sat").answer
        answers[found.answer, found.effort > 1] += 1
    assert len(answers) == 4


def test_a_no_with_too_many_repeats_for_the_cnf():
    """The LP is feasible too, so only branching can confirm it."""
    instance = Instance(next(hard_no(8, 10**6)).numbers * 1001)
    solution = solve(instance)
    assert (solution.answer, "branches" in solution.reason) == ("no", True)


@pytest.mark.parametrize(
    ("head", "reason"),
    [([10**4], "is more than"), ([2], "common divisor"), ([1001] * 21, "over half")],
)
def test_cheap_proofs_when_the_groups_are_too_many_to_list(head, reason):
    numbers = [*head, *range(2, 2 * (60 - len(head)) + 1, 2)]
    while sum(numbers) % 20 or (head == [2] and sum(numbers) % 40 == 0):
        numbers[-1] += 2 if len(head) == 1 else 1
    solution = solve(Instance(numbers), allow_out_of_bounds=True)
    assert (solution.answer, reason in solution.reason) == ("no", True)
