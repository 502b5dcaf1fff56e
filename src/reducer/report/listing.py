"""The table of all results in the report of one run."""

from collections.abc import Callable, Iterator, Sequence

from reducer.compare.result import Result, Side, Verdict
from reducer.report.document import Block, Column, Listing, Text, Tone, Value, spell
from reducer.report.replays import Replays
from reducer.report.survey import ListedResult, Survey
from reducer.report.wording import ANSWERS, SEARCHED, clip_name, clip_text, spell_instance
from reducer.system.text import counted

_TONES: dict[Verdict, Tone] = {"agree": "good", "mismatch": "bad", "undecided": "open"}

_COLUMNS: dict[Column, Callable[[Result], Value]] = {
    Column("Name"): lambda result: clip_name(result.name),
    Column("Verdict", facet=True): lambda result: result.verdict,
    Column("s", numeric=True, facet=True): lambda result: result.s,
    Column("T", numeric=True): lambda result: clip_name(result.target),
    Column("3-Partition", facet=True): lambda result: ANSWERS[result.partition.answer],
    Column("Tetris", facet=True): lambda result: SEARCHED["settled" if result.tetris.settled else result.tetris.answer],
    Column("Certified", facet=True): lambda result: _certified(result),
    Column("Pieces", numeric=True): lambda result: result.tetris.pieces,
    Column("States", numeric=True): lambda result: result.tetris.states,
    Column("Search (s)", numeric=True): lambda result: float(result.tetris.seconds),
    Column("Instance", searched=True, detail=True): lambda result: spell_instance(result.target, result.numbers),
    Column("Finding", searched=True, detail=True): lambda result: clip_text(result.kind, result.reason, between=": "),
    Column("Groups", detail=True): lambda result: _groups(result),
    Column("Prepared", detail=True): lambda result: _prepared(result),
    Column("Maps", detail=True): lambda result: _maps(result),
    Column("Solved by", detail=True): lambda result: _solved(result),
}
_LAST_COLUMNS = (
    Column("Searched by", detail=True),
    Column("Cause", searched=True, detail=True),
    Column("Replay, not in this file", detail=True),
)


def listing(run: Survey, entries: Sequence[ListedResult], found: Replays) -> Iterator[Block]:
    def row(place: tuple[int, Survey], entry: ListedResult) -> list[Value]:
        last = _searched(entry), found.causes.get(place), found.absent.get(place)
        return [*(value(entry.result) for value in _COLUMNS.values()), *last]

    if len(entries) < run.tally.total:
        yield Text(
            f"The table and the plots hold {len(entries):,} of the {run.tally.total:,} results: mismatches and "
            "undecided ones first, then a sample of the rest. The counts above and report.csv cover all."
        )
    yield from found.note()
    rows = [row((index, run), entry) for index, entry in enumerate(entries)]
    tones, replays = [_TONES[entry.result.verdict] for entry in entries], found.by_row()
    first = min(replays, key=lambda index: _dullness(entries[index].result), default=0)
    yield Listing("", [*_COLUMNS, *_LAST_COLUMNS], rows, tones=tones, replays=replays, first=first)


def _dullness(result: Result) -> tuple[int, ...]:
    """The report opens on the smallest mismatch, or else on a play with a few groups and many colours."""
    if result.verdict == "mismatch":
        return 0, result.s, result.tetris.pieces or 0
    return 1, result.tetris.answer != "yes", abs(result.s - 3), -len(set(result.numbers))


def _certified(result: Result) -> str:
    if result.certified:
        return "both"
    return "3-Partition" if result.partition.certified else "Tetris" if result.tetris.certified else "neither"


def _groups(result: Result) -> str:
    return clip_text(*(" ".join(map(str, group)) for group in result.partition.groups or ()), between=" | ")


def _prepared(result: Result) -> str:
    return clip_text(*result.steps) or (f"multiplied by {result.scale}" if result.scale != 1 else "")


def _maps(result: Result) -> str:
    checks = {"forward": result.forward_map, "backward": result.backward_map}
    return clip_text(*(f"{name} {check}" for name, check in checks.items() if check))


def _solved(result: Result) -> str:
    seconds = {side.method: float(side.seconds) for side in (result.partition, *result.partition.others) if side.method}
    times = (f"{method} in {spell(time)} s" for method, time in seconds.items())
    return clip_text(*times, _uncertified(result.partition))


def _searched(entry: ListedResult) -> str:
    if (tetris := entry.result.tetris).settled:
        return clip_text("not found blind, but settled by the forward map", f"the search stopped: {tetris.reason}")
    died = f"at most {counted(entry.peak, 'state')} alive, none after piece {entry.death:,}" if entry.death else None
    return clip_text(tetris.method, died, _uncertified(tetris))


def _uncertified(side: Side) -> str | None:
    return side.uncertified and f"not certified: {side.uncertified}"
