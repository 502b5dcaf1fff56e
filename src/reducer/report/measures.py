"""What a comparison measures, by family and number of groups: answers, sizes of games, states and times."""

import itertools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import get_args

from reducer.compare.result import TimedStage
from reducer.report import plots
from reducer.report.document import Block, Column, Table, Text, Value, figures, spell, words
from reducer.report.frame import Runs
from reducer.report.matching import MatchedInstance
from reducer.report.rows import Measured
from reducer.report.survey import Survey
from reducer.report.wording import ANSWERS, clip_name, spell_range

Instances = Sequence[MatchedInstance]
Constructions = Mapping[str, Runs]
"""By name, the runs that have the same games but for their rules."""

_Measure = Callable[[Measured], float | None]
_Cells = dict[Column, Callable[[Instances], Value]]
"""By column, what stands in the row of a group of instances."""

_figures = partial(Column, numeric=True)
_ANSWER = Column("Answer")
_COLUMNS_ACROSS = 4
_MOST_GROUPS = 200
_TIMES = "\N{MULTIPLICATION SIGN}"
_SIZE_AXIS = "size of the instance, sT"
_STAGES = ("Reducing", "Solving", "Searching", "Maps", "Certifying, 3-Partition", "Certifying, Tetris")


def constructions(runs: Runs, instances: Instances) -> Constructions:
    def is_like(one: Survey, other: Survey) -> bool:
        pairs = ((each.measured.get(one), each.measured.get(other)) for each in instances)
        built = ((a, b) for a, b in pairs if a and b and a.pieces and b.pieces)
        same = ((a.pieces, a.width, a.height) == (b.pieces, b.width, b.height) for a, b in built)
        return one.reduction == other.reduction and all(same)

    found: dict[str, list[Survey]] = {}
    for run in runs:
        name = next((name for name, alike in found.items() if is_like(alike[0], run)), None)
        plain = clip_name(run.reduction.rpartition("/")[2])
        found.setdefault(name or (run.label if plain in found else plain), []).append(run)
    return found


def answers(runs: Runs, instances: Instances) -> Iterator[Block]:
    def agreed(run: Survey, group: Instances) -> Value:
        own = _of(run, group)
        return f"{sum(each.verdict == 'agree' for each in own):,} of {len(own):,}" if own else None

    shared: _Cells = {
        _figures("T"): lambda group: spell_range(each.target for each in group),
        _figures("YES"): lambda group: sum(each.answer == "yes" for each in group),
        _figures("NO"): lambda group: sum(each.answer == "no" for each in group),
    }
    note = "YES and NO count the answers to 3-Partition. Each run's column tells on how many of them Tetris agreed."
    by_run: _Cells = {_figures(run.label): partial(agreed, run) for run in runs}
    return _by_family("Answers by family", "answers", note, instances, shared, by_run)


def sizes(built: Constructions, instances: Instances) -> Iterator[Block]:
    def game(runs: Runs, instance: MatchedInstance) -> Measured | None:
        return next((own for run in runs if (own := instance.measured.get(run)) and own.pieces), None)

    def largest(group: Instances) -> MatchedInstance:
        return max(group, key=lambda each: each.size)

    def pieces(runs: Runs, group: Instances) -> Value:
        own = game(runs, largest(group))
        return None if own is None else f"({_TIMES}{own.scale}) " * (own.scale > 1) + f"{own.pieces:,}"

    def board(runs: Runs, group: Instances) -> Value:
        own = game(runs, largest(group))
        return None if own is None else f"{own.width:,} {_TIMES} {own.height:,}"

    def points(runs: Runs, measure: Callable[[Measured], int]) -> list[plots.Point]:
        return [(each.size, measure(own)) for each in reduced if (own := game(runs, each))]

    reduced = [each for each in instances if any(own.pieces for own in each.measured.values())]
    note = (
        "The game of the largest instance in each row; a board is columns by rows. A factor in brackets is "
        "what the instance was first multiplied by, to suit the construction."
    )
    cells: _Cells = {}
    for name, runs in built.items():
        cells |= {_figures(f"{name}, pieces"): partial(pieces, runs), _figures(f"{name}, board"): partial(board, runs)}
    shared: _Cells = {_figures("sT"): lambda group: largest(group).size}
    yield from _by_family("Sizes of the games", "sizes", note, reduced, shared, cells)
    against = "against the sum of the instance's numbers, before a construction multiplies them."
    lengths = {name: points(runs, lambda own: own.pieces or 0) for name, runs in built.items()}
    areas = {name: points(runs, lambda own: (own.width or 0) * (own.height or 0)) for name, runs in built.items()}
    yield from plots.chart("pieces", f"Pieces in each game, {against}", (_SIZE_AXIS, "pieces"), lengths)
    yield from plots.chart("board", f"Cells of each board, {against}", (_SIZE_AXIS, "cells of the board"), areas)


def states(runs: Runs, instances: Instances) -> Iterator[Block]:
    note = "A state is a position that the search holds after some pieces."
    yield from _medians("States of the search", "states", note, runs, instances, lambda own: own.tetris_states)
    for answer in ("yes", "no"):
        points = {
            run.label: [(each.size, max(1, own.tetris_states)) for each, own in _decided(run, instances, [answer])]
            for run in runs
        }
        caption = f"States that the search took for each {ANSWERS[answer]}, against the sum of the instance's numbers."
        yield from plots.chart(f"states-{answer}", caption, (_SIZE_AXIS, f"states for a {ANSWERS[answer]}"), points)


def times(runs: Runs, instances: Instances) -> Iterator[Block]:
    """Runs that are older than CPU times are compared by the clock, but only with one another."""
    timed = [run for run in runs if any(own.searching_cpu_seconds is not None for own in _of(run, instances))]
    old = [run for run in runs if run not in timed and _decided(run, instances)]
    if timed:
        yield Text(
            "Times are CPU seconds of one stage, without imports, compiling or full garbage collections. Unlike the "
            "figures above, they vary from one run to the next: a worker also remembers what it learned earlier."
        )
        yield _stages(timed, instances)
    if old:
        names, rest = "; ".join(run.label for run in old), "left out here" if timed else "shown in their place"
        said = f"No CPU times were stored for {names}. The wall-clock times, which count waiting too, are {rest}."
        yield Text(said, "caution")
    if timed:
        yield from _search_times(timed, instances, "CPU seconds", attrgetter("searching_cpu_seconds"))
    elif old:
        yield from _search_times(old, instances, "wall-clock seconds", attrgetter("tetris_seconds"))


def _stages(runs: Runs, instances: Instances) -> Table:
    def total(run: Survey, stage: str) -> float | None:
        spent = [each for each in map(attrgetter(f"{stage}_cpu_seconds"), _of(run, instances)) if each is not None]
        return float(sum(spent)) if spent else None

    rows = [(run.label, run.tally.total, *(total(run, stage) for stage in get_args(TimedStage))) for run in runs]
    note = (
        "Totals over each run's instances. The runs of a study share one direct answer and its times. A stage whose "
        "worker had to be killed is not counted."
    )
    columns = words("Reduction, rules") + figures("Instances", *_STAGES)
    return Table("CPU seconds by stage", columns, rows, "stages", note)


def _search_times(runs: Runs, instances: Instances, unit: str, seconds: _Measure) -> Iterator[Block]:
    note = "A worker's first games cost more, since it remembers what it learns."
    yield from _medians(f"Searching, in {unit}", "search-times", note, runs, instances, seconds)
    first, rows, points = runs[0], [], {runs[0].label: list[plots.Point]()}
    for run in runs[1:]:
        shared = ((each.measured[first], own) for each, own in _decided(run, instances) if first in each.measured)
        pairs = [(theirs, own) for theirs, own in shared if theirs.blind_answer == own.blind_answer]
        points[run.label] = [(a, b) for theirs, own in pairs if (a := seconds(theirs)) and (b := seconds(own))]
        if ratios := [own / theirs for theirs, own in points[run.label]]:
            equal = sum(theirs.tetris_states == own.tetris_states for theirs, own in pairs)
            summary = statistics.geometric_mean(ratios), statistics.median(ratios), min(ratios), max(ratios)
            rows.append((run.label, len(pairs), equal, *summary))
    if rows:
        counts = figures("Games", "With equal states", "Geometric mean", "Median", "Least", "Greatest")
        note = (
            f"Ratios of {unit}; below 1 is faster. A game counts if both runs decided it blind, with the same answer."
        )
        yield Table(f"Search time relative to {first.label}", words("Reduction, rules") + counts, rows, "ratios", note)
    spent = {run.label: [seconds(own) or 0.0 for _, own in _decided(run, instances)] for run in runs}
    yield from plots.cactus(spent, unit)
    yield from plots.paired_times(points, unit)


def _of(run: Survey, instances: Instances) -> list[Measured]:
    return [each.measured[run] for each in instances if run in each.measured]


def _decided(
    run: Survey, instances: Instances, answers: Sequence[str] = ("yes", "no")
) -> list[tuple[MatchedInstance, Measured]]:
    """By the search itself."""
    return [(each, own) for each in instances if (own := each.measured.get(run)) and own.blind_answer in answers]


def _medians(caption: str, name: str, note: str, runs: Runs, instances: Instances, of: _Measure) -> Iterator[Block]:
    """A YES and a NO cost very different amounts, so each has its own rows."""

    def median(run: Survey, group: Instances) -> Value:
        if not (found := [value for _, own in _decided(run, group) if (value := of(own)) is not None]):
            return "undecided" if _of(run, group) else None
        middle = statistics.median_low(found)
        return middle if len(found) == len(group) else f"{spell(middle)} ({len(found):,} of {len(group):,})"

    if any(_decided(run, instances) for run in runs):
        note += " The lower median over the games that were decided blind, with their count if those are not all."
        shared: _Cells = {_ANSWER: lambda group: ANSWERS[group[0].answer], _figures("Games"): len}
        by_run: _Cells = {_figures(run.label): partial(median, run) for run in runs}
        yield from _by_family(caption, name, note, instances, shared, by_run)


def _by_family(caption: str, name: str, note: str, rows: Instances, shared: _Cells, cells: _Cells) -> Iterator[Table]:
    """A table with a row for each family and s, and for each answer too if that is among the `shared` columns.

    Many `cells` go into further tables, each of which has the shared ones again.
    """

    def key(each: MatchedInstance) -> tuple[str, int, int]:
        return each.family, each.s, list(ANSWERS).index(each.answer) if _ANSWER in shared else 0

    groups = [list(group) for _, group in itertools.groupby(sorted(rows, key=key), key)]
    note += f" The first {_MOST_GROUPS} of {len(groups):,} rows." * (len(groups) > _MOST_GROUPS)
    first: _Cells = {
        Column("Family"): lambda group: clip_name(group[0].family),
        _figures("s"): lambda group: group[0].s,
    }
    for part, start in enumerate(range(0, len(cells) if groups else 0, _COLUMNS_ACROSS), 1):
        columns = first | shared | dict(itertools.islice(cells.items(), start, start + _COLUMNS_ACROSS))
        filled = [[fill(group) for fill in columns.values()] for group in groups[:_MOST_GROUPS]]
        yield Table(caption + f", part {part}" * (part > 1), [*columns], filled, name + f"-{part}" * (part > 1), note)
