"""A gadget's states at every height: where a long run of rows stands for all longer ones.

A well is a word with a character for each row, bottom first, so that runs are found and cut as text. The character's
code has bit x set where cell x is empty.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from reducer.board.moves import bits, frame
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Outline
from reducer.prove.loops import FEW, advance, progression, stride
from reducer.schemes import Gadget, Part
from reducer.tetris.rules import RuleSet, Shape

SOLID = "\0"
WIDEST = 15
_MOST_STARTS = 5_000


@lru_cache(maxsize=10_000)
def area(well: str) -> int:
    return sum(ord(row).bit_count() for row in well)


def filled(well: str, low: int, piece: Shape) -> str:
    """With the cells of the piece, which count from row `low`, filled."""
    for x, y in piece:
        well = well[: low + y] + chr(ord(well[low + y]) ^ 1 << x) + well[low + y + 1 :]
    return well


@lru_cache(maxsize=100_000)
def resting(rules: RuleSet, letter: str, width: int, rows: str) -> list[Shape]:
    """The pieces whose lowest cell is in the second of five `rows`, and that can fall no further."""
    space = frame(rules, width, 5)
    fits = space.fits(letter, space.pack([*map(ord, rows)]))
    pieces = {
        form.mask << index
        for form, fit in zip(space.forms[letter], fits, strict=True)
        for index in bits(fit & ~(fit >> 1) & space.rows(1 + form.drop, 2 + form.drop))
    }
    return sorted(tuple((x, y - 1) for x, y in space.cells(piece)) for piece in pieces)


def _word(rows: Sequence[str]) -> str:
    return "".join(chr(sum(1 << x for x, cell in enumerate(row) if cell == ".")) for row in reversed(rows))


@cache
def _drawn(row: str, width: int) -> str:
    return "".join("#."[ord(row) >> x & 1] for x in range(width)) + " "


class Growth:
    """How one gadget grows, with runs of more than `cutoff` rows cut short. `block` is a number's stretch."""

    def __init__(self, gadget: Gadget, multiple: int, cutoff: int, block: Sequence[Part]) -> None:
        self.name, self.width = gadget.name, gadget.width
        if self.width > WIDEST:
            raise Unproved("the gadgets", f"the {gadget.name} is wider than the limit of {WIDEST} columns")
        words = [_word(part.items) for part in gadget.parts]
        roots = [word[: (word + word).index(word, 1)] for word in words]
        periods: dict[str, int] = {}
        for word, root, part in zip(words, roots, gadget.parts, strict=True):
            if area(root) and not (part.times.constant and part.times.one <= FEW):
                steps = stride(part.times, multiple) * len(word) // len(root)
                periods[root] = math.gcd(periods.get(root, advance(block, area(root)) or 1), steps)
        units = [root * period for root, period in periods.items()]
        self.runs = [(unit, unit * math.ceil(cutoff / len(unit))) for unit in units]
        counts = []
        for word, root, part in zip(words, roots, gadget.parts, strict=True):
            rows = len(root) * periods.get(root, 1)
            counts.append(progression(part.times, multiple, rows // math.gcd(rows, len(word))))
        self.outline = Outline(tuple(map(self.picture, units)), tuple(counts))
        choices = [
            {
                word * (count.least + count.step * turns)
                for turns in range(cutoff // (count.step * len(word)) + 2 if count.step and area(word) else 1)
            }
            for word, count in zip(words, counts, strict=True)
        ]
        if math.prod(map(len, choices)) > _MOST_STARTS:
            raise Unproved("the gadgets", f"the {gadget.name} has too many parts whose counts vary")
        self.starts = sorted({self.state("".join(parts[::-1])) for parts in itertools.product(*choices)})

    def picture(self, well: str) -> str:
        return "".join([_drawn(row, self.width) for row in reversed(well)])

    def state(self, well: str) -> str:
        for unit, run in self.runs:
            while run + unit in well:
                well = well.replace(run + unit, run)
        return well.lstrip(SOLID)

    def long_runs(self, well: str) -> Iterator[tuple[str, int, int]]:
        """Each long run's unit, its lowest row and the row above it."""
        for unit, run in self.runs:
            low = -1
            while (low := well.find(run, low + 1)) >= 0:
                yield unit, low, low + len(run)

    def taller(self, well: str) -> list[str]:
        """The wells with one more unit in a long run."""
        return list(dict.fromkeys(well[:low] + unit + well[low:] for unit, low, _ in self.long_runs(well)))

    def samples(self, state: str) -> Iterator[tuple[str, range]]:
        """Wells that the state stands for, each with the lowest rows of those pieces that no shorter one shows."""
        todo, seen = [state], {state}
        for well in todo:
            low, high = 0, len(well)
            for unit, run in self.runs:
                if (first := well.find(run + unit)) >= 0:
                    low, high = max(low, well.rfind(run + unit) - 3), min(high, first + len(run + unit))
            if low < high:
                yield well, range(low, high)
                todo += [each for each in self.taller(well) if each not in seen]
                seen.update(todo)
