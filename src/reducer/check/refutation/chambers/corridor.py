"""The corridor: in a winning play, the pieces of the prefix from the split on lie wholly in it.

So the early pieces fill every other cell of the wells, and leave the late ones room and a way to it.
"""

from collections.abc import Iterator

from reducer.check.refutation.chambers.panes import Pane, Panes
from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.placements import each
from reducer.check.refutation.plane import Plane
from reducer.system.budget import Budget


def pieces(plane: Plane, panes: Panes, shape: list[tuple[int, int]], places: int) -> Iterator[tuple[int, list[Pane]]]:
    """The cells of the shape at each of `places`, with its panes."""
    depth = min(y for _, y in shape)
    for index in each(places):
        piece = sum(plane.shifted(1 << index, *cell) for cell in shape)
        yield piece, panes.around(1 << index, plane.cell(index)[1] + depth)


class Corridor:
    """`letters`, `early` and `late` are the types in the whole prefix, and in its parts before and from the `split`."""

    def __init__(self, plane: Plane, wells: int, prefix: str, split: int, cells: int, budget: Budget) -> None:
        self._plane, self._wells, self._budget = plane, wells, budget
        self.split, self.cells, self._area = split, cells, 4 * len(prefix[split:])
        self.letters, self.early, self.late = (
            "".join(sorted(set(part))) for part in (prefix, prefix[:split], prefix[split:])
        )

    def check(self, panes: Panes) -> None:
        """Each place of a late type that is not inside the corridor must have a dead window. Raises Rejected."""
        plane, earlier = self._plane, "".join(letter for letter in self.letters if letter not in self.late)
        for letter in self.late:
            for shape, reached in plane.reach(letter, self._budget):
                places = reached & plane.within(shape, self._wells) & ~plane.within(shape, self.cells)
                for piece, around in pieces(plane, panes, shape, places):
                    self._budget.check()
                    if not any(panes.is_dead(pane, 0, self.letters, piece, letter, earlier) for pane in around):
                        raise Rejected(f"the corridor: a late {letter} might lie at {plane.cells(piece)}")

    def coverable(self, filled: int, early: bool) -> int:
        """The cells that later pieces might cover, once an `early` or a late one has left the corridor's `filled`."""
        cells = self._covered(self.late, filled | self._wells & ~self.cells)
        if not early:
            return cells
        return cells | self._covered(self.early, filled) if cells.bit_count() >= self._area else 0

    def _covered(self, letters: str, blocked: int) -> int:
        plane, covered = self._plane, 0
        for letter in letters:
            for shape, reached in plane.reach(letter, self._budget, blocked):
                places = reached & plane.within(shape, self._wells)
                for cell in shape:
                    covered |= plane.shifted(places, *cell)
        return covered
