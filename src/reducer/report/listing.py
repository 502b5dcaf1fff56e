"""A result as a row: for the reader of the report, and for report.csv."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from reducer.report.document import Column, Listing, Table, Value, spell
from reducer.report.replays import replays
from reducer.report.spreadsheet import Field
from reducer.report.survey import Entry
from reducer.report.wording import ANSWERS, NAME_LENGTH, TEXT_LENGTH, TONES, spell_groups, spell_instance
from reducer.text import clip, counted
from reducer.verify.result import Result, Side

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
}

_COLUMNS: dict[Column, Callable[[Entry], Value]] = {
    Column("Name", searched=True): lambda entry: clip(entry.result.name, NAME_LENGTH),
    Column("Verdict", facet=True, searched=True): lambda entry: entry.result.verdict,
    Column("s", numeric=True, facet=True): lambda entry: entry.result.s,
    Column("T", numeric=True): lambda entry: clip(str(entry.result.target), NAME_LENGTH),
    Column("3-Partition", facet=True): lambda entry: ANSWERS[entry.result.partition.answer],
    Column("Tetris", facet=True): lambda entry: ANSWERS[entry.result.tetris.answer],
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
_NO_REPLAY = Column("Replay, not in this file", detail=True)


def listing(folder: Path, entries: Sequence[Entry]) -> Listing:
    found = replays(folder, entries)
    rows = [[value(entry) for value in _COLUMNS.values()] for entry in entries]
    for row, entry in enumerate(entries):
        rows[row].append(None if row in found.packed else found.faults.get(row) or _show_command(entry.result))
    table = Table("", [*_COLUMNS, _NO_REPLAY], rows)
    first = min(found.packed, key=lambda row: _dullness(entries[row].result), default=0)
    return Listing(table, [TONES[entry.result.verdict] for entry in entries], found.packed, first)


def _dullness(result: Result) -> tuple[int, ...]:
    """The report opens on the smallest mismatch, or else on a play with a few groups and many colours."""
    if result.verdict == "mismatch":
        return 0, result.s, result.tetris.pieces or 0
    return 1, result.tetris.answer != "yes", abs(result.s - 3), -len(set(result.numbers))


def _show_command(result: Result) -> str | None:
    return result.tetris.game_file and f"reducer show DIR --name {shlex.quote(result.id)} --html replay.html"


def _certified(result: Result) -> str:
    if result.certified:
        return "both"
    return "3-Partition" if result.partition.certified else "Tetris" if result.tetris.certified else "neither"


def _prepared(result: Result) -> str:
    return _joined(*result.steps) or (f"multiplied by {result.scale}" if result.scale != 1 else "")


def _solved(result: Result) -> str:
    sides = {side.method: side for side in (result.partition, *result.partition.others)}
    return _joined(*map(_side, sides.values()), _uncertified(result.partition))


def _searched(entry: Entry) -> str:
    died = entry.death and f"at most {counted(entry.peak or 0, 'state')} alive, none after piece {entry.death:,}"
    return _joined(entry.result.tetris.method, died or None, _uncertified(entry.result.tetris))


def _maps(result: Result) -> str:
    checks = {"forward": result.forward_map, "backward": result.backward_map}
    return _joined(*(f"{name} {check}" for name, check in checks.items() if check))


def _side(side: Side) -> str | None:
    return side.method and f"{side.method} in {spell(float(side.seconds))} s"


def _uncertified(side: Side) -> str | None:
    return side.uncertified and f"not certified: {side.uncertified}"


def _joined(*parts: str | None, by: str = "; ") -> str:
    return clip(by.join(filter(None, parts)), TEXT_LENGTH)
