"""One piece's way, by the exact moves, whatever the other gadgets hold and however tall its own is."""

from dataclasses import replace

from reducer.check.board import Board, Cells
from reducer.check.moves import Mover, Position
from reducer.check.ruling import Rejected
from reducer.check.scheme.counts import board_width
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import PlannedMove
from reducer.check.scheme.heights import Heights, WellRows, occurrences
from reducer.schemes import Scheme
from reducer.schemes.sizes import least
from reducer.tetris.rules import RuleSet

_AROUND = 4
"""A move leaves a piece touching its old cells, so it tries no cell further from them."""


class Sky:
    """The empty rows that are above the gadgets at every size, and the orientations that a piece can take in them.

    The box is no wider than any board. A turn by the first kick is the same in any larger space.
    """

    def __init__(self, scheme: Scheme, rules: RuleSet) -> None:
        if rules.movement == "fall":
            raise Unproved("the plays", f"under {rules.name} the way across the top depends on the other gadgets")
        self.rules, self.height = rules, int(min(least(scheme.headroom, scheme.target_multiple), 8))
        box = Board.blank(int(min(least(board_width(scheme), scheme.target_multiple), 10)), self.height)
        self.orientations: dict[str, set[int]] = {}
        for letter, piece in rules.pieces.items():
            plain = replace(piece, kicks={turn: kicks[:1] for turn, kicks in piece.kicks.items()})
            mover = Mover(box, replace(rules, pieces={letter: plain}), letter)
            if (entry := mover.enter()) is None:
                self.orientations[letter] = set()
            elif rules.movement == "drop":
                self.orientations[letter] = set(range(len(piece.shapes)))
            else:
                self.orientations[letter] = {0, *(position[2] for _, _, position in mover.reach(entry))}

    def follow(self, well: WellRows, width: int, letter: str, move: PlannedMove) -> tuple[list[Position], Cells]:
        """Every position of the piece, and its cells at the end. Raises Rejected.

        Each move must come out the same with all that is unknown filled, and with all of it empty. Beside a gap at
        the gadget's edge there is known to be a wall.
        """
        if move.orientation not in self.orientations[letter]:
            raise Rejected(f"the {letter} may have no room to enter and turn above the gadgets")
        if self.rules.movement == "drop" and move.moves.strip("D"):
            raise Rejected(f"under {self.rules.name} the {letter} can only fall")
        walls = [(x, y) for y, row in enumerate(well) for x, cell in enumerate(row) if cell == "#"]
        edges = [(x, y) for y, row in enumerate(well) for x, cell in ((-1, row[0]), (width, row[-1])) if cell == "."]
        top = len(well) + self.height
        narrow, roomy = Board.blank(width, top), Board.blank(width + 2 * _AROUND, top + _AROUND)
        tight = Mover(narrow.filled(narrow.at(walls)), self.rules, letter)
        loose = Mover(roomy.filled(roomy.at((x + _AROUND, y) for x, y in walls + edges)), self.rules, letter)
        path = [(move.x, len(well) - min(y for _, y in tight.piece.shapes[move.orientation]), move.orientation)]
        if not tight.fits(path[0]):
            raise Rejected(f"the {letter} may have no room to stand on the gadget")
        for number, name in enumerate(move.moves, 1):
            x, y, orientation = path[-1]
            moved = tight.move(path[-1], name)
            if moved is None or loose.move((x + _AROUND, y, orientation), name) != (moved[0] + _AROUND, *moved[1:]):
                raise Rejected(f"move {number} of the {letter} is blocked, or depends on what is beside the gadget")
            path.append(moved)
        cells = tight.cells(path[-1])
        if tight.move(path[-1], "D") or any(y >= len(well) for _, y in cells):
            raise Rejected(f"the {letter} does not come to rest within the gadget")
        return path, cells

    def serves_taller(self, heights: Heights, well: WellRows, letter: str, path: list[Position], cells: Cells) -> bool:
        """Whether the same placement can be made, and leaves the same state, however much the long run grows.

        The piece must leave a long run whole. Either it stops above the run and never looks below it, or a part of
        its way sees that run alone and takes it one unit down, and can be made again for each unit more.
        """
        piece = self.rules.pieces[letter]
        kick = max([1, *(abs(dy) for kicks in piece.kicks.values() for _, dy in kicks)])
        sight = kick + max(abs(y) for shape in piece.shapes for _, y in shape)
        ys, rows = [y for _, y, _ in path], [y for _, y in cells]
        for unit, run in heights.runs:
            for low in occurrences(well, run):
                high = low + len(run)
                if min(rows) >= high and min(ys) - sight >= low:
                    return True
                for start, (x, y, orientation) in enumerate(path if max(rows) < low else ()):
                    if (again := (x, y - len(unit), orientation)) in path[start:]:
                        stop = path.index(again, start)
                        if min(ys[: stop + 1]) - sight >= low and max(ys[start:]) + sight < high:
                            return True
        return False
