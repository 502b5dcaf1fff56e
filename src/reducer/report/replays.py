"""Which results get a replay inside the report. Each is replayed by the checker and takes room, so not all can."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from reducer.compare.result import Result
from reducer.diagnosis.labels import blocks, find_blocks
from reducer.draw import Viewer
from reducer.draw.page import pack
from reducer.draw.story import MAX_DIAGNOSED, StoryKind
from reducer.errors import InputError
from reducer.reductions.reduction import title
from reducer.report.document import Text
from reducer.report.survey import ListedResult, Survey
from reducer.report.wording import clip_name
from reducer.runs.stored import with_witness
from reducer.system.budget import Budget

Place = tuple[int, Survey]
"""A row of the listing, and one of the runs that have a result there."""

MAX_WORK = 40_000
"""In pieces replayed."""

MAX_BYTES = 3_000_000

_CELLS_PER_PIECE = 100
_WORK_TO_OPEN = 25
_DIAGNOSIS_SECONDS = 10
"""After this long, no more games are searched for the play that gets furthest."""


class Replays:
    """For each result with a game: its `packed` viewer data, or else why that is `absent` and how to see it.

    `causes` has the fact that decides each mismatch that was looked into.
    """

    def __init__(self, entries: Mapping[Place, ListedResult]) -> None:
        self.packed: dict[Place, str] = {}
        self.absent: dict[Place, str] = {}
        self.causes: dict[Place, str] = {}
        work, room, clock = MAX_WORK, MAX_BYTES, Budget()
        for place in _by_interest({place: entry.result for place, entry in entries.items()}):
            folder, entry = place[1].folder, entries[place]
            self.absent[place] = show_command(folder, entry.result.id)
            if (cost := _work(entry.result)) > work:  # a game's size is on record, so one too large is never read
                continue
            try:
                viewer = viewer_of(folder, entry)
            except InputError as error:
                self.absent[place] = str(error).removeprefix(f"{folder}/")
                work -= _WORK_TO_OPEN
                continue
            work -= cost
            if viewer.finding == "yes-became-no" and clock.elapsed > _DIAGNOSIS_SECONDS:
                viewer = replace(viewer, finding="unexplained")
            data = viewer.data()
            if data["facts"] and viewer.finding != "unexplained":
                self.causes[place] = data["facts"][0]
            if len(packed := pack(data)) <= room:
                self.packed[place] = packed
                room -= len(packed)
                del self.absent[place]

    def by_row(self) -> dict[int, list[tuple[str, str]]]:
        """As a Listing has them."""
        rows: dict[int, list[tuple[str, str]]] = {}
        for row, run in sorted(self.packed, key=lambda place: place[1].letter):
            rows.setdefault(row, []).append((run.label, self.packed[row, run]))
        return rows

    def note(self) -> Iterator[Text]:
        if self.absent:
            counts = f"{len(self.packed):,} of these {len(self.packed) + len(self.absent):,} games"
            yield Text(
                f"report.html has room for replays of about {MAX_WORK:,} pieces in all, and holds {counts}. "
                "The row of each other gives the command that shows it, or the reason why none can.",
                "small",
                about_html=True,
            )


def show_command(folder: Path, identity: str) -> str:
    return shlex.join(["reducer", "show", str(folder), "--name", identity, "--html", "replay.html"])


def _by_interest(results: Mapping[Place, Result]) -> list[Place]:
    """Mismatches first. Each size and answer then gets its smallest game before any gets a second."""
    taken, interest = Counter[object](), {}
    for place, result in sorted(results.items(), key=lambda each: _work(each[1])):
        if result.tetris.game_file or result.tetris.game:
            taken[kind := (result.kind, result.s, result.tetris.answer)] += 1
            interest[place] = (result.verdict != "mismatch", result.tetris.answer == "unknown", taken[kind])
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
    reduction = title(clip_name(result.reduction), result.reconstruction)
    game = replace(tetris.game, name=f"{result.name}, by {reduction}")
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
