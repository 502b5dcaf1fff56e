"""The rule "walk": follow the prefix piece by piece through every state of the wells, until none is left.

With granted moves a well's place does not matter, so the states are a multiset. With `exact` moves each placement must
also be legal on the whole board.
"""

from collections.abc import Iterator

from msgspec import Struct

from reducer.check.moves import Board, Cells, Mover
from reducer.check.refutation.folding import State, moves
from reducer.check.refutation.granted import filled
from reducer.check.refutation.lines import Lines, Rejected
from reducer.check.refutation.lookahead import Lookahead, together
from reducer.check.refutation.placements import Part, each
from reducer.check.refutation.wells import Claim, check_claim
from reducer.system.budget import Budget
from reducer.tetris import Game


class _Walk(Struct):
    exact: bool


def follow_walk(game: Game, lines: Lines, budget: Budget) -> None:
    claim = lines.take(Claim)
    check_claim(game, claim, budget)
    prefix = game.pieces[: claim.prefix]
    ahead = Lookahead(game, prefix, lines, budget)
    exact = lines.take(_Walk).exact
    alive = {tuple(State(Part.drawn(well.picture())) for well in claim.wells): Board.of(game)}
    for played in range(len(prefix)):
        before, alive, word = alive, {}, ahead.word(prefix[played : played + ahead.longest])
        for states, board in before.items():
            budget.check()
            legal = Mover(board, game.rule_set, word[0]).placements() if exact else None
            for cells, after in _choices(claim, states, word, ahead):
                if legal is None:
                    alive[tuple(sorted(after))] = board
                elif cells in legal:
                    alive[after] = filled(board, cells)
        lines.alive.append(len(before))
        if not alive:
            return
    raise Rejected("the walk: the wells can take the whole prefix")


def _choices(
    claim: Claim, states: tuple[State, ...], word: str, ahead: Lookahead
) -> Iterator[tuple[Cells, tuple[State, ...]]]:
    offers = [ahead.offer(state.part, word[1:]) for state in states]
    for index, (well, state) in enumerate(zip(claim.wells, states, strict=True)):
        others = together(word[1:], *offers[:index], *offers[index + 1 :])
        for y, piece, after in moves(state, word, others, ahead):
            places = (divmod(at, state.part.stride) for at in each(piece))
            cells = tuple(sorted((well.x + u, well.y - state.below + y + v) for v, u in places))
            yield cells, (*states[:index], after, *states[index + 1 :])
