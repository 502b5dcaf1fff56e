"""Check the claim that, in every winning play, a prefix of the queue fills the wells exactly and clears no row."""

from reducer.check.moves import Board, Mover
from reducer.check.refutation.counting import check_rows
from reducer.check.refutation.first.format import Structure, Well
from reducer.check.refutation.granted import can_jump, covering, origins
from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.pictures import marked
from reducer.system.budget import Budget
from reducer.tetris import Cell, Game


def check_structure(game: Game, structure: Structure, budget: Budget) -> None:
    """Until a row clears, each piece lies in the gaps of the counted rows: in one well, or in the gaps left over.

    No piece of the prefix can get into the gaps left over, and each row has one. So no row clears, and the whole
    prefix goes into the wells, whose area is its own. Raises Rejected.
    """
    board, rows = Board.of(game), set(structure.rows)
    check_rows(game, rows)
    if game.height - 1 in rows or can_jump(game.rule_set):
        raise Rejected("the wells: a piece could get into a well without passing a mouth")
    left_over = {(x, y) for x in range(game.width) for y in rows if _empty(board, x, y)}
    for number, well in enumerate(structure.wells, 1):
        budget.check()
        cells = marked(well.picture, ".", well.x, well.y)
        if not cells or not cells <= left_over or "*" in well.picture:
            raise Rejected(f"well {number}: its cells are not empty cells of the counted rows, apart from other wells")
        _check_mouths(board, rows, well, cells, number)
        left_over -= cells
    if (area := 4 * len(game.pieces) - len(left_over)) != 4 * structure.prefix:
        raise Rejected(f"the wells: they have {area} cells, but the prefix has {structure.prefix} pieces")
    if unlocked := rows - {y for _, y in left_over}:
        raise Rejected(f"the wells: filling them would clear the row y = {min(unlocked)}")
    for letter in sorted(set(game.pieces[: structure.prefix])):
        if _gets_into(Mover(board, game.rule_set, letter), left_over, budget):
            raise Rejected(f"the wells: the prefix's {letter} can lie in the counted rows outside every well")


def _empty(board: Board, x: int, y: int) -> bool:
    return 0 <= x < len(board.columns) and 0 <= y < board.height and not board.columns[x] >> y & 1


def _next_to(board: Board, cells: set[Cell]) -> set[Cell]:
    return {
        (u, v) for x, y in cells for u, v in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if _empty(board, u, v)
    }


def _check_mouths(board: Board, rows: set[int], well: Well, cells: set[Cell], number: int) -> None:
    """The picture must show as "o" every cell outside the well that a piece with a cell in a mouth can have."""
    near = _next_to(board, cells) - cells
    if any(y in rows for _, y in near):
        raise Rejected(f"well {number}: it is only part of a region of the counted rows")
    for _ in range(3):
        near |= _next_to(board, near) - cells
    if hidden := near - marked(well.picture, "o", well.x, well.y):
        raise Rejected(f"well {number}: its picture hides the empty cell {min(hidden)}, at or near a mouth")


def _gets_into(mover: Mover, cells: set[Cell], budget: Budget) -> bool:
    """Whether granted moves bring the piece from where its turn starts to a position inside `cells`."""
    entry = mover.at_top(mover.width // 2 - 1, 0)
    inside = [position for position in covering(mover, cells) if cells.issuperset(mover.cells(position))]
    for x, y, orientation in origins(mover, inside if entry else ()):
        budget.check()
        if (x, y, orientation) == (mover.at_top(x, orientation) if mover.movement == "drop" else entry):
            return True
    return False
