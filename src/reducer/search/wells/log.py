"""The steps of a search on wells, as the lines of a refutation. docs/refutations.md has the format."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from reducer.board.moves import Frame
from reducer.formats.cover import cover_formula
from reducer.search.outcome import Argument
from reducer.search.wells.bystanders import PROBE
from reducer.search.wells.itineraries import NoCover
from reducer.search.wells.memo import Grounds, all_grounds
from reducer.search.wells.stages import Stages, Wells
from reducer.search.wells.strips import MARGINS, DeadWindow
from reducer.search.wells.structure import Structure, Well
from reducer.search.wells.views import WellState
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.system.budget import Budget
from reducer.system.satsolver import solve_cnf

_PROOF_LINE = 2**20
"""Characters of a SAT proof on one line of the file."""


def claim(structure: Structure, folded: Wells = ()) -> dict[str, object]:
    """The wells are drawn whole, or `folded` as the search had them."""
    wells = list(map(_folded_well, structure.wells, folded) if folded else map(_whole_well, structure.wells))
    return {"by": structure.counted.by, "prefix": len(structure.prefix), "wells": wells}


def argument(
    structure: Structure,
    wells: Wells,
    stages: Stages,
    used: Collection[Grounds],
    budget: Budget,
    cover: NoCover | None = None,
    exact: bool = False,
) -> Argument:
    """For a search that has `used` these grounds so far. No work is done until the lines are read."""
    grounds, words = tuple(used), stages.words

    def lines() -> Iterator[object]:
        dead = dict(_keyed(one) for one in all_grounds(grounds) if isinstance(one, DeadWindow))
        yield claim(structure, wells)
        yield {"margins": MARGINS, "lookahead": words.depth, "longer": sorted(words.longer), "windows": len(dead)}
        yield from map(dead.__getitem__, sorted(dead))
        yield from _stretches(stages, cover, budget) if cover else [{"exact": exact}]

    return Argument("stretches" if cover else "walk", lines)


def _stretches(stages: Stages, cover: NoCover, budget: Budget) -> Iterator[object]:
    """The formula is the checker's own, and is solved here only for its proof. The no did not rest on it."""
    yield {"probe": PROBE, "lengths": [end - start for start, end in pairwise(stages.cuts)]}
    clauses = cover_formula(Counter(cover.kinds), cover.itineraries, cover.counted, budget)
    proof = (solve_cnf(clauses, budget, proof=True).proof or b"").decode()
    parts = [proof[start : start + _PROOF_LINE] for start in range(0, len(proof), _PROOF_LINE)]
    yield {"kinds": cover.kinds, "itineraries": cover.itineraries, "counted": cover.counted, "parts": len(parts)}
    yield from ({"drat": part} for part in parts)


@lru_cache(maxsize=4096)
def _keyed(dead: DeadWindow) -> tuple[str, dict[str, object]]:
    """The window's line, after a key to sort it by."""
    line = drawn_window(dead.letter, dead.window, dead.piece, dead.cases)
    return f"{line['picture']}{dead.letter}{dead.window.leaks}", line


def _whole_well(well: Well) -> dict[str, object]:
    rows = well.repeat.whole([(*row, 0) for row in zip(well.cells, well.outside, strict=True)])
    return {"x": well.x, "y": well.y, "top": _picture(rows, well.width), "unit": "", "repeats": 0, "floor": ""}


def _folded_well(well: Well, state: WellState) -> dict[str, object]:
    view, hidden = state
    rows = view.rows.lowest(view.rows.height)
    floor = view.rows.height - view.fold.anchor.height if view.folded else 0
    top, unit, floor_rows = (
        _picture([(row, row >> well.width, 0) for row in part], well.width)
        for part in (rows[floor:], view.fold.unit, rows[:floor])
    )
    return {"x": well.x, "y": well.y, "top": top, "unit": unit, "repeats": hidden, "floor": floor_rows}


def drawn_window(letter: str, window: Window, piece: int, cases: Cases | None) -> dict[str, object]:
    space = window.frame
    rows = list(zip(*map(space.unpack, (window.cells, window.outside, piece)), strict=True))[CUT:-CUT]
    split = cases and _split(space, cases)
    return {"letter": letter, "picture": _picture(rows, space.width), "leaks": window.leaks, "split": split}


def _picture(rows: list[tuple[int, int, int]], width: int) -> str:
    """From rows of the well's cells, the cells outside it and a piece's cells, lowest first."""
    return "".join(
        "".join("*" if piece >> x & 1 else "." if cells >> x & 1 else "#o"[outside >> x & 1] for x in range(width))
        + " "
        for cells, outside, piece in reversed(rows)
    )


def _split(space: Frame, cases: Cases) -> dict[str, object]:
    covers = [(space.cells(cells), _split(space, later)) for cells, later in cases.covers]
    return {"cell": space.cell(cases.cell), "cases": covers}
