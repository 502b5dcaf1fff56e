"""The gadget beside the buckets, which keeps every row from clearing until they are full."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from reducer.discover.aims import MIRROR, Aim, piece_set, within
from reducer.prove.descents import descents
from reducer.schemes import Affine, Part
from reducer.tetris.rules import PIECES, RuleSet

_ONE = Affine(1)

_STAIRS = {
    "T": ("#...", "#..#", "##.#"),
    "J": ("#...", "##..", "###."),
    "L": ("#... #... #...", "#..#", "##.#"),
    "I": ("#.....", "#..###", "##.###"),
}
"""A shaft that a stack of upright S and then this piece fill: its top rows, the row that repeats, and its lowest."""


class Lock(NamedTuple):
    """With no `keys`, a stopper that nothing gets into, for survival.

    With one, a stack of holes in its shape, which the blocks must not use. With two, a shaft for many S or Z and one
    last piece, which they may use: S and Z never fill a gadget's last gaps, so all of those pieces go into one gadget,
    and only the shaft has room for them.
    """

    keys: str

    def pieces(self, letters: str) -> str:
        """Those of a scheme with this lock and a bucket of these letters."""
        return piece_set(letters + self.keys)

    def built(self, rules: RuleSet, height: Affine, room: Affine) -> tuple[list[Part], list[Part]]:
        """Its rows and its pieces, beside buckets that are so high and have `room` for so many pieces."""
        if not self.keys:
            return [_rows("#.###.#"), _rows("###.###", height - _ONE)], []
        if len(self.keys) == 1:
            holes = _holes(rules, self.keys)
            count = Affine(-(-height.one // 4), T=Fraction(height.T, 4))
            return [_rows(holes, count)], [Part(tuple(self.keys * (holes.count(".") // 4)), count)]
        key, last = self.keys[0], self.keys[1]
        rows = [_rows(each) for each in _STAIRS[last if key == "S" else last.translate(MIRROR)]]
        count = Affine(max(room.one, -(-height.one // 2)), T=max(room.T, -(-height.T // 2)))
        gaps = sum(row.count(".") for part in (rows[0], rows[2]) for row in part.items)
        rows[1] = Part(rows[1].items, count * 2 + Affine((4 - gaps) // 2))
        if key == "Z":
            rows = [Part(tuple("#" + row[:0:-1] for row in items), times) for items, times in rows]
        return rows, [Part((key,), count), Part((last,), _ONE)]


def locks(aim: Aim, letters: str) -> list[Lock]:
    """Those that go with a bucket of these letters and keep to the aim's pieces, the simplest first."""
    keys = [key for key in PIECES if key not in letters and _holes(aim.rule_set, key)]
    if aim.rules != "srs":  # there an S can be turned into a gadget's last gaps
        keys += [key + last for key in "SZ" for last in _STAIRS]
    return [Lock(each) for each in (keys if aim.objective == "rows" else [""]) if within(each, aim.pieces or PIECES)]


def _rows(picture: str, times: Affine = _ONE) -> Part:
    return Part(tuple(picture.split()), times)


@cache
def _holes(rules: RuleSet, letter: str) -> str:
    """Four rows with holes that the piece can get into one after the other, and that do not touch; or none."""
    if letter == "I":
        return "#.# #.# #.# #.#"
    for shape in rules.pieces[letter].shapes:
        xs, ys = (range(min(side), max(side) + 1) for side in zip(*shape, strict=True))
        well = "".join(chr(sum(4 << x - xs[0] for x in xs if (x, y) in shape)) for y in ys)
        if len(ys) == 2 and descents(rules, letter, len(xs) + 4, well, 4):
            hole, solid = ["".join("#."[(x, y) in shape] for x in xs) for y in reversed(ys)], "#" * len(xs)
            return " ".join([*(f"#{row}#{solid}#" for row in hole), *(f"#{solid}#{row}#" for row in hole)])
    return ""


def obstacle(aim: Aim, pieces: str) -> str | None:
    """Why no scheme of this kind can use only these pieces, if that is known."""
    if len(pieces) == 1:
        return "with one piece the game would not depend on the numbers"
    if pieces == "SZ" and aim.rule_set.movement == "drop":
        return "dropped straight, S and Z alone can never fill a bucket to its top"
    if len(pieces) == 2 and not any(within(lock.keys, pieces) for lock in locks(aim, pieces)):
        return "the blocks need two pieces, and none of the locks opens with one that they use"
    return None
