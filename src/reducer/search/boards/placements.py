"""The placements worth trying on a board, found with as few floods as possible."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reducer.budget import Budget
from reducer.search.boards.counts import leftwards, rightwards
from reducer.search.moves import Frame, fall

SKY = 4
"""With this many empty rows at the top, what a piece can do there does not depend on the board."""

Option = tuple[int, int, bool]
"""A shape at a position, and whether it fills a row there."""


class Shape(NamedTuple):
    """A piece's cells in a frame, whichever orientation gives them. `spans` holds the two ends of each of its rows."""

    mask: int
    offsets: tuple[int, int, int]
    spans: tuple[tuple[int, int], ...]


@lru_cache(maxsize=64)
def shapes(frame: Frame, letter: str) -> tuple[Shape, ...]:
    """The distinct shapes of a piece."""
    found = {}
    for form, cells in zip(frame.forms[letter], frame.rules.pieces[letter].shapes, strict=True):
        first = min(x * frame.stride - y for x, y in cells)
        rows = [[x * frame.stride - y - first for x, y in cells if y == row] for row in {y for _, y in cells}]
        found[form.mask] = Shape(form.mask, form.offsets, tuple((min(row), max(row)) for row in rows))
    return tuple(found.values())


@lru_cache(maxsize=64)
def _sky(frame: Frame, letter: str) -> dict[int, int]:
    """Positions of each shape that the piece is sure to reach in an empty sky, whatever lies below it.

    It gets there by slides and by turns without a kick, which are legal wherever they fit.
    """
    fits = frame.fits(letter, frame.rows(frame.height - SKY, frame.height))
    reached = frame.entry(letter, fits)
    if frame.rules.movement == "free":
        for _ in fits:
            for o, form in enumerate(frame.forms[letter]):
                here = fall(reached[o], fits[o])
                here = reached[o] = (leftwards(frame, here) | rightwards(frame, here)) & fits[o]
                for _, end, (shift, *_) in form.turns:
                    reached[end] |= (here << shift if shift >= 0 else here >> -shift) & fits[end]
    found: dict[int, int] = {}
    for form, here in zip(frame.forms[letter], reached, strict=True):
        found[form.mask] = found.get(form.mask, 0) | here
    return found


class Placer:
    """Exact placements in one frame. A cell left in `losing` loses the game."""

    def __init__(self, frame: Frame, losing: int, budget: Budget, drops: bool) -> None:
        self._frame, self.losing, self._budget = frame, losing, budget
        self._sky = frame.rows(frame.height - SKY, frame.height)
        self._drops = drops and frame.rules.movement != "fall"

    def batches(self, board: int, letter: str, within: int, must_clear: bool) -> Iterator[list[Option]]:
        """Every placement inside `within`, but those that fill no row and either lose or `must_clear`.

        The straight drops come first, and the flood that finds the others is run only if they are asked for.
        """
        if board & self._sky or not self._drops:
            yield self._flooded(board, letter, within, must_clear)
            return
        dropped, more = self._dropped(board, letter, within, must_clear)
        yield dropped
        if more:
            known = set(dropped)
            yield [option for option in self._flooded(board, letter, within, must_clear) if option not in known]

    def allows(self, board: int, letter: str, shape: int, position: int) -> bool:
        """Can the piece be fixed on these empty cells? Not if they are no shape of it."""
        frame, free = self._frame, self._frame.everything ^ board
        offsets = next((known.offsets for known in shapes(frame, letter) if known.mask == shape), None)
        if offsets is None or not shape << position + 1 & ~free:
            return False
        if self._drops and not board & self._sky:
            b, c, d = offsets
            if fall(_sky(frame, letter)[shape], free & free >> b & free >> c & free >> d) >> position & 1:
                return True
        return bool(frame.resting(letter, board, self._budget.check)[shape] >> position & 1)

    def _dropped(self, board: int, letter: str, within: int, must_clear: bool) -> tuple[list[Option], bool]:
        """The placements that fall straight from the sky, and whether there may be others."""
        frame, free = self._frame, self._frame.everything ^ board
        options, others, sky = [], 0, _sky(frame, letter)
        for shape, fit, wanted, clearing in self._candidates(free, letter, within, must_clear):
            dropped = wanted & fall(sky[shape.mask], fit)
            others |= wanted ^ dropped
            options += self._options(shape, dropped, clearing)
        if not others or frame.rules.movement == "drop":
            return options, False
        # No piece jumps a wall, so covered cells are out of reach unless one lies beside an open cell.
        open_cells = fall(frame.top_row, free)
        beside = open_cells << frame.stride | open_cells >> frame.stride
        return options, bool(open_cells & others or beside & (free ^ open_cells))

    def _flooded(self, board: int, letter: str, within: int, must_clear: bool) -> list[Option]:
        frame, free = self._frame, self._frame.everything ^ board
        candidates = self._candidates(free, letter, within, must_clear)
        if not candidates:
            return []
        reached = frame.resting(letter, board, self._budget.check)
        options = []
        for shape, _, wanted, clearing in candidates:
            options += self._options(shape, wanted & reached[shape.mask], clearing)
        return options

    def _candidates(self, free: int, letter: str, within: int, must_clear: bool) -> list[tuple[Shape, int, int, int]]:
        """For each shape, leaving reach aside: where it fits, where it is wanted, and where it fills a row."""
        frame, found = self._frame, []
        first_gaps = free ^ free & rightwards(frame, free << frame.stride)
        last_gaps = free ^ free & leftwards(frame, free >> frame.stride)
        losing = self.losing
        for shape in shapes(frame, letter):
            b, c, d = shape.offsets
            fit = free & free >> b & free >> c & free >> d
            wanted = fit ^ fit & fit >> 1
            if within is not frame.everything:
                wanted &= within & within >> b & within >> c & within >> d
            if not wanted:
                continue
            clearing = 0
            for left, right in shape.spans:
                clearing |= first_gaps >> left & last_gaps >> right
            if must_clear:
                wanted &= clearing
            elif losing:
                wanted &= clearing | ~(losing | losing >> b | losing >> c | losing >> d)
            if wanted:
                found.append((shape, fit, wanted, clearing))
        return found

    def _options(self, shape: Shape, positions: int, clearing: int) -> list[Option]:
        options = []
        while positions:
            self._budget.check()
            position = positions.bit_length() - 1
            bit = 1 << position
            positions ^= bit
            options.append((shape.mask, position, bool(clearing & bit)))
        return options
