"""Ways for a piece down one gadget that hold whatever is beside it, and however tall it grows."""

from collections import deque
from typing import NamedTuple

from reducer.board.moves import bits, frame
from reducer.prove.wells import Growth
from reducer.tetris.rules import RuleSet, Shape

_SIGHT = 4
"""How far from a pivot one move can look."""

_Place = tuple[int, int]
"""A position in a frame: its bit and its orientation."""


class Descent(NamedTuple):
    """The `piece` ends with its cells counted from row `low`. `path` has its pivot and orientation at each moment."""

    low: int
    piece: Shape
    path: list[tuple[int, int, int]]
    moves: str


def descents(rules: RuleSet, letter: str, width: int, well: str, sky: int) -> list[Descent]:
    """One from the top of the well to each resting place in it, lowest first, with the fewest turns and slides.

    A move counts if the first place that `may` be free is `sure` to be.
    """
    top, shapes = len(well), rules.pieces[letter].shapes
    space = frame(rules, width + 2 * _SIGHT, top + sky + _SIGHT)
    forms, row = space.forms[letter], (1 << width) - 1 << _SIGHT
    gaps = space.pack([ord(each) << _SIGHT for each in well])
    above = space.pack([0] * top + [row] * sky)
    walls = (space.pack([row] * top) | gaps << space.stride | gaps >> space.stride) & ~gaps
    sure, may = space.fits(letter, gaps | above), space.fits(letter, space.everything ^ walls)

    def moved(index: int, end: int, shifts: tuple[int, ...]) -> _Place | None:
        first = next((index + shift for shift in shifts if may[end] >> index + shift & 1), None)
        return (first, end) if first is not None and sure[end] >> first & 1 else None

    def pivot(index: int, orientation: int) -> tuple[int, int, int]:
        (x, y), (u, v) = space.cell(index), min(shapes[orientation], key=lambda cell: (cell[0], -cell[1]))
        return x - u - _SIGHT, y - v, orientation

    todo: deque[tuple[_Place, _Place | None, str]] = deque()
    for o, form in enumerate(forms):
        standing = sure[o] & space.rows(top + form.drop, top + form.drop + 1)
        todo += [((index, o), None, "") for index in sorted(bits(standing))]
    came: dict[_Place, tuple[_Place | None, str]] = {}
    found: dict[int, Descent] = {}
    while todo:
        place, before, move = todo.popleft()
        if place in came:
            continue
        came[place], (index, o) = (before, move), place
        if rules.movement != "drop":
            options = [("L", o, (-space.stride,)), ("R", o, (space.stride,)), *forms[o].turns]
            todo += [(to, place, name) for name, end, shifts in options if (to := moved(index, end, shifts))]
        if sure[o] >> index + 1 & 1:
            todo.appendleft(((index + 1, o), place, "D"))
        elif not (cells := forms[o].mask << index) & above and cells not in found:
            path, moves, low = [place], "", space.cell(index)[1] - forms[o].drop
            while before := came[path[-1]][0]:
                moves = came[path[-1]][1] + moves
                path.append(before)
            piece = tuple((x - _SIGHT, y - low) for x, y in space.cells(cells))
            found[cells] = Descent(low, piece, [pivot(*each) for each in reversed(path)], moves)
    return sorted(found.values())


def serves_taller(growth: Growth, well: str, descent: Descent) -> bool:
    """Whether the piece stays above a long run, or crosses one in a way that can be repeated."""
    ys = [y for _, y, _ in descent.path]
    moments = {position: moment for moment, position in enumerate(descent.path)}
    for unit, low, high in growth.long_runs(well):
        if descent.low >= high and min(ys) >= low + _SIGHT:
            return True
        if all(descent.low + y < low for _, y in descent.piece):
            for (x, y, o), start in moments.items():
                stop = moments.get((x, y - len(unit), o), -1)
                if stop > start and min(ys[: stop + 1]) >= low + _SIGHT and max(ys[start:]) < high - _SIGHT:
                    return True
    return False
