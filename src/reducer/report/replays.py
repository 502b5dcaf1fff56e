"""Which results get a replay inside the report. Each is replayed by the checker and takes room, so not all can."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reducer.compare.result import Result
from reducer.diagnosis.labels import blocks, find_blocks
from reducer.draw import Viewer
from reducer.draw.page import pack
from reducer.draw.story import MAX_DIAGNOSED, StoryKind
from reducer.errors import InputError
from reducer.report.document import Text
from reducer.report.survey import ListedResult
from reducer.report.wording import reduction_title
from reducer.runs.stored import with_witness
from reducer.system.budget import Budget

MAX_WORK = 40_000
"""In pieces replayed."""

MAX_BYTES = 3_000_000

_CELLS_PER_PIECE = 100
_WORK_TO_OPEN = 25
_DIAGNOSIS_SECONDS = 10
"""After this long, no more games are searched for the play that gets furthest."""


@dataclass
class Replays:
    """By place in the list given: packed viewer data, or else why it is absent and how to see it.

    `causes` has the fact that decides each mismatch that was looked into.
    """

    packed: dict[int, str] = field(default_factory=dict)
    absent: dict[int, str] = field(default_factory=dict)
    causes: dict[int, str] = field(default_factory=dict)

    def note(self) -> Iterator[Text]:
        if self.absent:
            counts = f"{len(self.packed):,} of these {len(self.packed) + len(self.absent):,} games"
            yield Text(
                f"report.html has room for replays of about {MAX_WORK:,} pieces in all, and holds {counts}. "
                "The row of each other gives the command that shows it, or the reason why none can.",
                "small",
                about_html=True,
            )


def replays(stored: Sequence[tuple[Path, ListedResult]]) -> Replays:
    """A game's size is on record, so one that is too large is never read."""
    found, work, room = Replays(), MAX_WORK, MAX_BYTES
    clock = Budget()
    for place in _by_interest([entry for _, entry in stored]):
        folder, entry = stored[place]
        found.absent[place] = show_command(folder, entry.result.id)
        if (cost := _work(entry.result)) > work:
            continue
        try:
            viewer = viewer_of(folder, entry)
        except InputError as error:
            found.absent[place] = str(error).removeprefix(f"{folder}/")
            work -= _WORK_TO_OPEN
            continue
        work -= cost
        if viewer.finding == "yes-became-no" and clock.elapsed > _DIAGNOSIS_SECONDS:
            viewer = replace(viewer, finding="unexplained")
        data = viewer.data()
        if data["facts"] and viewer.finding != "unexplained":
            found.causes[place] = data["facts"][0]
        if len(packed := pack(data)) <= room:
            found.packed[place] = packed
            room -= len(packed)
            del found.absent[place]
    return found


def show_command(folder: Path, identity: str) -> str:
    return shlex.join(["reducer", "show", str(folder), "--name", identity, "--html", "replay.html"])


def _by_interest(entries: Sequence[ListedResult]) -> list[int]:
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


def viewer_of(folder: Path, entry: ListedResult) -> Viewer:
    """A stored result's game, with its play or its states alive. Raises InputError."""
    result = with_witness(folder, entry.result)
    tetris = result.tetris
    if tetris.game is None:
        raise InputError(f"{folder}: {result.name} has no game: {result.reason}")
    game = replace(tetris.game, name=f"{result.name}, by {reduction_title(result.reduction, result.reconstruction)}")
    groups = tetris.groups if tetris.groups and result.backward_map == "passed" else ()
    if not (result.steps or blocks(game)) and len(game.pieces) <= MAX_DIAGNOSED:
        scaled = [int(result.scale * number) for number in result.numbers]
        game = replace(game, labels=find_blocks(game.pieces, scaled) or game.labels)
    reason = result.reason if result.verdict == "mismatch" else None
    return Viewer(game, tetris.play, entry.alive, None, result.numbers, groups, _finding(result), reason)


def _finding(result: Result) -> StoryKind | None:
    if result.kind == "no-became-yes" or result.kind == "yes-became-no" or result.kind == "bad-backward-map":
        return result.kind
    return "settled" if result.tetris.settled else "no" if result.tetris.answer == "no" else None
