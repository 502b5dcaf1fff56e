"""All that the kernel reads and writes.

A **shape** is a piece in one orientation, numbered 4 * letter + orientation. Its **position** is the lower left corner
of the box around it. An **option** is a shape and a position in one word.
"""

from reducer.search.boards.kernel.memory import Struct, Words, laid_out

MARGIN = 20
"""Filled rows below the floor and above the ceiling, so that no kick looks outside an array."""

FREE, DROP, FALL = range(3)
ROWS, TETRISES, PIECES, EMPTY = range(4)
LETTER_I, NO_LETTER = 0, 7

PAUSED, CROWDED, HEAP_FULL, WON, LOST = range(5)
"""Why the kernel returned. It is CROWDED when the table or the frames must grow before it can go on."""


@laid_out
class RuleTable(Struct):
    """A rule set on a board of one width."""

    movement: int
    anywhere: int
    rise: int  # the most rows that a move lifts a position
    sink: int  # and lowers one
    # For each letter
    orientations: Words
    entry_x: Words  # negative if the piece is too wide to enter
    headroom: Words  # empty rows under the ceiling in which the piece can take any orientation and column
    # For each shape
    heights: Words
    twins: Words  # the first shape with the same cells
    cells: Words  # four of dx, dy
    rows: Words  # four rows of bits
    halos: Words  # the cells beside it, above it and below it, in a square of 6 by 6 around its box
    first_kick: Words
    # For each kick: whether it is a move's first, how many lines of positions it goes up, and dx
    kicks: Words


@laid_out
class Tiles(Struct):
    """See `tilings`."""

    first: Words
    cells: Words
    pieces: Words
    known: Words
    known_length: int
    rows: Words


@laid_out
class Style(Struct):
    """What a beam or the order of options dislikes, and by how much."""

    step: int  # a free cell beside a filled one
    overhang: int  # a free cell right under a filled one
    height: int  # each row under a piece
    clear: int  # a row filled, which is a gain
    covered: int  # a free cell with a filled one anywhere above it
    sealed: int  # a free cell with no way down or sideways to it
    waste: int  # a piece's cell in a row that need not clear
    noise: int  # at most this much is added by a hash, so that a beam does not fill up with boards that are alike


@laid_out
class Search(Struct):
    # The game
    rules: RuleTable
    width: int
    height: int
    words: int  # in a row
    empty_row: Words
    limit: int
    before_clear: int
    hold: int
    objective: int
    k: int
    first_top: int
    pieces: int
    queue: Words
    i_from: Words  # for tetrises: how many I pieces there are from each place in the queue on

    # The steps that are on
    transpositions: int
    cell_count: int
    walls: int
    tilings: int
    drops: int
    style: Style
    tiles: Tiles

    # The state
    free: Words  # the empty cells, row by row
    deficits: Words  # and how many each row has
    top: int  # rows that hold a filled cell
    filled: int
    index: int  # pieces fixed
    waiting: int  # the one unplayed letter among the first index + 1
    need: int  # points still to score

    # The rows that the next piece may touch: those under `ceiling` whose deficit is at most `dearest`
    ceiling: int
    dearest: int
    tally: Words

    # Positions of the piece in play, a line for each row and orientation
    fits: Words
    reached: Words
    fresh: Words

    # States that have been seen
    slots: Words
    slots_length: int
    old_slots: Words
    old_slots_length: int
    entries: Words
    entries_length: int
    entry_count: int
    entry_words: int

    # Options not yet tried, in heaps
    heap: Words
    heap_length: int
    heap_end: int
    frames: Words  # depth first
    frames_length: int
    layer: Words  # a beam
    layer_end: int

    # A beam
    beam_width: int
    followed: int
    narrowed: int
    entry: int
    cost: int

    # Progress
    unexpanded: int
    fuel: int
    states: int
    last_state: int
    furthest: int
    untiled: int  # whether some gaps had no tiling, or an uneven wall
    alive: Words
