"""How each piece of a queue is coloured and lettered, and which numbers of a play went together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from reducer.draw.palette import PIECE_COLOURS, SLATE
from reducer.tetris import Cell, Game, Label
from reducer.tetris.rules import PIECES

Number = int | Decimal


@dataclass(frozen=True)
class Mark:
    """What a piece looks like. The `text` says what the colour does, for those who cannot tell colours apart."""

    colour: str
    text: str
    block: Label | None = None


def stretches(game: Game) -> list[Label]:
    """The game's labels in queue order, cut to the queue and to each other."""
    found: list[Label] = []
    for label in sorted(game.labels, key=lambda label: label.start):
        start, end = max(label.start, found[-1].end if found else 0), min(label.end, len(game.pieces))
        if start < end:
            found.append(replace(label, start=start, end=end))
    return found


def blocks(game: Game) -> dict[Label, int]:
    """The stretches that stand for a number, with that number."""
    return {label: label.number for label in stretches(game) if label.number is not None}


def as_given(game: Game, numbers: Sequence[Number] = ()) -> dict[Label, Number]:
    """The number that each block stands for: the user's own if `numbers` fit the blocks, or else the game's.

    Preparing and scaling an instance keeps the order of its values, so they are matched by rank.
    """
    scaled = blocks(game)
    ours, theirs = sorted(Counter(scaled.values()).items()), sorted(Counter(numbers).items())
    if [count for _, count in ours] != [count for _, count in theirs]:
        return dict(scaled)
    given = {value: number for (value, _), (number, _) in zip(ours, theirs, strict=True)}
    return {label: given[value] for label, value in scaled.items()}


def number_marks(numbers: Mapping[Label, Number]) -> dict[Label, Mark]:
    """Equal numbers get equal colours."""
    rank = {number: index for index, number in enumerate(sorted(set(numbers.values())))}
    return {
        label: Mark(PIECE_COLOURS[rank[number] % len(PIECE_COLOURS)], str(number), label)
        for label, number in numbers.items()
    }


def letter_marks(game: Game) -> dict[str, Mark]:
    """The marks of pieces that stand for no number. They step back if other pieces do."""
    colours = [SLATE] * len(PIECES) if blocks(game) else PIECE_COLOURS
    return {letter: Mark(colour, letter) for letter, colour in zip(PIECES, colours, strict=True)}


def piece_marks(game: Game) -> list[Mark]:
    letters = letter_marks(game)
    marks = [letters[letter] for letter in game.pieces]
    for label, mark in number_marks(blocks(game)).items():
        marks[label.start : label.end] = [mark] * (label.end - label.start)
    return marks


def sharing_columns(game: Game, cells: Sequence[Sequence[Cell]]) -> list[list[Label]]:
    """The blocks that a play has begun, in groups from left to right, such that no two groups share a column."""
    spans = []
    for label in blocks(game):
        if columns := [x for piece in cells[label.start : label.end] for x, _ in piece]:
            spans.append((min(columns), max(columns), label))
    groups: list[list[Label]] = []
    edge = -1
    for left, right, label in sorted(spans, key=lambda span: span[0]):
        if left > edge:
            groups.append([])
        groups[-1].append(label)
        edge = max(edge, right)
    return [sorted(group, key=lambda label: label.start) for group in groups]


def grouped_as(groups: Sequence[Sequence[Number]], numbers: Mapping[Label, Number]) -> list[list[Label]]:
    """The blocks arranged as `groups`, or nothing if those hold other numbers."""
    if Counter(number for group in groups for number in group) != Counter(numbers.values()):
        return []
    waiting = defaultdict(list)
    for label in reversed(list(numbers)):
        waiting[numbers[label]].append(label)
    return [[waiting[number].pop() for number in group] for group in groups]
