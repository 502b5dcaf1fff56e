"""What the parts of a queue stand for, whether or not the reduction has said."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from reducer.tetris import Game, Label
from reducer.tetris.rules import PIECES

_LONGEST_PART = 24
_MOST_RUNS = 8
_RUN = re.compile("|".join(f"{letter}+" for letter in PIECES))


class Unnamed(Label):
    """A label that says no more than which pieces it covers."""


def tidy_labels(game: Game) -> list[Label]:
    """The game's labels in queue order, cut to the queue and to each other."""
    found: list[Label] = []
    for label in sorted(game.labels, key=lambda label: label.start):
        start, end = max(label.start, found[-1].end if found else 0), min(label.end, len(game.pieces))
        if start < end:
            found.append(replace(label, start=start, end=end))
    return found


def labelled(game: Game, numbers: Sequence[int] = ()) -> Game:
    """The game with a label on every piece. If none is a block, the blocks of the scaled `numbers` are looked for."""
    if numbers and not blocks(game):
        game = replace(game, labels=find_blocks(game.pieces, numbers) or game.labels)
    labels: list[Label] = []
    for label in tidy_labels(game):
        labels += [*_unnamed(game.pieces, labels[-1].end if labels else 0, label.start), label]
    return replace(game, labels=(*labels, *_unnamed(game.pieces, labels[-1].end if labels else 0, len(game.pieces))))


def blocks(game: Game) -> list[Label]:
    return [label for label in tidy_labels(game) if label.number is not None]


def end_of_blocks(game: Game) -> int:
    return max((block.end for block in blocks(game)), default=0)


def find_blocks(pieces: str, numbers: Sequence[int]) -> tuple[Label, ...]:
    """Labels for a queue that has none, if it begins with an initiator, a fillers and a terminator for each a."""
    for initiator, filler in itertools.product(range(_LONGEST_PART + len(numbers)), range(1, _LONGEST_PART + 1)):
        head, unit, start = pieces[:initiator], pieces[initiator : initiator + filler], initiator + filler * numbers[0]
        for terminator in range(_LONGEST_PART + 1) if unit and pieces.startswith(unit * numbers[0], initiator) else ():
            ends = [0]
            for number in numbers:
                if not pieces.startswith(block := head + unit * number + pieces[start : start + terminator], ends[-1]):
                    break
                ends.append(ends[-1] + len(block))
            else:
                spans = zip(itertools.pairwise(ends), numbers, strict=True)
                return tuple(Label(*span, f"block of {number}", number) for span, number in spans)
    return ()


def letter_runs(pieces: str, start: int, end: int) -> list[tuple[int, int]]:
    """The start and end of each run of one letter; or of them all as one, if there are many."""
    runs = [run.span() for run in itertools.islice(_RUN.finditer(pieces, start, end), _MOST_RUNS + 1)]
    return runs if len(runs) <= _MOST_RUNS else [(start, end)]


def _unnamed(pieces: str, start: int, end: int) -> list[Label]:
    runs = letter_runs(pieces, start, end)
    return [Unnamed(a, b, f"pieces {a + 1} to {b}" if b > a + 1 else f"piece {b}") for a, b in runs]


def name_piece(game: Game, index: int, piece: int | None = None) -> str:
    """Such as "piece 14 (T, number 2 of 12 in 'block of 4')", for the piece at this index of the queue.

    In a play it goes by its number there, `piece`, which a hold makes differ from its place in the queue.
    """
    where = (
        f", number {index - label.start + 1} of {label.end - label.start} in '{label.text}'"
        for label in game.labels
        if label.start <= index < label.end and not isinstance(label, Unnamed)
    )
    return f"piece {piece or index + 1} ({game.pieces[index]}{next(where, '')})"
