"""The steps of a search on wells, as the lines of a refutation. docs/certificates.md has the format."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from reducer.board.moves import Frame
from reducer.formats.cover import cover_formula
from reducer.search.wells.bystanders import PROBE
from reducer.search.wells.itineraries import NoCover
from reducer.search.wells.stages import Stages, Wells
from reducer.search.wells.strips import MARGINS
from reducer.search.wells.structure import Structure, Well
from reducer.search.wells.views import WellState
from reducer.search.wells.windows import CUT, Cases, Window
from reducer.system.budget import Budget
from reducer.system.satsolver import solve_cnf

_PROOF_LINE = 2**20
"""Characters of a SAT proof on one line of the file."""


def claim(structure: Structure, wells: Wells) -> dict[str, object]:
    drawn = [_well(well, state) for well, state in zip(structure.wells, wells, strict=True)]
    return {"by": structure.counted.by, "prefix": len(structure.prefix), "wells": drawn}


def walk(structure: Structure, wells: Wells, stages: Stages, exact: bool) -> Iterator[object]:
    yield from _opening(structure, wells, stages)
    yield {"exact": exact}


def stretches(structure: Structure, wells: Wells, stages: Stages, cover: NoCover, budget: Budget) -> Iterator[object]:
    """The formula is the checker's own, and is solved here only for its proof. The no did not rest on it."""
    yield from _opening(structure, wells, stages)
    yield {"probe": PROBE, "lengths": [end - start for start, end in pairwise(stages.cuts)]}
    clauses = cover_formula(Counter(cover.kinds), cover.itineraries, cover.counted, budget)
    proof = (solve_cnf(clauses, budget, proof=True).proof or b"").decode()
    parts = [proof[start : start + _PROOF_LINE] for start in range(0, len(proof), _PROOF_LINE)]
    yield {"kinds": cover.kinds, "itineraries": cover.itineraries, "counted": cover.counted, "parts": len(parts)}
    yield from ({"drat": part} for part in parts)


def _opening(structure: Structure, wells: Wells, stages: Stages) -> Iterator[object]:
    yield claim(structure, wells)
    all_strips = dict.fromkeys(view.state.atlas.strips for view, _ in wells)
    dead = [drawn_window(*found) for strips in all_strips for found in strips.dead_windows()]
    words = stages.words
    yield {"margins": MARGINS, "lookahead": words.depth, "longer": sorted(words.longer), "windows": len(dead)}
    yield from sorted(dead, key=lambda window: (window["picture"], window["letter"], window["leaks"]))


def _well(well: Well, state: WellState) -> dict[str, object]:
    """Folded as the search had it."""
    view, hidden = state
    rows = view.state.rows(view.state.height)
    floor = view.state.height - view.fold.anchor.height if view.folded else 0
    top, unit, floor_rows = (
        picture([(row, row >> well.width, 0) for row in part], well.width)
        for part in (rows[floor:], view.fold.unit, rows[:floor])
    )
    return {"x": well.x, "y": well.y, "top": top, "unit": unit, "repeats": hidden, "floor": floor_rows}


def drawn_window(letter: str, window: Window, piece: int, cases: Cases | None) -> dict[str, object]:
    space = window.frame
    rows = list(zip(*map(space.unpack, (window.cells, window.outside, piece)), strict=True))[CUT:-CUT]
    split = cases and _split(space, cases)
    return {"letter": letter, "picture": picture(rows, space.width), "leaks": window.leaks, "split": split}


def picture(rows: list[tuple[int, int, int]], width: int) -> str:
    """From rows of the well's cells, the cells outside it and a piece's cells, lowest first."""
    return "".join(
        "".join("*" if piece >> x & 1 else "." if cells >> x & 1 else "#o"[outside >> x & 1] for x in range(width))
        + " "
        for cells, outside, piece in reversed(rows)
    )


def _split(space: Frame, cases: Cases) -> dict[str, object]:
    covers = [(space.cells(cells), _split(space, later)) for cells, later in cases.covers]
    return {"cell": space.cell(cases.cell), "cases": covers}
