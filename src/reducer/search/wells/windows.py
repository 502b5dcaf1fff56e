"""The local test that drops dead wells: can the empty cells in a window of rows still be covered?

A well must end exactly full, so in a winning play the later pieces cover its empty cells in any window. The test
grants those pieces everything: any supply of the prefix's types, granted moves, no need of support, and empty space
beyond both cuts, into which they may stick out. So it cannot fail on a winning play.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reducer.board.moves import Frame

CUT = 4
"""Rows of empty space beyond each cut. A piece one move away from the window has no cell further out."""

NODES, DEPTH = 150, 14
"""The most partial covers tried in one test, and the most pieces in one. Running out means alive.

A dead window shows it within a few pieces of its floor, while covering a live one whole can take thousands.
"""

Placed = tuple[str, int, int]
"""A piece at a position: its letter, the mask of its shape, and its cells."""

Homes = list[tuple[str, int, tuple[int, int, int], int]]
"""For each shape of each piece type: its letter, mask and offsets, and the positions that it may take."""


class Cases(NamedTuple):
    """Some piece must cover the `cell`. `covers` has the cells of each one that can, and why it leads nowhere."""

    cell: int
    covers: "list[tuple[int, Cases]]"


class Window:
    """Some rows of a well, in a frame with CUT spare rows above and below.

    `cells` are the well's empty cells and `outside` the passable cells at its mouths. A piece may come from any
    position with a cell outside or above. It may come from below if `leaks`, or once it can get down there.
    """

    most_nodes = NODES

    def __init__(self, frame: Frame, cells: int, outside: int, leaks: bool) -> None:
        self.frame, self.cells, self.outside, self.leaks = frame, cells, outside, leaks
        above, self._below = frame.rows(frame.height - CUT, frame.height), frame.rows(0, CUT)
        self._room = cells | above | self._below
        self._passable = self._room | outside
        self._doors = outside | above | (self._below if leaks else 0)
        self._edges: dict[str, tuple[list[int], list[int]]] = {}
        self._reached: dict[tuple[str, int], list[int]] = {}
        self._nodes = 0

    def reach(self, letter: str, blocked: int = 0) -> list[int]:
        """The positions that the piece reaches when the cells `blocked` are filled too."""
        if (reached := self._reached.get((letter, blocked))) is None:
            frame = self.frame
            if letter not in self._edges:
                self._edges[letter] = frame.touching(letter, self._doors), frame.touching(letter, self._below)
            doors, lows = self._edges[letter]
            fits = frame.fits(letter, self._passable ^ blocked)
            reached = frame.granted(letter, fits, list(map(int.__and__, fits, doors)))
            if any(map(int.__and__, reached, lows)):
                start = [here | fit & low for here, fit, low in zip(reached, fits, lows, strict=True)]
                reached = frame.granted(letter, fits, start)
            self._reached[letter, blocked] = reached
        return reached

    def reaches(self, cover: Placed, blocked: int = 0) -> bool:
        letter, mask, cells = cover
        for form, reached in zip(self.frame.forms[letter], self.reach(letter, blocked), strict=True):
            if form.mask == mask and reached & cells & -cells:
                return True
        return False

    def homes(self, letters: str) -> Homes:
        """Where each shape can lie and can be brought while nothing else is placed."""
        shapes: dict[tuple[str, int, tuple[int, int, int]], int] = {}
        for letter in letters:
            places = zip(self.frame.forms[letter], self.reach(letter), self.frame.fits(letter, self._room), strict=True)
            for form, reached, fit in places:
                key = letter, form.mask, form.offsets
                shapes[key] = shapes.get(key, 0) | reached & fit
        return [(*key, positions) for key, positions in shapes.items()]

    def refute(self, letters: str) -> Cases | None:
        """Why no pieces of these types can cover the window; None if some may."""
        self._nodes = 0
        return self._cases(self.homes(letters), [], 0)

    def _cases(self, homes: Homes, order: list[Placed], taken: int) -> Cases | None:
        """Why the pieces of `order` are not part of any cover; None if they may be."""
        self._nodes += 1
        if not self.cells & ~taken or self._nodes > self.most_nodes or len(order) > DEPTH:
            return None
        index, covers = self.scarcest(homes, taken), []
        for cover in self.covers(homes, index, taken):
            if (longer := self.ordered(order, taken, cover)) is not None:
                if (cases := self._cases(homes, longer, taken | cover[2])) is None:
                    return None
                covers.append((cover[2], cases))
        return Cases(index, covers)

    def to_cover(self, taken: int) -> int:
        return self.cells & ~taken

    def scarcest(self, homes: Homes, taken: int) -> int:
        """The index of the lowest cell `to_cover` that has no cover, or else only one, or else any number."""
        empty, once, twice = self.to_cover(taken), 0, 0
        for _, _, (b, c, d), positions in homes:
            if positions := positions & ~(taken | taken >> b | taken >> c | taken >> d):
                for covered in (positions, positions << b, positions << c, positions << d):
                    twice |= once & covered
                    once |= covered
        scarce = empty & ~once or empty & ~twice or empty
        row = self.frame.rows(CUT, CUT + 1)
        while not scarce & row:
            row >>= 1
        return (scarce & row).bit_length() - 1

    @staticmethod
    def covers(homes: Homes, index: int, taken: int) -> Iterator[Placed]:
        for letter, mask, offsets, positions in homes:
            for offset in (0, *offsets):
                if index >= offset and positions >> index - offset & 1 and not mask << index - offset & taken:
                    yield letter, mask, mask << index - offset

    def ordered(self, order: list[Placed], taken: int, cover: Placed) -> list[Placed] | None:
        """An order in which `cover` and the pieces of `order` can each reach their place, if there is one.

        Lifting a piece out never hinders another, so lifting whichever can move is as good as any choice.
        """
        staying, lifted = list(order), []
        while not self.reaches(cover, taken):
            for other in reversed(staying):
                if self.reaches(other, taken ^ other[2] | cover[2]):
                    break
            else:
                return None
            staying.remove(other)
            lifted.append(other)
            taken ^= other[2]
        return [*staying, cover, *reversed(lifted)]
