"""Advice for a replay: trajectories for the entries that give only cells."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from reducer.board.grid import BLOCKED, LETTERS
from reducer.board.router import Cells, Router
from reducer.system.budget import Budget
from reducer.tetris import Game, Play
from reducer.tetris.play import LONG, CellArray, MoveArray, columns
from reducer.tetris.rules import PIECES, RuleSet, Shape, outline

_START = re.compile(r"@(-?[0-9]{1,12}):([0-3])")
_RUN = re.compile(f"([{LETTERS}])([0-9]{{0,12}})")


def aim(game: Game, letters: str, play: Play, budget: Budget) -> tuple[Sequence[str], str]:
    """Under hard-drop: the column and the orientation of each drop. That takes no board, which only a fault needs."""
    starts = _starts(game.rule_set)

    def drops() -> Iterator[str]:
        for letter, cells in zip(letters, columns(play)[0], strict=False):
            if not cells or not (start := starts.get((letter, outline(cells)))):
                return
            yield f"@{min(cells)[0] - start[0]}:{start[1]}"

    return MoveArray(drops()), "no straight drop reaches its cells"


@lru_cache(maxsize=64)
def _starts(rules: RuleSet) -> dict[tuple[str, Shape], tuple[int, int]]:
    """For each outline of a piece, how far its left edge is from the pivot, and an orientation that has it."""
    shapes = ((letter, *each) for letter, piece in rules.pieces.items() for each in enumerate(piece.shapes))
    return {(letter, outline(shape)): (min(shape)[0], o) for letter, o, shape in reversed([*shapes])}


def advise(game: Game, letters: str, play: Play, budget: Budget) -> tuple[Sequence[str], str]:
    """Trajectories that fix `letters` on the cells of `play`, as far as there are any; and why the next has none."""
    router = Router(game, budget)
    if (len(play) > LONG or not router.is_small) and (arrays := _in_arrays(columns(play)[0])):
        moves = router.routes(letters, arrays)
    else:
        moves = list(_one_by_one(router, letters, play, budget))
    if router.drops:
        moves = aim(game, letters[: len(moves)], play, budget)[0]
    if len(moves) == len(letters):
        return moves, ""
    if (cells := play[len(moves)].cells) is None:
        return moves, "the entry has neither cells nor moves"
    return moves, _obstacle(game, router, PIECES.index(letters[len(moves)]), _sorted(cells))


def _in_arrays(cells: Sequence[Any]) -> CellArray | None:
    """None unless every entry has four cells."""
    if isinstance(cells, CellArray):
        return cells
    try:
        (arrays := CellArray()).extend(cells)
    except (ValueError, TypeError, OverflowError):
        return None
    return arrays


def _sorted(cells: Cells) -> Cells:
    return tuple(sorted([(x, y) for x, y in cells]))


def _one_by_one(router: Router, letters: str, play: Play, budget: Budget) -> Iterator[str]:
    for letter, entry in zip(letters, play, strict=False):
        budget.check()
        if entry.cells is not None:
            cells = _sorted(entry.cells)
        elif entry.moves is None or router.drops:
            return
        else:
            cells = _end(router, PIECES.index(letter), entry.moves, budget)
        if len(cells) != 4 or (moves := router.moves(letter, cells)) is None:
            return
        router.fix(cells)
        yield moves


def _end(router: Router, piece: int, moves: str, budget: Budget) -> Cells:
    """Where a trajectory ends, if it is a legal one."""
    start = _START.search(moves)
    position = router.enter(piece, (int(start[1]), int(start[2])) if start else router.centre)
    longest = 4 * max(router.grid.width, router.grid.height)
    for move, count in _RUN.findall(moves.upper()):
        budget.check()
        position = router.steer(piece, position, [(LETTERS.index(move), min(longest, int(count or 1)))])
    x, y, o = position
    return () if position == BLOCKED else tuple((x + u, y + v) for u, v in router.steering.shapes[piece][o])


def _obstacle(game: Game, router: Router, piece: int, cells: Cells) -> str:
    spelled = " ".join(f"({x},{y})" for x, y in cells)
    if game.entry == "centre" and router.enter(piece, router.centre) == BLOCKED:
        return "the entry comes after a loss: the piece has no room to enter"
    if len(cells) != 4:
        return f"the entry has {len(cells)} cells; a piece has 4"
    if not (positions := router.positions(piece, cells)):
        return f"{spelled} is not the shape of this piece"
    x, y, o = positions[0]
    if not router.fits(piece, x, y, o):
        return f"{spelled} covers a filled cell or lies outside the board"
    if router.fits(piece, x, y - 1, o):
        return f"at {spelled} it can still move down"
    return f"no {'straight drop' if router.drops else 'trajectory'} reaches {spelled}"
