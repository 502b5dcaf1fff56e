"""One search by the kernel: set its arrays up, run it in short bursts, let them grow, and read the play back."""

import itertools
import math
from collections.abc import Collection

from reducer.board.counts import useful_queue
from reducer.board.hold import with_holds
from reducer.search.boards.kernel import beam, board, depth_first, records
from reducer.search.boards.kernel.bits import ALL, BITS
from reducer.search.boards.kernel.memory import Words, words, zeros
from reducer.search.boards.kernel.records import MARGIN, Search, Style, Tiles
from reducer.search.boards.runner import Runner
from reducer.search.boards.tables import rules_table
from reducer.search.effort import Effort
from reducer.system.budget import OutOfBudget
from reducer.tetris import Game, Placement, Play
from reducer.tetris.rules import PIECES

RUNNER = Runner()

TABLE_BYTES = 300 * 2**20
"""A table that would grow past this, or past a quarter of the cap on memory, is emptied. That costs only time."""

_FUEL_IN_PYTHON, _FUEL = 400, 200_000
"""A few milliseconds of work."""

_OBJECTIVES = {"rows": records.ROWS, "tetrises": records.TETRISES, "pieces": records.PIECES, "empty": records.EMPTY}
_NUMBERS = bytes.maketrans(PIECES.encode(), bytes(range(len(PIECES))))
_MOST_NEED, _MOST_ROWS_OR_PIECES = 2**30 - 1, 2**26
_NOTHING = zeros(0)


class TableFull(Exception):
    """A beam cannot do without its table."""


class BoardSearch:
    """A depth-first search of `game`, or with a `beam_width` one beam. Once it is `finished`, `play` is its win."""

    def __init__(self, game: Game, without: Collection[str], tiles: Tiles, style: Style, beam_width: int = 0) -> None:
        self.record = search = _laid_out(game)
        search.tiles, search.style, search.beam_width = tiles, style, beam_width
        for step in ("transpositions", "cell-count", "walls", "tilings", "drops"):
            setattr(search, step.replace("-", "_"), step not in without)
        self._first = search.free[:], search.deficits[:], search.filled
        self._placements: dict[int, Placement] = {}
        self.start(game)

    def start(self, game: Game) -> None:
        """Begin afresh, on a game that differs from the first in its queue alone."""
        self._game, search, queue = game, self.record, useful_queue(game)
        self.finished = not queue
        self.play: Play | None = None
        if max(game.height, len(queue)) >= _MOST_ROWS_OR_PIECES:
            raise OutOfBudget("the game is too large for whole boards")
        search.pieces, search.queue = len(queue), words(iter(queue.encode().translate(_NUMBERS)))
        if game.objective == "tetrises":
            search.i_from = words(itertools.accumulate(map("I".count, reversed(queue)), initial=0))[::-1]
        search.free[:], search.deficits[:], search.filled = self._first
        search.top, search.need, search.waiting = search.first_top, search.k, search.queue[0] if queue else 0
        search.slots[:], search.alive[:] = zeros(len(search.slots)), zeros(len(search.alive))
        search.index = search.entry_count = search.heap_end = search.states = search.furthest = 0
        search.entry_words, search.unexpanded, search.untiled = 1, 1, 0

    @property
    def is_small(self) -> bool:
        """Whether it is cheap to keep, and to start again."""
        return len(self.record.slots) + len(self.record.fits) < 2**13

    @property
    def alive(self) -> tuple[int, ...]:
        """The states visited after each number of pieces."""
        return (1, *self.record.alive[1 : self.record.furthest + 1]) if self.record.pieces else ()

    def run(self, effort: Effort, states: float = math.inf) -> None:
        """Go on until the search is finished, or has visited so many more states. Raises OutOfBudget and TableFull."""
        search = self.record
        search.last_state = int(min(search.states + states, ALL))
        while not self.finished and search.states < search.last_state:
            before, search.fuel = search.states, _FUEL if RUNNER.machine_code else _FUEL_IN_PYTHON
            status = RUNNER(search)
            alive = search.beam_width or search.alive[min(search.furthest, len(search.alive) - 1)] or 1
            effort.visit(search.furthest, alive, search.states - before)
            if status == records.CROWDED:
                self._make_room(effort)
            elif status == records.HEAP_FULL:
                search.heap = _doubled(search.heap)
                if search.beam_width:
                    search.layer = _doubled(search.layer)
            self.finished = status in (records.WON, records.LOST)
            if status == records.WON:
                self.play = with_holds(self._game, tuple(map(self.placement, self._options())))

    def _make_room(self, effort: Effort) -> None:
        search, cap = self.record, min(TABLE_BYTES, (effort.budget.memory or math.inf) * 2**20 / 4)
        if not search.beam_width and depth_first.FRAME * (search.index + 1) > len(search.frames):
            search.frames, search.alive = _doubled(search.frames), _doubled(search.alive)
        elif search.entry_count and 12 * (len(search.slots) + len(search.entries)) > cap:
            if search.beam_width:
                raise TableFull
            search.slots = _NOTHING
            search.slots, search.entry_count, search.entry_words = zeros(_slots_for(search.entry_count)), 0, 1
        elif 2 * search.entry_count >= len(search.slots):
            search.old_slots, search.slots = search.slots, zeros(2 * len(search.slots))
            RUNNER(search)
            search.old_slots = _NOTHING
        else:
            search.entries = _doubled(search.entries)

    def _options(self) -> list[int]:
        search = self.record
        if not search.beam_width:
            return list(search.frames[depth_first.OPTION :: depth_first.FRAME][: search.index])
        options, entry = [], search.entry
        while parent := search.entries[entry + beam.PARENT]:
            options.append(search.entries[entry + beam.OPTION])
            entry = parent
        return options[::-1]

    def placement(self, option: int) -> Placement:
        if (known := self._placements.get(option)) is None:
            x, y = BITS * board.word_of(option) + board.bit_of(option), board.y_of(option)
            cells = self.record.rules.cells[8 * board.shape_of(option) :][:8]
            known = Placement(tuple((x + dx, y + dy) for dx, dy in zip(cells[::2], cells[1::2], strict=True)))
            self._placements[option] = known
        return known


def _slots_for(entries: int) -> int:
    return 1 << (2 * entries - 1).bit_length()


def _doubled(array: Words) -> Words:
    """The same array, so that the system can extend it where it lies."""
    array *= 2
    half = len(array) // 2
    memoryview(array)[half:] = zeros(half)
    return array


def _laid_out(game: Game) -> Search:
    width, height = game.width, game.height
    rules, row_words = rules_table(game.rule_set, width)
    full = (1 << width) - 1
    split = {row: words((full ^ row) >> BITS * word & ALL for word in range(row_words)) for row in {0, *game.board}}
    stack, margin = words(()), zeros(MARGIN * row_words)
    for row in game.board:
        stack += split[row]
    lines = 4 * (height + 2 * MARGIN) * row_words
    return Search(
        rules=rules,
        width=width,
        height=height,
        words=row_words,
        empty_row=split[0],
        limit=height if game.limit is None else min(game.limit, height),
        before_clear=game.loss == "before-clear",
        hold=game.hold,
        objective=_OBJECTIVES[game.objective],
        k=min(game.k, _MOST_NEED),
        first_top=len(game.board),
        free=margin + stack + split[0] * (height - len(game.board)) + margin,
        deficits=words([width - row.bit_count() for row in game.board]) + words([width]) * (height - len(game.board)),
        filled=sum(map(int.bit_count, game.board)),
        tally=zeros(width + 1),
        fits=zeros(lines),
        reached=zeros(lines),
        fresh=zeros(lines),
        slots=zeros(1024),
        old_slots=_NOTHING,
        entries=zeros(2048),
        heap=zeros(512),
        layer=zeros(512),
        frames=zeros(16 * depth_first.FRAME),
        alive=zeros(17),
    )
