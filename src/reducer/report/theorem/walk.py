"""One stretch of the queue, followed through one well by the states that the checker accepted."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reducer.check.board import Cells
from reducer.check.scheme.format import Lemma
from reducer.check.scheme.heights import WellRows, fill
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.stretches import Steps
from reducer.schemes.lots import Lot


class Stride(NamedTuple):
    """At a step, its piece comes to rest on some cells, and takes the well from one state to another."""

    step: int
    letter: str
    before: int
    after: int
    cells: Cells


@dataclass(frozen=True)
class Walkthrough:
    lot: Lot
    lemma: Lemma
    steps: Steps
    invariant: Invariant

    def _onward(self, step: int, state: int) -> Iterator[tuple[int, int]]:
        for after in sorted(self.invariant.after(state, self.steps.letters[step])):
            yield from ((following, after) for following in self.steps.next[step])

    def finishes(self, step: int, after: int) -> bool:
        """Whether a well that this step has left in the state `after` can take all the rest of the stretch."""
        return any((following, after) in self._finishing for following in self.steps.next[step])

    @cached_property
    def _finishing(self) -> set[tuple[int, int]]:
        alone = {(step, case[0]) for step, cases in enumerate(self.lemma.busy) for case in cases if len(case) == 1}
        found = {(self.steps.end, state) for state in self.lemma.idle}
        while new := {at for at in alone - found if not found.isdisjoint(self._onward(*at))}:
            found |= new
        return found

    @cached_property
    def strides(self) -> list[Stride]:
        """A way that makes as many of the steps as any, in a tall and untouched well if there is one."""

        def plainness(state: int) -> tuple[bool, bool]:
            gadget, rows = self.invariant.states[state]
            return not self.invariant.heights[gadget].taller(rows), state not in self.invariant.starts

        best: list[Stride] = []
        for way in (way for state in sorted(self.lemma.idle, key=plainness) for way in self._ways(state)):
            best = max(best, way, key=_steps_made)
            if _steps_made(best) == self.steps.end:
                break
        return best

    def well(self, state: int) -> WellRows:
        """A well in this state, with room for every step if it can grow."""
        gadget, rows = self.invariant.states[state]
        enough = len(rows) + 4 * self.steps.end
        while len(rows) < enough and (taller := self.invariant.heights[gadget].taller(rows)):
            rows = min(taller)
        return rows

    def _ways(self, start: int) -> Iterator[list[Stride]]:
        """Ways for that well to take a whole stretch, the shortest first."""
        ways: list[tuple[int, int, WellRows, list[Stride]]] = [
            (n, start, self.well(start), []) for n in self.steps.first
        ]
        seen = set()
        for step, state, well, way in ways:
            if step == self.steps.end:
                yield way
                continue
            for stride in self._strides(step, state, well):
                for following in self.steps.next[step]:
                    key = following, stride.after, _steps_made([*way, stride])
                    if (following, stride.after) in self._finishing and key not in seen:
                        seen.add(key)
                        ways.append((following, stride.after, fill(well, stride.cells), [*way, stride]))

    def _strides(self, step: int, state: int, well: WellRows) -> Iterator[Stride]:
        """The checker's placements are in short wells. Each is moved to where it has the same effect on this one."""
        letter, gadget = self.steps.letters[step], self.invariant.states[state][0]
        reduced = self.invariant.heights[gadget].state
        placements = self.invariant.placements(state, letter)
        living = {(_lowered(cells), reduced(fill(short, cells))) for short, cells, dead in placements if dead is None}
        gaps = {(x, y) for y, row in enumerate(well) for x, cell in enumerate(row) if cell == "."}
        for up, (shape, after) in itertools.product(range(len(well)), sorted(living)):
            cells = tuple((x, y + up) for x, y in shape)
            rests = gaps.issuperset(cells) and not gaps.issuperset((x, y - 1) for x, y in cells)
            if rests and reduced(fill(well, cells)) == after:
                yield Stride(step, letter, state, self.invariant.states.index((gadget, after)), cells)


def _steps_made(way: list[Stride]) -> int:
    return len({stride.step for stride in way})


def _lowered(cells: Cells) -> Cells:
    low = min(y for _, y in cells)
    return tuple((x, y - low) for x, y in cells)
