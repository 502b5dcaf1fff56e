"""The buckets to try, as families of walls and floors, the cheapest family first."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reducer.discover.kernel import Int64s

_WIDEST, _DEEPEST, _LONGEST_PERIOD = 10, 9, 6
_NOTCHES = ((0, 1), (1, 1), (0, 2))
"""How far the left and the right wall may reach into the bucket."""

_BATCH, _PLAIN = 128, 20


class Family(NamedTuple):
    """Buckets so wide, whose highest column is one of `depths` above the lowest, and whose walls have this period."""

    width: int
    depths: range
    period: int = 1
    notches: tuple[int, int] = (0, 0)

    @property
    def cost(self) -> int:
        """A guess: its number of floors, of which a wide or a deep one leads to more skylines."""
        walls = math.prod(notch + 1 for notch in self.notches) ** self.period
        floors = walls * (self.depths.stop**self.width - self.depths.start**self.width)
        return int(floors * 3**self.width * self.depths.stop)

    def walls(self, order: random.Random) -> list[tuple[str, ...]]:
        """Each pattern of rows once, however it is shifted, if it reaches in as far as it may and also not at all."""
        found = []
        for rows in itertools.product(itertools.product(*(range(n + 1) for n in self.notches)), repeat=self.period):
            sides = list(zip(*rows, strict=True))
            spans = tuple(map(max, sides)) == self.notches and not any(map(min, sides))
            if spans and all(rows < rows[shift:] + rows[:shift] for shift in range(1, self.period)):
                found.append(tuple(("#" * left).ljust(self.width - right, ".") + "#" * right for left, right in rows))
        return order.sample(found, len(found))

    def floors(self, order: random.Random) -> Iterator[Int64s]:
        """The heights of the columns, in batches. A stride that is prime to their number shuffles them."""
        shape = (self.depths.stop,) * self.width
        count = math.prod(shape)
        first, stride = order.randrange(count), order.randrange(count)
        while math.gcd(stride, count) > 1:
            stride += 1
        for done in range(0, count, _BATCH):
            numbers = (first + done * stride) % count + np.arange(min(_BATCH, count - done)) * stride
            heights = np.stack(np.unravel_index(numbers % count, shape), axis=1)
            yield heights[(heights.min(axis=1) == 0) & (heights.max(axis=1) >= self.depths.start)]


def families(slides: bool) -> list[Family]:
    """Only a piece that `slides` can get under a notch."""
    widths = range(2, _WIDEST + 1)
    found = [Family(width, range(deep - (deep == 1), deep + 1)) for width in widths for deep in range(1, _DEEPEST + 1)]
    found += [
        Family(width, depths, period, notches)
        for width, period, notches in itertools.product(widths, range(2, _LONGEST_PERIOD + 1), _NOTCHES)
        for depths in (range(3), range(3, 5))
        if slides and width - sum(notches) >= 2
    ]
    # Where pieces slide, a plain wall lets in the most, so its floors cost far more than notched ones.
    return sorted(found, key=lambda family: family.cost * (_PLAIN if slides and family.period == 1 else 1))
