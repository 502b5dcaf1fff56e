"""Which results get a replay inside the report. Each is replayed by the checker and takes room, so not all can."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reducer.draw import Viewer
from reducer.draw.page import pack
from reducer.errors import InputError
from reducer.report.survey import Entry
from reducer.report.wording import reduction_title
from reducer.verify.result import Result, with_witness

MAX_WORK = 40_000
"""In pieces replayed."""

MAX_BYTES = 3_000_000

_CELLS_PER_PIECE = 100
_WORK_TO_OPEN = 25


@dataclass
class Replays:
    """By row: packed viewer data, or why the witness could not be read."""

    packed: dict[int, str] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)


def replays(folder: Path, entries: Sequence[Entry]) -> Replays:
    found, work, room = Replays(), MAX_WORK, MAX_BYTES
    for row in _by_interest(entries):
        if (cost := _work(entries[row].result)) > work:
            continue
        try:
            viewer = viewer_of(folder, entries[row])
        except InputError as error:
            found.faults[row] = str(error).removeprefix(f"{folder}/")
            work -= _WORK_TO_OPEN
            continue
        work -= cost
        if len(packed := pack(viewer.data())) <= room:
            found.packed[row] = packed
            room -= len(packed)
    return found


def _by_interest(entries: Sequence[Entry]) -> list[int]:
    """Mismatches first. Each size and answer then gets its smallest game before any gets a second."""
    rows = [row for row, entry in enumerate(entries) if entry.result.tetris.game_file or entry.result.tetris.game]
    taken: Counter[object] = Counter()
    interest = {}
    for row in sorted(rows, key=lambda row: _work(entries[row].result)):
        result = entries[row].result
        taken[kind := (result.kind, result.s, result.tetris.answer)] += 1
        interest[row] = (result.verdict != "mismatch", result.tetris.answer == "unknown", taken[kind])
    return sorted(interest, key=interest.__getitem__)


def _work(result: Result) -> int:
    tetris = result.tetris
    pieces, cells = tetris.pieces or 0, (tetris.width or 0) * (tetris.height or 0)
    return _WORK_TO_OPEN + (pieces if tetris.answer == "yes" else pieces // 20) + cells // _CELLS_PER_PIECE


def viewer_of(folder: Path, entry: Entry) -> Viewer:
    """A stored result's game, with its play or its states alive. Raises InputError."""
    result = with_witness(folder, entry.result)
    tetris = result.tetris
    if tetris.game is None:
        raise InputError(f"{folder}: {result.name} has no game: {result.reason}")
    game = replace(tetris.game, name=f"{result.name}, by {reduction_title(result.reduction, result.reconstruction)}")
    groups = tetris.groups if tetris.groups and result.backward_map == "passed" else ()
    return Viewer(game, tetris.play, entry.alive, numbers=result.numbers, groups=groups)
