"""The corridor: all the cells on which the late pieces of a prefix can lie. The early pieces must fill the others."""

from collections.abc import Iterator
from dataclasses import dataclass

from reducer.search.chambers.panes import Panes


@dataclass(frozen=True)
class Corridor:
    """The pieces of `prefix` from `split` on are late. In a winning play they lie wholly in `cells`."""

    prefix: str
    split: int
    cells: int

    @property
    def late(self) -> str:
        return types(self.prefix[self.split :])

    @property
    def late_cells(self) -> int:
        return 4 * (len(self.prefix) - self.split)

    @property
    def lasting(self) -> str:
        """The types of the early pieces, which may lie anywhere."""
        return types(self.prefix[: self.split])

    def shut_off(self, panes: Panes, early: bool, filled: int) -> int:
        """The cells of the wells that no later piece can cover, once the corridor's cells `filled` are.

        Late pieces find every other cell of the wells filled, so they can only move through the corridor. If `early`
        pieces have left them too little room there, every cell counts as shut off.
        """
        board, passage = panes.board, (panes.free & ~panes.wells | self.cells) ^ filled
        covered = board.coverable(self.late, passage, self.cells)
        if early:
            if covered.bit_count() < self.late_cells:
                return panes.wells
            covered |= board.coverable(self.lasting, panes.free ^ filled, panes.wells)
        return panes.wells & ~covered


def types(pieces: str) -> str:
    return "".join(sorted(set(pieces)))


def corridors(prefix: str, panes: Panes) -> Iterator[Corridor]:
    """One for each place in the prefix after which some type never comes again.

    It has the cells of every place that a late piece can reach, but for those in which it would come `too_late`.
    """
    letters, board = types(prefix), panes.board
    for split in sorted(prefix.rindex(letter) + 1 for letter in letters)[:-1]:
        late, cells = types(prefix[split:]), 0
        earlier = "".join(letter for letter in letters if letter not in late)
        for letter in late:
            for piece in board.pieces(letter, board.reachable(letter, panes.free, panes.wells)):
                if piece & ~cells and not panes.too_late(piece, letter, letters, earlier):
                    cells |= piece
        yield Corridor(prefix, split, cells)
