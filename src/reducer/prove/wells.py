"""A gadget's states at every height: where a long run of rows stands for all longer ones.

A state is a string with a character for each row, bottom first, whose code has bit x set where cell x is empty.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

from reducer.check.scheme.format import Outline
from reducer.prove.patterns import FEW, Stuck, advance, repeat, stride
from reducer.schemes import Gadget, Part
from reducer.tetris.rules import RuleSet

WIDEST = 15
_MOST_STARTS = 5_000

Stamp = tuple[int, ...]
"""A piece in its columns, as a mask for each of its rows from the lowest."""


@cache
def stamps(rules: RuleSet, letter: str, width: int) -> list[Stamp]:
    found = set()
    for shape in rules.pieces[letter].shapes:
        xs, ys = zip(*shape, strict=True)
        rows = [sum(1 << x - min(xs) for x, y in shape if y == row) for row in range(min(ys), max(ys) + 1)]
        found |= {tuple(row << shift for row in rows) for shift in range(width - max(xs) + min(xs))}
    return sorted(found)


def area(state: str) -> int:
    return sum(ord(row).bit_count() for row in state)


def stamped(state: str, y: int, stamp: Stamp) -> str:
    rows = "".join(chr(ord(row) ^ mask) for row, mask in zip(state[y:], stamp, strict=False))
    return state[:y] + rows + state[y + len(stamp) :]


def _coded(rows: Sequence[str]) -> str:
    return "".join(chr(sum(1 << x for x, cell in enumerate(row) if cell == ".")) for row in reversed(rows))


class Shape:
    """One gadget, with runs of more than `cutoff` rows cut short. `block` are the parts of a number's stretch."""

    def __init__(self, gadget: Gadget, multiple: int, cutoff: int, block: Sequence[Part]) -> None:
        self.name, self.width = gadget.name, gadget.width
        if self.width > WIDEST:
            raise Stuck("the gadgets", f"the {gadget.name} is wider than the limit of {WIDEST} columns")
        words = [_coded(part.items) for part in gadget.parts]
        roots = [word[: (word + word).index(word, 1)] for word in words]
        periods: dict[str, int] = {}
        for word, root, part in zip(words, roots, gadget.parts, strict=True):
            if area(root) and not (part.times.constant and part.times.one <= FEW):
                steps = stride(part.times, multiple) * len(word) // len(root)
                periods[root] = math.gcd(periods.get(root, advance(block, area(root)) or 1), steps)
        self.units = [root * period for root, period in periods.items()]
        self.longs = [unit * -(-cutoff // len(unit)) for unit in self.units]
        counts = []
        for word, root, part in zip(words, roots, gadget.parts, strict=True):
            rows = len(root) * periods.get(root, 1)
            counts.append(repeat(part.times, multiple, rows // math.gcd(rows, len(word))))
        self.outline = Outline(tuple(map(self.picture, self.units)), tuple(counts))
        choices = [
            {
                word * (count.least + count.step * turns)
                for turns in range(cutoff // (count.step * len(word)) + 2 if count.step and area(word) else 1)
            }
            for word, count in zip(words, counts, strict=True)
        ]
        if math.prod(map(len, choices)) > _MOST_STARTS:
            raise Stuck("the gadgets", f"the {gadget.name} has too many parts whose counts vary")
        self.starts = sorted({self.shrunk("".join(parts[::-1])) for parts in itertools.product(*choices)})

    def picture(self, state: str) -> str:
        return "".join(self.row(ord(row)) + " " for row in reversed(state))

    def row(self, mask: int) -> str:
        return "".join("#."[mask >> x & 1] for x in range(self.width))

    def shrunk(self, state: str) -> str:
        for unit, long in zip(self.units, self.longs, strict=True):
            while long + unit in state:
                state = state.replace(long + unit, long)
        return state.lstrip("\0")

    def grown(self, state: str) -> Iterator[str]:
        """The state with one more unit in one of its long runs."""
        for unit, long in zip(self.units, self.longs, strict=True):
            at = state.find(long)
            while at >= 0:
                yield state[:at] + unit + state[at:]
                at = state.find(long, at + 1)

    def places(self, state: str) -> Iterator[tuple[str, range]]:
        """Wells that the state stands for, each with the lowest rows of those pieces that no shorter one shows."""
        todo, seen = [state], {state}
        for well in todo:
            low, high = 0, len(well)
            for unit, long in zip(self.units, self.longs, strict=True):
                if (first := well.find(long + unit)) >= 0:
                    low, high = max(low, well.rfind(long + unit) - 3), min(high, first + len(long + unit))
            if low < high:
                yield well, range(low, high)
                longer = [each for each in dict.fromkeys(self.grown(well)) if each not in seen]
                todo += longer
                seen.update(longer)


@cache
def resting(rules: RuleSet, letter: str, width: int, rows: str) -> list[Stamp]:
    """The pieces that fit from the second of `rows` up, and not from the first."""
    masks = [*map(ord, rows), 0, 0, 0, 0]

    def fits(stamp: Stamp, y: int) -> bool:
        return all(cells & masks[y + dy] == cells for dy, cells in enumerate(stamp))

    return [stamp for stamp in stamps(rules, letter, width) if fits(stamp, 1) and not fits(stamp, 0)]
