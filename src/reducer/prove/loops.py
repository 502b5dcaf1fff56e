"""Counts that vary, as loops: in a stretch of the queue, and in the rows of a gadget."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from reducer.check.scheme.format import Progression
from reducer.schemes import Affine, Part, Scheme
from reducer.schemes.sizes import least

FEW = 12
"""A constant count above this is treated as a loop."""


Grain = Callable[[Sequence[Part]], tuple[Part, ...]]
"""Gives parts that can be all that these can, and perhaps more."""


def stride(count: Affine, multiple: int) -> int:
    """The greatest number that divides every difference between two values of the count. 0 for a constant."""
    return math.gcd(int(count.s), int(count.T * multiple), int(count.a))


def progression(count: Affine, multiple: int, step: int, loops: int = 0) -> Progression:
    """The count as a loop of `step`, of which at most `loops` turns are certain."""
    low = int(least(count, multiple))
    if count.constant and low <= FEW:
        return Progression(low, 0)
    return Progression(min(low, low % step + loops * step), step)


class Looped:
    """A stretch as numbered steps. `after[i]` may follow step i, and `end` stands for no more."""

    def __init__(self, parts: Sequence[Part], multiple: int) -> None:
        steps = [step if 0 < (step := stride(part.times, multiple)) <= FEW else 1 for part in parts]
        self.counts = tuple(progression(part.times, multiple, step, 1) for part, step in zip(parts, steps, strict=True))
        self.letters, self.loops = "", {}
        for part, count in zip(parts, self.counts, strict=True):
            self.letters += "".join(part.items) * count.least
            if count.step:
                self.loops[len(self.letters)] = len(self.letters) + len(part.items) * count.step
                self.letters += "".join(part.items) * count.step
        self.end = len(self.letters)
        back = {stop: start for start, stop in self.loops.items()}
        self.first = self._from(0)
        self.after = [self._from(back.get(step + 1, step + 1)) for step in range(self.end)]

    def _from(self, step: int) -> list[int]:
        return [step, *(self._from(self.loops[step]) if step in self.loops else ())]

    def left(self, step: int) -> tuple[int, float]:
        """The fewest and the most pieces that may be still to come at a step."""
        skipped = sum(stop - start for start, stop in self.loops.items() if start > step)
        return self.end - step - skipped, math.inf if step < max(self.loops.values(), default=0) else self.end - step


def loosened(parts: Sequence[Part], multiple: int) -> tuple[Part, ...]:
    """The parts, with a count that takes every value in place of each one that depends on the number."""

    def every(count: Affine) -> Affine:
        return Affine(min(int(least(count, multiple)), 1) - int(least(Affine(a=1), multiple)), a=1)

    return tuple(Part(items, every(times) if times.a else times) for items, times in parts)


def grains(scheme: Scheme) -> list[Grain]:
    """The ways to read a block's loops. One of 4*a turns has far fewer states if it may stop after any turn."""
    loose = partial(loosened, multiple=scheme.target_multiple)
    multiplied = any(not -1 <= part.times.a <= 1 for section in scheme.queue for part in section.parts)
    return [loose, tuple] if multiplied else [tuple]


def advance(parts: Sequence[Part], cells: int) -> int:
    """The fewest repeats of some rows with so many empty `cells` that whole turns of a block's loop fill."""
    return Fraction(4 * sum(len(part.items) * part.times.a for part in parts), cells).numerator


def readings(scheme: Scheme) -> list[tuple[int, ...]]:
    """The ways to choose the sections that are kept whole: those that look like one more block, or none."""
    like_blocks = tuple(
        index
        for index, section in enumerate(scheme.queue[:-1])
        if section.copies == Affine(1) and len(section.parts) > 1 and not any(part.times.s for part in section.parts)
    )
    return list(dict.fromkeys([like_blocks, ()]))
