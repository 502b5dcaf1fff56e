"""Find the shortest kind of argument that refutes a game, and write it down."""

import contextlib
import gzip
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from reducer.budget import Budget, OutOfBudget
from reducer.check.moves import Board
from reducer.check.refutation import first, pictures
from reducer.check.refutation import lines as limits
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.first import format
from reducer.check.refutation.first.wells import Wells
from reducer.errors import InputError
from reducer.search.decide import replayed
from reducer.search.effort import Effort
from reducer.search.outcome import Outcome, Progress
from reducer.search.refutation.splits import DeadWindows
from reducer.search.refutation.states import Winnable, board_lines, check_sizes, multiset_lines
from reducer.search.wells.layout import LOOKAHEAD
from reducer.search.wells.structure import NoWells, Structure, Well, counted_rows, find_wells
from reducer.tetris import Game
from reducer.version import __version__

MARGINS = (2, 7, 15)
"""The sizes of window. The middle one, which the search skips, lets one written window stand for many large ones."""


def write_refutation(
    game: Game,
    path: str | Path,
    *,
    timeout: float | None = None,
    memory: float | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Decide `game` again, with fewer steps than `search`, and if the answer is no write its refutation to `path`.

    Any other answer leaves `path` alone. A yes has a replayed play, so it overrules a no from `search`.
    The file is not checked here. Raises InputError if it cannot be written.
    """
    game, effort = game.blind(), Effort(Budget(timeout, memory), progress)
    try:
        text = _refute(game, effort)
        _save(Path(path), gzip.compress(b"".join(text.lines), compresslevel=6, mtime=0))
        outcome = Outcome("no", "refutation", alive=(1, *text.alive[:-1]))
    except Winnable as won:
        outcome = replayed(game, Outcome("yes", "refutation", won.play))
    except OutOfBudget as stop:
        outcome = Outcome("unknown", "refutation", reason=str(stop))
    return replace(outcome, states=effort.states, seconds=effort.budget.elapsed)


class _Text:
    """Encoded lines, held to the sizes that the checker reads, and the states alive after each piece."""

    def __init__(self) -> None:
        self.lines: list[bytes] = []
        self.alive: list[int] = []
        self._size = 0

    def add(self, lines: Iterable[format.Header | format.Line]) -> "_Text":
        for line in lines:
            self.lines.append(msgspec.json.encode(line, order="deterministic") + b"\n")
            self._size += len(self.lines[-1])
            check_sizes(len(self.lines[-1]), self._size)
            if isinstance(line, format.Multisets | format.Boards):
                self.alive.append(len(line.alive))
        return self

    def begin_with(self, lines: Iterable[format.Header | format.Line]) -> "_Text":
        later, self.lines = self.lines, []
        self.add(lines).lines += later
        return self


def _refute(game: Game, effort: Effort) -> _Text:
    """Raises Winnable and OutOfBudget."""
    header = format.Header(first.FORMAT, limits.binding(game), writer=f"reducer {__version__}")
    if game.k == 0:
        raise Winnable(())
    if hopeless(game, 0, Board.of(game), 0):
        return _Text().add([header])
    try:
        structure = find_wells(game, effort.budget)
        claim = claim_of(game, structure)
    except NoWells:
        return _Text().add([header, *board_lines(game, None, effort)])
    dead = DeadWindows(game.rule_set, "".join(sorted(set(structure.prefix))), effort.budget)
    text = _refute_wells(game, structure.ending, Wells(game, claim, dead, effort.budget), effort)
    return text.begin_with([msgspec.structs.replace(header, structure=claim), *dead.found])


def _refute_wells(game: Game, ending: Game, wells: Wells, effort: Effort) -> _Text:
    """The prefix fails even with granted moves, or else the ending fails, or else the exact moves do."""
    text = _Text().add(multiset_lines(wells, effort))
    if not text.alive[-1]:
        return text
    with contextlib.suppress(Winnable):
        return text.add(board_lines(ending, None, effort))
    return _Text().add(board_lines(game, wells, effort))


def claim_of(game: Game, structure: Structure) -> format.Structure:
    """What the search found, as a header states it. Raises NoWells."""
    wells = tuple(format.Well(well.x, well.y - 1, _picture(well)) for well in structure.wells)
    if max(len(well.picture) for well in wells) > pictures.MAX_PICTURE:
        raise NoWells("a well is too large to draw")
    return format.Structure(tuple(sorted(counted_rows(game))), len(structure.prefix), wells, MARGINS, LOOKAHEAD)


def _picture(well: Well) -> str:
    """The well, with a row of wall below and above."""
    rows = reversed([(0, 0), *zip(well.cells, well.outside, strict=True), (0, 0)])
    return "".join(
        "".join("." if cells >> x & 1 else "o" if outside >> x & 1 else "#" for x in range(well.width)) + " "
        for cells, outside in rows
    )


def _save(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be written').lower()}") from None
