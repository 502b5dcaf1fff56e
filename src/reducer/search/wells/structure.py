"""Find the wells of a game: regions that a prefix of the queue must fill exactly, before any row can clear."""

from dataclasses import dataclass, replace

from reducer.budget import Budget
from reducer.search.moves import Frame, frame
from reducer.tetris import Game

PAD = 3
"""A piece with a cell at a well's mouth has its others within this many steps of it."""


@dataclass(frozen=True)
class Well:
    """A well alone in empty space, with only the filled cells that touch it.

    Rows are listed from board row `y` up, and bit 0 of a row is board column `x`. `cells` are the well's own.
    `outside` are the cells near a mouth through which a piece may come in. Both leave PAD columns on either side.
    """

    x: int
    y: int
    width: int
    cells: tuple[int, ...]
    outside: tuple[int, ...]


@dataclass(frozen=True)
class Structure:
    """In every winning play the pieces of `prefix` fill the `wells` exactly, and `ending` is the game left."""

    prefix: str
    wells: tuple[Well, ...]
    ending: Game


class NoWells(Exception):
    """The game does not have this structure. The message names the condition that fails."""


def find_wells(game: Game, budget: Budget) -> Structure:
    """The longest prefix that must fill wells exactly. Raises NoWells.

    No winning play is lost. All its cells land in the counted rows, so until a row clears each piece lies in one
    region of them. Granted moves on the starting board reach all that exact moves reach on a fuller one. So while
    every counted row has a cell in a region that no piece so far can reach and lie in, no row clears.
    """
    counted = counted_rows(game)
    board = frame(game.rule_set, game.width, game.height)
    filled = board.pack(game.board)
    free = board.everything ^ filled
    gaps = free & board.pack([(1 << game.width) - 1 if y in counted else 0 for y in range(len(game.board))])
    firsts = sorted(map(game.pieces.index, set(game.pieces)))
    usable, best = 0, 0
    for first, end in zip(firsts, [*firsts[1:], len(game.pieces)], strict=True):
        usable = _regions(board, usable | _homes(board, game.pieces[first], free, gaps), gaps, budget)
        if sum(map(bool, board.unpack(gaps ^ usable))) < len(counted):
            break
        if usable.bit_count() % 4 == 0 and first < usable.bit_count() // 4 <= end:
            best = usable
    if not best:
        raise NoWells("no prefix of the queue has to fill regions exactly before a row can clear")
    length = best.bit_count() // 4
    rows = board.unpack(filled | best)[: len(game.board)]
    text = {row: f"{row:0{game.width}b}"[::-1].replace("0", ".").replace("1", "#") for row in set(rows)}
    ending = replace(game, rows=tuple(text[row] for row in reversed(rows)), pieces=game.pieces[length:])
    wells = []
    while best:
        region = _regions(board, best & -best, best, budget)
        best ^= region
        wells.append(_well(board, region, free))
    return Structure(game.pieces[:length], tuple(wells), ending)


def counted_rows(game: Game) -> set[int]:
    """The k rows in which every cell of every piece must land. Raises NoWells if the count does not force that.

    Clearing k rows fills at least the k smallest deficits. If those take all the queue's cells, and every other
    row has a greater deficit, no other choice of rows can be paid for.
    """
    if game.objective != "rows":
        raise NoWells(f"the objective is {game.objective}")
    if not 0 < game.k <= len(game.board):
        raise NoWells(f"k is {game.k}, and {len(game.board)} rows hold a filled cell")
    deficits = sorted((game.width - row.bit_count(), y) for y, row in enumerate(game.board))
    if spare := 4 * len(game.pieces) - sum(deficit for deficit, _ in deficits[: game.k]):
        raise NoWells(f"{spare:,} spare cells" if spare > 0 else f"{-spare:,} cells too few")
    if game.k < len(deficits) and deficits[game.k][0] == deficits[game.k - 1][0]:
        raise NoWells("there is a tie for the last of the k rows")
    counted = {y for _, y in deficits[: game.k]}
    if game.height - 1 in counted:  # otherwise every piece enters with a cell outside the wells
        raise NoWells("the top row is one of the k rows")
    return counted


def _homes(board: Frame, letter: str, free: int, gaps: int) -> int:
    """A cell of each position inside `gaps` that the piece reaches by granted moves."""
    fits = board.fits(letter, free)
    homes = 0
    for reached, inside in zip(
        board.granted(letter, fits, board.entry(letter, fits)), board.fits(letter, gaps), strict=True
    ):
        homes |= reached & inside
    return homes


def _neighbours(board: Frame, cells: int) -> int:
    return cells << 1 | cells >> 1 | cells << board.stride | cells >> board.stride


def _regions(board: Frame, seeds: int, cells: int, budget: Budget) -> int:
    """The connected regions of `cells` that hold a seed."""
    before = 0
    while seeds != before:
        budget.check()
        before = seeds
        seeds |= _neighbours(board, seeds) & cells
        run, step = cells, 1
        while run:  # along the columns, in doubling steps
            run &= run >> step
            seeds |= seeds >> step & run | (seeds & run) << step
            step *= 2
    return seeds


def _well(board: Frame, region: int, free: int) -> Well:
    """Take away all of the board but the filled cells that touch `region`. That only makes the board emptier.

    What is left depends on the well's own shape and mouths alone, so equal wells behave alike wherever they stand.
    """
    left, right = (board.cell(bit.bit_length() - 1)[0] for bit in (region & -region, region))
    width = right - left + 1 + 2 * PAD
    margin = PAD + 1
    space = frame(board.rules, width, board.height + 2 * margin)

    def moved(cells: int) -> int:
        return space.pack([0] * margin + [row << PAD >> left for row in board.unpack(cells)])

    cells, outside = moved(region), moved(_neighbours(board, region) & free & ~region)
    open_space = space.everything & ~(cells | _neighbours(space, cells)) | outside
    for _ in range(PAD):
        outside |= _neighbours(space, outside) & open_space
    used = [y for y, row in enumerate(space.unpack(cells | outside)) if row]
    rows = slice(used[0], used[-1] + 1)
    return Well(
        left - PAD, used[0] - margin, width, tuple(space.unpack(cells)[rows]), tuple(space.unpack(outside)[rows])
    )
