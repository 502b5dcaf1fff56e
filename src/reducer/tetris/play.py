"""A play: where each piece was fixed, and how it got there."""

from dataclasses import dataclass

from reducer.tetris.rules import Cell


@dataclass(frozen=True, slots=True)
class Placement:
    """One piece of a play, by its `cells`, its `moves`, or both.

    `cells` lie on the board as it stood when the piece was fixed. `moves` is the trajectory from the entry:
    L, R, D, C (clockwise), A (anticlockwise) and F (a half turn), each with an optional count, as in "C L3 D120 R".
    Where pieces enter anywhere, it may open with the pivot's column and the orientation, as in "@7:1 D5".
    `hold` says that the player first swapped the piece with the held one.
    """

    cells: tuple[Cell, ...] | None = None
    moves: str | None = None
    hold: bool = False


Play = tuple[Placement, ...]
