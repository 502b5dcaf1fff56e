"""The Cutting Game (POJ 2311) for players: sheets of any size, through the closed form."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from reducer.errors import InputError
from reducer.grundy.game import Analysis, ImpartialGame, Move
from reducer.grundy.heaps import HeapRules
from reducer.grundy.literal import Sheet, literal_wins
from reducer.grundy.numbers import pair_at_least, parse_pair
from reducer.grundy.sequence import HeapValues, heap_values
from reducer.system.budget import Budget


@functools.cache
def _dawsons_kayles() -> HeapValues:
    return heap_values(HeapRules.octal("0.07"))


@functools.lru_cache(maxsize=8192)
def _side_value(side: int) -> int:
    return _dawsons_kayles().value(side - 2)


def closed_form(width: int, height: int) -> int:
    """The value of a sheet with both sides at least 2.

    A sheet 2 or 3 high can only be cut across its width, which is Dawson's Kayles on width - 2. With a and b those
    values for the two sides, the sheet is worth a + b if either is 0, and otherwise 1. docs/grundy.md has the proof.
    """
    a, b = _side_value(width), _side_value(height)
    return 1 if a and b else a + b


def sheet_wins(sheet: Sheet) -> bool:
    """Whether the first player wins one sheet, with sides of 1 or more."""
    return sheet != (1, 1) if 1 in sheet else closed_form(*sheet) != 0


class Cutting(ImpartialGame[Sheet]):
    """Players take turns to cut one piece in two along the grid. Whoever first makes a 1 x 1 piece wins.

    Its options are the cuts that leave no *strip*, a piece with a side of 1, since the opponent would cut 1 x 1 off it.
    A strip given at the start is a win for the same reason, and a 1 x 1 is a game that the opponent has just won.
    Neither has a value. `minimax` plays the literal rules, strips and all. In misère play, whoever makes 1 x 1 loses.
    """

    def __init__(self) -> None:
        super().__init__(self._cuts, "cutting")

    @staticmethod
    def _cuts(sheet: Sheet, least: int = 2) -> Iterator[tuple[Sheet, Sheet]]:
        """In order of the distance from the edge, so that every value that a cut can have comes early."""
        width, height = sheet
        for at in range(least, max(sheet) // 2 + 1):
            if 2 * at <= width:
                yield (at, height), (width - at, height)
            if 2 * at <= height:
                yield (width, at), (width, height - at)

    def analyse(self, *positions: Sheet, all_moves: bool = False, timeout: float | None = None) -> Analysis[Sheet]:
        sheets = self._checked(positions)
        if not any(1 in sheet for sheet in sheets):
            return super().analyse(*sheets, all_moves=all_moves, timeout=timeout)
        if (1, 1) in sheets:
            return Analysis(None, False, ())
        return Analysis(None, True, self._take(_finishing_cuts(sheets), all_moves))

    def _plays_out(self, positions: Sequence[Sheet], budget: Budget, misere: bool) -> bool:
        return literal_wins(positions, self._outcomes[misere], budget, misere)

    def _played_options(self, position: Sheet, positions: Sequence[Sheet]) -> Iterable[tuple[Sheet, ...]]:
        return () if (1, 1) in positions else self._cuts(position, 1)

    def parse(self, text: str) -> Sheet:
        return pair_at_least(parse_pair(text, "a side"), 1, "a side")

    def label(self, position: Sheet) -> str:
        return f"{position[0]}x{position[1]}"

    def _checked(self, positions: Sequence[Sheet]) -> tuple[Sheet, ...]:
        return tuple([pair_at_least(sheet, 1, "a side") for sheet in positions])

    def _value(self, position: Sheet, budget: Budget) -> int:
        if 1 in position:
            raise InputError(f"{self.label(position)} has no value: a side of 1 decides the game at once")
        return closed_form(*position)


def _finishing_cuts(sheets: Sequence[Sheet]) -> Iterator[Move[Sheet]]:
    """Any other cut leaves a strip to the opponent, so these are all the winning moves."""
    for index, (width, height) in enumerate(sheets):
        if width == 1 or height == 1:
            yield Move(index, (width, height), ((1, 1), (max(width - 1, 1), max(height - 1, 1))))
