"""The argument "walk": follow the prefix piece by piece through every state of the wells, until none is left.

With granted moves a well's place does not matter, so the states are a multiset. With `exact` moves each placement must
also be legal on the whole board.
"""

from collections.abc import Iterator

from reducer.check.board import Cells
from reducer.check.moves import Mover
from reducer.check.refutation.folding import WellState, moves
from reducer.check.refutation.lines import Lines
from reducer.check.refutation.lookahead import Lookahead, looking_ahead, together
from reducer.check.refutation.placements import WellSlice
from reducer.check.refutation.wells import WellClaim, check_claim
from reducer.check.ruling import Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game


def follow_walk(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(WellClaim)
    start, prefix = check_claim(game, claim, budget)[0], game.pieces[: claim.prefix]
    with looking_ahead(game.rule_set, prefix, lines, budget) as ahead:
        exact = lines.field("exact", bool)
        alive = {tuple(WellState(WellSlice.drawn(well.rows())) for well in claim.wells): start}
        for played in range(len(prefix)):
            before, alive, word = alive, {}, ahead.word(prefix[played : played + ahead.longest])
            for states, board in before.items():
                budget.check()
                legal = Mover(board, game.rule_set, word[0]).placements() if exact else None
                for cells, after in _choices(claim, states, word, ahead):
                    if legal is None:
                        alive[tuple(sorted(after))] = board
                    elif cells in legal:
                        alive[after] = board.filled(board.at(cells))
            lines.alive.append(len(before))
            if not alive:
                return
    raise Rejected("the walk: the wells can take the whole prefix")


def _choices(
    claim: WellClaim, states: tuple[WellState, ...], word: str, ahead: Lookahead
) -> Iterator[tuple[Cells, tuple[WellState, ...]]]:
    """Each placement, by its cells on the board if the wells are in their places, and the states that it leads to."""
    offers = [ahead.offer(state.rows, word[1:]) for state in states]
    for index, (well, state) in enumerate(zip(claim.wells, states, strict=True)):
        others = together(word[1:], *offers[:index], *offers[index + 1 :])
        for y, piece, after in moves(state, word, others, ahead):
            cells = tuple((well.x + u, well.y - state.below + y + v) for u, v in state.rows.board.cells(piece))
            yield cells, (*states[:index], after, *states[index + 1 :])
