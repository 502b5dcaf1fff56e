"""What a comparison measures, by family and number of groups: answers, sizes of games, states and times."""

import itertools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import get_args

from reducer.compare.result import TimedStage
from reducer.report import plots
from reducer.report.document import Block, Column, Table, Text, Value, spell
from reducer.report.matching import ComparedRun, MatchedInstance, Measured
from reducer.report.wording import ANSWERS, NAME_LENGTH
from reducer.system.text import clip

Instances = Sequence[MatchedInstance]
Constructions = Mapping[str, Sequence[ComparedRun]]
"""By name, the runs that have the same games but for their rules."""

Measure = Callable[[Measured], float | None]
_Columns = Mapping[tuple[str, ...], Callable[[Instances], list[Value]]]
"""Some headings, and what stands under them in the row of a group of instances."""

_RUNS_ACROSS = 4
_MOST_GROUPS = 200
_FAMILY_AND_S = (Column("Family"), Column("s", numeric=True))
_TIMES = "\N{MULTIPLICATION SIGN}"
_SIZE_AXIS = "size of the instance, sT"
_STAGES = ("Reducing", "Solving", "Searching", "Maps", "Certifying, 3-Partition", "Certifying, Tetris")


def constructions(runs: Sequence[ComparedRun], instances: Instances) -> Constructions:
    def is_like(one: ComparedRun, other: ComparedRun) -> bool:
        pairs = ((each.measured.get(one), each.measured.get(other)) for each in instances)
        built = ((a, b) for a, b in pairs if a and b and a.pieces and b.pieces)
        same = ((a.pieces, a.width, a.height) == (b.pieces, b.width, b.height) for a, b in built)
        return one.reduction == other.reduction and all(same)

    found: dict[str, list[ComparedRun]] = {}
    for run in runs:
        name = next((name for name, alike in found.items() if is_like(alike[0], run)), None)
        plain = clip(run.reduction.rpartition("/")[2], NAME_LENGTH)
        found.setdefault(name or (run.label if plain in found else plain), []).append(run)
    return found


def answers(runs: Sequence[ComparedRun], instances: Instances) -> Iterator[Block]:
    def head(group: Instances) -> list[Value]:
        targets = dict.fromkeys(pick(each.target for each in group) for pick in (min, max))
        counts = (sum(each.answer == answer for each in group) for answer in ("yes", "no"))
        return [" to ".join(clip(str(target), NAME_LENGTH) for target in targets), *counts]

    def agreed(run: ComparedRun, group: Instances) -> list[Value]:
        own = [each.measured[run] for each in group if run in each.measured]
        return [f"{sum(each.verdict == 'agree' for each in own):,} of {len(own):,}" if own else None]

    columns = [Column(heading, numeric=True) for heading in ("T", "YES", "NO")]
    note = "YES and NO count the answers to 3-Partition. Each run's column tells on how many of them Tetris agreed."
    cells: _Columns = {(run.label,): partial(agreed, run) for run in runs}
    yield from _by_family(Table("Answers by family", columns, [], "answers", note), instances, head, cells)


def sizes(built: Constructions, instances: Instances) -> Iterator[Block]:
    def game(runs: Sequence[ComparedRun], instance: MatchedInstance) -> Measured | None:
        return next((own for run in runs if (own := instance.measured.get(run)) and own.pieces), None)

    def largest(group: Instances) -> MatchedInstance:
        return max(group, key=lambda each: each.size)

    def cells(runs: Sequence[ComparedRun]) -> Callable[[Instances], list[Value]]:
        def of_group(group: Instances) -> list[Value]:
            if (own := game(runs, largest(group))) is None:
                return [None, None]
            scaled = f"({_TIMES}{own.scale}) " * (own.scale > 1)
            return [f"{scaled}{own.pieces:,}", f"{own.width:,} {_TIMES} {own.height:,}"]

        return of_group

    if not (reduced := [each for each in instances if any(own.pieces for own in each.measured.values())]):
        return
    note = (
        "The game of the largest instance in each row; a board is columns by rows. A factor in brackets is "
        "what the instance was first multiplied by, to suit the construction."
    )
    table = Table("Sizes of the games", [Column("sT", numeric=True)], [], "sizes", note)
    by_name: _Columns = {(f"{name}, pieces", f"{name}, board"): cells(runs) for name, runs in built.items()}
    yield from _by_family(table, reduced, lambda group: [largest(group).size], by_name)
    games = {name: [(each.size, own) for each in reduced if (own := game(runs, each))] for name, runs in built.items()}
    pieces = {name: [(size, own.pieces or 0) for size, own in found] for name, found in games.items()}
    areas = {
        name: [(size, (own.width or 0) * (own.height or 0)) for size, own in found] for name, found in games.items()
    }
    against = "against the sum of the instance's numbers, before a construction multiplies them."
    yield from plots.by_run("pieces", f"Pieces in each game, {against}", (_SIZE_AXIS, "pieces"), pieces)
    yield from plots.by_run("board", f"Cells of each board, {against}", (_SIZE_AXIS, "cells of the board"), areas)


def states(runs: Sequence[ComparedRun], instances: Instances) -> Iterator[Block]:
    def count(own: Measured) -> int:
        return own.tetris_states

    note = "A state is a position that the search holds after some pieces. "
    yield from _medians(Table("States of the search", [], [], "states", note), runs, instances, count)
    for answer in ("yes", "no"):
        points = {
            run.label: [(each.size, max(1, count(own))) for each, own in _decided(run, instances, answer)]
            for run in runs
        }
        caption = f"States that the search took for each {ANSWERS[answer]}, against the sum of the instance's numbers."
        yield from plots.by_run(f"states-{answer}", caption, (_SIZE_AXIS, f"states for a {ANSWERS[answer]}"), points)


def times(runs: Sequence[ComparedRun], instances: Instances) -> Iterator[Block]:
    """Runs that are older than CPU times are compared by the clock, but only with one another."""
    timed = [run for run in runs if any(own.searching_cpu_seconds is not None for _, own in _of(run, instances))]
    old = [run for run in runs if run not in timed and any(_decided(run, instances))]
    unit = "CPU seconds" if timed else "wall-clock seconds"

    def search(own: Measured) -> float | None:
        return own.searching_cpu_seconds if timed else own.tetris_seconds

    if timed:
        yield Text(
            "Times are CPU seconds of one stage, without imports, compiling or full garbage collections. Unlike the "
            "figures above, they vary from one run to the next: a worker also remembers what it learned earlier."
        )
        yield _stages(timed, instances)
    if old:
        names, rest = "; ".join(run.label for run in old), "left out here" if timed else "shown in their place"
        yield Text(
            f"No CPU times were stored for {names}. The wall-clock times, which count waiting too, are {rest}.",
            "caution",
        )
    runs = timed or old
    note = "A worker's first games cost more, since it remembers what it learns. "
    yield from _medians(Table(f"Searching, in {unit}", [], [], "search-times", note), runs, instances, search)
    paired = {run.label: [*_pairs(runs[0], run, instances)] for run in runs[1:]}
    seconds = {
        label: [(a, b) for first, own in pairs if (a := search(first)) and (b := search(own))]
        for label, pairs in paired.items()
    }
    if rows := [_ratios(label, paired[label], found) for label, found in seconds.items() if found]:
        headings = ("Games", "With equal states", "Geometric mean", "Median", "Least", "Greatest")
        columns = [Column("Reduction, rules"), *(Column(heading, numeric=True) for heading in headings)]
        note = (
            f"Ratios of {unit}; below 1 is faster. A game counts if both runs decided it blind, with the same answer."
        )
        yield Table(f"Search time relative to {runs[0].label}", columns, rows, "ratios", note)
    yield from plots.cactus(
        {run.label: [search(own) or 0.0 for _, own in _decided(run, instances)] for run in runs}, unit
    )
    if runs:
        yield from plots.paired_times({runs[0].label: []} | seconds, unit)


def _stages(runs: Sequence[ComparedRun], instances: Instances) -> Table:
    def total(run: ComparedRun, stage: str) -> float | None:
        spent = [
            seconds for _, own in _of(run, instances) if (seconds := getattr(own, f"{stage}_cpu_seconds")) is not None
        ]
        return float(sum(spent)) if spent else None

    columns = [Column("Reduction, rules"), *(Column(heading, numeric=True) for heading in ("Instances", *_STAGES))]
    rows: list[list[Value]] = [
        [run.label, run.survey.tally.total, *(total(run, stage) for stage in get_args(TimedStage))] for run in runs
    ]
    note = (
        "Totals over each run's instances. The runs of a study share one direct answer and its times. A stage whose "
        "worker had to be killed is not counted."
    )
    return Table("CPU seconds by stage", columns, rows, "stages", note)


def _ratios(label: str, pairs: Sequence[tuple[Measured, Measured]], seconds: Sequence[plots.Point]) -> list[Value]:
    ratios = [own / first for first, own in seconds]
    equal = sum(first.tetris_states == own.tetris_states for first, own in pairs)
    return [
        label,
        len(pairs),
        equal,
        statistics.geometric_mean(ratios),
        statistics.median(ratios),
        min(ratios),
        max(ratios),
    ]


def _of(run: ComparedRun, instances: Instances) -> Iterator[tuple[MatchedInstance, Measured]]:
    return ((each, each.measured[run]) for each in instances if run in each.measured)


def _decided(run: ComparedRun, instances: Instances, answer: str = "") -> Iterator[tuple[MatchedInstance, Measured]]:
    """By the search itself, with this answer or either."""
    wanted = (answer,) if answer else ("yes", "no")
    return ((each, own) for each, own in _of(run, instances) if own.blind_answer in wanted)


def _pairs(first: ComparedRun, run: ComparedRun, instances: Instances) -> Iterator[tuple[Measured, Measured]]:
    for each, own in _decided(run, instances):
        if (baseline := each.measured.get(first)) and baseline.blind_answer == own.blind_answer:
            yield baseline, own


def _medians(table: Table, runs: Sequence[ComparedRun], instances: Instances, measure: Measure) -> Iterator[Block]:
    """A YES and a NO cost very different amounts, so each has its own rows."""

    def median(run: ComparedRun, group: Instances) -> list[Value]:
        found = [value for _, own in _decided(run, group) if (value := measure(own)) is not None]
        tried = sum(1 for _ in _of(run, group))
        if not found:
            return ["undecided" if tried else None]
        middle = statistics.median_low(found)
        return [middle if len(found) == len(group) else f"{spell(middle)} ({len(found):,} of {len(group):,})"]

    if any(any(_decided(run, instances)) for run in runs):
        note = "The lower median over the games that were decided blind, with their count if those are not all."
        table = Table(
            table.caption, [Column("Answer"), Column("Games", numeric=True)], [], table.name, table.note + note
        )
        cells: _Columns = {(run.label,): partial(median, run) for run in runs}
        yield from _by_family(table, instances, lambda group: [ANSWERS[group[0].answer], len(group)], cells, apart=True)


def _by_family(
    table: Table,
    instances: Instances,
    head: Callable[[Instances], list[Value]],
    cells: _Columns,
    *,
    apart: bool = False,
) -> Iterator[Block]:
    """`table` with a row for each family and s, and each answer too if they are kept `apart`.

    `head` fills the table's own columns, and `cells` those that it has the headings of. Many go into further tables.
    """

    def key(each: MatchedInstance) -> tuple[str, int, int]:
        return each.family, each.s, list(ANSWERS).index(each.answer) * apart

    groups = [list(group) for _, group in itertools.groupby(sorted(instances, key=key), key)]
    across = _RUNS_ACROSS // max(map(len, cells), default=1)
    for part, start in enumerate(range(0, len(cells) if groups else 0, across), 1):
        some = dict(itertools.islice(cells.items(), start, start + across))
        columns = [
            *_FAMILY_AND_S,
            *table.columns,
            *(Column(one, numeric=True) for headings in some for one in headings),
        ]
        rows = [
            [
                clip(group[0].family, NAME_LENGTH),
                group[0].s,
                *head(group),
                *(c for fill in some.values() for c in fill(group)),
            ]
            for group in groups[:_MOST_GROUPS]
        ]
        more = f" The first {_MOST_GROUPS} of {len(groups):,} rows." * (len(groups) > _MOST_GROUPS)
        caption, name = (
            (table.caption, table.name) if part == 1 else (f"{table.caption}, part {part}", f"{table.name}-{part}")
        )
        yield Table(caption, columns, rows, name, table.note + more)
