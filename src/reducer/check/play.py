"""Replaying a play, to see whether it wins its game."""

from dataclasses import dataclass

from reducer.check.moves import Board, Cells, Mover, Position
from reducer.check.routes import Router, positions
from reducer.check.trajectory import Illegal, follow, parse, spell, spell_cells
from reducer.tetris import Game, Placement, Play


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


def check_play(game: Game, play: Play) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked."""
    board, router, score = Board.of(game), Router(), 0
    fixed: list[Cells] = []
    trajectories: list[str | None] = []
    clears: list[tuple[int, ...]] = []
    fault = loss = None
    for number, (letter, placement) in enumerate(zip(game.pieces, play, strict=False), 1):
        mover = Mover(board, game.rules, letter)
        try:
            if loss or not (entry := mover.enter()):
                raise Illegal(f"the entry comes after a loss: {loss or 'the piece has no room to enter'}")
            cells, moves = (
                _drop(mover, placement) if mover.movement == "drop" else _steer(mover, entry, placement, router)
            )
        except Illegal as error:
            fault = f"piece {number} ({letter}): {error}"
            break
        board, cleared = board.fix(cells)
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


def _steer(mover: Mover, entry: Position, placement: Placement, router: Router) -> tuple[Cells, str]:
    if placement.moves is None:
        cells = _given_cells(placement)
        _resting(mover, cells)
        if (runs := router.find(mover, entry, cells)) is None:
            raise Illegal(f"no trajectory reaches {spell_cells(cells)}")
        return cells, spell(runs)
    position = follow(mover, entry, parse(placement.moves))
    cells = mover.cells(position)
    if mover.move(position, "D"):
        raise Illegal(f"its moves end at {spell_cells(cells)}, where it can still move down")
    if placement.cells is not None and placement.cells != cells and (given := _given_cells(placement)) != cells:
        raise Illegal(f"its moves end at {spell_cells(cells)}, but its cells are {spell_cells(given)}")
    return cells, placement.moves


def _drop(mover: Mover, placement: Placement) -> tuple[Cells, None]:
    if placement.moves or placement.cells is None:
        raise Illegal("under hard-drop an entry gives cells only")
    cells = _given_cells(placement)
    x, _, orientation = position = _resting(mover, cells)
    top = mover.at_top(x, orientation)
    if top is None or mover.fall(top) != position:
        raise Illegal(f"no straight drop reaches {spell_cells(cells)}")
    return cells, None


def _given_cells(placement: Placement) -> Cells:
    if placement.cells is None:
        raise Illegal("the entry has neither cells nor moves")
    if len(placement.cells) != 4:
        raise Illegal(f"the entry has {len(placement.cells)} cells; a piece has 4")
    return tuple(sorted([(x, y) for x, y in placement.cells]))


def _resting(mover: Mover, cells: Cells) -> Position:
    """A position in which the piece rests on `cells`. Raises Illegal if there is none."""
    found = positions(mover, cells)
    if not found:
        raise Illegal(f"{spell_cells(cells)} is not the shape of this piece")
    if not mover.fits(found[0]):
        raise Illegal(f"{spell_cells(cells)} covers a filled cell or lies outside the board")
    if mover.move(found[0], "D"):
        raise Illegal(f"at {spell_cells(cells)} it can still move down")
    return found[0]
