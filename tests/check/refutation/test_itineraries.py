"""The pools and the way back through them, against following each well on its own."""

import random
from typing import NamedTuple

from reducer.check.refutation.areas import add, only
from reducer.check.refutation.itineraries import Stretch, _itineraries
from reducer.check.refutation.stretches import _pool_after
from reducer.system.budget import Budget


class Shown(NamedTuple):
    """Stands in for a well's state."""

    cells: int
    unit: bool

    def area(self):
        return self.cells


STATES = [Shown(0, False), Shown(4, False), Shown(4, True), Shown(8, True)]


def ways_to_fill(state, area, stretches, kinds):
    found = {()} if area == 0 else set()
    for index, (_, cells, steps) in enumerate(stretches, 1):
        for first, last in steps:
            if first == state and (area - cells >= last.cells if last.unit else area - cells == last.cells):
                rests = ways_to_fill(last, area - cells, stretches[index:], kinds[index:])
                found |= {(kinds[index - 1], *rest) for rest in rests}
    return found


def test_every_way_to_fill_a_well_is_found_and_no_other():
    rng, total = random.Random(0), 0
    for _ in range(100):
        wells, pool, stretches = [(rng.choice(STATES[2:]), 4 * rng.randint(2, 6)) for _ in range(2)], {}, []
        for state, area in wells:
            add(pool, state, only(area))
        sizes, kinds = rng.choices([4, 8, 12], k=6), rng.choices(range(6), k=8)
        for played, cells in enumerate(sizes, 1):
            steps = frozenset((first, last) for first in pool for last in rng.sample(STATES, 2))
            stretches.append(Stretch(pool, cells, steps))
            pool = _pool_after(stretches[-1], sum(sizes[played:]))
        expected = {
            tuple(sorted((kind, *way)))
            for well, kind in zip(wells, kinds, strict=False)
            for way in ways_to_fill(*well, stretches, kinds[2:])
        }
        assert _itineraries(wells, stretches, pool, kinds, Budget()) == expected
        total += len(expected)
    assert total >= 200
