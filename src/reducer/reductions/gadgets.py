"""Boards from ASCII gadgets, and queues from labelled segments. Sizes are checked before anything is built.

A picture is a string of rows, top first, separated by spaces or line breaks.
"""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reducer.errors import TooLarge
from reducer.reductions.construction import MalformedGame
from reducer.tetris import Game, Label, Objective
from reducer.tetris.game import MAX_CELLS, MAX_PIECES, Loss
from reducer.tetris.rules import Entry

GadgetRows = tuple[str, ...]
"""Rows of equal width, top first."""

GadgetText = str | Sequence[str]


class Segment(NamedTuple):
    """Some pieces of a queue, what they are for, and the number that they stand for, if any."""

    text: str
    pieces: str
    number: int | None = None


def _check_size(*, cells: int = 0, pieces: int = 0) -> None:
    """These count only a part of the game, so the message gives no total."""
    if cells > MAX_CELLS:
        raise TooLarge(f"the board would have too many cells; the limit is {MAX_CELLS:,}")
    if pieces > MAX_PIECES:
        raise TooLarge(f"the queue would have too many pieces; the limit is {MAX_PIECES:,}")


def stack(*parts: GadgetText | tuple[GadgetText, int]) -> GadgetRows:
    """Pictures or gadgets one under another, top first. A pair (picture, n) is that picture n times."""
    counted = [_counted(part) for part in parts]
    widths = sorted({len(row) for rows, _ in counted for row in rows})
    if len(widths) > 1:
        raise MalformedGame(f"a gadget has rows of {widths[0]} and of {widths[-1]} cells")
    _check_size(cells=sum(len(row) * times for rows, times in counted for row in rows))
    return tuple(itertools.chain.from_iterable(rows * times for rows, times in counted))


def _counted(part: GadgetText | tuple[GadgetText, int]) -> tuple[GadgetRows, int]:
    match part:
        case str():
            return tuple(part.split()), 1
        case (picture, int(times)):
            return _counted(picture)[0], max(0, times)
    return tuple(map(str, part)), 1


def beside(*gadgets: GadgetRows) -> GadgetRows:
    """Gadgets of one height, side by side from the left."""
    heights = sorted({len(gadget) for gadget in gadgets})
    if len(heights) > 1:
        raise MalformedGame(f"gadgets side by side are {heights[0]} and {heights[-1]} rows high")
    _check_size(cells=sum(len(gadget) * len(gadget[0]) for gadget in gadgets if gadget))
    return tuple(map(functools.cache("".join), zip(*gadgets, strict=True)))  # equal rows share one string


def blocks(numbers: Sequence[int], initiator: str, filler: str, terminator: str) -> list[Segment]:
    """A block for each number a: the initiator, the filler a times, and the terminator."""
    _check_size(pieces=len(numbers) * len(initiator + terminator) + sum(numbers) * len(filler))
    return [Segment(f"block of {number}", initiator + filler * number + terminator, number) for number in numbers]


def assemble(
    rows: GadgetRows,
    queue: Iterable[Segment | tuple[str, str]],
    *,
    headroom: int,
    rules: str = "instantaneous",
    k: int | None = None,
    objective: Objective = "rows",
    limit: int | None = None,
    entry: Entry = "centre",
    loss: Loss = "after-clear",
    hold: bool = False,
) -> Game:
    """The game on `rows` with `headroom` empty rows above. A pair (text, pieces) in `queue` is a segment.

    Unless `k` is given, the objective is all of `rows`, for "pieces" the whole queue, and for "empty" once.
    """
    segments = [Segment(*segment) for segment in queue]
    ends = itertools.accumulate(len(segment.pieces) for segment in segments)
    labels = (
        Label(end - len(pieces), end, text, number)
        for (text, pieces, number), end in zip(segments, ends, strict=True)
        if pieces
    )
    pieces = "".join(segment.pieces for segment in segments)
    everything = {"rows": len(rows), "tetrises": len(rows) // 4, "pieces": len(pieces), "empty": 1}
    return Game(
        width=len(rows[0]) if rows else 0,
        height=len(rows) + headroom,
        rows=rows,
        pieces=pieces,
        k=everything.get(objective.lower(), 0) if k is None else k,
        rules=rules,
        objective=objective,
        limit=limit,
        entry=entry,
        loss=loss,
        hold=hold,
        labels=tuple(labels),
    )
