"""A moment as lines of text, one character to a cell."""

from reducer.draw.marks import Mark, piece_marks, stretches
from reducer.draw.moment import EMPTY, WALL, Moment
from reducer.draw.palette import ink_on
from reducer.tetris import Game
from reducer.text import clip, printable

_QUEUE_WIDTH = 72


def board_lines(moment: Moment, rows: range, colour: bool) -> list[str]:
    """The rows, top first, each after its y. Pieces are in small letters, but for the one just fixed."""
    marks, digits = piece_marks(moment.game), len(str(rows[-1]))

    def cell(holds: int) -> str:
        if holds in (EMPTY, WALL):
            return "." if holds == EMPTY else "#"
        letter = moment.game.pieces[holds - 1]
        letter = letter if holds == moment.piece else letter.lower()
        return _painted(letter, marks[holds - 1]) if colour else letter

    notes = dict.fromkeys(moment.full_rows, "  full")
    if moment.game.limit is not None:
        notes.setdefault(moment.game.limit, "  limit")
    return [f"{y:>{digits}} {''.join(map(cell, moment.row(y)))}{notes.get(y, '')}" for y in reversed(rows)]


def queue_lines(game: Game, colour: bool) -> list[str]:
    """The queue, a stretch to a line if it has labels."""
    labels, marks = stretches(game), piece_marks(game)
    if sum(label.end - label.start for label in labels) < max(1, len(game.pieces)):
        return [f"queue: {game.pieces or 'empty'}"]
    digits, lines = len(str(len(game.pieces))), ["queue:"]
    for label in labels:
        pieces = clip(game.pieces[label.start : label.end], _QUEUE_WIDTH)
        pieces = _painted(pieces, marks[label.start]) if colour and label.number is not None else pieces
        lines.append(f"  {label.start + 1:>{digits}} to {label.end:>{digits}}  {printable(label.text)}: {pieces}")
    return lines


def _painted(text: str, mark: Mark) -> str:
    ink, paper = (";".join(map(str, bytes.fromhex(colour[1:]))) for colour in (ink_on(mark.colour), mark.colour))
    return f"\x1b[38;2;{ink};48;2;{paper}m{text}\x1b[0m"
