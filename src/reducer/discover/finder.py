"""One search for a bucket of some letters, which a worker carries out."""

import random
from typing import NamedTuple

import numpy as np

from reducer.discover.aims import Aim
from reducer.discover.designs import Design
from reducer.discover.families import families
from reducer.discover.locks import Lock
from reducer.discover.skylines import Skylines
from reducer.discover.theorems import Theorem, settle
from reducer.discover.words import design_of

_WORK, _NODES, _CASES = 3_000_000, 250, 50
"""Of the first round: the work for one set of letters; and for one floor, the sets of cases and the size of one."""

_MOST_NODES, _MOST_CASES = 16_000, 800
_TRIES = 3
"""The most designs that the prover may fail on in the first round."""


class Searched(NamedTuple):
    """How far the search for some letters has gone: its last round, from 0, with the floors that it tried and the most
    columns of one; and the designs that the prover could not prove."""

    level: int
    floors: int
    widest: int
    unproved: tuple[Design, ...]


def warm_up(aim: Aim) -> None:
    """Have the kernel compiled, so that no two workers do it at once."""
    skylines = Skylines(aim.rule_set, "O", [".."], 16)
    list(skylines.graphs(flat := np.zeros((1, 2), np.int64), 2, 2))
    skylines.after(tuple(skylines.floors(flat)[0].tolist()), "O")


def find(aim: Aim, letters: str, lock: Lock, level: int, before: Searched | None) -> tuple[Searched, Theorem | None]:
    """One round: go through the families until a design is proved with the `lock`, or the round's work is spent.

    Each round begins again with the first family, but follows each floor further and has eight times the work.
    """
    unproved = list(before.unproved if before else ())
    work, tries, order = _WORK * 8**level, _TRIES * (level + 1), random.Random(f"{aim.seed} {letters}")
    nodes, cases = min(_NODES * 4**level, _MOST_NODES), min(_CASES * 4**level, _MOST_CASES)
    floors, widest, theorem = 0, 0, None
    for family in families(aim.rule_set.movement != "drop"):
        found: list[Design] = []
        for wall in family.walls(order):
            memo = 2 ** (14 if family.period > 1 else min(17 + 2 * level, 22))
            skylines = Skylines(aim.rule_set, letters, wall, memo)
            for heights in family.floors(order):
                if skylines.work >= work:
                    break
                graphs = skylines.graphs(heights, nodes, cases)
                found += filter(None, (design_of(skylines, floor, graph) for floor, graph in graphs))
                floors, widest = floors + len(heights) * family.period, max(widest, family.width)
            if (work := work - skylines.work) <= 0:
                break
        for design in sorted(found, key=lambda design: design.size):
            if tries and not theorem and design not in unproved and not (theorem := settle(aim, design, lock)):
                unproved.append(design)
                tries -= 1
        if theorem or work <= 0 or not tries:
            break
    return Searched(level, floors, widest, tuple(unproved)), theorem
