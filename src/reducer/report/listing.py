"""A result as a row: for the reader of the report, and for report.csv."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TextIO, get_args

from reducer.compare.result import Result, Side, TimedStage
from reducer.report.document import Block, Column, Listing, Table, Value, spell
from reducer.report.replays import Replays
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.standing import FLAGS, Standing
from reducer.report.survey import ListedResult
from reducer.report.wording import ANSWERS, NAME_LENGTH, TEXT_LENGTH, TONES, searched, spell_groups, spell_instance
from reducer.system.text import clip, counted


def _cpu_seconds(stage: TimedStage, result: Result) -> float | None:
    return result.cpu_seconds[stage]


CSV_COLUMNS: dict[str, Callable[[Result], Field]] = {
    "name": lambda result: result.name,
    "s": lambda result: result.s,
    "target": lambda result: result.target,
    "numbers": lambda result: f"[{', '.join(map(str, result.numbers))}]",
    "expected": lambda result: result.expected,
    "reduction": lambda result: result.reduction,
    "reconstruction": lambda result: int(result.reconstruction),
    "rules": lambda result: result.rules,
    "scale": lambda result: result.scale,
    "verdict": lambda result: result.verdict,
    "kind": lambda result: result.kind,
    "reason": lambda result: result.reason,
    "partition_answer": lambda result: result.partition.answer,
    "partition_method": lambda result: result.partition.method,
    "partition_effort": lambda result: result.partition.effort,
    "partition_seconds": lambda result: result.partition.seconds,
    "partition_certified": lambda result: int(result.partition.certified),
    "tetris_answer": lambda result: result.tetris.answer,
    "tetris_method": lambda result: result.tetris.method,
    "tetris_states": lambda result: result.tetris.states,
    "tetris_seconds": lambda result: result.tetris.seconds,
    "tetris_certified": lambda result: int(result.tetris.certified),
    "width": lambda result: result.tetris.width,
    "height": lambda result: result.tetris.height,
    "pieces": lambda result: result.tetris.pieces,
    "entry": lambda result: result.entry,
    "loss": lambda result: result.loss,
    "hold": lambda result: int(result.hold),
    "own_rotation": lambda result: int(result.rotation is not None),
    "tetris_settled": lambda result: int(result.tetris.settled),
    "family": lambda result: result.family,
    **{f"{stage}_cpu_seconds": partial(_cpu_seconds, stage) for stage in get_args(TimedStage)},
}

_COLUMNS: dict[Column, Callable[[ListedResult], Value]] = {
    Column("Name"): lambda entry: clip(entry.result.name, NAME_LENGTH),
    Column("Verdict", facet=True): lambda entry: entry.result.verdict,
    Column("s", numeric=True, facet=True): lambda entry: entry.result.s,
    Column("T", numeric=True): lambda entry: clip(str(entry.result.target), NAME_LENGTH),
    Column("3-Partition", facet=True): lambda entry: ANSWERS[entry.result.partition.answer],
    Column("Tetris", facet=True): lambda entry: searched(entry.result.tetris),
    Column("Certified", facet=True): lambda entry: _certified(entry.result),
    Column("Pieces", numeric=True): lambda entry: entry.result.tetris.pieces,
    Column("States", numeric=True): lambda entry: entry.result.tetris.states,
    Column("Search (s)", numeric=True): lambda entry: float(entry.result.tetris.seconds),
    Column("Instance", searched=True, detail=True): lambda entry: spell_instance(
        entry.result.target, entry.result.numbers
    ),
    Column("Finding", searched=True, detail=True): lambda entry: _joined(
        entry.result.kind, entry.result.reason, by=": "
    ),
    Column("Groups", detail=True): lambda entry: spell_groups(entry.result.partition.groups),
    Column("Prepared", detail=True): lambda entry: _prepared(entry.result),
    Column("Solved by", detail=True): lambda entry: _solved(entry.result),
    Column("Searched by", detail=True): lambda entry: _searched(entry),
    Column("Maps", detail=True): lambda entry: _maps(entry.result),
}
_CAUSE = Column("Cause", searched=True, detail=True)
_NO_REPLAY = Column("Replay, not in this file", detail=True)


def write_table(file: TextIO, results: Iterable[Result], standing: Standing) -> Iterator[Result]:
    """Write report.csv while passing the results on. After them comes a row for each input that was left out."""
    add = csv_writer(file, [*CSV_COLUMNS, *FLAGS])
    for result in results:
        add([*(field(result) for field in CSV_COLUMNS.values()), *standing.flags])
        yield result
    for how in standing.left_out:
        for line in standing.lines(how):
            add([*map({"verdict": how, "reason": line}.get, CSV_COLUMNS), *standing.flags])


def listing(entries: Sequence[ListedResult], found: Replays) -> Iterator[Block]:
    rows = [
        [*(value(entry) for value in _COLUMNS.values()), found.causes.get(row), found.absent.get(row)]
        for row, entry in enumerate(entries)
    ]
    first = min(found.packed, key=lambda row: _dullness(entries[row].result), default=0)
    packed = {row: {"": data} for row, data in found.packed.items()}
    yield from found.note()
    yield Listing(
        Table("", [*_COLUMNS, _CAUSE, _NO_REPLAY], rows), [TONES[one.result.verdict] for one in entries], packed, first
    )


def _dullness(result: Result) -> tuple[int, ...]:
    """The report opens on the smallest mismatch, or else on a play with a few groups and many colours."""
    if result.verdict == "mismatch":
        return 0, result.s, result.tetris.pieces or 0
    return 1, result.tetris.answer != "yes", abs(result.s - 3), -len(set(result.numbers))


def _certified(result: Result) -> str:
    if result.certified:
        return "both"
    return "3-Partition" if result.partition.certified else "Tetris" if result.tetris.certified else "neither"


def _prepared(result: Result) -> str:
    return _joined(*result.steps) or (f"multiplied by {result.scale}" if result.scale != 1 else "")


def _solved(result: Result) -> str:
    sides = {side.method: side for side in (result.partition, *result.partition.others)}
    return _joined(*map(_side, sides.values()), _uncertified(result.partition))


def _searched(entry: ListedResult) -> str:
    died = entry.death and f"at most {counted(entry.peak or 0, 'state')} alive, none after piece {entry.death:,}"
    if (tetris := entry.result.tetris).settled:
        return _joined("not found blind, but settled by the forward map", f"the search stopped: {tetris.reason}")
    return _joined(tetris.method, died or None, _uncertified(tetris))


def _maps(result: Result) -> str:
    checks = {"forward": result.forward_map, "backward": result.backward_map}
    return _joined(*(f"{name} {check}" for name, check in checks.items() if check))


def _side(side: Side) -> str | None:
    return side.method and f"{side.method} in {spell(float(side.seconds))} s"


def _uncertified(side: Side) -> str | None:
    return side.uncertified and f"not certified: {side.uncertified}"


def _joined(*parts: str | None, by: str = "; ") -> str:
    return clip(by.join(filter(None, parts)), TEXT_LENGTH)
