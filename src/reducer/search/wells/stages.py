"""The prefix cut into stages, in each of which one well takes all the pieces: single pieces, or forced stretches."""

from collections.abc import Iterator, Sequence

from reducer.search.wells.looks import Spot
from reducer.search.wells.views import WellState, arrivals
from reducer.search.wells.words import NOTHING, PrefixWords, Signature, shared

Wells = tuple[WellState, ...]

WellMove = tuple[WellState, Spot]
"""The state of a well after a piece, and where that piece lies in the state before."""


class TooManyStates(Exception):
    """A step would list more than it is worth."""


def with_state(wells: Wells, well: int, state: WellState) -> Wells:
    """`wells`, with wells[well] in `state`."""
    return (*wells[:well], state, *wells[well + 1 :])


def moves_of(state: WellState, word: str, others: Signature) -> list[WellMove]:
    moves = state[0].moves(word, others, True)
    return [(after, moves[after[0]]) for after in arrivals(state, moves, 1)]


class Stages:
    """Stage j holds the pieces cuts[j] to cuts[j + 1] - 1. Every winning play is made of these moves.

    Here each piece is a stage. `Stretches` has longer ones.
    """

    def __init__(self, words: PrefixWords) -> None:
        self.words = words
        self.cuts: Sequence[int] = range(len(words.prefix) + 1)

    def moves(self, stage: int, piece: int, wells: Wells, well: int, state: WellState) -> list[WellMove]:
        """Where this piece may go in wells[well], which the stage's earlier pieces have brought to `state`."""
        word, others = self.words.at(piece), NOTHING
        for other, _ in wells[:well] + wells[well + 1 :]:
            others = shared(others, other.signature(word[1:]))
        return moves_of(state, word, others)

    def ends(self, stage: int, wells: Wells, well: int) -> Iterator[WellState]:
        """What wells[well] may become by taking this stage."""
        return (after for after, _ in self.moves(stage, stage, wells, well, wells[well]))
