"""The Cutting Game as its rules are worded: any cut is allowed, and whoever makes a 1 x 1 piece wins."""

from collections.abc import Iterable, Iterator

from reducer.grundy.minimax import mover_wins
from reducer.system.budget import Budget

Sheet = tuple[int, int]
Pieces = tuple[Sheet, ...]
"""What lies on the table: each piece as (short side, long side), in order."""


def literal_wins(sheets: Iterable[Sheet], known: dict[Pieces, bool], budget: Budget, misere: bool = False) -> bool:
    """Whether the player to move wins, by minimax over the multisets of pieces. In `misere` play, 1 x 1 loses."""
    return mover_wins(_pieces(sheets), _after_each_cut, known, budget, misere)


def _pieces(sheets: Iterable[Sheet]) -> Pieces:
    return tuple(sorted((min(sheet), max(sheet)) for sheet in sheets))


def _after_each_cut(pieces: Pieces) -> Iterator[Pieces]:
    """No cut follows a 1 x 1 piece. Thin pieces are cut first, so minimax meets a win in one move at once."""
    if (1, 1) in pieces:
        return
    for index, (short, long) in enumerate(pieces):
        if index and pieces[index - 1] == (short, long):
            continue
        others = pieces[:index] + pieces[index + 1 :]
        for at in range(1, long // 2 + 1):
            yield tuple(sorted(others + _pieces([(short, at), (short, long - at)])))
        for at in range(1, short // 2 + 1):
            yield tuple(sorted(others + _pieces([(at, long), (short - at, long)])))
