"""Fast moves: every position of a piece at once, as flood fills over one integer.

A set of cells is an integer. Each column is a run of bits from its top cell down, and spare bits, never free,
part it from the next. So a move down is a shift by 1, a move right a shift by `stride`, and a whole fall one carry.
A position of a piece is the bit of its first cell, and `positions[o]` holds those in orientation o.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from reducer.tetris.rules import Cell, Piece, RuleSet, Shape


@dataclass(frozen=True, slots=True)
class Form:
    """A piece in one orientation: its cells as offsets from the first, and each turn out of it with its shifts."""

    offsets: tuple[int, int, int]
    mask: int
    drop: int  # rows from the first cell down to the lowest
    turns: tuple[tuple[str, int, tuple[int, ...]], ...]


def bits(mask: int) -> Iterator[int]:
    """The indices of the set bits, highest first."""
    while mask:
        index = mask.bit_length() - 1
        mask ^= 1 << index
        yield index


def _touches(before: Shape, after: Iterable[Cell]) -> bool:
    return any(abs(x - u) + abs(y - v) <= 1 for x, y in after for u, v in before)


@lru_cache(maxsize=64)
def can_jump(rules: RuleSet) -> bool:
    """Whether a turn can carry a piece over a wall. Arguments about sealed regions need that none can."""
    return rules.movement != "drop" and any(
        not _touches(piece.shapes[start], [(x + dx, y + dy) for x, y in piece.shapes[end]])
        for piece in rules.pieces.values()
        for (start, end), kicks in piece.kicks.items()
        for dx, dy in kicks
    )


def _spare_bits(rules: RuleSet) -> int:
    """A wall of one bit parts two columns. If kicks jump walls, it is as thick as a first cell can rise or sink."""
    if not can_jump(rules):
        return 1
    spare = 1
    for piece in rules.pieces.values():
        firsts = [max(y for x, y in shape if x == min(shape)[0]) for shape in piece.shapes]
        for (start, end), kicks in piece.kicks.items():
            spare = max([spare, *(abs(firsts[end] + dy - firsts[start]) for _, dy in kicks)])
    return spare


class Frame:
    """The moves of one rule set in a rectangle of one size. Get one from `frame`."""

    def __init__(self, rules: RuleSet, width: int, height: int) -> None:
        self.rules, self.width, self.height = rules, width, height
        self.stride = max(height, 4) + _spare_bits(rules)
        self.size = width * self.stride  # bits in a set of cells
        self.top_row = int(("0" * (self.stride - 1) + "1") * width, 2)
        self.everything = self.rows(0, height)
        self.forms = {letter: self._forms(piece) for letter, piece in rules.pieces.items()}
        self._entries = {letter: self._entry(piece.shapes[0]) for letter, piece in rules.pieces.items()}

    def _forms(self, piece: Piece) -> tuple[Form, ...]:
        cells = [sorted(x * self.stride - y for x, y in shape) for shape in piece.shapes]
        forms = []
        for start, (first, b, c, d) in enumerate(cells):
            turns = tuple(
                (move, end, tuple(cells[end][0] - first + x * self.stride - y for x, y in piece.kicks[start, end]))
                for move, end in (("C", (start + 1) % 4), ("A", (start - 1) % 4), ("F", (start + 2) % 4))
                if (start, end) in piece.kicks
            )
            shape = piece.shapes[start]
            drop = max(y for x, y in shape if x == min(shape)[0]) - min(y for _, y in shape)
            mask = sum(1 << index - first for index in cells[start])
            forms.append(Form((b - first, c - first, d - first), mask, drop, turns))
        return tuple(forms)

    def _entry(self, shape: Shape) -> int:
        top = max(y for _, y in shape)
        cells = [(self.width // 2 - 1 + x, self.height - 1 - top + y) for x, y in shape]
        inside = all(0 <= x < self.width and y >= 0 for x, y in cells)
        return 1 << min(self.index(x, y) for x, y in cells) if inside else 0

    # Cells

    def index(self, x: int, y: int) -> int:
        return x * self.stride + self.height - 1 - y

    def cell(self, index: int) -> Cell:
        x, depth = divmod(index, self.stride)
        return x, self.height - 1 - depth

    def cells(self, mask: int) -> tuple[Cell, ...]:
        return tuple(sorted(map(self.cell, bits(mask))))

    def at(self, cells: Iterable[Cell]) -> int:
        """The inverse of `cells`."""
        return sum(1 << self.index(x, y) for x, y in cells)

    def column(self, x: int, low: int, high: int) -> int:
        """The cells of column `x` with low <= y < high."""
        return self.rows(low, high) & (1 << self.stride) - 1 << x * self.stride

    def columns(self, cells: int) -> range:
        """From the leftmost of `cells` to the rightmost."""
        return range(self.cell((cells & -cells).bit_length() - 1)[0], self.cell(cells.bit_length() - 1)[0] + 1)

    def shadow(self, cells: int) -> int:
        """The cells of the first column whose rows hold one of `cells`."""
        for step in range(self.width.bit_length()):
            cells |= cells >> (self.stride << step)
        return cells & (1 << self.height) - 1

    def moved(self, cells: int, other: "Frame", right: int, up: int) -> int:
        """`cells` in an `other` frame, so far to the right and up. They must lie inside it."""
        moved = 0
        for x in self.columns(cells) if cells else ():
            column = cells >> x * self.stride & (1 << self.height) - 1
            moved |= _shifted(column, other.index(x + right, self.height - 1 + up))
        return moved

    def rows(self, low: int, high: int) -> int:
        """Every cell with low <= y < high."""
        low, high = max(low, 0), min(high, self.height)
        return (self.top_row << self.height - low) - (self.top_row << self.height - high) if low < high else 0

    def pack(self, rows: Sequence[int]) -> int:
        """The cells of `rows`, given bottom first with bit x for column x."""
        text = "".join(f"{row:0{self.width}b}" for row in rows)
        below, above = "0" * (self.stride - self.height), "0" * (self.height - len(rows))
        return int("".join(below + text[x :: self.width] + above for x in range(self.width)), 2)

    def unpack(self, mask: int) -> list[int]:
        """The inverse of `pack`, with all `height` rows."""
        text = f"{mask:0{self.width * self.stride}b}"
        return [int(text[y :: self.stride], 2) for y in range(self.stride - self.height, self.stride)]

    def drawn(self, mask: int) -> list[str]:
        """The rows as a game has them, in "#" and ".", but bottom first."""
        return [f"{row:0{self.width}b}"[::-1].replace("0", ".").replace("1", "#") for row in self.unpack(mask)]

    def clear(self, filled: int) -> tuple[int, tuple[int, ...]]:
        """The board once its full rows have gone, and the y of each, highest first."""
        full, columns = filled, self.width
        while columns > 1:
            half = columns // 2
            full &= full >> half * self.stride
            columns -= half
        if not full:
            return filled, ()
        cleared = tuple(sorted((self.height - 1 - index for index in bits(full)), reverse=True))
        return self.without_rows(filled, cleared), cleared

    def without_rows(self, cells: int, gone: Iterable[int]) -> int:
        """`cells` once the rows `gone`, highest first, have vanished and those above them have shifted down."""
        for y in gone:
            cells = cells & self.rows(0, y) | (cells & self.rows(y + 1, self.height)) << 1
        return cells

    def neighbours(self, cells: int) -> int:
        """The cells that share an edge with one of `cells`, among them spare bits."""
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def connected(self, seeds: int, cells: int, check: Callable[[], None]) -> int:
        """`seeds`, and all of `cells` that are joined to them edge to edge. `check` is called as they spread."""
        before = 0
        while seeds != before:
            check()
            before = seeds
            seeds |= _rise(fall(self.neighbours(seeds) & cells, cells), cells)
        return seeds

    def regions(self, cells: int, check: Callable[[], None]) -> Iterator[int]:
        """The connected parts of `cells`."""
        while cells:
            yield (region := self.connected(cells & -cells, cells, check))
            cells ^= region

    # Positions

    def fits(self, letter: str, free: int) -> list[int]:
        """The positions whose four cells are all in `free`."""
        return [free & free >> b & free >> c & free >> d for b, c, d in (form.offsets for form in self.forms[letter])]

    def touching(self, letter: str, cells: int) -> list[int]:
        """The positions with at least one cell in `cells`."""
        return [cells | cells >> b | cells >> c | cells >> d for b, c, d in (f.offsets for f in self.forms[letter])]

    def entry(self, letter: str, fits: list[int]) -> list[int]:
        """Where a turn starts: the entry, or the whole top row if the player picks. Nothing if it cannot enter."""
        start = self._entries[letter] & fits[0]
        if self.rules.entry == "anywhere" or (start and self.rules.movement == "drop"):
            return [fit & top for fit, top in zip(fits, self.touching(letter, self.top_row), strict=True)]
        return [start] + [0] * (len(fits) - 1)

    def granted(self, letter: str, fits: list[int], start: list[int]) -> list[int]:
        """The positions reached from `start` by granted moves: any kick that fits, and no forced fall.

        They include every exact move, and an emptier board never allows fewer. Hard-drop has both properties as it is.
        """
        if self.rules.movement == "drop":
            return [fall(seed, fit) for seed, fit in zip(start, fits, strict=True)]
        forms, stride = self.forms[letter], self.stride
        reached, todo = list(start), {o for o, seed in enumerate(start) if seed}
        while todo:
            o = todo.pop()
            here, fit, before = reached[o], fits[o], 0
            while here != before:
                before = here = (fit + here ^ fit) & fit | here
                here |= (here << stride | here >> stride) & fit
            reached[o] = here
            for _, end, shifts in forms[o].turns:
                if missing := fits[end] ^ reached[end]:
                    for shift in shifts:
                        if new := (here << shift if shift >= 0 else here >> -shift) & missing:
                            reached[end] |= new
                            todo.add(end)
        return reached

    def reachable(self, letter: str, free: int, inside: int = -1) -> list[int]:
        """The positions wholly `inside` that granted moves reach from the entry, through `free`."""
        fits = self.fits(letter, free)
        reached = self.granted(letter, fits, self.entry(letter, fits))
        return reached if inside == -1 else list(map(int.__and__, reached, self.fits(letter, inside)))

    def cells_at(self, letter: str, positions: Sequence[int]) -> int:
        """The cells that the piece covers in any of these positions."""
        cells = 0
        for form, here in zip(self.forms[letter], positions, strict=True):
            b, c, d = form.offsets
            cells |= here | here << b | here << c | here << d
        return cells

    def pieces(self, letter: str, positions: Iterable[int]) -> Iterator[int]:
        """The cells of the piece in each of these positions. Orientations of one shape give theirs once."""
        for mask, here in self.by_shape(letter, positions).items():
            yield from (mask << index for index in bits(here))

    def by_shape(self, letter: str, positions: Iterable[int]) -> dict[int, int]:
        """The positions of all the orientations of each shape, by its mask."""
        shapes: dict[int, int] = {}
        for form, here in zip(self.forms[letter], positions, strict=True):
            shapes[form.mask] = shapes.get(form.mask, 0) | here
        return shapes

    def coverable(self, letters: Iterable[str], free: int, inside: int = -1) -> int:
        """The cells that one of `letters` covers in some `reachable` position."""
        cells = 0
        for letter in letters:
            cells |= self.cells_at(letter, self.reachable(letter, free, inside))
        return cells

    def exact(self, letter: str, fits: list[int], check: Callable[[], None] | None = None) -> list[int]:
        """The positions that the piece reaches from its entry by the rules.

        `check` is called as the flood spreads, so that a budget can stop it.
        """
        start, movement = self.entry(letter, fits), self.rules.movement
        if movement == "drop":
            return self.granted(letter, fits, start)
        forms, stride, falls = self.forms[letter], self.stride, movement == "fall"
        reached, fresh = [0] * len(fits), [0] * len(fits)

        def arrive(after: int, positions: int, fallen: bool = False) -> None:
            if new := positions & ~reached[after]:
                reached[after] |= new
                if falls and not fallen:
                    arrive(after, fall(new, fits[after]), fallen=True)
                fresh[after] |= at_rest(new, fits[after]) if falls else new

        for o, seed in enumerate(start):
            arrive(o, seed)
        while any(fresh):
            for o, fit in enumerate(fits):
                here, fresh[o] = fresh[o], 0
                if not here:
                    continue
                if check is not None:
                    check()
                for _, end, shifts in forms[o].turns:
                    unturned = here
                    for shift in shifts:
                        turned = _shifted(unturned, shift) & fits[end]
                        arrive(end, turned)
                        if not (unturned := unturned ^ _shifted(turned, -shift)):
                            break
                arrive(o, here >> stride & fit)
                arrive(o, here << stride & fit)
                if not falls:
                    arrive(o, fall(here, fit), fallen=True)
        return reached

    def resting(self, letter: str, filled: int, check: Callable[[], None] | None = None) -> dict[int, int]:
        """The positions in which the rules let the piece be fixed, by the mask of their shape. `check` is as above."""
        fits = self.fits(letter, self.everything ^ filled)
        return self.by_shape(letter, map(at_rest, self.exact(letter, fits, check), fits))

    def placements(self, letter: str, filled: int) -> list[int]:
        """The cells of every placement that the rules allow on this board; none if the piece cannot enter."""
        return [mask << index for mask, positions in self.resting(letter, filled).items() for index in bits(positions)]


@lru_cache(maxsize=64)
def frame(rules: RuleSet, width: int, height: int) -> Frame:
    return Frame(rules, width, height)


def fall(positions: int, fit: int) -> int:
    """`positions` and all below them in `fit`: adding sends a carry down each run."""
    return (fit + positions ^ fit) & fit | positions


def at_rest(positions: int, fit: int) -> int:
    """Those of `positions` that cannot move down in `fit`."""
    return positions & ~(fit >> 1)


def _rise(positions: int, fit: int) -> int:
    """`positions` and all above them in `fit`. No carry runs upwards, so it goes in steps that double."""
    step = 1
    while higher := positions >> step & fit:
        positions |= higher
        fit &= fit >> step  # the places from which twice as many in a column fit
        step *= 2
    return positions


def _shifted(mask: int, shift: int) -> int:
    return mask << shift if shift >= 0 else mask >> -shift
