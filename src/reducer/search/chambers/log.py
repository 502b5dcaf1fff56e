"""The steps of a search on chambers, as the lines of a refutation. docs/refutations.md has the format."""

from collections.abc import Iterator

from reducer.search.chambers.corridor import Corridor
from reducer.search.chambers.panes import Panes
from reducer.search.chambers.rooms import STOREY
from reducer.search.chambers.walk import PrefixWalk
from reducer.search.wells.log import claim, drawn_window
from reducer.search.wells.structure import Structure


def steps(structure: Structure, panes: Panes, corridor: Corridor, walk: PrefixWalk) -> Iterator[object]:
    board = panes.board
    dead = [(question, cases) for question, cases in panes.answers.items() if cases is not None]
    banned = {(before.bit_count() // 4, before ^ after) for before, states in walk.banned.items() for after in states}
    yield claim(structure)
    yield {
        "split": corridor.split,
        "corridor": board.cells(corridor.cells),
        "margins": panes.margins,
        "storey": STOREY,
        "doubted": [(played, board.cells(piece)) for played, piece in sorted(banned)],
        "alive": walk.alive(),
        "windows": len(dead),
    }
    for question, cases in dead:
        window = drawn_window(question.letter or question.letters[0], question.window(), question.piece, cases)
        yield {"letters": question.letters, "earlier": question.earlier, "window": window}
