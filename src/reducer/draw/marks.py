"""How each piece of a queue is coloured and lettered, and which numbers of a play went together."""

import bisect
import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from reducer.check import Replay
from reducer.diagnosis.labels import tidy_labels
from reducer.draw.palette import PIECE_COLOURS, SLATE
from reducer.partition.numbers import Number
from reducer.tetris import Game, Label
from reducer.tetris.rules import PIECES


@dataclass(frozen=True)
class Mark:
    """What a piece looks like. The `text` says what the colour does, for those who cannot tell colours apart."""

    colour: str
    text: str
    block: Label | None = None


def blocks(game: Game) -> dict[Label, int]:
    """The stretches that stand for a number, with that number."""
    return {label: label.number for label in tidy_labels(game) if label.number is not None}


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


def renumbered(game: Game, numbers: Sequence[Number]) -> Game:
    """The game with its blocks named by the user's own `numbers`.

    A label's number changes too if the user's are whole and were only multiplied, so that sums compare as they did.
    """
    given = as_given(game, numbers)
    if all(label.number == number for label, number in given.items()):
        return game
    total, scaled = sum(given.values()), sum(blocks(game).values())
    alike = all(n == int(n) > 0 and n * scaled == (label.number or 0) * total for label, n in given.items())
    mentions = {label: [*re.finditer(rf"(?<![\d.]){label.number}(?!\.?\d)", label.text)] for label in given}

    def named(label: Label) -> Label:
        text, number = label.text, given[label]
        if all(mentions.values()):  # otherwise the figures in the labels are something else, such as a count
            text = f"{text[: mentions[label][-1].start()]}{number}{text[mentions[label][-1].end() :]}"
        return replace(label, text=text, number=int(number) if alike else label.number)

    return replace(game, labels=tuple(named(label) if label in given else label for label in tidy_labels(game)))


def block_marks(numbers: Mapping[Label, Number], *, lettered: bool) -> dict[Label, Mark]:
    """A colour for each block, so that a split shows. If `lettered`, equal numbers read 4a, 4b and so on.

    Once the colours run out, a block still differs from the one before it and, where it can, from equal numbers.
    """
    found: dict[Label, Mark] = {}
    copies, used, last = Counter(numbers.values()), Counter[object](), None
    for label, number in numbers.items():
        colour = min(PIECE_COLOURS, key=lambda colour: (colour == last, used[number, colour], used[colour]))
        letter = string.ascii_lowercase[used[number] % 26] if lettered and copies[number] > 1 else ""
        found[label], last = Mark(colour, f"{number}{letter}", label), colour
        used.update([number, colour, (number, colour)])
    return found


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


def queue_marks(game: Game, *, by_block: bool = False) -> Callable[[int], Mark]:
    """The mark of the piece at each index of the queue."""
    letters, numbers = letter_marks(game), blocks(game)
    looks, labels = block_marks(numbers, lettered=True) if by_block else number_marks(numbers), list(numbers)
    ends = [label.end for label in labels]

    def mark(index: int) -> Mark:
        at = bisect.bisect(ends, index)
        return looks[labels[at]] if at < len(ends) and labels[at].start <= index else letters[game.pieces[index]]

    return mark


def sharing_columns(game: Game, replay: Replay) -> list[list[Label]]:
    """The blocks that a play has begun, in groups from left to right, such that no two groups share a column."""
    mark, used = queue_marks(game), defaultdict[Label, set[int]](set)
    for index, cells in zip(replay.pieces, replay.cells, strict=True):
        if block := mark(index).block:
            used[block].update((cells[0][0], cells[-1][0]))
    spans = [(min(columns), max(columns), label) for label, columns in used.items()]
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
