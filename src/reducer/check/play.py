"""Replaying a play, to see whether it wins its game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from reducer.board.guide import Guide
from reducer.check.moves import Cells, Position, loses, points
from reducer.check.stack import Stack, StackMover
from reducer.check.trajectory import NO_ROOM, Illegal, Run, begin, follow, spell_cells
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game, Placement, Play

_LONG = 200
"""The characters of a trajectory during which the budget need not be checked."""


@dataclass(frozen=True)
class Replay:
    """What became of a play. `fault` names its first illegal entry, or says how far it falls short of k.

    `score` counts the game's objective. `cells`, `moves`, `cleared` and `pieces` have an item for each legal entry:
    where the piece was fixed, its trajectory (None under hard-drop), the y of each row that it filled, and its index
    in the queue, which only a hold makes differ from the entry's own.
    """

    fault: str | None
    score: int
    cells: tuple[Cells, ...]
    moves: tuple[str | None, ...]
    cleared: tuple[tuple[int, ...], ...]
    pieces: Sequence[int] = ()

    @property
    def proves(self) -> bool:
        return self.fault is None

    def completed(self, play: Play) -> Play:
        """The play that was replayed, with both cells and moves in each legal entry."""
        legal = (
            entry if entry.cells is cells and entry.moves is moves else Placement(cells, moves, entry.hold)
            for entry, cells, moves in zip(play, self.cells, self.moves, strict=False)
        )
        return (*legal, *play[len(self.cells) :])


def check_play(game: Game, play: Play, *, timeout: float | None = None, memory: float | None = None) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked.

    An entry without moves is given a trajectory by code that is not trusted, and that is followed like any other.
    Raises OutOfBudget past `timeout` seconds or `memory` MB.
    """
    budget, stack, score = Budget(timeout, memory), Stack(game), 0
    movers = {letter: StackMover(stack, game.rule_set, letter) for letter in set(game.pieces)}
    fixed: list[Cells] = []
    trajectories: list[str | None] = []
    clears: list[tuple[int, ...]] = []
    guide, order = Guide(game, fixed, clears, budget), _order(game, play)
    fault = loss = None
    for number, (index, placement) in enumerate(zip(order, play, strict=False), 1):
        budget.check()
        letter = game.pieces[index]
        try:
            if loss:
                raise Illegal(f"the entry comes after a loss: {loss}")
            if placement.hold and not game.hold:
                raise Illegal("the entry uses the hold, which this game does not have")
            cells, moves = _turn(movers[letter], placement, guide.moves, budget)
        except Illegal as error:
            fault = f"piece {number} ({letter}): {error}"
            break
        cleared = stack.fix(cells)
        if loses(game, cells, stack.top):
            loss = f"piece {number} leaves a filled cell at or above the limit of {game.limit}"
        else:
            score += points(game, len(cleared), stack.top)
        fixed.append(cells)
        trajectories.append(moves)
        clears.append(cleared)
    if fault is None and len(play) > len(game.pieces):
        fault = f"the play has {len(play)} entries but the queue has {len(game.pieces)} pieces"
    if fault is None and score < game.k:
        fault = f"the play reaches {score} of the {game.k} {game.counts} needed" + (f"; {loss}" if loss else "")
    return Replay(fault, score, tuple(fixed), tuple(trajectories), tuple(clears), order[: len(fixed)])


def complete_play(game: Game, play: Play) -> Play:
    """`play` with both cells and moves in each entry. From its first illegal entry on, it is left as it is."""
    return check_play(game, play).completed(play)


def _order(game: Game, play: Play) -> Sequence[int]:
    """The index in the queue of the piece that each entry fixes. The held piece is played when none other is left."""
    if not game.hold:
        return range(len(game.pieces))
    order, queue, held = [], iter(range(len(game.pieces))), None
    for placement in play[: len(game.pieces)]:
        piece = next(queue, None)
        if placement.hold and held is None:
            piece, held = next(queue, None), piece
        elif placement.hold:
            piece, held = held, piece
        if piece is None:
            piece, held = held, None
        assert piece is not None, "fewer pieces have been played than the queue has"
        order.append(piece)
    return tuple(order)


def _turn(
    mover: StackMover, placement: Placement, find: Callable[[str, Cells], str | None], budget: Budget
) -> tuple[Cells, str | None]:
    """The cells and the trajectory of one entry. Raises Illegal."""
    given, moves = placement.cells, placement.moves
    if given is not None and not (type(given) is tuple and len(given) == 4 and _in_order(*given)):
        given = tuple(sorted([(x, y) for x, y in given]))
    if mover.movement == "drop":
        if moves or given is None:
            raise Illegal("under hard-drop an entry gives cells only")
        x, _, orientation = position = _resting(mover, given)
        top = mover.at_top(x, orientation)
        if top is None or mover.fall(top) != position:
            raise Illegal(f"no straight drop reaches {spell_cells(given)}")
        return given, None
    if moves is None:
        if given is None:
            raise Illegal("the entry has neither cells nor moves")
        if len(given) != 4 or (moves := find(mover.letter, given)) is None:
            _resting(mover, given)
            raise Illegal(f"no trajectory reaches {spell_cells(given)}")
    entry, runs = begin(mover, moves)
    x, y, orientation = position = follow(mover, entry, runs if len(moves) <= _LONG else _timed(runs, budget))
    cells = mover.cells(position)
    if mover.fits((x, y - 1, orientation)):
        raise Illegal(f"its moves end at {spell_cells(cells)}, where it can still move down")
    if given is not None and given != cells:
        raise Illegal(f"its moves end at {spell_cells(cells)}, but its cells are {spell_cells(given[:8])}")
    return given or cells, moves


def _in_order(a: Cell, b: Cell, c: Cell, d: Cell) -> bool:
    return type(a) is type(b) is type(c) is type(d) is tuple and a < b < c < d


def _timed(runs: Iterator[Run], budget: Budget) -> Iterator[Run]:
    for run in runs:
        budget.check()
        yield run


def _resting(mover: StackMover, cells: Cells) -> Position:
    """A position in which a piece that could enter rests on `cells`. Raises Illegal if there is none."""
    if not mover.anywhere and not mover.enter():
        raise Illegal(NO_ROOM)
    if len(cells) != 4:
        raise Illegal(f"the entry has {len(cells)} cells; a piece has 4")
    if not (position := mover.position(cells)):
        raise Illegal(f"{spell_cells(cells)} is not the shape of this piece")
    if not mover.fits(position):
        raise Illegal(f"{spell_cells(cells)} covers a filled cell or lies outside the board")
    if mover.move(position, "D"):
        raise Illegal(f"at {spell_cells(cells)} it can still move down")
    return position
