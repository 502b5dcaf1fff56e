import itertools
import random
from collections import Counter

import pytest

from reducer.formats.cover import cover_formula
from reducer.search.effort import Effort
from reducer.search.wells import cover
from reducer.system.budget import Budget
from reducer.system.satsolver import solve_cnf


def problems(count):
    rng = random.Random(0)
    for _ in range(count):
        kinds = range(rng.randint(1, 4))
        wanted = Counter({kind: rng.randint(1, 3) for kind in kinds})
        drawn = (tuple(sorted(rng.choices(kinds, k=rng.randint(1, 3)))) for _ in range(rng.randrange(5)))
        patterns = sorted(set(drawn))
        choices = itertools.product(range(4), repeat=len(patterns))
        uses = (
            Counter(k for pattern, n in zip(patterns, times, strict=True) for k in pattern * n) for times in choices
        )
        yield wanted, patterns, wanted in uses


@pytest.mark.parametrize("few", [0, 1, 1000], ids=["by SAT", "in turns", "by counts"])
def test_the_search_and_the_checkers_formula_agree_with_trying_everything(few, monkeypatch):
    monkeypatch.setattr(cover, "_FEW_COUNTS", few)
    seen = Counter()
    for wanted, patterns, solvable in problems(300):
        chosen, counted = cover.find_cover(wanted, patterns, Effort(Budget()))
        assert (chosen is not None) == solvable
        assert chosen is None or Counter(itertools.chain(*chosen)) == wanted
        formula = cover_formula(wanted, patterns, counted if chosen is None else wanted, Budget())
        assert (solve_cnf(formula, Budget()).model is not None) == solvable
        seen[solvable] += 1
    assert min(seen.values()) >= 60


def test_the_ilp_finds_covers_and_is_not_believed_otherwise(monkeypatch):
    """SAT is given no time in its first turn."""
    solve, used = cover.solve_cnf, Counter()
    monkeypatch.setattr(cover, "_FIRST_SLICES", 1)
    monkeypatch.setattr(cover, "_FEW_COUNTS", 0)
    monkeypatch.setattr(cover, "solve_cnf", lambda *given, slices: solve(*given, slices=slices - 1))
    for wanted, patterns, solvable in problems(40):
        assert (cover.find_cover(wanted, patterns, Effort(Budget()))[0] is not None) == solvable
        used[solvable] += 1
    monkeypatch.setattr(cover, "_by_ilp", lambda *given: [])
    assert cover.find_cover(Counter([0, 1]), [(0,), (1,)], Effort(Budget()))[0] == [(0,), (1,)]
    assert min(used.values()) >= 5
