"""A board, or one moment of a play, as text, SVG or TikZ."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from reducer.draw.moment import Moment, chosen_piece, describe_game, moment
from reducer.draw.shapes import Linework, shapes
from reducer.draw.story import Story
from reducer.draw.svg import svg
from reducer.draw.terminal import board_lines, queue_lines
from reducer.draw.tikz import tikz
from reducer.errors import InputError
from reducer.system.text import printable
from reducer.tetris import Game, Play

MAX_SVG_CELLS = 1_000_000
MAX_TIKZ_CELLS = 15_000
"""pdfLaTeX has a fixed memory, which a play of twice this size exhausts."""

_NOTEBOOK_CELLS = 30_000
_MOST_EMPTY_ROWS = 24
_MOST_UNASKED_CELLS = 5_000_000
_ROWS_AROUND = 20
_TALLEST_UNFOLDED = 48


@dataclass(frozen=True)
class Picture:
    """The board of `game`, or with a `play` the moment at which `piece` is fixed. It draws itself in a notebook.

    `piece` counts from 1, 0 is the start, and the default is the fullest board. `rows` are the y to draw; the default
    leaves out only a great height of empty rows or, on a board of millions of cells, all but those near the piece.
    SVG and TikZ fold a tall board into strips of `fold` rows.
    Every method raises InputError for a piece or rows that do not exist, or for too many cells.
    """

    game: Game
    play: Play | None = None
    piece: int | None = None
    rows: range | None = None
    fold: int | None = None
    _story: Story | None = field(default=None, kw_only=True, repr=False, compare=False)

    @property
    def fault(self) -> str | None:
        """The first illegal entry of the play, if it has one. Only the pieces before it are drawn."""
        replay = self._moment.replay
        return replay.fault if len(replay.cells) < len(self.play or ()) else None

    def text(self, *, colour: bool = False) -> str:
        """`colour` adds a terminal's escape codes."""
        rows = self._rows()
        lines = [*self._caption(rows), *board_lines(self._moment, rows, colour), *queue_lines(self._moment, colour)]
        return "\n".join(lines) + "\n"

    def svg(self) -> str:
        rows = self._rows()
        return svg(self._shapes(rows, "SVG", MAX_SVG_CELLS), "; ".join(self._caption(rows)))

    def tikz(self) -> str:
        rows = self._rows()
        return tikz(self._shapes(rows, "TikZ", MAX_TIKZ_CELLS), "; ".join(self._caption(rows)))

    def _repr_svg_(self) -> str | None:
        """None, for a board too large to be of use there, lets the notebook fall back on text."""
        return self.svg() if len(self._rows()) * self.game.width <= _NOTEBOOK_CELLS else None

    @cached_property
    def _moment(self) -> Moment:
        if (story := self._story) is None:
            return moment(self.game, self.play or (), self.piece)
        piece = chosen_piece(self.game, story.replay, self.piece)
        cell = story.cell if piece == (story.piece or 0) else None
        return Moment(self.game, self.play or (), story.replay, piece, story.ledger is not None, cell)

    def _rows(self) -> range:
        height = self.game.height
        if self.rows is None:
            now = self._moment
            top = height if height - now.top <= _MOST_EMPTY_ROWS else now.top + 4
            if top * self.game.width <= _MOST_UNASKED_CELLS:
                return range(top)
            y = now.replay.cells[now.piece - 1][0][1] if now.piece else now.top
            return range(max(0, y - _ROWS_AROUND), min(top, y + _ROWS_AROUND))
        if not (rows := range(max(0, self.rows.start), min(height, self.rows.stop))):
            asked = f"{self.rows.start} to {self.rows.stop - 1}"
            raise InputError(f"there are no rows {asked}: the board's rows are 0 to {height - 1}, from the bottom")
        return rows

    def _caption(self, rows: range) -> list[str]:
        name = "" if self.game.name is None else f"{printable(self.game.name)}: "
        lines = [name + describe_game(self.game)]
        if self.play is not None:
            lines.append(self._moment.describe())
        if len(rows) < self.game.height:
            lines.append(f"rows {rows[0]:,} to {rows[-1]:,} of {self.game.height:,}")
        return lines

    def _shapes(self, rows: range, kind: str, limit: int) -> Linework:
        if (cells := len(rows) * self.game.width) > limit:
            raise InputError(f"the picture has {cells:,} cells; the limit for {kind} is {limit:,}, so draw fewer rows")
        if self.fold is not None and self.fold < 1:
            raise InputError(f"a strip cannot have {self.fold} rows")
        return shapes(self._moment, rows, self.fold or _even_fold(len(rows), self.game.width))


def _even_fold(height: int, width: int) -> int:
    """The rows per strip that make the picture a little wider than it is tall."""
    strips = 1 if height <= _TALLEST_UNFOLDED else max(1, round(math.sqrt(1.3 * height / (width + 3))))
    return math.ceil(height / strips)
