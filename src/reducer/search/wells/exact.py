"""Turn a win with granted moves into a real play, or show that there is none."""

from collections.abc import Iterator

from reducer.search.effort import Effort
from reducer.search.moves import bits, frame
from reducer.search.trajectories import Router
from reducer.search.wells.multisets import Multisets
from reducer.search.wells.stages import Wells
from reducer.search.wells.states import Rows, State
from reducer.search.wells.structure import Structure, Well
from reducer.tetris import Game, Placement, Play

Node = tuple[Wells, int]
"""The wells in their places, and the one that is taking the present stage, or -1 between stages."""


class ExactPlay:
    """A depth-first search with the exact moves on the whole board.

    It tries only placements from which `multisets` can still win. Those include every placement of a winning play,
    so when it finds nothing the answer is no. Where granted and exact moves agree, it never has to turn back.
    """

    def __init__(self, game: Game, structure: Structure, multisets: Multisets, effort: Effort) -> None:
        self._structure, self._multisets, self._effort = structure, multisets, effort
        self._frame = frame(game.rule_set, game.width, game.height)
        self._router = Router(self._frame)
        self._filled = self._frame.pack(game.board)
        self._stage_at = {piece: stage for stage, piece in enumerate(multisets.stages.cuts)}
        self._seen: list[set[Node]] = [set() for _ in range(len(structure.prefix) + 1)]

    def find(self, wells: Wells) -> Play | None:
        play: list[Placement] = []
        choices = [self._moves(0, (wells, -1))]
        while choices:
            if (move := next(choices[-1], None)) is None:
                choices.pop()
                del play[-1:]
                continue
            play.append(move[0])
            if len(play) == len(self._structure.prefix):
                return tuple(play)
            choices.append(self._moves(len(play), move[1]))
        return None

    def alive(self) -> tuple[int, ...]:
        """The states entered after each piece, by a search that found nothing."""
        return (1, *(len(seen) for seen in self._seen if seen))

    def _moves(self, piece: int, node: Node) -> Iterator[tuple[Placement, Node]]:
        """Each legal placement and the node it leads to. The board holds the placement until the next is asked for."""
        self._effort.visit(piece, len(self._seen[piece]))
        wells, taker = node
        letter, next_stage = self._structure.prefix[piece], self._stage_at.get(piece + 1)
        for well in [taker] if taker >= 0 else self._takers(self._stage_at[piece], wells):
            for state, rows in self._multisets.stages.moves(piece, wells, well).items():
                after = (*wells[:well], state, *wells[well + 1 :]), well if next_stage is None else -1
                if after in self._seen[piece + 1]:
                    continue
                if next_stage is not None and not self._multisets.wins(next_stage, after[0]):
                    continue
                cells = self._cells(self._structure.wells[well], wells[well], rows)
                if placement := self._router.place(letter, self._filled, cells):
                    self._seen[piece + 1].add(after)
                    self._filled ^= cells
                    yield placement, after
                    self._filled ^= cells

    def _takers(self, stage: int, wells: Wells) -> Iterator[int]:
        """The wells that can take this stage and still win, those already known to do so first."""
        multisets, untried = self._multisets, list(range(len(wells)))
        for wins in (multisets.known_to_win, multisets.wins):
            for well in list(untried):
                ends = multisets.stages.ends(stage, wells, well)
                if any(wins(stage + 1, (*wells[:well], end, *wells[well + 1 :])) for end in ends):
                    untried.remove(well)
                    yield well

    def _cells(self, well: Well, state: State, piece: Rows) -> int:
        low, rows = well.y + len(well.cells) - state.height + piece[0], piece[1]
        indices = [self._frame.index(well.x + x, y) for y, row in enumerate(rows, low) for x in bits(row)]
        first = min(indices)
        return sum(1 << index - first for index in indices) << first
