"""A moment as lines of text, one character to a cell."""

from reducer.diagnosis.labels import tidy_labels
from reducer.draw.marks import Mark
from reducer.draw.moment import EMPTY, WALL, Moment
from reducer.draw.palette import ink_on
from reducer.system.text import clip, printable

_QUEUE_WIDTH = 72
_LONGEST_QUEUE = 100_000


def board_lines(moment: Moment, rows: range, colour: bool) -> list[str]:
    """The rows, top first, each after its y. Pieces are in small letters, but for the one just fixed."""
    digits = len(str(rows[-1]))

    def cell(holds: int) -> str:
        if holds in (EMPTY, WALL):
            return "." if holds == EMPTY else "#"
        letter = moment.letter(holds)
        letter = letter if holds == moment.piece else letter.lower()
        return _painted(letter, moment.mark(holds)) if colour else letter

    notes = dict.fromkeys(moment.full_rows, "  full")
    if moment.game.limit is not None:
        notes.setdefault(moment.game.limit, "  limit")

    def line(y: int) -> str:
        cells = [*map(cell, moment.row(y))]
        if moment.cell and moment.cell[1] == y:
            cells[moment.cell[0]] = "*"
        return f"{y:>{digits}} {''.join(cells)}{notes.get(y, '')}"

    return [*map(line, reversed(rows))]


def queue_lines(moment: Moment, colour: bool) -> list[str]:
    """The queue, a stretch to a line if it has labels."""
    game, labels = moment.game, tidy_labels(moment.game)
    if sum(label.end - label.start for label in labels) < max(1, len(game.pieces)):
        return [f"queue: {clip(game.pieces, _LONGEST_QUEUE) or 'empty'}"]
    digits, lines = len(str(len(game.pieces))), ["queue:"]
    for label in labels:
        pieces = clip(game.pieces[label.start : label.end], _QUEUE_WIDTH)
        pieces = _painted(pieces, moment.queue_mark(label.start)) if colour and label.number is not None else pieces
        lines.append(f"  {label.start + 1:>{digits}} to {label.end:>{digits}}  {printable(label.text)}: {pieces}")
    return lines


def _painted(text: str, mark: Mark) -> str:
    ink, paper = (";".join(map(str, bytes.fromhex(colour[1:]))) for colour in (ink_on(mark.colour), mark.colour))
    return f"\x1b[38;2;{ink};48;2;{paper}m{text}\x1b[0m"
