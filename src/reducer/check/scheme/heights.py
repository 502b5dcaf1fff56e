"""The cut-off: a run of a unit that has `cutoff` rows or more stands for every longer run.

A well's state is what is left of it when one unit is deleted, as long as possible, from any run that stays so long.
"""

import itertools
import math
from collections.abc import Iterator

from reducer.check.board import Cells
from reducer.check.scheme.counts import check_progression
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Outline
from reducer.schemes import Gadget, Scheme

WellRows = tuple[str, ...]
"""A gadget's rows from the bottom up, as they stand at some moment, without the solid ones at the bottom."""

_MOST_STARTS = 10_000


def read_rows(text: str, width: int) -> WellRows:
    if any(len(row) != width for row in text.split()):
        raise Unproved("the gadgets", f"a picture is not {width} cells wide")
    return tuple(reversed(text.split()))


def spell_rows(well: WellRows) -> str:
    return " ".join(reversed(well)) or "a full well"


def area(well: WellRows) -> int:
    return "".join(well).count(".")


def fill(well: WellRows, piece: Cells) -> WellRows:
    rows = list(well)
    for x, y in piece:
        rows[y] = rows[y][:x] + "#" + rows[y][x + 1 :]
    return tuple(rows)


def occurrences(well: WellRows, rows: WellRows) -> list[int]:
    return [y for y in range(len(well) - len(rows) + 1) if well[y] == rows[0] and well[y : y + len(rows)] == rows]


class Heights:
    """One gadget at all sizes. `runs` pairs each unit with its shortest long run, and `starts` are its first states."""

    def __init__(self, scheme: Scheme, gadget: Gadget, outline: Outline, cutoff: int) -> None:
        self.name, self.width = gadget.name, gadget.width
        units = [read_rows(unit, gadget.width) for unit in outline.units]
        if cutoff < 1 or not all(unit and all("." in row for row in unit) for unit in units):
            raise Unproved("the cut-off", f"it is 0, or a unit of the {self.name} has no rows or a solid one")
        if any(set(one) <= set(other) for one, other in itertools.permutations(units, 2)):
            raise Unproved("the cut-off", f"one unit of the {self.name} has no row that another lacks")
        self.runs = [(unit, unit * math.ceil(cutoff / len(unit))) for unit in units]
        if len(outline.counts) != len(gadget.parts):
            raise Unproved("the gadgets", f"the proof has {len(outline.counts)} parts for the {self.name}")
        choices: list[list[WellRows]] = []
        for part, progression in zip(reversed(gadget.parts), reversed(outline.counts), strict=True):
            check_progression(scheme, part.times, progression, "the gadgets")
            rows = part.items[::-1]
            if not choices and not area(rows):
                continue
            more = rows * progression.step
            if more and not any(more == unit * (len(more) // len(unit)) for unit in units):
                raise Unproved("the gadgets", f"the {self.name} grows by rows that are not whole units")
            enough = math.ceil(cutoff / len(more)) if more else 0  # they make a long run, so more leave the same state
            choices.append([rows * progression.least + more * turns for turns in range(enough + 1)])
        if math.prod(map(len, choices)) > _MOST_STARTS:
            raise Unproved("the gadgets", f"the {self.name} has too many parts whose counts vary")
        self.starts = {self.state(tuple(itertools.chain(*parts))) for parts in itertools.product(*choices)}

    def state(self, well: WellRows) -> WellRows:
        while spare := self._spare(well):
            y, unit, _ = spare[0]
            well = well[:y] + well[y + unit :]
        return tuple(itertools.dropwhile(lambda row: "." not in row, well))

    def _spare(self, well: WellRows) -> list[tuple[int, int, int]]:
        """Each place where a long run and one more unit stand: its lowest row, the unit's height and its own."""
        return [(y, len(unit), len(run + unit)) for unit, run in self.runs for y in occurrences(well, run + unit)]

    def taller(self, well: WellRows) -> set[WellRows]:
        """The wells with one more unit in a long run."""
        return {well[:y] + unit + well[y:] for unit, run in self.runs for y in occurrences(well, run)}

    def samples(self, state: WellRows) -> Iterator[tuple[WellRows, list[int]]]:
        """Each well with this state, and each y, such that no unit can be deleted wholly outside rows y to y + 3.

        A well that has no such y is made no better by growing, so there are finitely many.
        """
        todo, seen = [state], {state}
        for well in todo:
            spare = self._spare(well)
            if lows := [y for y in range(len(well)) if all(y + 3 >= low and y < low + high for low, _, high in spare)]:
                yield well, lows
                todo += self.taller(well) - seen
                seen.update(todo)
