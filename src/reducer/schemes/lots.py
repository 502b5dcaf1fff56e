"""A scheme's queue as lots: each is one stretch of pieces, and how often that comes in a row."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from reducer.schemes.affine import Affine
from reducer.schemes.scheme import Part, Scheme, length


class Lot(NamedTuple):
    """`times` stretches, each made of `parts`. A `numbered` lot has one for each number, in the instance's order."""

    name: str
    parts: tuple[Part, ...]
    times: Affine
    numbered: bool = False

    @property
    def letters(self) -> set[str]:
        return {letter for part in self.parts for letter in part.items}

    @property
    def cells(self) -> Affine:
        """Of one stretch."""
        return length(self.parts) * 4

    @property
    def mean_cells(self) -> Affine:
        """The same on average over the instance, or over a group: in both, the numbers have the mean T/3."""
        cells = self.cells
        return Affine(cells.one, cells.s, cells.T + Fraction(cells.a, 3))


def lots(scheme: Scheme, whole: Collection[int] = ()) -> list[Lot]:
    """The queue, in order. A section that comes once gives a lot for each part, unless its index is in `whole`."""
    found: list[Lot] = []
    for index, section in enumerate(scheme.queue):
        if section.copies is None:
            new = [Lot(section.name, section.parts, Affine(s=3), numbered=True)]
        elif section.copies != Affine(1) or index in whole:
            new = [Lot(section.name, section.parts, section.copies)]
        else:
            new = [Lot(section.name, (Part(part.items, Affine(1)),), part.times) for part in section.parts]
        for lot in new:
            if found and found[-1].parts == lot.parts and not (lot.numbered or found[-1].numbered):
                found[-1] = found[-1]._replace(times=found[-1].times + lot.times)
            elif lot.parts and lot.times != Affine():
                found.append(lot)
    return found
