"""Replaying a play, to see whether it wins its game."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from reducer.budget import Budget
from reducer.check.moves import Board, Cells, Mover, Position
from reducer.check.routes import Router, positions
from reducer.check.trajectory import SHORT, Illegal, Run, follow, parse, spell, spell_cells
from reducer.tetris import Game, Placement, Play

_FEW_PIECES, _FEW_CELLS = 16, 400

_Turn = tuple[Cells, str | None, Board, tuple[int, ...]]
"""An entry's cells, its trajectory, the board after it and the rows that it cleared."""


@dataclass(frozen=True)
class Replay:
    """What became of a play. `fault` names its first illegal entry, or says how far it falls short of k.

    `score` counts the game's objective. `cells`, `moves` and `cleared` have an item for each legal entry: where
    the piece was fixed, its trajectory (None under hard-drop), and the y of each row that it filled.
    """

    fault: str | None
    score: int
    cells: tuple[Cells, ...]
    moves: tuple[str | None, ...]
    cleared: tuple[tuple[int, ...], ...]

    @property
    def proves(self) -> bool:
        return self.fault is None


def check_play(game: Game, play: Play, *, timeout: float | None = None, memory: float | None = None) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked.

    Raises OutOfBudget past `timeout` seconds or `memory` MB.
    """
    budget, board, score = Budget(timeout, memory), Board.of(game), 0
    small = len(play) <= _FEW_PIECES and game.width * game.height <= _FEW_CELLS
    small = small and all(len(placement.moves or "") <= SHORT for placement in play)
    turn = _remembered_turn if small else partial(_turn, Router(budget), budget)
    fixed: list[Cells] = []
    trajectories: list[str | None] = []
    clears: list[tuple[int, ...]] = []
    fault = loss = None
    for number, (letter, placement) in enumerate(zip(game.pieces, play, strict=False), 1):
        budget.check()
        try:
            if loss:
                raise Illegal(f"the entry comes after a loss: {loss}")
            given = None if placement.cells is None else tuple(sorted([(x, y) for x, y in placement.cells]))
            cells, moves, board, cleared = turn(board, game.rules, letter, given, placement.moves)
        except Illegal as error:
            fault = f"piece {number} ({letter}): {error}"
            break
        if board.breaks(game.limit):
            loss = f"piece {number} leaves a filled cell at or above the limit of {game.limit}"
        else:
            score += points(game, len(cleared))
        fixed.append(cells)
        trajectories.append(moves)
        clears.append(cleared)
    if fault is None and len(play) > len(game.pieces):
        fault = f"the play has {len(play)} entries but the queue has {len(game.pieces)} pieces"
    if fault is None and score < game.k:
        fault = f"the play reaches {score} of the {game.k} {game.objective} needed" + (f"; {loss}" if loss else "")
    return Replay(fault, score, tuple(fixed), tuple(trajectories), tuple(clears))


def complete_play(game: Game, play: Play) -> Play:
    """`play` with both cells and moves in each entry. From its first illegal entry on, it is left as it is."""
    replay = check_play(game, play)
    return (*map(Placement, replay.cells, replay.moves), *play[len(replay.cells) :])


def points(game: Game, cleared: int) -> int:
    """What a piece that clears so many rows, and does not lose, adds to the objective."""
    return cleared if game.objective == "rows" else int(game.objective == "pieces" or cleared == 4)


def _turn(
    router: Router, budget: Budget, board: Board, rules: str, letter: str, given: Cells | None, moves: str | None
) -> _Turn:
    """One entry. Raises Illegal."""
    mover = Mover(board, rules, letter)
    if not (entry := mover.enter()):
        raise Illegal("the entry comes after a loss: the piece has no room to enter")
    if mover.movement == "drop":
        if moves or given is None:
            raise Illegal("under hard-drop an entry gives cells only")
        cells, moves = _dropped(mover, given), None
    elif moves is not None:
        cells = _steered(mover, entry, _timed(moves, budget), given)
    elif given is not None:
        _resting(mover, given)
        if (runs := router.find(mover, entry, given)) is None:
            raise Illegal(f"no trajectory reaches {spell_cells(given)}")
        cells, moves = given, spell(runs)
    else:
        raise Illegal("the entry has neither cells nor moves")
    return cells, moves, *board.fix(cells)


@lru_cache(maxsize=4096)
def _remembered_turn(board: Board, rules: str, letter: str, given: Cells | None, moves: str | None) -> _Turn:
    """In a batch of small games on one board, most entries have been checked before."""
    return _turn(Router(Budget()), Budget(), board, rules, letter, given, moves)


def _timed(moves: str, budget: Budget) -> Iterator[Run]:
    for run in parse(moves):
        budget.check()
        yield run


def _steered(mover: Mover, entry: Position, runs: Iterator[Run], given: Cells | None) -> Cells:
    position = follow(mover, entry, runs)
    cells = mover.cells(position)
    if mover.move(position, "D"):
        raise Illegal(f"its moves end at {spell_cells(cells)}, where it can still move down")
    if given is not None and given != cells:
        raise Illegal(f"its moves end at {spell_cells(cells)}, but its cells are {spell_cells(given[:8])}")
    return cells


def _dropped(mover: Mover, cells: Cells) -> Cells:
    x, _, orientation = position = _resting(mover, cells)
    top = mover.at_top(x, orientation)
    if top is None or mover.fall(top) != position:
        raise Illegal(f"no straight drop reaches {spell_cells(cells)}")
    return cells


def _resting(mover: Mover, cells: Cells) -> Position:
    """A position in which the piece rests on `cells`. Raises Illegal if there is none."""
    if len(cells) != 4:
        raise Illegal(f"the entry has {len(cells)} cells; a piece has 4")
    found = positions(mover, cells)
    if not found:
        raise Illegal(f"{spell_cells(cells)} is not the shape of this piece")
    if not mover.fits(found[0]):
        raise Illegal(f"{spell_cells(cells)} covers a filled cell or lies outside the board")
    if mover.move(found[0], "D"):
        raise Illegal(f"at {spell_cells(cells)} it can still move down")
    return found[0]
